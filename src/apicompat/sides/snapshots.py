"""Packages as the probe describes them, from the cache where that still holds."""

from __future__ import annotations

import functools
import itertools
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apicompat.cache.snapshots import Copy, find_snapshot, keep_snapshot
from apicompat.cache.store import digest, key_of
from apicompat.golden.names import SUFFIX
from apicompat.model.paths import name_of
from apicompat.probe.request import Metadata, Request, TensorFlowRequest
from apicompat.probe.result import Footprint, ResultLines, Skip
from apicompat.project.checkout import Checkout
from apicompat.project.dependencies import Needs, needs_of, require_dependencies
from apicompat.project.ignored import find_ignored
from apicompat.project.installed_copy import refuse_shadowed, staleness_notice
from apicompat.project.interpreter import find_python, is_own_python
from apicompat.project.metadata import declared_metadata
from apicompat.project.packages import (
    find_packages,
    has_source,
    renamed_packages,
    require_import_name,
    search_paths,
    source_paths,
)
from apicompat.project.settings import Settings
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.sides.results import Earlier, Result, merged_api, merged_docstrings, united
from apicompat.source.test_files import may_be_test
from apicompat.system import quoting
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api
    from apicompat.model.docstrings import Docstrings


_IMPORT_VARIABLES = ("PYTHON", "LD_LIBRARY_PATH", "DYLD_")
_LITTLE_SOURCE = 64 * 1024  # bytes: parsing that many takes less time than starting a process
_MOST_PACKAGES_TO_NAME = 3


@dataclass(frozen=True)
class Snapshot:
    checkout: Checkout
    results: Sequence[Result]
    skips_any: bool = False  # even a module that is broken

    @property
    def packages(self) -> list[str]:
        """Their import names."""
        return [result.package for result in self.results]

    @property
    def skips(self) -> dict[str, Skip]:
        return united(result.skips for result in self.results)

    @property
    def skipped(self) -> dict[str, str]:
        return united(result.skipped for result in self.results)

    @functools.cached_property
    def version(self) -> StatedVersion | None:
        return declared_version(self.checkout.project_files)

    def digest(self) -> str:
        """Of the API and what it lacks: an edit that only moves lines leaves it as it was."""
        lacks = [(path, skip.is_broken) for path, skip in self.skips.items()]
        others = [(each.header.skipped_contents, each.header.has_excluded) for each in self.results]
        apis = [line for each in self.results for line in (each.lines.api, each.lines.earlier_api)]
        return digest([repr((lacks, others)).encode(), *apis])

    @property
    def label(self) -> str:
        """Each package, with where it was imported from."""
        places = [result.header.origin[0] or "." for result in self.results]
        if len(places) > _MOST_PACKAGES_TO_NAME and all(map(os.path.isabs, places)):
            return f"{len(places)} packages ({shown(os.path.commonpath(places))})"
        pairs = zip(self.results, places, strict=True)
        return ", ".join(f"{result.package} ({shown(place)})" for result, place in pairs)

    @functools.cached_property
    def api(self) -> Api:
        """Built on first use, since `check` often needs only to know that nothing changed."""
        broken = {}
        if not self.skips_any:
            skips = self.skips
            broken = {path: why for path, why in self.skipped.items() if skips[path].is_broken}
        return merged_api(self.results, self.checkout.settings.dialect, broken)

    @functools.cached_property
    def docstrings(self) -> Docstrings:
        """For a snapshot taken with `docstrings=True`."""
        return merged_docstrings(self.results)


def load_live_code(packages: Sequence[str], checkout: Checkout, progress: Progress) -> Snapshot:
    """The project's packages, as they are now."""
    _delete_cache_in_project(checkout)
    snapshot = take_snapshot(checkout, packages, progress)
    for result in snapshot.results:
        if notice := staleness_notice(result.package, result.header.origin, checkout):
            progress.note(notice)
    return snapshot


def _delete_cache_in_project(checkout: Checkout) -> None:
    """One that an earlier release made has copies of ignored files, which an sdist may take."""
    if (folder := checkout.real_root / ".apicompat_cache").is_dir():
        shutil.rmtree(folder, ignore_errors=True)


