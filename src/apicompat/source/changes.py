"""Which top-level names an edit has changed, and which others may read differently for it.

It goes by the words in their facts, so it knows nothing of how any fact is used. In doubt, a name
has changed.
"""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .facts import Binding, ClassStatement, Facts, FunctionStatement
from .scopes import SourceFile
from .statements import Import

Name = tuple[str, str]  # a module, and a name at its top level
# A type that names a class reads the same whatever is inside that class.
INSIDE, WHOLLY = 1, 2
Changes = dict[Name, int]

_LINE_FIELDS = ("line", "class_line", "docstring_line")
_WORD = re.compile(r"(\.?)\s*(\w+)(?=\s*(\.?))")  # with any dot before it and after it
_MOST_NAMES = 400  # to follow more takes longer than to describe everything


class _Statements(NamedTuple):
    """The facts of one top-level name."""

    outside: list[Any]
    inside: list[Any]  # a class's members, and what a function defines


def changed_names(old: SourceFile, new: SourceFile) -> Changes | None:
    """None if the edit may change what any name in the file means."""
    before, after = _statements_in(old), _statements_in(new)
    if _of_the_whole(old.facts, after) != _of_the_whole(new.facts, before):
        return None
    changes = {}
    for name in before.keys() | after.keys():
        was, now = (each.get(name, _Statements([], [])) for each in (before, after))
        if less_lines(was.outside) != less_lines(now.outside):
            changes[new.module, name] = WHOLLY
        elif less_lines(was.inside) != less_lines(now.inside):
            changes[new.module, name] = INSIDE
    return changes


def _of_the_whole(facts: Facts, others: Iterable[str]) -> object:
    """With the order of the names that another version has too. That of imports seldom counts."""
    imported = {name for name, some in facts.names.items() if {*map(type, some)} == {Import}}
    shared = {*others, "*"} - (set() if facts.star_imports else imported)
    order = [name for _, name in _top_level(facts) if name in shared]
    flags = facts.may_make_names, facts.may_refuse, "__getattr__" in facts.names
    return order, flags, less_lines(facts.star_imports)


def _top_level(facts: Facts) -> list[tuple[int, str]]:
    bindings = [*facts.star_imports, *(each for some in facts.names.values() for each in some)]
    return sorted((each.line, each.name) for each in bindings)


@functools.cache
def holders_in(file: SourceFile) -> dict[int, tuple[str, int]]:
    """By the line of each `def` and `class`: its top-level name, and its place among that one's."""
    facts, starts = file.facts, _top_level(file.facts)
    lines = [line for line, _ in starts]
    counts: dict[str, int] = {}
    holders = {}
    for line in sorted([*(each.line for each in facts.functions.values()), *facts.classes]):
        name = starts[bisect.bisect_right(lines, line) - 1][1] if starts else ""
        counts[name] = counts.get(name, 0) + 1
        holders[line] = name, counts[name]
    return holders


@functools.cache
def _statements_in(file: SourceFile) -> dict[str, _Statements]:
    facts = file.facts
    found = {"__all__": _Statements(list(facts.listing_changes), [])}
    for name, bindings in facts.names.items():
        outside = found.setdefault(name, _Statements([], [])).outside
        outside += [name in facts.mutated, name in facts.deleted]
        for each in bindings:
            if isinstance(each, ClassStatement):
                each = each._replace(names={}, instance_attributes={})
            outside.append(each)
    statements: list[Binding] = [*facts.classes.values(), *facts.functions.values()]
    for inner in statements:
        name, _ = holders_in(file)[inner.line]
        found.setdefault(name, _Statements([], [])).inside.append(inner)
    return found


def less_lines(value: Any, turns: dict[int, int] | None = None) -> object:
    """Facts with each line's turn in place of its number, which an edit may change."""
    turns = {} if turns is None else turns
    if type(value) is int:  # a line, or a key of `functions` or `classes`
        return turns.setdefault(value, len(turns) + 1)
    if isinstance(value, dict):
        return [less_lines(item, turns) for item in value.items()]
    if hasattr(value, "_fields"):
        return type(value), [_field(name, getattr(value, name), turns) for name in value._fields]
    if isinstance(value, (list, tuple)):
        return [less_lines(each, turns) for each in value]
    return value


