"""How attributes, properties, fields and keys are read and written, and their types."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Attribute
from apicompat.model.findings import BREAKING, WARNING, Finding, Rule, Subject, doubted
from apicompat.model.values import NONE
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.fields import keys_of, keywords_of
from apicompat.resolve.wording import quoted
from apicompat.rules.annotations import ATTRIBUTE_TYPE_CHANGED, change_of, verdict
from apicompat.rules.functions import CALL_RESULT_CHANGED
from apicompat.rules.pair import Pair
from apicompat.rules.values import ATTRIBUTE_RELAXED, VALUE_CHANGED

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
    if {old.kind, new.kind} <= _READ_ALIKE:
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


ATTRIBUTE_CHECKS = (
    _compare_access,
    _compare_requirement,
    _compare_wire_names,
    _compare_awaiting,
    _compare_type,
)
