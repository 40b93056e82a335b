"""Reading a docstring in the chosen style, or in all of them."""

from __future__ import annotations

import inspect
from collections.abc import Container

from apicompat.docs.sections.entries import DocumentedParameter
from apicompat.docs.sections.examples import without_examples
from apicompat.docs.sections.google import read_google
from apicompat.docs.sections.numpy import read_numpy
from apicompat.docs.sections.sphinx import read_sphinx

_READERS = {
    "auto": (read_google, read_numpy, read_sphinx),
    "google": (read_google,),
    "huggingface": (read_google,),
    "numpy": (read_numpy,),
    "sphinx": (read_sphinx,),
}


def documented_parameters(
    docstring: str, style: str, known: Container[str]
) -> list[DocumentedParameter] | None:
    """None if there is a parameters section that yields nothing. `known` settles doubtful lines."""
    text = without_examples(inspect.cleandoc(docstring))
    parameters = []
    has_unreadable_section = False
    for read in _READERS[style]:
        in_this_style = read(text, known)
        if in_this_style is None:
            has_unreadable_section = True
        else:
            parameters += in_this_style
    if has_unreadable_section and not parameters:
        return None
    return parameters
