"""A folder of goldens as bytes, wherever they came from, and its manifest."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.files import decode, parse_toml, read_bytes, shown
from apicompat.golden import names
from apicompat.model.api import Dialect

FORMAT = 1
MANIFEST = "apicompat-manifest.toml"
MANIFEST_TEXT = f"""\
# This folder is written by `apicompat update` and read by `apicompat check`.
format = {FORMAT}
dialect = "apicompat"
""".encode()
MAX_GOLDEN_BYTES = 32 * 2**20
MAX_GOLDENS = 200_000
_NEWEST_ERA = re.compile(
    rb"""\n\s*method_kind\s*:|member_method\s*{\s*name\s*:\s*["']__(?!init__)"""
)
_PATH_LINE = re.compile(r"""^\s*path\s*:\s*["']([^"'\n]+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Folder:
    label: str
    files: Mapping[str, bytes]  # the .pbtxt files, by name
    manifest: bytes | None

    def dialect(self) -> Dialect | None:
        """None for a folder that holds nothing of ours."""
        if self.manifest is None:
            return "tensorflow" if self.packages() else None
        label = f"{self.label}/{MANIFEST}"
        versions = re.findall(rb"^\s*format\s*=\s*(\d{1,9})", self.manifest, re.MULTILINE)
        newest = max(map(int, versions), default=0)  # found even amid conflict markers
        if newest <= FORMAT:
            table = _read_manifest(self.manifest, label)
            newest = table["format"]
        if newest > FORMAT:
            raise ApicompatError(
                f"{label}: these goldens are in format {newest}, newer than format {FORMAT}, "
                "which this apicompat reads; upgrade apicompat"
            )
        return "apicompat"

    def of_packages(self, packages: Iterable[str]) -> dict[str, bytes]:
        prefixes = tuple(map(names.prefix, packages))
        return {name: data for name, data in self.files.items() if name.startswith(prefixes)}

    def claimed_path(self, name: str) -> str | None:
        """The path that a file declares, if that gives its name: proof that it is a golden."""
        data = self.files[name]
        try:
            text = decode(data, name)
        except ApicompatError:
            text = data.decode(errors="replace")
        paths = _PATH_LINE.findall(text)
        return next((path for path in paths if name in names.names_for(path)), None)

    def first_with_method_kinds(self) -> str | None:
        """A golden with what only TensorFlow's newest era writes."""
        return next((name for name, data in self.files.items() if _NEWEST_ERA.search(data)), None)

    def packages(self) -> list[str]:
        """The paths that have a golden while none of their parents has."""
        found: list[str] = []
        prefixes: tuple[str, ...] = ()
        for name in sorted(self.files, key=len):
            if not name.startswith(prefixes) and (path := self.claimed_path(name)):
                found.append(path)
                prefixes += (names.prefix(path),)
        return sorted(found)


class ManifestError(ApicompatError):
    """The manifest is damaged, which `update` can repair."""


def _read_manifest(data: bytes, label: str) -> dict[str, int]:
    try:
        table = parse_toml(data, label)
    except ApicompatError as error:
        raise ManifestError(f"{error}; `apicompat update` rewrites it") from None
    if type(table.get("format")) is not int or table["format"] < 1:
        raise ManifestError(f"{label}:1: no format number; `apicompat update` rewrites it")
    if table["format"] <= FORMAT and table.get("dialect") != "apicompat":
        raise ApicompatError(f"{label}: unknown dialect {table.get('dialect')!r}")
    return table


def read_folder(path: Path) -> Folder:
    try:
        with os.scandir(path) as listing:
            entries = [
                each for each in listing if each.name.endswith(names.SUFFIX) and each.is_file()
            ]
    except FileNotFoundError:
        entries = []
    except OSError as error:
        raise ApicompatError(f"can't read the folder {shown(path)}: {error.strerror}") from None
    label = shown(path)
    check_limits(label, {entry.name: entry.stat().st_size for entry in entries})
    files = {entry.name: read_bytes(entry.path) for entry in entries}
    manifest = read_bytes(path / MANIFEST) if (path / MANIFEST).exists() else None
    return Folder(label, dict(sorted(files.items())), manifest)


def check_limits(label: str, sizes: Mapping[str, int]) -> None:
    if len(sizes) > MAX_GOLDENS:
        raise ApicompatError(f"{label} has more goldens than the limit of {MAX_GOLDENS:,}")
    for name, size in sizes.items():
        if size > MAX_GOLDEN_BYTES:
            limit = MAX_GOLDEN_BYTES >> 20
            raise ApicompatError(f"{label}/{name} is larger than the limit of {limit} MiB")
