"""What a project's build back end would put in the wheel, going by its settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.project import layout
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import back_end_of, likely_import_names, with_hatch_toml
from apicompat.project.setuptools import setuptools_packages, takes_for_a_package
from apicompat.project.tables import as_list, lookup, string, strings, table_of_strings
from apicompat.system.files import read_toml, read_toml_if_any

# It takes the project's folder and its pyproject.toml. It may name things that don't exist.
Reader = Callable[[Path, Mapping[str, Any]], list[PackageSource]]


def _hatch_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    def setting(key: str) -> Any:
        build = lookup(pyproject, "tool", "hatch", "build")
        return lookup(build, "targets", "wheel", key) or lookup(build, key)

    listed = layout.code_paths(strings(setting("packages")))
    selected = layout.code_paths(strings(setting("only-include"))) or listed
    selected = selected or layout.code_paths(strings(setting("include")))
    sources = {path.parent: PurePosixPath() for path in listed}
    renamed = table_of_strings(setting("sources")) or dict.fromkeys(strings(setting("sources")), "")
    for source, target in renamed.items():
        sources[layout.fixed_part(source)] = layout.fixed_part(target)

    packages = []
    for path in selected:
        packages += layout.shipped_as(_in_wheel(path, sources), root / path)
    if not selected:
        folders = [root, root / "src", *(root / source for source in sources)]
        packages = layout.first_held(folders, likely_import_names(pyproject))
    for source, target in table_of_strings(setting("force-include")).items():
        if (root / source).is_dir() or source.endswith(".py"):
            packages += layout.shipped_as(layout.fixed_part(target), root / source)
    return packages


def _in_wheel(path: PurePosixPath, sources: Mapping[PurePosixPath, PurePosixPath]) -> PurePosixPath:
    for source in (path, *path.parents):
        if source in sources:
            return sources[source] / path.relative_to(source)
    return path


def _poetry_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    packages = []
    for entry in as_list(lookup(pyproject, "tool", "poetry", "packages")):
        included = string(lookup(entry, "include"))
        if included and "wheel" in as_list(lookup(entry, "format") or "wheel"):
            path = layout.fixed_part(included)
            in_wheel = layout.fixed_part(string(lookup(entry, "to"))) / path
            packages += layout.shipped_as(in_wheel, root / string(lookup(entry, "from")) / path)
    return packages or layout.first_held([root, root / "src"], likely_import_names(pyproject))


def _pdm_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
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


def _flit_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    flit = lookup(pyproject, "tool", "flit")
    names = strings(lookup(flit, "module", "name") or lookup(flit, "metadata", "module"))
    return layout.first_held([root, root / "src"], names or likely_import_names(pyproject))


def _uv_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    settings = lookup(pyproject, "tool", "uv", "build-backend")
    folder = root / "src"
    if isinstance(named := lookup(settings, "module-root"), str):
        folder = root / named
    if names := strings(lookup(settings, "module-name")):
        return [layout.package_in(folder, name) for name in names]
    return layout.first_held([folder], likely_import_names(pyproject))


def _maturin_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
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


def _scikit_build_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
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


# The module in `build-backend`, the keys of its settings below [tool], and its reader.
_BACK_ENDS: list[tuple[str, tuple[str, ...], Reader]] = [
    ("hatchling", ("hatch", "build"), _hatch_packages),
    ("poetry", ("poetry",), _poetry_packages),
    ("pdm", ("pdm", "build"), _pdm_packages),
    ("flit_core", ("flit",), _flit_packages),
    ("uv_build", ("uv", "build-backend"), _uv_packages),
    ("maturin", ("maturin",), _maturin_packages),
    ("scikit_build_core", ("scikit-build",), _scikit_build_packages),
    ("setuptools", ("setuptools",), setuptools_packages),
]


def declared_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    """Empty if the settings leave it to a script, or to whatever lies in the usual places."""
    pyproject = with_hatch_toml(pyproject, read_toml_if_any(root / "hatch.toml"))
    return _reader_for(pyproject)(root, pyproject)


def _reader_for(pyproject: Mapping[str, Any]) -> Reader:
    for module, _, reader in _BACK_ENDS:
        if module == back_end_of(pyproject):
            return reader
    # There is none, or one of the project's own that wraps another.
    for _, keys, reader in _BACK_ENDS:
        if lookup(pyproject, "tool", *keys) is not None:
            return reader
    return setuptools_packages


def would_change_the_wheel(file: PurePosixPath, root: Path, pyproject: Mapping[str, Any]) -> bool:
    """For a file of data that is yet to be written, in a folder of the root."""
    pyproject = with_hatch_toml(pyproject, read_toml_if_any(root / "hatch.toml"))
    reader = _reader_for(pyproject)
    if reader is setuptools_packages and back_end_of(pyproject) != "mesonpy":
        return takes_for_a_package(file.parts[0], root, pyproject)
    included, excluded = _patterns(pyproject)
    if reader is _hatch_packages:
        excluded.append(".hatch")  # which it never enters
        included += [f"*/{each}" for each in included if "/" not in each and "*" in each]
    return _is_matched(file, included) and not _is_matched(file, excluded)


def _patterns(pyproject: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """Of the files that are taken, and of those that are left out."""
    tool = pyproject.get("tool")
    included = strings(lookup(tool, "pdm", "build", "includes"))
    excluded = strings(lookup(tool, "pdm", "build", "excludes"))
    for table in lookup(tool, "hatch", "build"), lookup(tool, "hatch", "build", "targets", "wheel"):
        for key in ("include", "only-include", "packages"):
            included += strings(lookup(table, key))
        excluded += strings(lookup(table, "exclude"))
    for key in ("include", "packages"):
        for entry in as_list(lookup(tool, "poetry", key)):
            if not lookup(entry, "from") and "wheel" in as_list(lookup(entry, "format") or "wheel"):
                included += strings(lookup(entry, "path") or lookup(entry, "include") or entry)
    excluded += strings(lookup(tool, "poetry", "exclude"))
    return included, excluded


def _is_matched(file: PurePosixPath, patterns: list[str]) -> bool:
    """Loosely, since each back end has a syntax of its own. A folder covers all that it holds."""
    paths = [str(each) for each in (file, *file.parents)]
    globs = [str(PurePosixPath(each.lstrip("/"))).removeprefix("**/") for each in patterns]
    return any(fnmatchcase(path, glob) for path in paths for glob in globs)
