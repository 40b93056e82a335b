"""Changes to Python's import machinery, which last as long as the probe's process."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import (
    BuiltinImporter,
    ExtensionFileLoader,
    FrozenImporter,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import spec_from_file_location
from time import sleep as _sleep  # a package may patch `time`
from types import CodeType
from typing import Any

from ...model.paths import parent_of, upwards_from, within
from ..change_times import is_stale
from ..inputs.files import is_ignored
from ..inputs.watching import RECORD, depend_on_file, read_unwatched
from ..objects import top_level
from ..request import Redirect, Request

_LoadingMethod = Callable[[Any, Any], Any]
# The spec for a module's name, given a way to ask the real finder.
_Answer = Callable[[str, Callable[[], ModuleSpec | None]], ModuleSpec | None]

_STATUS_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)  # or Windows would write CRLF

MYPYC_SOURCES: set[str] = set()  # the files that were imported in place of what mypyc made of them


def prepare_imports(request: Request, status: Status) -> None:
    sys.path += request.sibling_paths
    if request.redirect:
        _redirect_imports(request.redirect)
    sys.path[:0] = [*request.search_paths, *request.leading_paths]
    if request.confined:
        _confine_to_search_paths(request.package)
    _import_renamed_from(_in_a_namespace(request) | dict(request.renamed))
    _prefer_source_to_mypyc(top_level(request.package))
    _distrust_stale_bytecode()
    _write_no_bytecode_in([os.getcwd(), *request.search_paths, *request.sibling_paths])
    _watch_imports(top_level(request.package), status)
    _watch_code()
    RECORD.take_turn = lambda: _wait_for(request.earlier_runs, status)
    for name in request.hidden:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def _wait_for(runs: Sequence[str], status: Status) -> None:
    """Two versions that are imported at once must not meet, as at a port or at a file."""
    while any(map(os.path.exists, runs)):
        status.announce(status.activity)  # or the tool would take this for a hang
        _sleep(0.02)


def _watch_imports(package: str, status: Status) -> None:
    """Note each file that runs, and announce the package's: private modules can hang too."""

    def watching(load: _LoadingMethod) -> _LoadingMethod:
        def watched(loader: Any, module: Any) -> Any:
            RECORD.files_run.add(loader.path)
            if is_ignored(loader.path):
                depend_on_file(loader.path)
                RECORD.opened.append(loader.path)
            elif type(loader) is not SourceFileLoader:  # it may rewrite the source
                depend_on_file(loader.path)
            if not within(loader.name, package):
                return load(loader, module)
            RECORD.own_files.add(loader.path)
            outer_activity = status.activity
            status.announce(f"importing {loader.name}")
            try:
                return load(loader, module)
            except BaseException as error:
                RECORD.failures.setdefault(loader.name, error)
                raise
            finally:
                status.announce(outer_activity)

        # warnings.warn(stacklevel=...) passes over frames of the import machinery by name.
        watched.__code__ = watched.__code__.replace(co_filename="<frozen importlib._bootstrap>")
        return watched

    for cls, method in (
        (SourceFileLoader, "exec_module"),
        (ExtensionFileLoader, "create_module"),
        (ExtensionFileLoader, "exec_module"),
    ):
        setattr(cls, method, watching(getattr(cls, method)))


def _watch_code() -> None:
    """Some is run without an import, as by `runpy`."""
    get_code = SourceFileLoader.get_code

    def watched(self: SourceFileLoader, name: str) -> CodeType | None:
        if self.path not in RECORD.files_run:
            depend_on_file(self.path)
        code = get_code(self, name)
        if code and self.path in RECORD.own_files:
            RECORD.code[self.path] = code
        return code

    SourceFileLoader.get_code = watched  # type: ignore[method-assign,assignment]


def _distrust_stale_bytecode() -> None:
    read = SourceFileLoader.get_data

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        if str(path).endswith(".pyc") and is_stale(str(path)):
            raise OSError("stale bytecode")
        return read(self, path)

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign,assignment]


def _write_no_bytecode_in(folders: Sequence[str]) -> None:
    """A build may ship whatever lies in the project's folders. An environment there is none."""
    write = SourceFileLoader.set_data
    starts = tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)

    def set_data(self: SourceFileLoader, path: str, *data: Any, **options: Any) -> None:
        if not str(path).startswith(starts) or "site-packages" in str(path).split(os.sep):
            write(self, path, *data, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign]


