"""The probe's main job: import the package, describe it, write the result, and leave at once."""

from __future__ import annotations

import os
import sys
import traceback
import warnings

from ..model import wire
from ..model.api import Api, Hints, Module
from .describe.described import Description
from .describe.inventory import Inventory, take_inventory
from .describe.package import describe_package
from .describe.unmatched import Paths
from .inputs.fact_cache import FactCache
from .inputs.files import forget_trees, keep_secret
from .inputs.watching import start_watching
from .request import Request, load_request
from .result import CANNOT_WRITE, Failure, Header, ResultLines, to_line
from .runtime.explaining import as_skip, explain
from .runtime.failures import ProbeError, places_of
from .runtime.footprint import find_footprint
from .runtime.loading import Loader
from .runtime.modules import file_of, folders_of
from .runtime.secrets import Secrets
from .runtime.status import Status

_RECURSION_LIMIT = 3000
if sys.platform == "win32" and sys.version_info < (3, 12):
    _RECURSION_LIMIT = 2000  # or the 2 MB stack overflows before there is a RecursionError


def main(request_file: str) -> None:
    request = load_request(request_file)
    process = os.getpid()
    warnings.simplefilter("ignore")
    try:
        lines = _take_snapshot(request)
    except BaseException as error:
        lines = [to_line(_failure(error, request.package))]
    if os.getpid() == process:  # not in a copy that the package forked
        _write(request.result_file, lines)
    os._exit(0)  # the package's threads and exit handlers get no say


def _take_snapshot(request: Request) -> list[bytes]:
    status = Status(request.status_file)
    cache = FactCache(request.facts_folder, request.keeps_facts)
    loader = Loader(request, cache, status)
    keep_secret(request.ignored)
    start_watching(bodies_too=request.watch and request.may_outlive_edits)
    root = loader.load_root()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    description, inventory = _describe(request, loader, cache, status)
    globs = (*request.exclude, *request.include, *request.optional, *request.unstable)
    header = Header(
        origin=_origin(root),
        skips=loader.skipped,
        skipped_contents=loader.skipping.contents(),
        notices=loader.notices,
        unmatched=Paths(description.api, loader, inventory).unmatched(globs),
        has_excluded=bool(loader.excluded),
        tests=loader.tests,
        failed_scripts=loader.failed_scripts,
    )
    forget_trees()
    lines = ResultLines(
        header=to_line(header),
        api=_encoded(description.api, loader.secrets),
        hints=_encoded(description.hints, loader.secrets, has_paths=True),
        docstrings=wire.encode(description.docstrings),
    )
    footprint = find_footprint(request, loader, cache) if request.watch else None
    return [*lines, to_line(footprint) if footprint else b""]


def _encoded(value: object, secrets: Secrets, *, has_paths: bool = False) -> bytes:
    """The last guard: a secret may have become a class's name, say, or a choice in a `Literal`."""
    if not secrets.exist:
        return wire.encode(value)
    return wire.encode(
        value, lambda text: text if has_paths and os.sep in text else secrets.withheld_from(text)
    )


def _describe(
    request: Request, loader: Loader, cache: FactCache, status: Status
) -> tuple[Description, Inventory | None]:
    if request.tensorflow is not None:
        from .describe.tensorflow import TensorFlowWalk

        return TensorFlowWalk(request.tensorflow, loader, status).run(), None
    loader.load_submodules(request.package)
    if request.imports_only:
        return Description(Api({path: Module(path) for path in loader.modules}), Hints()), None
    inventory = take_inventory(loader, cache, status)
    forget_trees()
    return describe_package(request, inventory, loader, status), inventory


def _origin(root: object) -> list[str]:
    file = file_of(root)
    if file is None:
        return folders_of(root) or [""]
    if os.path.basename(file).startswith("__init__."):
        return [os.path.dirname(file)]
    return [file]


def _failure(error: BaseException, package: str) -> Failure:
    if isinstance(error, ProbeError) and error.cause is not None:
        cause = as_skip(error.cause, explain(error.cause, package, "").text, package)
        return Failure(str(error), error.lacks_module, error.statement, cause)
    if isinstance(error, ProbeError):
        return Failure(str(error))
    # With no place in the package, it was the probe itself that was reading.
    if isinstance(error, PermissionError) and not places_of(error):
        return Failure(f"can't read {error.filename}: {error.strerror}")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    message = f"reading {package} failed: {type(error).__name__} at {place}"
    if os.environ.get("APICOMPAT_DEBUG"):
        frames = traceback.format_tb(error.__traceback__)  # not the exception's text
        message += "\n" + "".join(frames)
    return Failure(message)


def _write(file: str, lines: list[bytes]) -> None:
    try:
        with open(file, "wb") as stream:
            for line in lines:
                stream.writelines([line, b"\n"])
    except OSError:
        os._exit(CANNOT_WRITE)
