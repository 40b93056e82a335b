"""Comparing the code with a release: what `check --against` and `accept` both start from."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass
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
from apicompat.release.ledger import Ledger
from apicompat.release.membership import Departures, compare_departed
from apicompat.release.packaging import compare_packaging
from apicompat.release.policy import Policy
from apicompat.release.promises import Promises, todays_promises
from apicompat.release.shipping import check_shipping, with_failures
from apicompat.release.tags import number_of
from apicompat.release.verdict import GateVerdict, ReleaseChanges, decide, read_accepted_breaks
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
from apicompat.system.progress import Progress
from apicompat.system.threads import at_once

if TYPE_CHECKING:  # most runs replay nothing, and the gate should start quickly
    from apicompat.release.behaviour import Replayed


@dataclass(frozen=True)
class SinceRelease:
    released: Side
    checked: Side
    changes: ReleaseChanges
    skipped: dict[str, str]
    unguarded: Sequence[tuple[str, str]]  # what today's settings let go of, and by which key
    never_guarded: Sequence[str]  # today's excludes, where the baseline has no settings
    softened: Sequence[Finding]  # breaks that `severity` has made something less
    shipping: str = ""  # a sentence on whether the build was checked, if there is anything to say
    replayed: Replayed | None = None
    dependents: Dependents | None = None


class BothSides(NamedTuple):
    """The working tree and the baseline, read and not yet compared."""

    tree: WorkingTree
    drift: Drift | None  # unless there are no goldens
    earlier: Checkout | None  # with the baseline's own settings, if it has any
    departed: Departures
    released: Side


def read_both_sides(
    baseline: Baseline, checkout: Checkout, guarded: Guarded, progress: Progress
) -> BothSides:
    """`checkout` is the repository's project, which what is `guarded` may be a copy of."""

    def read_today(progress: Progress) -> tuple[WorkingTree, Drift | None]:
        tree = read_working_tree(guarded, progress)
        return tree, drift_to_check(tree, progress) if tree.folder.files else None

    def read_baseline(progress: Progress) -> tuple[Checkout | None, Departures, Side]:
        earlier = scope.settings_at(baseline, checkout)
        choose = functools.partial(_to_compare, guarded, scope.packages_at(baseline, checkout))
        departed = compare_departed(baseline, checkout, progress)
        released = _load_baseline(baseline, Wanted(choose), earlier or checkout, departed, progress)
        return earlier, departed, released

    (tree, drift), (earlier, departed, released) = at_once(read_today, read_baseline, progress)
    return BothSides(tree, drift, earlier, departed, released)


def compare_with_release(
    baseline: Baseline, checkout: Checkout, sides: BothSides, progress: Progress
) -> SinceRelease:
    """The tree's goldens stand in for what doesn't import here."""
    tree, drift, earlier, departed, released = sides
    today, then = tree.checkout, earlier or checkout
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
    broken = _not_as_it_was(unexcused, baseline, released, then)
    differences = with_failures(differences, [_no_longer_importing(path, code) for path in broken])
    guarded = dataclasses.replace(live, checkout=now)
    shortfalls, shipping = check_shipping(guarded, baseline, released, checkout, progress)
    promises = _promises_at(baseline, old, then, checkout, progress)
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
    changes = _with_waiting(changes, policy, baseline, released, checkout, progress)
    unguarded = list(scope.what_left(then.settings, today.settings, old, tree.code.api, code))
    unguarded += [(package, "packages") for package in dropped]
    skipped = {path: f"in {baseline.name}: {reason}" for path, reason in old.skipped.items()}
    return SinceRelease(
        released=released,
        checked=Side(tree.code.label, code),
        changes=dataclasses.replace(
            changes, unusable=_making_unusable(shortfalls, tree), is_replayed=bool(replayed)
        ),
        skipped={**skipped, **code.skipped, **tree.code.skipped},
        unguarded=unguarded,
        never_guarded=() if earlier else checkout.settings.exclude,
        softened=policy.softened(differences),
        shipping=shipping,
        replayed=replayed,
        dependents=promises.dependents,
    )


