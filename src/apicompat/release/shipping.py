"""Whether what will be shipped holds what is guarded.

A wheel's shortfall counts unless the baseline's wheel, built here and now, has it too.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.git import history
from apicompat.install.uv import InstallError
from apicompat.model.api import Api
from apicompat.model.findings import WARNING, Finding, Subject
from apicompat.model.paths import matcher, within_any
from apicompat.probe.result import Skip
from apicompat.project.config import Config
from apicompat.project.packages import outermost, source_paths
from apicompat.project.past import PastProject
from apicompat.release.baseline import Baseline
from apicompat.release.wheels import needs_an_extra, unimportable
from apicompat.rules.distribution import PY_TYPED_REMOVED
from apicompat.rules.presence import BUILD_FAILED, WHEEL_UNIMPORTABLE
from apicompat.sides.loading import Side
from apicompat.sides.shipment import Shortfall, shortfall_of_wheel
from apicompat.sides.working_tree import Guarded
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress


def check_wheel(
    guarded: Guarded, baseline: Baseline, released: Side, config: Config, progress: Progress
) -> tuple[list[Finding], str]:
    """The findings, or else a sentence on what was checked."""

    def shortfall_then() -> Shortfall | None:
        """None if it doesn't build."""
        if baseline.revision is None:
            return Shortfall(
                failing={path: Skip(why) for path, why in released.api.skipped.items()}
            )
        version = released.version.text if released.version else "0"
        try:
            return shortfall_of_wheel(guarded, baseline.revision, version, config, progress)
        except InstallError:
            return None

    progress.note("building the sdist, and the wheel from it")
    version = baseline.upcoming.text if baseline.upcoming else "0"
    try:
        now = shortfall_of_wheel(guarded, None, version, config, progress)
    except InstallError as error:
        return _of_failed_build(error, guarded, baseline, has_built=shortfall_then() is not None)
    if now == Shortfall():
        return [], "The wheel that is built from the sdist holds the API."
    old = released.api
    before = shortfall_then() or Shortfall()
    never_shipped = [path for path in before.lacking if _had_source(path, old, baseline, config)]
    findings = list(_findings(now, before._replace(lacking=never_shipped), old, guarded))
    if baseline.revision is None:  # then what that release lacks may never have been meant to ship
        findings = [each if each.path in old.modules else _softened(each) for each in findings]
    if findings or not (short := outermost([*now.lacking, *now.failing])):
        return findings, ""
    return [], f"The wheel has lost nothing, though {some_of(short, 3)} can't be had from it alone."


def _of_failed_build(
    error: InstallError, guarded: Guarded, baseline: Baseline, *, has_built: bool
) -> tuple[list[Finding], str]:
    is_the_projects_fault = has_built and "No solution" in error.output
    if error.lacks_build_requirement and not is_the_projects_fault:
        raise ApicompatError(f"can't tell what will be shipped: {error.cause}")
    cause = f"{error.cause}; for the full error, run `uv build` or `python -m build`"
    if not has_built:
        return (
            [],
            f"The wheel was not checked, since {baseline.name} doesn't build either: {cause}.",
        )
    message = f"it built at {baseline.name}, and no longer does: {cause}"
    return [BUILD_FAILED.finding(guarded.packages[0], message, Subject("build"))], ""


def _had_source(path: str, old: Api, baseline: Baseline, config: Config) -> bool:
    """A wheel's API lacks a module that was never shipped, so there only git can tell."""
    revision = baseline.revision
    if path in old.modules or revision is None:
        return True
    files = map(PastProject(revision, config).path_then, source_paths(config, [path]))
    return any(history.has_folder(revision, file) for file in files)


def _findings(now: Shortfall, before: Shortfall, old: Api, guarded: Guarded) -> Iterator[Finding]:
    for path in outermost(now.lacking):
        if path not in before.lacking:
            message = "the wheel that is built from the sdist lacks this module"
            yield WHEEL_UNIMPORTABLE.finding(path, message, Subject("import"), f"import {path}")
    for path, skip in now.failing.items():
        if path in old.modules:
            is_excused = within_any(path, [*before.lacking, *before.failing])
        else:
            is_excused = _may_fail(path, skip, guarded)
        if not is_excused:
            yield unimportable(path, skip)
    for path in now.untyped:
        was_typed = path in old.modules and old.modules[path].py_typed
        if not was_typed or path not in before.untyped:
            message = "the wheel that is built from the sdist lacks its py.typed"
            yield PY_TYPED_REMOVED.finding(path, message, Subject("marker", ("py.typed",)))


def _may_fail(path: str, skip: Skip, guarded: Guarded) -> bool:
    """For a new module, in an environment that has no extra."""
    if skip.is_broken:
        return False
    is_optional = matcher(guarded.config.optional)(path)
    return is_optional or needs_an_extra(skip, guarded.api, guarded.config) is True


def _softened(finding: Finding) -> Finding:
    return dataclasses.replace(finding, severity=WARNING)
