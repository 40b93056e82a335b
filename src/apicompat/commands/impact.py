"""`impact`: the lines of callers' code that a change breaks, and their fixes."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from apicompat.errors import ApicompatError
from apicompat.files import replace_files, shown
from apicompat.impact.library import Library
from apicompat.impact.patch import patch_of
from apicompat.impact.survey import CallerSurvey, survey_callers
from apicompat.model.findings import BREAKING
from apicompat.outcome import Outcome, counted, tally
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.sources import find_sources
from apicompat.release.baseline import choose_sides
from apicompat.release.policy import Policy
from apicompat.sides.pairs import load_pair
from apicompat.verdicts import comparable

Mode = Literal["report", "preview", "fix"]
_UNSEEN = (
    "Not seen: objects whose class isn't plain from their file, names passed on through your own "
    "modules, getattr and other dynamic uses, and changes of types or behaviour."
)


def impact(
    old: str, new: str, paths: Sequence[Path], mode: Mode, config: Config, progress: Progress
) -> Outcome:
    files, unreadable_folders = find_sources(paths)
    before, after = load_pair(*choose_sides(old, new, config, progress), config, progress)
    library = Library(*comparable(before.api, after.api), config.renames)
    policy = Policy(dataclasses.replace(config, unstable=()))  # it breaks all the same
    survey = survey_callers(files, library, policy.apply, progress, after_fixes=mode == "fix")
    skipped = unreadable_folders | survey.skipped
    if not survey.files_read:
        name, reason = next(iter(skipped.items()))
        raise ApicompatError(f"no file could be read; {name}: {reason}")
    patch = None
    if mode == "preview":
        patch = patch_of(survey.fixed_files)
    elif mode == "fix":
        replace_files({file.path: file.after for file in survey.fixed_files})
    return Outcome(
        "impact",
        survey.findings,
        failing=[each for each in survey.findings if each.severity is BREAKING],
        skipped={**before.api.skipped, **after.api.skipped, **skipped},
        summary=[*_summary(survey, library, mode), _UNSEEN],
        patch=patch,
    )


def _summary(survey: CallerSurvey, library: Library, mode: Mode) -> list[str]:
    packages = ", ".join(sorted(library.packages))
    scope = f"{counted(survey.files_read, 'file')} read, {survey.files_importing:,} importing"
    verdict = f"{tally(survey.findings) or 'No broken uses'}; {scope} {packages}."
    if not survey.fixed_files:
        return [verdict]
    uses = sum(file.fixed_uses for file in survey.fixed_files)
    fixes = f"{counted(uses, 'use')} in {counted(len(survey.fixed_files), 'file')}"
    if mode == "fix":
        names = ", ".join(shown(file.path) for file in survey.fixed_files)
        return [f"Rewrote {fixes}: {names}.", verdict]
    if mode == "preview":
        return [verdict, f"--fix would rewrite {fixes}."]
    return [verdict, f"--fix would rewrite {fixes}; add --diff to preview."]