def take_snapshot(
    checkout: Checkout,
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
    needs = Needs([], []) if extras.get("isolated") else needs_of(checkout)
    ignored = copy.ignored if copy else find_ignored(checkout, packages).private
    shared_request = _request(checkout, needs, ignored)._replace(**extras)
    if metadata is None:
        metadata = declared_metadata(checkout)
    if checkout.settings.public == "listing":
        from apicompat.sides.listings import listed_names

        shared_request = shared_request._replace(listed=listed_names(checkout, packages))
    results = []
    for package in packages:
        require_import_name(package)
        request = shared_request._replace(package=package, metadata=metadata.get(package))
        result = _result_of(request, checkout, needs, copy, progress)
        _refuse_the_original(result, checkout)
        if request.confined:
            _refuse_other_copy(result, request)
        else:
            refuse_shadowed(package, result.header.origin, checkout)
        results.append(result)
    return Snapshot(checkout, results, extras.get("skip_any", False))


def _refuse_the_original(result: Result, checkout: Checkout) -> None:
    """It gets past the redirect if it is imported as the interpreter starts, by a .pth file."""
    for origin in map(Path, result.header.origin):
        in_copy = checkout.in_staged_copy(origin)
        if in_copy != origin and in_copy.exists():
            raise ApicompatError(
                f"this environment imports {result.package} from the working tree and from "
                "nowhere else, so its staged files can't be checked; stage or stash the rest"
            )


def _refuse_other_copy(result: Result, request: Request) -> None:
    origin = Path(result.header.origin[0]).resolve()
    homes = [*request.search_paths, *(os.path.dirname(path) for _, path in request.renamed)]
    if not any(origin.is_relative_to(os.path.realpath(each)) for each in homes):
        raise ApicompatError(f"{result.package} is not there, and was imported from {origin}")


def _result_of(
    request: Request, checkout: Checkout, needs: Needs, copy: Copy | None, progress: Progress
) -> Result:
    """From the cache, if nothing that matters has changed since the probe was last asked."""
    python = find_python(checkout)
    advise = functools.partial(_how_to_see, request=request, python=python, copy=copy)
    cache = None if copy and copy.content is None else checkout.cache
    key = _cache_key(request, checkout, needs, copy)
    kept = find_snapshot(cache, key) if cache else None

    def ask(may_reuse: bool) -> Result:
        if copy:
            copy.fill()
        elif needs.dependencies and _is_the_projects_own(request, checkout):
            require_dependencies(needs.dependencies, checkout)
        to_parse = kept.changed_files if kept and not copy else _source_files(request, checkout)
        read_ahead = request.read_ahead and not _is_little(to_parse)
        asked = request._replace(read_ahead=read_ahead, facts_folder=str(checkout.facts.folder))
        if cache is None or (started := cache.start()) is None:
            return Result(request.package, _probe(asked, checkout, advise, progress)[0], advise)
        earlier = None
        if may_reuse and kept and kept.has_same_surroundings and kept.lines.basis:
            asked, earlier = asked._replace(edited=kept.changed_files), Earlier(kept.lines)
        lines, footprint = _probe(asked._replace(watch=True), checkout, advise, progress, earlier)
        if earlier:
            lines = earlier.completing(lines)
        if footprint:
            keep_snapshot(cache, key, lines, footprint, python, started, copy)
        return Result(request.package, lines, advise, ask_again=ask, earlier=earlier)

    if cache and kept and kept.still_holds(cache, checkout.facts, python):
        lines = copy.from_kept(kept.lines) if copy else kept.lines
        return Result(request.package, lines, advise, kept.changed_files, ask)
    return ask(True)


def _source_files(request: Request, checkout: Checkout) -> Iterator[Path] | None:
    """None for a package that only the interpreter can find."""
    paths = list(filter(Path.exists, source_paths(checkout, [request.package])))
    return (file for path in paths for file in path.rglob("*.py")) if paths else None


def _is_little(files: Iterable[str | Path] | None) -> bool:
    """A wrong guess costs only time."""
    if files is None:
        return False
    sizes = map(os.path.getsize, filter(os.path.isfile, files))
    return all(total < _LITTLE_SOURCE for total in itertools.accumulate(sizes))


def _cache_key(request: Request, checkout: Checkout, needs: Needs, copy: Copy | None) -> str:
    python, timeout = find_python(checkout), checkout.settings.timeout
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_IMPORT_VARIABLES))
    inputs = (request, python, checkout.root, timeout, variables, needs.dependencies)
    if copy:
        real_python = os.path.realpath(python)
        return key_of("snapshot", copy.anywhere(repr(inputs)), copy.content, real_python)
    return key_of("snapshot", inputs)


