"""The words that the messages of every command use for an API's objects and their changes."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.model.api import ApiObject, Attribute, Class, Function, Member
from apicompat.model.trees import Tree
from apicompat.model.types import LiteralType, Named, Type, TypeList, Union, alternatives, union_of
from apicompat.model.values import Abridged, Collection, Item
from apicompat.resolve import stdlib
from apicompat.resolve.hierarchy import Fate

_SHORT = 50
_LONGEST_PART = 90
_MOST_PARTS = 6
_CONTEXT = 20
NOUN_OF_FORM = {
    "attrs": "attrs class",
    "dataclass": "dataclass",
    "enum": "enum",
    "msgspec": "msgspec struct",
    "namedtuple": "named tuple",
    "protocol": "protocol",
    "pydantic": "pydantic model",
    "typeddict": "TypedDict",
}


def exact_noun(api_object: ApiObject, *, in_class: bool = False) -> str:
    """For a message: it tells the kinds of class and of method apart."""
    if isinstance(api_object, Class):
        if any(stdlib.is_subclass(base, "BaseException") for base in api_object.bases):
            return "exception"
        return NOUN_OF_FORM.get(api_object.form or "", "class")
    if isinstance(api_object, Function) and in_class and api_object.method_kind != "instance":
        return f"{api_object.method_kind} method"
    return noun(api_object, in_class=in_class)


def noun(api_object: ApiObject, *, in_class: bool = False) -> str:
    """For a subject, which ledgers store."""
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
    return f"an {word}" if word[0].lower() in "aeiou" else f"a {word}"


def quoted(names: Sequence[str]) -> str:
    """`'a', 'b' and 'c'`."""
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last


def rename_hint(name: str | None) -> str:
    """A guess to end a message with. Later additions can change it, so no subject holds it."""
    return f"; renamed to {name!r}?" if name else ""


def fate_in_words(member: Member, fate: Fate, meant: ApiObject | None = None) -> str:
    """`meant` is what the member stands for, if that is written elsewhere."""
    subject = f"{exact_noun(meant or member, in_class=True)} {member.name!r}"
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


def change_in_words(old: Tree, new: Tree) -> str:
    """Such as "changed from int to str", or "gained Literal['zst']". A long tree is cut down."""
    if max(len(str(old)), len(str(new))) <= _SHORT:
        return f"changed from {old} to {new}"
    if inner := _only_changed_part(old, new):
        return _inside(old, *inner)
    lost, gained = _lost_and_gained(_parts(old), _parts(new))
    if keys := _changed_keys(lost, gained):
        return f"changed at {_listed(keys)}"
    if inner_changes := _changes_inside(lost, gained):
        return "; and ".join(inner_changes)
    if len(lost) < len(_parts(old)) and (lost or gained):
        changes = {"lost": lost, "gained": gained}
        return " and ".join(f"{verb} {_listed(each)}" for verb, each in changes.items() if each)
    if isinstance(old, Abridged) and isinstance(new, Abridged) and old.start == new.start:
        return "changed, past the start that its golden shows"
    before, after = where_they_differ(str(old), str(new))
    return f"changed from {before} to {after}"


def shortened(text: object, longest: int = _LONGEST_PART) -> str:
    whole = str(text)
    return whole if len(whole) <= longest else whole[: longest - 1] + "…"


def _changes_inside(lost: list[Tree], gained: list[Tree]) -> list[str]:
    """If each part that is gone has only changed within."""
    if len(lost) != len(gained) or len(lost) > _MOST_PARTS:
        return []
    changes = []
    for before, after in zip(lost, gained, strict=True):
        inner = _only_changed_part(before, after)
        if inner is None:
            return []
        changes.append(_inside(before, *inner))
    return list(dict.fromkeys(changes))


def _inside(holder: Tree, old: Tree, new: Tree) -> str:
    words = change_in_words(old, new)
    if isinstance(holder, Named) and ", inside " not in words:
        return f"{words}, inside {holder.name}[…]"
    return words


def _only_changed_part(old: Tree, new: Tree) -> tuple[Tree, Tree] | None:
    if isinstance(old, Named) and isinstance(new, Named) and old.name == new.name:
        before, after = old.arguments, new.arguments
    elif isinstance(old, TypeList) and isinstance(new, TypeList):
        before, after = old.items, new.items
    else:
        return None
    changed = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    return changed[0] if len(changed) == 1 and len(before) == len(after) else None


def _parts(tree: Tree) -> Sequence[Tree]:
    if isinstance(tree, Collection):
        return tree.items
    return alternatives(tree) if isinstance(tree, Union) else [tree]


def _changed_keys(lost: list[Tree], gained: list[Tree]) -> list[Tree]:
    """If two dicts have the same keys."""
    before = [each.key for each in lost if isinstance(each, Item)]
    after = [each.key for each in gained if isinstance(each, Item)]
    is_complete = len(before) == len(lost) == len(gained) > 1
    return list(before) if is_complete and before == after else []


def _lost_and_gained(old: Sequence[Tree], new: Sequence[Tree]) -> tuple[list[Tree], list[Tree]]:
    shared = set(old) & set(new)
    lost = [each for each in old if each not in shared]
    return lost, [each for each in new if each not in shared]


def _listed(parts: list[Tree]) -> str:
    shown = parts[:_MOST_PARTS]
    literals: list[Type] = [each for each in shown if isinstance(each, LiteralType)]
    text = ", ".join(map(shortened, shown))
    if len(literals) == len(shown):
        text = str(union_of(literals))
    more = len(parts) - len(shown)
    return f"{text} and {more:,} more" if more else text


def first_difference(old: Sequence[object], new: Sequence[object]) -> int:
    """Its index, or else the length of the shorter."""
    shared = range(min(len(old), len(new)))
    return next((index for index in shared if old[index] != new[index]), len(shared))


def where_they_differ(old: str, new: str) -> tuple[str, str]:
    start = first_difference(old, new) - _CONTEXT
    if start > 0 and max(len(old), len(new)) > _LONGEST_PART:
        old, new = "…" + old[start:], "…" + new[start:]
    return shortened(old), shortened(new)
