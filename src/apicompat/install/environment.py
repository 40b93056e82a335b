"""What an environment holds, and which of that some requirements need."""

from __future__ import annotations

import csv
import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from apicompat.install.base_python import ask_python
from apicompat.project.config import Config
from apicompat.project.install_records import InstallRecord, install_records
from apicompat.project.interpreter import find_python
from apicompat.project.pyproject import normalized
from apicompat.system.files import read_bytes


@dataclass(frozen=True)
class Environment:
    python: str
    python_version: str

    @property
    def site(self) -> Path:
        """For a virtual one."""
        folder = Path(self.python).parents[1]
        return next(folder.glob("lib/*/site-packages"), folder / "Lib/site-packages")

    def records(self) -> dict[str, InstallRecord]:
        return install_records(self.python)

    def versions(self) -> dict[str, str]:
        return {name: record.version for name, record in self.records().items()}

    def needed_by(self, requirements: Iterable[str], extras: Iterable[str] = ()) -> set[str]:
        """Their names and those of all that they require in turn, installed or not."""
        records = self.records()
        pending = [(text, tuple(extras)) for text in requirements]
        seen = set()
        for text, asked_for in pending:  # which grows
            requirement = _parsed(text)
            name, its_extras = normalized(requirement.name), tuple(sorted(requirement.extras))
            if self.applies(requirement, asked_for) and (name, its_extras) not in seen:
                seen.add((name, its_extras))
                inner = records[name].requirements() if name in records else ()
                pending += [(each, its_extras) for each in inner]
        return {name for name, _ in seen}

    def applies(self, requirement: Requirement, extras: Iterable[str] = ()) -> bool:
        if requirement.marker is None:
            return True
        python = {
            "python_full_version": self.python_version,
            "python_version": ".".join(self.python_version.split(".")[:2]),
        }
        return any(requirement.marker.evaluate({**python, "extra": each}) for each in {"", *extras})

    def content(self, library: str = "") -> str:
        """A digest of all that is installed. Of the library, no listed hash is taken on trust."""
        total = hashlib.sha256()
        for name, record in sorted(self.records().items()):
            for path, listed_hash in _files_of(record):
                total.update(f"\0{path}\0{listed_hash}\0".encode())
                if not listed_hash or name == normalized(library):
                    total.update(read_bytes(record.folder.parent / path))
        return total.hexdigest()


def environment_of(config: Config) -> Environment:
    """The project's own."""
    python = ask_python(find_python(config))
    return Environment(python.path, python.version)


def _files_of(record: InstallRecord) -> Iterator[tuple[str, str]]:
    """Less scripts and the installer's own notes, which tell where and when it was installed."""
    for path, listed_hash, *_ in csv.reader(
        read_bytes(record.folder / "RECORD").decode().splitlines()
    ):
        folder, _, name = path.partition("/")
        is_a_note = folder == record.folder.name and name not in ("METADATA", "entry_points.txt")
        if folder != ".." and not is_a_note and (record.folder.parent / path).is_file():
            yield path, listed_hash


def _parsed(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:  # old metadata has such bounds as `>=1.0.*`
        requirement, separator, marker = text.partition(";")
        return Requirement(re.split(r"[(<>=!~]", requirement)[0] + separator + marker)
