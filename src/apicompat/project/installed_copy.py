"""An installed copy of the project, which must never stand in for the source unnoticed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.project import layout
from apicompat.project.checkout import Checkout
from apicompat.project.environment import InstallRecord
from apicompat.project.packages import search_paths
from apicompat.project.shipped import find_shipped, install_record
from apicompat.system.errors import ApicompatError
from apicompat.system.files import is_environment, shown

_COMPILED = (".c", ".cc", ".cpp", ".cu", ".cxx", ".f", ".f90", ".h", ".hpp", ".pxd", ".pyx", ".rs")
_NOT_SOURCE = {"_skbuild", "target", "wheelhouse"}


def refuse_shadowed(package: str, origins: Sequence[str], checkout: Checkout) -> None:
    """An installed copy was imported, although it is the repository's code that is being edited."""
    if checkout.settings.search_paths == () or _is_the_checkout(origins, checkout.root):
        return
    imported = f"{package} was imported from {origins[0]}"
    folder = _folder_with_a_copy(package, origins, checkout)
    if folder and folder in search_paths(checkout):
        raise ApicompatError(
            f"{imported} although {shown(folder)} comes first, so it or the environment swaps "
            "it for that; name an interpreter that lacks the other with --python"
        )
    if folder:
        raise ApicompatError(
            f"{imported}, but this repository has its own copy in {shown(folder)}; pass "
            f"--search-path {shown(folder)}"
        )
    record = _record_with(package, origins, checkout)
    if record and not record.has_extension_in(package.partition(".")[0]):
        raise ApicompatError(
            f"{imported}, an install of this project, which has no such source; if it was removed, "
            "delete its goldens, and if the build makes it, set `search-paths = []`"
        )


def _folder_with_a_copy(package: str, origins: Sequence[str], checkout: Checkout) -> Path | None:
    is_one_file = all(origin.endswith(".py") for origin in origins)
    for folder in layout.possible_search_paths(checkout.root, depth=3):
        path = layout.path_of(folder, package)
        if layout.is_regular_package(path) or (is_one_file and path.with_suffix(".py").exists()):
            return folder
    return None


def _is_the_checkout(origins: Sequence[str], root: Path) -> bool:
    inside = (Path(each).resolve().is_relative_to(root.resolve()) for each in origins)
    return not _is_installed(origins) and any(inside)


def _is_installed(origins: Sequence[str]) -> bool:
    return all({"site-packages", "dist-packages"} & set(Path(each).parts) for each in origins)


def _record_with(package: str, origins: Sequence[str], checkout: Checkout) -> InstallRecord | None:
    """The project's own, if the package was imported from that install."""
    record = install_record(checkout) if _is_installed(origins) else None
    return record if record and package.partition(".")[0] in record.import_names() else None


def staleness_notice(package: str, origins: Sequence[str], checkout: Checkout) -> str | None:
    """If the project's installed copy was imported, and the source has been edited since."""
    record = _record_with(package, origins, checkout)
    if record is None:
        return None
    paths = {each.name: each.path for each in find_shipped(checkout).packages}
    for file in _source_files(checkout.root, paths.get(package, checkout.root / package)):
        if file.stat().st_mtime > record.time:
            return (
                f"the installed {package} is older than {shown(file)}, and it is the installed "
                "copy that is checked: install it again"
            )
    return None


def _source_files(root: Path, package: Path) -> Iterator[Path]:
    for folder, names in layout.walk(root, lambda each: _may_hold_source(each, package)):
        for name in names:
            is_python = name.endswith((".py", ".pyi")) and folder.is_relative_to(package)
            is_compiled = name.removesuffix(".in").endswith(_COMPILED)
            if (is_python or is_compiled) and (folder / name).exists():
                yield folder / name


def _may_hold_source(folder: Path, package: Path) -> bool:
    if folder.parent.is_relative_to(package):
        return True
    if folder.name in _NOT_SOURCE or is_environment(folder):
        return False
    return layout.could_be_library(folder.name.replace("-", "_"))
