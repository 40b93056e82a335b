"""The model's plain fields as lines of a golden, with no code for any one field.

A flag, a string, a type or a value is the line of the same name in schema.proto. A tuple of them is
one line for each item, named in the singular.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_origin

from apicompat.model.api import Attribute, Class, Function, Module, Signature
from apicompat.model.conditions import Condition
from apicompat.model.formats import value_type
from apicompat.model.parsing import (
    parse_condition,
    parse_item,
    parse_type,
    parse_type_parameter,
    parse_value,
)
from apicompat.model.types import Type, TypeParameter
from apicompat.model.values import Value

# These keep TensorFlow's shape, or share a line, so the codec has code for them.
_NOT_PLAIN: dict[type, set[str]] = {
    Module: {"path", "members"},
    Class: {"path", "members", "bases", "descriptor"},
    Attribute: {
        "name",
        "kind",
        "mtype",
        "value",
        "aliased_type",
        "type_parameter",
        "other_definitions",
    },
    Function: {
        "name",
        "signature",
        "overloads",
        "method_kind",
        "mtype",
        "forwarded",
        "other_definitions",
    },
    Signature: {"parameters"},
}
_IRREGULAR_NAMES = {"options": "class_option"}
_READERS: dict[object, Callable[[Any], object]] = {
    bool: bool,
    str | None: str,
    Type | None: parse_type,
    Value | None: parse_value,
    Condition | None: parse_condition,
    tuple[str, ...]: str,
    tuple[Value, ...]: parse_item,
    tuple[TypeParameter, ...]: parse_type_parameter,
}


@dataclass(frozen=True)
class Line:
    field: str  # in the model
    name: str  # in the schema
    is_repeated: bool
    read: Callable[[Any], object]


@functools.cache
def lines_of(cls: type) -> list[Line]:
    lines = []
    for field in dataclasses.fields(cls):
        if field.name in _NOT_PLAIN[cls]:
            continue
        is_repeated = get_origin(value_type(field)) is tuple
        name = field.name.removesuffix("s") if is_repeated else field.name
        name = _IRREGULAR_NAMES.get(field.name, name)
        lines.append(Line(field.name, name, is_repeated, _READERS[value_type(field)]))
    return lines


def write_lines(source: object, message: Any) -> None:
    """A field that is false or empty gets no line."""
    cls: type = type(source)
    for line in lines_of(cls):
        value = getattr(source, line.field)
        if not value:
            continue
        if line.is_repeated:
            getattr(message, line.name).extend(map(str, value))
        else:
            setattr(message, line.name, value if value is True else str(value))


def read_lines(cls: type, message: Any) -> dict[str, Any]:
    """Keyword arguments for the class. Raises ValueError for a malformed line."""
    fields = {}
    for line in lines_of(cls):
        if value := getattr(message, line.name):
            fields[line.field] = (
                tuple(map(line.read, value)) if line.is_repeated else line.read(value)
            )
    return fields
