"""The model's plain fields as lines of a golden, with no code for any one field.

A flag, a string, a type or a value is the line of the same name in schema.proto. A tuple of them is
one line for each item, named in the singular, and a part of a distribution is a
message of such lines.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from apicompat.model.api import Attribute, Class, Function, Module, Signature
from apicompat.model.conditions import Condition
from apicompat.model.distribution import Command, Distribution, Extra, Part
from apicompat.model.formats import value_type
from apicompat.model.parsing import (
    parse_condition,
    parse_item,
    parse_type,
    parse_type_parameter,
    parse_value,
)
from apicompat.model.trees import Tree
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
    Signature: {"parameters", "deprecated"},
    Distribution: {"path"},
}
_IRREGULAR_NAMES = {
    (Command, "aliases"): "alias",
    (Class, "options"): "class_option",
    (Distribution, "dependencies"): "dependency",
    (Extra, "dependencies"): "dependency",
}
_READERS: dict[object, Callable[[Any], object]] = {
    bool: bool,
    int: int,
    str: str,
    str | None: str,
    Type | None: parse_type,
    Value | None: parse_value,
    Condition | None: parse_condition,
    tuple[str, ...]: str,
    tuple[Part, ...]: str,
    tuple[Value, ...]: parse_item,
    tuple[TypeParameter, ...]: parse_type_parameter,
}


@dataclass(frozen=True)
class Line:
    field: str  # in the model
    name: str  # in the schema
    default: object
    is_repeated: bool
    read: Callable[[Any], object]


@functools.cache
def lines_of(cls: type) -> list[Line]:
    lines = []
    for field in dataclasses.fields(cls):
        if field.name in _NOT_PLAIN.get(cls, ()):
            continue
        kind = value_type(field)
        is_repeated = get_origin(kind) is tuple
        name = field.name.removesuffix("s") if is_repeated else field.name
        name = _IRREGULAR_NAMES.get((cls, field.name), name)
        read = _READERS.get(kind) or functools.partial(_read_part, get_args(kind)[0])
        lines.append(Line(field.name, name, field.default, is_repeated, read))
    return lines


def write_lines(source: object, message: Any) -> None:
    """A field that has its default gets no line."""
    cls: type = type(source)
    for line in lines_of(cls):
        value = getattr(source, line.field)
        if value == line.default:
            continue
        if not line.is_repeated:
            setattr(message, line.name, value if isinstance(value, int) else str(value))
        elif isinstance(value[0], str | Tree):
            getattr(message, line.name).extend(map(str, value))
        else:
            for part in value:
                write_lines(part, getattr(message, line.name).add())


def read_lines(cls: type, message: Any) -> dict[str, Any]:
    """Keyword arguments for the class. Raises ValueError for a malformed line."""
    fields: dict[str, Any] = {}
    for line in _lines_to_read(cls, tuple([field.name for field, _ in message.ListFields()])):
        value = getattr(message, line.name)
        if value and line.is_repeated:
            fields[line.field] = tuple(map(line.read, value))
        elif value or line.default:  # an empty line says something where the default is not empty
            fields[line.field] = line.read(value)
    return fields


@functools.cache
def _lines_to_read(cls: type, present: tuple[str, ...]) -> list[Line]:
    return [line for line in lines_of(cls) if line.name in present or line.default]


def _read_part(cls: type, message: Any) -> object:
    return cls(**read_lines(cls, message))
