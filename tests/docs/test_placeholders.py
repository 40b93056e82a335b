"""What a template left to be filled in."""

import pytest

from apicompat.docs.placeholders import placeholders_in


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("TODO", ["TODO"]),
        ("size (_type_): _description_", ["(_type_)", "_description_"]),
        ("[summary] and again [summary]", ["[summary]"]),
        ("size (`<fill_type>`)", ["<fill_type>"]),
        ("See the [summary](notes.md).", []),
        ("Finds ``[TODO]`` marks.", []),
    ],
)
def test_placeholders(text, marks):
    assert placeholders_in(text) == marks
