"""Edits of a text."""

from apicompat.impact.edits import Edit, apply_edits


def test_edits_apply_in_any_order_and_once_each():
    insertion = Edit(2, 2, "a=")
    assert apply_edits("f(1)", [insertion, Edit(0, 1, "g"), insertion]) == "g(a=1)"


def test_an_edit_that_overlaps_an_earlier_one_is_dropped():
    assert apply_edits("a.b.c", [Edit(0, 3, "x"), Edit(2, 5, "y")]) == "x.c"
