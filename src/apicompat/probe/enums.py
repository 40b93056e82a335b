"""Enum members, with the values that the source proves."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from .constants import NotConstantError, shorten, spell
from .fields import Fields
from .members import Member, attribute
from .objects import class_attribute, class_dict, instance_dict
from .source import Definition, dotted_parts, parse


def enum_members(cls: type, fields: Fields) -> dict[str, Member]:
    members = class_dict(cls).get("_member_map_", {})
    actual = {name: instance_dict(member).get("_value_") for name, member in members.items()}
    definition = fields.catalogue.definition(cls)
    proved = (
        _from_body(cls, actual, definition, fields)
        if definition
        else _from_call(cls, actual, fields)
    )
    found = {}
    for name, member in members.items():
        if name[:1] != "_":
            bindings = definition.binding["names"].get(name) if definition else None
            place = Definition(definition.module, bindings[0]) if definition and bindings else None
            value = shorten(spell(proved[name])) if name in proved else None
            found[name] = Member(attribute(name, "enum_member", value=value), member, place)
    return found


def _from_body(
    cls: type, actual: dict[str, Any], definition: Definition, fields: Fields
) -> dict[str, Any]:
    proved: dict[str, Any] = {}
    for count, (name, value) in enumerate(actual.items()):
        bindings = definition.binding["names"].get(name, [])
        if len(bindings) != 1 or "expression" not in bindings[0]:
            continue
        node = parse(bindings[0]["expression"])
        if isinstance(node, ast.Call) and (dotted_parts(node.func) or [""])[-1] == "auto":
            if _is_derived(cls, name, value, counted_from_constants=len(proved) == count):
                proved[name] = value
            continue
        with contextlib.suppress(NotConstantError):
            proved[name] = fields.members.constants.evaluate(
                node, definition.body, bindings[0]["line"], proved
            )
    return proved


def _from_call(cls: type, actual: dict[str, Any], fields: Fields) -> dict[str, Any]:
    creation = fields.creation(cls)
    if creation is None:
        return {}
    call, definition = creation
    options = [keyword.value for keyword in call.keywords if keyword.arg in ("names", "start")]
    try:
        given = [
            fields.members.constants.evaluate(each, definition.scope)
            for each in (*call.args[1:], *options)
        ]
    except NotConstantError:
        return {}
    names = given[0] if given else ()
    if isinstance(names, dict) or (
        isinstance(names, list | tuple) and not any(isinstance(each, str) for each in names)
    ):
        return dict(names)
    return {n: v for n, v in actual.items() if _is_derived(cls, n, v, counted_from_constants=True)}


def _is_derived(cls: type, name: str, value: Any, *, counted_from_constants: bool) -> bool:
    """Whether an automatic value follows from the member's name, or from its place in line."""
    if type(value) is str:
        return value.lower() == name.lower()
    generator = class_attribute(cls, "_generate_next_value_")
    standard = getattr(getattr(generator, "__func__", generator), "__module__", None) == "enum"
    return type(value) is int and standard and counted_from_constants
