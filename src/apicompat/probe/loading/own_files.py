"""Which modules the project has files for, which it has yet to build, and which are others'."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence

from ...model.paths import name_of, parent_of, upwards_from, within
from ...source.modules import is_spelled_as_on_disk
from ...source.names import Source
from ...source.scopes import SourceFile
from ...source.unbuilt import has_generated_name, sign_of_build
from ..inputs.files import stems_in, text_of
from ..inputs.watching import RECORD
from ..objects import file_of, folders_of, top_level
from .failures import causes, missing_name, places_of

_COMPILERS_FILES = ("Cargo.toml", "CMakeLists.txt", "meson.build")

_SHARING_CALLS = ("extend_path(", "declare_namespace(")


class OwnFiles:
    def __init__(self, source: Source, search_paths: Sequence[str], project_folder: str) -> None:
        self._source = source
        self._search_paths = [os.path.realpath(path) for path in search_paths]
        self.project_folder = project_folder

    def owns(self, module: str) -> bool:
        """The project's other packages count too, but not a `_pkg` that may be installed apart."""
        top = sys.modules.get(top_level(module))
        if top is None or self._source.owns(module):
            return top is not None
        file = file_of(top)
        if file is None:
            return False
        home = os.path.dirname(folders_of(top)[0] if folders_of(top) else file)
        return os.path.realpath(home) in self._search_paths

    def file(self, module: str) -> SourceFile | None:
        if not self._source.owns(module) and self.owns(module):
            path = file_of(sys.modules.get(module))
            return self._source.file(path, module) if path else None
        return self._source.module(module)

    def has_source(self, module: str) -> bool:
        stems = [os.path.join(each, name_of(module)) for each in self.folders_of(parent_of(module))]
        return any(_is_module(stem + ".py") or _holds_code(stem) for stem in stems)

    def folders_of(self, package: str) -> list[str]:
        """Even if it isn't imported."""
        if package in sys.modules:
            return folders_of(sys.modules[package])
        file = self._source.module(package)
        if file is None or not file.is_package:
            return []
        return [file.path if os.path.isdir(file.path) else os.path.dirname(file.path)]

    def is_deleted(self, module: str) -> bool:
        """Whether one of the package's modules is absent, and no build would make it."""
        for path in reversed(list(upwards_from(module))):
            if not self.owns(path) or path in sys.modules or self.has_source(path):
                continue
            if has_generated_name(path):
                return False
            sign = sign_of_build(path, self.folders_of(parent_of(path)), self.project_folder)
            if sign is not None:
                RECORD.files_run.add(sign)  # the answer rests on it
            return sign is None
        return False


def _is_module(file: str) -> bool:
    return os.path.isfile(file) and is_spelled_as_on_disk(file)


def _holds_code(folder: str) -> bool:
    """Deleting a package's files leaves its folder behind, with bytecode in it."""
    if not os.path.isdir(folder) or not is_spelled_as_on_disk(folder):
        return False
    return any(name != "__pycache__" for name in os.listdir(folder))


def needs_a_build(error: BaseException, package: str, project_folder: str) -> bool:
    """Whether an import failed because the project has not been built."""
    top = top_level(package)
    for cause in causes(error):
        module = _missing_module(cause)
        if not within(module, top) and not module.startswith("_"):
            continue
        folders = _folders_for(module, cause, top)
        if has_generated_name(module) or sign_of_build(module, folders, project_folder):
            return True
    return False


def has_compiled_code(project_folder: str) -> bool:
    return any(os.path.exists(os.path.join(project_folder, name)) for name in _COMPILERS_FILES)


def _missing_module(error: BaseException) -> str:
    if not isinstance(error, ImportError) or type(error.name) is not str:
        return ""
    if isinstance(error, ModuleNotFoundError):
        return error.name
    name = missing_name(error)
    return f"{error.name}.{name}" if name else ""


def _folders_for(module: str, error: BaseException, top: str) -> list[str]:
    """Where it would lie. A package that failed has left `sys.modules`, but not the traceback."""
    for place in places_of(error):
        if within(place.module, top):
            depth = str(place.names.get("__package__")).count(".")
            steps = [os.pardir] * depth + module.split(".")[1:-1]
            return [os.path.normpath(os.path.join(os.path.dirname(place.file), *steps))]
    return []


def find_neighbours(top: str, search_paths: Sequence[str]) -> list[str]:
    """The outermost modules that other distributions put into a namespace shared with this one.

    An installed copy has none, since all its files lie together.
    """
    own_places = {os.path.realpath(os.path.join(path, top)) for path in search_paths}
    folders = {os.path.realpath(folder) for folder in folders_of(sys.modules.get(top))}
    own = sorted(folders & own_places)
    return list(_neighbours_in(top, own, sorted(folders - own_places)))


def _neighbours_in(package: str, own: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    if not own or not others or not all(map(_is_shared, own)):
        return
    own_names = stems_in(own)
    for name in sorted(stems_in(others)):
        path = f"{package}.{name}"
        if name not in own_names or _is_only_left_over(name, own):
            yield path
        else:
            yield from _neighbours_in(path, _below(own, name), _below(others, name))


def _is_shared(folder: str) -> bool:
    file = os.path.join(folder, "__init__.py")
    return not os.path.exists(file) or any(call in text_of(file) for call in _SHARING_CALLS)


def _is_only_left_over(name: str, folders: Sequence[str]) -> bool:
    """A package that moves to another distribution leaves its bytecode behind."""
    below = _below(folders, name)
    return bool(below) and stems_in(below) <= {"__pycache__"}


def _below(folders: Sequence[str], name: str) -> list[str]:
    return list(filter(os.path.isdir, (os.path.join(folder, name) for folder in folders)))
