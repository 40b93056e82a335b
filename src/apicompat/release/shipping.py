"""Whether what will be shipped holds what is guarded: the wheel that is built from the sdist."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.files import scratch_folder
from apicompat.install.environment import environment_of
from apicompat.install.installer import Installer
from apicompat.install.uv import InstallError
from apicompat.model.findings import WARNING, Finding, Subject
from apicompat.model.paths import matcher, upwards_from, within_any
from apicompat.probe.result import Skip
from apicompat.progress import Progress
from apicompat.project import git, history, layout
from apicompat.project.checkout import copy_working_tree, export_commit
from apicompat.project.config import Config
from apicompat.project.install_records import InstallRecord
from apicompat.project.interpreter import find_python
from apicompat.project.packages import has_source, outermost, search_paths, source_paths
from apicompat.project.past import PastProject
from apicompat.release.baseline import Baseline
from apicompat.release.wheels import needs_an_extra, unimportable
from apicompat.rules.distribution import PY_TYPED_REMOVED
from apicompat.rules.presence import BUILD_FAILED, WHEEL_UNIMPORTABLE
from apicompat.sides.building import build_into
from apicompat.sides.live.copies import Copy
from apicompat.sides.live.process import FailedImportError
from apicompat.sides.live.snapshot import take_snapshot
from apicompat.sides.loading import Side
from apicompat.sides.working_tree import WorkingTree


class Shipment(NamedTuple):
    """How a wheel falls short of today's guarded modules."""

    lacking: Sequence[str] = ()
    failing: Mapping[str, Skip] = {}
    untyped: Sequence[str] = ()  # the packages whose py.typed it lacks


