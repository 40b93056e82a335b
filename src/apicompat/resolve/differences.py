"""What has changed inside a type or a value, in words. Long ones are not told whole."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.model.trees import Tree
from apicompat.model.types import LiteralType, Named, Type, TypeList, Union, alternatives, union_of
from apicompat.model.values import Abridged, Collection, Item

_SHORT = 50
_LONGEST_PART = 90
_MOST_PARTS = 6
_CONTEXT = 20


def change_in_words(old: Tree, new: Tree) -> str:
    """Such as "changed from int to str", or "gained Literal['zst']"."""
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


def where_they_differ(old: str, new: str) -> tuple[str, str]:
    places = (place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    start = next(places, min(len(old), len(new))) - _CONTEXT
    if start > 0 and max(len(old), len(new)) > _LONGEST_PART:
        old, new = "…" + old[start:], "…" + new[start:]
    return shortened(old), shortened(new)
