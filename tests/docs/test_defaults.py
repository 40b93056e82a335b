"""Defaults as prose states them, and whether two plain values mean the same."""

import pytest

from apicompat.docs.defaults import NO_LITERAL, agree, contradiction, literal_of, read_literal
from apicompat.model.parsing import parse_value


@pytest.mark.parametrize(
    ("text", "actual", "stated"),
    [
        ('Will default to :obj:`"a"`.', "'b'", '"a"'),
        ("Size (default: 3).", "4", "3"),
        ("Strict. ``False`` by default.", "True", "False"),
        ("One of 'a' and 'b'. Default is ``a``.", "'b'", "a"),
        ("Defaults to `width`.", "'b'", None),
        ("Defaults to 10 minutes.", "600", None),
        ("Defaults to 1 if wide, else 2.", "2", None),
        ("If wide, defaults to 1.", "2", None),
        ("Defaults to [1, 2].", "(1, 2)", None),
        ("Defaults to 1.", "(1, 1)", None),
        ("Passed to the pool. The server's default is 3.", "4", None),
        ("How many. The default is 3.", "4", "3"),
        ("Options:\n  depth : int\n    Defaults to 3.", "4", None),
        ("Defaults to 1,000.", "1000", None),
        (r'Defaults to "\\n".', r"'\n'", None),
        ('Defaults to "2*jobs".', "'2 * jobs'", None),
        ('Defaults to "My App".', "''", None),
    ],
)
def test_stated_defaults(text, actual, stated):
    assert contradiction(text, parse_value(actual)) == stated


def test_a_required_parameter_has_no_default():
    assert contradiction("Defaults to ``None``.", None) == "None"
    assert contradiction("How many.", None) is None


def test_a_default_that_is_partly_unknown_contradicts_nothing():
    assert contradiction("Defaults to (1, 2).", parse_value("(1, ...)")) is None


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
