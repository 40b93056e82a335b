"""What a value stands for, however it is spelled."""

from __future__ import annotations

import re

from apicompat.model.paths import name_of, parent_of
from apicompat.model.trees import Tree, transformed
from apicompat.model.values import Constant, Formula, Reference, Value
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View

_SENTINEL = re.compile(
    r"_private|object\(\)|_private\(\)|enum\.Enum\(.*sentinel.*"
    r"|(\w+\.)*_?(sentinel|missing|unset|not_?given|not_?set|omit|no_?default|[a-z]*undefined)"
    r"(type)?(\.\w+|\(.*\))?",
    re.IGNORECASE,
)
_CHARACTER = re.compile(r"chr\((\d{1,6})\)")
_EMPTY = ("()", "[]", "{}", "set()", "frozenset()")


def is_empty(value: Value | None) -> bool:
    return str(value) in _EMPTY


def is_sentinel(value: Value) -> bool:
    """An object that only says that no argument was passed."""
    return _SENTINEL.fullmatch(str(value)) is not None


def same_value(versions: Versions, old: Value, new: Value) -> bool:
    before = _denoted(versions.translate(old), versions.new, versions.old)
    return before == _denoted(new, versions.new, versions.old)


def _denoted(value: Value, *views: View) -> Tree:
    """A name is spelled by its path if it is public, else as its module has it."""
    packages = {package for view in views for package in view.packages}

    def without_module(node: Tree) -> Tree:
        if not isinstance(node, Reference) or node.path.partition(".")[0] not in packages:
            return node
        holder = parent_of(node.path)
        if any(holder in view.api.classes for view in views):
            return Reference(f"{name_of(holder)}.{name_of(node.path)}")
        is_on_both_sides = all(view.resolve(node.path) for view in views)
        return node if is_on_both_sides else Reference(name_of(node.path))

    denoted: Tree = transformed(transformed(value, _as_literal), without_module)
    return denoted


def _as_literal(node: Tree) -> Tree:
    """`chr(9)` is a tab."""
    call = _CHARACTER.fullmatch(str(node)) if isinstance(node, Formula) else None
    return Constant(repr(chr(int(call[1])))) if call else node