def judge_code(
    baseline: Baseline, checkout: Checkout, progress: Progress
) -> tuple[SinceRelease, GateVerdict, Ledger]:
    """As the gate does, though the goldens need not be up to date, or be there at all."""
    ledger = read_accepted_breaks(baseline, checkout, checkout).ledger
    sides = read_both_sides(baseline, checkout, find_guarded(checkout, None), progress)
    since = compare_with_release(baseline, checkout, sides, progress)
    return since, decide(since.changes, ledger, since.released.version, baseline), ledger


def compare_goldens_with_release(
    baseline: Baseline, checkout: Checkout, checked: Checkout, progress: Progress
) -> SinceRelease:
    """The same with no code on either side. `checked` is the project, or a copy of it."""
    today = checked.settings
    named = today.published(today.packages) if "packages" in today.from_flags else []
    wanted = Wanted(lambda recorded: [each for each in recorded if each in named or not named])
    current = load_side(GoldensFolder(checked.goldens), wanted, checked, progress)
    then = scope.settings_at(baseline, checkout) or checkout
    departed = compare_departed(baseline, checkout, progress)
    released = _load_baseline(baseline, wanted, then, departed, progress)
    old, new = released.api, current.api
    now = dataclasses.replace(today, unstable=then.settings.unstable)
    differences = compare(old, leave_out(old, new, then.settings.exclude))
    differences = _of_those_that_stayed(differences, departed)
    policy = Policy(now, old, _promises_at(baseline, old, then, checkout, progress))
    packages = outermost([*old.modules, *new.modules])
    changes = _changes(packages, differences, departed, policy, todays_promises(new, checked))
    return SinceRelease(
        released=released,
        checked=current,
        changes=_with_waiting(changes, policy, baseline, released, checkout, progress),
        skipped={},
        unguarded=list(scope.what_left(then.settings, today, old, new, new)),
        never_guarded=(),
        softened=policy.softened(differences),
    )


def _promises_at(
    baseline: Baseline, old: Api, then: Checkout, checkout: Checkout, progress: Progress
) -> Promises:
    """Everything counts if it did at the baseline, or does today, and so does a dependent."""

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
    changes: ReleaseChanges,
    policy: Policy,
    baseline: Baseline,
    released: Side,
    checkout: Checkout,
    progress: Progress,
) -> ReleaseChanges:
    """With the removals that come before the deprecation that the settings ask for has run out."""
    period = policy.settings.deprecation_period
    if not period and not policy.settings.require_deprecation:
        return changes
    unannounced = filter(policy.lacks_deprecation, changes.findings)
    reasons = dict.fromkeys(unannounced, f"it was not deprecated at {baseline.name}")
    if period and (retired := list(filter(policy.ends_a_deprecation, changes.findings))):
        from apicompat.release.periods import premature_removals

        versions = number_of(released.version), number_of(baseline.upcoming)
        reasons |= premature_removals(retired, period, *versions, checkout, progress)
    return dataclasses.replace(changes, unannounced=reasons)


def _load_baseline(
    baseline: Baseline, wanted: Wanted, then: Checkout, departed: Departures, progress: Progress
) -> Side:
    """A workspace that has become one project had no package of its own."""
    side = baseline.side
    try:
        return load_side(side, wanted, then, progress)
    except AbsentProjectError:
        if not departed.packages or not isinstance(side, GitRef):
            raise
        return Side(f"the members at {baseline.name}", Api(), side.version)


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


def _not_as_it_was(
    paths: Sequence[str], baseline: Baseline, released: Side, checkout: Checkout
) -> Sequence[str]:
    """Less those that are unchanged, and that fail in this environment at the baseline too."""
    if not isinstance(baseline.side, GitRef):
        return paths
    changed = []
    for path in paths:
        files = source_paths(checkout, [path])
        if path not in released.skips or history.has_changed_since(baseline.side.revision, files):
            changed.append(path)
    return changed


def _no_longer_importing(path: str, code: Api) -> Finding:
    """A new `optional` excuses nothing, so such a module is broken for all that can be told."""
    message = f"it doesn't import, and was not optional at the baseline: {code.skipped[path]}"
    finding = MODULE_UNIMPORTABLE.finding(path, message, Subject("required import"))
    return dataclasses.replace(finding, severity=BREAKING)
