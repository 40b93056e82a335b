"""The back ends whose settings take only a few lines to read."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.project import layout
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import likely_import_names
from apicompat.project.tables import as_list, lookup, string, strings, table_of_strings
from apicompat.system.files import read_toml


def poetry_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    packages = []
    for entry in as_list(lookup(pyproject, "tool", "poetry", "packages")):
        included = string(lookup(entry, "include"))
        if included and "wheel" in as_list(lookup(entry, "format") or "wheel"):
            path = layout.fixed_part(included)
            in_wheel = layout.fixed_part(string(lookup(entry, "to"))) / path
            packages += layout.shipped_as(in_wheel, root / string(lookup(entry, "from")) / path)
    return packages or layout.first_held([root, root / "src"], likely_import_names(pyproject))


def pdm_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    build = lookup(pyproject, "tool", "pdm", "build")
    package_dir = layout.fixed_part(string(lookup(build, "package-dir")) or "src")
    packages = []
    for path in layout.code_paths(strings(lookup(build, "includes"))):
        in_wheel = path
        if path.is_relative_to(package_dir):
            in_wheel = path.relative_to(package_dir)
        packages += layout.shipped_as(in_wheel, root / path)
    if not packages and package_dir != PurePosixPath():
        packages = layout.packages_in(root / package_dir)
    excluded = [root / path.strip("/*") for path in strings(lookup(build, "excludes"))]
    return [package for package in packages if package.path not in excluded]


def flit_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    flit = lookup(pyproject, "tool", "flit")
    names = strings(lookup(flit, "module", "name") or lookup(flit, "metadata", "module"))
    return layout.first_held([root, root / "src"], names or likely_import_names(pyproject))


def uv_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    settings = lookup(pyproject, "tool", "uv", "build-backend")
    folder = root / "src"
    if isinstance(named := lookup(settings, "module-root"), str):
        folder = root / named
    if names := strings(lookup(settings, "module-name")):
        return [layout.package_in(folder, name) for name in names]
    return layout.first_held([folder], likely_import_names(pyproject))


def maturin_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    settings = lookup(pyproject, "tool", "maturin")
    module = string(lookup(settings, "module-name")) or _rust_module(root, pyproject)
    folders = [root, root / "src"]
    if source := string(lookup(settings, "python-source")):
        folders = [root / source]
    names = [module.partition(".")[0], *strings(lookup(settings, "python-packages"))]
    packages = [package for name in names for package in layout.first_held(folders, [name])]
    if module and not packages:  # it is all Rust
        return [PackageSource(module, folders[0] / module, is_compiled=True)]
    return packages


def _rust_module(root: Path, pyproject: Mapping[str, Any]) -> str:
    named = string(lookup(pyproject, "tool", "maturin", "manifest-path"))
    manifests = [root / each for each in (named or "Cargo.toml", "rust/Cargo.toml")]
    cargo = next((read_toml(each) for each in manifests if each.is_file()), {})
    candidates = [
        string(lookup(cargo, "lib", "name")),
        *likely_import_names(pyproject),
        string(lookup(cargo, "package", "name")).replace("-", "_"),
    ]
    return next(filter(None, candidates), "")


def scikit_build_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    """What CMake installs is not among them."""
    listed = lookup(pyproject, "tool", "scikit-build", "wheel", "packages")
    if listed is None:
        folders = [root / "src", root / "python", root]
        return layout.first_held(folders, likely_import_names(pyproject))
    paths = table_of_strings(listed) or {PurePosixPath(each).name: each for each in strings(listed)}
    packages = []
    for in_wheel, path in paths.items():
        packages += layout.shipped_as(PurePosixPath(in_wheel), root / path)
    return packages
