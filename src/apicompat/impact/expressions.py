"""Checking a caller's variables, attributes and operators."""

from __future__ import annotations

import libcst as cst

from apicompat.impact import references, rules, usage
from apicompat.impact.guards import ATTRIBUTE_ERROR, NAME_ERROR, TYPE_ERROR
from apicompat.impact.kinds import check_awaiting, check_kind
from apicompat.impact.library import LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, is_plain_object
from apicompat.impact.names import Names, star_gives
from apicompat.impact.renaming import renaming_attribute, renaming_starred
from apicompat.impact.subclasses import assigned_base
from apicompat.impact.uses import Uses
from apicompat.model.api import Module
from apicompat.model.findings import Finding, Subject, fingerprints


def check_variable(names: Names, node: cst.Name, uses: Uses) -> None:
    if not names.tree.is_read(node):
        return
    used = names.meaning(node)
    if not isinstance(used, LibraryObject):
        return
    bindings = names.flow.reaching(node.value, node)
    if not bindings and (finding := _check_starred(names, used)):
        uses.add(node, finding, NAME_ERROR, renaming_starred(names, node, used))
    elif all(isinstance(each, cst.ImportFrom) for each in bindings):
        uses.add(node, references.check_deprecated_object(used), ATTRIBUTE_ERROR)
    if used.access == "module" or usage.is_called(names.tree, node):
        _check_kind(names, node, used, uses)


def _check_starred(names: Names, used: LibraryObject) -> Finding | None:
    """For a name from `import *`, which may still exist and yet no longer come that way."""
    if _star_may_give(names, used.name):
        return references.check_lookup(names.library, used)
    message = f"`import *` no longer gives {used.name!r}{references.advice(used)}"
    return rules.USE_REMOVED.finding(used.path, message, Subject("import *", (used.name,)))


def _star_may_give(names: Names, name: str) -> bool:
    for starred in names.starred_modules:
        module = starred.new
        if not isinstance(module, Module) or star_gives(module, name):
            return True
        if not module.has_all and name in names.library.new.unexported(module):
            return True
    return False


def check_attribute(names: Names, node: cst.Attribute, uses: Uses) -> None:
    holder = names.meaning(node.value)
    if holder is None:
        return
    if isinstance(holder, LibraryObject) and holder.new is None:
        return  # the holder's own removal is the finding
    if names.tree.is_written(node):
        _check_written(names, node, holder, uses)
    else:
        _check_read(names, node, holder, uses)


def _check_read(names: Names, node: cst.Attribute, holder: Meaning, uses: Uses) -> None:
    if isinstance(holder, LibraryObject) and names.meaning(node) is None:
        finding = references.check_undescribed(names.library, holder, node.attr.value)
        uses.add(node.attr, finding, ATTRIBUTE_ERROR)
    used = _library_member(names, node, holder)
    if used is None:
        return
    if finding := _check_member(names, used):
        uses.add(node.attr, finding, ATTRIBUTE_ERROR, renaming_attribute(names, node, used))
    _check_kind(names, node, used, uses)
    is_awaited = isinstance(names.tree.parents[node], cst.Await)
    uses.add(node.attr, check_awaiting(used, is_awaited=is_awaited), ATTRIBUTE_ERROR)


def _check_written(
    names: Names, node: cst.Attribute, holder: LibraryObject | OwnClass, uses: Uses
) -> None:
    used = _library_member(names, node, holder)
    if refusal := _check_refusal(names, node, holder):
        uses.add(node.attr, refusal, ATTRIBUTE_ERROR)
    elif used and (finding := _check_member(names, used)):
        if used.is_gone and _is_only_stored(names, node):
            finding = _as_idle_assignment(finding)
        uses.add(node.attr, finding, ATTRIBUTE_ERROR, renaming_attribute(names, node, used))


def _library_member(names: Names, node: cst.Attribute, holder: Meaning) -> LibraryObject | None:
    """What the attribute is, unless the caller's own class defines it."""
    used = names.meaning(node)
    if not isinstance(used, LibraryObject):
        return None
    if isinstance(holder, OwnClass) and names.classes.defines(holder, node.attr.value):
        return None
    return used


def _check_member(names: Names, used: LibraryObject) -> Finding | None:
    return references.check_lookup(names.library, used) or references.check_deprecated_object(used)


def _check_refusal(
    names: Names, node: cst.Attribute, holder: LibraryObject | OwnClass
) -> Finding | None:
    name = node.attr.value
    if isinstance(holder, OwnClass):
        owner = assigned_base(names, holder, name)
    elif holder.is_instance:
        owner = holder
    else:
        owner = names.library.held_instance(holder)
    if owner is None:
        return None
    is_deletion = names.tree.is_deleted(node)
    return references.check_assignment(names.library, owner, name, is_deletion=is_deletion)


def _is_only_stored(names: Names, node: cst.Attribute) -> bool:
    """`del` and `+=` need the attribute to exist, and `=` doesn't."""
    return names.tree.is_assigned(node) and not isinstance(names.tree.parents[node], cst.AugAssign)


def _as_idle_assignment(absence: Finding) -> Finding:
    message = f"{absence.message}; assigning it may have no effect"
    subject = Subject("assignment", absence.subject.names, causes=tuple(fingerprints(absence)))
    return rules.USE_UNDECIDED.finding(absence.path, message, subject)


def _check_kind(names: Names, node: cst.BaseExpression, used: LibraryObject, uses: Uses) -> None:
    finding = check_kind(
        names.library,
        used,
        is_called=usage.is_called(names.tree, node),
        needs_class=usage.needs_class(names.tree, node),
    )
    uses.add(node, finding, TYPE_ERROR)


def check_operator(names: Names, node: cst.BaseExpression, uses: Uses) -> None:
    """For the special method behind a loop, a `with`, a subscript and the like."""
    name = usage.special_method(names.tree, node)
    if name is None:
        return
    operand = names.meaning(node)
    if not is_plain_object(operand):
        return
    method = names.member(operand, name)
    if not isinstance(method, LibraryObject):
        return
    if name == "__iter__" and _is_indexable(names, operand):
        return  # a loop falls back on that
    uses.add(node, references.check_absence(names.library, method), TYPE_ERROR)


def _is_indexable(names: Names, operand: Meaning) -> bool:
    method = names.member(operand, "__getitem__")
    return isinstance(method, LibraryObject) and method.new is not None