def _field(name: str, value: Any, turns: dict[int, int]) -> object:
    if name in ("outline", "last_line"):  # the second only tells which methods are a class's own
        return None
    is_line = name in _LINE_FIELDS and value
    return value if type(value) is int and not is_line else less_lines(value, turns)


def spread(
    changes: Changes, files: Sequence[SourceFile], may_spell: Callable[[SourceFile, str], bool]
) -> Changes | None:
    """With all the names whose facts lead to one of these. None if they are very many."""
    found = dict(changes)
    pending = list(changes.items())
    starring = [file for file in files if file.facts.star_imports]
    for changed, degree in pending:  # which grows
        if len(found) > _MOST_NAMES:
            return None
        reached = [_through_star_imports(file, changed, degree, files) for file in starring]
        reached += [
            _users_in(file, changed, degree) for file in files if may_spell(file, changed[1])
        ]
        for name, its_degree in itertools.chain(*reached):
            if its_degree > found.get(name, 0):
                found[name] = its_degree
                pending.append((name, its_degree))
    return found


def _through_star_imports(
    file: SourceFile, changed: Name, degree: int, files: Sequence[SourceFile]
) -> Iterator[tuple[Name, int]]:
    module, name = changed
    if module in file.starred:
        yield (file.module, name), degree
        for giver in files if name == "__all__" else ():
            if giver.module == module:
                yield from (((file.module, each), WHOLLY) for each in giver.facts.names)


class _Use(NamedTuple):
    """A word in the facts of a top-level name."""

    user: str
    is_inside: bool  # in the user's `inside`
    is_dotted: bool  # it may be any module's
    looks_inside: bool  # what it stands for is called, or something is taken from it


def _users_in(file: SourceFile, changed: Name, degree: int) -> Iterator[tuple[Name, int]]:
    module, name = changed
    uses, imports = _uses_in(file)
    for user in imports.get(changed, ()):
        yield (file.module, user), degree
    for use in uses.get(name, ()):
        if not use.is_dotted and file.module != module:
            continue
        if degree == WHOLLY or use.looks_inside:
            yield (file.module, use.user), INSIDE if use.is_inside else WHOLLY
        elif not use.is_inside:  # as a base, or the value of an alias
            yield (file.module, use.user), INSIDE


@functools.cache
def _uses_in(file: SourceFile) -> tuple[dict[str, set[_Use]], dict[Name, list[str]]]:
    """By each word; and by what the file imports, the names that it binds to that."""
    uses: dict[str, set[_Use]] = {}
    imports: dict[Name, list[str]] = {}
    for user, (outside, inside) in _statements_in(file).items():
        for each in outside:
            if isinstance(each, Import) and each.attribute:
                imports.setdefault((file.absolute(each.module), each.attribute), []).append(user)
        for is_inside, facts in enumerate((outside, inside)):
            for text, is_called in set(_texts_in(facts, False)):
                for before, word, after in _WORD.findall(text):
                    looks_inside = bool(is_called or after or "Unpack" in text)
                    use = _Use(user, bool(is_inside), bool(before), looks_inside)
                    uses.setdefault(word, set()).add(use)
    return uses, imports


def _texts_in(value: Any, is_called: bool) -> Iterator[tuple[str, bool]]:
    """Each string in some facts, and whether it comes from a function's body."""
    if type(value) is str:
        yield value, is_called
    elif isinstance(value, Import):
        if is_called:  # it is the function's own
            yield f".{value.attribute}", True
        yield from _texts_in(value.nesting, is_called)
    elif hasattr(value, "_fields"):
        for field, part in zip(value._fields, value, strict=True):
            if part and field not in ("name", "qualname", "kind", "local_names"):
                is_body = field == "body" and isinstance(value, FunctionStatement)
                yield from _texts_in(part, is_called or is_body)
    elif isinstance(value, (dict, list, tuple)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(part, is_called)
