"""What a class declares about itself: its options, its positions and its type parameters."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, WARNING, Finding, Rule, Subject, doubted
from apicompat.model.trees import listed
from apicompat.model.types import NEVER, TypeParameter
from apicompat.resolve.hierarchy import kept_third_party_bases
from apicompat.resolve.type_changes import bound_of
from apicompat.resolve.wording import where_they_differ
from apicompat.rules.annotations import ATTRIBUTE_TYPE_CHANGED, change_of, verdict
from apicompat.rules.pair import DETAIL_CHANGED, Pair, differences, harmless

HASH_REMOVED = Rule(
    "hash-removed",
    BREAKING,
    "Instances can no longer be set members or dict keys. Defining `__eq__` alone does this.",
    "Define `__hash__` beside `__eq__`.",
)
SLOTS_ADDED = Rule(
    "slots-added",
    BREAKING,
    "Instances lose `vars()`, attributes of the user's own, or weak references.",
    'List "__dict__" and "__weakref__" in `__slots__`.',
)
CLASS_FROZEN = Rule(
    "class-frozen",
    BREAKING,
    "Assigning to a field now fails.",
    "Add a frozen variant under a new name.",
)
CLASS_RESTRICTED = Rule(
    "class-restricted",
    BREAKING,
    "A model or a TypedDict no longer takes or keeps extra fields, a Protocol no longer works "
    "with `isinstance`, or a class refuses subclasses or calls.",
    "Keep the option until a major release.",
)
MATCH_ARGS_CHANGED = Rule(
    "match-args-changed",
    BREAKING,
    "A positional pattern such as `case Point(x, y)` fails, or binds other attributes.",
    "Keep `__match_args__`, adding only at its end.",
)
TUPLE_LENGTH_CHANGED = Rule(
    "tuple-length-changed",
    BREAKING,
    "Code that unpacks the named tuple gets too many values.",
    "Offer the new value as a property.",
)
TYPE_PARAMETERS_CHANGED = Rule(
    "type-parameters-changed",
    BREAKING,
    "Subscripting the class with the old number of types fails.",
    "Add type parameters last, with defaults.",
)
TYPE_PARAMETER_NARROWED = Rule(
    "type-parameter-narrowed",
    WARNING,
    "A type checker now rejects some of the types that the class was used with.",
    "Keep the bound, the variance and the default.",
)
CLASS_MADE_FINAL = Rule(
    "class-made-final",
    WARNING,
    "A type checker now rejects users' subclasses.",
    "Warn from `__init_subclass__` for a release first.",
)


class _Harm(NamedTuple):
    rule: Rule
    message: str


# The opposite of each change is harmless.
_IF_GAINED = {
    "unhashable": _Harm(HASH_REMOVED, "instances are no longer hashable"),
    "slots": _Harm(SLOTS_ADDED, "it now has __slots__, so instances have no __dict__"),
    "frozen": _Harm(CLASS_FROZEN, "instances are now frozen"),
    "final": _Harm(CLASS_MADE_FINAL, "it is now marked final"),
    "sealed": _Harm(CLASS_RESTRICTED, "subclassing it now raises"),
    "uncallable": _Harm(CLASS_RESTRICTED, "calling it now raises"),
    "forbids_extra": _Harm(CLASS_RESTRICTED, "it now rejects unknown fields"),
}
_IF_LOST = {
    "weakref_slot": _Harm(SLOTS_ADDED, "instances can no longer be weakly referenced"),
    "runtime_checkable": _Harm(CLASS_RESTRICTED, "it is no longer runtime-checkable"),
    "allows_extra": _Harm(CLASS_RESTRICTED, "it no longer keeps unknown fields"),
}


def _compare_options(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = _options_of(pair.old), _options_of(pair.new)
    pair.claim("options")
    if old == new:
        pair.excuse_change("options", "instances are unhashable in another way")
    for option in sorted(old ^ new):
        if option == "weakref_slot" and "slots" not in old & new:
            pair.excuse("only a class with __slots__ says whether it can be weakly referenced")
        elif option in _IF_GAINED or option in _IF_LOST:
            yield _option_changed(pair, option, is_gained=option in new)
        else:
            yield from differences(pair.path, {option: option in old}, {option: option in new})


def _options_of(cls: Class) -> set[str]:
    return {*cls.options, "unhashable"} if "__hash__" in cls.refused_methods else set(cls.options)


def _option_changed(pair: Pair[Class], option: str, *, is_gained: bool) -> Finding:
    if is_gained:
        subject = Subject("option", new=option)
        harm = _IF_GAINED.get(option)
        change = f"it now has the option {option!r}"
    else:
        subject = Subject("option", old=option)
        harm = _IF_LOST.get(option)
        change = f"it no longer has the option {option!r}"
    if harm is None or (option == "frozen" and pair.old.form == "namedtuple"):
        return DETAIL_CHANGED.finding(pair.path, change, subject)
    path = f"{pair.path}.__hash__" if harm.rule is HASH_REMOVED else pair.path
    finding = harm.rule.finding(path, harm.message, subject)
    if harm.rule is SLOTS_ADDED and _is_abstract(pair):
        message = "it declares other __slots__, but only its subclasses have instances"
        return DETAIL_CHANGED.finding(path, message, subject)
    if _may_come_from_a_dependency(pair, option):
        return doubted(finding, "that may come from a dependency's class")
    return finding


def _is_abstract(pair: Pair[Class]) -> bool:
    return any(each.member.is_abstract for each in pair.versions.old.members(pair.old).values())


def _may_come_from_a_dependency(pair: Pair[Class], option: str) -> bool:
    """The class has the bases that it had, one of them foreign, and none of its own causes."""
    old, new = pair.versions.old, pair.versions.new
    if option != "unhashable" or not kept_third_party_bases(pair.versions, pair.old, pair.new):
        return False
    causes = {"__eq__", "__hash__"} & {*old.members(pair.old), *new.members(pair.new)}
    own = (*pair.new.members, *pair.new.refused_methods)
    return not causes and pair.new.form is None and "__hash__" not in own


def _compare_positions(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    before, after = old.match_args, new.match_args
    if before == after or "match_args" in pair.claimed:
        return
    pair.claim("match_args")
    if old.form == new.form == "namedtuple" and len(after) > len(before):
        added = tuple(name for name in after if name not in before)
        subject = Subject("item", added, str(len(before)), str(len(after)))
        message = f"it now has {len(after)} items, not {len(before)}"
        yield TUPLE_LENGTH_CHANGED.finding(pair.path, message, subject)
    elif after[: len(before)] == before:
        pair.excuse("positional patterns can match more attributes")
    elif old.form in (new.form, None):  # else the new form is the finding
        if _moves_only_behind_a_private_name(before, after):
            pair.excuse("only a positional pattern that reads a private attribute is affected")
            return
        subject = Subject("pattern", old=", ".join(before), new=", ".join(after))
        was, now = where_they_differ(", ".join(before), ", ".join(after))
        message = f"positional patterns matched ({was}) and now match ({now})"
        yield MATCH_ARGS_CHANGED.finding(pair.path, message, subject)


def _moves_only_behind_a_private_name(before: tuple[str, ...], after: tuple[str, ...]) -> bool:
    for old, new in zip_longest(before, after):
        if old.startswith("_"):
            return True
        if old != new:
            break
    return False


def _compare_type_parameters(pair: Pair[Class]) -> Iterator[Finding]:
    before, after = pair.old.type_parameters, pair.new.type_parameters
    if tuple(map(pair.versions.translate, before)) == after:
        return
    pair.claim("type_parameters")
    rule = DETAIL_CHANGED
    if _refuses_old_subscripts(pair):
        rule = TYPE_PARAMETERS_CHANGED
    elif any(_is_narrowed(pair.part(*each)) for each in zip(before, after, strict=False)):
        rule = TYPE_PARAMETER_NARROWED
    subject = Subject("type parameters", old=listed(before), new=listed(after))
    message = f"its type parameters changed from [{subject.old}] to [{subject.new}]"
    finding = rule.finding(pair.path, message, subject)
    yield doubted(finding, "only its stub had them") if pair.old.generic_in_stub else finding


def _refuses_old_subscripts(pair: Pair[Class]) -> bool:
    before, after = pair.old.type_parameters, pair.new.type_parameters
    is_variadic = any(each.prefix == "*" for each in after)
    if not before or is_variadic or "__class_getitem__" in pair.versions.new.members(pair.new):
        return False
    return len(after) < len(before) or _count_required(after) > _count_required(before)


def _count_required(parameters: tuple[TypeParameter, ...]) -> int:
    return sum(each.default is None for each in parameters)


def _is_narrowed(pair: Pair[TypeParameter]) -> bool:
    old, new = pair.old, pair.new
    if old.prefix and old.prefix != new.prefix:
        return True
    if old.default and not pair.versions.same(old.default, new.default):
        return True
    return not pair.setting.types.accepts(bound_of(old), bound_of(new))


def _compare_extra_items(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = pair.old.extra_items, pair.new.extra_items
    if pair.versions.same(old, new):
        return
    pair.claim("extra_items")
    subject = change_of("type", "extra items", old, new)
    if old is not None and old != NEVER and new in (None, NEVER):
        yield CLASS_RESTRICTED.finding(pair.path, "it no longer takes extra keys", subject)
    elif old is None and new == NEVER:
        message = "it is now closed, so a dict with more keys no longer passes for it"
        yield CLASS_MADE_FINAL.finding(pair.path, message, subject)
    else:
        fits = old is None or old == NEVER or pair.setting.types.accepts(old, new)
        yield verdict(pair, fits, ATTRIBUTE_TYPE_CHANGED, subject)


OPTION_CHECKS = (
    _compare_options,
    _compare_extra_items,
    _compare_positions,
    _compare_type_parameters,
    harmless("generic_in_stub", "only one version is generic in its stub alone"),
    # What these mean for callers is judged with the members.
    harmless("implemented_members", "it implements other abstract members of its bases"),
    harmless("refused_methods", "other special methods only raise what Python would"),
    harmless("served_names", "its __getattr__ serves other names"),
)
