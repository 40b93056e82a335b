"""Which packages a command is about, and the folders that they are imported from."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from apicompat.golden.folder import Folder
from apicompat.model.paths import matcher, parent_of, upwards_from, within
from apicompat.project import layout
from apicompat.project.config import Config
from apicompat.project.shipped import find_in, find_shipped, has_build_script
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown

# It is given the packages that a side has, and picks those to read.
PackageChoice = Callable[[Sequence[str]], Sequence[str]]

_MOST_TO_NAME = 5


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
        raise ApicompatError(_why_there_is_none(config))
    for package in config.published(packages):
        _refuse_wholly_excluded(package, config.exclude)
    return packages


def _why_there_is_none(config: Config) -> str:
    if doubtful := find_shipped(config).doubtful:
        paths = ", ".join(shown(each.path) for each in doubtful[:_MOST_TO_NAME])
        return (
            f"can't tell what users import from {paths}; install the project in its environment, "
            "or say in [tool.apicompat]: `packages` takes the import names, `search-paths` the "
            "folders that hold them, and `members` the folders of several projects"
        )
    if has_build_script(config):
        return (
            f"found no package in {config.root}; if the build makes it, install the project in "
            "its environment first, or else set `packages` and `search-paths` in [tool.apicompat]"
        )
    return (
        f"found no package in {config.root}; name one, as in `apicompat update mypackage`, or "
        "set `packages` in [tool.apicompat], or `members` if projects lie in the folders below"
    )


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


def find_packages(config: Config) -> list[str]:
    """Those that the project ships, or that its search paths hold."""
    if config.search_paths:
        sources = find_in(search_paths(config), config)
    else:
        sources = list(find_shipped(config).packages)
    return outermost([each.name for each in sources])


def search_paths(config: Config) -> list[Path]:
    """Those configured, or else those from which the project's packages import."""
    if config.search_paths is None:
        return _found_search_paths(config)
    for path in config.search_paths:
        if not path.exists():
            raise ApicompatError(f"search path {shown(path)} doesn't exist")
    return list(config.search_paths)


def _found_search_paths(config: Config) -> list[Path]:
    shipped = find_shipped(config)
    folders = [each.search_path for each in shipped.packages if each.search_path]
    src = config.root / "src"
    if shipped.is_guess and not layout.is_regular_package(src) and layout.has_code(src):
        folders.append(src)
    if not shipped.packages and not folders:
        folders.append(config.root)
    for name in config.packages:  # it may be named for the very reason that it doesn't ship
        if not layout.first_held(folders, [name]):
            folders += [each for each in (src, config.root) if layout.holds(each, name)]
    return list(dict.fromkeys(folders))


def renamed_packages(config: Config) -> dict[str, Path]:
    """Where each package lies that the build gives another name than its folder's."""
    if config.search_paths is not None:
        return {}
    shipped = find_shipped(config).packages
    renamed: dict[str, Path] = {}
    for each in sorted(shipped):  # outermost first
        is_inside_another = any(each.path.is_relative_to(path) for path in renamed.values())
        if not each.search_path and not each.is_compiled and not is_inside_another:
            renamed[each.name] = each.path
    return renamed


def source_paths(config: Config, names: Sequence[str]) -> list[Path]:
    """Where each package or module could lie, as a folder or as a file."""
    stems = [layout.path_of(folder, name) for folder in search_paths(config) for name in names]
    for package, path in renamed_packages(config).items():
        inside = (name.removeprefix(package) for name in names if within(name, package))
        stems += [layout.path_of(path, below) for below in inside]
        stems += [path for name in names if within(parent_of(package), name)]
    return [*stems, *(stem.with_suffix(".py") for stem in stems)]


def has_source(config: Config, package: str) -> bool:
    return any(map(layout.has_code, source_paths(config, [package])))


def still_there(packages: Sequence[str], config: Config) -> list[str]:
    """Less those that were deleted from a namespace in which the project has others."""
    if config.packages or not any("." in package for package in packages):
        return list(packages)
    found = find_packages(config)
    namespaces = {package.partition(".")[0] for package in found if "." in package}
    kept = []
    for package in packages:
        is_deleted = package not in found and not has_source(config, package)
        if not (is_deleted and package.partition(".")[0] in namespaces):
            kept.append(package)
    return kept
