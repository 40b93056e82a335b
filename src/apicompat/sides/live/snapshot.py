"""The API of a project's packages as they are now."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apicompat.golden.names import SUFFIX
from apicompat.model.paths import name_of
from apicompat.probe.request import Metadata, Redirect, Request, TensorFlowRequest
from apicompat.probe.result import Footprint, ResultLines, Skip
from apicompat.project.config import Config
from apicompat.project.dependencies import Needs, needs_of, require_dependencies
from apicompat.project.ignored import find_ignored
from apicompat.project.installed_copy import refuse_shadowed
from apicompat.project.interpreter import find_python, is_own_python
from apicompat.project.metadata import declared_metadata
from apicompat.project.packages import (
    find_packages,
    has_source,
    renamed_packages,
    require_import_name,
    search_paths,
)
from apicompat.sides.live.cache import digest, open_cache
from apicompat.sides.live.commands import how_to_see
from apicompat.sides.live.copies import Copy
from apicompat.sides.live.edits import Moves
from apicompat.sides.live.kept_snapshots import find_snapshot, keep_snapshot
from apicompat.sides.live.results import Result
from apicompat.source.test_files import may_be_test
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api
    from apicompat.model.docstrings import Docstrings

_IMPORT_VARIABLES = ("PYTHON", "LD_LIBRARY_PATH", "DYLD_")
_MOST_PACKAGES_TO_NAME = 3


@dataclass(frozen=True)
class Snapshot:
    config: Config
    results: Sequence[Result]
    skips_any: bool = False  # even a module that is broken

    @property
    def skips(self) -> dict[str, Skip]:
        skips: dict[str, Skip] = {}
        for result in self.results:
            skips.update(result.skips)
        return skips

    @property
    def skipped(self) -> dict[str, str]:
        skipped: dict[str, str] = {}
        for result in self.results:
            skipped.update(result.skipped)
        return skipped

    @property
    def notices(self) -> list[str]:
        notices: list[str] = []
        for result in self.results:
            notices += result.notices
        return notices

    def digest(self) -> str:
        """Of the API and what it lacks: an edit that only moves lines leaves it as it was."""
        lacks = [(path, skip.is_broken) for path, skip in self.skips.items()]
        others = [(result.skipped_contents, result.has_excluded) for result in self.results]
        apis = [result.lines.api for result in self.results]
        return digest([repr((lacks, others)).encode(), *apis])

    def origins(self) -> str:
        """Each package, with where it was imported from."""
        places = [result.origin[0] or "." for result in self.results]
        if len(places) > _MOST_PACKAGES_TO_NAME and all(map(os.path.isabs, places)):
            return f"{len(places)} packages ({shown(os.path.commonpath(places))})"
        pairs = zip(self.results, places, strict=True)
        return ", ".join(f"{result.package} ({shown(place)})" for result, place in pairs)

    @functools.cached_property
    def api(self) -> Api:
        from apicompat.sides.live.merging import merged_api

        broken = {}
        if not self.skips_any:
            skips = self.skips
            broken = {path: why for path, why in self.skipped.items() if skips[path].is_broken}
        return merged_api(self.results, self.config.dialect, broken)

    @functools.cached_property
    def docstrings(self) -> Docstrings:
        """For a snapshot taken with `docstrings=True`."""
        from apicompat.sides.live.merging import merged_docstrings

        return merged_docstrings(self.results)


def take_snapshot(
    config: Config,
    packages: Sequence[str],
    progress: Progress,
    metadata: Mapping[str, Metadata] | None = None,
    copy: Copy | None = None,
    **extras: Any,
) -> Snapshot:
    """Each package gets its own process, so that its goldens don't depend on its company.

    `metadata` is by package, in place of the project's own.
    `extras` are further fields of the probe's `Request`.
    """
    python = find_python(config)
    needs = Needs([], []) if extras.get("isolated") else needs_of(config)
    ignored = copy.ignored if copy else find_ignored(config, packages).private
    shared_request = _request(config, needs, ignored)._replace(**extras)
    if metadata is None:
        metadata = declared_metadata(config)
    if config.public == "listing":
        from apicompat.sides.listed import listed_names

        shared_request = shared_request._replace(listed=listed_names(config, packages))
    results = []
    for package in packages:
        require_import_name(package)
        request = shared_request._replace(package=package, metadata=metadata.get(package))
        lines, moves = _probe_once(request, python, config, needs, copy, progress)
        advise = functools.partial(how_to_see, request=request, python=python, copy=copy)
        result = Result(package, lines, moves, advise)
        if config.redirect:
            _refuse_the_original(result, config.redirect)
        if request.confined:
            _refuse_other_copy(result, request)
        else:
            refuse_shadowed(package, list(result.origin), config)
        results.append(result)
    return Snapshot(config, results, extras.get("skip_any", False))


def _refuse_the_original(result: Result, redirect: Redirect) -> None:
    """It gets past the redirect if it is imported as the interpreter starts, by a .pth file."""
    for origin in map(Path, result.origin):
        if not origin.is_relative_to(redirect["source"]):
            continue
        in_copy = Path(redirect["target"], origin.relative_to(redirect["source"]))
        if in_copy.exists():
            raise ApicompatError(
                f"this environment imports {result.package} from the working tree and from "
                "nowhere else, so its staged files can't be checked; stage or stash the rest"
            )


def _refuse_other_copy(result: Result, request: Request) -> None:
    origin = Path(result.origin[0]).resolve()
    homes = [*request.search_paths, *(os.path.dirname(path) for _, path in request.renamed)]
    if not any(origin.is_relative_to(os.path.realpath(each)) for each in homes):
        raise ApicompatError(f"{result.package} is not there, and was imported from {origin}")


def _probe_once(
    request: Request,
    python: str,
    config: Config,
    needs: Needs,
    copy: Copy | None,
    progress: Progress,
) -> tuple[ResultLines, Mapping[str, Moves]]:
    """From the cache, if nothing that matters has changed since it was last asked."""
    cache = None if copy and copy.content is None else open_cache(config.cache)
    key = _cache_key(request, python, config, needs, copy)
    kept = find_snapshot(cache, key) if cache else None
    if cache and kept and (moves := kept.moves(cache, python)) is not None:
        return copy.from_kept(kept.lines) if copy else kept.lines, moves
    if copy:
        copy.fill()
    elif needs.dependencies and _is_the_projects_own(request, config):
        require_dependencies(needs.dependencies, config)
    if cache is None or (started := cache.start()) is None:
        return _probe(request, python, config, copy, progress)[0], {}
    request = request._replace(watch=True)
    if not copy:
        has_most_facts = kept is not None and kept.has_most_facts()
        request = request._replace(facts_folder=str(cache.facts), read_ahead=not has_most_facts)
    lines, footprint = _probe(request, python, config, copy, progress)
    # A launcher, such as pyenv's shim, may start another interpreter the next time.
    if footprint and os.path.realpath(footprint.python) == os.path.realpath(python):
        if copy:
            real_python = os.path.realpath(python)
            keep_snapshot(
                cache, key, copy.to_keep(lines), copy.outside(footprint), real_python, started
            )
        else:
            keep_snapshot(cache, key, lines, footprint, python, started)
    return lines, {}


def _is_the_projects_own(request: Request, config: Config) -> bool:
    return has_source(config, request.package) or request.package in find_packages(config)


def _cache_key(
    request: Request, python: str, config: Config, needs: Needs, copy: Copy | None
) -> str:
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_IMPORT_VARIABLES))
    inputs = repr((request, python, config.root, config.timeout, variables, needs.dependencies))
    if copy:
        inputs = repr((copy.anywhere(inputs), copy.content, os.path.realpath(python)))
    return digest([inputs.encode()])[:32]


def _probe(
    request: Request, python: str, config: Config, copy: Copy | None, progress: Progress
) -> tuple[ResultLines, Footprint | None]:
    from apicompat.sides.live.process import MissingModuleError, run_probe

    try:
        return run_probe(request, python, config.root, config.timeout, copy, progress)
    except MissingModuleError as error:
        if not is_own_python(python, config):
            raise
        raise ApicompatError(
            f"{error}; that is apicompat's own interpreter: name the project's with --python"
        ) from None


def _request(config: Config, needs: Needs, ignored: Sequence[Path]) -> Request:
    """For any of the project's packages."""
    paths = list(map(str, ignored))
    if moved := config.redirect:
        paths += [path.replace(moved["source"], moved["target"], 1) for path in paths]
    return Request(
        package="",
        search_paths=[str(path) for path in search_paths(config)],
        sibling_paths=[str(path) for path in needs.sibling_paths],
        renamed=[(name, str(path)) for name, path in renamed_packages(config).items()],
        public=config.public,
        exclude=config.exclude,
        include=config.include,
        optional=config.optional,
        unstable=config.unstable,
        recorded_tests=_recorded_tests(config),
        no_skip=config.no_skip,
        setup=config.setup,
        unstable_decorators=config.unstable_decorators,
        tensorflow=_tensorflow_request(config),
        redirect=config.redirect,
        insides=config.reads_insides,
        ignored=paths,
    )


def _recorded_tests(config: Config) -> list[str]:
    """What has a golden stays guarded, even if its name and place now say that it is a test."""
    try:
        files = os.listdir(config.goldens)
    except OSError:
        return []
    paths = [name.removesuffix(SUFFIX) for name in files if "test" in name]
    return sorted(path for path in paths if may_be_test(name_of(path)))


def _tensorflow_request(config: Config) -> TensorFlowRequest | None:
    if config.dialect != "tensorflow":
        return None
    settings = config.tensorflow
    return TensorFlowRequest(
        publish_as=settings.publish_as,
        owned=settings.owned,
        rename=dict(settings.rename),
        type_names=settings.type_names,
    )
