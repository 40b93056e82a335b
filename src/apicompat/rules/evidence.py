"""Breaks of a function's calls that its goldens suggest, and don't show."""

from __future__ import annotations

import dataclasses

from apicompat.model.api import Function
from apicompat.model.findings import COMPATIBLE, Finding, doubted, with_note
from apicompat.resolve.binding import Parameters, positional, variadic
from apicompat.rules import calls
from apicompat.rules.pair import Pair

ONLY_THE_STUB = "only the stub of this compiled function gave that name"
PRIVATE_BY_NAME = "by its underscore, no caller should pass it"

_ABOUT_NAMES = (calls.PARAMETER_RENAMED.id, calls.PARAMETER_MADE_POSITIONAL_ONLY.id)
_ABOUT_REMOVAL = (
    calls.PARAMETER_REMOVED.id,
    calls.PARAMETER_RENAMED.id,
    calls.PARAMETER_ABSORBED.id,
    calls.VARIADIC_REMOVED.id,
)
_ABOUT_PLACES = (calls.PARAMETER_MOVED.id, calls.PARAMETER_MADE_KEYWORD_ONLY.id)


def weighed(finding: Finding, functions: Pair[Function], old: Parameters) -> Finding:
    """`old` is what callers of the old function filled."""
    function = functions.old
    names = [name.lstrip("*") for name in finding.subject.names]
    if finding.rule in _ABOUT_REMOVAL and set(names) <= set(function.deprecated_args):
        finding = with_note(finding, "it was deprecated")
    if has_names_from_stub(functions) and finding.rule in _ABOUT_NAMES:
        return doubted(finding, ONLY_THE_STUB)
    if finding.rule == calls.VARIADIC_REMOVED.id and _is_handed_on(function, names[0]):
        return doubted(finding, "it was only handed on, and can't tell what that accepted")
    if finding.rule == calls.PARAMETER_RENAMED.id and finding.example is None:
        if variadic(functions.new.forwarded or (), "var_keyword"):
            return doubted(finding, "**kwargs hands the old name on")
    if finding.subject.kind in ("default", "type") and names and is_private(names[0]):
        return dataclasses.replace(finding, severity=COMPATIBLE)
    if _concerns_only_private_ones(finding, old):
        finding = doubted(finding, PRIVATE_BY_NAME)
        # Some libraries do offer such keywords, to keep them apart from those for `**kwargs`.
        optional = {each.name for each in old if each.default is not None}
        if finding.rule not in _ABOUT_REMOVAL or names[0] not in optional:
            return dataclasses.replace(finding, severity=COMPATIBLE)
    return finding


def has_names_from_stub(functions: Pair[Function]) -> bool:
    return functions.old.names_from_stub or functions.new.names_from_stub


def _is_handed_on(function: Function, name: str) -> bool:
    """`*args` counts only beside `**kwargs`: alone it is usually a list of values."""
    forwarded = function.forwarded or ()
    starred = [each for each in forwarded if each.is_variadic]
    if name in function.deprecated_args or name not in [each.name for each in starred]:
        return False
    return starred[-1].kind == "var_keyword"


def _concerns_only_private_ones(finding: Finding, old: Parameters) -> bool:
    if finding.rule == calls.PARAMETER_INSERTED.id:
        names = [str(finding.subject.old)]
    elif finding.rule in (*_ABOUT_NAMES, *_ABOUT_REMOVAL, *_ABOUT_PLACES):
        names = list(finding.subject.names)
    else:
        return False
    if not all(map(is_private, names)):
        return False
    slots = [each.name for each in positional(old)]
    shifts_others = finding.rule in (calls.PARAMETER_INSERTED.id, calls.PARAMETER_REMOVED.id)
    if shifts_others and names[0] in slots:
        names = slots[slots.index(names[0]) :]
    optional = {each.name for each in old if each.default is not None}
    may_be_required = finding.rule in (*_ABOUT_NAMES, calls.PARAMETER_ABSORBED.id)
    return all(is_private(name) and (may_be_required or name in optional) for name in names)


def is_private(name: str) -> bool:
    """Two underscores are the older spelling of a positional-only parameter."""
    return name.startswith("_") and not name.startswith("__")
