"""Attributes, properties, fields and keys: how they are read and written, and what they hold."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from apicompat.model.api import Attribute, Class, Function, Member, is_annotated
from apicompat.model.conditions import ALWAYS
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject, doubted
from apicompat.model.types import Named
from apicompat.model.values import (
    NONE,
    UNKNOWN,
    Abridged,
    Collection,
    CollectionKind,
    Constant,
    Item,
    Reference,
    Value,
)
from apicompat.resolve.callables import constructors_of, keys_of, keywords_of
from apicompat.resolve.hierarchy import Answer
from apicompat.resolve.values import is_empty, same_value
from apicompat.resolve.view import View
from apicompat.resolve.wording import change_in_words, quoted, shortened
from apicompat.rules.annotations import (
    ATTRIBUTE_TYPE_CHANGED,
    TYPE_ALIAS_CHANGED,
    TYPE_UNDECIDED,
    change_of,
    verdict,
)
from apicompat.rules.deprecations import compare_deprecated_access
from apicompat.rules.functions import CALL_RESULT_CHANGED
from apicompat.rules.pair import Pair
from apicompat.rules.protos import PROTO_NUMBER_CHANGED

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
TARGET_UNDECIDED = Rule(
    "target-undecided",
    WARNING,
    "The name now stands for something that the goldens don't describe, such as another package's "
    "object, so apicompat can't tell whether it does all that it did.",
    "Check by hand that the new object takes the old one's place.",
)
VALUE_CHANGED = Rule(
    "value-changed",
    WARNING,
    "Code that uses the constant still runs, with another value.",
    "Add a new constant, and deprecate the old one.",
)
TABLE_GROWN = Rule(
    "table-grown", COMPATIBLE, "A constant collection has all its entries, and more."
)
ENUM_VALUE_CHANGED = Rule(
    "enum-value-changed",
    WARNING,
    "Values that users have stored or sent now mean another member, or none.",
    "Write the values out, and add new members with new values.",
)
OBJECT_ATTRIBUTE_REMOVED = Rule(
    "object-attribute-removed",
    BREAKING,
    "A function or object lost an attribute, such as `cache_clear` or `register`, that callers "
    "use.",
    "Keep the decorator, or set the attribute by hand.",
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
_READ_ALIKE = {"value", "property", "instance", "field", "key"}
# Each has a meaning for some kinds only, so it changes along with the kind.
_OF_THE_KIND = ("kind", "mtype", "value", "aliased_type", "type_parameter", "required")
_COMPUTED = "one that is computed at run time"


def _compare_access(pair: Pair[Attribute]) -> Iterator[Finding]:
    """One finding at most, since a new kind brings new ways of access with it."""
    if pair.old.kind != pair.new.kind:
        pair.claim(*_OF_THE_KIND)
    pair.claim("read_only", "deletable")
    if finding := _lost_access(pair) or _new_kind(pair) or _gained_access(pair):
        yield finding


def _lost_access(pair: Pair[Attribute]) -> Finding | None:
    old, new = pair.old, pair.new
    if old.kind == "enum_member" and new.kind != old.kind:
        return None  # a member could never be assigned
    if new.read_only and not old.read_only:
        if not _was_frozen(pair):
            return _access(
                pair, ATTRIBUTE_MADE_READ_ONLY, "assignment", "can no longer be assigned"
            )
        pair.excuse(f"{old.name!r} is now read-only, as its whole class already was")
    if old.deletable and not new.deletable and new.kind in ("property", old.kind):
        return _access(pair, ATTRIBUTE_MADE_READ_ONLY, "deletion", "can no longer be deleted")
    return None


def _was_frozen(pair: Pair[Attribute]) -> bool:
    cls = pair.setting.old_class
    return cls is not None and ("frozen" in cls.options or cls.form == "namedtuple")


def _gained_access(pair: Pair[Attribute]) -> Finding | None:
    if pair.old.read_only and not pair.new.read_only:
        return _access(pair, ATTRIBUTE_RELAXED, "assignment", "can now be assigned")
    if pair.new.deletable and not pair.old.deletable:
        return _access(pair, ATTRIBUTE_RELAXED, "deletion", "can now be deleted")
    return None


def _access(pair: Pair[Attribute], rule: Rule, kind: str, change: str) -> Finding:
    name = pair.old.name
    return rule.finding(pair.path, f"{name!r} {change}", Subject(kind, (name,)))


def _new_kind(pair: Pair[Attribute]) -> Finding | None:
    old, new = pair.old, pair.new
    if old.kind == new.kind:
        return None
    subject = Subject("kind", (old.name,), old.kind, new.kind)
    now = f"{old.name!r} is now {_KINDS[new.kind]}, not {_KINDS[old.kind]}"
    if old.kind == "enum_member":
        return ENUM_MEMBER_DEMOTED.finding(pair.path, now, subject)
    if (old.kind, new.kind) == ("value", "instance"):
        message = f"{old.name!r} is now set on instances only, not on the class"
        finding = ATTRIBUTE_LEFT_CLASS.finding(pair.path, message, subject)
        return doubted(finding, "there it was only None") if old.value == NONE else finding
    if (old.kind, new.kind) == ("value", "property") and old.value not in (None, NONE):
        message = f"{old.name!r} was {old.value} and is now a property"
        return VALUE_CHANGED.finding(
            pair.path, message, change_of("kind", old.name, old.value, None)
        )
    if (old.kind, new.kind) == ("value", "property") and old.value is None and old.mtype:
        message = f"{old.name!r} was an instance of {old.mtype} and is now a property"
        return VALUE_CHANGED.finding(pair.path, message, subject)
    kinds = {old.kind, new.kind}
    may_be_one_type = kinds == {"value", "type_alias"} and not old.mtype and not new.mtype
    if kinds <= _READ_ALIKE or may_be_one_type:
        return ATTRIBUTE_RELAXED.finding(pair.path, now, subject)
    message = f"{now}; can't tell whether that breaks callers"
    return TARGET_UNDECIDED.finding(pair.path, message, subject)


def _compare_requirement(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if old.kind == new.kind == "key" and old.required != new.required:
        pair.claim("required")
        now = "required" if new.required else "optional"
        subject = Subject("key", (old.name,), new=now)
        view, holder = pair.versions.new, _holder(pair)
        is_harmless = (
            view.is_only_received(holder) if new.required else view.is_only_supplied(holder)
        )
        rule = ATTRIBUTE_RELAXED if is_harmless else KEY_REQUIREMENT_CHANGED
        yield rule.finding(pair.path, f"key {old.name!r} became {now}", subject)


def _holder(pair: Pair[Attribute]) -> str:
    return pair.setting.new_class.path if pair.setting.new_class else ""


def _compare_wire_names(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if old.wire_names == new.wire_names:
        return
    before, after = keys_of(old, pair.versions.old), keys_of(new, pair.versions.new)
    pair.claim("wire_names")
    if lost := [key for key in before if key not in after and not _was_lost_keyword(pair, key)]:
        message = f"field {old.name!r} is no longer taken as {quoted(lost)}"
        yield FIELD_ALIAS_REMOVED.finding(pair.path, message, Subject("field", (old.name, *lost)))
    elif gained := [key for key in after if key not in before]:
        pair.excuse(f"field {old.name!r} is now also taken as {quoted(gained)}")
    else:
        pair.excuse(f"the keys of field {old.name!r} are listed differently")


def _was_lost_keyword(pair: Pair[Attribute], key: str) -> bool:
    """Then the constructor's own finding tells of it."""
    old, new = pair.setting.old_class, pair.setting.new_class
    if old is None or new is None:
        return False
    before = constructors_of(pair.versions.old, old)[0].function
    after = constructors_of(pair.versions.new, new)[0].function
    return key in keywords_of(before) and key not in keywords_of(after)


