"""Recognising the work of class generators: dataclasses, attrs, enums, protobuf and the like."""

from __future__ import annotations

import importlib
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
_OPTION_OF_EXTRA = {"forbid": "forbids_extra", "allow": "allows_extra"}
_STRUCT_OPTIONS = {"frozen": "frozen", "forbid_unknown_fields": "forbids_extra"}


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


def options_of_form(cls: type) -> set[str]:
    """Those that its generator was given, as goldens name them."""
    form = form_of(cls)
    options = {"frozen"} if _is_frozen(cls) else set()
    if form == "pydantic":
        settings = model_settings(cls)
        if settings.get("frozen"):
            options.add("frozen")
        for extra, option in _OPTION_OF_EXTRA.items():
            if settings.get("extra") == extra:  # it may be an enum's member
                options.add(option)
    elif form == "msgspec":
        config = attempt(cls, "__struct_config__")
        options.update(each for name, each in _STRUCT_OPTIONS.items() if attempt(config, name))
    elif form == "protocol" and class_attribute(cls, "_is_runtime_protocol"):
        options.add("runtime_checkable")
    return options


def _is_frozen(cls: type) -> bool:
    """For a dataclass or an attrs class."""
    if attempt(class_attribute(cls, "__dataclass_params__"), "frozen"):
        return True
    return bool(attempt(class_attribute(cls, "__setattr__"), "__name__") == "_frozen_setattrs")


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


@by_identity
def is_message(cls: type) -> bool:
    return inherits(cls, "google", "Message") and attempt(cls, "DESCRIPTOR") is not None


def descriptor_of(message: Any, *, spells_presence: bool = True) -> bytes:
    """The message's DescriptorProto, serialised by the project's own protobuf."""
    file = message.DESCRIPTOR.file
    schema = importlib.import_module("google.protobuf.descriptor_pb2")
    # From the file's own bytes, which are the same under every protobuf backend.
    written = schema.FileDescriptorProto.FromString(file.serialized_pb)
    candidates = written.message_type
    for name in message.DESCRIPTOR.full_name.removeprefix(file.package + ".").split("."):
        descriptor = next(each for each in candidates if each.name == name)
        candidates = descriptor.nested_type
    if written.syntax == "editions" and spells_presence:
        _spell_out_presence(descriptor, message.DESCRIPTOR, schema.FeatureSet)
    return bytes(descriptor.SerializeToString())


def _spell_out_presence(written: Any, live: Any, features: Any) -> None:
    """With editions, a field may have that from its file's options, which no golden holds."""
    for field in written.field:
        is_single = field.label != field.LABEL_REPEATED and not field.HasField("oneof_index")
        if is_single and not field.options.features.field_presence:
            has_presence = live.fields_by_name[field.name].has_presence
            presence = features.EXPLICIT if has_presence else features.IMPLICIT
            field.options.features.field_presence = presence
    for nested in written.nested_type:
        if not nested.options.map_entry:
            _spell_out_presence(nested, live.nested_types_by_name[nested.name], features)


def protobuf_enum_values(value: Any) -> dict[str, int] | None:
    """The values of a top-level enum, which protobuf represents by an instance, not a class."""
    if inherits(type(value), "google", "EnumTypeWrapper"):
        return dict(value.items())
    return None


def model_settings(cls: type) -> dict[str, Any]:
    """Of a model, in any version of pydantic."""
    config = class_attribute(cls, "model_config") or class_dict(cls).get("__pydantic_config__")
    if type(config) is dict:
        return config
    old_style = class_attribute(cls, "__config__")
    keys = ("frozen", "extra", "alias_generator", "allow_population_by_field_name")
    return {key: attempt(old_style, key) for key in keys}
