"""The probe's job that judges edits. It runs none of the project's code.

It is the project's Python that does this, since the tool's may accept other syntax.
"""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Collection, Iterator
from types import CodeType
from typing import Any

from ..source.extraction import extract
from ..source.facts import Facts
from ..source.outline import Outline, differ_in_idle_bodies
from ..source.statements import decoded
from .inputs.fact_cache import FactCache

_IS_FUNCTION = 0x1  # `inspect.CO_OPTIMIZED`; that module is slow to import
_LINE_FIELDS = ("line", "class_line", "docstring_line")


def main(facts_folder: str) -> None:
    """Each line of input is an edit, and of output its moves. Any doubt ends the output."""
    cache = FactCache(facts_folder)
    for line in sys.stdin.buffer:
        file, (digest, kinds, lines_run), source = json.loads(line)
        old = cache.stored(file, bytes.fromhex(digest))
        if old is None:
            return
        moves = moves_of_lines(old, kinds, lines_run, decoded(bytes.fromhex(source)))
        if moves is None:
            return
        print(json.dumps(list(moves.items())))


def moves_of_lines(
    old: Facts, old_kinds: str, lines_run: Collection[int], source: str
) -> dict[int, int] | None:
    """Where each definition has moved. None unless only comments and idle bodies have changed.

    A function is idle if it has none of the `lines_run`.
    """
    new = extract(source)
    # The compiler finds errors that the parser lets by, and knows which is a generator.
    if kinds_in(compile(source, "", "exec", dont_inherit=True)) != old_kinds:
        return None
    if not differ_in_idle_bodies(old.outline, new.outline, lines_run):
        return None
    before, after = _Version(old), _Version(new)
    if before.facts != after.facts:
        return None
    return dict(zip(before.lines, after.lines, strict=True))


class _Version:
    def __init__(self, facts: Facts) -> None:
        self.lines: dict[int, int] = {}  # those that the facts have, each with its turn
        self.facts = self._by_turns(_less_local_names(facts._replace(outline=Outline())))

    def _by_turns(self, value: Any) -> object:
        """The facts with each line's turn in place of its number, which an edit may change."""
        if type(value) is int:  # a key of `functions` or `classes`
            return self._turn(value)
        if isinstance(value, dict):
            return [self._by_turns(item) for item in value.items()]
        if hasattr(value, "_fields"):
            return type(value), [self._field(name, getattr(value, name)) for name in value._fields]
        if isinstance(value, (list, tuple)):
            return [self._by_turns(each) for each in value]
        return value

    def _field(self, name: str, value: Any) -> object:
        if name in _LINE_FIELDS and value:
            return self._turn(value)
        if name == "last_line":  # it only tells which methods are a class's own
            return None
        return value if type(value) is int else self._by_turns(value)

    def _turn(self, line: int) -> int:
        return self.lines.setdefault(line, len(self.lines) + 1)


def _less_local_names(facts: Facts) -> Facts:
    """That a function appends to a list of its own is nobody's concern."""
    return facts._replace(mutated=facts.mutated & {*facts.names, "__all__"})


def kinds_in(module: CodeType) -> str:
    return hashlib.sha256(repr(list(_kinds(module))).encode()).hexdigest()[:24]


def _kinds(code: CodeType) -> Iterator[tuple[str, int, bool]]:
    """Of each class and each function that is not inside a function.

    A class gets a cell if a method calls `super()`, and some metaclasses can't bear that.
    """
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner.co_name, inner.co_flags, "__class__" in inner.co_cellvars
            if not inner.co_flags & _IS_FUNCTION or inner.co_name.startswith("<generic"):
                yield from _kinds(inner)
