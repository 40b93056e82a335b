"""Protobuf's generated classes, read through the project's own protobuf."""

from __future__ import annotations

import importlib
from typing import Any

from .objects import attempt, by_identity, inherits


@by_identity
def is_message(cls: type) -> bool:
    return inherits(cls, "google", "Message") and attempt(cls, "DESCRIPTOR") is not None


def descriptor_of(message: Any) -> bytes:
    """The message's DescriptorProto, serialised."""
    file = message.DESCRIPTOR.file
    schema = importlib.import_module("google.protobuf.descriptor_pb2")
    # From the file's own bytes, which are the same under every protobuf backend.
    candidates = schema.FileDescriptorProto.FromString(file.serialized_pb).message_type
    for name in message.DESCRIPTOR.full_name.removeprefix(file.package + ".").split("."):
        descriptor = next(each for each in candidates if each.name == name)
        candidates = descriptor.nested_type
    return bytes(descriptor.SerializeToString())


def enum_values(value: Any) -> dict[str, int] | None:
    """The values of a top-level enum, which protobuf represents by an instance, not a class."""
    if inherits(type(value), "google", "EnumTypeWrapper"):
        return dict(value.items())
    return None
