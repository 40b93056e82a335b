"""The fields and settings of a msgspec struct."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .models import ModelField
from .objects import attempt

_OPTIONS = {"frozen": "frozen", "forbid_unknown_fields": "forbids_extra"}


def struct_fields(cls: Any, is_proved: Callable[[str, str], bool]) -> list[ModelField]:
    """`is_proved` takes a field's name and its encoded name, and says if that may be recorded."""
    names = cls.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(cls.__struct_defaults__), strict=False))
    fields = []
    for name, key in zip(names, cls.__struct_encode_fields__, strict=True):
        is_optional = name in defaults and type(defaults[name]).__name__ != "NoDefaultType"
        field = ModelField(
            name=name,
            keyword=name,
            wire_names=(key,) if key != name and is_proved(name, key) else (),
            is_required=not is_optional,
            is_positional=name in cls.__match_args__,
        )
        fields.append(field)
    return fields


def struct_options(cls: Any) -> list[str]:
    config = attempt(cls, "__struct_config__")
    return [option for setting, option in _OPTIONS.items() if attempt(config, setting)]
