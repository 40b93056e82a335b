"""Going through callers' files: the findings in each, and each file as it would be once fixed."""

from __future__ import annotations

import ast
import contextlib
import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from apicompat.impact.checks.search import find_uses
from apicompat.impact.checks.uses import Use
from apicompat.impact.code.files import TOO_DEEP, CallerFile, UnreadableError, parse_caller
from apicompat.impact.code.index import Code
from apicompat.impact.code.modules import OwnModules, absolute
from apicompat.impact.code.users import find_users
from apicompat.impact.fixing.edits import RewriteError
from apicompat.impact.fixing.patch import FixedFile
from apicompat.impact.inference.names import Names
from apicompat.impact.library.lookup import Library
from apicompat.model.findings import BREAKING, Finding
from apicompat.system.files import shown
from apicompat.system.progress import Progress

Mode = Literal["report", "preview", "fix"]

# Gives findings the project's own severities, and drops those that it ignores.
ApplyPolicy = Callable[[Iterable[Finding]], list[Finding]]


@dataclass
class FileReport:
    path: Path
    uses: list[Use]
    fixed: FixedFile | None = None  # nothing is written yet
    uses_once_fixed: list[Use] = field(default_factory=list)
    why_unfixed: str | None = None  # although some of its uses have a fix


@dataclass
class CallerSurvey:
    reports: list[FileReport] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # the reason for each file
    unchecked: list[str] = field(default_factory=list)  # those of them that import the library
    files_read: int = 0
    files_importing: int = 0


def survey_callers(
    files: Sequence[Path],
    library: Library,
    apply_policy: ApplyPolicy,
    mode: Mode,
    progress: Progress,
) -> CallerSurvey:
    try:
        with _without_garbage_collection():
            return _Surveyor(files, library, apply_policy, mode).run(progress)
    finally:
        progress.done()


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Each collection would walk both APIs and every syntax tree, and find nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class _Surveyor:
    def __init__(
        self, files: Sequence[Path], library: Library, apply_policy: ApplyPolicy, mode: Mode
    ) -> None:
        self._paths = list(map(absolute, files))
        self._apply_policy = apply_policy
        self._mode = mode
        code = Code()
        self._names = Names(code, OwnModules(code, files, library.packages), library)

    def run(self, progress: Progress) -> CallerSurvey:
        modules = self._names.modules
        users = find_users(self._paths, modules, self._names.library.packages, progress)
        reaching = [path for path in self._paths if path in users.reaching and path in users.files]
        trees = {path: modules.load(path) for path in reaching}  # some checks ask of them all
        survey = CallerSurvey()
        for path, tree in trees.items():
            progress.working(f"checking {shown(path)}")
            try:
                survey.reports.append(self._report(users.files[path], tree))
            except RecursionError:
                users.unreadable[path] = TOO_DEEP
        for path in self._paths:
            if path not in users.unreadable:
                survey.files_read += 1
                survey.files_importing += path in users.importing
                continue
            survey.skipped[shown(path)] = users.unreadable[path]
            if path in users.reaching:
                survey.unchecked.append(shown(path))
        return survey

    def _report(self, file: CallerFile, tree: ast.Module) -> FileReport:
        uses = self._find_uses(tree, file.path)
        if self._mode == "report" or not any(use.fix for use in uses):
            return FileReport(file.path, uses)
        try:
            return self._fixed(file, uses)
        except (RewriteError, UnreadableError) as error:
            return FileReport(file.path, uses, why_unfixed=str(error))
        except RecursionError:
            return FileReport(file.path, uses, why_unfixed=TOO_DEEP)

    def _fixed(self, file: CallerFile, uses: list[Use]) -> FileReport:
        from apicompat.impact.fixing.rewriting import rewritten  # libcst is slow to import

        text = rewritten(file.text, [edit for use in uses for edit in use.fix])
        data = file.encode(text)
        if data is None:
            raise RewriteError("its encoding can't hold the result")
        tree = parse_caller(text)
        self._names.code.add(tree, file.path)
        remaining = self._find_uses(tree, file.path)
        if _breaks(remaining) - _breaks(use for use in uses if not use.fix):
            raise RewriteError("a use would still be broken after its fix")
        fixed = FixedFile(file.path, file.data, data)
        return FileReport(file.path, uses, fixed, remaining)

    def _find_uses(self, tree: ast.Module, path: Path) -> list[Use]:
        kept = []
        for use in find_uses(self._names, tree):
            for finding in self._apply_policy([use.finding]):
                kept.append(replace(use, finding=replace(finding, file=shown(path))))
        return kept


def _breaks(uses: Iterable[Use]) -> Counter[str]:
    return Counter(use.finding.rule for use in uses if use.finding.severity is BREAKING)
