"""The order of a class's bases, where a class is a letter and `?` one that can't be seen."""

import pytest

from apicompat.source.lineage import lineage


@pytest.mark.parametrize(
    ("bases", "shared_last", "expected"),
    [
        ({"D": "BC", "B": "A", "C": "A"}, True, "DBCA"),
        ({"D": "BC", "B": "A", "C": "A"}, False, "DBAC"),
        ({"D": "?B", "B": "?"}, True, "D?B?"),
        ({"D": "B", "B": "D"}, True, "DB?"),
    ],
)
def test_order(bases, shared_last, expected):
    def bases_of(cls):
        return [None if each == "?" else each for each in bases.get(cls, "")]

    classes = lineage("D", bases_of, shared_last=shared_last)
    assert "".join(each or "?" for each in classes) == expected
