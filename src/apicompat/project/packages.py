"""Which packages a command is about, and the folders that they are imported from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from apicompat.golden.folder import Folder
from apicompat.model.paths import matcher, outermost, parent_of, within
from apicompat.project import layout
from apicompat.project.build_settings import has_build_script
from apicompat.project.checkout import Checkout
from apicompat.project.shipped import find_in, find_shipped
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown

_MOST_TO_NAME = 5


def choose_packages(checkout: Checkout, folder: Folder | None = None) -> list[str]:
    """Those named, or else those that the project has or that the goldens hold."""
    settings = checkout.settings
    # In the other dialect, the goldens' paths need not be import names.
    recorded = folder.packages() if folder and settings.dialect == "apicompat" else []
    for package in settings.packages:
        require_import_name(package)
        _refuse_part_of(recorded, package)
    packages = outermost(settings.packages or [*recorded, *find_packages(checkout)])
    if not packages:
        raise ApicompatError(_why_there_is_none(checkout))
    for package in settings.published(packages):
        _refuse_wholly_excluded(package, settings.exclude)
    return packages


def _why_there_is_none(checkout: Checkout) -> str:
    if doubtful := find_shipped(checkout).doubtful:
        paths = ", ".join(shown(each.path) for each in doubtful[:_MOST_TO_NAME])
        return (
            f"can't tell what users import from {paths}; install the project in its environment, "
            "or say in [tool.apicompat]: `packages` takes the import names, `search-paths` the "
            "folders that hold them, and `members` the folders of several projects"
        )
    if has_build_script(checkout.root):
        return (
            f"found no package in {checkout.root}; if the build makes it, install the project in "
            "its environment first, or else set `packages` and `search-paths` in [tool.apicompat]"
        )
    return (
        f"found no package in {checkout.root}; name one, as in `apicompat update mypackage`, or "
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


def find_packages(checkout: Checkout) -> list[str]:
    """Those that the project ships, or that its search paths hold."""
    if checkout.settings.search_paths:
        sources = find_in(search_paths(checkout), checkout)
    else:
        sources = list(find_shipped(checkout).packages)
    return outermost([each.name for each in sources])


def search_paths(checkout: Checkout) -> list[Path]:
    """Those configured, or else those from which the project's packages import."""
    if checkout.settings.search_paths is None:
        return _found_search_paths(checkout)
    for path in checkout.settings.search_paths:
        if not path.exists():
            raise ApicompatError(f"search path {shown(path)} doesn't exist")
    return list(checkout.settings.search_paths)


def _found_search_paths(checkout: Checkout) -> list[Path]:
    shipped = find_shipped(checkout)
    folders = [each.search_path for each in shipped.packages if each.search_path]
    src = checkout.root / "src"
    if shipped.is_guess and not layout.is_regular_package(src) and layout.has_code(src):
        folders.append(src)
    if not shipped.packages and not folders:
        folders.append(checkout.root)
    for name in checkout.settings.packages:  # it may be named because it doesn't ship
        if not layout.first_held(folders, [name]):
            folders += [each for each in (src, checkout.root) if layout.holds(each, name)]
    return list(dict.fromkeys(folders))


def renamed_packages(checkout: Checkout) -> dict[str, Path]:
    """Where each package lies that the build gives another name than its folder's."""
    if checkout.settings.search_paths is not None:
        return {}
    shipped = find_shipped(checkout).packages
    renamed: dict[str, Path] = {}
    for each in sorted(shipped):  # outermost first
        is_inside_another = any(each.path.is_relative_to(path) for path in renamed.values())
        if not each.search_path and not each.is_compiled and not is_inside_another:
            renamed[each.name] = each.path
    return renamed


def source_paths(checkout: Checkout, names: Sequence[str]) -> list[Path]:
    """Where each package or module could lie, as a folder or as a file."""
    stems = [layout.path_of(folder, name) for folder in search_paths(checkout) for name in names]
    for package, path in renamed_packages(checkout).items():
        inside = (name.removeprefix(package) for name in names if within(name, package))
        stems += [layout.path_of(path, below) for below in inside]
        stems += [path for name in names if within(parent_of(package), name)]
    return [*stems, *(stem.with_suffix(".py") for stem in stems)]


def has_source(checkout: Checkout, package: str) -> bool:
    return any(map(layout.has_code, source_paths(checkout, [package])))


def still_there(packages: Sequence[str], checkout: Checkout) -> list[str]:
    """Less those that were deleted from a namespace in which the project has others."""
    if checkout.settings.packages or not any("." in package for package in packages):
        return list(packages)
    found = find_packages(checkout)
    namespaces = {package.partition(".")[0] for package in found if "." in package}
    kept = []
    for package in packages:
        is_deleted = package not in found and not has_source(checkout, package)
        if not (is_deleted and package.partition(".")[0] in namespaces):
            kept.append(package)
    return kept
