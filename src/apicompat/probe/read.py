"""The probe's companion process: parses source on another core, and outlives nothing.

It runs none of the project's code, so it can be trusted to end the probe if the tool is killed.
"""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Iterator
from importlib.util import find_spec

from . import ending
from .factcache import FactCache
from .layout import submodules
from .request import Request, load_request


def main(request_file: str) -> None:
    watchdog = threading.Thread(target=ending.main)
    watchdog.start()
    request = load_request(request_file)
    if request.tensorflow is None:
        gc.disable()
        cache = FactCache(request.facts_folder)
        # Backwards: the probe works forwards through what is left when its imports are done.
        for file in reversed(list(_source_files(request))):
            cache.prepare(file)
    if sys.platform != "win32":  # a fresh interpreter gives back the memory that parsing took
        os.execv(sys.executable, [sys.executable, "-I", "-S", ending.__file__])
    watchdog.join()


def _source_files(request: Request) -> Iterator[str]:
    top, *below = request.package.split(".")
    sys.path[:0] = request.search_paths
    spec = find_spec(top)
    for folder in (spec and spec.submodule_search_locations) or ():
        yield from _files_below(os.path.join(folder, *below))


def _files_below(folder: str) -> Iterator[str]:
    for name in ("__init__", *submodules([folder])):
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            yield from _files_below(path)
        yield from filter(os.path.isfile, (path + ".py", path + ".pyi"))
