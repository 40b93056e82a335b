"""What the tool asks of the probe. Both sides import this module."""

from __future__ import annotations

import json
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
