"""When a definition exists: on which Pythons and platforms, and with what installed."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .hosts import hosts_of, usual_test
from .trees import Tree

_OPPOSITES: dict[type, type] = {
    ast.Eq: ast.NotEq,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_MOST_ALTERNATIVES = 24  # beyond that, a condition is kept as one test


@dataclass(frozen=True, eq=False)
class Test(Tree):
    """One part of a condition, which has no `and` or `or` that needs looking into."""

    text: str
    opposite_text: str

    @property
    def opposite(self) -> Test:
        return Test(self.opposite_text, self.text)

    def spell(self) -> str:
        return self.text


Alternative = tuple[Test, ...]  # all of which hold


@dataclass(frozen=True, eq=False)
class Condition(Tree):
    """It holds if any of its alternatives does. The operators give the shortest form they find."""

    alternatives: tuple[Alternative, ...]

    def spell(self) -> str:
        texts = [" and ".join(map(str, each)) or "True" for each in self.alternatives]
        return " or ".join(texts) or "False"

    def __and__(self, other: Condition) -> Condition:
        if ALWAYS in (self, other):  # as is usual, and simplifying takes time
            return other if self == ALWAYS else self
        if len(self.alternatives) * len(other.alternatives) > _MOST_ALTERNATIVES:
            return _simplified(((_as_one_test(self), _as_one_test(other)),))
        both = [(*own, *more) for own in self.alternatives for more in other.alternatives]
        return _simplified(tuple(both))

    def __or__(self, other: Condition) -> Condition:
        return _simplified((*self.alternatives, *other.alternatives))

    def __invert__(self) -> Condition:
        opposite = ALWAYS
        for alternative in self.alternatives:
            opposite &= Condition(tuple((test.opposite,) for test in alternative))
        return opposite

    def implies(self, other: Condition) -> bool:
        return all(_is_covered(each, other.alternatives) for each in self.alternatives)

    @property
    def tests(self) -> list[Test]:
        return [test for alternative in self.alternatives for test in alternative]

    @property
    def is_about_hosts(self) -> bool:
        """Whether it tests nothing but the Python and the platform, and so is fully understood."""
        return all(hosts_of(test.text) for test in self.tests)


ALWAYS = Condition(((),))
NEVER = Condition(())


def any_of(conditions: Iterable[Condition]) -> Condition:
    return functools.reduce(Condition.__or__, conditions, NEVER)


def all_of(conditions: Iterable[Condition]) -> Condition:
    return functools.reduce(Condition.__and__, conditions, ALWAYS)


def test_of(node: ast.expr) -> Test:
    """The expression, taken whole."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return test_of(operand).opposite
        case ast.Compare(left, [comparison], right) if type(comparison) in _OPPOSITES:
            opposite = ast.Compare(left, [_OPPOSITES[type(comparison)]()], right)
            return Test(ast.unparse(node), ast.unparse(opposite))
    negation = ast.unparse(ast.UnaryOp(ast.Not(), node))  # which has any brackets that it needs
    return Test(negation.removeprefix("not "), negation)


def condition_of_test(node: ast.expr) -> Condition:
    test = test_of(node)
    hosts = hosts_of(test.text)
    if hosts and (usual := usual_test(hosts)):
        test = test_of(ast.parse(usual, mode="eval").body)
    return _simplified(((test,),))


def condition_of(
    node: ast.expr, of_test: Callable[[ast.expr], Condition] = condition_of_test
) -> Condition:
    """`of_test` is asked about each part that is not made with `and`, `or` or `not`."""
    match node:
        case ast.BoolOp(ast.And(), parts):
            return all_of(condition_of(each, of_test) for each in parts)
        case ast.BoolOp(ast.Or(), parts):
            return any_of(condition_of(each, of_test) for each in parts)
        case ast.UnaryOp(ast.Not(), operand):
            return ~condition_of(operand, of_test)
        case ast.Compare(left, [first, *rest], [middle, *others]) if rest:  # `a < b < c`
            chain = [ast.Compare(left, [first], [middle]), ast.Compare(middle, rest, others)]
            return all_of(condition_of(each, of_test) for each in chain)
    return of_test(node)


def _as_one_test(condition: Condition) -> Test:
    return Test(f"({condition})", f"not ({condition})")


@functools.cache
def _simplified(given: tuple[Alternative, ...]) -> Condition:
    possible = sorted({tuple(sorted(set(each), key=str)) for each in given}, key=_order)
    possible = list(filter(_is_possible, possible))
    kept = sorted({_shortened(each, possible) for each in possible}, key=_order)
    for alternative in reversed(list(kept)):
        others = [each for each in kept if each != alternative]
        if _is_covered(alternative, others):
            kept = others
    return Condition(tuple(kept))


def _order(alternative: Alternative) -> tuple[int, list[str]]:
    return len(alternative), list(map(str, alternative))


def _shortened(alternative: Alternative, whole: Iterable[Alternative]) -> Alternative:
    for test in alternative:
        shorter = tuple(each for each in alternative if each != test)
        if _is_covered(shorter, whole):
            alternative = shorter
    return alternative


def _is_possible(tests: Alternative) -> bool:
    texts = {test.text for test in tests}
    remaining: dict[str, frozenset[object]] = {}
    for test in tests:
        if test.opposite_text in texts:
            return False
        if hosts := hosts_of(test.text):
            remaining[hosts.dimension] = remaining.get(hosts.dimension, hosts.values) & hosts.values
    return all(remaining.values())


def _is_covered(tests: Alternative, alternatives: Iterable[Alternative]) -> bool:
    """Whether one of the alternatives holds wherever all the tests do."""
    if not _is_possible(tests):
        return True
    compatible = [each for each in alternatives if _is_possible((*tests, *each))]
    if not compatible:
        return False
    first, *others = compatible
    return all(_is_covered((*tests, test.opposite), others) for test in first)
