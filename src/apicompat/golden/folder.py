"""A folder of goldens as bytes, wherever they came from. Nothing here needs protobuf."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from apicompat.golden import names
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown, text_of
from apicompat.system.windows import unlimited

MANIFEST = "apicompat-manifest.toml"
# Where a project's goldens lie if no setting says. The later ones are for where a build would
# take the earlier.
USUAL_PLACES = ("goldens", ".goldens", "tests/goldens", "docs/goldens", ".hatch/goldens")
MAX_GOLDEN_BYTES = 32 * 2**20
MAX_GOLDENS = 200_000
_PATH_LINE = re.compile(r"""^\s*path\s*:\s*["']([^"'\n]+)["']""", re.MULTILINE)
_NAME_LINE = re.compile(rb'^\s*name: "(\w+)"', re.MULTILINE)


@dataclass(frozen=True)
class Folder:
    label: str
    files: Mapping[str, bytes]  # the .pbtxt files, by name
    manifest: bytes | None

    def of_packages(self, packages: Iterable[str]) -> dict[str, bytes]:
        prefixes = tuple(map(names.prefix, packages))
        return {name: data for name, data in self.files.items() if name.startswith(prefixes)}

    def has_package(self, package: str) -> bool:
        return bool(self.of_packages([package]))

    def claimed_path(self, name: str) -> str | None:
        """The path that a file declares, if that gives its name: proof that it is a golden."""
        for path in _PATH_LINE.findall(text_of(self.files[name])):
            if names.is_named_for(name, path):
                return str(path)
        return None

    def recorded_paths(self) -> Iterator[str]:
        """Of its modules and classes, and of their members."""
        for name, data in self.files.items():
            if path := self.claimed_path(name):
                yield path
                yield from (f"{path}.{member.decode()}" for member in _NAME_LINE.findall(data))

    def packages(self) -> list[str]:
        """The paths that have a golden while none of their parents has."""
        packages = []
        prefixes: tuple[str, ...] = ()
        for name in sorted(self.files, key=len):
            if name.startswith(prefixes):
                continue
            if path := self.claimed_path(name):
                packages.append(path)
                prefixes += (names.prefix(path),)
        return sorted(packages)


def read_folder(path: Path) -> Folder:
    """A folder that doesn't exist is an empty one. Another run may be deleting goldens from it."""
    while True:
        entries = _pbtxt_entries(path)
        try:
            return _read_entries(path, entries)
        except (ApicompatError, FileNotFoundError):
            if all(os.path.exists(each.path) for each in entries):
                raise


def _read_entries(path: Path, entries: list[os.DirEntry[str]]) -> Folder:
    label = shown(path)
    check_limits(label, {entry.name: entry.stat().st_size for entry in entries})
    files = {entry.name: read_bytes(entry.path) for entry in entries}
    manifest = None
    if os.path.exists(unlimited(path / MANIFEST)):
        manifest = read_bytes(path / MANIFEST)
    return Folder(label, dict(sorted(files.items())), manifest)


def usual_folder_in(root: Path) -> Path | None:
    """The first of the usual places that `update` has written to."""
    folders = (root / place for place in USUAL_PLACES)
    return next((each for each in folders if os.path.exists(each / MANIFEST)), None)


def has_goldens(path: Path) -> bool:
    return bool(_pbtxt_entries(path))


def _pbtxt_entries(path: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(unlimited(path)) as listing:
            return [each for each in listing if each.name.endswith(names.SUFFIX) and each.is_file()]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise ApicompatError(f"can't read the folder {shown(path)}: {error.strerror}") from None


def check_limits(label: str, sizes: Mapping[str, int]) -> None:
    if len(sizes) > MAX_GOLDENS:
        raise ApicompatError(f"{label} has more goldens than the limit of {MAX_GOLDENS:,}")
    for name, size in sizes.items():
        if size > MAX_GOLDEN_BYTES:
            limit = MAX_GOLDEN_BYTES >> 20
            raise ApicompatError(f"{label}/{name} is larger than the limit of {limit} MiB")
