"""Which packages a command is about, and the folders that they are imported from."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.golden.folder import Folder
from apicompat.model.paths import matcher, parent_of, upwards_from
from apicompat.project import backends, layout
from apicompat.project.config import Config
from apicompat.project.pyproject import declared_name

# It is given the packages that a side has, and picks those to read.
PackageChoice = Callable[[Sequence[str]], Sequence[str]]


def choose_packages(config: Config, folder: Folder | None = None) -> list[str]:
    """Those named, or else those that the project has or that the goldens hold."""
    recorded = []
    if folder and config.dialect == "apicompat":  # the other's paths need not be import names
        recorded = folder.packages()
    for package in config.packages:
        require_import_name(package)
        _refuse_part_of(recorded, package)
    packages = outermost(config.packages or [*recorded, *find_packages(config)])
    if not packages:
        raise ApicompatError(
            f"found no package in {config.root}; name one, as in `apicompat update mypackage`, "
            "or set `packages` in [tool.apicompat]"
        )
    for package in config.published(packages):
        _refuse_wholly_excluded(package, config.exclude)
    return packages


def require_import_name(package: str) -> None:
    if not all(map(str.isidentifier, package.split("."))):
        raise ApicompatError(f"{package!r} is not an import name, such as 'requests'")


def _refuse_part_of(recorded: Sequence[str], package: str) -> None:
    for outer in recorded:
        if package.startswith(outer + "."):
            raise ApicompatError(f"the goldens of {outer} include {package}; run this for {outer}")


def _refuse_wholly_excluded(package: str, exclude: Sequence[str]) -> None:
    if matcher(exclude)(package) or f"{package}.*" in exclude:
        raise ApicompatError(f"`exclude` covers all of {package}, which leaves nothing to check")


def outermost(names: Collection[str]) -> list[str]:
    """The names that lie inside none of the others."""
    unique = set(names)
    return sorted(name for name in unique if unique.isdisjoint(upwards_from(parent_of(name))))


def search_paths(config: Config) -> list[Path]:
    """Those configured, or else those that the build back end names, or else src or the root."""
    if config.search_paths is None:
        return _declared_search_paths(config) or _usual_search_paths(config)
    for path in config.search_paths:
        if not path.exists():
            raise ApicompatError(f"search path {shown(path)} doesn't exist")
    return list(config.search_paths)


def _declared_search_paths(config: Config) -> list[Path]:
    folders = []
    for name in backends.declared_folders(config.pyproject):
        folder = config.root / name
        if folder.is_dir() and folder not in folders:
            folders.append(folder)
    return folders


def _usual_search_paths(config: Config) -> list[Path]:
    src = config.root / "src"
    if layout.is_regular_package(src) or not any(layout.importable_names(src)):
        return [config.root]
    for name in config.packages or _names_like_the_distribution(config):
        if layout.holds(config.root, name):
            return [src, config.root]
    return [src]


def find_packages(config: Config) -> list[str]:
    """Those that the build back end names, or else those that the search paths hold."""
    folders = search_paths(config)
    declared = list(filter(layout.could_be_library, backends.declared_packages(config.pyproject)))
    names_by_folder = {folder: _held_by(folder, declared) for folder in folders}
    if not any(names_by_folder.values()):
        names_by_folder = {folder: _guess_names(folder, config) for folder in folders}
    packages: list[str] = []
    for folder, names in names_by_folder.items():
        for name in names:
            packages += layout.own_packages(folder, name)
    return outermost(packages)


def _held_by(folder: Path, names: Sequence[str]) -> list[str]:
    return [name for name in names if layout.holds(folder, name)]


def _guess_names(folder: Path, config: Config) -> list[str]:
    names = list(layout.importable_names(folder))
    if folder != config.root:
        return names
    # Much in the root is not the library, so be choosier.
    likely = _held_by(folder, _names_like_the_distribution(config))
    likely += [name for name in names if layout.is_regular_package(folder / name)]
    if not likely and len(names) == 1:
        return names
    return likely


def _names_like_the_distribution(config: Config) -> list[str]:
    """For `acme-tool`, these are `acme_tool` and `acme.tool`."""
    words = re.split(r"[-_.]+", declared_name(config.pyproject).lower())
    if not all(words):
        return []
    return ["_".join(words), ".".join(words)]


def has_source(config: Config, package: str) -> bool:
    return any(layout.holds(folder, package) for folder in search_paths(config))


def refuse_shadowed(package: str, origins: Sequence[str], config: Config) -> None:
    """An installed copy was imported while the repository holds the code that is being edited."""
    if config.search_paths == () or _is_the_checkout(origins, config.root):
        return
    is_one_file = all(origin.endswith(".py") for origin in origins)
    for folder in layout.possible_search_paths(config.root, depth=3):
        path = layout.path_of(folder, package)
        if layout.is_regular_package(path) or (is_one_file and path.with_suffix(".py").exists()):
            raise ApicompatError(
                f"{package} was imported from {origins[0]}, but this repository has its own copy "
                f"in {shown(folder)}; pass --search-path {shown(folder)}"
            )


def _is_the_checkout(origins: Sequence[str], root: Path) -> bool:
    paths = list(map(Path, origins))
    if all({"site-packages", "dist-packages"} & set(path.parts) for path in paths):
        return False
    return any(path.resolve().is_relative_to(root.resolve()) for path in paths)
