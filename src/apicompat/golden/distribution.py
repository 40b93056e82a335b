"""A distribution, to and from its message. Each field is the line of its name, in the singular."""

from __future__ import annotations

import dataclasses
from typing import Any

from apicompat.model import distribution

_IRREGULAR_NAMES = {"dependencies": "dependency", "unread": "unread"}


def write_part(part: Any, message: Any) -> None:
    """A field that has its default gets no line."""
    message.SetInParent()
    for field in dataclasses.fields(part):
        value = getattr(part, field.name)
        if field.name == "path" or value == field.default:
            continue
        if not isinstance(value, tuple):
            setattr(message, field.name, value)
            continue
        lines = getattr(message, _singular(field.name))
        for item in value:
            if isinstance(item, str):
                lines.append(item)
            else:
                write_part(item, lines.add())


def read_part(message: Any, **fields: Any) -> Any:
    """The model's class has the message's name."""
    cls = getattr(distribution, message.DESCRIPTOR.name)
    for field in dataclasses.fields(cls):
        if field.default == ():
            lines = getattr(message, _singular(field.name))
            fields[field.name] = tuple(map(_read_item, lines))
        elif field.name not in fields:
            fields[field.name] = getattr(message, field.name)
    return cls(**fields)


def _read_item(line: Any) -> Any:
    return line if isinstance(line, str) else read_part(line)


def _singular(name: str) -> str:
    return _IRREGULAR_NAMES.get(name, name.removesuffix("s"))
