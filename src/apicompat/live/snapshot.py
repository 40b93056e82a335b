"""The API of a project's packages as they are now."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.live.decode import decode_api
from apicompat.live.process import run_probe
from apicompat.model import Api
from apicompat.probe.request import Request
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python
from apicompat.project.packages import refuse_shadowed, require_import_name, search_paths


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
        try:
            lines = run_probe(request, python, config.root, config.timeout, progress)
        except ApicompatError as error:
            if config.python or python != sys.executable or "No module named" not in str(error):
                raise
            raise ApicompatError(
                f"{error}; that is apicompat's own interpreter: name the project's with --python"
            ) from None
        result = Result(package, lines)
        refuse_shadowed(package, result.header["origin"], config)
        for notice in () if request.isolated else result.header["notices"]:
            progress.note(notice)
        results.append(result)
    return Snapshot(config, results)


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
