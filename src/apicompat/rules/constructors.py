"""Calling a class, whichever of `__init__`, `__new__` and the metaclass takes the arguments."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Class, Function
from apicompat.model.findings import Finding
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.resolve.constructors import Constructor, constructors_of
from apicompat.resolve.fields import with_keywords_of
from apicompat.resolve.hierarchy import lost_bases
from apicompat.rules.display import with_sides
from apicompat.rules.inheritance import is_told_at_a_base, setting_inside
from apicompat.rules.marks import MARK_CHECKS
from apicompat.rules.members import compare_members
from apicompat.rules.pair import Pair


def compare_constructors(classes: Pair[Class]) -> Iterator[Finding]:
    if _listed_by(classes.old) != _listed_by(classes.new):
        classes.excuse("its constructor is defined differently, and takes the calls that it did")
    if "object" in (classes.old.form, classes.new.form) or "uncallable" in classes.old.options:
        return
    setting = dataclasses.replace(setting_inside(classes, classes.path), is_constructor=True)
    for before, after in _counterparts(classes):
        old = before.function
        new = with_keywords_of(old, after.function, classes.new, classes.versions.new)
        if old == new or is_told_at_a_base(classes, old.name, new.name):
            continue
        if before.owner is None and lost_bases(classes.versions, classes.old, classes.new):
            continue  # it came from another package's base, whose loss is the finding
        functions = classes.part(old, new, setting)
        yield from _compare_constructor(functions)


def _listed_by(cls: Class) -> list[object]:
    return [cls.members.get(name) for name in CONSTRUCTORS]


def _compare_constructor(functions: Pair[Function]) -> Iterator[Finding]:
    for check in MARK_CHECKS:
        yield from check(functions)
    old, new = _as_shown(functions.old), _as_shown(functions.new)
    for finding in compare_members(functions):
        yield with_sides(finding, old, new)


def _counterparts(classes: Pair[Class]) -> Iterator[tuple[Constructor, Constructor]]:
    """Each new constructor must take the calls of its namesake, or else of the first old one."""
    old = constructors_of(classes.versions.old, classes.old)
    new = constructors_of(classes.versions.new, classes.new)
    namesakes = {each.function.name: each for each in old}
    for after in new:
        yield namesakes.get(after.function.name, old[0]), after
    telling = {each.function.name for each in (*old, *new)}
    for name in CONSTRUCTORS:  # one that tells nothing of calls still has other facts
        was, now = classes.old.members.get(name), classes.new.members.get(name)
        if name not in telling and isinstance(was, Function) and isinstance(now, Function):
            yield Constructor(classes.old.path, was), Constructor(classes.new.path, now)


def _as_shown(constructor: Function) -> Function:
    signature = constructor.signature
    if signature is None:
        return constructor
    signature = dataclasses.replace(signature, parameters=signature.parameters[1:], returns=None)
    return dataclasses.replace(constructor, signature=signature)
