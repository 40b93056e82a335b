"""setuptools, as pyproject.toml, setup.cfg or the literal arguments in setup.py set it up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from apicompat.model.paths import upwards_from
from apicompat.project import layout
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import COMPUTED, Sections, files_in
from apicompat.project.tables import lookup, strings, table_of_strings


def setuptools_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    settings = _settings(root, pyproject)
    if COMPUTED in settings.values():
        return []
    folders = table_of_strings(settings.get("package-dir"))
    names = strings(settings.get("packages")) + strings(settings.get("py-modules"))
    packages = [_located(name, root, folders) for name in names]
    if isinstance(find := lookup(settings, "packages", "find"), dict):
        packages += _found(find, root, folders)
    elif not names:
        packages = _all_in(folders, root)
    return packages


def takes_for_a_package(name: str, root: Path, pyproject: Mapping[str, Any]) -> bool:
    """Whether its search would find such a folder in the root, and ship it or refuse to build."""
    settings = _settings(root, pyproject)
    if not name.isidentifier():
        return False
    if not any(settings.values()):
        files = files_in(root, pyproject)
        is_built = "project" in pyproject or bool(files.setup_arguments or files.setup_cfg)
        return is_built and not (root / "src").is_dir()
    if settings["packages"] is COMPUTED:
        return b"find_namespace" in (root / "setup.py").read_bytes()
    places = [root / each for each in table_of_strings(settings["package-dir"]).values()]
    find = lookup(settings, "packages", "find")
    if not isinstance(find, dict):
        return root in places
    places = [root / each for each in strings(find.get("where"))] or places or [root]
    is_included = _is_included(name, strings(find.get("include")) or ["*"])
    is_excluded = any(fnmatchcase(name, glob) for glob in strings(find.get("exclude")))
    return root in places and find.get("namespaces", True) and is_included and not is_excluded


def _settings(root: Path, pyproject: Mapping[str, Any]) -> dict[str, Any]:
    files = files_in(root, pyproject)
    settings = _from_setup_cfg(files.setup_cfg)
    for key, value in files.setup_arguments.items():
        if key in ("package_dir", "packages", "py_modules"):
            settings[key.replace("_", "-")] = value
    for key in ("package-dir", "packages", "py-modules"):
        if (value := lookup(pyproject, "tool", "setuptools", key)) is not None:
            settings[key] = value
    return settings


def _located(name: str, root: Path, folders: Mapping[str, str]) -> PackageSource:
    for outer in upwards_from(name):
        if outer in folders:
            below = name.removeprefix(outer).split(".")
            return PackageSource(name, root.joinpath(folders[outer], *below))
    return layout.package_in(root / folders.get("", ""), name)


def _all_in(folders: Mapping[str, str], root: Path) -> list[PackageSource]:
    named = [PackageSource(name, root / folder) for name, folder in folders.items() if name]
    if named or root / folders.get("", "") == root:
        return named
    return layout.packages_in(root / folders[""])


def _found(find: Mapping[str, Any], root: Path, folders: Mapping[str, str]) -> list[PackageSource]:
    include = strings(find.get("include"))
    exclude = strings(find.get("exclude"))
    packages = []
    for where in strings(find.get("where")) or [folders.get("", "")]:
        # In the root, a search with no `include` takes any folder of scripts for a namespace.
        takes_namespaces = find.get("namespaces", True) and (include or root / where != root)
        for package in _folders_in(root / where, include, takes_namespaces):
            is_excluded = any(fnmatchcase(package.name, glob) for glob in exclude)
            if _is_included(package.name, include or ["*"]) and not is_excluded:
                packages.append(package)
    return packages


def _folders_in(
    folder: Path, include: list[str], takes_namespaces: object
) -> Iterator[PackageSource]:
    tops = [glob.partition(".")[0] for glob in include] or ["*"]
    for package in layout.entries_in(folder):
        if layout.is_regular_package(package.path):
            yield package
        elif takes_namespaces and package.path.is_dir() and _is_included(package.name, tops):
            yield from layout.own_packages(package)


def _is_included(name: str, globs: list[str]) -> bool:
    return any(fnmatchcase(name, glob) or glob.startswith(f"{name}.") for glob in globs)


def _from_setup_cfg(sections: Sections) -> dict[str, Any]:
    """As [tool.setuptools] would say the same."""
    options = sections.get("options", {})
    settings: dict[str, Any] = {
        "package-dir": dict(map(_as_pair, _items(options.get("package_dir")))),
        "packages": _items(options.get("packages")),
        "py-modules": _items(options.get("py_modules")),
    }
    if settings["packages"] in (["find:"], ["find_namespace:"]):
        section = sections.get("options.packages.find", {})
        find: dict[str, Any] = {key: _items(value) for key, value in section.items()}
        find["namespaces"] = settings["packages"] == ["find_namespace:"]
        settings["packages"] = {"find": find}
    return settings


def _items(value: str | None) -> list[str]:
    return [item.strip() for item in re.split(r"[,\n]", value or "") if item.strip()]


def _as_pair(item: str) -> tuple[str, str]:
    name, _, folder = item.rpartition("=")
    return name.strip(), folder.strip()
