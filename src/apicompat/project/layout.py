"""What a folder on disk holds that could be the library."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

_NOT_THE_LIBRARY = frozenset(
    "bench benchmark benchmarks build ci conftest dist doc docs env example examples fabfile "
    "goldens hatch_build manage node_modules noxfile scripts setup tasks test testing tests tools "
    "venv versioneer".split()
)


def could_be_library(name: str) -> bool:
    """Judged by the first part of an import name alone."""
    top = name.partition(".")[0]
    if top.startswith(("_", "test_")) or top in _NOT_THE_LIBRARY:
        return False
    return top.isidentifier()


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def is_regular_package(folder: Path) -> bool:
    return os.path.exists(folder / "__init__.py")


def path_of(folder: Path, name: str) -> Path:
    """Where a package of this import name would lie."""
    return folder.joinpath(*name.split("."))


def sources_of(folders: Iterable[Path], names: Collection[str]) -> list[Path]:
    """Where each name could lie in each folder, as a package or as a module."""
    stems = [path_of(folder, name) for folder in folders for name in names]
    return [*stems, *(stem.with_suffix(".py") for stem in stems)]


def holds(folder: Path, name: str) -> bool:
    """Whether the name would import from this folder."""
    path = path_of(folder, name)
    if is_regular_package(path) or os.path.isfile(f"{path}.py"):
        return True
    return any(importable_names(path))


def importable_names(folder: Path) -> Iterator[str]:
    """The modules and packages in a folder that could be the library."""
    if not folder.is_dir():
        return
    for child in sorted(folder.iterdir()):
        name = child.name.removesuffix(".py")
        if not name.isidentifier() or not could_be_library(name):
            continue
        if child.suffix == ".py" or _is_package(child):
            yield name


def _is_package(path: Path) -> bool:
    if not path.is_dir() or path.is_symlink() or (path / "pyvenv.cfg").exists():
        return False
    return holds(path.parent, path.name)


def own_packages(folder: Path, name: str) -> Iterator[str]:
    """The name, or if it is a namespace that other distributions share, the packages below it."""
    path = path_of(folder, name)
    if not path.is_dir() or any(path.glob("*.py")):
        yield name
        return
    for child in importable_names(path):
        yield from own_packages(folder, f"{name}.{child}")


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
