"""The kinds of side that an API can come from, and how the command line names them."""

from __future__ import annotations

import functools
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from apicompat.golden.folder import MANIFEST
from apicompat.golden.names import SUFFIX
from apicompat.project.metadata_files import METADATA_FILES
from apicompat.system.errors import ApicompatError

if TYPE_CHECKING:
    from apicompat.git.history import Revision
    from apicompat.golden.store import ParsedGoldens
    from apicompat.project.versions import StatedVersion
    from apicompat.sides.probe_process import FailedImportError


_PINNED = re.compile(r"(?P<name>\w[\w.-]*)(?P<extras>\[[\w.,-]+\])?==(?P<version>\w[\w.!+-]*)")


@dataclass(frozen=True)
class GoldensFolder:
    path: Path


@dataclass(frozen=True)
class ProjectFolder:
    """The packages of the project in this folder, as they are now."""

    path: Path


@dataclass(frozen=True)
class GitRef:
    """The code at a ref. The goldens there fill in what can't be imported."""

    revision: Revision
    version: StatedVersion | None = None
    reason: str | None = None  # why it is this commit, if the user didn't name that
    folder: Path | None = None  # of a project that the commit has, in place of today's
    may_install: bool = True  # or build, either of which can take minutes


@dataclass(frozen=True)
class Wheel:
    file: Path
    reason: None = None

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def distribution(self) -> str:
        return self.file.name.partition("-")[0]

    @property
    def version(self) -> str:
        return self.file.name.partition("-")[2].partition("-")[0]


@dataclass(frozen=True)
class Sdist(Wheel):
    """It stands for the wheel that is built from it."""

    @property
    def distribution(self) -> str:
        return _field_of_sdist(self.file, "Name")

    @property
    def version(self) -> str:
        return _field_of_sdist(self.file, "Version")


@functools.cache
def _field_of_sdist(file: Path, name: str) -> str:
    """From its PKG-INFO, since it may have been saved under any name."""
    import tarfile
    from email.parser import BytesHeaderParser

    try:
        with tarfile.open(file) as archive:
            for member in archive:
                is_the_one = member.name.partition("/")[2] == "PKG-INFO"
                if is_the_one and (stream := archive.extractfile(member)):
                    return str(BytesHeaderParser().parsebytes(stream.read())[name])
    except (tarfile.TarError, EOFError, zlib.error):
        raise ApicompatError(f"{file} is damaged, or is no .tar.gz archive") from None
    raise ApicompatError(f"{file} is no sdist: it has no PKG-INFO in its top folder")


@dataclass(frozen=True)
class PublishedRelease:
    distribution: str
    version: str
    extras: str = ""  # with their brackets
    reason: str | None = None

    @property
    def name(self) -> str:
        return f"{self.distribution}{self.extras}=={self.version}"


Release = Wheel | PublishedRelease
SideDescription = GoldensFolder | ProjectFolder | GitRef | Release


class Wanted(NamedTuple):
    """What to read of a side."""

    choose: Callable[[Sequence[str]], Sequence[str]] = list  # from the packages that it has
    insides: bool = False  # what its code shows beyond the API, for `impact`
    parsed: ParsedGoldens | None = None  # those of the other side, which need no parsing again
    may_borrow: bool = False  # a release may import what it lacks from the project's environment


class UnimportableReleaseError(ApicompatError):
    def __init__(self, message: str, side: Release, failure: FailedImportError) -> None:
        super().__init__(message)
        self.side = side
        self.failure = failure


def parse_side(text: str) -> SideDescription | None:
    """What OLD or NEW means, if it is no git ref."""
    path = Path(text)
    if not text or not path.is_dir():
        return parse_release(text)
    has_goldens = (path / MANIFEST).exists() or any(path.glob(f"*{SUFFIX}"))
    if not has_goldens and _is_a_project(path):
        return ProjectFolder(path)
    return GoldensFolder(path)


def _is_a_project(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*METADATA_FILES, ".git", "src"))


def parse_release(text: str) -> Release | None:
    if text.endswith(".whl") and Path(text).is_file():
        return Wheel(Path(text))
    if text.endswith(".tar.gz") and Path(text).is_file():
        return Sdist(Path(text))
    if pinned := _PINNED.fullmatch(text):
        return PublishedRelease(pinned["name"], pinned["version"], pinned["extras"] or "")
    return None
