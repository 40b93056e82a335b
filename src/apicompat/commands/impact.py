"""`impact`: the lines of callers' code that a change breaks, and their fixes."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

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
from apicompat.project.metadata_files import normalized
from apicompat.project.tables import string
from apicompat.release.baseline import choose_sides
from apicompat.release.policy import Policy
from apicompat.report.outcome import Outcome, counted, named_from, tally, with_files_renamed
from apicompat.sides.callers import Dependent, fetch_dependents, find_sources
from apicompat.sides.loading import Side, load_pair
from apicompat.sides.verdicts import comparable
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import replace_files, scratch_folder, shown
from apicompat.system.progress import Progress

_UNSEEN = (
    "Not seen: objects whose class the code doesn't show, getattr and other dynamic uses, and "
    "changes of types or behaviour."
)


def impact(
    old: str, new: str, paths: Sequence[Path], mode: Mode, checkout: Checkout, progress: Progress
) -> Outcome:
    """The `dependents` key is about this project, so it holds only where no PATH is named."""
    settings = checkout.settings
    has_dependents = "dependents" in settings.from_flags or (settings.dependents and not paths)
    if not paths and not has_dependents:
        raise ApicompatError("name the callers: a PATH, --dependent NAME, or the key `dependents`")
    if not paths and mode != "report":
        raise ApicompatError("--fix rewrites the files in PATH, and never a dependent's")
    files, unreadable_folders = find_sources(paths) if paths else ([], {})
    before, after = load_pair(
        *choose_sides(old, new, checkout, progress), checkout, progress, insides=True
    )
    release = release_in(after.version.text) if after.version else ()
    library = Library(*comparable(before.api, after.api), settings.renames, release)
    policy = Policy(checkout.with_settings(unstable=()).settings)  # it breaks all the same
    outcome = Outcome("impact", summary=[_UNSEEN])
    if paths:
        survey = survey_callers(files, library, policy.apply, mode, progress)
        survey.skipped = unreadable_folders | survey.skipped
        outcome = _of_own_files(survey, library, mode)
    if has_dependents:
        outcome = _with_dependents(outcome, library, after, policy, checkout, progress)
    return dataclasses.replace(
        outcome,
        failing=[each for each in outcome.findings if each.severity is BREAKING],
        skipped={**before.api.skipped, **after.api.skipped, **outcome.skipped},
    )


def _of_own_files(survey: CallerSurvey, library: Library, mode: Mode) -> Outcome:
    if not survey.files_read:
        name, reason = next(iter(survey.skipped.items()))
        raise ApicompatError(f"no file could be read; {name}: {reason}")
    if mode == "fix":
        write_fixes(survey.reports)
    findings = [each for report in survey.reports for each in _findings_of(report, mode)]
    fixed = [report.fixed for report in survey.reports if report.fixed]
    return Outcome(
        "impact",
        findings,
        skipped=survey.skipped,
        summary=[*_summary(survey, findings, library, mode), _UNSEEN],
        patch=patch_of(fixed) if mode == "preview" else None,
        own_errors=_errors(survey, library),
    )


def _with_dependents(
    outcome: Outcome,
    library: Library,
    new: Side,
    policy: Policy,
    checkout: Checkout,
    progress: Progress,
) -> Outcome:
    findings: dict[str, list[Finding]] = {}
    lines, entries = [], []
    with scratch_folder() as scratch:
        dependents, skipped = fetch_dependents(scratch, checkout, progress)
        for each in dependents:
            progress.working(f"reading {each.label}")
            survey = survey_callers(each.files, library, policy.apply, "report", Progress())
            rename = functools.partial(_file_of_dependent, each)
            own = [use.finding for report in survey.reports for use in report.uses]
            findings[each.label] = with_files_renamed(own, rename)
            skipped |= {rename(file): survey.skipped[file] for file in survey.unchecked}
            excluding = _requirement_excluding(each, new, library)
            lines.append(f"{each.label}: {_verdict(survey, own, library)}")
            if excluding and new.version:
                lines[-1] += f" It requires {excluding}, which excludes {new.version.text}."
            entries.append({"name": each.name, "version": each.version, "excluded_by": excluding})
    progress.done()
    breaks = _breaks_in(findings)
    return dataclasses.replace(
        outcome,
        findings=[*outcome.findings, *itertools.chain.from_iterable(findings.values())],
        skipped={**outcome.skipped, **skipped},
        summary=[*outcome.summary[:-1], *lines, _UNSEEN, *_table_of(breaks)],
        answer={"dependents": entries, "breaks": breaks},
    )


def _file_of_dependent(dependent: Dependent, file: str) -> str:
    return f"{dependent.label}/{named_from(dependent.folder, file)}"


def _requirement_excluding(dependent: Dependent, new: Side, library: Library) -> str | None:
    name = string(new.contents.table.get("name")) if new.contents else ""
    names = set(map(normalized, [name] if name else library.packages))
    own = [each for each in dependent.requirements if normalized(each.name) in names]
    own = [each for each in own if "extra" not in str(each.marker)] or own
    with contextlib.suppress(ValueError):  # the version is not well formed
        if own and new.version:
            if not any(each.specifier.contains(new.version.text, True) for each in own):
                return f"{own[0].name}{own[0].specifier}"
    return None


def _breaks_in(findings: Mapping[str, Sequence[Finding]]) -> list[dict[str, Any]]:
    """Those that hit the most come first. The findings go by their dependents."""
    places: dict[tuple[str, str], dict[str, set[object]]] = {}
    for label, own in findings.items():
        for each in (each for each in own if each.severity is BREAKING):
            by_dependent = places.setdefault((each.path, each.rule), {})
            by_dependent.setdefault(label, set()).add((each.file, each.line))
    breaks: list[dict[str, Any]] = [
        {"path": path, "rule": rule, "dependents": list(hit), "lines": sum(map(len, hit.values()))}
        for (path, rule), hit in sorted(places.items())
    ]
    return sorted(breaks, key=lambda each: (-len(each["dependents"]), -each["lines"]))


def _table_of(breaks: Sequence[Mapping[str, Any]]) -> list[str]:
    """Each row reads alone too, for the formats that keep no columns."""
    rows = [
        (
            f"{each['path']} [{each['rule']}]",
            counted(len(each["dependents"]), "dependent"),
            counted(each["lines"], "line"),
        )
        for each in breaks
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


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


def _verdict(survey: CallerSurvey, findings: list[Finding], library: Library) -> str:
    packages = ", ".join(sorted(library.packages))
    scope = f"{counted(survey.files_read, 'file')} read, {survey.files_importing:,} importing"
    nothing = "Not all files were checked" if survey.unchecked else "No broken uses"
    return f"{tally(findings) or nothing}; {scope} {packages}."


def _summary(
    survey: CallerSurvey, findings: list[Finding], library: Library, mode: Mode
) -> list[str]:
    verdict = _verdict(survey, findings, library)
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
