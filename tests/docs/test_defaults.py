"""Defaults as prose states them."""

import pytest

from apicompat.docs.defaults import contradiction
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
