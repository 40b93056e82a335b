"""What stands for another package's class among a skeleton's bases."""

from __future__ import annotations

import enum
import importlib
import typing
from typing import Any

from ....model.paths import name_of, parent_of
from ..objects import MISSING, is_class, is_stdlib

_T = typing.TypeVar("_T")
_TYPING_FORMS = {
    "Generic": typing.Generic[_T],  # type: ignore[index]
    "NamedTuple": typing.NamedTuple,
    "Protocol": typing.Protocol,
    "TypedDict": typing.TypedDict,
}
# Newer than the oldest Python, and unlike most such classes they shape their subclasses.
_NEWER_ENUMS = {"enum.StrEnum": (str, enum.Enum), "enum.ReprEnum": (enum.Enum,)}


class ForeignBases:
    """The standard library's classes stand for themselves. No other need be installed."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # by the id of each stand-in
        self._stand_ins: dict[str, type] = {}

    def of(self, dotted: str) -> Any:
        module, name = parent_of(dotted), name_of(dotted)
        if module in ("typing", "typing_extensions") and name in _TYPING_FORMS:
            return _TYPING_FORMS[name]
        if dotted not in _NEWER_ENUMS and (standard := _standard_class(dotted)) is not MISSING:
            return standard
        return self.stand_in(dotted)

    def stand_in(self, dotted: str) -> type:
        if dotted not in self._stand_ins:
            if dotted in _NEWER_ENUMS:
                cls = _enum(name_of(dotted), _NEWER_ENUMS[dotted])
            else:
                cls = type("StandIn", (), {})
            self._stand_ins[dotted] = cls
            self.names[id(cls)] = dotted
        return self._stand_ins[dotted]


def _enum(name: str, bases: tuple[type, ...]) -> type:
    namespace = enum.EnumMeta.__prepare__(name, bases)
    namespace["_generate_next_value_"] = lambda name, *_: name.lower()
    return enum.EnumMeta(name, bases, namespace)


def _standard_class(dotted: str) -> Any:
    if not is_stdlib(dotted):
        return MISSING
    try:
        value = getattr(importlib.import_module(parent_of(dotted)), name_of(dotted))
    except Exception:
        return MISSING
    if parent_of(dotted) == "typing":  # `typing.List` and the like
        value = getattr(value, "__origin__", value)
    return value if is_class(value) else MISSING
