"""A side whose files lie in a temporary folder: an old commit, a release or a wheel.

The cache keeps what the probe said of it, and none of the files. They are known by their content,
and the folder has another name each time.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.probe.result import Footprint, ResultLines

_ANY_FOLDER = "<temporary>"


class Copy(NamedTuple):
    folder: Path  # its name is unique, and it holds all that `content` stands for
    content: str | None  # None if nothing can tell, so that no result is kept
    place: str  # how a user gets the same files, as in "in a checkout of v1.0"
    ignored: Sequence[Path] = ()  # today's secret files, which it has been lent
    fill: Callable[[], None] = lambda: None  # slow work that is needed only for an import

    def anywhere(self, text: str) -> str:
        return text.replace(self.folder.name, _ANY_FOLDER)

    def to_keep(self, lines: ResultLines) -> ResultLines:
        return _replacing(self.folder.name, _ANY_FOLDER, lines)

    def from_kept(self, lines: ResultLines) -> ResultLines:
        return _replacing(_ANY_FOLDER, self.folder.name, lines)

    def outside(self, footprint: Footprint) -> Footprint:
        """What else the result depends on. That includes the files that are only linked to."""

        def outer(paths: Sequence[str]) -> list[str]:
            return [path for path in paths if self.folder.name not in path]

        lent = [str(Path(file).resolve()) for file in footprint.files if self.folder.name in file]
        return footprint._replace(
            files=outer([*footprint.files, *lent]),
            folders=outer(footprint.folders),
            listed_folders=outer(footprint.listed_folders),
            trees=outer(footprint.trees),
            editable={},
        )


def _replacing(old: str, new: str, lines: ResultLines) -> ResultLines:
    return ResultLines(*(line.replace(old.encode(), new.encode()) for line in lines))
