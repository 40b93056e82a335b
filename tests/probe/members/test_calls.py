"""The ways in which a function, or one of its parameters, warns that it is deprecated."""

import pytest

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


@pytest.fixture
def functions(project, describe):
    project.module(SOURCE)
    project.module("import warnings\ndef retire(): warnings.warn('', DeprecationWarning)", "_tools")
    return describe().modules["pkg"].members


def test_whole_functions(functions):
    assert {name for name, each in functions.items() if each.deprecated} == {
        "through_a_helper",
        "through_two_helpers",
        "through_an_import",
        "by_its_own_category",
    }


def test_parameters(functions):
    assert functions["with_parameters"].deprecated_args == ("b", "c", "d", "e", "args", "h", "i")


def test_deprecations(describe):
    api = describe("""
        import warnings
        from typing_extensions import deprecated
        class _Gone(DeprecationWarning): ...
        @deprecated("x")
        def marked(a): ...
        def always():
            warnings.warn("x", category=_Gone)
        def sometimes(old=None):
            if old:
                warnings.warn("x", DeprecationWarning)
        def other():
            warnings.warn("x", UserWarning)
        @deprecated("x")
        class Old:
            def __init__(self, a): ...
    """)
    assert {name for name, each in api.modules["pkg"].members.items() if each.deprecated} == {
        "marked",
        "always",
    }
    assert api.classes["pkg.Old"].deprecated
    assert set(api.classes["pkg.Old"].members) == {"__init__"}


def test_a_warning_is_judged_by_its_class_and_not_by_its_name(project, describe):
    project.module("""
        import warnings
        def imported_late():
            from ._errors import Gone
            warnings.warn("x", Gone)
        def misnamed():
            from . import _errors
            warnings.warn("x", _errors.NotADeprecationWarning)
    """)
    project.module(
        """
        class _Base(FutureWarning): ...
        class Gone(_Base): ...
        class NotADeprecationWarning(UserWarning): ...
        """,
        "_errors",
    )
    members = describe().modules["pkg"].members
    assert [name for name, each in members.items() if each.deprecated] == ["imported_late"]
