"""Plain values, and whether two mean the same."""

import pytest

from apicompat.docs.literals import NO_LITERAL, agree, literal_of, read_literal
from apicompat.model.parsing import parse_value


@pytest.mark.parametrize("literal", [None, -1.5, "a", b"a", (1,), [], {1}, set(), {"a": [1, 2]}])
def test_a_value_that_is_written_out_gives_its_object(literal):
    assert literal_of(parse_value(repr(literal))) == literal


@pytest.mark.parametrize("text", ["...", "m.LIMIT", "f(1)", "[1, m.A]", "{'a': ...}", "{[]}"])
def test_any_other_value_gives_none(text):
    assert literal_of(parse_value(text)) is NO_LITERAL


def test_prose_may_spell_a_bool_in_lower_case():
    assert read_literal("true") is True
    assert read_literal("width") is NO_LITERAL


@pytest.mark.parametrize(
    ("stated", "actual", "expected"),
    [
        (0.3333, 1 / 3, True),
        (1000, 1001, False),
        (10**400, 1.0, False),
        ("10", 10, True),
        ("a", b"a", True),
        ("Logs/", "logs", True),
        (None, (), True),
        (None, 0, False),
        (1, (1, 2), False),
        ([1, 2], (1, 2), True),
    ],
    ids=range(10),
)
def test_agreement(stated, actual, expected):
    assert agree(stated, actual) is expected
