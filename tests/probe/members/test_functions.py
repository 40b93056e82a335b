"""What is recorded of functions."""

import shutil
import subprocess
import sysconfig
import textwrap

import pytest

import pythons
from apicompat.probe.walk import describe_api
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
    class _Base(t.TypedDict, t.Generic[_V]):
        inherited: int
    class _Options(_Base[str]):
        size: int
    def f(**options: t.Unpack[_Options]): ...
    """: "(*, inherited: int, size: int, **options: Unpack[_Private])",
    """
    class NoUnpack(t.Generic[_V]): ...
    class _Options(t.TypedDict):
        size: int
    def f(**options: NoUnpack[_Options]): ...
    """: "(**options: pkg.NoUnpack[pkg.f.options._Private])",
}


@pytest.mark.parametrize(("source", "expected"), SIGNATURES.items())
def test_signatures(describe, source, expected):
    api = describe(PRELUDE + textwrap.dedent(source))
    assert str(api.modules["pkg"].members["f"].signature) == expected


def test_each_function_has_the_facts_of_its_own_body(load):
    package = load("""
        import functools, sys, typing
        def _wrapping(function):
            return functools.wraps(function)(lambda *args: function(*args))
        def _hiding(function):
            def wrapper(): ...
            return wrapper
        @_wrapping
        def wrapped(): raise NotImplementedError
        @_hiding
        def hidden(): raise NotImplementedError
        def _private(): raise NotImplementedError
        assigned = functools.cache(_private)
        @typing.overload
        def overloaded(a: int): ...
        @typing.overload
        def overloaded(a: str): ...
        def overloaded(a): raise NotImplementedError
        if sys.platform == "another":
            def elsewhere(): raise NotImplementedError
        class _Base:
            def inherited(self): raise NotImplementedError
        class Child(_Base): ...
        def plain(): ...
    """)
    _, walk = describe_api(package)
    others = [path for path, each in walk.members.items() if not each.body.always_raises]
    assert (len(walk.members), others) == (7, ["pkg.plain"])


EXTENSION = """
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
static PyObject *nothing(PyObject *self, PyObject *args) { Py_RETURN_NONE; }
static PyMethodDef methods[] = {
    {"stubbed", nothing, METH_VARARGS, NULL},
    {"texted", nothing, METH_VARARGS, "texted($module, /, a, b=2)\\n--\\n\\n"},
    {"opaque", nothing, METH_VARARGS, NULL},
    {"bare", nothing, METH_O, "Not made by mypyc."},
    {"stated", nothing, METH_O, "stated(object, /)\\n--\\n\\n"},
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
        "bare": "None",
        "stated": "(object, /)",
    }
    if newer := pythons.find("3.14"):  # which makes up a signature for `bare`
        project.run("update")
        project.run("check", "--python", newer)
    project.module("def from_source(a): ...", "_fast")  # the extension has mypyc's name in it
    assert list(project.api().modules["pkg"].members) == ["from_source"]