def _compare_awaiting(pair: Pair[Attribute]) -> Iterator[Finding]:
    pair.claim("is_async")
    if pair.new.is_async and not pair.old.is_async:
        yield _access(pair, CALL_RESULT_CHANGED, "async property", "must now be awaited")
    elif pair.old.is_async and not pair.new.is_async:
        yield _access(pair, CALL_RESULT_CHANGED, "plain property", "can no longer be awaited")


def _compare_type(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old.annotation, pair.new.annotation
    if pair.versions.same(old, new):
        return
    pair.claim("annotation")
    fits = pair.setting.types.promises(old, new)
    if pair.old.kind == "key" and pair.versions.new.is_only_supplied(_holder(pair)):
        fits = pair.setting.types.accepts(old, new)
    elif fits and pair.old.kind == "key" and not pair.old.read_only:  # callers write these as well
        is_only_read = pair.versions.new.is_only_received(_holder(pair))
        fits = is_only_read or pair.setting.types.accepts(old, new)
    yield verdict(pair, fits, ATTRIBUTE_TYPE_CHANGED, change_of("type", pair.old.name, old, new))


def _compare_values(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if old.kind != new.kind:
        old = _with_field_default(old, pair.versions.old, pair.setting.old_class)
        new = _with_field_default(new, pair.versions.new, pair.setting.new_class)
        if old.value is None or new.value is None:
            pair.claim("items")
            return  # the new kind is the finding
    if pair.versions.same(old.value, new.value):
        return
    pair.claim("value", "mtype", "items")
    before, after = _whole_value(old), _whole_value(new)
    if before and after and same_value(pair.versions, before, after):
        pair.excuse(f"the value of {old.name!r} is spelled differently")
    elif before == NONE and is_empty(after) and old.kind != "enum_member":
        pair.excuse(f"{old.name!r} is now empty, where it was None")
    elif before == NONE and _is_inherited(pair):
        pair.excuse(f"the class now fills in {old.name!r}, which its base leaves as None")
    elif old.value is None and old.mtype and new.value == NONE:
        message = f"{old.name!r} was an instance of {old.mtype} and is now None"
        subject = Subject("class", (old.name,), old.mtype, "None")
        yield _rule_for(pair, before, after).finding(pair.path, message, subject)
    else:
        message = f"the value of {old.name!r} {_change_in_words(before, after)}"
        subject = change_of("value", old.name, old.value, new.value)
        yield _rule_for(pair, before, after).finding(pair.path, message, subject)


def _is_inherited(pair: Pair[Attribute]) -> bool:
    """In the old version."""
    cls = pair.setting.old_class
    return cls is not None and pair.old.name not in cls.members


def _rule_for(pair: Pair[Attribute], old: Value | None, new: Value | None) -> Rule:
    if pair.setting.old_class and "protobuf" in pair.setting.old_class.options:
        return PROTO_NUMBER_CHANGED
    if pair.old.kind == "enum_member":
        return ENUM_VALUE_CHANGED
    if old and _has_only_grown(pair.versions.translate(old), new):
        return TABLE_GROWN
    return VALUE_CHANGED


def _whole_value(attribute: Attribute) -> Value | None:
    """With the items of a table whose line is abridged."""
    for kind in get_args(CollectionKind):
        if attribute.items and attribute.mtype == kind:
            return Collection(kind, attribute.items)
    return attribute.value


def _has_only_grown(old: Value | None, new: Value | None) -> bool:
    """Whether a table has all its entries still, and more."""
    if not isinstance(old, Collection) or not isinstance(new, Collection) or old.kind != new.kind:
        return False
    if old.kind == "tuple" and not all(map(_is_entry, new.items)):
        return False  # it is a record, such as a version or a size
    return Counter(old.items) < Counter(new.items)


def _is_entry(item: Value) -> bool:
    if isinstance(item, Constant):
        return isinstance(item.value, str | bytes)
    return isinstance(item, Reference | Item | Collection | Abridged)


def _change_in_words(old: Value | None, new: Value | None) -> str:
    if old and new:
        return change_in_words(old, new)
    return f"changed from {shortened(old or _COMPUTED)} to {shortened(new or _COMPUTED)}"


def _with_field_default(attribute: Attribute, view: View, cls: Class | None) -> Attribute:
    """A field's value is recorded as the default in its class's constructor."""
    if attribute.kind != "field" or cls is None:
        return attribute
    signature = constructors_of(view, cls)[0].function.signature
    for parameter in signature.parameters if signature else ():
        if parameter.name == attribute.name and parameter.default != UNKNOWN:
            return dataclasses.replace(attribute, value=parameter.default)
    return attribute


def _compare_aliased_types(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old.aliased_type, pair.new.aliased_type
    if pair.old.kind != pair.new.kind or pair.versions.same(old, new):
        return
    pair.claim("aliased_type")
    fits: Answer = None
    if old is not None:
        fits = new is not None and pair.setting.types.accepts(old, new)
    if fits and pair.path in pair.versions.new.given_out:
        fits = pair.setting.types.promises(old, new)
    subject = change_of("type alias", pair.old.name, old, new)
    yield verdict(pair, fits, TYPE_ALIAS_CHANGED, subject)


def _compare_type_variables(pair: Pair[Attribute]) -> Iterator[Finding]:
    old, new = pair.old.type_parameter, pair.new.type_parameter
    if pair.old.kind == pair.new.kind and not pair.versions.same(old, new):
        pair.claim("type_parameter")
        subject = change_of("type alias", pair.old.name, old, new)
        yield verdict(pair, False, TYPE_ALIAS_CHANGED, subject)


def _compare_object_classes(pair: Pair[Member]) -> Iterator[Finding]:
    """The class of a value or of a callable object."""
    old, new = pair.old.mtype, pair.new.mtype
    name = pair.old.name
    if "mtype" in pair.claimed or pair.versions.same_path(old, new):
        return
    pair.claim("mtype")
    subject = Subject("class", (name,), old, new)
    if old and new:
        fits = pair.setting.types.promises(Named(old), Named(new))
        yield verdict(pair, fits, ATTRIBUTE_TYPE_CHANGED, subject)
    elif new and isinstance(pair.old, Function):
        pair.excuse(f"{name!r} is now a callable instance of {new}")
    elif new and not is_annotated(pair.old):
        pair.excuse(f"the source now shows that {name!r} is an instance of {new}")
    elif isinstance(pair.old, Attribute) and isinstance(pair.new, Attribute):
        before = Named(old) if old else pair.old.annotation  # which stands in for the class
        after = Named(new) if new else pair.new.annotation
        if pair.setting.types.promises(before, after) is False:
            subject = change_of("type", name, before, after)
            yield verdict(pair, False, ATTRIBUTE_TYPE_CHANGED, subject)
        else:
            pair.excuse(f"only one version shows the class of {name!r}")
    elif old == "object" or pair.setting.when != ALWAYS:
        pair.excuse(f"only one version shows the class of {name!r}")
    else:
        message = f"{name!r} was an instance of {old}, and the other version doesn't show its class"
        yield TYPE_UNDECIDED.finding(pair.path, message, subject)


def _compare_object_attributes(pair: Pair[Member]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if set(old.attributes) == set(new.attributes):
        return
    offered = _attributes_now(pair)
    if offered is None:
        return
    pair.claim("attributes")
    if lost := [name for name in old.attributes if name not in offered]:
        subject = Subject("attributes", (old.name, *lost))
        yield OBJECT_ATTRIBUTE_REMOVED.finding(
            pair.path, f"{old.name!r} lost {quoted(lost)}", subject
        )
    elif gained := [name for name in new.attributes if name not in old.attributes]:
        subject = Subject("attributes", (old.name, *gained))
        yield ATTRIBUTE_RELAXED.finding(pair.path, f"{old.name!r} gained {quoted(gained)}", subject)
    else:
        pair.excuse(f"the attributes of {old.name!r} are now in the golden of {new.mtype}")


def _attributes_now(pair: Pair[Member]) -> set[str] | None:
    """None if the new object is a computed one, which may have any."""
    view = pair.versions.new
    if cls := view.api.classes.get(pair.new.mtype or ""):
        return {*pair.new.attributes, *view.members(cls)}
    if isinstance(pair.new, Function) or pair.new.attributes or pair.new.content:
        return set(pair.new.attributes)
    return None


ATTRIBUTE_CHECKS = (
    _compare_access,
    compare_deprecated_access,
    _compare_requirement,
    _compare_wire_names,
    _compare_awaiting,
    _compare_type,
    _compare_values,
    _compare_aliased_types,
    _compare_type_variables,
)
# For functions too.
OBJECT_CHECKS = (_compare_object_classes, _compare_object_attributes)
