"""What an interpreter has installed.

The installers' records are read directly, since `importlib.metadata` alone takes longer to import
than a `check` with nothing to do can spare. The interpreter is asked only what they can't tell.
"""

from __future__ import annotations

import ast
import csv
import functools
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from apicompat.project.layout import EXTENSIONS, IMPORTABLE, has_extension
from apicompat.project.metadata_files import normalized
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes

if TYPE_CHECKING:
    from packaging.requirements import Requirement


_FINDER_TABLE = re.compile(r"^MAPPING\b[^=]*= (\{.*\})$", re.MULTILINE)
_RECORD_SUFFIXES = (".dist-info", ".egg-info", ".egg-link", ".egg")
_QUESTION = """
import sys
sys.path[:] = filter(None, sys.path)
import json, os, platform
assert sys.version_info >= (3, 10)
markers = {
    "implementation_name": sys.implementation.name,
    "implementation_version": ".".join(map(str, sys.implementation.version[:3])),
    "os_name": os.name,
    "platform_machine": platform.machine(),
    "platform_python_implementation": platform.python_implementation(),
    "platform_system": platform.system(),
    "python_full_version": platform.python_version(),
    "python_version": ".".join(platform.python_version_tuple()[:2]),
    "sys_platform": sys.platform,
}
print()
print(json.dumps([sys.prefix, sys.path, markers]), flush=True)
os._exit(0)
"""


class Dependency(NamedTuple):
    name: str  # normalised
    marker: str  # the condition under which it is needed; empty if always
    bounds: str = ""  # with its extras, as written; or `@` and where it lies
    is_as_installed: bool = False  # known from the last install, which may be out of date


class InstallRecord(NamedTuple):
    folder: Path  # its `.dist-info`

    @property
    def time(self) -> float:
        """When it was installed."""
        return self.folder.stat().st_mtime

    @property
    def name(self) -> str:
        return normalized(self._name_and_version[0])

    @property
    def version(self) -> str:
        """Empty for a link to a project's folder, which doesn't tell."""
        return self._name_and_version[1]

    @property
    def _name_and_version(self) -> list[str]:
        """A link's name keeps its dashes. In any other, they part the fields."""
        stem = self.folder.stem
        return [stem, ""] if self.folder.suffix == ".egg-link" else [*stem.split("-"), ""]

    def import_names(self) -> list[str]:
        """The top-level ones. An editable install has them only if setuptools made it."""
        if listed := _text(self.folder / "top_level.txt").split():
            return listed
        modules = (file for file in self.files() if file.suffix in IMPORTABLE)
        return sorted({file.parts[0].partition(".")[0] for file in modules})

    def has_extension_in(self, name: str) -> bool:
        """Whether this top-level module, or a module in this package, is compiled."""
        extensions = (file for file in self.files() if file.suffix in EXTENSIONS)
        return any(file.parts[0].partition(".")[0] == name for file in extensions)

    def source_folders(self) -> list[Path]:
        """Those that an editable install puts on the import path."""
        lines = [line for text in self._texts("*.pth") for line in text.splitlines()]
        return [Path(line) for line in lines if os.path.isabs(line)]

    def source_paths(self) -> dict[str, Path]:
        """Where an editable install by setuptools finds each package, if it needs a table."""
        for text in self._texts("__editable__*_finder.py"):
            if table := _FINDER_TABLE.search(text):
                return {name: Path(path) for name, path in ast.literal_eval(table[1]).items()}
        return {}

    def requirements(self) -> list[str]:
        header = _text(self.folder / "METADATA").partition("\n\n")[0]
        return re.findall(r"^Requires-Dist: (.*)$", header, re.MULTILINE)

    def is_made_from(self, url: str) -> bool:
        return f'"{url}"' in _text(self.folder / "direct_url.json")

    @property
    def is_from_an_index(self) -> bool:
        return not (self.folder / "direct_url.json").exists()

    def hashes(self) -> Iterator[tuple[str, str]]:
        """By file. Less scripts and the installer's notes, which tell where and when it ran."""
        for path, listed_hash, *_ in self._rows():
            folder, _, name = path.partition("/")
            is_a_note = folder == self.folder.name and name not in ("METADATA", "entry_points.txt")
            if folder != ".." and not is_a_note and (self.folder.parent / path).is_file():
                yield path, listed_hash

    def _rows(self) -> Iterator[list[str]]:
        return filter(None, csv.reader(_text(self.folder / "RECORD").splitlines()))

    def files(self) -> list[PurePosixPath]:
        return [PurePosixPath(row[0]) for row in self._rows()]

    def _texts(self, glob: str) -> Iterator[str]:
        for file in self.files():
            if len(file.parts) == 1 and file.match(glob):
                yield _text(self.folder.parent / file)


class Interpreter(NamedTuple):
    """What one says of itself."""

    prefix: str
    import_path: Sequence[str]
    markers: Mapping[str, str]

    @property
    def version(self) -> str:
        return self.markers["python_full_version"]


@functools.cache
def ask_python(python: str, timeout: float | None = None) -> Interpreter:
    lines = processes.lines_from([python, "-c", _QUESTION], timeout=timeout)
    try:
        return Interpreter(*json.loads(lines[-1]))
    except (IndexError, TypeError, ValueError):
        raise ApicompatError(
            f"{python} doesn't run as Python 3.10 or later; name another interpreter with --python"
        ) from None


