"""What a name holds: a constant, an enum member's value, a type, or an object of some class."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Attribute, Class, Function, Member
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.types import Named
from apicompat.model.values import NONE, UNKNOWN, Value
from apicompat.resolve.answers import Answer
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.denoting import has_only_grown, is_empty, same_value, whole_value
from apicompat.resolve.differences import change_in_words, shortened
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted
from apicompat.rules.annotations import (
    ATTRIBUTE_TYPE_CHANGED,
    TYPE_ALIAS_CHANGED,
    TYPE_UNDECIDED,
    change_of,
    verdict,
)
from apicompat.rules.pair import Pair
from apicompat.rules.protos import PROTO_NUMBER_CHANGED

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

_COMPUTED = "one that is computed at run time"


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
    before, after = whole_value(old), whole_value(new)
    if before and after and same_value(pair.versions, before, after):
        pair.excuse(f"the value of {old.name!r} is spelled differently")
    elif before == NONE and is_empty(after) and old.kind != "enum_member":
        pair.excuse(f"{old.name!r} is now empty, where it was None")
    elif old.value is None and old.mtype and new.value == NONE:
        message = f"{old.name!r} was an instance of {old.mtype} and is now None"
        subject = Subject("class", (old.name,), old.mtype, "None")
        yield _rule_for(pair, before, after).finding(pair.path, message, subject)
    else:
        message = f"the value of {old.name!r} {_change_in_words(before, after)}"
        subject = change_of("value", old.name, old.value, new.value)
        yield _rule_for(pair, before, after).finding(pair.path, message, subject)


def _rule_for(pair: Pair[Attribute], old: Value | None, new: Value | None) -> Rule:
    if pair.setting.old_class and "protobuf" in pair.setting.old_class.options:
        return PROTO_NUMBER_CHANGED
    if pair.old.kind == "enum_member":
        return ENUM_VALUE_CHANGED
    if old and has_only_grown(pair.versions.translate(old), new):
        return TABLE_GROWN
    return VALUE_CHANGED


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
    elif new and not _is_annotated(pair.old):
        pair.excuse(f"the source now shows that {name!r} is an instance of {new}")
    elif _annotation_vouches(pair):
        pair.excuse(f"only one version shows the class of {name!r}, but its type is as good")
    else:
        side = f"was an instance of {old}" if old else f"is now an instance of {new}"
        message = f"{name!r} {side}, and the other version doesn't show its class"
        yield TYPE_UNDECIDED.finding(pair.path, message, subject)


def _is_annotated(member: Member) -> bool:
    return isinstance(member, Attribute) and member.annotation is not None


def _annotation_vouches(pair: Pair[Member]) -> bool:
    """Whether callers get all that they did, with an annotation standing in for the lost class."""
    old, new = pair.old, pair.new
    if old.mtype == "object":
        return True
    if not isinstance(old, Attribute) or not isinstance(new, Attribute):
        return False
    before = Named(old.mtype) if old.mtype else old.annotation
    after = Named(new.mtype) if new.mtype else new.annotation
    return bool(before and after and pair.setting.types.promises(before, after))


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


VALUE_CHECKS = (_compare_values, _compare_aliased_types, _compare_type_variables)
OBJECT_CHECKS = (_compare_object_classes, _compare_object_attributes)
