"""What a side ships that no golden holds. It is read while the side's files are still there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.project.checkout import Checkout
from apicompat.project.layout import module_name, walk
from apicompat.project.metadata import project_table
from apicompat.project.packages import source_paths
from apicompat.sides.snapshots import Snapshot
from apicompat.system.files import read_bytes


class ModuleFile(NamedTuple):
    path: Path
    source: bytes


class Contents(NamedTuple):
    table: Mapping[str, Any]  # its metadata, as `[project]` would hold it
    modules: Mapping[str, ModuleFile]  # private ones too


def contents_of_checkout(checkout: Checkout, code: Snapshot) -> Contents:
    """From where the code was imported, if the checkout doesn't have it."""
    modules: dict[str, ModuleFile] = {}
    for result in code.results:
        imported = [Path(each) for each in result.header.origin if each]
        for package in (result.package, f"_{result.package}"):  # `_pytest` is part of `pytest`
            places = list(filter(Path.exists, source_paths(checkout, [package])))
            for place in places or (imported if package == result.package else ()):
                modules = dict(_modules_at(place, package)) | modules
    return Contents(project_table(checkout.files), modules)


def contents_of_wheel(table: Mapping[str, Any], files: Iterable[Path], site: Path) -> Contents:
    """`files` start from `site`."""
    modules = {}
    for file in files:
        if file.suffix == ".py" and all(map(_is_entered, file.parent.parts)):
            modules[module_name(file)] = ModuleFile(site / file, read_bytes(site / file))
    return Contents(table, modules)


def _is_entered(folder: str) -> bool:
    return folder.isidentifier() and folder != "tests"


def _modules_at(place: Path, package: str) -> Iterator[tuple[str, ModuleFile]]:
    if place.suffix == ".py" and place.is_file():
        yield package, ModuleFile(place, read_bytes(place))
    for folder, names in walk(place, lambda each: _is_entered(each.name)):
        parts = [package, *folder.relative_to(place).parts]
        for file in (folder / name for name in names if name.endswith(".py")):
            if file.is_file():
                name = ".".join([*parts, file.stem]).removesuffix(".__init__")
                yield name, ModuleFile(file, read_bytes(file))
