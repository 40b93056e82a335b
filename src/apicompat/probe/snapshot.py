"""The probe's main job: import the package, describe it, write the result, and leave at once."""

from __future__ import annotations

import dataclasses
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..model import wire
from ..model.api import Api, Hints, Module
from ..model.distribution import Distribution
from .catalogue import take_inventory
from .hints import gather_hints, unmatched_globs
from .inputs.files import forget_trees, keep_secret
from .inputs.watching import start_watching
from .loading.failures import ProbeError, as_skip, explain, places_of
from .loading.footprint import find_footprint
from .loading.loader import Loader
from .loading.skips import contents_of
from .objects import file_of, folders_of, forget_answers
from .package import Package
from .request import Request, load_request
from .result import CANNOT_WRITE, Failure, Header, to_line
from .secrets import Secrets, withhold_from_api, withhold_from_docstrings, withhold_from_hints
from .walk import describe_api

if TYPE_CHECKING:
    from ..model.docstrings import Docstrings
    from .reuse import Basis

_PROCESS = os.getpid()
_MANY_CLASSES = 100  # to describe fewer takes hardly longer than to see which have changed
_RECURSION_LIMIT = 3000
if sys.platform == "win32" and sys.version_info < (3, 12):
    _RECURSION_LIMIT = 2000  # or the 2 MB stack overflows before there is a RecursionError


def main(request_file: str) -> None:
    request = load_request(request_file)
    warnings.simplefilter("ignore")
    try:
        lines = _take_snapshot(request)
    except BaseException as error:
        lines = [to_line(_failure(error, request.package))]
    _write(request.result_file, lines)
    os._exit(0)  # the package's threads and exit handlers get no say


def _take_snapshot(request: Request) -> list[bytes]:
    loader = Loader(request)
    keep_secret(request.ignored)
    start_watching(bodies_too=request.watch and request.may_outlive_edits)
    root = loader.load_root()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    api, hints, docstrings, package, reused, basis = _describe(loader)
    header = Header(
        origin=_origin(root),
        skips=loader.skipped,
        skipped_contents=contents_of(loader.skipped, loader.files),
        notices=loader.notices,
        unmatched=unmatched_globs(api, loader, package),
        has_excluded=bool(loader.excluded),
        tests=loader.tests,
        failed_scripts=loader.failed_scripts,
        reused=reused,
    )
    forget_trees()
    forget_answers()
    lines = [
        to_line(header),
        _encoded(api, loader.secrets),
        _encoded(hints, loader.secrets, has_paths=True),
        wire.encode(docstrings),
        _encoded(basis, loader.secrets, has_paths=True) if basis else b"",
    ]
    footprint = find_footprint(loader) if request.watch else None
    return [*lines, to_line(footprint) if footprint else b""]


class _Description(NamedTuple):
    api: Api
    hints: Hints  # apart from the API, because they change whenever a line moves
    docstrings: Docstrings | None = None  # if the request asks for them
    package: Package | None = None  # unless the walk needs none
    reused: Sequence[str] = ()
    basis: Basis | None = None


def _describe(loader: Loader) -> _Description:
    request = loader.request
    if request.tensorflow is not None:
        from .tensorflow import TensorFlowWalk

        api, hints = TensorFlowWalk(request.tensorflow, loader).run()
        return _Description(api, hints)
    loader.load_submodules(request.package)
    if request.imports_only:
        api = Api({path: Module(path) for path in loader.modules})
        return _Description(api, Hints())
    package = take_inventory(loader)
    forget_trees()
    return _describe_package(package)


def _describe_package(package: Package) -> _Description:
    request, secrets = package.loader.request, package.loader.secrets
    if request.watch and request.may_outlive_edits and len(package.classes) >= _MANY_CLASSES:
        from .reuse import describe_what_changed

        api, walk, basis = describe_what_changed(package)
    else:
        (api, walk), basis = describe_api(package), None
    if request.public != "modules":
        root = dataclasses.replace(api.modules[request.package], public=request.public)
        api = dataclasses.replace(api, modules={**api.modules, request.package: root})
    if secrets.exist:
        api = withhold_from_api(api, secrets)
    bare = {}
    if request.metadata and package.hosts.are_all:
        from .distribution import describe_distribution

        distribution = describe_distribution(request.metadata, package.loader)
        if distribution == Distribution(request.package, distribution.name):
            bare[request.package] = distribution.name
        else:
            api = dataclasses.replace(api, distributions={request.package: distribution})
    forget_trees()
    hints = dataclasses.replace(gather_hints(package, walk), bare_distributions=bare)
    if secrets.exist:
        hints = withhold_from_hints(hints, secrets)
    if request.insides:
        from .insides import gather_insides

        insides = gather_insides(package, walk.members)
        hints = dataclasses.replace(hints, insides={request.package: insides})
    if not request.docstrings:
        return _Description(api, hints, None, package, list(walk.reused), basis)
    from .docstrings import gather_docstrings

    docstrings = gather_docstrings(package, walk)
    return _Description(api, hints, withhold_from_docstrings(docstrings, secrets), package)


def _encoded(value: object, secrets: Secrets, *, has_paths: bool = False) -> bytes:
    """The last guard: a secret may have become a class's name, say, or a choice in a `Literal`."""
    if not secrets.exist:
        return wire.encode(value)
    return wire.encode(
        value, lambda text: text if has_paths and os.sep in text else secrets.withheld_from(text)
    )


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
    if os.getpid() != _PROCESS:  # this is a copy that the package forked
        return
    try:
        with open(file, "wb") as stream:
            for line in lines:
                stream.writelines([line, b"\n"])
    except OSError:
        os._exit(CANNOT_WRITE)
