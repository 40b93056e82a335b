"""Differences that the source doesn't show, and that another environment may not have."""

from __future__ import annotations

from collections.abc import Iterable

from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import name_of, parent_of


def unexplained_paths(findings: Iterable[Finding], code: Api) -> list[str]:
    paths = [each.path for each in findings if _is_unexplained(each, code)]
    return list(dict.fromkeys(paths))


def _is_unexplained(finding: Finding, code: Api) -> bool:
    holder, name = parent_of(finding.path), name_of(finding.path)
    if holder not in code.hints.unexplained:
        return False
    namespace = code.modules.get(holder) or code.classes.get(holder)
    is_gone = namespace is not None and name not in namespace.members
    return name in code.hints.unexplained[holder] or (is_gone and finding.path not in code.modules)
