"""The packages that a project ships, each under the name that users import.

The back end's settings are asked first, since they can't be out of date. Where a script decides,
the environment's record of the last install tells. Failing both, the usual layouts are tried, and
what they leave in doubt is not guessed.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.model.paths import name_of
from apicompat.project import layout
from apicompat.project.backends import declared_packages
from apicompat.project.build_settings import has_build_script
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment, InstallRecord
from apicompat.project.interpreter import find_python
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import has_metadata, import_names_like
from apicompat.project.tables import lookup, strings
from apicompat.system import trust

_USUAL_FOLDERS = ("src", "", "lib", "python")
# Folders that hold packages, and that nobody means as a part of an import name.
_CONTAINERS = {"src", "source", "sources", "lib", "libs", "python", "packages", "bindings"}


class Shipped(NamedTuple):
    packages: Sequence[PackageSource]
    doubtful: Sequence[PackageSource] = ()  # if there are no packages: what might be
    is_guess: bool = False  # from the layout alone


@functools.lru_cache(maxsize=256)
def find_shipped(checkout: Checkout) -> Shipped:
    declared = _public(declared_packages(checkout.root, checkout.pyproject), checkout)
    if listed := _public(_listed_by_import_names(checkout, declared), checkout):
        return Shipped(listed)
    if declared:
        return Shipped([*declared, *_extensions_beside(declared, checkout)])
    usual = _in_usual_places(checkout)
    names = [each.name for each in usual.packages]
    if len(names) == 1 and names[0] in (*_names_like_it(checkout), *checkout.settings.packages):
        return usual
    if installed := _public(_as_installed(checkout), checkout):
        return Shipped(installed)
    return usual


def find_in(folders: Sequence[Path], checkout: Checkout) -> list[PackageSource]:
    """For search paths that the user has chosen."""
    shipped = find_shipped(checkout)
    if not shipped.is_guess:
        names = [package.name for package in shipped.packages]
        if held := [each for name in names for each in layout.first_held(folders, [name])]:
            return held
    return [package for folder in folders for package in _candidates(folder, checkout)]


def install_record(checkout: Checkout) -> InstallRecord | None:
    if not checkout.is_todays or not trust.may_import():
        return None
    return Environment(find_python(checkout)).record_of(checkout.files.name, checkout.real_root)


def _public(sources: Iterable[PackageSource], checkout: Checkout) -> list[PackageSource]:
    """Whole packages that exist, less the tests and tools that ship with them by accident."""
    packages: list[PackageSource] = []
    for source in map(layout.whole_package, sources):
        top = source.name.partition(".")[0]
        is_misread = top in _CONTAINERS and top not in _names_like_it(checkout)
        is_library = layout.could_be_library(top) or source.name in _names_like_it(checkout)
        if top.isidentifier() and not top.startswith("_") and is_library and not is_misread:
            if source.is_compiled or layout.has_code(source.path):
                packages += layout.own_packages(source)
    return list(dict.fromkeys(packages))


def _listed_by_import_names(
    checkout: Checkout, declared: Sequence[PackageSource]
) -> list[PackageSource]:
    listed = strings(lookup(checkout.pyproject, "project", "import-names"))
    public = [name for name in listed if ";" not in name]  # "; private" marks the others
    known = {each.name: each for each in declared}
    folders = [each.search_path for each in declared if each.search_path]
    return [known.get(name) or _located(name, folders, checkout) for name in public]


def _extensions_beside(
    declared: Sequence[PackageSource], checkout: Checkout
) -> list[PackageSource]:
    """A build script may add top-level modules that no setting names."""
    may_compile = "ext_modules" in checkout.files.setup_arguments
    if not may_compile and not (checkout.root / "CMakeLists.txt").exists():
        return []
    known = {each.name.partition(".")[0] for each in declared}
    installed = _public(_as_installed(checkout), checkout)
    return [each for each in installed if each.is_compiled and each.name not in known]


def _as_installed(checkout: Checkout) -> list[PackageSource]:
    record = install_record(checkout)
    if record is None:
        return []
    if paths := record.source_paths():
        moved = {name: _in_this_tree(path, checkout) for name, path in paths.items()}
        return [PackageSource(name, path) for name, path in moved.items() if path]
    folders = [path for each in record.source_folders() if (path := _in_this_tree(each, checkout))]
    if named := _named_in(record, folders, checkout):
        return named
    return [package for folder in folders for package in _candidates(folder, checkout)]


def _named_in(
    record: InstallRecord, folders: Sequence[Path], checkout: Checkout
) -> list[PackageSource]:
    packages = []
    for name in filter(layout.could_be_library, record.import_names()):
        package = _located(name, folders, checkout)
        # One that has neither source nor an extension has been deleted since.
        if not package.is_compiled or record.has_extension_in(name):
            packages.append(package)
    return packages


def _in_this_tree(path: Path, checkout: Checkout) -> Path | None:
    """None for a path in another checkout. A copy of the repository has its own of each path."""
    path, root = checkout.in_staged_copy(path).resolve(), checkout.root.resolve()
    return checkout.root / path.relative_to(root) if path.is_relative_to(root) else None


def _located(name: str, likely_folders: Sequence[Path], checkout: Checkout) -> PackageSource:
    """A name that is known to ship. If no folder has it, the build makes it."""
    folders = [*likely_folders, *(checkout.root / folder for folder in _USUAL_FOLDERS)]
    held = layout.first_held(folders, [name])
    held = held or layout.first_held(layout.possible_search_paths(checkout.root, depth=2), [name])
    return held[0] if held else PackageSource(name, checkout.root / name, is_compiled=True)


def _in_usual_places(checkout: Checkout) -> Shipped:
    folders = [checkout.root / name for name in _USUAL_FOLDERS]
    folders = [each for each in folders if each == checkout.root or _is_plain_folder(each)]
    if named := layout.first_held(folders, _names_like_it(checkout)):
        folders = [each for each in folders if each == named[0].search_path]
    doubtful: list[PackageSource] = []
    for folder in folders:
        packages = _candidates(folder, checkout)
        if folder == checkout.root and _is_doubtful(packages, checkout):
            doubtful = packages
        elif packages:
            return Shipped(packages, is_guess=True)
    return Shipped([], doubtful, is_guess=True)


def _is_plain_folder(folder: Path) -> bool:
    return folder.is_dir() and not has_metadata(folder) and not layout.is_regular_package(folder)


def _candidates(folder: Path, checkout: Checkout) -> list[PackageSource]:
    named = layout.first_held([folder], _names_like_it(checkout))
    entries = [each for each in layout.entries_in(folder) if layout.could_be_library(each.name)]
    if folder == checkout.root:  # much there is not the library, so be choosier
        regular = [each for each in entries if layout.is_regular_package(each.path)]
        likely = [*named, *regular] or _the_only_one(entries)
    else:
        likely = [*named, *(each for each in entries if layout.has_code(each.path))]
    packages = (package for each in likely for package in layout.own_packages(each))
    return list(dict.fromkeys(packages))


def _the_only_one(entries: Sequence[PackageSource]) -> list[PackageSource]:
    with_code = [each for each in entries if layout.has_code(each.path)]
    return with_code if len(with_code) == 1 else []


def _is_doubtful(in_root: Sequence[PackageSource], checkout: Checkout) -> bool:
    tops = {each.name.partition(".")[0] for each in in_root}
    if has_build_script(checkout.root) and len(tops) > 1:
        return True
    return any(_may_be_misnamed(package, checkout) for package in in_root)


def _may_be_misnamed(package: PackageSource, checkout: Checkout) -> bool:
    """Whether the start of its name may be only the way to it, as in `lib/mylib`."""
    like_it = _names_like_it(checkout)
    if package.name in like_it:
        return False
    if package.name.partition(".")[0] in _CONTAINERS or name_of(package.name) in like_it:
        return True
    on_the_way = [package.path, *package.path.parents[: package.name.count(".")]]
    if layout.is_regular_package(package.path):  # some have a module named `setup`
        del on_the_way[0]
    return any(map(has_metadata, on_the_way))


def _names_like_it(checkout: Checkout) -> list[str]:
    return import_names_like(checkout.files.name)
