"""Checking where callers look a name up: imports, variables, attributes and operators."""

from __future__ import annotations

import ast
from dataclasses import replace

from apicompat.impact import rules
from apicompat.impact.callers import Callers, imported_by, star_gives, starred_modules
from apicompat.impact.checks.references import (
    advice,
    check_absence,
    check_assignment,
    check_awaiting,
    check_deprecated_object,
    check_kind,
    check_lookup,
    check_undescribed,
)
from apicompat.impact.checks.uses import (
    ATTRIBUTE_ERROR,
    IMPORT_ERROR,
    IMPORT_ERRORS,
    NAME_ERROR,
    TYPE_ERROR,
    Uses,
    is_called,
    needs_class,
    special_method,
)
from apicompat.impact.declared_types import held_instance, value_of
from apicompat.impact.fixes import (
    Edit,
    ImportAllFrom,
    importing_instead,
    renaming_attribute,
    renaming_module,
    renaming_starred,
)
from apicompat.impact.flow import reaching
from apicompat.impact.inference import defines, lineage_of, meaning_of, member_of
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, is_plain_object
from apicompat.model.api import Class, Module
from apicompat.model.findings import Finding, Subject, fingerprints

# Imports


def check_import(callers: Callers, statement: ast.Import, uses: Uses) -> None:
    for alias in statement.names:
        module = callers.library.owns(alias.name) and callers.library.module(alias.name)
        if module and (finding := check_lookup(callers.library, module)):
            uses.add(alias, finding, IMPORT_ERRORS, renaming_module(callers, alias, module))


def check_import_from(callers: Callers, statement: ast.ImportFrom, uses: Uses) -> None:
    module, _ = imported_by(callers, statement.names[0])
    if not isinstance(module, LibraryObject):
        return
    of_names = Uses()
    for alias in statement.names:
        _check_name(callers, alias, module, of_names)
    if finding := check_lookup(callers.library, module):
        uses.add(statement, finding, IMPORT_ERRORS, _leaving_module(statement, module, of_names))
    if not module.is_gone:  # or else its names go without saying
        uses += of_names


def _check_name(callers: Callers, alias: ast.alias, module: LibraryObject, uses: Uses) -> None:
    library = callers.library
    imported = library.member(module, alias.name)
    if imported is None:
        uses.add(alias, check_undescribed(library, module, alias.name), IMPORT_ERROR)
    elif imported.replacement:
        # A deprecated object is told of where it is used, and here only if this can be fixed.
        finding = _check_member(library, imported)
        fix = [importing_instead(callers, alias, imported.replacement)]
        uses.add(alias, finding, IMPORT_ERROR, fix)
    else:
        uses.add(alias, check_lookup(library, imported), IMPORT_ERROR)


def _leaving_module(statement: ast.ImportFrom, module: LibraryObject, of_names: Uses) -> list[Edit]:
    moves = [edit for use in of_names for edit in use.fix]
    if len(moves) == len(statement.names):
        return moves
    if module.replacement:
        return [ImportAllFrom(statement, module.replacement)]
    return []


# Variables


def check_variable(callers: Callers, node: ast.Name, uses: Uses) -> None:
    if not isinstance(node.ctx, ast.Load) or _is_only_passed_on(callers, node):
        return
    used = meaning_of(callers, node)
    if not isinstance(used, LibraryObject):
        return
    bindings = reaching(callers.code, node.id, node)
    if not bindings and (finding := _check_starred(callers, node, used)):
        uses.add(node, finding, NAME_ERROR, renaming_starred(callers, node, used))
    elif all(isinstance(each, ast.alias) for each in bindings):
        uses.add(node, check_deprecated_object(callers.library, used), ATTRIBUTE_ERROR)
    if used.access == "module" or is_called(callers.code, node):
        _check_kind(callers, node, used, uses)


def _is_only_passed_on(callers: Callers, node: ast.Name) -> bool:
    """A variable that no import binds is checked only where it is called, or taken for a class."""
    code = callers.code
    if node.id in code.imported_names or "*" in code.imported_names:
        return False
    if isinstance(code.parents[node], ast.Assign):
        return False  # a long chain of these can be followed only from its start
    return not is_called(code, node) and not needs_class(code, node)


def _check_starred(callers: Callers, node: ast.Name, used: LibraryObject) -> Finding | None:
    """For a name from `import *`, which may still exist and yet no longer come that way."""
    starred = starred_modules(callers, callers.code.module_of(node))
    modules = [each for each in starred if isinstance(each, LibraryObject)]
    if not any(isinstance(each.old, Module) and star_gives(each.old, node.id) for each in modules):
        return None  # it comes through one of the callers' modules, which imports it by name
    if _star_may_give(callers, modules, used.name):
        return check_lookup(callers.library, used)
    message = f"`import *` no longer gives {used.name!r}{advice(callers.library, used)}"
    return rules.USE_REMOVED.finding(used.path, message, Subject("import *", (used.name,)))


def _star_may_give(callers: Callers, modules: list[LibraryObject], name: str) -> bool:
    for starred in modules:
        module = starred.new
        if not isinstance(module, Module) or star_gives(module, name):
            return True
        if not module.has_all and name in callers.library.new.view.unexported(module):
            return True
    return False


# Attributes


def check_attribute(callers: Callers, node: ast.Attribute, uses: Uses) -> None:
    holder = meaning_of(callers, node.value)
    if not isinstance(holder, LibraryObject | OwnClass):
        return
    if isinstance(holder, LibraryObject) and holder.new is None:
        return  # the holder's own removal is the finding
    if isinstance(node.ctx, ast.Load):
        _check_read(callers, node, holder, uses)
    else:
        _check_written(callers, node, holder, uses)