def _probe(
    request: Request,
    checkout: Checkout,
    how_to_see: Callable[[str], str],
    progress: Progress,
    earlier: Earlier | None = None,
) -> tuple[ResultLines, Footprint | None]:
    from apicompat.sides.probe_process import MissingModuleError, run_probe

    python, timeout = find_python(checkout), checkout.settings.timeout
    try:
        return run_probe(request, python, checkout.root, timeout, how_to_see, progress, earlier)
    except MissingModuleError as error:
        if not is_own_python(python, checkout.settings):
            raise
        raise ApicompatError(
            f"{error}; that is apicompat's own interpreter: name the project's with --python"
        ) from None


def _is_the_projects_own(request: Request, checkout: Checkout) -> bool:
    return has_source(checkout, request.package) or request.package in find_packages(checkout)


def _request(checkout: Checkout, needs: Needs, ignored: Sequence[Path]) -> Request:
    """For any of the project's packages."""
    if checkout.redirect:
        ignored = [*ignored, *map(checkout.in_staged_copy, ignored)]
    settings = checkout.settings
    return Request(
        package="",
        search_paths=[str(path) for path in search_paths(checkout)],
        sibling_paths=[str(path) for path in needs.sibling_paths],
        renamed=[(name, str(path)) for name, path in renamed_packages(checkout).items()],
        public=settings.public,
        exclude=settings.exclude,
        include=settings.include,
        optional=settings.optional,
        unstable=settings.unstable,
        recorded_tests=_recorded_tests(checkout),
        no_skip=settings.no_skip,
        setup=settings.setup,
        unstable_decorators=settings.unstable_decorators,
        tensorflow=_tensorflow_request(settings),
        redirect=checkout.redirect,
        ignored=[str(path) for path in ignored],
    )


def _recorded_tests(checkout: Checkout) -> list[str]:
    """What has a golden stays guarded, even if its name and place now say that it is a test."""
    try:
        files = os.listdir(checkout.goldens)
    except OSError:
        return []
    paths = [name.removesuffix(SUFFIX) for name in files]
    return sorted(path for path in paths if may_be_test(name_of(path)))


def _tensorflow_request(settings: Settings) -> TensorFlowRequest | None:
    if settings.dialect != "tensorflow":
        return None
    return TensorFlowRequest(
        publish_as=settings.tensorflow.publish_as,
        owned=settings.tensorflow.owned,
        rename=dict(settings.tensorflow.rename),
        type_names=settings.tensorflow.type_names,
    )


def _how_to_see(statement: str, request: Request, python: str, copy: Copy | None) -> str:
    """An ending for a message: the command that shows a failure, whose text the probe never quotes.

    The statement runs after the setup, as it does in the probe.
    """
    steps = [*map(_running, request.setup), statement]
    code = "; ".join(filter(None, steps))
    if copy:
        return f"; for the full error, run `{quoting.join(['python', '-c', code])}` {copy.place}"
    paths = [shown(Path(path)) for path in request.search_paths]
    if sys.platform == "win32":  # where each shell has its own way to set a variable
        code = f"import sys; sys.path[:0] = {paths}; {code}"
        # Git Bash drops bare backslashes, and PowerShell doesn't run a quoted name.
        command = quoting.join([Path(python).as_posix(), "-c", code])
        return f"; for the full error, run `{command}`"
    command = quoting.join([python, "-c", code])
    if paths:
        inherited = ":$PYTHONPATH" if os.environ.get("PYTHONPATH") else ""
        command = f"PYTHONPATH={quoting.quote(os.pathsep.join(paths))}{inherited} {command}"
    return f"; for the full error, run `{command}`"


def _running(setup: str) -> str:
    module, _, function = setup.partition(":")
    if not function:
        return f"import {module}"
    return f"import {module}; {module}.{function}()"
