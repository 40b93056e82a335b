"""What types and values have in common."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any


class Tree:
    """A node of a type or of a value. Subclasses are frozen dataclasses with `eq=False`.

    Two trees are equal when they print alike. A golden holds nothing but the printed form, so any
    finer distinction would make live code differ from its own golden.
    """

    def spell(self) -> str:
        """The printer. Use `str`, which remembers the result."""
        raise NotImplementedError

    @functools.cached_property
    def _text(self) -> str:
        return self.spell()

    def __str__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


def listed(trees: Iterable[Tree]) -> str:
    return ", ".join(map(str, trees))


def nodes_of(tree: Tree) -> Iterator[Tree]:
    """The tree and all that it holds, in the order in which they are printed."""
    yield tree
    for part in _parts_of(tree).values():
        for child in part if isinstance(part, tuple) else (part,):
            if isinstance(child, Tree):
                yield from nodes_of(child)


def transformed(tree: Tree, change: Callable[[Any], Tree]) -> Any:
    """A copy in which `change` has replaced each node, from the leaves up."""
    parts = {name: _transformed_part(part, change) for name, part in _parts_of(tree).items()}
    return change(type(tree)(**parts))


def _transformed_part(part: object, change: Callable[[Any], Tree]) -> object:
    if isinstance(part, Tree):
        return transformed(part, change)
    if isinstance(part, tuple):
        return tuple(_transformed_part(each, change) for each in part)
    return part


def _parts_of(tree: Any) -> dict[str, object]:
    return {name: getattr(tree, name) for name in tree.__dataclass_fields__}
