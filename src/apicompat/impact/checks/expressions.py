"""Checking a caller's variables, attributes and operators."""

from __future__ import annotations

import ast

from apicompat.impact import rules
from apicompat.impact.checks import references
from apicompat.impact.checks.kinds import check_awaiting, check_kind
from apicompat.impact.checks.subclasses import assigned_base
from apicompat.impact.checks.uses import ATTRIBUTE_ERROR, NAME_ERROR, TYPE_ERROR, Uses
from apicompat.impact.code import usage
from apicompat.impact.code.flow import reaching
from apicompat.impact.fixing.renaming import renaming_attribute, renaming_starred
from apicompat.impact.inference.containers import value_of
from apicompat.impact.inference.imports import star_gives, starred_modules
from apicompat.impact.inference.meanings import Meaning, OwnClass, is_plain_object
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Module
from apicompat.model.findings import Finding, Subject, fingerprints


def check_variable(names: Names, node: ast.Name, uses: Uses) -> None:
    if not isinstance(node.ctx, ast.Load) or _is_only_passed_on(names, node):
        return
    used = names.meaning(node)
    if not isinstance(used, LibraryObject):
        return
    bindings = reaching(names.code, node.id, node)
    if not bindings and (finding := _check_starred(names, node, used)):
        uses.add(node, finding, NAME_ERROR, renaming_starred(names, node, used))
    elif all(isinstance(each, ast.alias) for each in bindings):
        uses.add(node, references.check_deprecated_object(names.library, used), ATTRIBUTE_ERROR)
    if used.access == "module" or usage.is_called(names.code, node):
        _check_kind(names, node, used, uses)


def _is_only_passed_on(names: Names, node: ast.Name) -> bool:
    """A variable that no import binds is checked only where it is called, or taken for a class."""
    code = names.code
    if node.id in code.imported_names or "*" in code.imported_names:
        return False
    if isinstance(code.parents[node], ast.Assign):
        return False  # a long chain of these can be followed only from its start
    return not usage.is_called(code, node) and not usage.needs_class(code, node)


def _check_starred(names: Names, node: ast.Name, used: LibraryObject) -> Finding | None:
    """For a name from `import *`, which may still exist and yet no longer come that way."""
    starred = starred_modules(names, names.code.module_of(node))
    modules = [each for each in starred if isinstance(each, LibraryObject)]
    if not any(isinstance(each.old, Module) and star_gives(each.old, node.id) for each in modules):
        return None  # it comes through one of the callers' modules, which imports it by name
    if _star_may_give(names, modules, used.name):
        return references.check_lookup(names.library, used)
    message = f"`import *` no longer gives {used.name!r}{references.advice(names.library, used)}"
    return rules.USE_REMOVED.finding(used.path, message, Subject("import *", (used.name,)))


def _star_may_give(names: Names, modules: list[LibraryObject], name: str) -> bool:
    for starred in modules:
        module = starred.new
        if not isinstance(module, Module) or star_gives(module, name):
            return True
        if not module.has_all and name in names.library.new.view.unexported(module):
            return True
    return False


def check_attribute(names: Names, node: ast.Attribute, uses: Uses) -> None:
    holder = names.meaning(node.value)
    if not isinstance(holder, LibraryObject | OwnClass):
        return
    if isinstance(holder, LibraryObject) and holder.new is None:
        return  # the holder's own removal is the finding
    if isinstance(node.ctx, ast.Load):
        _check_read(names, node, holder, uses)
    else:
        _check_written(names, node, holder, uses)


def _check_read(names: Names, node: ast.Attribute, holder: Meaning, uses: Uses) -> None:
    if names.meaning(node) is None and (owner := _sole_provider(names, holder, node.attr)):
        finding = references.check_undescribed(names.library, owner, node.attr)
        uses.add(node, finding, ATTRIBUTE_ERROR)
    used = _library_member(names, node, holder)
    if used is None:
        return
    if finding := _check_member(names, used):
        uses.add(node, finding, ATTRIBUTE_ERROR, renaming_attribute(names, node, used))
    _check_kind(names, node, used, uses)
    is_awaited = isinstance(names.code.parents[node], ast.Await)
    uses.add(node, check_awaiting(used, is_awaited=is_awaited), ATTRIBUTE_ERROR)


def _sole_provider(names: Names, holder: Meaning, name: str) -> LibraryObject | None:
    """The library's object from which the attribute has to come."""
    providers = [value_of(names, holder)]
    if isinstance(holder, OwnClass):
        if name in names.code.member_names and not holder.is_super:
            return None
        if names.classes.defines(holder, name):
            return None
        lineage = names.classes.lineage(holder)
        providers = [each for each in lineage if not isinstance(each, ast.ClassDef)]
    match providers:
        case [LibraryObject() as provider]:
            return provider
    return None


def _check_written(
    names: Names, node: ast.Attribute, holder: LibraryObject | OwnClass, uses: Uses
) -> None:
    used = _library_member(names, node, holder)
    if refusal := _check_refusal(names, node, holder):
        uses.add(node, refusal, ATTRIBUTE_ERROR)
    elif used and (finding := _check_member(names, used)):
        if used.is_gone and _is_only_stored(names, node):
            finding = _as_idle_assignment(finding)
        uses.add(node, finding, ATTRIBUTE_ERROR, renaming_attribute(names, node, used))


def _library_member(names: Names, node: ast.Attribute, holder: Meaning) -> LibraryObject | None:
    """What the attribute is, unless the caller's own class defines it."""
    used = names.member(holder, node.attr)
    if not isinstance(used, LibraryObject):
        return None
    if isinstance(holder, OwnClass) and names.classes.defines(holder, node.attr):
        return None
    return used


def _check_member(names: Names, used: LibraryObject) -> Finding | None:
    return references.check_lookup(names.library, used) or references.check_deprecated_object(
        names.library, used
    )


def _check_refusal(
    names: Names, node: ast.Attribute, holder: LibraryObject | OwnClass
) -> Finding | None:
    name = node.attr
    if isinstance(holder, OwnClass):
        owner = assigned_base(names, holder, name)
    elif holder.is_instance:
        owner = holder
    else:
        owner = names.library.instance(names.library.held(holder))
    if owner is None:
        return None
    is_deletion = isinstance(node.ctx, ast.Del)
    return references.check_assignment(names.library, owner, name, is_deletion=is_deletion)


def _is_only_stored(names: Names, node: ast.Attribute) -> bool:
    """`del` and `+=` need the attribute to exist, and `=` doesn't."""
    return isinstance(node.ctx, ast.Store) and not isinstance(
        names.code.parents[node], ast.AugAssign
    )


def _as_idle_assignment(absence: Finding) -> Finding:
    message = f"{absence.message}; assigning it may have no effect"
    subject = Subject("assignment", absence.subject.names, causes=tuple(fingerprints(absence)))
    return rules.USE_UNDECIDED.finding(absence.path, message, subject)


def _check_kind(names: Names, node: ast.expr, used: LibraryObject, uses: Uses) -> None:
    finding = check_kind(
        names.library,
        used,
        is_called=usage.is_called(names.code, node),
        needs_class=usage.needs_class(names.code, node),
    )
    uses.add(node, finding, TYPE_ERROR)


def check_operator(names: Names, node: ast.expr, uses: Uses) -> None:
    """For the special method behind a loop, a `with`, a subscript and the like."""
    name = usage.special_method(names.code, node)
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
