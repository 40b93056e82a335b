"""`update`: write the goldens from the code, and say what changed."""

from __future__ import annotations

from apicompat.model.findings import Finding
from apicompat.project.checkout import Checkout
from apicompat.release.semver import needed_bump
from apicompat.report.outcome import Outcome, counted, excused_lines, with_short_files
from apicompat.sides.drift import GoldensUpdate, update_goldens
from apicompat.system.progress import Progress


def update(checkout: Checkout, progress: Progress) -> Outcome:
    return describe_update(update_goldens(checkout, progress))


def describe_update(done: GoldensUpdate) -> Outcome:
    findings = _findings(done)
    code = done.tree.code
    bump = needed_bump(findings, code.version)
    return Outcome(
        "update", findings, [], bump, code.skipped, [*excused_lines(findings), *_summary(done)]
    )


def _findings(done: GoldensUpdate) -> list[Finding]:
    had_goldens = bool(done.drift.old.namespaces())
    if not had_goldens or not done.drift.changes.names():
        return []
    from apicompat.release.changes import judge_drift
    from apicompat.release.policy import with_period_unchecked

    checkout = done.tree.checkout
    findings = judge_drift(done.drift, checkout)
    return with_short_files(with_period_unchecked(findings, checkout.settings))


def _summary(done: GoldensUpdate) -> list[str]:
    folder = done.tree.folder.label
    code = done.tree.code.label
    lines = [f"Repaired {folder}/{name}." for name in done.drift.malformed]
    if done.wrote_anything:
        lines.append(f"Updated {folder}/ from {code}: {_what_was_written(done)}.")
    else:
        lines.append(f"{folder}/ is up to date with {code}.")
    return lines


def _what_was_written(done: GoldensUpdate) -> str:
    changes = done.drift.changes
    added = changes.write.keys() - done.tree.folder.files.keys()
    counts = {
        "added": len(added),
        "changed": len(changes.write) - len(added),
        "removed": len(changes.delete),
    }
    parts = [f"{counted(count, 'golden')} {verb}" for verb, count in counts.items() if count]
    return ", ".join(parts) or "manifest rewritten"
