"""Attributes, properties, fields, constants, enum members and type aliases."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Attribute, Function, Member
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.rules.functions import CALL_RESULT_CHANGED, Site
from apicompat.rules.rule import Change, quoted
from apicompat.rules.types import ATTRIBUTE_TYPE_CHANGED, TYPE_ALIAS_CHANGED, verdict

ATTRIBUTE_MADE_READ_ONLY = Rule(
    "attribute-made-read-only",
    BREAKING,
    "Assigning to it, or deleting it, now fails.",
    "Give the property a setter that warns.",
)
ATTRIBUTE_LEFT_CLASS = Rule(
    "attribute-left-class",
    BREAKING,
    "The value could be read from the class, and now only instances have it.",
    "Keep a class-level default.",
)
ENUM_MEMBER_DEMOTED = Rule(
    "enum-member-demoted",
    BREAKING,
    "The name is no longer a member, so it has no `.value` and iteration skips it.",
    "Keep it as a member, or as an alias of one.",
)
OBJECT_ATTRIBUTE_REMOVED = Rule(
    "object-attribute-removed",
    BREAKING,
    "A function or object lost an attribute, such as `cache_clear` or `register`, that callers "
    "use.",
    "Keep the decorator, or set the attribute by hand.",
)
KEY_REQUIREMENT_CHANGED = Rule(
    "key-requirement-changed",
    BREAKING,
    "A TypedDict key that became required is missing from callers' dicts; one that became optional "
    "may be missing from the dicts that they read.",
    "Define a second TypedDict.",
)
FIELD_ALIAS_REMOVED = Rule(
    "field-alias-removed",
    BREAKING,
    "The model no longer takes the field under that key.",
    "Accept both keys for a release.",
)
VALUE_CHANGED = Rule(
    "value-changed",
    WARNING,
    "Code that uses the constant still runs, with another value.",
    "Add a new constant, and deprecate the old one.",
)
ENUM_VALUE_CHANGED = Rule(
    "enum-value-changed",
    WARNING,
    "Values that users have stored or sent now mean another member, or none.",
    "Write the values out, and add new members with new values.",
)
ATTRIBUTE_RELAXED = Rule(
    "attribute-relaxed", COMPATIBLE, "It is provided in another way, and allows all that it did."
)

_KINDS = {
    "value": "a plain attribute",
    "property": "a property",
    "instance": "an instance attribute",
    "field": "a field",
    "key": "a key",
    "enum_member": "an enum member",
    "type_alias": "a type alias",
    "type_variable": "a type variable",
}


def compare_attributes(old: Attribute, new: Attribute, site: Site) -> Iterator[Change]:
    yield from _access(old, new, site)
    if old.kind == new.kind == "key" and old.required != new.required:
        yield Change(
            KEY_REQUIREMENT_CHANGED,
            f"key {old.name!r} became {'required' if new.required else 'optional'}",
        )
    if lost := [name for name in old.wire_names if name not in new.wire_names]:
        yield Change(
            FIELD_ALIAS_REMOVED, f"field {old.name!r} is no longer taken as {quoted(lost)}"
        )
    if old.is_async != new.is_async:
        change = "must now" if new.is_async else "can no longer"
        yield Change(CALL_RESULT_CHANGED, f"{old.name!r} {change} be awaited")
    if old.kind == new.kind:
        yield from _value(old, new, site)
    if not site.subtyping.versions.same(old.annotation, new.annotation):
        typing = site.typing()
        fits = typing.promises(old.annotation, new.annotation)
        if fits and old.kind == "key" and not old.read_only:  # callers write these as well
            fits = typing.accepts(old.annotation, new.annotation)
        subject, about = f"the type of {old.name!r}", ("type", old.name)
        yield verdict(fits, ATTRIBUTE_TYPE_CHANGED, subject, old.annotation, new.annotation, about)


def _access(old: Attribute, new: Attribute, site: Site) -> Iterator[Change]:
    was, now = _KINDS.get(old.kind, old.kind), _KINDS.get(new.kind, new.kind)
    owner = site.subtyping.versions.old.api.classes.get(site.old_owner or "")
    was_fixed = owner is not None and ("frozen" in owner.options or owner.form == "namedtuple")
    if new.read_only and not old.read_only and not was_fixed:
        yield Change(ATTRIBUTE_MADE_READ_ONLY, f"{old.name!r} can no longer be assigned")
    elif old.deletable and not new.deletable and new.kind == "property":
        yield Change(ATTRIBUTE_MADE_READ_ONLY, f"{old.name!r} can no longer be deleted")
    elif old.kind == "enum_member" != new.kind:
        yield Change(ENUM_MEMBER_DEMOTED, f"{old.name!r} is now {now}, not an enum member")
    elif old.kind == "value" and new.kind == "instance" and old.value != "None":
        yield Change(
            ATTRIBUTE_LEFT_CLASS, f"{old.name!r} is now set on instances only, not on the class"
        )
    elif old.kind == "value" and new.kind == "property" and old.value not in (None, "None"):
        yield Change(VALUE_CHANGED, f"{old.name!r} was {old.value} and is now a property")
    elif old.kind != new.kind:
        yield Change(ATTRIBUTE_RELAXED, f"{old.name!r} is now {now}, not {was}")
    elif old.read_only and not new.read_only:
        yield Change(ATTRIBUTE_RELAXED, f"{old.name!r} can now be assigned")


def _value(old: Attribute, new: Attribute, site: Site) -> Iterator[Change]:
    versions = site.subtyping.versions
    if old.kind == "value" and old.value is None and old.mtype and new.value == "None":
        yield Change(VALUE_CHANGED, f"{old.name!r} was an instance of {old.mtype} and is now None")
    elif old.value is None or versions.same(old.value, new.value):
        if old.mtype and new.mtype and not versions.same(old.mtype, new.mtype):
            fits = site.typing().promises(old.mtype, new.mtype)
            yield verdict(
                fits, ATTRIBUTE_TYPE_CHANGED, f"the class of {old.name!r}", old.mtype, new.mtype
            )
    elif old.kind in ("type_alias", "type_variable"):
        typing = site.typing()
        fits = (
            old.kind == "type_alias"
            and new.value is not None
            and typing.accepts(old.value, new.value)
        )
        if fits and site.path in versions.new.given_out:
            fits = typing.promises(old.value, new.value)
        yield verdict(fits, TYPE_ALIAS_CHANGED, repr(old.name), old.value, new.value)
    else:
        rule = ENUM_VALUE_CHANGED if old.kind == "enum_member" else VALUE_CHANGED
        value = new.value or "one that is computed at run time"
        yield Change(rule, f"the value of {old.name!r} changed from {old.value} to {value}")


def compare_object_attributes(old: Member, new: Member, site: Site) -> Iterator[Change]:
    view = site.subtyping.view
    cls = view.api.classes.get(new.mtype or "")
    kept = {*new.attributes, *(view.members(cls) if cls else ())}
    is_known = isinstance(new, Function) or new.attributes or cls or new.value
    if (lost := [name for name in old.attributes if name not in kept]) and is_known:
        yield Change(OBJECT_ATTRIBUTE_REMOVED, f"{old.name!r} lost {quoted(lost)}")
    elif gained := [name for name in new.attributes if name not in old.attributes]:
        yield Change(ATTRIBUTE_RELAXED, f"{old.name!r} gained {quoted(gained)}")
