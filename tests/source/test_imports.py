"""What an import statement binds."""

import ast

import pytest

from apicompat.source.imports import bound_name, bound_object, taken_by_star


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import a.b", ("a", "a", None)),
        ("import a.b as c", ("c", "a.b", None)),
        ("from . import b", ("b", "pkg.sub", "b")),
        ("from ..a import b as c", ("c", "pkg.a", "b")),
    ],
)
def test_the_name_and_what_it_stands_for(text, expected):
    (statement,) = ast.parse(text).body
    (alias,) = statement.names
    module, attribute = bound_object(statement, alias)
    assert (bound_name(alias), module.absolute("pkg.sub"), attribute) == expected


def test_a_star_takes_what_is_listed_or_else_what_is_public():
    assert taken_by_star(["_a", 1], ["_a", "b"]) == ["_a"]
    assert taken_by_star([], ["b"]) == []
    assert taken_by_star(None, ["_a", "b"]) == ["b"]
