"""What counts as public, and what is recorded of it."""

import shutil
import subprocess
import sysconfig

import pytest

from apicompat.model.api import Attribute
from apicompat.model.types import Named
from apicompat.model.values import Constant


def names(api, module="pkg"):
    return set(api.modules[module].members)


def test_public_modules(project):
    files = (
        "__init__ a _b _c/__init__ _c/d ns/e __main__ conftest tests/__init__ test_util data/0001_x"
    )
    project.write({f"src/pkg/{name}.py": "" for name in files.split()})
    project.module("raise SystemExit", "__main__")
    project.module("import pytest\ndef test_it(x):\n    assert x\n", "test_things")
    project.module("def test_odd(value):\n    return value % 2\n", "ns/tests")
    assert set(project.api().modules) == {
        "pkg",
        "pkg.a",
        "pkg.ns",
        "pkg.ns.e",
        "pkg.ns.tests",
        "pkg.test_util",
    }


def test_include_and_exclude(project):
    project.module("def a(): ...\ndef b(): ...\ndef _c(): ...\ndef _d(): ...")
    project.module("def e(): ...\ndef _f(): ...", "_extra")
    project.module("raise RuntimeError", "broken")
    api = project.api(include=("pkg._c", "pkg._extra"), exclude=("pkg.b", "pkg.bro*"))
    assert (names(api), names(api, "pkg._extra")) == ({"a", "_c"}, {"e"})


def test_imports_are_public_only_as_re_exports(project):
    project.module(
        "import os\nfrom json import loads, dumps as dumps\nfrom ._impl import *\nfor item in [1]: pass"
    )
    project.module("import sys\nfrom decimal import Decimal\ndef f(): ...", "_impl")
    project.module("from ._impl import f\ndef g(): ...", "plain")
    project.module("from ._impl import f", "shim")
    api = project.api()
    assert (names(api), names(api, "pkg.plain"), names(api, "pkg.shim")) == (
        {"dumps", "f"},
        {"g"},
        {"f"},
    )
    assert api.modules["pkg"].members["dumps"].alias_of == "json.dumps"
    assert api.modules["pkg.shim"].members["f"] == Attribute("f", "function", alias_of="pkg.f")


def test_an_absent_entry_of_all_is_a_notice(project):
    project.module("__all__ = ['a', 'ghost', 'sub']\na = b = 1")
    project.module("", "sub")
    assert "ghost" in project.run("update").stderr
    assert names(project.api()) == {"a", "sub"}


def test_lazy_and_deprecated_names(project):
    project.module("""
        import importlib, warnings
        _LAZY = {"Chart": "._chart", "SIZE": "._chart"}
        def __getattr__(name):
            if name in _LAZY:
                globals()[name] = getattr(importlib.import_module(_LAZY[name], __name__), name)
                return globals()[name]
            if name == "Plot":
                warnings.warn("use Chart", DeprecationWarning)
                return __getattr__("Chart")
            raise AttributeError("nothing")
    """)
    project.module(
        "import warnings\nwarnings.warn('x', DeprecationWarning)\nSIZE = 3\nclass Chart: ...",
        "_chart",
    )
    members = project.api().modules["pkg"].members
    assert {name: each.deprecated for name, each in members.items()} == {
        "Chart": False,
        "SIZE": False,
        "Plot": True,
    }
    assert (members["Plot"].alias_of, str(members["SIZE"].value)) == ("pkg.Chart", "3")


def test_a_module_that_forwards_every_question(project):
    project.module("")
    project.module("import os\ndef f(): ...", "new")
    project.module(
        "def __getattr__(name):\n    from pkg import new\n    return getattr(new, name)", "old"
    )
    assert names(project.api(), "pkg.old") == {"f"}


def test_a_lazy_export_that_fails_is_not_a_removal(project):
    project.module(
        "__all__ = ['A']\ndef __getattr__(name):\n    if name != 'A': raise AttributeError(name)\n    from ._a import A\n    return A"
    )
    project.module("class A: ...", "_a")
    project.run("update")
    project.module("import missing_extra\nclass A: ...", "_a")
    assert "missing_extra" in project.error("check")
    assert project.report("check", "--optional", "pkg.A", code=0)["skipped"] == ["pkg.A"]


