"""The words that the messages of every command use for an API's objects."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.model.api import ApiObject, Attribute, Class, Function, Member
from apicompat.model.values import UNKNOWN, Value
from apicompat.resolve.fates import Fate


def noun(api_object: ApiObject, *, in_class: bool = False) -> str:
    if isinstance(api_object, Attribute):
        return _attribute_noun(api_object)
    if isinstance(api_object, Function):
        return "method" if in_class else "function"
    return "class" if isinstance(api_object, Class) else "module"


def _attribute_noun(attribute: Attribute) -> str:
    if attribute.kind == "value" and attribute.alias_of:
        return "name"
    if attribute.kind in ("value", "instance"):
        return "attribute"
    return attribute.kind.replace("_", " ")


def with_article(word: str) -> str:
    return f"an {word}" if word[0] in "aeiou" else f"a {word}"


def quoted(names: Sequence[str]) -> str:
    """`'a', 'b' and 'c'`."""
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last


def rename_hint(name: str | None) -> str:
    """A guess to end a message with. Later additions can change it, so no subject holds it."""
    return f"; renamed to {name!r}?" if name else ""


def shown_default(default: Value) -> str:
    return "one that the source doesn't show" if default == UNKNOWN else str(default)


def fate_in_words(member: Member, fate: Fate) -> str:
    subject = f"{noun(member, in_class=True)} {member.name!r}"
    if fate.kind == "removed" and member.name == "__eq__":
        return f"{subject} was removed; == now compares by identity"
    return {
        "removed": f"{subject} was removed",
        "no_longer_a_duty": f"subclasses no longer have to define {member.name!r}",
        "standard": f"{subject} is now the standard one",
        "inherited": f"{subject} now comes from {fate.base}",
        "perhaps_inherited": f"{subject} was removed, unless {fate.base} provides it",
        "perhaps_served": f"{subject} was removed, unless the new __getattr__ serves it",
        "perhaps_unused": f"{subject} was removed; can't tell which names it served",
    }[fate.kind]
