"""What is recorded of functions."""

import shutil
import subprocess
import sysconfig
import textwrap

import pytest

from tests.support.platforms import posix_only

PRELUDE = """
import contextlib, dataclasses, enum, functools, os, typing as t, warnings
from collections import abc
from typing import Optional, Union
_N = 2 * 5
_MISSING = object()
_Key = Union[None, str, "Thing"]
_V = t.TypeVar("_V")
_Two = tuple[_V, _V]
class Thing: ...
class _Hidden(Thing): ...
class Mode(enum.Enum):
    A = 1
def _wraps(wrapper):
    return lambda function: functools.wraps(function)(wrapper)
"""
SIGNATURES = {
    "def f(a, /, b=1, *c, d, e=None, **g): ...": "(a, /, b=1, *c, d, e=None, **g)",
    "def f(__a, b): ...": "(__a, /, b)",
    "def f(a=_N, b=Mode.A, c=Thing, d={2, 1}, e=len): ...": "(a=10, b=pkg.Mode.A, c=pkg.Thing, d={1, 2}, e=len)",
    "def f(a=_MISSING, b=Thing(), c=os.sep, d=_Hidden()): ...": "(a=object(), b=pkg.Thing(), c=os.sep, d=_private())",
    "def f(a: Optional[int], b: 'None | int', c: _Key): ...": "(a: int | None, b: int | None, c: pkg.Thing | str | None)",
    "def f(a: t.List[_Two[int]], b: t.Literal[2] | t.Literal[1]) -> _Hidden: ...": "(a: list[tuple[int, int]], b: Literal[1, 2]) -> pkg.f._Private",
    "def f(a: _V, b: abc.Callable[[_V], t.Any]) -> '_V': ...": "[U1](a: U1, b: Callable[[U1], Any]) -> U1",
    """
    @_wraps(lambda *args, **kwargs: 0)
    def f(a, b=1): ...
    """: "(a, b=1)",
    """
    @_wraps(lambda a, *args, **kwargs: 0)
    def f(a, b=1): ...
    """: "(a, b=1)",
    """
    @_wraps(lambda b: 0)
    def f(a, b): ...
    """: "(b)",
    """
    def _g(a, b, c=1): ...
    f = functools.partial(_g, 0, c=_N)
    """: "(b, *, c=10)",
    """
    class _C:
        def __call__(self, a=1): ...
    f = _C()
    """: "(a=1)",
    """
    class _C:
        def m(self, a): ...
    f = _C().m
    """: "(a)",
    """
    def _make(n):
        def made(a=n): ...
        return made
    f = _make(7)
    """: "(a=7)",
    """
    from typing import Unpack as Spread
    class _Options(t.TypedDict):
        size: int
    def f(**options: Spread["_Options"]): ...
    """: "(*, size: int, **options: Unpack[_Private])",
    """
    class NoUnpack(t.Generic[_V]): ...
    class _Options(t.TypedDict):
        size: int
    def f(**options: NoUnpack[_Options]): ...
    """: "(**options: pkg.NoUnpack[pkg.f.options._Private])",
}


@pytest.mark.parametrize(("source", "expected"), SIGNATURES.items())
def test_signatures(project, source, expected):
    project.module(PRELUDE + textwrap.dedent(source))
    assert str(project.api().modules["pkg"].members["f"].signature) == expected


def test_deprecations(project):
    project.module("""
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
    api = project.api()
    assert {name for name, each in api.modules["pkg"].members.items() if each.deprecated} == {
        "marked",
        "always",
    }
    assert api.classes["pkg.Old"].deprecated
    assert set(api.classes["pkg.Old"].members) == {"__init__"}


def test_a_warning_is_judged_by_its_class_and_not_by_its_name(project):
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
    members = project.api().modules["pkg"].members
    assert [name for name, each in members.items() if each.deprecated] == ["imported_late"]


EXTENSION = """
#include <Python.h>
static PyObject *nothing(PyObject *self, PyObject *args) { Py_RETURN_NONE; }
static PyMethodDef methods[] = {
    {"stubbed", nothing, METH_VARARGS, NULL},
    {"texted", nothing, METH_VARARGS, "texted($module, /, a, b=2)\\n--\\n\\n"},
    {"opaque", nothing, METH_VARARGS, NULL},
    {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "pkg._fast", NULL, -1, methods};
PyMODINIT_FUNC PyInit__fast(void) { return PyModule_Create(&module); }
"""


@posix_only
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_c_extension_is_read_through_its_stub(project):
    project.module("from ._fast import *")
    project.write(
        {
            "fast.c": EXTENSION,
            "src/pkg/_fast.pyi": "def stubbed(a: int, /, b: str = 'x') -> bytes: ...",
        }
    )
    command = [
        "cc",
        "-shared",
        "-fPIC",
        "-I",
        sysconfig.get_path("include"),
        "fast.c",
        "-o",
        "src/pkg/_fast.so",
    ]
    if subprocess.run(command, cwd=project.root).returncode:
        pytest.skip("can't build an extension here")
    assert {
        name: str(each.signature) for name, each in project.api().modules["pkg"].members.items()
    } == {
        "stubbed": "(a: int, /, b: str = 'x') -> bytes",
        "texted": "(a, b=2)",
        "opaque": "None",
    }
