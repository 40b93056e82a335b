"""Types, through the real probe and the rules that use them."""

import pytest

from apicompat.sides.verdicts import compare
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("subtyping")

DEFINITIONS = """
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol

class Base: ...

class Sub(Base): ...

class Sizes(Protocol):
    def __len__(self): ...

Key = int | str
"""
FUNCTIONS = """
def takes_{number}(a: {parameter}): ...
def gives_{number}() -> {result}: ...
"""
# The first type fits where the second is expected.
NARROW_AND_WIDE = [
    ("int", "int | None"),
    ("bool", "float"),
    ("Literal['a']", "Literal['a', 'b']"),
    ("Literal['a', 1]", "str | int"),
    ("int", "object"),
    ("Sequence[int]", "Sequence[Any]"),
    ("str", "Sequence[str]"),
    ("list[bool]", "Sequence[int]"),
    ("tuple[int, int]", "tuple[int, ...]"),
    ("tuple[int, str]", "Iterable[Key]"),
    ("dict[str, Sub]", "Mapping[str, Base]"),
    ("dict[str, int]", "Iterable[str]"),
    ("set[int]", "Collection[int]"),
    ("Generator[int, None, None]", "Iterator[int]"),
    ("Callable[[Base], Sub]", "Callable[[Sub], Base]"),
    ("Callable[[int], int]", "Callable[..., Any]"),
    ("type[Sub]", "type[Base]"),
    ("KeyError", "Exception"),
    ("list[int]", "Sizes"),
]
EQUIVALENT = [("Literal[True, False]", "bool"), ("Key", "int | str"), ("list[int]", "list")]
PAIRS = NARROW_AND_WIDE + EQUIVALENT


@pytest.fixture(scope="module")
def apis(tmp_path_factory):
    """One that takes narrow types and gives wide ones, and one that does the opposite."""
    sides = []
    for pairs in (PAIRS, [(wide, narrow) for narrow, wide in PAIRS]):
        project = Project(tmp_path_factory.mktemp("types") / "project")
        functions = (
            FUNCTIONS.format(number=number, parameter=parameter, result=result)
            for number, (parameter, result) in enumerate(pairs)
        )
        project.module(DEFINITIONS + "".join(functions))
        sides.append(project.api())
    return sides


@pytest.fixture(scope="module")
def widened(apis):
    return compare(*apis)


@pytest.fixture(scope="module")
def narrowed(apis):
    return compare(*reversed(apis))


def rules_for(pair, findings):
    suffix = f"_{PAIRS.index(pair)}"
    return {each.rule for each in findings if each.path.endswith(suffix)}


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_widening_a_parameter_and_narrowing_a_result_are_compatible(widened, pair):
    assert rules_for(pair, widened) == {"type-relaxed"}


@pytest.mark.parametrize("pair", NARROW_AND_WIDE, ids=str)
def test_the_reverse_is_a_warning(narrowed, pair):
    assert rules_for(pair, narrowed) == {"parameter-type-narrowed", "return-type-widened"}


@pytest.mark.parametrize("pair", EQUIVALENT, ids=str)
def test_equivalent_types_fit_either_way(narrowed, pair):
    assert rules_for(pair, narrowed) == {"type-relaxed"}
