"""The probe's main job: import the package, describe it, write the result, and leave at once.

The result is four lines of JSON: a header, the API, hints, and what was read. The tool can then
tell that the API is unchanged from the second line's digest, without parsing it.
"""

from __future__ import annotations

import gc
import json
import os
import site
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ..model.paths import within
from .factcache import FactCache
from .loading import Loader, ProbeError, folders_of
from .objects import instance_dict, loaded_modules
from .request import CANNOT_WRITE, Request, load_request
from .source import Source
from .walk import Walk


def main(request_file: str) -> None:
    request, process = load_request(request_file), os.getpid()
    gc.disable()  # nearly all that an import allocates stays alive
    warnings.simplefilter("ignore")
    try:
        parts = _describe(request)
    except ProbeError as error:
        parts = [{"error": str(error)}]
    except PermissionError as error:
        parts = [{"error": f"can't read {error.filename}: {error.strerror}"}]
    except BaseException as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        parts = [{"error": f"reading {request.package} failed: {type(error).__name__} at {place}"}]
        if os.environ.get("APICOMPAT_DEBUG"):
            parts[0]["error"] += "\n" + traceback.format_exc()
    if os.getpid() == process:  # not in a copy that the package forked
        try:
            with open(request.result_file, "w", encoding="ascii", newline="\n") as stream:
                for part in parts:
                    stream.writelines(_json(part))
        except OSError:
            os._exit(CANNOT_WRITE)
    os._exit(0)  # the package's threads and exit handlers get no say


def _json(part: dict[str, Any]) -> Iterator[str]:
    """One line, in pieces: encoding a large API at once would take several times its size."""
    encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
    yield "{"
    for index, (key, value) in enumerate(part.items()):
        yield f"{',' if index else ''}{encode(key)}:"
        yield f"[{','.join(map(encode, value))}]" if type(value) is list else encode(value)
    yield "}\n"


def _describe(request: Request) -> list[dict[str, Any]]:
    loader, cache = Loader(request), FactCache(request.facts_folder)
    root = loader.load_root()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 3000))
    walk: Walk | TensorFlowWalk
    if request.tensorflow is None:
        loader.load_submodules(request.package)
        walk = Walk(loader, Source(request.package, cache))
    else:
        from .tensorflow import TensorFlowWalk

        walk = TensorFlowWalk(loader, root, request.tensorflow)
    walk.run()
    header = {
        "origin": _origin(root),
        "skipped": loader.skipped,
        "notices": loader.notices,
    }
    hints = walk.hints()
    if request.docstrings and isinstance(walk, Walk):
        from .docstrings import docstrings, resolve_names

        hints |= {"docstrings": docstrings(walk), "resolved": resolve_names(walk)}
    return [header, walk.api, hints, _inputs(loader, cache)]


def _inputs(loader: Loader, cache: FactCache) -> dict[str, Any]:
    """What was read, and each folder in which a new module could change an import."""
    modules = loaded_modules()
    files = {instance_dict(each).get("__file__") for each in modules.values()}
    files |= loader.files_run | cache.files_read | {os.path.join(sys.prefix, "pyvenv.cfg")}
    places = [*sys.path, *sys.path_importer_cache, *filter(None, [site.USER_SITE])]
    top = loader.request.package.partition(".")[0]
    trees = {f for name, each in modules.items() if within(name, top) for f in folders_of(each)}

    def absolute(paths: Iterable[object]) -> list[str]:
        return [os.path.abspath(each) for each in paths if type(each) is str]

    return {
        "python": sys.executable,
        # A file that was run and has gone since must count, though some modules never had one.
        "files": [
            *filter(os.path.isfile, absolute([*files, *places])),
            *absolute(loader.files_run),
        ],
        "folders": absolute(places),
        "trees": sorted(absolute(trees)),
    }


def _origin(root: object) -> list[str]:
    """The package's folder, the module's file, or a namespace package's folders."""
    file = instance_dict(root).get("__file__")
    if type(file) is not str:
        return folders_of(root) or [""]
    return [os.path.dirname(file) if os.path.basename(file).startswith("__init__.") else file]
