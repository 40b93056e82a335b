"""A pydantic model, a msgspec struct or a protobuf message, as format 1 would have recorded it."""

from __future__ import annotations

import dataclasses
from typing import Any

from apicompat.model.api import Api, Attribute, Class, Function
from apicompat.resolve.fields import keywords_of, with_keywords_of
from apicompat.resolve.view import View


def as_older_model(newer: Class, older: Class, api: Api) -> Class:
    """`api` is the one that holds the newer class."""
    if newer.descriptor is not None and older.descriptor is not None:
        is_same = _without_presence(newer.descriptor) == _without_presence(older.descriptor)
        return older if is_same else newer
    if newer.form == "msgspec" or (newer.form == "dataclass" and _has_no_signature(older)):
        return _with_older_fields(newer, older)
    if newer.form == "pydantic":
        return _with_older_keys(newer, older, api)
    return newer


def _has_no_signature(dataclass: Class) -> bool:
    """As for one of pydantic's, which puts its own constructor in the generated one's place."""
    constructor = dataclass.members.get("__init__")
    if not isinstance(constructor, Function):
        return False
    return not any(keywords_of(constructor)) or keywords_of(constructor) == ["args", "kwargs"]


def _with_older_fields(newer: Class, older: Class) -> Class:
    """Format 1 knew which fields there were, and not how the class is called."""
    members = {name: each for name, each in newer.members.items() if name != "__init__"}
    for name, member in older.members.items():
        field = newer.members.get(name)
        if name == "__init__" or (isinstance(field, Attribute) and field.kind == "field"):
            members[name] = member
    return dataclasses.replace(newer, members=members, form=older.form, options=older.options)


def _with_older_keys(newer: Class, older: Class, api: Api) -> Class:
    """Format 1 chose the constructor's keywords in another way, and listed only the other keys."""
    members = dict(newer.members)
    before, after = older.members.get("__init__"), newer.members.get("__init__")
    if isinstance(before, Function) and isinstance(after, Function):
        members["__init__"] = with_keywords_of(before, after, newer, View(api))
    for name, field in newer.members.items():
        was = older.members.get(name)
        if isinstance(field, Attribute) and isinstance(was, Attribute):
            kept = tuple(key for key in field.wire_names if key in was.wire_names)
            members[name] = dataclasses.replace(field, wire_names=kept)
    return dataclasses.replace(newer, members=members)


def _without_presence(descriptor: bytes) -> Any:
    from google.protobuf import descriptor_pb2

    message = descriptor_pb2.DescriptorProto.FromString(descriptor)
    pending = [message]
    for each in pending:  # which grows
        pending += each.nested_type
        for field in each.field:
            features = field.options.features
            if features.field_presence != features.LEGACY_REQUIRED:
                features.field_presence = features.EXPLICIT
    return message
