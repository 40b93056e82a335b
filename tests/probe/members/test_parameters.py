"""Parameter lists, from live functions and through wrappers."""

import functools
import inspect

import pytest

from apicompat.model.api import Parameter, Signature
from apicompat.model.types import Named
from apicompat.model.values import UNKNOWN, Constant, Reference
from apicompat.probe.members import parameters
from apicompat.probe.members.signatures import code_signature, text_signature


def everything(a, /, b, c=1, *d, e, f=2, **g):
    local = a
    return local


def test_a_code_object_gives_kinds_but_no_run_time_default():
    assert str(code_signature(everything)) == "(a, /, b, c=..., *d, e, f=..., **g)"


@pytest.mark.parametrize(
    ("count", "keywords"), [(1, ""), (2, ""), (5, ""), (0, "c"), (1, "b"), (0, "e"), (1, "other")]
)
def test_partial_application_agrees_with_inspect(count, keywords):
    given = dict.fromkeys(keywords.split(), UNKNOWN)
    expected = inspect.signature(functools.partial(everything, *range(count), **given))
    signature = parameters.without_positional(code_signature(everything), 0, count)
    signature = parameters.with_keywords_given(signature, given)
    assert [(each.name, each.kind, each.default is None) for each in signature.parameters] == [
        (each.name, parameters.KINDS[each.kind], each.default is each.empty)
        for each in expected.parameters.values()
    ]


def test_the_source_fills_in_only_what_the_live_function_has():
    written = Signature(
        (
            Parameter("__a", annotation=Named("int")),
            Parameter("b", default=Constant("1")),
            Parameter("gone"),
        )
    )
    real = code_signature(lambda _Box__a, b, added=0: None)
    assert str(parameters.filled(real, written)) == "(__a: int, /, b, added=...)"


def test_which_wrappers_pass_their_arguments_through():
    inner = code_signature(lambda self, size: None)
    assert parameters.passes_through(code_signature(lambda *args, **kwargs: None), inner)
    assert parameters.passes_through(code_signature(lambda self, *args, **kwargs: None), inner)
    assert not parameters.passes_through(code_signature(lambda db, *args, **kwargs: None), inner)
    assert not parameters.passes_through(code_signature(lambda *args: None), inner)


def test_a_wrapper_adds_its_public_keywords():
    outer = code_signature(lambda *args, retries=1, _depth=0, size=0, **kwargs: None)
    inner = code_signature(lambda size, **rest: None)
    assert (
        str(parameters.with_keywords(inner, outer.parameters)) == "(size, *, retries=..., **rest)"
    )


def test_a_text_signature_keeps_its_own_spelling():
    signature = text_signature('($module, /, a=-1, b="x", c=sys.maxsize, d=<unrepresentable>)')
    assert str(signature) == '(a=-1, b="x", c=sys.maxsize, d=...)'
    a, _, c, d = (each.default for each in signature.parameters)
    assert isinstance(a, Constant) and isinstance(c, Reference) and d is UNKNOWN
    assert text_signature("(a, [b])") is None
