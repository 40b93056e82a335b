"""The API of a project's packages as they are now."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.probe.request import Request
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python
from apicompat.project.packages import refuse_shadowed, require_import_name, search_paths
from apicompat.sides.live.cache import digest, open_cache
from apicompat.sides.live.inputs import gather

if TYPE_CHECKING:
    from apicompat.model.api import Api

_IMPORT_VARIABLES = ("PYTHON", "LD_LIBRARY_PATH", "DYLD_")


@dataclass(frozen=True)
class Result:
    """The probe's answer about one package. Its larger parts are parsed only on demand."""

    package: str
    lines: Sequence[bytes]

    @functools.cached_property
    def header(self) -> dict[str, Any]:
        return dict(json.loads(self.lines[0]))

    @functools.cached_property
    def hints(self) -> dict[str, Any]:
        return dict(json.loads(self.lines[2]))


@dataclass(frozen=True)
class Snapshot:
    config: Config
    results: Sequence[Result]

    @property
    def skipped(self) -> dict[str, str]:
        return {path: why for each in self.results for path, why in each.header["skipped"].items()}

    @property
    def notices(self) -> list[str]:
        return [notice for each in self.results for notice in each.header["notices"]]

    def digest(self) -> str:
        """Of the API alone: an edit that only moves lines leaves it as it was."""
        return digest(each.lines[1] for each in self.results)

    def extra(self, name: str) -> dict[str, Any]:
        """A table that the probe adds on request."""
        return {key: value for each in self.results for key, value in each.hints[name].items()}

    def origins(self) -> str:
        """Each package, with where it was imported from."""
        return ", ".join(
            f"{each.package} ({shown(each.header['origin'][0] or '.')})" for each in self.results
        )

    @functools.cached_property
    def api(self) -> Api:
        from apicompat.sides.live.decode import decode_api

        parts = [(json.loads(each.lines[1]), each.hints) for each in self.results]
        return decode_api(parts, self.config.dialect, self.skipped)


def take_snapshot(
    config: Config, packages: Sequence[str], progress: Progress, **extras: Any
) -> Snapshot:
    """Each package gets its own process, so that its goldens don't depend on its company."""
    python, results = find_python(config), []
    for package in packages:
        require_import_name(package)
        request = _request(config, package)._replace(**extras)
        result = Result(package, _probe_once(request, python, config, progress))
        refuse_shadowed(package, result.header["origin"], config)
        results.append(result)
    return Snapshot(config, results)


def _probe_once(request: Request, python: str, config: Config, progress: Progress) -> list[bytes]:
    """From the cache, if nothing has changed since it was last asked."""
    if (cache := open_cache(config.cache)) is None:
        return _probe(request, python, config, progress)[:3]
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_IMPORT_VARIABLES))
    key = digest([repr((request, python, config.root, config.timeout, variables)).encode()])[:32]
    if lines := cache.snapshot(key):
        return lines
    if (started := cache.start()) is not None:
        request = request._replace(facts_folder=str(cache.facts))
    *lines, last = _probe(request, python, config, progress)
    read = json.loads(last)
    # A launcher, such as pyenv's shim, may start another interpreter the next time.
    if started is not None and os.path.realpath(read["python"]) == os.path.realpath(python):
        inputs = gather([python, *read["files"]], read["folders"], read["trees"])
        cache.keep_snapshot(key, lines, inputs, started)
    return lines


def _probe(request: Request, python: str, config: Config, progress: Progress) -> list[bytes]:
    from apicompat.sides.live.process import run_probe

    try:
        return run_probe(request, python, config.root, config.timeout, progress)
    except ApicompatError as error:
        if config.python or python != sys.executable or "No module named" not in str(error):
            raise
        raise ApicompatError(
            f"{error}; that is apicompat's own interpreter: name the project's with --python"
        ) from None


def _request(config: Config, package: str) -> Request:
    return Request(
        package=package,
        search_paths=[str(path) for path in search_paths(config)],
        exclude=list(config.exclude),
        include=list(config.include),
        optional=list(config.optional),
        no_skip=config.no_skip,
        skip_any=False,
        setup=list(config.setup),
        unstable_decorators=list(config.unstable_decorators),
        tensorflow=asdict(config.tensorflow) if config.dialect == "tensorflow" else None,
        docstrings=False,
        resolve=[],
    )
