"""Going through callers' files: the findings in each, and each file as it would be once fixed."""

from __future__ import annotations

import ast
import contextlib
import difflib
import gc
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from apicompat.impact import rules
from apicompat.impact.callers import Callers
from apicompat.impact.checks.calls import arguments_of, check_call, check_decorators, parameters_fed
from apicompat.impact.checks.guards import with_guards
from apicompat.impact.checks.guesses import guess_at_attribute
from apicompat.impact.checks.lookups import (
    check_attribute,
    check_import,
    check_import_from,
    check_operator,
    check_variable,
)
from apicompat.impact.checks.subclasses import check_completeness, check_overrides
from apicompat.impact.checks.uses import Use, Uses
from apicompat.impact.codebase import (
    TOO_DEEP,
    CallerFile,
    OwnModules,
    UnreadableError,
    Users,
    find_users,
    parse_caller,
)
from apicompat.impact.fixes import Edit, RewriteError
from apicompat.impact.index import Code, end_of, start_of
from apicompat.impact.inference import lineage_of, meaning_of, member_of
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass
from apicompat.impact.notebooks import place_in
from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, Finding
from apicompat.system.files import shown
from apicompat.system.progress import Progress

Mode = Literal["report", "preview", "fix"]

# Gives findings the project's own severities, and drops those that it ignores.
ApplyPolicy = Callable[[Iterable[Finding]], list[Finding]]

_CHECKS: dict[type, list[Callable[[Callers, Any, Uses], None]]] = {
    ast.Import: [check_import],
    ast.ImportFrom: [check_import_from],
    ast.Name: [check_variable, check_operator],
    ast.Attribute: [check_attribute, guess_at_attribute, check_operator],
    ast.Call: [check_call, check_operator],
    ast.FunctionDef: [check_decorators],
    ast.AsyncFunctionDef: [check_decorators],
    ast.ClassDef: [check_decorators, check_completeness, check_overrides],
}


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
    paths = [Path(os.path.abspath(file)) for file in files]
    gc.disable()  # each collection would walk both APIs and every syntax tree, and find nothing
    try:
        return _survey(paths, library, apply_policy, mode, progress)
    finally:
        gc.freeze()
        gc.enable()
        progress.done()


def _load(
    paths: Sequence[Path], library: Library, progress: Progress
) -> tuple[Callers, Users, dict[Path, ast.Module]]:
    """The trees are those of the files that can reach the library. Some checks ask of them all."""
    code = Code()
    modules = OwnModules(code, paths, library.packages)
    users = find_users(paths, modules, library.packages, progress)
    reaching = [path for path in paths if path in users.reaching and path in users.files]
    return Callers(code, modules, library), users, {path: modules.load(path) for path in reaching}


def names_used(files: Sequence[Path], api: Api) -> set[str]:
    """The library's paths that the files use, and as `path(name)` the parameters that they pass.

    Each is there as the files spell it, and as the API does.
    """
    library = Library(api, api, {})
    callers, _, trees = _load(files, library, Progress())
    names: set[str] = set()
    for tree in trees.values():
        for node in callers.code.nodes_of(tree):
            with contextlib.suppress(RecursionError):
                for used in _used_at(callers, node):
                    parameters = _parameters_passed(callers, node, used)
                    for path in {used.path, library.home_of(used, library.old) or used.path}:
                        names.update([path, *(f"{path}({each})" for each in parameters)])
    return names


def _used_at(callers: Callers, node: ast.AST) -> list[LibraryObject]:
    meanings: list[Meaning] = []
    if isinstance(node, ast.ClassDef):  # an override relies on the method's being called
        for base in lineage_of(callers, OwnClass(node)):
            if isinstance(base, LibraryObject):
                names = callers.code.bindings[node]
                meanings += [callers.library.member(base, name) for name in names]
    elif isinstance(node, ast.alias | ast.Attribute | ast.Name):
        meaning = meaning_of(callers, node)
        if isinstance(node, ast.Attribute) and not isinstance(meaning, LibraryObject):
            meaning = member_of(callers, meaning_of(callers, node.value), node.attr)
        meanings.append(meaning)
    return [each for each in meanings if isinstance(each, LibraryObject)]


def _parameters_passed(callers: Callers, node: ast.AST, used: LibraryObject) -> list[str]:
    call = callers.code.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node:
        return []
    fed = parameters_fed(callers.library, used, arguments_of(call))
    return [each.name for each in fed.values()]


def _survey(
    paths: list[Path], library: Library, apply_policy: ApplyPolicy, mode: Mode, progress: Progress
) -> CallerSurvey:
    callers, users, trees = _load(paths, library, progress)
    survey = CallerSurvey()
    for path, tree in trees.items():
        progress.working(f"checking {shown(path)}")
        file = users.files[path]
        try:
            report = FileReport(path, _find_uses(callers, tree, apply_policy))
        except RecursionError:
            users.unreadable[path] = TOO_DEEP
            continue
        if mode != "report" and any(use.fix for use in report.uses):
            report = _with_fixes(callers, file, report.uses, apply_policy)
        report.uses = _in_cells(report.uses, file, file.text)
        survey.reports.append(report)
        for number in file.notebook.unparsed if file.notebook else ():
            survey.skipped[f"{shown(path)}, cell {number}"] = "it is not valid Python"
    for path in paths:
        if path not in users.unreadable:
            survey.files_read += 1
            survey.files_importing += path in users.importing
            continue
        survey.skipped[shown(path)] = users.unreadable[path]
        if path in users.reaching:
            survey.unchecked.append(shown(path))
    return survey


