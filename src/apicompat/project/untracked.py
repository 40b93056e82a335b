"""The untracked files that the staged code or the staged goldens can't do without.

They are told from scratch files by reading source, so that no scratch file is ever run.
"""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from apicompat.golden import names
from apicompat.golden.folder import read_folder
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.project import layout
from apicompat.project.checkout import Checkout
from apicompat.project.packages import renamed_packages, search_paths
from apicompat.project.staged import StagedCopy, relevant_files
from apicompat.source.imports import ModuleName
from apicompat.source.syntax import parse_module


class UnstagedFile(NamedTuple):
    """One that the commit needs as the working tree has it."""

    kind: Literal["golden", "module", "file"]
    path: str  # the dotted path to report it at
    file: Path
    is_tracked: bool

    @property
    def full_name(self) -> str:
        """By which code would refer to it."""
        return self.path if self.kind == "module" else self.file.name

    @property
    def short_name(self) -> str:
        return name_of(self.path) if self.kind == "module" else self.file.name


def needed_untracked_files(copy: StagedCopy) -> list[UnstagedFile]:
    """Those with a golden, those that are imported or named, and the stubs of staged modules."""
    checkout = copy.real_checkout()
    folders = {folder.resolve(): name for name, folder in renamed_packages(checkout).items()}
    folders |= {folder.resolve(): "" for folder in search_paths(checkout)}
    untracked = relevant_files(copy.staging, checkout, copy.staging.untracked)
    candidates = [_describe(file, folders) for file in sorted(untracked) if file.is_file()]
    if not candidates:
        return []
    # Before the first commit of the goldens, those in the working tree say what is meant.
    goldens = read_folder(copy.place_of(checkout.goldens)).files
    goldens = goldens or read_folder(checkout.goldens).files
    needed = [each for each in candidates if _has_golden(each, goldens) or _is_stub(each, copy)]
    return _with_those_used(needed, candidates, _staged_modules(copy, checkout, folders))


def _with_those_used(
    files: Sequence[UnstagedFile], candidates: Sequence[UnstagedFile], staged: dict[Path, str]
) -> list[UnstagedFile]:
    """The files, and each candidate that they or the staged modules use, however indirectly."""
    needed = list(files)
    unread = {**staged, **_sources(needed)}
    while unread:
        source, module = unread.popitem()
        others = [each for each in candidates if each not in needed]
        used = _used_by(source, module, others)
        needed += used
        unread.update(_sources(used))
    return sorted(needed)


def describe_unstaged(files: Sequence[Path], copy: StagedCopy) -> list[UnstagedFile]:
    """For goldens and settings, which are reported at the project's first package."""
    checkout = copy.real_checkout()
    packages = checkout.settings.packages or read_folder(checkout.goldens).packages()
    package = next(iter(packages), "")
    described = []
    for file in files:
        is_golden = file.parent == checkout.goldens.resolve()
        is_tracked = copy.staging.holds(file)
        described.append(UnstagedFile("golden" if is_golden else "file", package, file, is_tracked))
    return described


def _describe(file: Path, folders: Mapping[Path, str]) -> UnstagedFile:
    module = _module_name(file, folders)
    if file.suffix in layout.MODULE_SUFFIXES:
        return UnstagedFile("module", module, file, is_tracked=False)
    return UnstagedFile("file", parent_of(module), file, is_tracked=False)


def _module_name(file: Path, folders: Mapping[Path, str]) -> str:
    """`folders` gives the package that each folder is, or nothing for one on the import path."""
    start = next((folder for folder in folders if file.is_relative_to(folder)), None)
    if start is None:
        start = next(folder for folder in file.parents if not layout.is_regular_package(folder))
    return layout.module_name(Path(folders.get(start, ""), file.relative_to(start)))


def _has_golden(file: UnstagedFile, goldens: Container[str]) -> bool:
    return file.kind == "module" and names.file_name(file.path) in goldens


def _is_stub(file: UnstagedFile, copy: StagedCopy) -> bool:
    return file.file.suffix == ".pyi" and copy.staging.holds(file.file.with_suffix(".py"))


def _staged_modules(
    copy: StagedCopy, checkout: Checkout, folders: Mapping[Path, str]
) -> dict[Path, str]:
    """The copy of each that the packages may import, with its name."""
    top = copy.staging.top
    files = [top / name for name in copy.staging.entries if name.endswith(".py")]
    modules = {}
    for file in relevant_files(copy.staging, checkout, files):
        modules[copy.top / file.relative_to(top)] = _module_name(file, folders)
    return modules


def _sources(files: Sequence[UnstagedFile]) -> dict[Path, str]:
    return {each.file: each.path for each in files if each.file.suffix == ".py"}


def _used_by(source: Path, module: str, candidates: Sequence[UnstagedFile]) -> list[UnstagedFile]:
    try:
        data = source.read_bytes()
    except OSError:
        return []
    mentioned = [each for each in candidates if each.short_name.encode() in data]
    if not mentioned:  # parsing is slow
        return []
    package = module if source.stem == "__init__" else parent_of(module)
    used_names = set(_names_used(data, package))
    return [each for each in mentioned if each.full_name in used_names]


def _names_used(source: bytes, package: str) -> Iterator[str]:
    """The modules that it imports, and whatever module or file its strings could name."""
    for node in ast.walk(parse_module(source)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from upwards_from(alias.name)
        elif isinstance(node, ast.ImportFrom):
            base = ModuleName(node.module or "", node.level).absolute(package)
            for alias in node.names:
                yield from upwards_from(f"{base}.{alias.name}")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value.rpartition("/")[2]
            yield f"{package}.{node.value.removeprefix('.')}"
