"""`docs`: docstrings, the API reference, and the baseline of old debts."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.docs.listing import in_module_docstring, read_listing
from apicompat.docs.reference import Reference
from apicompat.docs.subjects import Subjects
from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.ledger.file import Ledger
from apicompat.model.findings import Severity
from apicompat.model.paths import matcher, within
from apicompat.outcome import Outcome, counted, tally, with_short_files
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.packages import choose_packages
from apicompat.release.policy import Policy
from apicompat.resolve.view import View
from apicompat.sides.live.snapshot import Snapshot, take_snapshot


def _inspect(
    config: Config, packages: Sequence[str], names: Sequence[str], progress: Progress
) -> tuple[Snapshot, Subjects]:
    # Whatever the goldens' dialect, only the default one knows what is public.
    snapshot = take_snapshot(
        dataclasses.replace(config, dialect="apicompat"),
        packages,
        progress,
        docstrings=True,
        resolve=list(names),
    )
    return snapshot, Subjects(View(snapshot.api), snapshot.docstrings, config.docstring_style)


def check_docs(config: Config, progress: Progress, *, update_baseline: bool) -> Outcome:
    packages = choose_packages(config)
    baseline = Ledger(
        config.root / config.docs_baseline,
        "finding",
        "Known faults in the docs. `apicompat docs --update-baseline` writes this file.",
    )
    entries = read_listing(config.listing, packages)
    excluded = matcher(config.exclude)
    names = sorted({name for entry in entries for name in entry.candidates if not excluded(name)})
    snapshot, subjects = _inspect(config, packages, names, progress)
    for page in [each for each in entries if each.is_page and each.is_required]:
        if (docstring := snapshot.docstrings.modules.get(page.name)) and docstring.text:
            entries += in_module_docstring(page, docstring.text, packages)
    is_ignored = matcher([*config.exclude, *snapshot.skipped])
    reference = Reference(subjects.view, subjects.is_hidden)
    found = [
        *subjects.findings(),
        *reference.check(entries, packages, snapshot.docstrings.resolved, is_ignored),
    ]
    findings = with_short_files(Policy(config).apply(found))
    # An entry about something that this run didn't look at is not stale.
    stale = [
        entry
        for entry in baseline.stale(findings)
        if any(within(entry.path, each) for each in packages)
        and not is_ignored(entry.path)
        and (config.listing or not entry.rule.startswith("listing-"))
    ]
    label = shown(baseline.file)
    if update_baseline:
        baseline.write(findings, drop=stale)
        return Outcome(
            "docs",
            skipped=snapshot.skipped,
            summary=[f"Recorded {counted(len(findings), 'finding')} in {label}; commit it."],
        )
    fresh = [each for each in findings if not baseline.lists(each)]
    errors = [each for each in fresh if each.severity is Severity.ERROR]
    count = len(snapshot.docstrings.modules) + len(snapshot.docstrings.objects)
    scope = counted(count, "object") + (f" and {len(entries):,} listed names" if entries else "")
    summary = [f"{tally(fresh) or 'No findings'} in {scope}."]
    if len(fresh) < len(findings):
        summary.append(f"{counted(len(findings) - len(fresh), 'finding')} more in {label}.")
    if stale:
        summary.append(
            f"{len(stale):,} in {label} no longer occur; `apicompat docs --update-baseline` "
            "drops them."
        )
    elif errors and not baseline.entries:
        summary.append("To fail on new ones only, run `apicompat docs --update-baseline`.")
    return Outcome("docs", fresh, errors, None, snapshot.skipped, summary)


def listing_page(config: Config, module: str, progress: Progress) -> str:
    try:
        packages = [each for each in choose_packages(config) if within(module, each)]
    except ApicompatError:
        packages = []
    _, subjects = _inspect(config, packages or [module.partition(".")[0]], [], progress)
    return Reference(subjects.view, subjects.is_hidden).page(module)
