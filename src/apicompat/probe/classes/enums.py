"""Enum members, with the values that the source proves."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from ...model.api import Attribute
from ...source.evaluation import NotConstantError
from ...source.facts import expression_of
from ...source.scopes import AnyDefinition, ClassDefinition, Definition, body_of
from ...source.syntax import called_name
from ..expressions.constants import evaluate, stored_value
from ..members.described import Described, DescribedMembers
from ..objects import class_attribute, class_dict, inner_function, instance_dict
from ..package import Package
from .bases import creation_of


def describe_enum(package: Package, cls: type) -> DescribedMembers:
    live = class_dict(cls).get("_member_map_", {})
    actual = {name: instance_dict(member).get("_value_") for name, member in live.items()}
    definition = package.statements.find(cls)
    if definition:
        proved = _proved_by_body(package, cls, actual, definition)
    else:
        proved = _proved_by_call(package, cls, actual)
    members = {}
    for name, member in live.items():
        if not name.startswith("_"):
            value = stored_value(proved[name]) if name in proved else None
            attribute = Attribute(name, "enum_member", value=value)
            members[name] = Described(attribute, member, _statement(definition, name))
    return members


def _proved_by_body(
    package: Package, cls: type, actual: dict[str, Any], definition: ClassDefinition
) -> dict[str, Any]:
    proved: dict[str, Any] = {}
    for count, (name, value) in enumerate(actual.items()):
        bindings = definition.binding.names.get(name, [])
        if len(bindings) != 1 or (node := expression_of(bindings[0])) is None:
            continue
        if called_name(node) != "auto":
            with contextlib.suppress(NotConstantError):
                scope = body_of(definition)
                proved[name] = evaluate(package, node, scope, bindings[0].line, proved)
        elif _is_derived(cls, name, value, follows_constants=len(proved) == count):
            proved[name] = value
    return proved


def _proved_by_call(package: Package, cls: type, actual: dict[str, Any]) -> dict[str, Any]:
    """For `Enum("Colour", "RED BLUE")` and the like."""
    creation = creation_of(package, cls)
    if creation is None:
        return {}
    scope = creation.definition.scope
    try:
        given = [evaluate(package, each, scope) for each in _members_in(creation.call)]
    except NotConstantError:
        return {}
    members = next(iter(given), ())
    if _has_values(members):
        return dict(members)
    proved = {}
    for name, value in actual.items():
        if _is_derived(cls, name, value, follows_constants=True):
            proved[name] = value
    return proved


def _statement(cls: ClassDefinition | None, name: str) -> AnyDefinition | None:
    if cls is None or name not in cls.binding.names:
        return None
    return Definition(cls.file, cls.binding.names[name][0])


def _members_in(call: ast.Call) -> list[ast.expr]:
    """The arguments that decide the members and their values, the members first."""
    options = [keyword.value for keyword in call.keywords if keyword.arg in ("names", "start")]
    return call.args[1:] + options


def _has_values(members: object) -> bool:
    """A mapping or a list of pairs, rather than bare names."""
    if isinstance(members, (list, tuple)):
        return not any(isinstance(each, str) for each in members)
    return isinstance(members, dict)


def _is_derived(cls: type, name: str, value: object, *, follows_constants: bool) -> bool:
    """Whether an automatic value follows from the member's name, or from its place in line."""
    if type(value) is str:
        return value.lower() == name.lower()
    generator = inner_function(class_attribute(cls, "_generate_next_value_"))
    counts = getattr(generator, "__module__", None) == "enum"
    return type(value) is int and counts and follows_constants