def _with_fixes(
    callers: Callers, file: CallerFile, uses: list[Use], apply_policy: ApplyPolicy
) -> FileReport:
    from apicompat.impact.codemod import rewritten  # libcst is slow to import

    try:
        text = rewritten(file.text, [edit for use in uses for edit in use.fix])
        data = file.encode(text)
        if data is None:
            raise RewriteError("its encoding can't hold the result")
        tree = parse_caller(text)
        callers.code.add(tree, file.path)
        remaining = _find_uses(callers, tree, apply_policy)
    except (RewriteError, UnreadableError) as error:
        return FileReport(file.path, uses, why_unfixed=str(error))
    except RecursionError:
        return FileReport(file.path, uses, why_unfixed=TOO_DEEP)
    if _breaks(remaining) - _breaks(use for use in uses if not use.fix):
        return FileReport(file.path, uses, why_unfixed="a use would still be broken after its fix")
    fixed = FixedFile(file.path, file.data, data)
    return FileReport(file.path, uses, fixed, _in_cells(remaining, file, text))


def _in_cells(uses: list[Use], file: CallerFile, text: str) -> list[Use]:
    """For a notebook, with each line counted from the start of its cell."""
    placed = []
    for use in uses if file.notebook else ():
        cell, line = place_in(text, use.finding.line or 1)
        placed.append(replace(use, finding=replace(use.finding, cell=cell, line=line)))
    return placed or uses


def _breaks(uses: Iterable[Use]) -> Counter[str]:
    return Counter(use.finding.rule for use in uses if use.finding.severity is BREAKING)


# One file


def _find_uses(callers: Callers, module: ast.Module, apply_policy: ApplyPolicy) -> list[Use]:
    """In the order of the file's lines, with one finding for each cause on a line."""
    uses = Uses()
    nodes = callers.code.nodes_of(module)
    for node in nodes:
        for check in _CHECKS.get(type(node), ()):
            check(callers, node, uses)
    if any(use.is_a_guess for use in uses) and not _names_the_library(callers, nodes):
        uses = Uses(use for use in uses if not use.is_a_guess)
    path = callers.code.paths[module]
    weighed = uses if path.suffix == ".pyi" else with_guards(callers, uses)
    kept = []
    for use in _one_for_each_cause(_without_half_fixes(weighed)):
        for finding in apply_policy([use.finding]):
            kept.append(replace(use, finding=replace(finding, file=shown(path))))
    return kept


def _names_the_library(callers: Callers, nodes: list[ast.AST]) -> bool:
    variables = (each for each in nodes if isinstance(each, ast.Name | ast.alias))
    return any(isinstance(meaning_of(callers, each), LibraryObject) for each in variables)


def _without_half_fixes(uses: list[Use]) -> list[Use]:
    """A name stays if a call of it can't be fixed: once renamed, the next run might pass it."""
    rejected = [use for use in uses if use.finding.rule == rules.CALL_REJECTED.id]
    unfixable = {use.finding.path for use in rejected if not use.fix}
    withheld: set[Edit] = set()
    for use in uses:
        if use.finding.rule == rules.USE_REMOVED.id and use.finding.path in unfixable:
            withheld.update(use.fix)
    return [use if withheld.isdisjoint(use.fix) else replace(use, fix=()) for use in uses]


def _one_for_each_cause(uses: list[Use]) -> list[Use]:
    merged: dict[tuple[Finding, bool], Use] = {}
    for use in sorted(uses, key=lambda each: (_line_of(each.node), end_of(each.node))):
        finding = replace(use.finding, line=_line_of(use.node))
        key = finding, bool(use.fix)
        earlier = merged[key].fix if key in merged else ()
        merged[key] = replace(use, finding=finding, fix=earlier + use.fix)
    return list(merged.values())


def _line_of(node: ast.AST) -> int:
    """In a chain of calls over several lines, each is on the line of its method's name."""
    if isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Attribute):
        return end_of(node)[0]
    return start_of(node)[0]


@dataclass(frozen=True)
class FixedFile:
    path: Path
    before: bytes
    after: bytes


def patch_of(files: Iterable[FixedFile]) -> bytes:
    """In the form that `git apply` takes."""
    lines = []
    for file in files:
        before, after = file.before.splitlines(keepends=True), file.after.splitlines(keepends=True)
        names = os.fsencode(f"a/{shown(file.path)}"), os.fsencode(f"b/{shown(file.path)}")
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, *names):
            lines.append(line)
            if not line.endswith((b"\n", b"\r")):
                lines.append(b"\n\\ No newline at end of file\n")
    return b"".join(lines)
