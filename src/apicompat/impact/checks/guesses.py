"""A removed member's name, read from an object whose class the code doesn't show."""

from __future__ import annotations

import ast

from apicompat.impact import rules
from apicompat.impact.checks.uses import ATTRIBUTE_ERROR, Use, Uses
from apicompat.impact.code.syntax import first_name
from apicompat.impact.code.usage import is_called
from apicompat.impact.inference.containers import value_of
from apicompat.impact.inference.imports import definitions_of
from apicompat.impact.inference.names import Names
from apicompat.model.findings import Subject

_OF_A_BUILTIN_CLASS = ast.Constant | ast.JoinedStr | ast.List | ast.Dict | ast.Set | ast.Tuple


def guess_at_attribute(names: Names, node: ast.Attribute, uses: Uses) -> None:
    name = node.attr
    loss = names.library.lost_members.loss_of(name)
    if loss is None or (loss.only_calls_break and not is_called(names.code, node)):
        return
    if name in names.code.member_names or not _may_be_anything(names, node.value):
        return
    path = f"{loss.owner}.{name}"
    what = "is no longer a method of" if loss.only_calls_break else "was removed from"
    message = f"{name!r} {what} {loss.owner}; can't tell whether this object is one"
    finding = rules.USE_UNDECIDED.finding(path, message, Subject("receiver", (name,)))
    uses.append(Use(node, finding, ATTRIBUTE_ERROR, is_a_guess=True))


def _may_be_anything(names: Names, node: ast.expr) -> bool:
    if isinstance(node, _OF_A_BUILTIN_CLASS) or value_of(names, names.meaning(node)):
        return False
    start = first_name(node)
    if start is None:
        return True
    return not any(isinstance(each, ast.alias) for each in definitions_of(names, start))
