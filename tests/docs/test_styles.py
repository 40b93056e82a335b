"""The parameters that a docstring describes, in each style."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apicompat.docs.styles import documented_parameters
from tests.support.strategies import mangled, seeded

STYLES = {
    "google": """Do it.

        Args:
            a (`int`, *optional*, defaults to `0`):
                Text.
            b: More.
        """,
    "numpy": """Do it.

        Parameters
        ----------
        a, b : int, default 0
            Text.
        """,
    "sphinx": """Do it.

        :param int a: Text.
        :type b: str
        :kwarg b: More.
        """,
}


def read(text, style="auto", known=("a", "b")):
    return documented_parameters(text, style, known)


@pytest.mark.parametrize("written", STYLES)
@pytest.mark.parametrize("chosen", [*STYLES, "auto"])
def test_a_style_is_read_only_if_it_is_chosen(written, chosen):
    expected = ["a", "b"] if chosen in (written, "auto") else []
    assert [each.name for each in read(STYLES[written], chosen)] == expected


def test_a_type_joins_the_description():
    first, _ = read(STYLES["google"])
    assert first.description.split() == "(`int`, *optional*, defaults to `0`) Text.".split()


def test_names_on_one_line_share_their_description():
    assert [each.is_shared for each in read(STYLES["numpy"])] == [True, True]
    assert [each.is_shared for each in read(STYLES["sphinx"])] == [False, False]


def test_a_comma_may_come_before_the_last_name():
    documented = read("Do it.\n\nArgs:\n    x, y, and z: Coordinates.", known=())
    assert [each.name for each in documented] == ["x", "y", "z"]


def test_the_real_names_settle_whether_a_line_opens_an_entry():
    text = """Do it.

        Args:
            a: One.
            shape: Two by two.
        """
    assert [each.name for each in read(text, known={"a"})] == ["a"]
    assert [each.name for each in read(text, known={"a", "shape"})] == ["a", "shape"]


@seeded
@given(st.sampled_from(list(STYLES.values())).flatmap(mangled))
def test_a_mangled_docstring_is_read_or_passed_over(text):
    assert all(parameter.name for parameter in read(text) or ())
