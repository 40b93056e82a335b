"""The encoding in which the probe's result travels."""

import enum

import pytest

from apicompat.model import api, types, values, wire
from apicompat.model.api import Api, Attribute, Class, Function, Parameter, Signature
from apicompat.model.types import Named
from apicompat.model.values import Constant


def round_trip(value):
    return wire.decode(wire.encode(value), api, types, values)


@pytest.mark.parametrize(
    "value",
    [
        None,
        "two\nlines, é and \ud800",
        (0, False, 1, True, "1", None, ()),
        {"a": frozenset({"y", "x"}), "b": b"\0\xff"},
        tuple(range(5000)),
    ],
)
def test_plain_data(value):
    assert b"\n" not in wire.encode(value)
    assert round_trip(value) == value
    assert type(round_trip(value)) is type(value)


def test_true_is_not_one():
    assert repr(round_trip(((1, 0), (True, False)))) == "((1, 0), (True, False))"


def test_an_api_keeps_the_classes_of_its_trees():
    signature = Signature((Parameter("a", default=Constant("None"), annotation=Named("None")),))
    members = {"f": Function("f", signature, is_async=True), "x": Attribute("x", read_only=True)}
    original = Api(classes={"pkg.Box": Class("pkg.Box", members, descriptor=b"\n")})
    assert repr(round_trip(original)) == repr(original)


def test_equal_parts_give_equal_bytes_and_are_built_once():
    shared = Named("list", (Named("int"),))
    copies = (Named("list", (Named("int"),)), Named("list", (Named("int"),)))
    assert wire.encode(copies) == wire.encode((shared, shared))
    first, second = round_trip(copies)
    assert first is second


def test_a_subclass_of_str_travels_as_its_text():
    key = enum.StrEnum("Key", {"SIZE": "size"}).SIZE
    assert repr(round_trip({key: 1})) == "{'size': 1}"


def test_only_the_dataclasses_of_the_given_modules_are_built():
    with pytest.raises(KeyError):
        wire.decode(wire.encode(Parameter("a")), types)
