"""What the probe answers. Both sides import this module.

The result is a file of lines, so that the tool can decode only what it needs: either the fields of
`ResultLines` and then the `Footprint`, or a `Failure` alone. The footprint's line is empty if the
result is not to be kept. The records here travel as plain JSON, so that a run in which nothing has
changed reads them without loading the model.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

CANNOT_WRITE = 174  # the probe's exit code when there is no room for its result
TOO_OLD = 175  # its exit code on a Python before 3.10
HOW_TO_BUILD = (
    "build it in place with `pip install -e .`, or else run `pip install .` and set "
    "`search-paths = []` in [tool.apicompat] to check the installed copy"
)
NOT_COVERED = "that is a fault of the package itself, which `optional` doesn't cover"


class ResultLines(NamedTuple):
    header: bytes
    api: bytes  # this and the next two are in the model's wire encoding
    hints: bytes
    docstrings: bytes
    basis: bytes = b""  # what a later run needs to know, to pass over the classes that are as here
    # If this run has passed over any: the API and the hints of the run whose basis that is.
    earlier_api: bytes = b""
    earlier_hints: bytes = b""


class Skip(NamedTuple):
    """Why a module or a name is not described. No text of an exception is in it."""

    reason: str
    statement: str | None = None  # Python that fails the same way, if there is more to see
    is_broken: bool = False  # by the package's own fault, not for something that is lacking here
    taken_from: str | None = None  # for a name: the optional module that it comes from
    is_unbuilt: bool = False  # what it lacks is a module that the project's build makes
    missing_module: str = ""  # one that is not installed, if the source spells its name
    has_outgrown_dependency: bool = False  # it imports a name that another package doesn't have
    is_script: bool = False  # so it was not run
    may_import: bool = False  # a script that was only stopped from changing something


class Header(NamedTuple):
    origin: Sequence[str]  # the package's folder, a module's file, or a namespace's folders
    skips: Mapping[str, Sequence[Any]]  # the fields of each `Skip`
    skipped_contents: Mapping[str, Sequence[str]]  # as in the model's `Hints`
    notices: Sequence[str]
    unmatched: Sequence[str]  # the request's globs that match nothing
    has_excluded: bool  # `exclude` took something out of the API
    tests: Sequence[str]  # modules that would be public, but are taken for tests
    failed_scripts: Mapping[str, str]  # by name: why it can't be loaded
    reused: Sequence[str]  # the classes that were passed over


class Failure(NamedTuple):
    message: str
    lacks_module: bool = False  # an import failed because something is not installed
    statement: str | None = None  # Python that fails the same way, after the setup
    cause: Sequence[Any] | None = None  # if the package's code raised: the fields of a `Skip`


class Footprint(NamedTuple):
    """What the result depends on."""

    python: str
    files: Sequence[str]
    folders: Sequence[str]  # those in which a new module could change an import
    listed_folders: Sequence[str]  # those in which any new name could
    trees: Sequence[str]  # the package's own folders, or its file if it is a lone module
    variables: Sequence[str] | None  # of the environment; None for all of them
    editable: Mapping[str, Sequence[Any]]  # by file: the fields of an `Editable`


class Editable(NamedTuple):
    """A file of the package in which some bodies don't matter."""

    digest: str  # the SHA-256 of its source
    kinds: str  # a digest of what the compiler made of its functions and classes
    lines_run: Sequence[int]  # a line of each function that ran, or whose body was read
    python: str  # the `sys.version` that made these


def to_line(record: Header | Failure | Footprint) -> bytes:
    return json.dumps(record._asdict()).encode()
