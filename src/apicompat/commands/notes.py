"""`notes`: release notes for the changes since the last release."""

from __future__ import annotations

import functools

from apicompat.commands.check_against import compared_sides
from apicompat.project.checkout import Checkout
from apicompat.release.baseline import choose_baseline
from apicompat.release.deprecations import Advice, Use, advice_on, is_deprecated
from apicompat.release.gate import compare_with_release
from apicompat.release.notes import is_doubtful, is_for_users, notes_of
from apicompat.report.outcome import Outcome
from apicompat.report.replay import replay_lines
from apicompat.resolve.view import View
from apicompat.sides.kinds import ProjectFolder, Wanted
from apicompat.sides.loading import load_side
from apicompat.system.errors import some_of
from apicompat.system.progress import Progress


def notes(checkout: Checkout, progress: Progress, against: str) -> Outcome:
    baseline = choose_baseline(against, checkout, progress)
    since = compare_with_release(baseline, checkout, progress)
    old, new = View(since.released.api), View(since.checked.api)

    @functools.cache
    def with_insides(is_todays: bool) -> View:
        """Only a deprecation is worth another import."""
        side = ProjectFolder(checkout.root) if is_todays else baseline.side
        known = (new if is_todays else old).api.modules
        wanted = Wanted(lambda packages: [each for each in packages if each in known], True)
        return View(load_side(side, wanted, checkout, progress).api)

    def advise(use: Use, is_there: bool) -> Advice:
        view = with_insides(is_there) if is_there or is_deprecated(use, old) else old
        return advice_on(use, view, new, checkout.settings.renames)

    changes = since.changes
    findings = [each for each in changes.findings if is_for_users(each, changes.is_promised)]
    doubtful = set(filter(is_doubtful, findings))
    told = [each for each in findings if each not in doubtful and each not in changes.unusable]
    reasons = {each: since.ledger.reason_for(each) for each in since.verdict.accepted}
    written = notes_of(told, reasons, old, new, advise)
    summary = [] if written else [f"Nothing that users rely on has changed since {baseline.name}."]
    if paths := sorted({each.path for each in doubtful}):
        summary.append(
            f"Left out, since it can't be told whether users are affected: {some_of(paths)}."
        )
    if since.skipped:
        summary.append(f"Not imported, so perhaps not complete: {some_of(list(since.skipped))}.")
    summary += replay_lines(since.replayed)
    return Outcome(
        "notes",
        bump=since.verdict.bump,
        skipped=since.skipped,
        summary=summary,
        sides=compared_sides(since),
        answer={"notes": written},
    )
