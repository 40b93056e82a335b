"""Protobuf's generated classes, read through the project's own protobuf."""

from __future__ import annotations

import importlib
from typing import Any

from .objects import attempt, by_identity, inherits


@by_identity
def is_message(cls: type) -> bool:
    return inherits(cls, "google", "Message") and attempt(cls, "DESCRIPTOR") is not None


def descriptor_of(message: Any, *, spells_presence: bool = True) -> bytes:
    """The message's DescriptorProto, serialised."""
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


def enum_values(value: Any) -> dict[str, int] | None:
    """The values of a top-level enum, which protobuf represents by an instance, not a class."""
    if inherits(type(value), "google", "EnumTypeWrapper"):
        return dict(value.items())
    return None
