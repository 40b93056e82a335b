"""Only a docstring that calls the module itself private says so."""

import ast

import pytest

from apicompat.source.extraction import says_private


@pytest.mark.parametrize(
    ("docstring", "is_private"),
    [
        ("This module is private.", True),
        ("This module is *internal* and may change.", True),
        ("This module is for internal use.", True),
        ("This module is considered private API.", True),
        ("This package is an implementation detail of pkg.", True),
        ("This module is not part of the public API.", True),
        ("Internal module for parsing.", True),
        ("Private API: do not use.", True),
        ("For internal use only", True),
        ("Private API endpoints of the exchange.", False),
        ("Private API.", False),
        ("Helpers.\n\n:meta private:", True),
        ("It honours :meta private: fields.", False),
        ("This module is for private and public keys.", False),
        ("Private API for orders and balances.", False),
        ("Internal module loader.", False),
        ("This module is for private key handling.", False),
        ("This module is a private API client.", False),
        ("This module is an internal combustion model.", False),
        ("Everything here is private messaging.", False),
    ],
)
def test_the_word_alone_is_not_enough(docstring, is_private):
    assert says_private(ast.parse(repr(docstring))) == is_private
