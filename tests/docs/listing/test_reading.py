"""The names in a listing, in each format."""

import contextlib
import textwrap
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from apicompat.docs.listing.markup import lines_of
from apicompat.docs.listing.pages import Page
from apicompat.docs.listing.reading import names_in, read_listing
from apicompat.system.errors import ApicompatError
from tests.support.strategies import mangled, seeded

EVERY_FORMAT = """
.. currentmodule:: m
.. autosummary::
   :toctree: x

   ~a.b
.. autoclass:: C(x)
   :members: f, g

   .. automethod:: h
::: m.a
    options:
      members: [b]
[[autodoc]] m.C
    - f
"""


def read(text, file="api.rst"):
    page = Page(Path(file), is_markdown=file.endswith(".md"))
    return names_in(lines_of(textwrap.dedent(text), page.file), page, ["m"])


def test_each_name_has_its_likeliest_meaning_first_and_its_line():
    assert [(each.candidates[0], each.line) for each in read(EVERY_FORMAT)] == [
        ("m.a.b", 6),
        ("m.C", 7),
        ("m.C.f", 8),
        ("m.C.g", 8),
        ("m.C.h", 10),
        ("m.a", 11),
        ("m.a.b", 13),
        ("m.C", 14),
        ("m.C.f", 15),
    ]


def test_a_class_ends_where_its_indentation_does():
    _, inside, after = read("""
        .. class:: m.C

           .. method:: f

        .. function:: g
    """)
    assert inside.candidates == ("m.C.f", "f")
    assert after.candidates == ("g",)
    assert not after.is_required


def test_members_are_all_listed_only_if_the_option_is_empty():
    whole, partial, member = read("""
        .. automodule:: m.whole
           :members:
           :exclude-members: a,
              b

        .. automodule:: m.partial
           :members:
              c
    """)
    assert (whole.is_page, whole.has_all_members, whole.excused) == (True, True, ("a", "b"))
    assert not partial.has_all_members
    assert member.name == "m.partial.c"


def test_comments_and_literal_blocks_list_nothing():
    text = """
        ..
           .. autofunction:: m.commented

        For example::

           .. autofunction:: m.literal
    """
    assert read(text) == []


def test_options_that_change_what_an_entry_means():
    summary, by_hand = read("""
        .. autosummary::
           :toctree: x
           :recursive:

           m
        .. function:: f
           :module: m.sub

        ::: m.script
            handler: shell
    """)
    assert summary.has_submodules
    assert by_hand.candidates[0] == "m.sub.f"


def test_options_may_be_nothing_but_a_comment():
    (listed,) = read(f"::: m.a\n    {'#' * 70}\n", "api.md")
    assert listed.has_all_members


def test_markdown_may_hold_sphinx_directives():
    text = """
        ```{autofunction} m.myst
        ```
        ```{eval-rst}
        .. autofunction:: m.embedded
        ```
        ```rst
        .. autofunction:: m.example
        ```
        ::: note
    """
    assert [each.name for each in read(text, "api.md")] == ["m.myst", "m.embedded"]


@seeded
@given(text=mangled(EVERY_FORMAT), suffix=st.sampled_from([".rst", ".md"]))
def test_a_mangled_listing_is_read_or_refused(tmp_path_factory, text, suffix):
    file = tmp_path_factory.getbasetemp() / f"listing{suffix}"
    file.write_bytes(text.encode())
    with contextlib.suppress(ApicompatError):
        assert all(listed.line > 0 for listed in read_listing([file], ["m"]))
