"""Comparing the code with a release: what `check --against` and `accept` both start from."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from apicompat.git import history
from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, WARNING, Finding, Subject, is_addition, worst_first
from apicompat.model.paths import outermost, within_any
from apicompat.project.checkout import Checkout
from apicompat.project.packages import has_source, source_paths
from apicompat.release import scope
from apicompat.release.baseline import Baseline
from apicompat.release.changes import with_hidden_breaks
from apicompat.release.dependents import Dependents
from apicompat.release.ledger import Ledger, LedgerEntry
from apicompat.release.membership import Departures, compare_departed
from apicompat.release.packaging import compare_packaging
from apicompat.release.policy import Policy
from apicompat.release.promises import Promises, todays_promises
from apicompat.release.shipping import check_shipping, with_failures
from apicompat.release.tags import number_of
from apicompat.release.verdict import (
    GateVerdict,
    ReleaseChanges,
    decide,
    read_accepted_breaks,
    spent_entries,
)
from apicompat.rules.distribution import PY_TYPED_REMOVED
from apicompat.rules.presence import MODULE_UNIMPORTABLE
from apicompat.sides.commits import AbsentProjectError
from apicompat.sides.drift import Drift, drift_to_check
from apicompat.sides.exclusions import leave_out, leave_out_at_the_gate, with_deleted_modules
from apicompat.sides.kinds import GitRef, GoldensFolder, Wanted
from apicompat.sides.loading import Side, load_side, side_of
from apicompat.sides.notices import note_broken_modules
from apicompat.sides.side_files import Files, files_of
from apicompat.sides.snapshots import load_live_code
from apicompat.sides.verdicts import compare
from apicompat.sides.working_tree import Guarded, WorkingTree, find_guarded, read_working_tree
from apicompat.system import trust
from apicompat.system.progress import Progress
from apicompat.system.threads import at_once

if TYPE_CHECKING:  # most runs replay nothing, and the gate should start quickly
    from apicompat.release.behaviour import Replayed


@dataclass(frozen=True)
class SinceRelease:
    baseline: Baseline
    ledger: Ledger  # the accepted breaks
    released: Side
    checked: Side
    changes: ReleaseChanges
    unguarded: Sequence[tuple[str, str]]  # what today's settings let go of, and by which key
    softened: Sequence[Finding]  # breaks that `severity` has made something less
    # The rest takes an import.
    tree: WorkingTree | None = None
    drift: Drift | None = None  # unless there are no goldens
    skipped: Mapping[str, str] = field(default_factory=dict)
    never_guarded: Sequence[str] = ()  # today's excludes, where the baseline has no settings
    shipping: str = ""  # a sentence on whether the build was checked, if there is anything to say
    replayed: Replayed | None = None
    dependents: Dependents | None = None

    @functools.cached_property
    def verdict(self) -> GateVerdict:
        return decide(self.changes, self.ledger, self.released.version, self.baseline)

    @functools.cached_property
    def spent(self) -> list[LedgerEntry]:
        return spent_entries(self.ledger, self.changes, self.baseline)


class _Past(NamedTuple):
    """The baseline, read and not yet compared."""

    baseline: Baseline
    then: Checkout  # with its own settings, if it has any
    departed: Departures
    released: Side


def compare_with_release(
    baseline: Baseline,
    checkout: Checkout,
    progress: Progress,
    update_command: str | None = None,
    copy: Checkout | None = None,
) -> SinceRelease:
    """`copy` is a copy of the project, to be judged in its place.

    Without an `update_command` to advise, there need be no goldens.
    """
    checked = copy or checkout
    ledger = read_accepted_breaks(baseline, checkout, checked)  # a fault here needn't wait
    if not trust.may_import():
        return _compare_goldens(baseline, ledger, checkout, checked, progress)
    guarded = find_guarded(checked, update_command)

    def read_today(progress: Progress) -> tuple[WorkingTree, Drift | None]:
        tree = read_working_tree(guarded, progress)
        return tree, drift_to_check(tree, progress) if tree.folder.files else None

    def read_past(progress: Progress) -> _Past:
        choose = functools.partial(_to_compare, guarded, scope.packages_at(baseline, checkout))
        return _read_past(baseline, Wanted(choose, may_borrow=True), checkout, progress)

    today, past = at_once(read_today, read_past, progress)
    return _compare_code(past, ledger, *today, checkout, progress)


def _read_past(baseline: Baseline, wanted: Wanted, checkout: Checkout, progress: Progress) -> _Past:
    side, then = baseline.side, scope.settings_at(baseline, checkout)
    departed = compare_departed(baseline, checkout, progress)
    try:
        released = load_side(side, wanted, then, progress)
    except AbsentProjectError:  # a workspace that has become one project had no package of its own
        if not departed.packages or not isinstance(side, GitRef):
            raise
        released = Side(f"the members at {baseline.name}", Api(), side.version)
    return _Past(baseline, then, departed, released)


def _compare_code(
    past: _Past,
    ledger: Ledger,
    tree: WorkingTree,
    drift: Drift | None,
    checkout: Checkout,
    progress: Progress,
) -> SinceRelease:
    """The tree's goldens stand in for what doesn't import here."""
    baseline, then, departed, released = past
    today = tree.checkout
    goldens = drift.old if drift else Api()
    packages = outermost([*tree.packages, *released.api.modules])
    dropped = _no_longer_listed(packages, tree)
    import_names = [*tree.code.packages, *dropped]

    now = scope.for_comparing(then.settings, today, released.api)
    live = tree.code
    if dropped or not scope.records_the_same(now, today):
        live = load_live_code(import_names, now, progress)
    code = live.api

    def load(checkout: Checkout) -> Api:
        return load_live_code(import_names, checkout, progress).api

    old = with_deleted_modules(released.api, code)
    note_broken_modules(tree.code, progress)
    differences = compare(old, leave_out_at_the_gate(old, goldens, code, now.settings.exclude))
    differences = with_hidden_breaks(differences, old, code, now, load)
    differences = scope.without_excluded_additions(differences, today.settings)
    scripts = [path for path, skip in tree.code.skips.items() if skip.is_script]
    unimported = [path for path in code.skipped if path not in scripts]
    unexcused = scope.newly_optional(then.settings, now.settings, old, unimported)
    broken = _not_as_it_was(unexcused, past)
    differences = with_failures(differences, [_no_longer_importing(path, code) for path in broken])
    guarded = dataclasses.replace(live, checkout=now)
    shortfalls, shipping = check_shipping(guarded, baseline, released, checkout, progress)
    promises = _promises_at(past, old, checkout, progress)
    policy = Policy(now.settings, old, promises)
    checked = side_of(live)
    differences += compare_packaging(released, checked)
    replayed = None
    if checkout.settings.replay:
        from apicompat.release.behaviour import replay
        from apicompat.sides.suite_environments import Version

        before = Version(baseline.side, released, baseline.revision)
        after = Version(today, dataclasses.replace(checked, version=baseline.upcoming))
        replayed = replay(before, after, differences, promises, checkout, progress)
        differences += replayed.findings
    differences = [*_of_those_that_stayed(differences, departed), *shortfalls]
    changes = _changes(packages, differences, departed, policy, todays_promises(code, today))
    changes = _with_waiting(changes, policy, past, checkout, progress)
    unguarded = list(scope.what_left(then.settings, today.settings, old, tree.code.api, code))
    unguarded += [(package, "packages") for package in dropped]
    skipped = {path: f"in {baseline.name}: {reason}" for path, reason in old.skipped.items()}
    return SinceRelease(
        baseline,
        ledger,
        released,
        checked=Side(tree.code.label, code),
        changes=dataclasses.replace(
            changes, unusable=_making_unusable(shortfalls, tree), is_replayed=bool(replayed)
        ),
        skipped={**skipped, **code.skipped, **tree.code.skipped},
        unguarded=unguarded,
        tree=tree,
        drift=drift,
        never_guarded=checkout.settings.exclude if then is checkout else (),
        softened=policy.softened(differences),
        shipping=shipping,
        replayed=replayed,
        dependents=promises.dependents,
    )


def _compare_goldens(
    baseline: Baseline, ledger: Ledger, checkout: Checkout, checked: Checkout, progress: Progress
) -> SinceRelease:
    """The same with no code on either side."""
    today = checked.settings
    named = today.published(today.packages) if "packages" in today.from_flags else []
    wanted = Wanted(lambda recorded: [each for each in recorded if each in named or not named])
    current = load_side(GoldensFolder(checked.goldens), wanted, checked, progress)
    past = _read_past(baseline, wanted, checkout, progress)
    _, then, departed, released = past
    old, new = released.api, current.api
    now = dataclasses.replace(today, unstable=then.settings.unstable)
    differences = compare(old, leave_out(old, new, then.settings.exclude))
    differences = _of_those_that_stayed(differences, departed)
    policy = Policy(now, old, _promises_at(past, old, checkout, progress))
    packages = outermost([*old.modules, *new.modules])
    changes = _changes(packages, differences, departed, policy, todays_promises(new, checked))
    changes = _with_waiting(changes, policy, past, checkout, progress)
    unguarded = list(scope.what_left(then.settings, today, old, new, new))
    softened = policy.softened(differences)
    return SinceRelease(baseline, ledger, released, current, changes, unguarded, softened)


def _promises_at(past: _Past, old: Api, checkout: Checkout, progress: Progress) -> Promises:
    """Everything counts if it did at the baseline, or does today, and so does a dependent."""
    baseline, then = past.baseline, past.then

    def read_files() -> Files:
        files = files_of(baseline.side, then, progress)
        if baseline.revision and not isinstance(baseline.side, GitRef):  # an sdist may lack docs
            return files_of(GitRef(baseline.revision), then, progress) | files
        return files

    strictest = checkout if checkout.settings.promised == "everything" else then
    dependents = Dependents(old, checkout, progress, then.settings.dependents)
    return Promises(old, read_files, strictest.settings, dependents)


def _of_those_that_stayed(differences: Sequence[Finding], departed: Departures) -> list[Finding]:
    return [each for each in differences if not within_any(each.path, departed.packages)]


def _changes(
    packages: Sequence[str],
    differences: Sequence[Finding],
    departed: Departures,
    policy: Policy,
    today: Promises,
) -> ReleaseChanges:
    findings = worst_first([*policy.apply(differences), *departed.findings])
    needing_minor = set()
    for finding in findings:
        if finding.severity is WARNING and policy.is_minor_removal(finding):
            if not policy.is_unstable(finding) and not finding.is_excused:
                needing_minor.add(finding)
        elif policy.settings.require_bump and is_addition(finding) and today.covers(finding):
            needing_minor.add(finding)
    packages = [*packages, *departed.packages]
    return ReleaseChanges(packages, findings, needing_minor=needing_minor, is_promised=today.covers)


def _with_waiting(
    changes: ReleaseChanges, policy: Policy, past: _Past, checkout: Checkout, progress: Progress
) -> ReleaseChanges:
    """With the removals that come before the deprecation that the settings ask for has run out."""
    period = policy.settings.deprecation_period
    if not period and not policy.settings.require_deprecation:
        return changes
    unannounced = filter(policy.lacks_deprecation, changes.findings)
    reasons = dict.fromkeys(unannounced, f"it was not deprecated at {past.baseline.name}")
    if period and (retired := list(filter(policy.ends_a_deprecation, changes.findings))):
        from apicompat.release.periods import premature_removals

        versions = number_of(past.released.version), number_of(past.baseline.upcoming)
        reasons |= premature_removals(retired, period, *versions, checkout, progress)
    return dataclasses.replace(changes, unannounced=reasons)


def _making_unusable(shortfalls: Sequence[Finding], tree: WorkingTree) -> set[Finding]:
    of_packages = [each for each in shortfalls if each.path in tree.packages]
    return {each for each in of_packages if each.rule != PY_TYPED_REMOVED.id}


def _no_longer_listed(packages: Sequence[str], tree: WorkingTree) -> list[str]:
    """Those whose code is still there, though today's settings don't name them."""
    unlisted = [package for package in packages if package not in tree.packages]
    return [package for package in unlisted if has_source(tree.checkout, package)]


def _to_compare(tree: Guarded, guarded: Sequence[str], released: Sequence[str]) -> list[str]:
    """Of a release's packages: today's, and those that have since been dropped or deleted."""
    settings = tree.checkout.settings
    is_partial_run = "packages" in settings.from_flags or settings.search_paths == ()
    chosen = []
    for package in released:
        if package in (*tree.packages, *tree.import_names):
            is_wanted = True
        elif package in guarded:
            is_wanted = not (is_partial_run and tree.folder.has_package(package))
        else:
            is_wanted = not is_partial_run and not has_source(tree.checkout, package)
        if is_wanted:
            chosen.append(package)
    return chosen


def _not_as_it_was(paths: Sequence[str], past: _Past) -> Iterator[str]:
    """Less those that are unchanged, and that fail in this environment at the baseline too."""
    side = past.baseline.side
    for path in paths:
        if isinstance(side, GitRef) and path in past.released.skips:
            if not history.has_changed_since(side.revision, source_paths(past.then, [path])):
                continue
        yield path


def _no_longer_importing(path: str, code: Api) -> Finding:
    """A new `optional` excuses nothing, so such a module is broken for all that can be told."""
    message = f"it doesn't import, and was not optional at the baseline: {code.skipped[path]}"
    finding = MODULE_UNIMPORTABLE.finding(path, message, Subject("required import"))
    return dataclasses.replace(finding, severity=BREAKING)
