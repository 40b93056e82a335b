"""Whether what will be shipped holds what is guarded.

A wheel's shortfall counts unless the baseline's wheel, built here and now, has it too.
"""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from apicompat.git import history
from apicompat.install.uv import InstallError
from apicompat.model.api import Api
from apicompat.model.findings import WARNING, Finding, Subject
from apicompat.model.paths import matcher, outermost, within_any
from apicompat.probe.result import Skip
from apicompat.project.build_settings import compiles, has_a_build, is_build_file, shipping_settings
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment
from apicompat.project.ignored import find_ignored
from apicompat.project.interpreter import find_python
from apicompat.project.layout import EXTENSIONS
from apicompat.project.metadata_files import METADATA_FILES, normalized
from apicompat.project.packages import search_paths, source_paths
from apicompat.project.past import PastProject
from apicompat.release.baseline import Baseline
from apicompat.resolve.hierarchy import Answer
from apicompat.rules.distribution import PY_TYPED_REMOVED
from apicompat.rules.presence import BUILD_FAILED, MODULE_UNIMPORTABLE, WHEEL_UNIMPORTABLE
from apicompat.sides.builds import Shortfall, shortfall_of_wheel
from apicompat.sides.loading import Side
from apicompat.sides.snapshots import Snapshot
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import read_bytes, shown
from apicompat.system.progress import Progress


def check_shipping(
    guarded: Snapshot, baseline: Baseline, released: Side, checkout: Checkout, progress: Progress
) -> tuple[list[Finding], str]:
    """A build is slow, so it is run only where it may ship something else than it did."""
    checked, packages = guarded.checkout, guarded.packages
    is_built = has_a_build(checked.project, checked.pyproject)
    if baseline.revision:
        past = PastProject(baseline.revision, checkout)
        is_built = is_built or "build-system" in past.pyproject
        is_built = is_built and _have_changed(past, packages, checkout, checked)
    if not is_built:
        return [], ""
    generated = find_ignored(checked, packages).generated
    has_extensions = any(file.suffix in EXTENSIONS for file in generated)
    if has_extensions or compiles(checked.pyproject, checked.project_files):
        return [], (
            "The wheel was not checked, since the project is compiled: build a wheel, "
            f"and run `apicompat diff {shown(checkout.goldens)} WHEEL`."
        )
    return _check_wheel(guarded, baseline, released, checkout, progress)


def _check_wheel(
    guarded: Snapshot, baseline: Baseline, released: Side, checkout: Checkout, progress: Progress
) -> tuple[list[Finding], str]:
    """The findings, or else a sentence on what was checked."""
    old = released.api

    def shortfall_then() -> Shortfall | None:
        """None if it doesn't build."""
        if baseline.revision is None:
            return Shortfall(failing=dict.fromkeys([*old.skipped, *released.borrowers], Skip("")))
        version = released.version.text if released.version else "0"
        try:
            return shortfall_of_wheel(guarded, baseline.revision, version, checkout, progress)
        except InstallError:
            return None

    progress.note("building the sdist, and the wheel from it")
    version = baseline.upcoming.text if baseline.upcoming else "0"
    try:
        now = shortfall_of_wheel(guarded, None, version, checkout, progress)
    except InstallError as error:
        return _of_failed_build(error, guarded, baseline, has_built=shortfall_then() is not None)
    if now == Shortfall():
        return [], "The wheel that is built from the sdist holds the API."
    before = shortfall_then() or Shortfall()
    never_shipped = [path for path in before.lacking if _had_source(path, old, baseline, checkout)]
    findings = list(_findings(now, before._replace(lacking=never_shipped), old, guarded))
    if baseline.revision is None:  # then what that release lacks may never have been meant to ship
        findings = [each if each.path in old.modules else _softened(each) for each in findings]
    if findings or not (short := outermost([*now.lacking, *now.failing])):
        return findings, ""
    paths = some_of(short, 3)
    return [], f"The wheel has lost nothing. Needing an extra, or never shipped: {paths}."


def _of_failed_build(
    error: InstallError, guarded: Snapshot, baseline: Baseline, *, has_built: bool
) -> tuple[list[Finding], str]:
    is_the_projects_fault = has_built and "No solution" in error.output
    if error.lacks_build_requirement and not is_the_projects_fault:
        raise ApicompatError(f"can't tell what will be shipped: {error.cause}")
    cause = f"{error.cause}; for the full error, run `uv build` or `python -m build`"
    if not has_built:
        excuse = f"The wheel was not checked, since {baseline.name} doesn't build either: {cause}."
        return [], excuse
    message = f"it built at {baseline.name}, and no longer does: {cause}"
    return [BUILD_FAILED.finding(guarded.packages[0], message, Subject("build"))], ""


