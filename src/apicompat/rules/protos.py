"""Protobuf messages: their fields, nested messages and enums."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from apicompat.model.findings import BREAKING, COMPATIBLE, Rule
from apicompat.rules.members import DEPRECATION_ADDED, differences
from apicompat.rules.rule import RENAME_HINT, Change

PROTO_FIELD_REMOVED = Rule(
    "proto-field-removed",
    BREAKING,
    "Code that names the field, nested message or enum value fails, and so does its JSON and "
    "text form.",
    "Keep it, with `[deprecated = true]`.",
)
PROTO_NUMBER_CHANGED = Rule(
    "proto-number-changed",
    BREAKING,
    "Stored and in-flight messages are misread.",
    "Never renumber: add a new field or value, and reserve the old number.",
)
PROTO_FIELD_CHANGED = Rule(
    "proto-field-changed",
    BREAKING,
    "A field's type, label, oneof or JSON name decides which values it takes and how they are "
    "encoded. "
    "A new required field is missing from every old message.",
    "Add a new optional field.",
)
PROTO_FIELD_ADDED = Rule(
    "proto-field-added", COMPATIBLE, "Old readers ignore it, and old writers leave it unset."
)

Json = dict[str, Any]
Named = Iterator[tuple[str, Change]]  # each with its path below the message


def compare_descriptors(old: bytes, new: bytes, *, with_nested: bool) -> Named:
    from google.protobuf import descriptor_pb2, json_format

    before, after = (
        json_format.MessageToDict(
            descriptor_pb2.DescriptorProto.FromString(each), preserving_proto_field_name=True
        )
        for each in (old, new)
    )
    if not with_nested:  # they have goldens of their own
        before.pop("nested_type", None)
        after.pop("nested_type", None)
    return _message(before, after, "")


def _message(old: Json, new: Json, path: str) -> Named:
    for message in (old, new):
        oneofs = [each.get("name") for each in message.pop("oneof_decl", [])]
        for field in message.get("field", ()):
            index = field.pop("oneof_index", None)
            if index in range(len(oneofs)) and not field.get("proto3_optional"):
                field["oneof"] = oneofs[index]
        for harmless in ("name", "reserved_range", "reserved_name"):
            message.pop(harmless, None)
    for key, noun, compare in (
        ("field", "field", _field),
        ("nested_type", "message", _message),
        ("enum_type", "enum", _enum),
    ):
        yield from _items(old.pop(key, []), new.pop(key, []), path, noun, compare)
    yield from ((path, change) for change in differences(old, new))


def _items(old: list[Json], new: list[Json], path: str, noun: str, compare: Any) -> Named:
    before, after = ({each.get("name", ""): each for each in side} for side in (old, new))
    arrivals = {name: each for name, each in after.items() if name not in before}
    for name, item in before.items():
        if name in after:
            yield from compare(item, after[name], f"{path}.{name}")
        elif not _is_map_entry(item):
            heirs = [
                n
                for n, each in arrivals.items()
                if "number" in item and each.get("number") == item["number"]
            ]
            hint = f"{RENAME_HINT}{arrivals.pop(heirs[0]).get('name')!r}?" if heirs else ""
            yield (
                f"{path}.{name}",
                Change(PROTO_FIELD_REMOVED, f"{noun} {name!r} was removed{hint}"),
            )
    for name, item in arrivals.items():
        if item.get("label") == "LABEL_REQUIRED":
            yield (
                f"{path}.{name}",
                Change(PROTO_FIELD_CHANGED, f"required field {name!r} was added"),
            )
        elif not _is_map_entry(item):
            yield f"{path}.{name}", Change(PROTO_FIELD_ADDED, f"{noun} {name!r} was added")


def _is_map_entry(item: Json) -> bool:
    return bool(item.get("options", {}).get("map_entry"))


def _enum(old: Json, new: Json, path: str) -> Named:
    return _items(old.get("value", []), new.get("value", []), path, "enum value", _field)


def _field(old: Json, new: Json, path: str) -> Named:
    name = old.get("name", "")
    for field in (old, new):
        field["type"] = field.pop("type_name", None) or field.get("type")
        first, *rest = name.split("_")
        field.setdefault("json_name", first + "".join(word[:1].upper() + word[1:] for word in rest))
    if new.get("options", {}).pop("deprecated", False) > old.get("options", {}).pop(
        "deprecated", False
    ):
        yield path, Change(DEPRECATION_ADDED, f"{name!r} is now deprecated")
    if old.pop("proto3_optional", False) > new.pop("proto3_optional", False):
        yield (
            path,
            Change(PROTO_FIELD_CHANGED, f"{name!r} is no longer optional, so HasField fails on it"),
        )
    for key in ("number", "type", "label", "oneof", "json_name"):
        before, after = old.pop(key, None), new.pop(key, None)
        if before != after:
            rule = PROTO_NUMBER_CHANGED if key == "number" else PROTO_FIELD_CHANGED
            yield path, Change(rule, f"the {key} of {name!r} changed from {before} to {after}")
    rest_of_old, rest_of_new = (
        {key: value for key, value in each.items() if value} for each in (old, new)
    )
    yield from ((path, change) for change in differences(rest_of_old, rest_of_new))
