"""Whether a build may now ship something else than the baseline's did."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from apicompat.git import history
from apicompat.project.config import Config
from apicompat.project.metadata_files import METADATA_FILES, back_end_of, files_in
from apicompat.project.packages import search_paths, source_paths
from apicompat.project.past import PastProject
from apicompat.project.tables import lookup
from apicompat.system.files import read_bytes

_BUILD_FILES = (
    ".gitattributes .gitignore .gitmodules CMakeLists.txt Cargo.toml MANIFEST.in *build*.py "
    "hatch.toml meson.build requirements*.txt setup.cfg setup.py"
).split()
_BUILD_TOOLS = (
    "flit hatch maturin meson-python pdm poetry scikit-build setuptools setuptools_scm "
    "uv.build-backend whey"
).split()
_COMPILING_BACK_ENDS = ("maturin", "mesonpy", "scikit_build_core", "sipbuild")
_COMPILERS = ("cffi", "cython", "mypyc", "nanobind", "pybind11", "scikit-build", "setuptools-rust")


def have_changed(
    past: PastProject, packages: Sequence[str], config: Config, checked: Config
) -> bool:
    """The build's settings, or the set of the files that it may take. `checked` may be a copy."""
    if _settings_in(past.document(past.folder / "pyproject.toml")) != _settings_in(
        checked.pyproject
    ):
        return True
    project = config.project.resolve()
    trees = [path.resolve() for path in source_paths(config, packages)]
    starts = {project, *(path.resolve() for path in search_paths(config))}
    scripts = [project / name for name in METADATA_FILES if (project / name).is_file()]
    written = b"".join(map(read_bytes, scripts))
    for file, status in history.changed_files(past.revision).items():
        is_in_a_package = any(map(file.is_relative_to, trees))
        if any(fnmatchcase(file.name, glob) for glob in _BUILD_FILES):
            is_near = is_in_a_package or file.parent in (*starts, *project.parents)
            if is_near and (
                status != "M" or history.read_file(past.revision, file) != read_bytes(file)
            ):
                return True
        if status == "D" and file.name != "__init__.py" and os.fsencode(file.name) in written:
            return True
        if status in "AD" and (is_in_a_package or _may_be_needed(file, status, starts)):
            return True
    return False


def _may_be_needed(file: Path, status: str, starts: set[Path]) -> bool:
    """A module beside the package that has come or gone, or a licence or the like that has gone."""
    if file.name == "__init__.py" and file.parent.name.startswith("_"):
        return file.parent.parent in starts
    return file.parent in starts and (status == "D" or file.suffix == ".py")


def _settings_in(pyproject: Mapping[str, Any]) -> list[Any]:
    """A new version alone changes nothing that is shipped."""
    tables = [pyproject.get("build-system"), pyproject.get("project")]
    tables += [lookup(pyproject, "tool", *name.split(".")) for name in _BUILD_TOOLS]
    return [{**each, "version": None} if isinstance(each, Mapping) else each for each in tables]


def is_compiled(config: Config, generated: Sequence[Path]) -> bool:
    """`generated` are the files in its packages that git ignores and a build has made."""
    if back_end_of(config.pyproject) in _COMPILING_BACK_ENDS:
        return True
    requires = str(lookup(config.pyproject, "build-system", "requires")).lower().replace("_", "-")
    if any(name in requires for name in _COMPILERS):
        return True
    if lookup(config.pyproject, "tool", "setuptools", "ext-modules"):
        return True
    if "ext_modules" in files_in(config.project).setup_arguments:
        return True
    return any(file.suffix in (".so", ".pyd") for file in generated)
