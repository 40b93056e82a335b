"""Protobuf's generated classes, read through the project's own protobuf."""

from __future__ import annotations

import base64
import importlib
from typing import Any

from .objects import attempt, inherits


def is_message(cls: type) -> bool:
    return inherits(cls, "google", "Message") and attempt(cls, "DESCRIPTOR") is not None


def descriptor(cls: Any) -> str:
    """The message's DescriptorProto, serialised, in base64."""
    file = cls.DESCRIPTOR.file
    schema = importlib.import_module("google.protobuf.descriptor_pb2")
    # From the file's own bytes, which are the same under every protobuf backend.
    proto = schema.FileDescriptorProto.FromString(file.serialized_pb)
    for name in cls.DESCRIPTOR.full_name.removeprefix(file.package + ".").split("."):
        messages = proto.nested_type if hasattr(proto, "nested_type") else proto.message_type
        proto = next(each for each in messages if each.name == name)
    return base64.b64encode(proto.SerializeToString()).decode()


def enum_values(value: Any) -> dict[str, int] | None:
    """The values of a top-level enum, which protobuf represents by an instance, not a class."""
    return dict(value.items()) if inherits(type(value), "google", "EnumTypeWrapper") else None