class Shipping:
    """A shortfall counts unless the baseline's wheel, built here and now, has it too."""

    def __init__(
        self,
        baseline: Baseline,
        released: Side,
        config: Config,
        tree: WorkingTree,
        generated: Sequence[Path],
        progress: Progress,
    ) -> None:
        """`config` is the repository's project, which `tree` may be a copy of."""
        self._baseline = baseline
        self._released = released
        self._config = config
        self._tree = tree
        self._generated = generated
        self._progress = progress
        self._installer = Installer(config, progress)

    def check(self) -> tuple[list[Finding], str]:
        """The findings, and a sentence on what was checked."""
        self._progress.note("building the sdist, and the wheel from it")
        try:
            now = self._ship(self._build_today)
        except InstallError as error:
            return self._of_failed_build(error)
        findings = []
        if now != Shipment():
            try:
                before = self._ship(self._build_baseline) if self._baseline.revision else None
            except InstallError:
                before = Shipment()
            findings = self._findings(now, before)
        return findings, "" if findings else "The wheel that is built from the sdist holds the API."

    def _of_failed_build(self, error: InstallError) -> tuple[list[Finding], str]:
        name = self._baseline.name
        try:
            if self._baseline.revision:
                self._ship(self._build_baseline)
            has_built_before = True
        except InstallError:
            has_built_before = False
        if error.lacks_build_requirement and not (
            has_built_before and "No solution" in error.output
        ):
            raise ApicompatError(f"can't tell what will be shipped: {error.cause}")
        cause = f"{error.cause}; for the full error, run `uv build` or `python -m build`"
        if not has_built_before:
            return (
                [],
                f"The wheel was not checked, since {name} doesn't build here either: {cause}.",
            )
        message = f"it built at {name}, and no longer does: {cause}"
        return [BUILD_FAILED.finding(self._tree.packages[0], message, Subject("build"))], ""

    def _findings(self, now: Shipment, before: Shipment | None) -> list[Finding]:
        """`before` is None for a release that has no commit here."""
        old = self._released.api
        known = [*before.lacking, *before.failing] if before else list(old.skipped)
        findings = []
        for path in outermost(now.lacking):
            message = "the wheel that is built from the sdist lacks this module"
            finding = WHEEL_UNIMPORTABLE.finding(path, message, Subject("import"), f"import {path}")
            if not (before and path in before.lacking and self._had_source(path)):
                findings.append(finding)
        for path, skip in now.failing.items():
            is_new = path not in old.modules
            if self._may_fail(path, skip) if is_new else within_any(path, known):
                continue
            findings.append(unimportable(path, skip))
        for path in now.untyped:
            was_typed = path in old.modules and old.modules[path].py_typed
            if not (before and was_typed and path in before.untyped):
                message = "the wheel that is built from the sdist lacks its py.typed"
                findings.append(
                    PY_TYPED_REMOVED.finding(path, message, Subject("marker", ("py.typed",)))
                )
        if before is None:  # so what that release lacks may never have been meant to ship
            return [
                each if each.path in old.modules else replace(each, severity=WARNING)
                for each in findings
            ]
        return findings

    def _had_source(self, path: str) -> bool:
        """At the baseline, whose API lacks a module that it never shipped if that is a wheel's."""
        revision = self._baseline.revision
        if path in self._released.api.modules or revision is None:
            return revision is not None
        files = map(
            PastProject(revision, self._config).path_then, source_paths(self._config, [path])
        )
        return any(history.has_folder(revision, file) for file in files)

    def _may_fail(self, path: str, skip: Skip) -> bool:
        """For a new module, in an environment that has no extra."""
        if skip.is_broken:
            return False
        is_optional = matcher(self._tree.config.optional)(path)
        return is_optional or bool(needs_an_extra(skip, self._tree.code.api, self._config))

    def _build_today(self, copy: Path, site: Path) -> None:
        checked = self._tree.config
        real_top = git.repository_top(self._config.project)
        copy_working_tree(Path(checked.redirect["target"]) if checked.redirect else real_top, copy)
        version = self._baseline.upcoming.text if self._baseline.upcoming else "0"
        self._build(copy, site, real_top, self._config.project, version)

    def _build_baseline(self, copy: Path, site: Path) -> None:
        revision = self._baseline.revision
        assert revision
        copy.mkdir()
        export_commit(revision, revision.top, copy)
        version = self._released.version.text if self._released.version else "0"
        self._build(copy, site, revision.top, PastProject(revision, self._config).folder, version)

    def _build(self, copy: Path, site: Path, top: Path, project: Path, version: str) -> None:
        generated = {copy / history.path_in_repository(top, file): file for file in self._generated}
        folder = history.path_in_repository(top, project)
        build_into(
            site, copy, folder, version, self._installer, generated=generated, sdist_first=True
        )

    def _ship(self, build: Callable[[Path, Path], None]) -> Shipment:
        """It is imported by the project's interpreter, less all that the wheel doesn't require."""
        checked, code = self._tree.config, self._tree.code.api
        guarded = [path for path in code.modules if has_source(checked, path)]
        guarded += [name for name in self._tree.code.import_names if has_source(checked, name)]
        with scratch_folder() as scratch:
            site = scratch / "site"
            build(scratch / "source", site)
            lacking = sorted({path for path in guarded if not _holds(site, path)})
            typed = [
                path for path, each in code.modules.items() if each.py_typed and path not in lacking
            ]
            untyped = [path for path in typed if not _has_marker(site, path)]
            packages = [name for name in self._tree.code.import_names if _holds(site, name)]
            failures = self._failures(packages, site, scratch)
        failing = {
            path: skip
            for path, skip in failures.items()
            if path in guarded and not within_any(path, [*lacking, *code.skipped])
        }
        return Shipment(lacking, failing, untyped)

    def _failures(self, packages: Sequence[str], site: Path, scratch: Path) -> dict[str, Skip]:
        checked = self._tree.config
        config = replace(
            checked, root=site, search_paths=(site,), python=find_python(checked), redirect=None
        )
        copy = Copy(scratch, None, "where only the built wheel is installed")
        options = {"skip_any": True, "confined": True, "imports_only": True, "read_ahead": False}
        hidden = _not_required(site, checked)
        failures: dict[str, Skip] = {}
        for package in packages:
            try:
                snapshot = take_snapshot(
                    config, [package], self._progress, {}, copy, hidden=hidden, **options
                )
            except FailedImportError as error:
                failures[package] = error.cause
            except ApicompatError as error:  # it crashes, or lacks a module that a build makes
                failures[package] = Skip(str(error))
            else:
                failures |= snapshot.skips
        return failures


def _holds(site: Path, module: str) -> bool:
    path = layout.path_of(site, module)
    return layout.has_code(path) or any(path.parent.glob(f"{path.name}.*.[sp][oy]*"))


def _has_marker(site: Path, package: str) -> bool:
    return any((layout.path_of(site, each) / "py.typed").exists() for each in upwards_from(package))


def _not_required(site: Path, config: Config) -> list[str]:
    """The top-level modules that the project's environment has, and a user of the wheel may not."""
    environment = environment_of(config)
    wheel = InstallRecord(next(site.glob("*.dist-info")))
    needed = environment.needed_by(wheel.requirements())
    variants = tuple(f"{name}-{end}" for name in needed for end in ("binary", "cpu", "headless"))
    present = {
        each.name.partition(".")[0] for folder in search_paths(config) for each in folder.iterdir()
    }
    kept = {each.name.partition(".")[0] for each in site.iterdir()}
    for name, record in environment.records().items():
        present.update(record.import_names())
        if name in needed or name.startswith(variants):
            kept.update(record.import_names(), _in_folders_of(record))
    return sorted(filter(str.isidentifier, present - kept - sys.stdlib_module_names))


def _in_folders_of(editable: InstallRecord) -> list[str]:
    return [each.name for folder in editable.source_folders() for each in layout.entries_in(folder)]
