"""The gate's decision: which changes stand in the way of a release, and which are accepted."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from apicompat.git import history
from apicompat.model.findings import Finding, Severity, with_note, worst_first
from apicompat.model.paths import matcher
from apicompat.project.checkout import Checkout
from apicompat.project.past import PastProject
from apicompat.project.versions import StatedVersion
from apicompat.release.baseline import Baseline
from apicompat.release.ledger import Ledger, LedgerEntry, read_entries
from apicompat.release.policy import MINOR_REMOVAL
from apicompat.release.semver import Bump, allows_additions, allows_breaks, needed_bump
from apicompat.release.tags import highest_release
from apicompat.replay.rules import REPLAY_RULES
from apicompat.rules.deprecations import WAS_DEPRECATED
from apicompat.system.files import parse_toml

_TABLE = "break"


@dataclass(frozen=True)
class ReleaseChanges:
    """How the code differs from a release."""

    packages: Sequence[str]  # those that were compared
    findings: Sequence[Finding]
    # Removals of which users had no warning, or too short a one, each with a note that says so.
    unannounced: Mapping[Finding, str] = field(default_factory=dict)
    needing_minor: Set[Finding] = frozenset()  # no breaks, but too much for a patch release
    unusable: Set[Finding] = frozenset()  # nothing can be had of a package, which no bump allows
    is_promised: Callable[[Finding], bool] = lambda addition: True  # by today's code and docs
    is_replayed: bool = False  # whether the baseline's tests were run

    def breaks(self) -> list[Finding]:
        """The findings that need a big enough bump, or to be accepted."""
        return [
            each
            for each in self.findings
            if each.severity is Severity.BREAKING or each in self.unannounced
        ]


@dataclass(frozen=True)
class GateVerdict:
    released: str | None
    upcoming: str | None
    is_bumped: bool  # whether the step between those versions allows breaks
    findings: Sequence[Finding]  # all but the accepted; the unannounced are now breaking
    accepted: Sequence[Finding]
    unannounced: Set[Finding]  # of `findings`: those that no bump allows
    blocking: Sequence[Finding]  # of `findings`: those that fail the gate
    bump: Bump


def decide(
    changes: ReleaseChanges, ledger: Ledger, released: StatedVersion | None, baseline: Baseline
) -> GateVerdict:
    old_version = released.text if released else None
    new_version = baseline.upcoming.text if baseline.upcoming else None
    is_bumped = allows_breaks(old_version, new_version)
    is_minor = _may_be_minor(old_version, baseline)
    breaks = changes.breaks()
    accepted = dict.fromkeys(filter(ledger.lists, breaks))
    findings, blocking = [], []
    unannounced = set()
    for finding in changes.findings:
        if finding in accepted:
            continue
        is_excused = is_bumped and finding not in changes.unusable
        lacks_breaking_bump = finding.severity is Severity.BREAKING and not is_excused
        lacks_minor_bump = finding in changes.needing_minor and not is_minor
        if finding in changes.unannounced:
            finding = _as_forbidden(finding, changes.unannounced[finding])
            unannounced.add(finding)
            blocking.append(finding)
        elif lacks_breaking_bump or lacks_minor_bump:
            blocking.append(finding)
        findings.append(finding)
    bump = needed_bump(findings, released, changes.is_promised)
    return GateVerdict(
        released=old_version,
        upcoming=new_version,
        is_bumped=is_bumped,
        findings=findings,
        accepted=worst_first(accepted),
        unannounced=unannounced,
        blocking=blocking,
        bump="minor" if accepted and bump != "major" else bump,
    )


def _may_be_minor(released: str | None, baseline: Baseline) -> bool:
    """A version that only a tag will give is judged when that is made.

    A branch may have had its bump already, so there the step from the last release counts too.
    """
    if baseline.upcoming is None or baseline.upcoming.is_last_tag:
        return True
    last = None if baseline.is_release else highest_release(baseline.tags)
    earlier = [released, *([str(last.version)] if last else [])]
    return any(allows_additions(each, baseline.upcoming.text) for each in earlier)


def _as_forbidden(removal: Finding, reason: str) -> Finding:
    """The reason says more than the notes that it had."""
    message = removal.message.removesuffix(f" ({MINOR_REMOVAL})").replace(
        f" ({WAS_DEPRECATED})", ""
    )
    forbidden = dataclasses.replace(removal, severity=Severity.BREAKING, message=message)
    return with_note(forbidden, reason)


def read_accepted_breaks(baseline: Baseline, checkout: Checkout, checked: Checkout) -> Ledger:
    """It forgets those that the baseline already has. `checked` may be a copy of the project."""
    heading = "Breaks that are intended. `apicompat accept` writes this file."
    ledger = Ledger(checked.accepted, _TABLE, heading)
    if not ledger.entries or not baseline.is_release:
        return ledger
    then = {(entry.key(), entry.against) for entry in _entries_at(baseline, checkout)}
    # An entry from format 1 doesn't say what it was accepted against, so it may be this release.
    dated = [entry for entry in ledger.entries if entry.against not in ("", baseline.name)]
    ledger.forget([entry for entry in dated if (entry.key(), entry.against) in then])
    return ledger


def spent_entries(ledger: Ledger, changes: ReleaseChanges, baseline: Baseline) -> list[LedgerEntry]:
    """Those that no comparison with this release, or with anything after it, can need.

    A branch can't tell: what it has already taken in is still a break since the release.
    """
    if not baseline.is_release:
        return []
    own = (baseline.name, "") if baseline.is_latest else (baseline.name,)
    was_compared = matcher(changes.packages)
    unmatched = ledger.stale(changes.breaks())
    unmatched = [each for each in unmatched if changes.is_replayed or each.rule not in REPLAY_RULES]
    reverted = [entry for entry in unmatched if entry.against in own and was_compared(entry.path)]
    return [*ledger.forgotten, *reverted]


def _entries_at(baseline: Baseline, checkout: Checkout) -> list[LedgerEntry]:
    if baseline.revision is None:
        return []
    file = PastProject(baseline.revision, checkout).path_then(checkout.accepted)
    data = history.read_file(baseline.revision, file)
    if data is None:
        return []
    label = history.label_of(baseline.revision, file)
    return read_entries(parse_toml(data, label), _TABLE, label)