def test_a_function_and_the_module_that_it_shadows_are_both_kept(project):
    project.module("from ._impl import ask, array")
    project.module("def ask(): ...\nclass array: ...", "_impl")
    project.module("def tell(): ...", "ask")
    project.module("", "array")
    project.run("update")
    api = project.api()
    assert api.modules["pkg"].members["ask"].signature is not None
    assert names(api, "pkg.ask") == {"tell"}
    assert {"pkg.array.pbtxt", "pkg.array.class.pbtxt"} <= project.goldens().keys()
    project.run("check")


def test_a_private_twin_package_is_described_in_full(project):
    project.module("from _pkg.core import run as run")
    project.write({"src/_pkg/__init__.py": "", "src/_pkg/core.py": "def run(fast=True): ..."})
    assert str(project.api().modules["pkg"].members["run"].signature) == "(fast=True)"


def test_looking_runs_nothing(project):
    project.module("""
        import os
        class _Proxy:
            def __getattribute__(self, name): os._exit(9)
        class _Meta(type):
            def __eq__(cls, other): os._exit(9)
            __hash__ = type.__hash__
        request = _Proxy()
        class App:
            current = _Proxy()
            @property
            def boom(self): os._exit(9)
    """)
    assert names(project.api()) == {"request", "App"}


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
    "def f(a: t.List[_Two[int]], b: t.Literal[2] | t.Literal[1]) -> _Hidden: ...": "(a: list[tuple[int, int]], b: Literal[1, 2]) -> _Private[pkg.Thing]",
    "def f(a: _V, b: abc.Callable[[_V], t.Any]) -> '_V': ...": "[U1](a: U1, b: Callable[[U1], Any]) -> U1",
    "@_wraps(lambda *args, **kwargs: 0)\ndef f(a, b=1): ...": "(a, b=1)",
    "@_wraps(lambda a, *args, **kwargs: 0)\ndef f(a, b=1): ...": "(a, b=1)",
    "@_wraps(lambda b: 0)\ndef f(a, b): ...": "(b)",
    "def _g(a, b, c=1): ...\nf = functools.partial(_g, 0, c=_N)": "(b, *, c=10)",
    "class _C:\n    def __call__(self, a=1): ...\nf = _C()": "(a=1)",
    "class _C:\n    def m(self, a): ...\nf = _C().m": "(a)",
    "def _make(n):\n    def made(a=n): ...\n    return made\nf = _make(7)": "(a=7)",
}


@pytest.mark.parametrize(("source", "expected"), SIGNATURES.items())
def test_signatures(project, source, expected):
    project.module(PRELUDE + source)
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


def test_a_class_lists_only_what_it_adds(project):
    project.module("""
        class Base(dict):
            def same(self): ...
            def changed(self): ...
        class _Mixin:
            def folded(self):
                self.late: int = 1
        class Child(_Mixin, Base):
            def same(self): ...
            def changed(self, more): ...
            class Inner: ...
    """)
    api = project.api()
    child = api.classes["pkg.Child"]
    assert (child.bases, set(child.members)) == (
        ("pkg.Base", "dict"),
        {"folded", "late", "changed", "Inner"},
    )
    assert child.members["late"] == Attribute("late", "instance", annotation=Named("int"))
    assert "pkg.Child.Inner" in api.classes


def test_generated_constructors(project):
    project.module("""
        import attrs, dataclasses, pydantic, typing
        @dataclasses.dataclass
        class D:
            a: int
            seed: dataclasses.InitVar[int] = 0
            b: list[int] = dataclasses.field(default_factory=list, kw_only=True)
            LIMIT: typing.ClassVar[int] = 3
        @attrs.frozen
        class A:
            _a: int = attrs.field(default=2)
        class P(pydantic.BaseModel):
            a: int = pydantic.Field(3, alias="A")
    """)
    classes = project.api().classes
    assert {path: str(cls.members["__init__"].signature) for path, cls in classes.items()} == {
        "pkg.D": "(self, a: int, seed: int = 0, *, b: list[int] = [])",
        "pkg.A": "(self, a: int = 2)",
        "pkg.P": "(self, *, A: int = 3)",
    }
    assert "frozen" in classes["pkg.A"].options
    assert classes["pkg.D"].members["LIMIT"].value == Constant("3")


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
