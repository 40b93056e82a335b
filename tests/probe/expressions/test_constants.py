"""Which names the source proves constant, and how their values are spelled."""

import pytest

from apicompat.model.values import UNKNOWN, Abridged, Collection, Constant, Item, Reference
from apicompat.probe.expressions.constants import constant_of, stored_value, value_of
from apicompat.source.evaluation import NotConstantError, Symbol
from tests.probe.expressions import origin_in

SOURCE = """
    import dataclasses, enum, os
    class Mode(enum.Enum):
        FAST = 1
    class Limits:
        LOW = 2
        HIGH = LOW * 10
    @dataclasses.dataclass
    class Data:
        field: int = 1
    _BASE = 5
    DOUBLED = _BASE * 2
    FIRST, SECOND = "a b".split()
    CHOICES = (Mode.FAST, Limits, int.__add__)
    FROM_ENVIRONMENT = os.environ.get("HOME")
    CHANGED = []
    CHANGED.append(1)
    if os.name:
        CONDITIONAL = 1
    __version__ = VERSION = "1.0"
    AGENT = "pkg/" + __version__
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("DOUBLED", 10),
        ("SECOND", "b"),
        ("Limits.HIGH", 20),
        ("CHOICES", (Symbol("pkg.Mode.FAST"), Symbol("pkg.Limits"), Symbol("int.__add__"))),
    ],
)
def test_proved(load, name, expected):
    package = load(SOURCE)
    assert constant_of(package, origin_in(package, name)) == expected


@pytest.mark.parametrize(
    "name", ["FROM_ENVIRONMENT", "CHANGED", "CONDITIONAL", "VERSION", "AGENT", "Data.field"]
)
def test_not_proved(load, name):
    package = load(SOURCE)
    with pytest.raises(NotConstantError):
        constant_of(package, origin_in(package, name))


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"b", "a"}, "{'a', 'b'}"),
        (frozenset(), "frozenset()"),
        ({2: (1,), 1: [True]}, "{1: [True], 2: (1,)}"),
        (float("-inf"), "float('-inf')"),
        (1.0, "1.0"),
        ("it's né\U0001fae0", r"'it\'s né\U0001fae0'"),
        (range(3), "range(0, 3)"),
    ],
)
def test_spelling(data, text):
    assert str(value_of(data)) == text


def test_data_becomes_a_tree():
    item = Item(Constant("'a'"), Reference("pkg.Box"))
    assert repr(value_of({"a": Symbol("pkg.Box")})) == repr(Collection("dict", (item,)))
    assert value_of(...) is UNKNOWN
    assert isinstance(value_of("..."), Constant)
    assert isinstance(stored_value(1 << 5000), Abridged)


def test_the_numbers_of_a_release_are_stored_by_name_alone(describe):
    source = """
        MAJOR, VERSION_BUILD = 1, 2
        __version__ = f"{MAJOR}.0"
        PKG_VERSION_MINOR = 5
        ACME_SDK_VERSION = "1.6"
        TOOLKIT_VERSION = "1.0.0"
        PKG_API_VERSION = "1.0.0"
        MIN_CLIENT_VERSION = "0.9"
        UNICODE_VERSION = "15.1.0"
    """
    members = describe(source, metadata={"version": "1.0.0"}).modules["pkg"].members
    stored = [name for name, each in members.items() if each.value]
    assert stored == ["MIN_CLIENT_VERSION", "PKG_API_VERSION", "UNICODE_VERSION"]
