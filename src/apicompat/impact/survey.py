"""Going through callers' files: the findings in each, and each file as it would be once fixed."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.files import shown
from apicompat.impact.callers import (
    TOO_DEEP,
    CallerFile,
    UnparsableError,
    UnreadableError,
    is_parsable,
    parse_caller,
    read_caller,
)
from apicompat.impact.edits import Edit, apply_edits
from apicompat.impact.library import Library
from apicompat.impact.patch import FixedFile
from apicompat.impact.suspects import Suspects
from apicompat.model.findings import Finding
from apicompat.progress import Progress

if TYPE_CHECKING:
    from apicompat.impact.uses import Use

# Gives findings the project's own severities, and drops those that it ignores.
ApplyPolicy = Callable[[Iterable[Finding]], list[Finding]]


@dataclass
class CallerSurvey:
    findings: list[Finding] = field(default_factory=list)
    fixed_files: list[FixedFile] = field(default_factory=list)  # nothing is written yet
    skipped: dict[str, str] = field(default_factory=dict)  # the reason for each file
    files_read: int = 0
    files_importing: int = 0


def survey_callers(
    files: Iterable[Path],
    library: Library,
    apply_policy: ApplyPolicy,
    progress: Progress,
    *,
    after_fixes: bool,
) -> CallerSurvey:
    """With `after_fixes`, the findings are those that remain once the files are fixed."""
    surveyor = _Surveyor(library, apply_policy, after_fixes)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))  # libcst recurses on a long sum
    gc.freeze()  # each collection would walk both APIs again
    try:
        for file in files:
            progress.working(f"reading {shown(file)}")
            surveyor.add(file)
    finally:
        progress.done()
    return surveyor.survey


class _Surveyor:
    def __init__(self, library: Library, apply_policy: ApplyPolicy, after_fixes: bool) -> None:
        self.survey = CallerSurvey()
        self._library = library
        self._suspects = Suspects(library)
        self._apply_policy = apply_policy
        self._after_fixes = after_fixes

    def add(self, path: Path) -> None:
        try:
            self._read(read_caller(path))
        except UnreadableError as error:
            self.survey.skipped[shown(path)] = str(error)
        else:
            self.survey.files_read += 1

    def _read(self, file: CallerFile) -> None:
        try:
            tree = parse_caller(file.text)
        except UnparsableError as error:
            self._search_newer_syntax(file, error)
            return
        imports = self._suspects.imports(file.text, tree)
        if not imports:
            return
        if self._suspects.may_be_affected(file.text, imports):
            self._search(file, was_parsable=True)
        self.survey.files_importing += 1

    def _search_newer_syntax(self, file: CallerFile, first_error: UnparsableError) -> None:
        """libcst knows newer syntax than this interpreter may, so it has the last word."""
        try:
            self._search(file, was_parsable=False)
        except UnparsableError:
            raise first_error from None  # Python's own message is the clearer one

    def _search(self, file: CallerFile, *, was_parsable: bool) -> None:
        uses = self._find_uses(file.path, file.text)
        text = apply_edits(file.text, _edits_of(uses))
        data = _safely_encoded(file, text, was_parsable)
        if data is None:
            self.survey.findings += [use.finding for use in uses]
            return
        fixed = FixedFile(file.path, file.data, data, sum(bool(use.fix) for use in uses))
        if self._after_fixes:
            uses = self._find_uses(file.path, text)
        self.survey.fixed_files.append(fixed)
        self.survey.findings += map(_marked_if_fixable, uses)

    def _find_uses(self, path: Path, text: str) -> list[Use]:
        from apicompat.impact.search import find_uses  # libcst is slow to import

        try:
            uses = find_uses(text, self._library)
        except RecursionError:
            raise UnreadableError(TOO_DEEP) from None
        kept = []
        for use in uses:
            for finding in self._apply_policy([use.finding]):
                kept.append(replace(use, finding=replace(finding, file=shown(path))))
        return kept


def _edits_of(uses: Iterable[Use]) -> list[Edit]:
    edits: list[Edit] = []
    for use in uses:
        edits += use.fix
    return edits


def _safely_encoded(file: CallerFile, text: str, was_parsable: bool) -> bytes | None:
    """The fixed file's bytes. None if nothing was fixed, or if the fixes would damage it."""
    if text == file.text:
        return None
    if was_parsable and not is_parsable(text):
        return None
    return file.encode(text)


def _marked_if_fixable(use: Use) -> Finding:
    if not use.fix:
        return use.finding
    return replace(use.finding, message=f"{use.finding.message} (fixable)")
