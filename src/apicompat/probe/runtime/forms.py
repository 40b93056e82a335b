"""Recognising the work of class generators: dataclasses, attrs, enums and the like."""

from __future__ import annotations

from typing import Any, Literal

from .objects import (
    attempt,
    by_identity,
    class_attribute,
    class_dict,
    inherits,
    module_of,
    mro,
    top_level,
)

ClassForm = Literal[
    "attrs", "dataclass", "enum", "msgspec", "namedtuple", "protocol", "pydantic", "typeddict"
]


@by_identity
def form_of(cls: type) -> ClassForm | None:
    """Which of the class generators made it, if any."""
    if is_typed_dict(cls):
        return "typeddict"
    if inherits(cls, "enum", "Enum"):
        return "enum"
    if class_dict(cls).get("_is_protocol") is True:
        return "protocol"
    if _is_pydantic_model(cls):
        return "pydantic"
    if inherits(cls, "msgspec", "Struct") and top_level(module_of(cls)) != "msgspec":
        return "msgspec"
    if tuple in mro(cls) and type(class_attribute(cls, "_fields")) is tuple:
        return "namedtuple"
    if type(class_attribute(cls, "__dataclass_fields__")) is dict:
        return "dataclass"
    if class_attribute(cls, "__attrs_attrs__") is not None:
        return "attrs"
    return None


def is_typed_dict(cls: type) -> bool:
    return type(cls).__name__ == "_TypedDictMeta"


def _is_pydantic_model(cls: type) -> bool:
    """Pydantic's own classes, such as `BaseModel` itself, are ordinary API."""
    return inherits(cls, "pydantic", "BaseModel") and not module_of(cls).startswith("pydantic.")


def is_generated(function: Any) -> bool:
    """Compiled from text, as the class generators compile their methods."""
    code = attempt(function, "__code__")
    if code is None:
        return False
    return bool(code.co_filename.startswith("<") and not code.co_filename.startswith("<frozen"))


def is_frozen(cls: type) -> bool:
    """For a dataclass or an attrs class."""
    if attempt(class_attribute(cls, "__dataclass_params__"), "frozen"):
        return True
    return bool(attempt(class_attribute(cls, "__setattr__"), "__name__") == "_frozen_setattrs")
