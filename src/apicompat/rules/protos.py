"""Protobuf messages: their fields, nested messages and enums.

Descriptors are compared as dicts. Each function takes out the keys that it has judged, and hands
the rest to the backstop.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, COMPATIBLE, Finding, Rule, Subject
from apicompat.resolve.wording import rename_hint
from apicompat.rules.deprecations import DEPRECATION_ADDED
from apicompat.rules.pair import Pair, differences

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

Descriptor = dict[str, Any]
_Compare = Callable[[Descriptor, Descriptor, str], Iterator[Finding]]
_HARMLESS = ("name", "reserved_range", "reserved_name")


def compare_descriptors(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = pair.old.descriptor, pair.new.descriptor
    if old is not None and new is not None and old != new:
        pair.excuse("its fields are declared differently, and encode the same", "descriptor")
        yield from _compare_messages(_as_dict(old), _as_dict(new), pair.path)


def _as_dict(serialised: bytes) -> Descriptor:
    from google.protobuf import descriptor_pb2, json_format

    message = descriptor_pb2.DescriptorProto.FromString(serialised)
    descriptor: Descriptor = json_format.MessageToDict(message, preserving_proto_field_name=True)
    return descriptor


def _compare_messages(old: Descriptor, new: Descriptor, path: str) -> Iterator[Finding]:
    _name_oneofs(old)
    _name_oneofs(new)
    yield from _compare_items(old, new, path, "field", "field", _compare_fields)
    yield from _compare_items(old, new, path, "nested_type", "message", _compare_messages)
    yield from _compare_items(old, new, path, "enum_type", "enum", _compare_enums)
    yield from differences(path, _rest_of(old), _rest_of(new))


def _compare_enums(old: Descriptor, new: Descriptor, path: str) -> Iterator[Finding]:
    yield from _compare_items(old, new, path, "value", "enum value", _compare_fields)
    yield from differences(path, _rest_of(old), _rest_of(new))


def _rest_of(descriptor: Descriptor) -> Descriptor:
    return {key: value for key, value in descriptor.items() if value and key not in _HARMLESS}


def _name_oneofs(message: Descriptor) -> None:
    """A field refers to its oneof by a number, which shifts as others come and go."""
    oneofs = [each.get("name") for each in message.pop("oneof_decl", [])]
    for field in message.get("field", ()):
        index = field.pop("oneof_index", None)
        if index in range(len(oneofs)) and not field.get("proto3_optional"):
            field["oneof"] = oneofs[index]


def _compare_items(
    old: Descriptor, new: Descriptor, path: str, key: str, noun: str, compare: _Compare
) -> Iterator[Finding]:
    before = {each.get("name", ""): each for each in old.pop(key, [])}
    after = {each.get("name", ""): each for each in new.pop(key, [])}
    arrivals = {name: each for name, each in after.items() if name not in before}
    for name, item in before.items():
        if name in after:
            yield from compare(item, after[name], f"{path}.{name}")
        elif not _is_map_entry(item):
            message = f"{noun} {name!r} was removed{rename_hint(_take_heir(item, arrivals))}"
            yield PROTO_FIELD_REMOVED.finding(f"{path}.{name}", message, Subject(noun, (name,)))
    yield from _added_items(arrivals, path, noun)


def _take_heir(item: Descriptor, arrivals: dict[str, Descriptor]) -> str | None:
    """The name of the new item that has this one's number. It then needs no finding of its own."""
    for name, arrival in arrivals.items():
        if "number" in item and arrival.get("number") == item["number"]:
            del arrivals[name]
            return name
    return None


def _added_items(arrivals: dict[str, Descriptor], parent: str, noun: str) -> Iterator[Finding]:
    for name, item in arrivals.items():
        path = f"{parent}.{name}"
        _read_features(item)
        if item.get("label") == "LABEL_REQUIRED":
            subject = Subject("required field", (name,))
            yield PROTO_FIELD_CHANGED.finding(path, f"required field {name!r} was added", subject)
        elif not _is_map_entry(item):
            yield PROTO_FIELD_ADDED.finding(
                path, f"{noun} {name!r} was added", Subject(noun, (name,))
            )


def _is_map_entry(item: Descriptor) -> bool:
    return bool(item.get("options", {}).get("map_entry"))


def _compare_fields(old: Descriptor, new: Descriptor, path: str) -> Iterator[Finding]:
    name = old.get("name", "")
    _fill_in(old)
    _fill_in(new)
    was_deprecated = old["options"].pop("deprecated", False)
    if new["options"].pop("deprecated", False) and not was_deprecated:
        subject = Subject("deprecation", (name,))
        yield DEPRECATION_ADDED.finding(path, f"{name!r} is now deprecated", subject)
    yield from _compare_presence(old, new, path)
    for key in ("number", "type", "label", "oneof", "json_name"):
        subject = Subject(key, (name,), str(old.pop(key, None)), str(new.pop(key, None)))
        if subject.old != subject.new:
            rule = PROTO_NUMBER_CHANGED if key == "number" else PROTO_FIELD_CHANGED
            message = f"the {key} of {name!r} changed from {subject.old} to {subject.new}"
            yield rule.finding(path, message, subject)
    yield from differences(path, _rest_of(old), _rest_of(new))


def _compare_presence(old: Descriptor, new: Descriptor, path: str) -> Iterator[Finding]:
    """A field of proto2 or proto3 that isn't `optional` doesn't say which of the two it is."""
    name = old.get("name", "")
    before, after = old.pop("presence", None), new.pop("presence", None)
    if before == "EXPLICIT" and after != before and new.get("label") != "LABEL_REQUIRED":
        message = f"{name!r} is no longer optional, so HasField fails on it"
        yield PROTO_FIELD_CHANGED.finding(path, message, Subject("optional", (name,)))
    elif before is None and after == "IMPLICIT":
        yield from differences(path, {}, {"field_presence": after})


def _read_features(field: Descriptor) -> None:
    """Editions have one feature for what proto2 and proto3 say with `required` and `optional`."""
    features = field.get("options", {}).get("features", {})
    presence = features.pop("field_presence", None)
    if not features:
        field.get("options", {}).pop("features", None)
    if field.pop("proto3_optional", False):
        presence = "EXPLICIT"
    if presence == "LEGACY_REQUIRED":
        field["label"] = "LABEL_REQUIRED"
    elif presence:
        field["presence"] = presence


def _fill_in(field: Descriptor) -> None:
    """What a descriptor may leave implicit."""
    first, *rest = field.get("name", "").split("_")
    field.setdefault("json_name", first + "".join(word[:1].upper() + word[1:] for word in rest))
    field.setdefault("options", {})
    _read_features(field)
    field["type"] = field.pop("type_name", None) or field.get("type")