def _check_read(callers: Callers, node: ast.Attribute, holder: Meaning, uses: Uses) -> None:
    if meaning_of(callers, node) is None and (owner := _sole_provider(callers, holder, node.attr)):
        finding = check_undescribed(callers.library, owner, node.attr)
        uses.add(node, finding, ATTRIBUTE_ERROR)
    used = _library_member(callers, node, holder)
    if used is None:
        return
    if finding := _check_member(callers.library, used):
        uses.add(node, finding, ATTRIBUTE_ERROR, renaming_attribute(callers, node, used))
    _check_kind(callers, node, used, uses)
    is_awaited = isinstance(callers.code.parents[node], ast.Await)
    uses.add(node, check_awaiting(used, is_awaited=is_awaited), ATTRIBUTE_ERROR)


def _sole_provider(callers: Callers, holder: Meaning, name: str) -> LibraryObject | None:
    """The library's object from which the attribute has to come."""
    providers = [value_of(callers.library, holder)]
    if isinstance(holder, OwnClass):
        if name in callers.code.member_names and not holder.is_super:
            return None
        if defines(callers, holder, name):
            return None
        lineage = lineage_of(callers, holder)
        providers = [each for each in lineage if not isinstance(each, ast.ClassDef)]
    match providers:
        case [LibraryObject() as provider]:
            return provider
    return None


def _check_written(
    callers: Callers, node: ast.Attribute, holder: LibraryObject | OwnClass, uses: Uses
) -> None:
    used = _library_member(callers, node, holder)
    if refusal := _check_refusal(callers, node, holder):
        uses.add(node, refusal, ATTRIBUTE_ERROR)
    elif used and (finding := _check_member(callers.library, used)):
        if used.is_gone and _is_only_stored(callers, node):
            finding = _as_idle_assignment(finding)
        uses.add(node, finding, ATTRIBUTE_ERROR, renaming_attribute(callers, node, used))


def _library_member(callers: Callers, node: ast.Attribute, holder: Meaning) -> LibraryObject | None:
    """What the attribute is, unless the caller's own class defines it."""
    used = member_of(callers, holder, node.attr)
    if not isinstance(used, LibraryObject):
        return None
    if isinstance(holder, OwnClass) and defines(callers, holder, node.attr):
        return None
    return used


def _check_member(library: Library, used: LibraryObject) -> Finding | None:
    return check_lookup(library, used) or check_deprecated_object(library, used)


def _check_refusal(
    callers: Callers, node: ast.Attribute, holder: LibraryObject | OwnClass
) -> Finding | None:
    name = node.attr
    if isinstance(holder, OwnClass):
        owner = _assigned_base(callers, holder, name)
    elif holder.is_instance:
        owner = holder
    else:
        owner = held_instance(callers.library, holder)
    if owner is None:
        return None
    is_deletion = isinstance(node.ctx, ast.Del)
    return check_assignment(callers.library, owner, name, is_deletion=is_deletion)


def _assigned_base(callers: Callers, own: OwnClass, name: str) -> LibraryObject | None:
    """The base that decides whether an instance's attribute can be assigned."""
    if not own.is_instance:
        return None
    for base in lineage_of(callers, own):
        if isinstance(base, LibraryObject):
            return _without_slots(base)
        if base is None or name in callers.code.bindings[base]:
            return None
    return None


def _without_slots(base: LibraryObject) -> LibraryObject:
    """A subclass's instances have a `__dict__`, whatever the base's have."""
    if not isinstance(base.old, Class) or not isinstance(base.new, Class):
        return base
    old = replace(base.old, options=tuple(set(base.old.options) - {"slots"}))
    new = replace(base.new, options=tuple(set(base.new.options) - {"slots"}))
    return replace(base, old=old, new=new)


def _is_only_stored(callers: Callers, node: ast.Attribute) -> bool:
    """`del` and `+=` need the attribute to exist, and `=` doesn't."""
    statement = callers.code.parents[node]
    return isinstance(node.ctx, ast.Store) and not isinstance(statement, ast.AugAssign)


def _as_idle_assignment(absence: Finding) -> Finding:
    message = f"{absence.message}; assigning it may have no effect"
    subject = Subject("assignment", absence.subject.names, causes=tuple(fingerprints(absence)))
    return rules.USE_UNDECIDED.finding(absence.path, message, subject)


def _check_kind(callers: Callers, node: ast.expr, used: LibraryObject, uses: Uses) -> None:
    finding = check_kind(
        callers.library,
        used,
        is_called=is_called(callers.code, node),
        needs_class=needs_class(callers.code, node),
    )
    uses.add(node, finding, TYPE_ERROR)


# Operators


def check_operator(callers: Callers, node: ast.expr, uses: Uses) -> None:
    """For the special method behind a loop, a `with`, a subscript and the like."""
    name = special_method(callers.code, node)
    if name is None:
        return
    operand = meaning_of(callers, node)
    if not is_plain_object(operand):
        return
    method = member_of(callers, operand, name)
    if not isinstance(method, LibraryObject):
        return
    if name == "__iter__" and _is_indexable(callers, operand):
        return  # a loop falls back on that
    uses.add(node, check_absence(callers.library, method), TYPE_ERROR)


def _is_indexable(callers: Callers, operand: Meaning) -> bool:
    method = member_of(callers, operand, "__getitem__")
    return isinstance(method, LibraryObject) and method.new is not None
