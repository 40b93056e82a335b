"""`impact`: the lines of callers' code that a change breaks, and their fixes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.git.repository import ignored_paths
from apicompat.impact.library import Library, release_in
from apicompat.impact.survey import (
    CallerSurvey,
    FileReport,
    FixedFile,
    Mode,
    patch_of,
    survey_callers,
)
from apicompat.model.findings import BREAKING, Finding, with_note
from apicompat.project.checkout import Checkout
from apicompat.release.baseline import choose_sides
from apicompat.release.policy import Policy
from apicompat.report.outcome import Outcome, counted, tally
from apicompat.sides.loading import load_pair
from apicompat.sides.verdicts import comparable
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import is_environment, replace_files, shown
from apicompat.system.progress import Progress

_UNSEEN = (
    "Not seen: objects whose class the code doesn't show, getattr and other dynamic uses, and "
    "changes of types or behaviour."
)
_NEVER_ENTERED = (".git", ".hg", "__pycache__", "node_modules", "site-packages")


def impact(
    old: str, new: str, paths: Sequence[Path], mode: Mode, checkout: Checkout, progress: Progress
) -> Outcome:
    files, unreadable_folders = _find_sources(paths)
    before, after = load_pair(
        *choose_sides(old, new, checkout, progress), checkout, progress, insides=True
    )
    release = release_in(after.version.text) if after.version else ()
    library = Library(*comparable(before.api, after.api), checkout.settings.renames, release)
    policy = Policy(checkout.with_settings(unstable=()).settings)  # it breaks all the same
    survey = survey_callers(files, library, policy.apply, mode, progress)
    skipped = unreadable_folders | survey.skipped
    if not survey.files_read:
        name, reason = next(iter(skipped.items()))
        raise ApicompatError(f"no file could be read; {name}: {reason}")
    if mode == "fix":
        write_fixes(survey.reports)
    findings = [each for report in survey.reports for each in _findings_of(report, mode)]
    return Outcome(
        "impact",
        findings,
        failing=[each for each in findings if each.severity is BREAKING],
        skipped={**before.api.skipped, **after.api.skipped, **skipped},
        summary=[*_summary(survey, findings, library, mode), _UNSEEN],
        patch=patch_of(_fixed_files(survey)) if mode == "preview" else None,
        own_errors=_errors(survey, library),
    )


def write_fixes(reports: list[FileReport]) -> None:
    """A file that has changed since it was read stays as it is now."""
    contents = {}
    for report in reports:
        if report.fixed and _is_unchanged(report.fixed):
            contents[report.path] = report.fixed.after
        elif report.fixed:
            report.fixed = None
            report.why_unfixed = "it has changed since it was read"
    replace_files(contents)


def _is_unchanged(file: FixedFile) -> bool:
    with contextlib.suppress(OSError):
        return file.path.read_bytes() == file.before
    return False


def _fixed_files(survey: CallerSurvey) -> list[FixedFile]:
    return [report.fixed for report in survey.reports if report.fixed]


def _findings_of(report: FileReport, mode: Mode) -> list[Finding]:
    if mode == "fix" and report.fixed:
        return [use.finding for use in report.uses_once_fixed]
    findings = []
    for use in report.uses:
        if use.fix and not report.why_unfixed:
            findings.append(with_note(use.finding, "fixable"))
        else:
            findings.append(use.finding)
    return findings


def _errors(survey: CallerSurvey, library: Library) -> list[str]:
    if not survey.unchecked:
        return []
    packages = " or ".join(sorted(library.packages))
    return [
        f"can't analyse {some_of(survey.unchecked)}, where {packages} may be used; "
        "mend what is skipped, or leave it out of PATH"
    ]


def _summary(
    survey: CallerSurvey, findings: list[Finding], library: Library, mode: Mode
) -> list[str]:
    packages = ", ".join(sorted(library.packages))
    scope = f"{counted(survey.files_read, 'file')} read, {survey.files_importing:,} importing"
    nothing = "Not all files were checked" if survey.unchecked else "No broken uses"
    verdict = f"{tally(findings) or nothing}; {scope} {packages}."
    left = []
    counts = {}
    for report in survey.reports:
        if report.why_unfixed:
            left.append(f"--fix leaves {shown(report.path)} alone: {report.why_unfixed}.")
        elif count := sum(bool(use.fix) for use in report.uses):
            counts[shown(report.path)] = count
    if not counts:
        return [*left, verdict]
    fixes = f"{counted(sum(counts.values()), 'use')} in {counted(len(counts), 'file')}"
    if mode == "fix":
        return [f"Rewrote {fixes}: {', '.join(counts)}.", *left, verdict]
    if mode == "preview":
        return [*left, verdict, f"--fix would rewrite {fixes}."]
    return [verdict, f"--fix would rewrite {fixes}; add --diff to preview."]


def _find_sources(paths: Sequence[Path]) -> tuple[list[Path], dict[str, str]]:
    """The files, and the reason for each folder that couldn't be listed.

    What is named is always taken. Below it, environments and git-ignored files are not.
    """
    by_real_path: dict[str, Path] = {}
    errors: list[OSError] = []
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"{shown(path)} doesn't exist")
        files = [path]
        if path.is_dir():
            files = list(_files_below(path, errors))
        for file in files:
            by_real_path.setdefault(os.path.realpath(file), file)
    if not by_real_path:
        raise ApicompatError(f"no Python files in {', '.join(map(shown, paths))}")
    unreadable = {shown(error.filename): str(error.strerror) for error in errors}
    return list(by_real_path.values()), unreadable


def _files_below(top: Path, errors: list[OSError]) -> Iterator[Path]:
    ignored = ignored_paths(top)
    for folder, folders, files in os.walk(top, onerror=errors.append):
        here = Path(folder)
        folders[:] = [name for name in sorted(folders) if _is_entered(here / name, ignored)]
        for name in sorted(files):
            file = here / name
            if name.endswith((".py", ".pyi", ".pyw")) and file not in ignored and file.is_file():
                yield file


def _is_entered(folder: Path, ignored: set[Path]) -> bool:
    if folder.name in _NEVER_ENTERED or folder in ignored:
        return False
    return not is_environment(folder)
