"""The gate's decision: which changes since a release stand in the way of the next one."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence, Set
from dataclasses import dataclass

from apicompat.ledger.file import Ledger
from apicompat.model.findings import Finding, Severity, worst_first
from apicompat.project.versions import StatedVersion
from apicompat.release.semver import Bump, allows_additions, allows_breaks, needed_bump


@dataclass(frozen=True)
class ReleaseChanges:
    """How the code differs from a release."""

    packages: Sequence[str]  # those that were compared
    findings: Sequence[Finding]
    unannounced: Set[Finding] = frozenset()  # removals that `require-deprecation` forbids
    needing_minor: Set[Finding] = frozenset()  # no breaks, but too much for a patch release
    unusable: Set[Finding] = frozenset()  # nothing can be had of a package, which no bump allows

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
    changes: ReleaseChanges,
    ledger: Ledger,
    released: StatedVersion | None,
    upcoming: StatedVersion | None,
) -> GateVerdict:
    old_version = released.text if released else None
    new_version = upcoming.text if upcoming else None
    is_bumped = allows_breaks(old_version, new_version)
    is_minor = allows_additions(old_version, new_version)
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
            finding = dataclasses.replace(finding, severity=Severity.BREAKING)
            unannounced.add(finding)
            blocking.append(finding)
        elif lacks_breaking_bump or lacks_minor_bump:
            blocking.append(finding)
        findings.append(finding)
    # An accepted break is still a change, but no longer one that needs the biggest bump.
    softened = [dataclasses.replace(each, severity=Severity.WARNING) for each in accepted]
    return GateVerdict(
        released=old_version,
        upcoming=new_version,
        is_bumped=is_bumped,
        findings=findings,
        accepted=worst_first(accepted),
        unannounced=unannounced,
        blocking=blocking,
        bump=needed_bump([*findings, *softened], released),
    )
