"""Computing with what the source alone shows."""

import pytest

from apicompat.source.evaluation import Evaluator, NotConstantError, Symbol
from apicompat.source.syntax import parse

NAMES = {"SIZE": 4, "WORDS": {"b", "a"}, "Box": Symbol("pkg.Box")}


def evaluate(text):
    evaluator = Evaluator(lambda parts: NAMES[parts[0]], lambda parts: f"builtins.{parts[0]}")
    return evaluator.evaluate(parse(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-(1 << SIZE)", -16),
        ("[*'ab', SIZE][1:]", ["b", 4]),
        ("{**{'a': 1}, 'b': Box}", {"a": 1, "b": Symbol("pkg.Box")}),
        ("f'{SIZE:02}{\"x\"!r}'", "04'x'"),
        ("', '.join(sorted(WORDS)).upper()", "A, B"),
        ("dict(a=len(WORDS))", {"a": 2}),
    ],
)
def test_what_is_constant(text, expected):
    assert evaluate(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "UNKNOWN",
        "open('secret').read()",
        "1 / 0",
        "list(WORDS)",  # its order varies
        "f'{WORDS}'",
        "f'{[WORDS]}'",
        "'%s' % (WORDS,)",
        "'{words}'.format(words=WORDS)",
        "str([Box])",  # a class's text is not known from source
        "2 ** 10_000_000",
        "'x' * 10_000_000",
        "list(range(10_000_000))",
    ],
)
def test_what_is_not(text):
    with pytest.raises(NotConstantError):
        evaluate(text)
