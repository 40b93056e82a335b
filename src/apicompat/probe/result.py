"""What the probe answers. Both sides import this module.

The result is a file of lines, so that the tool can decode only what it needs: either the fields of
`ResultLines` and then the `FilesRead`, or a `Failure` alone. The records here travel as plain
JSON, so that a run in which nothing has changed reads them without loading the model.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

CANNOT_WRITE = 174  # the probe's exit code when there is no room for its result


class ResultLines(NamedTuple):
    header: bytes
    api: bytes  # this and the next two are in the model's wire encoding
    hints: bytes
    docstrings: bytes


class Header(NamedTuple):
    origin: Sequence[str]  # the package's folder, a module's file, or a namespace's folders
    skipped: Mapping[str, str]
    notices: Sequence[str]


class Failure(NamedTuple):
    message: str
    lacks_module: bool = False  # an import failed because something is not installed


class FilesRead(NamedTuple):
    """What the probe read."""

    python: str
    files: Sequence[str]
    folders: Sequence[str]  # those in which a new module could change an import
    trees: Sequence[str]  # the package's own folders


def to_line(record: Header | Failure | FilesRead) -> bytes:
    return json.dumps(record._asdict()).encode()
