"""The probe's companion process: parses source on another core, and outlives nothing.

It runs none of the project's code, so it can be trusted to end the probe if the tool is killed.
"""

from __future__ import annotations

import os
import sys
import threading
from importlib.util import find_spec

from . import ending
from .inputs.fact_cache import FactCache
from .inputs.files import keep_secret, source_files
from .request import Request, load_request


def main(request_file: str) -> None:
    if sys.platform == "win32":  # there the system ends the probe with the tool
        _read_ahead(request_file)
    else:
        threading.Thread(target=ending.main).start()
        _read_ahead(request_file)
        # A fresh interpreter gives back the memory that parsing took.
        os.execv(sys.executable, [sys.executable, "-I", "-S", ending.__file__])


def _read_ahead(request_file: str) -> None:
    request = load_request(request_file)
    keep_secret(request.ignored)
    cache = FactCache(request.facts_folder)
    # Backwards: the probe works forwards through what is left when its imports are done.
    for file in reversed(_files_of_package(request)):
        cache.prepare(file)
    open(request.parsed_file, "wb").close()


def _files_of_package(request: Request) -> list[str]:
    top, *below = request.package.split(".")
    sys.path[:0] = request.search_paths
    spec = find_spec(top)
    if spec is None or spec.submodule_search_locations is None:
        return []
    files: list[str] = []
    for folder in spec.submodule_search_locations:
        files += source_files(request.package, os.path.join(folder, *below))
    return files
