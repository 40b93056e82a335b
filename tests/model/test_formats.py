from dataclasses import dataclass, fields

import pytest

from apicompat.model import api
from apicompat.model.formats import Format1, Format2, as_recorded, first_format, newest_format


@dataclass(frozen=True)
class Part:
    name: Format1[str]
    is_final: Format2[bool] = False


@dataclass(frozen=True)
class Whole:
    parts: Format1[dict[str, tuple[Part, ...]]]


def test_an_older_format_knows_no_newer_fact_at_any_depth():
    whole = Whole({"key": (Part("a", is_final=True),)})
    assert as_recorded(whole, 1) == Whole({"key": (Part("a"),)})
    assert as_recorded(whole, 2) == whole


def test_the_newest_format_follows_from_the_fields():
    assert newest_format(Whole) == 1
    assert newest_format(Whole, Part) == 2


def test_an_object_of_which_no_field_is_known_is_left_out():
    whole = Whole({"key": (Part("a"), api.Extra("fast"))})
    assert as_recorded(whole, 1) == Whole({"key": (Part("a"),)})


@pytest.mark.parametrize("cls", api.RECORDED_CLASSES)
def test_every_field_says_which_format_first_recorded_it(cls):
    assert all(1 <= first_format(field) <= api.NEWEST_FORMAT for field in fields(cls))
