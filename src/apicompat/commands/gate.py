"""The release gate: `check --against` and `accept`."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence

from apicompat.commands.goldens import compare_with_goldens, judge
from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.golden.store import carry_over, load
from apicompat.ledger.entries import LedgerEntry
from apicompat.ledger.file import Ledger
from apicompat.model.findings import Severity, worst_first
from apicompat.model.paths import matcher
from apicompat.outcome import Outcome, counted, tally
from apicompat.progress import Progress
from apicompat.project.config import Config, declared_version, lookup
from apicompat.project.history import Revision
from apicompat.project.packages import has_source
from apicompat.release.policy import Policy
from apicompat.release.semver import allows_breaks, needed_bump


class _SinceRelease:
    """The code, compared with the goldens that were committed at a ref."""

    def __init__(
        self,
        config: Config,
        ref: str,
        progress: Progress,
        update_command: str,
        *,
        in_hook: bool = False,
        upcoming: str | None = None,
    ) -> None:
        self.config = config
        self.revision = Revision(config, ref, upcoming)
        released = self.revision.goldens()
        self.ledger = Ledger(
            config.root / config.accepted,
            "break",
            "Breaks that are intended. `apicompat accept` writes this file.",
        )
        self.checked = compare_with_goldens(config, progress, update_command, in_hook=in_hook)
        gone = list(filter(self._is_gone, released.packages()))
        self.packages = [*self.checked.packages, *gone]
        self.old = load(released, self.packages)
        new = self.checked.api()
        unknown = [path for path in new.skipped if path not in new.modules]
        self.findings = judge(
            self.old, carry_over(self.old, new, matcher([*config.exclude, *unknown])), config
        )
        policy = Policy(config, self.old)
        self.unannounced = {
            each
            for each in self.findings
            if config.require_deprecation and policy.lacks_deprecation(each)
        }
        self.breaks = [
            each
            for each in self.findings
            if each.severity is Severity.BREAKING or each in self.unannounced
        ]

    def _is_gone(self, package: str) -> bool:
        """A package that was deleted, with its goldens or its place in `packages`."""
        if not self.checked.folder.of_packages([package]):
            return True
        listed = lookup(self.config.pyproject, "tool", "apicompat", "packages")
        return (
            listed == list(self.config.packages)
            and package not in self.checked.packages
            and self.config.search_paths != ()
            and not has_source(self.config, package)
        )

    def stale(self) -> list[LedgerEntry]:
        is_checked = matcher(self.packages)
        return [entry for entry in self.ledger.stale(self.breaks) if is_checked(entry.path)]


def check_against(
    config: Config,
    ref: str,
    release_version: str | None,
    progress: Progress,
    command: Callable[[str], str],
    *,
    in_hook: bool = False,
) -> Outcome:
    """`command` gives another verb's command line, for the advice."""
    since = _SinceRelease(
        config, ref, progress, command("update"), in_hook=in_hook, upcoming=release_version
    )
    name, drift = since.revision.name, since.checked.outcome
    released, version = (
        since.revision.version(),
        release_version or declared_version(config.pyproject),
    )
    is_bumped = allows_breaks(released, version)
    accepted = {each for each in since.breaks if since.ledger.lists(each)}
    unannounced = since.unannounced - accepted
    findings = [
        dataclasses.replace(
            each,
            severity=Severity.BREAKING,
            message=f"{each.message} (it was not deprecated at {name})",
        )
        if each in unannounced
        else each
        for each in since.findings
        if each not in accepted
    ]
    breaking = [each for each in findings if each.severity is Severity.BREAKING]
    unchanged = set(since.findings)
    blocking = [each for each in breaking if not is_bumped or each not in unchanged]
    bump = needed_bump(
        [*findings, *(dataclasses.replace(each, severity=Severity.WARNING) for each in accepted)],
        released,
    )
    counts = ", ".join(
        filter(None, [tally(findings), f"{len(accepted)} accepted" if accepted else ""])
    )
    summary = [
        f"Since {name}: {counts}: needs a {bump} release." if counts else f"No change since {name}."
    ]
    if not counts and since.revision.is_head():
        summary.append(f"{name} is the current commit; to check that release, name the one before.")
    accept = f"`{command('accept')} --against {ref} --reason TEXT`"
    if unannounced:
        summary.append(
            f"require-deprecation is set: deprecate for a release before removing, or run {accept}."
        )
    elif breaking and is_bumped:
        summary.append(f"Going from {released} to {version} allows breaking changes.")
    if len(breaking) > len(unannounced) and not is_bumped:
        summary.append(
            f"{_version_advice(released, version, name)} Or, if the breaks are intended in this "
            f"release, run {accept}."
        )
    summary += _stale_lines(
        since.stale(), since.ledger, "no longer matches; `apicompat accept` prunes it"
    )
    summary += ["The goldens differ from the code.", drift.summary[-1]] if drift.failing else []
    drifted = [
        dataclasses.replace(each, message=f"{each.message} (accepted, but not yet in the goldens)")
        if each in accepted
        else each
        for each in drift.findings
        if each not in unchanged or each in accepted
    ]
    return Outcome(
        "check",
        worst_first([*findings, *drifted]),
        [*blocking, *drift.failing, *(drifted if drift.failing else ())],
        bump,
        drift.skipped,
        summary,
        accepted=worst_first(list(accepted)),
    )


def _version_advice(released: str | None, version: str | None, ref: str) -> str:
    if released is None:
        return f"The version at {ref} is unknown, so no bump counts; compare with a version tag."
    if version is None:
        return (
            "The project's version is dynamic: give the one being released with --release-version."
        )
    if released == version:
        return f"The version is still {version}: undo the breaks, or bump it."
    return f"Going from {released} to {version} allows no breaks: undo them, or bump the version."


def accept(
    config: Config, ref: str, reason: str, progress: Progress, update_command: str
) -> Outcome:
    if not reason.strip():
        raise ApicompatError("--reason must say why the breaks are intended")
    since = _SinceRelease(config, ref, progress, update_command)
    fresh = [each for each in since.breaks if not since.ledger.lists(each)]
    pruned = since.stale()
    label = shown(since.ledger.file)
    summary = _stale_lines(pruned, since.ledger, "no longer matches, and was pruned")
    if fresh or pruned:
        since.ledger.write(since.breaks, reason=reason.strip(), drop=pruned)
        summary.append(
            f"Accepted {counted(len(fresh), 'break')} since {since.revision.name}. Commit {label}."
        )
    else:
        summary.append(f"No new break since {since.revision.name}; nothing was written.")
    return Outcome("accept", fresh, skipped=since.checked.outcome.skipped, summary=summary)


def _stale_lines(entries: Sequence[LedgerEntry], where: Ledger, fate: str) -> list[str]:
    return [
        f"{shown(where.file)}: the entry for {entry.path} ({entry.change}) {fate}."
        for entry in entries
    ]
