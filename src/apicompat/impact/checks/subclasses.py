"""Callers' classes that derive from the library's."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from apicompat.impact import rules
from apicompat.impact.checks.references import abstract_members
from apicompat.impact.checks.uses import Uses
from apicompat.impact.code.syntax import FunctionNode, decorator_names
from apicompat.impact.inference.meanings import OwnClass
from apicompat.impact.inference.names import Names
from apicompat.impact.inference.own_classes import Ancestor
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import ApiObject, Class
from apicompat.model.findings import Finding, Subject
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted


def constructed_base(names: Names, own: OwnClass) -> LibraryObject | None:
    """The base whose constructor gets the arguments of a call of this class."""
    adds_fields = False
    for base in names.classes.lineage(own):
        if not isinstance(base, ast.ClassDef):
            if adds_fields and _is_record(base):
                return None
            return base
        members = names.code.bindings[base]
        if base.decorator_list or members.keys() & {"__init__", "__new__"}:
            return None
        if names.code.in_scope(base, ast.AnnAssign):
            adds_fields = True
    return None


def _is_record(base: LibraryObject | None) -> bool:
    """Whether its constructor is made from fields, a subclass's among them."""
    return base is not None and isinstance(base.old, Class) and bool(base.old.form)


def assigned_base(names: Names, own: OwnClass, name: str) -> LibraryObject | None:
    """The base that decides whether an instance's attribute can be assigned."""
    if not own.is_instance:
        return None
    for base in names.classes.lineage(own):
        if isinstance(base, LibraryObject):
            return _without_slots(base)
        if base is None or name in names.code.bindings[base]:
            return None
    return None


def _without_slots(base: LibraryObject) -> LibraryObject:
    """A subclass's instances have a `__dict__`, whatever the base's have."""
    if not isinstance(base.old, Class) or not isinstance(base.new, Class):
        return base
    old = replace(base.old, options=tuple(set(base.old.options) - {"slots"}))
    new = replace(base.new, options=tuple(set(base.new.options) - {"slots"}))
    return replace(base, old=old, new=new)


def check_completeness(names: Names, node: ast.ClassDef, uses: Uses) -> None:
    uses.add(node, _find_incompleteness(names, node), errors=())


def _find_incompleteness(names: Names, node: ast.ClassDef) -> Finding | None:
    """For a class that could be instantiated, and now lacks an abstract member."""
    lineage = names.classes.lineage(OwnClass(node))
    lacked = _undefined(names, lineage, names.library.old.view, lambda base: base.old)
    lacks = _undefined(names, lineage, names.library.new.view, lambda base: base.new)
    if lacked or not lacks or _is_meant_to_be_abstract(names, node):
        return None
    members = sorted(lacks)
    base = lacks[members[0]]
    path = f"{base.path}.{members[0]}"
    message = f"{node.name} must now define {quoted(members)}"
    subject = Subject("subclass", (node.name, *members))
    follows_unseen_base = None in lineage[: lineage.index(base)]
    if follows_unseen_base:
        return rules.USE_UNDECIDED.finding(path, f"{message}, unless another base does", subject)
    return rules.SUBCLASS_INCOMPLETE.finding(path, message, subject)


def _undefined(
    names: Names,
    lineage: Sequence[Ancestor],
    view: View,
    in_view: Callable[[LibraryObject], ApiObject | None],
) -> dict[str, LibraryObject]:
    """The abstract members that nothing earlier in the lineage defines, each with its base."""
    undefined: dict[str, LibraryObject] = {}
    defined: set[str] = set()
    for base in lineage:
        if isinstance(base, ast.ClassDef):
            defined.update(names.code.bindings[base])
        elif base and isinstance(cls := in_view(base), Class):
            undefined |= dict.fromkeys(abstract_members(view, cls) - defined, base)
            defined.update(view.members(cls))
    return undefined


def _is_meant_to_be_abstract(names: Names, cls: ast.ClassDef) -> bool:
    """It declares abstract methods, or the callers derive from it and never call it."""
    for method in cls.body:
        if isinstance(method, FunctionNode) and "abstractmethod" in decorator_names(method):
            return True
    return cls.name in names.code.base_names and cls.name not in names.code.called_names
