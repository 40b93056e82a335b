"""One name on both sides: what kind of thing it is, and whether any difference went unclaimed."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from apicompat.model.api import Attribute, Class, Function, Member, Module, Namespace
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.rules.attributes import compare_attributes, compare_object_attributes
from apicompat.rules.functions import Site, compare_functions
from apicompat.rules.rule import Change

KIND_CHANGED = Rule(
    "kind-changed",
    BREAKING,
    "A class, a function, a module and a value are used in different ways: a method is called and "
    "a property isn't; only a class can be subclassed or given to `isinstance`.",
    "Add the new thing under a new name, and deprecate the old one.",
)
TARGET_UNDECIDED = Rule(
    "target-undecided",
    WARNING,
    "The name now stands for something that the goldens don't describe, such as another package's "
    "object, so apicompat can't tell whether it does all that it did.",
    "Check by hand that the new object takes the old one's place.",
)
STABILITY_LOWERED = Rule(
    "stability-lowered",
    WARNING,
    "Something that users could rely on is now marked unstable, so later breaks of it will pass.",
    "Mark only new API as unstable.",
)
UNCLASSIFIED_CHANGE = Rule(
    "unclassified-change",
    WARNING,
    "The goldens differ in a way that no other rule knows.",
    "Read the golden's diff, and judge it by hand.",
)
GOLDENS_UNSETTLED = Rule(
    "goldens-unsettled",
    COMPATIBLE,
    "The API is as recorded, but the files aren't ready to commit: one is untracked, misnamed "
    "or just rewritten.",
)
DEPRECATION_ADDED = Rule("deprecation-added", COMPATIBLE, "It still works, and now warns.")
DETAIL_CHANGED = Rule(
    "detail-changed",
    COMPATIBLE,
    "The goldens record something differently that no caller depends on.",
)

# The fields whose every harmful change some rule reports. A new field is unclassified until added.
_CLAIMED = frozenset(
    "alias_of annotation attributes bases binding deletable deprecated descriptor form has_all "
    "is_abstract is_async is_context_manager is_generator kind match_args members mtype name "
    "options overloads passes_for path read_only required signature type_parameters unlisted "
    "unstable value wire_names method_kind".split()
)
Thing = Namespace | Member


def noun(thing: Thing, *, in_class: bool = False) -> str:
    if isinstance(thing, Attribute):
        if thing.kind == "value" and thing.alias_of:
            return "name"
        return "attribute" if thing.kind in ("value", "instance") else thing.kind.replace("_", " ")
    return "method" if in_class and isinstance(thing, Function) else type(thing).__name__.lower()


def with_article(word: str) -> str:
    return f"{'an' if word[0] in 'aeiou' else 'a'} {word}"


def show(thing: Thing) -> str | None:
    """The thing as a Python programmer would write it, for a report's old and new lines."""
    if isinstance(thing, Function):
        forms = [thing.signature] if thing.signature else thing.overloads
        return "; ".join(map(str, forms)) or None
    if isinstance(thing, Attribute):
        value = thing.value or thing.alias_of
        details = (f": {thing.annotation}" if thing.annotation else "") + (
            f" = {value}" if value else ""
        )
        return thing.name + details if details else None
    return None


def compare_members(old: Thing, new: Thing, site: Site) -> Iterator[Change]:
    """Everything but two classes or two modules, which are compared in their own right."""
    if _is_opaque(old) or _is_opaque(new):
        yield from _opaque(old, new, site)
    elif isinstance(old, Function) and isinstance(new, Function):
        yield from compare_functions(old, new, site)
        yield from compare_object_attributes(old, new, site)
    elif isinstance(old, Attribute) and isinstance(new, Attribute):
        yield from compare_attributes(old, new, site)
        yield from compare_object_attributes(old, new, site)
    else:
        yield from _kind(old, new, site)
    if type(old) is type(new):
        yield from unclaimed(old, new)


def _is_opaque(thing: Thing) -> bool:
    return isinstance(thing, Attribute) and bool(
        thing.alias_of or thing.kind in ("class", "module", "function")
    )


def _opaque(old: Thing, new: Thing, site: Site) -> Iterator[Change]:
    before, after = (getattr(each, "alias_of", None) for each in (old, new))
    if not site.subtyping.versions.same(before, after):
        if isinstance(old, Attribute) and old.value == "None":
            yield Change(DETAIL_CHANGED, f"it was None and is now {after}")
        else:
            was, now = (
                before or f"{with_article(noun(old))} of this package",
                after or f"{with_article(noun(new))} of this package",
            )
            yield Change(
                TARGET_UNDECIDED,
                f"it was {was} and is now {now}; can't tell whether that breaks callers",
            )
    elif noun(old) != noun(new):
        yield from _kind(old, new, site)
    elif type(old) is not type(new):
        yield Change(TARGET_UNDECIDED, f"one side lacks the golden of this {noun(old)}")


def _kind(old: Thing, new: Thing, site: Site) -> Iterator[Change]:
    in_class = site.old_owner is not None
    was, now = noun(old, in_class=in_class), noun(new, in_class=in_class)
    message = f"the {was} is now {with_article(now)}"
    is_alias_made_class = getattr(old, "kind", None) == "type_alias" and isinstance(new, Class)
    may_be_callable = _may_be_callable(new if isinstance(new, Attribute) else old)
    if isinstance(old, Function) and isinstance(new, Class):
        constructor = next(site.subtyping.view.constructors(new)).member
        assert isinstance(constructor, Function)
        yield Change(DETAIL_CHANGED, message)
        as_plain = dataclasses.replace(old, is_context_manager=False, is_generator=False)
        yield from compare_functions(
            as_plain, constructor, site._replace(new_owner=new.path, is_constructor=True)
        )
    elif is_alias_made_class or (may_be_callable and Module not in (type(old), type(new))):
        yield Change(TARGET_UNDECIDED, f"{message}; can't tell whether that breaks callers")
    else:
        yield Change(KIND_CHANGED, message)


def _may_be_callable(thing: Thing) -> bool:
    """An attribute whose value is unknown may well hold a function or a class."""
    if not isinstance(thing, Attribute):
        return False
    if "Callable" in (thing.annotation or ""):
        return True
    is_unknown = thing.value is None and not thing.annotation and "." in (thing.mtype or ".")
    return thing.kind == "value" and is_unknown


def compare_marks(old: Thing, new: Thing, name: str) -> Iterator[Change]:
    if new.deprecated and not old.deprecated:
        yield Change(DEPRECATION_ADDED, f"{name!r} is now deprecated")
    elif old.deprecated and not new.deprecated:
        yield Change(DETAIL_CHANGED, f"{name!r} is no longer deprecated")
    was_unstable, is_unstable = (getattr(each, "unstable", False) for each in (old, new))
    if is_unstable and not was_unstable:
        yield Change(STABILITY_LOWERED, f"{name!r} is now marked unstable")
    elif was_unstable and not is_unstable:
        yield Change(DETAIL_CHANGED, f"{name!r} is no longer marked unstable")


def unclaimed(old: Thing, new: Thing) -> Iterator[Change]:
    names = [name for name in old.__dataclass_fields__ if name not in _CLAIMED]
    yield from differences(*({name: getattr(each, name) for name in names} for each in (old, new)))


def differences(old: Any, new: Any) -> Iterator[Change]:
    """The backstop: says what differs between two structures that no rule understood."""
    if old != new:
        from deepdiff import DeepDiff

        found = DeepDiff(old, new, ignore_private_variables=False).pretty()
        yield Change(
            UNCLASSIFIED_CHANGE, " ".join(found.replace("root", "").splitlines()) or "it changed"
        )
