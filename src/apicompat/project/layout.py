"""What a folder on disk holds that could be the library."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from apicompat.model.paths import parent_of, upwards_from
from apicompat.system.files import is_environment

_NOT_THE_LIBRARY = frozenset(
    "bench benchmark benchmarks build ci conftest dist doc docs env example examples fabfile "
    "goldens hatch_build manage node_modules noxfile scripts setup tasks test testing tests tools "
    "venv versioneer".split()
)
EXTENSIONS = (".so", ".pyd")
IMPORTABLE = (".py", *EXTENSIONS)
MODULE_SUFFIXES = (*IMPORTABLE, ".pyi")
MYPYC_HELPER = "__mypyc"  # ends the name of the extension that holds what mypyc has compiled
_WILDCARDS = frozenset("*?[")


class PackageSource(NamedTuple):
    name: str  # by which users import it
    path: Path  # its folder, or its file less the `.py`
    is_compiled: bool = False  # wholly, so that nothing lies at the path

    @property
    def search_path(self) -> Path | None:
        """The folder from which it imports. None if the build gives it another name."""
        parts = tuple(self.name.split("."))
        if self.is_compiled or self.path.parts[-len(parts) :] != parts:
            return None
        return self.path.parents[len(parts) - 1]


def could_be_library(name: str) -> bool:
    """Judged by the first part of an import name alone."""
    top = name.partition(".")[0]
    if top.startswith(("_", "test_")) or top in _NOT_THE_LIBRARY:
        return False
    return top.isidentifier() and not top.endswith(MYPYC_HELPER)


def is_regular_package(folder: Path) -> bool:
    return os.path.exists(folder / "__init__.py")


def path_of(folder: Path, name: str) -> Path:
    """Where a package of this import name would lie."""
    return folder.joinpath(*name.split("."))


def module_name(file: PurePath) -> str:
    """For a path that starts from a folder on the import path."""
    parts = (*file.parent.parts, file.name.partition(".")[0])
    return ".".join(parts).removesuffix(".__init__")


def module_at(file: Path, search_paths: Sequence[Path]) -> str:
    """Empty if the file is none."""
    for folder in search_paths:
        if file.is_relative_to(folder) and file.suffix in IMPORTABLE:
            return module_name(file.relative_to(folder))
    return ""


def package_in(folder: Path, name: str) -> PackageSource:
    return PackageSource(name, path_of(folder, name))


def first_held(folders: Iterable[Path], names: Sequence[str]) -> list[PackageSource]:
    """The first of the names that one of the folders holds, or nothing."""
    for folder in folders:
        for name in names:
            if holds(folder, name):
                return [package_in(folder, name)]
    return []


def holds(folder: Path, name: str) -> bool:
    """Whether the name would import from this folder."""
    return has_code(path_of(folder, name))


def has_code(path: Path) -> bool:
    """Whether it is a package's folder, or a module's file less its `.py`."""
    if is_regular_package(path) or os.path.isfile(f"{path}.py"):
        return True
    return any(has_code(each.path) for each in entries_in(path))


def has_extension(path: Path) -> bool:
    """Whether there is a compiled module of this name, for any Python."""
    return any(any(path.parent.glob(f"{path.name}.*{ending}")) for ending in ("so", "pyd"))


def packages_in(folder: Path) -> list[PackageSource]:
    """Its modules and packages, other than private ones and tests."""
    return [each for each in entries_in(folder) if has_code(each.path)]


def entries_in(folder: Path) -> list[PackageSource]:
    """Those that could be, by their names. Looking inside a folder of data can take long."""
    if not folder.is_dir():
        return []
    names = set()
    for child in folder.iterdir():
        name = child.name.removesuffix(".py")
        if name.isidentifier() and _is_for_users(name):
            if child.suffix == ".py" or _may_be_a_package(child):
                names.add(name)
    return [package_in(folder, name) for name in sorted(names)]


def _is_for_users(name: str) -> bool:
    return not name.startswith(("_", "test_")) and name not in ("tests", "conftest")


def _may_be_a_package(path: Path) -> bool:
    if not path.is_dir() or path.is_symlink():
        return False
    return path.name != "node_modules" and not is_environment(path)


def own_packages(source: PackageSource) -> Iterator[PackageSource]:
    """Itself, or if it is a namespace that other distributions share, the packages below it."""
    if not source.path.is_dir() or any(source.path.glob("*.py")):
        yield source
        return
    for child in packages_in(source.path):
        yield from own_packages(PackageSource(f"{source.name}.{child.name}", child.path))


def whole_package(source: PackageSource) -> PackageSource:
    """The outermost regular package that its name passes through."""
    whole = source
    for name, folder in zip(
        upwards_from(parent_of(source.name)), source.path.parents, strict=False
    ):
        if is_regular_package(folder) and source.search_path:
            whole = PackageSource(name, folder)
    return whole


def fixed_part(pattern: str) -> PurePosixPath:
    """The path at which a back end's pattern of files starts: `pkg` for `/pkg/**/*.py`."""
    parts = PurePosixPath(pattern.lstrip("/")).parts
    return PurePosixPath(*itertools.takewhile(_WILDCARDS.isdisjoint, parts))


def code_paths(patterns: Iterable[str]) -> list[PurePosixPath]:
    """Where those of the patterns start that can match Python files."""
    may_be_code = (each for each in patterns if PurePosixPath(each).suffix in ("", ".py", ".*"))
    return list(map(fixed_part, may_be_code))


def shipped_as(in_wheel: PurePosixPath, path: Path) -> list[PackageSource]:
    """The packages that a file or a folder makes, when it is put at this place in a wheel."""
    if not in_wheel.parts:
        return packages_in(path)
    name = ".".join(in_wheel.parts).removesuffix(".py")
    return [PackageSource(name, path.with_name(path.name.removesuffix(".py")))]


def walk(
    top: Path, is_entered: Callable[[Path], bool], onerror: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str]]]:
    """This folder and those below it, each with the names of its files, all in order."""
    for folder, folders, names in os.walk(top, onerror=onerror):
        folders[:] = [name for name in sorted(folders) if is_entered(Path(folder, name))]
        yield Path(folder), sorted(names)


def possible_search_paths(top: Path, depth: int) -> Iterator[Path]:
    """This folder, and those below it that could hold packages."""
    yield top
    if depth == 0:
        return
    try:
        children = sorted(top.iterdir())
    except OSError:
        return
    for child in children:
        if _could_be_search_path(child):
            yield from possible_search_paths(child, depth - 1)


def _could_be_search_path(path: Path) -> bool:
    if path.name.startswith(".") or path.name in (*_NOT_THE_LIBRARY, "site-packages"):
        return False
    return path.is_dir() and not is_environment(path) and not is_regular_package(path)
