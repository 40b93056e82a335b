"""Annotations, as trees with one spelling."""

import pytest

from apicompat.model.parsing import parse_type
from apicompat.probe.expressions.annotations import (
    class_parameters,
    declared_variable,
    qualifiers_of,
    type_behind_alias,
    type_of_text,
    types_of_function,
)
from apicompat.source.scopes import body_of
from apicompat.source.syntax import parse
from tests.probe.expressions import origin_in, top_of

SOURCE = """
    import argparse, collections.abc, dataclasses, typing as t
    from typing import Literal, Optional
    K = t.TypeVar("K", bound="Thing", covariant=True)
    V = t.TypeVar("V", int, str)
    P = t.ParamSpec("P")
    class Thing: ...
    class InitVarStore: ...
    class LiteralBox(t.Generic[V]): ...
    class _Hidden(Thing): ...
    _Maybe = t.Union[V, None]
    _Swapped = t.Dict[V, K]
    _Tree = t.Union[int, t.List["_Tree"]]
    _Id = t.NewType("_Id", int)
    _Renamed = t.List
    Key = t.NewType("Key", str)
    Pairs = t.List[t.Tuple[K, V]]
    class Table(t.Mapping[K, V], t.Generic[V, K]):
        def apply(self, f: t.Callable[P, K], *args: P.args) -> V: ...
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Optional['Thing']", "pkg.Thing | None"),
        ("None | str | int | str", "int | str | None"),
        ("t.AbstractSet[collections.abc.Sized]", "Set[Sized]"),
        ("t.Generator[int]", "Generator[int, None, None]"),
        ("t.Tuple[()]", "tuple[()]"),
        ("t.Callable[..., type(None)]", "Callable[..., None]"),
        ("t.Callable[[int], t.NoReturn]", "Callable[[int], Never]"),
        ("t.Annotated[t.ClassVar[int], 'note']", "int"),
        ("Literal['b', None] | int | Literal['a']", "Literal['a', 'b'] | int | None"),
        ("LiteralBox[int] | Literal[1]", "Literal[1] | pkg.LiteralBox[int]"),
        ("'any sort of number'", "Any"),
        ("_Hidden", "pkg._Hidden"),
        ("argparse._ActionsContainer", "_Private"),
        ("_Maybe[str | bytes]", "bytes | str | None"),
        ("list[_Maybe]", "list[Any | None]"),
        ("_Swapped[int, str]", "dict[int, str]"),
        ("_Tree", "int | list[Any]"),
        ("_Id", "int"),
        ("_Renamed[int]", "list[int]"),
        ("Key", "pkg.Key"),
        ("dict[V, K | V]", "dict[U1, U2 | U1]"),
    ],
)
def test_a_type_is_the_tree_that_its_golden_gives(load, text, expected):
    package = load(SOURCE)
    annotation = type_of_text(package, text, top_of(package))
    assert str(annotation) == expected
    assert repr(annotation) == repr(parse_type(expected))


def test_a_class_numbers_its_variables_and_a_method_the_rest(load):
    package = load(SOURCE)
    table = origin_in(package, "Table").definition
    declared = class_parameters(package, body_of(table))
    assert list(map(str, declared)) == ["T1: (int, str)", "+T2: pkg.Thing"]
    (method,) = table.binding.names["apply"]
    types, own = types_of_function(package, method, body_of(table))
    assert list(map(str, types.values())) == ["Callable[U1, T2]", "U1.args", "T1"]
    assert list(map(str, own)) == ["**U1"]


def test_public_aliases_and_variables(load):
    package = load(SOURCE)
    key, pairs, variable = (origin_in(package, name).definition for name in ("Key", "Pairs", "K"))
    assert str(type_behind_alias(package, key)) == "NewType[str]"
    assert str(type_behind_alias(package, pairs)) == "list[tuple[U1, U2]]"
    assert str(declared_variable(package, variable)) == "+T1: pkg.Thing"
    assert declared_variable(package, pairs) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'t.Required[t.Annotated[int, 0]]'", {"Required", "Annotated"}),
        ("dataclasses.InitVar", {"dataclasses.InitVar"}),
        ("InitVarStore", set()),
        ("list[t.Final]", set()),
    ],
)
def test_qualifiers(load, text, expected):
    package = load(SOURCE)
    assert qualifiers_of(package.source, parse(text), top_of(package)) == expected