def _redirect_imports(redirect: Redirect) -> None:
    """Import from a copy of the repository, although an editable install names the original.

    Putting the copy first on the path is not enough: a module that the copy lacks would still be
    found in the original, and so would every other package of the repository. An editable install
    adds either a folder to the path or a finder of its own.
    """
    sys.path[:] = [_in_copy(folder, redirect) for folder in sys.path]
    _wrap_added_finders(lambda name, find: _redirected(name, find(), redirect))


def _confine_to_search_paths(package: str) -> None:
    """For a copy that is complete in itself, such as an old commit's: no finder may add to it."""
    _wrap_added_finders(lambda name, find: None if within(name, package) else find())


def _prefer_source_to_mypyc(package: str) -> None:
    """What mypyc makes shows no signatures, and only some wheels have it in place of the source."""

    def answer(name: str, find: Callable[[], ModuleSpec | None]) -> ModuleSpec | None:
        spec = find() if within(name, package) else None
        if spec is None or not isinstance(spec.loader, ExtensionFileLoader):
            return spec
        folder, file = os.path.split(spec.loader.path)
        source = os.path.join(folder, file.partition(".")[0] + ".py")
        if not os.path.isfile(source) or b"mypyc" not in read_unwatched(spec.loader.path):
            return spec
        MYPYC_SOURCES.add(source)
        return spec_from_file_location(name, source)

    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder(answer, PathFinder))


def _wrap_added_finders(answer: _Answer) -> None:
    for position, finder in enumerate(sys.meta_path):
        is_standard = finder in (BuiltinImporter, FrozenImporter, PathFinder)
        if not is_standard and hasattr(finder, "find_spec"):
            sys.meta_path[position] = _Finder(answer, finder)


def _in_copy(path: str, redirect: Redirect) -> str:
    """What the copy lacks, such as the environment or a build folder, stays where it is."""
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(redirect["source"] + os.sep):
        return path
    copied = redirect["target"] + real.removeprefix(redirect["source"])
    if os.path.exists(copied):
        return copied
    return path


def _redirected(name: str, spec: ModuleSpec | None, redirect: Redirect) -> ModuleSpec | None:
    if spec is None or spec.origin is None or not os.path.isfile(spec.origin):
        return spec
    copied = _in_copy(spec.origin, redirect)
    if copied != spec.origin:
        return spec_from_file_location(name, copied)
    if os.path.realpath(spec.origin) in redirect["absent"]:
        return None
    return spec


class _Finder:
    """An entry of `sys.meta_path`, which may stand in front of a real one."""

    def __init__(self, answer: _Answer, finder: Any = None) -> None:
        self._finder = finder
        self._answer = answer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return self._answer(name, lambda: self._finder.find_spec(name, path, target))


def _import_renamed_from(paths: Mapping[str, str]) -> None:
    """Import packages from folders that have other names, as their build would install them.

    `paths` gives each package's folder, or a module's file less its `.py`.
    """
    if not paths:
        return
    sys.meta_path.insert(0, _Finder(lambda name, _: _renamed(name, paths.get(name))))
    # For the `acme` of `acme.tool`, if nothing else in the environment provides it.
    outer = {each for name in paths for each in upwards_from(parent_of(name))}
    sys.meta_path.append(_Finder(lambda name, _: _namespace(name, []) if name in outer else None))


def _renamed(name: str, stem: str | None) -> ModuleSpec | None:
    if stem is None:
        return None
    for file in (os.path.join(stem, "__init__.py"), stem + ".py"):
        if os.path.isfile(file):
            return spec_from_file_location(name, file)
    return _namespace(name, [stem])


def _in_a_namespace(request: Request) -> dict[str, str]:
    """The package's folder, since another distribution's `__init__.py` would outrank ours."""
    top, *below = request.package.split(".")
    for path in request.search_paths:
        folder = os.path.join(path, top, *below)
        if _is_regular(folder) and not _is_regular(os.path.join(path, top)):
            return {request.package: folder}
    return {}


def _is_regular(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def _namespace(name: str, folders: list[str]) -> ModuleSpec:
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = folders
    return spec


class Status:
    """Word of what the probe is doing, for the tool to quote if this process hangs or dies."""

    def __init__(self, file: str) -> None:
        self.activity = ""
        self._file = file

    def announce(self, activity: str) -> None:
        self.activity = activity
        try:
            descriptor = os.open(self._file, _STATUS_FLAGS)
            os.write(descriptor, activity.encode("utf-8", "replace") + b"\n")
            os.close(descriptor)
        except OSError:
            pass