@dataclass(frozen=True)
class Environment:
    python: str
    made_from: str | None = None  # another interpreter, which answers for it

    @property
    def interpreter(self) -> Interpreter:
        return ask_python(self.made_from or self.python)

    @property
    def site(self) -> Path:
        """For a virtual one."""
        folder = Path(self.python).parents[1]
        return next(folder.glob("lib/*/site-packages"), folder / "Lib/site-packages")

    def records(self) -> dict[str, InstallRecord]:
        """By normalised name. It sees the environment's own site-packages, and no other path."""
        beside = Path(self.python).parent
        sites = [*beside.parent.glob("lib/*/site-packages")]
        sites += [folder / "Lib/site-packages" for folder in (beside, beside.parent)]
        return _records_in(sites, (".dist-info",))

    def record_of(self, distribution: str, project: Path) -> InstallRecord | None:
        """A project's, known by its name or, if only a script knows that, by its folder."""
        if distribution:
            return self.records().get(normalized(distribution))
        url = project.resolve().as_uri()
        return next((each for each in self.records().values() if each.is_made_from(url)), None)

    def versions(self) -> dict[str, str]:
        return {name: record.version for name, record in self.records().items()}

    def versions_from_an_index(self) -> dict[str, str]:
        """Of all that it can import, wherever that lies."""
        records = _records_in(map(Path, self.interpreter.import_path), _RECORD_SUFFIXES)
        return {
            name: record.version
            for name, record in records.items()
            if record.version and record.is_from_an_index
        }

    def lacking(
        self, dependencies: Sequence[Dependency], search_paths: Sequence[Path], timeout: float
    ) -> list[Dependency]:
        """Those that it needs and doesn't have."""
        recorded = self.records()
        unrecorded = [each for each in dependencies if each.name not in recorded]
        if not unrecorded:
            return []
        try:
            interpreter = ask_python(self.python, timeout)
        except ApicompatError:
            return []  # the probe will say why
        folders = [*map(Path, interpreter.import_path), *search_paths]
        names = _records_in(folders, _RECORD_SUFFIXES).keys()
        return [
            each
            for each in unrecorded
            if not any(serves_for(name, each.name) for name in names)
            and not _has_module(folders, each.name.replace("-", "_"))
            and _holds(each.marker, interpreter.markers)
        ]

    def needed_by(self, requirements: Iterable[str]) -> set[str]:
        """Their names and those of all that they require in turn, installed or not."""
        records, values = self.records(), self.interpreter.markers
        pending: list[tuple[str, Sequence[str]]] = [(text, ()) for text in requirements]
        seen = set()
        for text, asked_for in pending:  # which grows
            requirement = _parsed(text)
            name, extras = normalized(requirement.name), tuple(sorted(requirement.extras))
            marker = str(requirement.marker or "")
            applies = any(_holds(marker, {**values, "extra": each}) for each in ("", *asked_for))
            if applies and (name, extras) not in seen:
                seen.add((name, extras))
                inner = records[name].requirements() if name in records else ()
                pending += [(each, extras) for each in inner]
        return {name for name, _ in seen}

    def content(self, library: str = "") -> str:
        """A digest of all that is installed. Of the library, no listed hash is taken on trust."""
        total = hashlib.sha256()
        for name, record in sorted(self.records().items()):
            for path, listed_hash in record.hashes():
                total.update(f"\0{path}\0{listed_hash}\0".encode())
                if not listed_hash or name == normalized(library):
                    total.update(read_bytes(record.folder.parent / path))
        return total.hexdigest()


def serves_for(installed: str, required: str) -> bool:
    """As `opencv-python-headless` does for `opencv-python`. Both names are normalised."""
    variants = tuple(f"{required}-{ending}" for ending in ("binary", "cpu", "headless"))
    return installed == required or installed.startswith(variants)


def _records_in(folders: Iterable[Path], suffixes: tuple[str, ...]) -> dict[str, InstallRecord]:
    records: dict[str, InstallRecord] = {}
    for folder in folders:
        for name in _names_in(folder):
            if name.endswith(suffixes):
                record = InstallRecord(folder / name)
                records.setdefault(record.name, record)
    return records


def _names_in(folder: Path) -> list[str]:
    """The import path may have a zip file, or a folder that is missing or can't be read."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _has_module(folders: Sequence[Path], name: str) -> bool:
    """Code may have been put there with no record. Nothing is imported to find out."""
    spec = PathFinder.find_spec(name, list(map(str, folders)))
    if name in sys.stdlib_module_names or (spec and spec.origin):
        return True
    return any(has_extension(folder / name) for folder in folders)  # for another Python than this


def _holds(marker: str, values: Mapping[str, str]) -> bool:
    if not marker:
        return True
    from packaging.markers import Marker

    try:
        return Marker(marker).evaluate(dict(values))
    except ValueError:
        return False  # no installer would take it either


def _parsed(text: str) -> Requirement:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        return Requirement(text)
    except InvalidRequirement:  # old metadata has such bounds as `>=1.0.*`
        requirement, separator, marker = text.partition(";")
        return Requirement(re.split(r"[(<>=!~]", requirement)[0] + separator + marker)


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
