"""The findings of one file, each on its line and with its fix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import libcst as cst

from apicompat.impact import rules
from apicompat.impact.edits import Edit
from apicompat.impact.guards import Errors, Guard, guard_of
from apicompat.impact.syntax import SyntaxTree
from apicompat.model.findings import BREAKING, Finding, Subject, fingerprints
from apicompat.model.paths import name_of


@dataclass(frozen=True)
class Use:
    finding: Finding
    fix: tuple[Edit, ...] = ()  # empty unless the rewrite is certain


class Uses:
    def __init__(self, tree: SyntaxTree) -> None:
        self._tree = tree
        self._uses: list[Use] = []

    def add(
        self, node: cst.CSTNode, finding: Finding | None, errors: Errors, fix: Sequence[Edit] = ()
    ) -> None:
        """Takes what a check returned, which is None if all is well."""
        if finding is None:
            return
        guard = guard_of(self._tree, node, name_of(finding.path), errors)
        if guard and finding.severity is BREAKING:
            finding = _guarded(finding, guard)
        serves_both_versions = guard is not None and not guard.never_runs
        if serves_both_versions or self._prints_its_source(node):
            fix = ()
        self._uses.append(Use(replace(finding, line=self._tree.line(node)), tuple(fix)))

    def _prints_its_source(self, node: cst.CSTNode) -> bool:
        """As in f"{call()=}"."""
        formatted = self._tree.enclosing(node, cst.FormattedStringExpression)
        return formatted is not None and formatted.equal is not None

    def in_order(self) -> list[Use]:
        return sorted(_without_half_fixes(self._uses), key=lambda each: each.finding.line or 0)


def _guarded(finding: Finding, guard: Guard) -> Finding:
    subject = Subject("guard", (guard.name.lower(),), causes=tuple(fingerprints(finding)))
    return rules.USE_GUARDED.finding(finding.path, f"{finding.message}, but {guard}", subject)


def _without_half_fixes(uses: list[Use]) -> list[Use]:
    """A name stays if a call of it can't be fixed: once renamed, the next run might pass it."""
    withheld = _renames_of(uses, _paths_of_unfixable_calls(uses))
    kept = []
    for use in uses:
        if withheld.isdisjoint(use.fix):
            kept.append(use)
        else:
            kept.append(Use(use.finding))
    return kept


def _paths_of_unfixable_calls(uses: list[Use]) -> set[str]:
    rejected = [use for use in uses if use.finding.rule == rules.CALL_REJECTED.id]
    return {use.finding.path for use in rejected if not use.fix}


def _renames_of(uses: list[Use], paths: set[str]) -> set[Edit]:
    edits: set[Edit] = set()
    for use in uses:
        if use.finding.rule == rules.USE_REMOVED.id and use.finding.path in paths:
            edits.update(use.fix)
    return edits
