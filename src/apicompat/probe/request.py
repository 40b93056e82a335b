"""What the tool asks of the probe. Both sides import this module."""

from __future__ import annotations

import fnmatch
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

CANNOT_WRITE = 174  # the probe's exit code when there is no room for its result


class Request(NamedTuple):
    package: str
    search_paths: list[str]
    exclude: list[str]
    include: list[str]
    optional: list[str]
    no_skip: bool
    skip_any: bool  # every submodule may fail, as in a release installed without its extras
    setup: list[str]
    unstable_decorators: list[str]
    tensorflow: dict[str, Any] | None  # the dialect's settings, when it is in use
    docstrings: bool
    resolve: list[str]  # dotted names to look up, for the API reference
    isolated: bool = False  # without the user's PYTHONPATH
    facts_folder: str = ""
    status_file: str = ""
    result_file: str = ""


def load_request(file: str) -> Request:
    with open(file, encoding="utf-8") as stream:
        return Request(**json.load(stream))


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test for dotted paths that match one of the globs, or lie below a path that does."""
    patterns = [fnmatch.translate(glob + below) for glob in globs for below in ("", ".*")]
    if not patterns:
        return lambda path: False
    pattern = re.compile("|".join(patterns))
    return lambda path: pattern.match(path) is not None


def within(path: str, parent: str) -> bool:
    return path == parent or path.startswith(parent + ".")
