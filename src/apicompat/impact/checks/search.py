"""Going through one file, and checking each use of the library."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from apicompat.impact import rules
from apicompat.impact.checks.calls import check_call, check_decorators
from apicompat.impact.checks.expressions import check_attribute, check_operator, check_variable
from apicompat.impact.checks.guards import Guard, Guards
from apicompat.impact.checks.guesses import guess_at_attribute
from apicompat.impact.checks.imports import check_import, check_import_from
from apicompat.impact.checks.overrides import check_overrides
from apicompat.impact.checks.subclasses import check_completeness
from apicompat.impact.checks.uses import Use, Uses
from apicompat.impact.code.syntax import end_of, start_of
from apicompat.impact.code.usage import prints_its_source
from apicompat.impact.fixing.edits import Edit
from apicompat.impact.inference.meanings import is_plain_object
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.findings import BREAKING, Finding, Subject, fingerprints

_CHECKS: dict[type, list[Callable[[Names, Any, Uses], None]]] = {
    ast.Import: [check_import],
    ast.ImportFrom: [check_import_from],
    ast.Name: [check_variable, check_operator],
    ast.Attribute: [check_attribute, guess_at_attribute, check_operator],
    ast.Call: [check_call, check_operator],
    ast.FunctionDef: [check_decorators],
    ast.AsyncFunctionDef: [check_decorators],
    ast.ClassDef: [check_decorators, check_completeness, check_overrides],
}


def find_uses(names: Names, module: ast.Module) -> list[Use]:
    """In the order of the file's lines, with one finding for each cause on a line."""
    uses = Uses()
    nodes = names.code.nodes_of(module)
    for node in nodes:
        for check in _CHECKS.get(type(node), ()):
            check(names, node, uses)
    if any(use.is_a_guess for use in uses) and not _names_the_library(names, nodes):
        uses = Uses(use for use in uses if not use.is_a_guess)
    is_stub = names.code.paths[module].suffix == ".pyi"
    weighed = uses if is_stub else _with_guards(names, uses)
    return _one_for_each_cause(_without_half_fixes(weighed))


def _names_the_library(names: Names, nodes: list[ast.AST]) -> bool:
    variables = (each for each in nodes if isinstance(each, ast.Name | ast.alias))
    return any(isinstance(names.meaning(each), LibraryObject) for each in variables)


def _with_guards(names: Names, uses: Uses) -> list[Use]:
    guards = Guards(names, uses)
    assigned = {use.finding.path for use in uses if _puts_a_lost_name_back(names, use)}
    weighed = []
    for use in uses:
        guard = guards.of(use)
        if use.finding.rule == rules.USE_REMOVED.id and use.finding.path in assigned:
            guard = guard or Guard.ASSIGNED
        if guard and use.is_a_guess:
            continue
        if guard and use.finding.severity is BREAKING:
            use = replace(use, finding=_guarded(use.finding, guard))
        serves_both_versions = guard is not None and not guard.never_runs
        if serves_both_versions or prints_its_source(names.code, use.node):
            use = replace(use, fix=())
        weighed.append(use)
    return weighed


def _puts_a_lost_name_back(names: Names, use: Use) -> bool:
    """In a module or a class, where every later use finds it."""
    match use.node:
        case ast.Attribute(holder, ctx=ast.Store()) if use.finding.rule == rules.USE_UNDECIDED.id:
            return not is_plain_object(names.meaning(holder))
    return False


def _guarded(finding: Finding, guard: Guard) -> Finding:
    subject = Subject("guard", (guard.name.lower(),), causes=tuple(fingerprints(finding)))
    return rules.USE_GUARDED.finding(finding.path, f"{finding.message}, but {guard}", subject)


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
