"""Callers' classes that derive from the library's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import libcst as cst

from apicompat.impact import rules
from apicompat.impact.change import Change
from apicompat.impact.library import Ref
from apicompat.impact.names import Names, Own
from apicompat.impact.references import abstract_members
from apicompat.impact.tree import Tree, dotted, last_name
from apicompat.model.api import Class
from apicompat.resolve.wording import quoted


def _in_body(names: Names, cls: cst.ClassDef) -> dict[str, cst.CSTNode]:
    """The members that the class itself holds, as opposed to its instances."""
    return {
        name: node
        for name, nodes in names.defined(cls).items()
        for node in nodes
        if not isinstance(node, cst.Attribute)
    }


def constructed_base(names: Names, own: Own) -> Ref | None:
    """The base whose constructor gets the arguments of a call of this class."""
    has_fields = False
    for base in names.lineage(own):
        if not isinstance(base, cst.ClassDef):
            is_record = base and isinstance(base.old, Class) and base.old.form
            return None if is_record and has_fields else base
        members = _in_body(names, base)
        if base.decorators or members.keys() & {"__init__", "__new__"}:
            break
        has_fields |= any(
            isinstance(names.tree.parents[n], cst.AnnAssign) for n in members.values()
        )
    return None


def assigned_base(names: Names, own: Own, name: str) -> Ref | None:
    """The base that decides whether an instance's attribute can be assigned."""
    for base in names.lineage(own) if own.is_instance else ():
        if isinstance(base, Ref):
            # A subclass's instances have a `__dict__`, whatever the base's have.
            old, new = (
                replace(each, options=tuple(set(each.options) - {"slots"}))
                if isinstance(each, Class)
                else each
                for each in (base.old, base.new)
            )
            return replace(base, old=old or base.old, new=new)
        if base is None or name in _in_body(names, base):
            break
    return None


def incompleteness(names: Names, node: cst.ClassDef) -> Iterator[tuple[str, Change]]:
    """For a class that could be instantiated, and now lacks an abstract member."""
    lineage = list(names.lineage(Own(node)))
    before, after = (_duties(names, lineage, side) for side in ("old", "new"))
    if before or not after or _is_meant_to_be_abstract(names.tree, node):
        return
    message = f"{node.name.value} must now define {quoted(sorted(after))}"
    first = min(after)
    if None in lineage[: lineage.index(after[first])]:
        change = Change(rules.USE_UNDECIDED, f"{message}, unless another base does")
    else:
        change = Change(rules.SUBCLASS_INCOMPLETE, message)
    yield f"{after[first].path}.{first}", change


def _duties(
    names: Names, lineage: Sequence[cst.ClassDef | Ref | None], side: str
) -> dict[str, Ref]:
    """The abstract members that nothing earlier in the lineage defines, each with its base."""
    view, duties, met = getattr(names.library, side), {}, set[str]()
    for base in lineage:
        if isinstance(base, cst.ClassDef):
            met.update(_in_body(names, base))
        elif base and isinstance(cls := getattr(base, side), Class):
            duties.update(dict.fromkeys(abstract_members(view, cls) - met, base))
            met.update(view.members(cls))
    return duties


def _is_meant_to_be_abstract(tree: Tree, node: cst.ClassDef) -> bool:
    """It declares abstract methods, or the file derives from it and never calls it."""
    for each in tree.below(node):
        if isinstance(each, cst.Decorator) and last_name(each.decorator) == "abstractmethod":
            return True
    users = [tree.parents[each] for each in tree.nodes if dotted(each) == node.name.value]
    is_base = any(
        isinstance(each, cst.Arg) and isinstance(tree.parents[each], cst.ClassDef) for each in users
    )
    return is_base and not any(isinstance(each, cst.Call) for each in users)
