"""`docs`: docstrings, the API reference, and the baseline of old debts."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.docs.docstrings import check_docstrings
from apicompat.docs.listing.coverage import Coverage, sphinx_page
from apicompat.docs.listing.names import ListedName
from apicompat.docs.listing.reading import names_in_module_docstrings, read_listing
from apicompat.docs.rules import DOCSTRING_MISSING, LISTING_ENTRY_MISSING, LISTING_ENTRY_UNRESOLVED
from apicompat.model.findings import ERROR, Finding, paths_of
from apicompat.model.paths import matcher, within, within_any
from apicompat.project.checkout import Checkout
from apicompat.project.packages import choose_packages
from apicompat.project.settings import Settings
from apicompat.release.ledger import Ledger, LedgerEntry
from apicompat.release.policy import Policy
from apicompat.release.promises import todays_promises
from apicompat.report.outcome import Outcome, counted, tally, with_short_files
from apicompat.resolve.view import View
from apicompat.sides.snapshots import Snapshot, load_live_code, take_snapshot
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress

_BASELINE_HEADING = "Known faults in the docs. `apicompat docs --update-baseline` writes this file."
_LISTING_RULES = (LISTING_ENTRY_MISSING.id, LISTING_ENTRY_UNRESOLVED.id)


def check_docs(checkout: Checkout, progress: Progress, *, update_baseline: bool) -> Outcome:
    packages = choose_packages(checkout)
    baseline = Ledger(checkout.root / checkout.settings.docs_baseline, "finding", _BASELINE_HEADING)
    listing = read_listing(checkout.settings.listing, packages)
    snapshot = _inspect(checkout, packages, listing, progress)
    listing += names_in_module_docstrings(listing, snapshot.docstrings, packages)
    findings = _find_faults(checkout.settings, packages, listing, snapshot, baseline)
    stale = _stale_entries(baseline.stale(findings), checkout.settings, packages, snapshot)
    if update_baseline:
        baseline.write(findings, drop=stale)
        recorded = f"Recorded {counted(len(findings), 'finding')} in {shown(baseline.file)}"
        return Outcome("docs", skipped=snapshot.skipped, summary=[f"{recorded}; commit it."])
    fresh = [each for each in findings if not baseline.lists(each)]
    errors = [each for each in fresh if each.severity is ERROR]
    summary = [
        f"{tally(fresh) or 'No findings'} in {_scope(snapshot, listing)}.",
        *_about_baseline(baseline, len(findings) - len(fresh), len(stale), bool(errors)),
    ]
    return Outcome("docs", fresh, failing=errors, skipped=snapshot.skipped, summary=summary)


def listing_page(checkout: Checkout, module: str, progress: Progress) -> str:
    try:
        packages = [each for each in choose_packages(checkout) if within(module, each)]
    except ApicompatError:
        packages = []
    snapshot = _inspect(checkout, packages or [module.partition(".")[0]], [], progress)
    return sphinx_page(View(snapshot.api), snapshot.docstrings, module)


def unpromised_names(checkout: Checkout, progress: Progress) -> str:
    """One to a line. If there are none, a note says why."""
    api = load_live_code(choose_packages(checkout), checkout, progress).api
    promises = todays_promises(api, checkout)
    names = sorted(path for path, is_promised in promises.names() if not is_promised)
    if not names:
        progress.note(promises.share())
    return "".join(f"{name}\n" for name in names)


def _inspect(
    checkout: Checkout, packages: Sequence[str], listing: Sequence[ListedName], progress: Progress
) -> Snapshot:
    candidates: set[str] = set()
    for listed in listing:
        candidates.update(listed.candidates)
    is_excluded = matcher(checkout.settings.exclude)
    names = [name for name in sorted(candidates) if not is_excluded(name)]
    # Whatever the goldens' dialect, only the default one knows what is public.
    checkout = checkout.with_settings(dialect="apicompat")
    if checkout.settings.public == "listing":  # or nothing could ever be missing from it
        checkout = checkout.with_settings(public="modules")
    return take_snapshot(
        checkout,
        packages,
        progress,
        docstrings=True,
        resolve=names,
        skip_any=not checkout.settings.no_skip,
    )


def _find_faults(
    settings: Settings,
    packages: Sequence[str],
    listing: Sequence[ListedName],
    snapshot: Snapshot,
    baseline: Ledger,
) -> list[Finding]:
    view = View(snapshot.api)
    coverage = Coverage(view, snapshot.docstrings, packages)
    for listed in listing:
        coverage.add(listed)
    findings = []
    for finding in check_docstrings(view, snapshot.docstrings, settings.docstring_style):
        # A debt that is on record stays there, for as long as it is one.
        if not listing or _would_show(finding, coverage) or baseline.lists(finding):
            findings.append(finding)
    findings += coverage.findings(matcher([*settings.exclude, *snapshot.skipped]))
    return with_short_files(Policy(settings).apply(findings))


def _would_show(finding: Finding, coverage: Coverage) -> bool:
    """A docstring is missing only where the API reference would show it."""
    if finding.rule != DOCSTRING_MISSING.id:
        return True
    return any(map(coverage.covers, paths_of(finding)))


def _stale_entries(
    unmatched: Sequence[LedgerEntry],
    settings: Settings,
    packages: Sequence[str],
    snapshot: Snapshot,
) -> list[LedgerEntry]:
    """An entry about something that this run didn't look at is not stale."""
    is_ignored = matcher([*settings.exclude, *snapshot.skipped])
    stale = []
    for entry in unmatched:
        if entry.rule in _LISTING_RULES and not settings.listing:
            continue
        if within_any(entry.path, packages) and not is_ignored(entry.path):
            stale.append(entry)
    return stale


def _scope(snapshot: Snapshot, listing: Sequence[ListedName]) -> str:
    docstrings = snapshot.docstrings
    objects = counted(len(docstrings.modules) + len(docstrings.objects), "object")
    if listing:
        return f"{objects} and {len(listing):,} listed names"
    return objects


def _about_baseline(baseline: Ledger, excused: int, stale: int, has_errors: bool) -> list[str]:
    label = shown(baseline.file)
    lines = []
    if excused:
        lines.append(f"{counted(excused, 'finding')} more in {label}.")
    if stale:
        lines.append(
            f"{stale:,} in {label} no longer occur; `apicompat docs --update-baseline` drops them."
        )
    elif has_errors and not baseline.entries:
        lines.append("To fail on new ones only, run `apicompat docs --update-baseline`.")
    return lines
