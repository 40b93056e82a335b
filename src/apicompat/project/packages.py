"""Finding the project's packages, from its build configuration or else its layout."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.project.config import Config, declared_name, lookup

_NOT_THE_LIBRARY = frozenset(
    "bench benchmark benchmarks build ci conftest dist doc docs env example examples fabfile "
    "goldens hatch_build manage node_modules noxfile scripts setup tasks test testing tests tools "
    "venv versioneer".split()
)


def search_paths(config: Config) -> list[Path]:
    if config.search_paths is not None:
        for path in config.search_paths:
            if not path.exists():
                raise ApicompatError(f"search path {shown(path)} doesn't exist")
        return list(config.search_paths)
    tool = config.pyproject.get("tool")
    declared = [
        lookup(tool, "setuptools", "package-dir", ""),
        *_items(lookup(tool, "setuptools", "packages", "find", "where")),
        *(os.path.dirname(each.rstrip("/")) or "." for each in _hatch_packages(tool)),
        *(lookup(each, "from") for each in _items(lookup(tool, "poetry", "packages"))),
        lookup(tool, "maturin", "python-source"),
        lookup(tool, "pdm", "build", "package-dir"),
        lookup(tool, "uv", "build-backend", "module-root"),
    ]
    folders = [config.root / each for each in declared if isinstance(each, str)]
    if folders := [folder for folder in dict.fromkeys(folders) if folder.is_dir()]:
        return folders
    source = config.root / "src"
    flat = any(_holds(config.root, name) for name in config.packages or _likely_names(config))
    if any(_importable(source)) and not (source / "__init__.py").exists():
        return [source, config.root] if flat else [source]
    return [config.root]


def find_packages(config: Config) -> list[str]:
    folders = search_paths(config)
    if declared := [name for name in _declared(config) if any(_holds(f, name) for f in folders)]:
        found = [
            each
            for name in declared
            for f in folders
            if _holds(f, name)
            for each in _concrete(f, name)
        ]
        return outermost(found)
    found = []
    for folder in folders:
        names = list(_importable(folder))
        if folder == config.root:  # much here is not the library, so be choosier
            likely = [name for name in _likely_names(config) if _holds(folder, name)]
            regular = [name for name in names if (folder / name / "__init__.py").exists()]
            names = [*likely, *regular] or (names if len(names) == 1 else [])
        found += [each for name in names for each in _concrete(folder, name)]
    return outermost(found)


def require_import_name(package: str) -> None:
    if not all(part.isidentifier() for part in package.split(".")):
        raise ApicompatError(f"{package!r} is not an import name, such as 'requests'")


def has_source(config: Config, package: str) -> bool:
    return any(_holds(folder, package) for folder in search_paths(config))


def outermost(names: list[str]) -> list[str]:
    return sorted(
        {name for name in names if not any(name.startswith(other + ".") for other in names)}
    )


def refuse_shadowed(package: str, origins: list[str], config: Config) -> None:
    """An installed copy was imported while the repository holds the code that is being edited."""
    installed = all({"site-packages", "dist-packages"} & set(Path(each).parts) for each in origins)
    inside = any(Path(each).resolve().is_relative_to(config.root.resolve()) for each in origins)
    if config.search_paths == () or (inside and not installed):
        return
    for folder in _folders(config.root, depth=3):
        below = folder.joinpath(*package.split("."))
        single = below.with_suffix(".py").exists() and all(each.endswith(".py") for each in origins)
        if (below / "__init__.py").exists() or single:
            raise ApicompatError(
                f"{package} was imported from {origins[0]}, but this repository has its own copy "
                f"in {shown(folder)}; pass --search-path {shown(folder)}"
            )


def _folders(top: Path, depth: int) -> Iterator[Path]:
    yield top
    try:
        children = sorted(top.iterdir()) if depth else []
    except OSError:
        return
    for child in children:
        if child.name[0] != "." and child.name not in _NOT_THE_LIBRARY and child.is_dir():
            marks = ("pyvenv.cfg", "conda-meta", "__init__.py")
            if (
                not any(os.path.exists(child / mark) for mark in marks)
                and child.name != "site-packages"
            ):
                yield from _folders(child, depth - 1)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _hatch_packages(tool: Any) -> list[str]:
    build = lookup(tool, "hatch", "build")
    listed = lookup(build, "targets", "wheel", "packages") or lookup(build, "packages")
    return [each for each in _items(listed) if isinstance(each, str)]


def _declared(config: Config) -> list[str]:
    tool = config.pyproject.get("tool")
    names = [
        *_items(lookup(config.pyproject, "project", "import-names")),
        *_items(lookup(tool, "setuptools", "packages")),
        *_items(lookup(tool, "setuptools", "py-modules")),
        *(os.path.basename(each.rstrip("/")) for each in _hatch_packages(tool)),
        *(lookup(each, "include") for each in _items(lookup(tool, "poetry", "packages"))),
        lookup(tool, "flit", "module", "name"),
        *_items(lookup(tool, "uv", "build-backend", "module-name")),
    ]
    texts = [name.removesuffix(".py").replace("/", ".") for name in names if isinstance(name, str)]
    return [name for name in texts if is_candidate(name.partition(".")[0]) and ";" not in name]


def _likely_names(config: Config) -> list[str]:
    words = re.split(r"[-_.]+", declared_name(config.pyproject).lower())
    return [name for name in dict.fromkeys(["_".join(words), ".".join(words)]) if all(words)]


def is_candidate(name: str) -> bool:
    return (
        name.isidentifier() and not name.startswith(("_", "test_")) and name not in _NOT_THE_LIBRARY
    )


def _holds(folder: Path, name: str) -> bool:
    path = folder.joinpath(*name.split("."))
    return (path / "__init__.py").exists() or os.path.isfile(f"{path}.py") or any(_importable(path))


def _importable(folder: Path) -> Iterator[str]:
    for child in sorted(folder.iterdir()) if folder.is_dir() else ():
        if child.suffix == ".py" and is_candidate(child.stem):
            yield child.stem
        elif is_candidate(child.name) and child.is_dir() and not child.is_symlink():
            if not (child / "pyvenv.cfg").exists() and _holds(folder, child.name):
                yield child.name


def _concrete(folder: Path, name: str) -> Iterator[str]:
    """Below a namespace, which other distributions share, the packages that are this one's."""
    path = folder.joinpath(*name.split("."))
    if not path.is_dir() or any(path.glob("*.py")):
        yield name
    else:
        for child in _importable(path):
            yield from _concrete(folder, f"{name}.{child}")
