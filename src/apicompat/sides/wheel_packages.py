"""Which of a distribution's files are the packages that its users import."""

from __future__ import annotations

import mmap
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from packaging.utils import canonicalize_name

from apicompat.model.paths import name_of, within
from apicompat.project.layout import MYPYC_HELPER, could_be_library, path_of
from apicompat.project.packages import outermost
from apicompat.system.files import read_bytes

_DECLARES_A_NAMESPACE = re.compile(rb"extend_path\(|declare_namespace\(")
_DEFINES_SOMETHING = re.compile(rb"^(def |class |from (?!pkgutil|pkg_resources|__future__))", re.M)


def wheel_packages(
    distribution: str, files: Iterable[PurePath], site: Path, named: Sequence[str]
) -> list[str]:
    """Its public ones, and those of the named ones that it has. `files` start from `site`."""
    names = _import_names(distribution, files, site)
    public = outermost([name for name in names if "._" not in f".{name}"])
    likely = [name for name in public if _is_the_library(name, distribution)]
    held = [package for package in named if any(within(name, package) for name in names)]
    return sorted({*(likely or public), *held})  # a library may really be called `tools`


def _import_names(distribution: str, files: Iterable[PurePath], site: Path) -> set[str]:
    """Each folder that holds modules, or where that is shared, the modules themselves."""
    modules = [file for file in files if _is_a_module(file, site)]
    folders = {".".join(module.parent.parts) for module in modules}
    shared = {folder for folder in folders if _is_shared(folder, distribution, site)}
    names = set()
    for module in modules:
        folder, stem = ".".join(module.parent.parts), module.name.partition(".")[0]
        if folder not in shared:
            names.add(folder)
        elif stem != "__init__":
            names.add(f"{folder}.{stem}".lstrip("."))
    return names


def is_namesake(package: str, distribution: str) -> bool:
    return canonicalize_name(package) == canonicalize_name(distribution)


def _is_a_module(file: PurePath, site: Path) -> bool:
    """`NAME.libs`, `NAME.data` and scripts are in folders that no import could name."""
    stem = file.name.partition(".")[0]
    if not all(map(str.isidentifier, (*file.parent.parts, stem))) or stem.endswith(MYPYC_HELPER):
        return False
    if file.suffix in (".so", ".pyd"):
        return _is_an_extension(site / file, stem)
    return file.name == f"{stem}.py"


def _is_an_extension(file: Path, stem: str) -> bool:
    """Rather than a shared library. Only a module has the function that Python calls to load it."""
    if stem == "__init__":
        stem = file.parent.name
    entries = (f"PyInit_{stem}", f"PyModExport_{stem}", "PyInitU_")
    try:
        with (
            open(file, "rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as contents,
        ):
            return any(contents.find(entry.encode()) >= 0 for entry in entries)
    except (OSError, ValueError):
        return False


def _is_shared(folder: str, distribution: str, site: Path) -> bool:
    """Whether other distributions put their modules there too, so that it is none's package."""
    if not folder:
        return True
    path = path_of(site, folder)
    if (path / "__init__.py").is_file():
        source = read_bytes(path / "__init__.py")
        if not _DECLARES_A_NAMESPACE.search(source) or _DEFINES_SOMETHING.search(source):
            return False
        return not is_namesake(folder, distribution)
    if any(path.glob("__init__.*")):
        return False
    return canonicalize_name(distribution).startswith(f"{canonicalize_name(folder)}-")


def _is_the_library(name: str, distribution: str) -> bool:
    if is_namesake(name, distribution):
        return True
    return could_be_library(name) and name_of(name) not in ("test", "tests")
