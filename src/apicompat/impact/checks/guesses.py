"""A removed member's name, read from an object whose class the code doesn't show."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from apicompat.impact import rules
from apicompat.impact.callers import Callers
from apicompat.impact.checks.uses import ATTRIBUTE_ERROR, Use, Uses, is_called
from apicompat.impact.declared_types import value_of
from apicompat.impact.inference import definitions_of, meaning_of
from apicompat.model.api import Attribute, Class, Function
from apicompat.model.findings import Subject
from apicompat.resolve import stdlib
from apicompat.resolve.hierarchy import fate_of
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View
from apicompat.source.syntax import first_name

_COMMON = 2  # so many of the standard library's classes have a member of the name
_OF_A_BUILTIN_CLASS = ast.Constant | ast.JoinedStr | ast.List | ast.Dict | ast.Set | ast.Tuple


class _Loss(NamedTuple):
    owner: str  # the best known of the classes that had the member
    only_calls_break: bool  # the name is still there, and is no method


def guess_at_attribute(callers: Callers, node: ast.Attribute, uses: Uses) -> None:
    name = node.attr
    loss = _loss_of(callers.library.versions, name)
    if loss is None or (loss.only_calls_break and not is_called(callers.code, node)):
        return
    if name in callers.code.member_names or not _may_be_anything(callers, node.value):
        return
    path = f"{loss.owner}.{name}"
    what = "is no longer a method of" if loss.only_calls_break else "was removed from"
    message = f"{name!r} {what} {loss.owner}; can't tell whether this object is one"
    finding = rules.USE_UNDECIDED.finding(path, message, Subject("receiver", (name,)))
    uses.append(Use(node, finding, ATTRIBUTE_ERROR, is_a_guess=True))


def _may_be_anything(callers: Callers, node: ast.expr) -> bool:
    if isinstance(node, _OF_A_BUILTIN_CLASS):
        return False
    if value_of(callers.library, meaning_of(callers, node)):
        return False
    start = first_name(node)
    if start is None:
        return True
    return not any(isinstance(each, ast.alias) for each in definitions_of(callers, start))


@functools.lru_cache(maxsize=4096)  # it is asked of every attribute
def _loss_of(versions: Versions, name: str) -> _Loss | None:
    """None if no class has lost a member of this name, or if many other objects have one."""
    losers = {}
    for old in _owners(versions.old).get(name, ()):
        new = versions.new.resolve_class(old.path)
        if new and _has_lost(versions, old, new, name):
            losers[new.path] = old, new
    if not losers or name.endswith("__"):
        return None
    if _is_an_everyday_word(versions, name) or _is_kept_elsewhere(versions, name, losers):
        return None
    old, new = max(losers.values(), key=lambda pair: len(pair[0].members))
    return _Loss(old.path, only_calls_break=name in versions.new.members(new))


def _has_lost(versions: Versions, old: Class, new: Class, name: str) -> bool:
    member = old.members[name]
    kept = versions.new.members(new).get(name)
    if kept is None:
        return fate_of(versions, old, new, member).kind == "removed"
    is_property = isinstance(kept.member, Attribute) and kept.member.kind == "property"
    return is_property and isinstance(member, Function)


def _is_an_everyday_word(versions: Versions, name: str) -> bool:
    if stdlib.classes_with(name) >= _COMMON:
        return True
    return "_" not in name and name in _parameter_names(versions.new)


def _is_kept_elsewhere(versions: Versions, name: str, losers: Collection[str]) -> bool:
    """By a class that neither has lost it nor derives from one that has."""
    for cls in versions.new.api.classes.values():
        if name in cls.members and not any(each in losers for each in (cls.path, *cls.bases)):
            return True
    return False


@functools.lru_cache(maxsize=1)
def _owners(view: View) -> dict[str, list[Class]]:
    """For each name, the classes that have a member of it."""
    owners = defaultdict(list)
    for cls in view.api.classes.values():
        if cls.form != "typeddict":
            for name in cls.members:
                owners[name].append(cls)
    return owners


@functools.lru_cache(maxsize=1)
def _parameter_names(view: View) -> set[str]:
    names: set[str] = set()
    for namespace in view.api.namespaces():
        for member in namespace.members.values():
            if isinstance(member, Function) and member.signature:
                names.update(each.name for each in member.signature.parameters)
    return names
