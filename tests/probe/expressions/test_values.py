"""Defaults, as trees."""

import pytest

from apicompat.model.trees import nodes_of
from apicompat.model.values import (
    Collection,
    Constant,
    Formula,
    OneOf,
    PrivateName,
    Reference,
    Unknown,
)
from apicompat.probe.expressions.values import value_of_text
from tests.probe.expressions import top_of

SOURCE = """
    import ctypes, os, typing
    from typing import cast as narrow
    def cast(value, to): ...
    DEFAULT = 5
    class Timeout: ...
    def _key(): ...
    _SUM = os.sep + "x"
    _TOKEN = os.environ.get("TOKEN")
    __version__ = "1.0"
    if os.name == "nt":
        _MODE = "b"
    else:
        _MODE = "t"
"""


@pytest.fixture
def value(load):
    package = load(SOURCE)
    return lambda text: value_of_text(package, text, top_of(package))


@pytest.mark.parametrize(
    ("text", "cls", "expected"),
    [
        ("DEFAULT * 2", Constant, "10"),
        ("typing.cast(int, DEFAULT)", Constant, "5"),
        ("typing.cast(str, os.sep)", Reference, "os.sep"),
        ("narrow(str, os.sep)", Reference, "os.sep"),
        ("typing.cast(str, val=os.sep)", Formula, "typing.cast(str, val=os.sep)"),
        ("cast(1, int)", Formula, "pkg.cast(1, int)"),
        ("ctypes.cast(1, ctypes.c_void_p)", Formula, "ctypes.cast(1, ctypes.c_void_p)"),
        ("lambda narrow: narrow(1, os.sep)", Formula, "lambda narrow: narrow(1, os.sep)"),
        ("...", Unknown, "..."),
        ("'_private'", Constant, "'_private'"),
        ("_key", PrivateName, "_private"),
        ("_MODE", OneOf, "one_of('b', 't')"),
        ("os.sep", Reference, "os.sep"),
        ("__version__", Reference, "pkg.__version__"),
        ("(os.sep, _key)", Collection, "(os.sep, _private)"),
        ("{os.sep: 1}", Collection, "{os.sep: 1}"),
        ("frozenset({os.sep})", Collection, "frozenset({os.sep})"),
        ("_TOKEN", Formula, "os.environ.get('TOKEN')"),
        ("_SUM * 2", Formula, "(os.sep + 'x') * 2"),
        ("Timeout(write=1, read=DEFAULT)", Formula, "pkg.Timeout(read=5, write=1)"),
        ("f'{os.sep}!'", Formula, "fstring(os.sep, '!')"),
        ("f'{DEFAULT:02d}'", Constant, "'05'"),
        ("f'{os.getpid():02d}'", Formula, "fstring(format(os.getpid(), '02d'))"),
        ("f'{os.sep!r}'", Formula, "fstring(repr(os.sep))"),
        ("f'{os.sep!a:>{DEFAULT}}'", Formula, "fstring(format(ascii(os.sep), '>5'))"),
        ("f'{DEFAULT:{os.sep}>3}'", Formula, "fstring(format(5, fstring(os.sep, '>3')))"),
        ("lambda DEFAULT: DEFAULT + 1", Formula, "lambda DEFAULT: DEFAULT + 1"),
        ("lambda: 'lambda :'", Formula, "lambda: 'lambda :'"),
        ("[x * DEFAULT for x in os.sep]", Formula, "[x * 5 for x in os.sep]"),
    ],
)
def test_each_kind(value, text, cls, expected):
    assert (type(value(text)), str(value(text))) == (cls, expected)


def test_a_formula_holds_every_name_and_unknown_as_an_operand(value):
    formula = value("Timeout([_key], Timeout._secret, key=lambda: ...)")
    assert str(formula) == "pkg.Timeout([_private], pkg.Timeout._private, key=lambda: ...)"
    kinds = [type(node) for node in nodes_of(formula)]
    assert kinds == [Formula, Reference, PrivateName, Reference, PrivateName, Unknown]
