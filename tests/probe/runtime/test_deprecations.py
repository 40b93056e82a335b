"""The ways in which a function, or one of its parameters, warns that it is deprecated."""

import pytest

from tests.support.projects import Project

SOURCE = """
import warnings

class RemovedInNextWarning(UserWarning): ...

_UNSET = object()

def _going(text, category=FutureWarning):
    warnings.warn(text, category, stacklevel=3)

def _note(text):
    warnings.warn(text, UserWarning)

def _old():
    _going("old")

def through_a_helper():
    _going("use another")

def through_two_helpers():
    _old()

def through_an_import():
    from ._tools import retire
    retire()

def by_its_own_category():
    warnings.warn("use another", RemovedInNextWarning)

def with_another_category():
    _going("careful", category=ResourceWarning)

def with_a_mere_note():
    _note("careful")

def with_parameters(a, b=None, c=_UNSET, d=False, e=True, f=None, g=None, *args, **kwargs):
    if isinstance(a, str):
        _going("pass a number")
    if b is not None or c is not _UNSET:
        _going("b and c")
    if d:
        _going("d")
    if not e:
        _going("e")
    if f is None:
        _going("pass f")
    if g is not None:
        _note("g is slow")
    if args:
        _going("use keywords")
    h = kwargs.pop("h", None)
    if h is not None:
        _going("h")
    if "i" in kwargs:
        _going("i")
"""


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("deprecations") / "project")
    project.module(SOURCE)
    project.module("import warnings\ndef retire(): warnings.warn('', DeprecationWarning)", "_tools")
    return project.api().modules["pkg"].members


def test_whole_functions(functions):
    assert {name for name, each in functions.items() if each.deprecated} == {
        "through_a_helper",
        "through_two_helpers",
        "through_an_import",
        "by_its_own_category",
    }


def test_parameters(functions):
    assert functions["with_parameters"].deprecated_args == ("b", "c", "d", "e", "args", "h", "i")