def _had_source(path: str, old: Api, baseline: Baseline, checkout: Checkout) -> bool:
    """A wheel's API lacks a module that was never shipped, so there only git can tell."""
    revision = baseline.revision
    if path in old.modules or revision is None:
        return True
    files = map(PastProject(revision, checkout).path_then, source_paths(checkout, [path]))
    return any(history.has_path(revision, file) for file in files)


def _findings(now: Shortfall, before: Shortfall, old: Api, guarded: Snapshot) -> Iterator[Finding]:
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


def _may_fail(path: str, skip: Skip, guarded: Snapshot) -> bool:
    """For a new module, in an environment that has no extra."""
    if skip.is_broken:
        return False
    is_optional = matcher(guarded.checkout.settings.optional)(path)
    return is_optional or _needs_an_extra(skip, guarded.api, guarded.checkout) is True


def _softened(finding: Finding) -> Finding:
    return dataclasses.replace(finding, severity=WARNING)


def unimportable(path: str, skip: Skip) -> Finding:
    message = f"it doesn't import from the wheel: {skip.reason}"
    return WHEEL_UNIMPORTABLE.finding(path, message, Subject("import"), f"import {path}")


def with_failures(findings: Iterable[Finding], failures: Sequence[Finding]) -> list[Finding]:
    """Each failure takes the place of the rules' doubt of whether that module still imports."""
    replaced = {(MODULE_UNIMPORTABLE.id, each.path) for each in failures}
    return [*failures, *(each for each in findings if (each.rule, each.path) not in replaced)]


def failed_imports(old: Api, wheel: Side, checkout: Checkout) -> Iterator[Finding]:
    is_optional = matcher(checkout.settings.optional)
    is_excluded = matcher(checkout.settings.exclude)
    for path, skip in wheel.skips.items():
        if path not in old.modules or path in old.skipped or is_excluded(path) or skip.is_script:
            continue
        if skip.is_broken or path in old.hints.unexported:  # the old side has imported it here
            yield unimportable(path, skip)
        elif not is_optional(path) and not old.modules[path].unverified:
            answer = _needs_an_extra(skip, wheel.api, checkout)
            if answer is None:
                message = f"it doesn't import from the wheel without an extra: {skip.reason}"
                subject = Subject("import", new=skip.reason)
                yield _softened(MODULE_UNIMPORTABLE.finding(path, message, subject))
            elif not answer:
                yield unimportable(path, skip)


def _needs_an_extra(skip: Skip, api: Api, checkout: Checkout) -> Answer:
    """Whether one of the distribution's extras has what the module lacks."""
    extras = [extra for each in api.distributions.values() for extra in each.extras]
    offered = {name for extra in extras for name in extra.dependencies}
    missing = skip.missing_module.partition(".")[0]
    if normalized(missing) in offered or not extras:
        return bool(extras)
    environment = Environment(find_python(checkout))
    owners = {
        name for name, each in environment.records().items() if missing in each.import_names()
    }
    return not owners.isdisjoint(environment.needed_by(offered)) if owners else None


def _have_changed(
    past: PastProject, packages: Sequence[str], checkout: Checkout, checked: Checkout
) -> bool:
    """The build's settings, or the set of the files that it may take. `checked` may be a copy."""
    if shipping_settings(past.pyproject) != shipping_settings(checked.pyproject):
        return True
    project = checkout.project.resolve()
    trees = [path.resolve() for path in source_paths(checkout, packages)]
    starts = {project, *(path.resolve() for path in search_paths(checkout))}
    scripts = [project / name for name in METADATA_FILES if (project / name).is_file()]
    written = b"".join(map(read_bytes, scripts))
    for file, status in history.changed_files(past.revision).items():
        is_in_a_package = any(map(file.is_relative_to, trees))
        is_near = is_in_a_package or file.parent in (*starts, *project.parents)
        if is_build_file(file.name) and is_near:
            if status != "M" or history.read_file(past.revision, file) != read_bytes(file):
                return True
        if status == "D" and file.name != "__init__.py" and os.fsencode(file.name) in written:
            return True
        if status in "AD" and (is_in_a_package or _may_be_needed(file, status, starts)):
            return True
    return False


def _may_be_needed(file: Path, status: str, starts: set[Path]) -> bool:
    """A module beside the package that has come or gone, or a licence or the like that has gone."""
    if file.name == "__init__.py" and file.parent.name.startswith("_"):
        return file.parent.parent in starts
    return file.parent in starts and (status == "D" or file.suffix == ".py")
