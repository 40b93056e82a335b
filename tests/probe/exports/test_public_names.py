"""What counts as public."""

from apicompat.model.api import Attribute


def names(api, module="pkg"):
    return set(api.modules[module].members)


def test_public_modules(project):
    files = (
        "__init__ a _b _c/__init__ _c/d ns/e __main__ conftest tests/__init__ test_util data/0001_x"
    )
    project.write({f"src/pkg/{name}.py": "" for name in files.split()})
    project.module("raise SystemExit", "__main__")
    project.module(
        """
        import pytest
        def test_it(x):
            assert x
        """,
        "test_things",
    )
    project.module(
        """
        def test_odd(value):
            return value % 2
        """,
        "ns/tests",
    )
    assert set(project.api().modules) == {
        "pkg",
        "pkg.a",
        "pkg.ns",
        "pkg.ns.e",
        "pkg.ns.tests",
        "pkg.test_things",
        "pkg.test_util",
    }


def test_include_and_exclude(project, describe):
    project.module("""
        def a(): ...
        def b(): ...
        def _c(): ...
        def _d(): ...
    """)
    project.module(
        """
        def e(): ...
        def _f(): ...
        """,
        "_extra",
    )
    project.module("raise RuntimeError", "broken")
    api = describe(include=("pkg._c", "pkg._extra"), exclude=("pkg.b", "pkg.bro*"))
    assert (names(api), names(api, "pkg._extra")) == ({"a", "_c"}, {"e"})


def test_imports_are_public_only_as_re_exports(project, describe):
    project.module("""
        import os
        from json import loads, dumps as dumps
        from ._impl import *
        for item in [1]: pass
    """)
    project.module(
        """
        import sys
        from decimal import Decimal
        def f(): ...
        """,
        "_impl",
    )
    project.module(
        """
        from ._impl import f
        def g(): ...
        """,
        "plain",
    )
    project.module("from ._impl import f", "shim")
    api = describe()
    assert (names(api), names(api, "pkg.plain"), names(api, "pkg.shim")) == (
        {"dumps", "f"},
        {"g"},
        {"f"},
    )
    assert api.modules["pkg"].members["dumps"].alias_of == "json.dumps"
    assert api.modules["pkg.shim"].members["f"] == Attribute("f", "function", alias_of="pkg.f")


def test_an_absent_entry_of_all_is_a_notice(project):
    project.module("""
        __all__ = ['a', 'ghost', 'sub']
        a = b = 1
    """)
    project.module("", "sub")
    assert "ghost" in project.run("update").stderr
    assert names(project.api()) == {"a", "sub"}


def test_lazy_and_deprecated_names(project, describe):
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
        """
        import warnings
        warnings.warn('x', DeprecationWarning)
        SIZE = 3
        class Chart: ...
        """,
        "_chart",
    )
    members = describe().modules["pkg"].members
    assert {name: each.deprecated for name, each in members.items()} == {
        "Chart": False,
        "SIZE": False,
        "Plot": True,
    }
    assert (members["Plot"].alias_of, str(members["SIZE"].value)) == ("pkg.Chart", "3")


def test_a_module_that_forwards_every_question(project, describe):
    project.module("")
    project.module(
        """
        import os
        def f(): ...
        """,
        "new",
    )
    project.module(
        """
        def __getattr__(name):
            from pkg import new
            return getattr(new, name)
        """,
        "old",
    )
    assert names(describe(), "pkg.old") == {"f"}


def test_a_lazy_export_that_fails_is_not_a_removal(project):
    project.module("""
        __all__ = ['A']
        def __getattr__(name):
            if name != 'A': raise AttributeError(name)
            from ._a import A
            return A
    """)
    project.module("class A: ...", "_a")
    project.run("update")
    project.module(
        """
        import missing_extra
        class A: ...
        """,
        "_a",
    )
    assert "missing_extra" in project.error("check")
    assert project.report("check", "--optional", "pkg.A", code=0)["skipped"] == ["pkg.A"]


def test_a_function_and_the_module_that_it_shadows_are_both_kept(project):
    project.module("from ._impl import ask, array")
    project.module(
        """
        def ask(): ...
        class array: ...
        """,
        "_impl",
    )
    project.module("def tell(): ...", "ask")
    project.module("", "array")
    project.run("update")
    api = project.api()
    assert api.modules["pkg"].members["ask"].signature is not None
    assert names(api, "pkg.ask") == {"tell"}
    assert {"pkg.array.pbtxt", "pkg.array.class.pbtxt"} <= project.goldens().keys()
    project.run("check")


def test_a_private_twin_package_is_described_in_full(project, describe):
    project.module("from _pkg.core import run as run")
    project.write({"src/_pkg/__init__.py": "", "src/_pkg/core.py": "def run(fast=True): ..."})
    assert str(describe().modules["pkg"].members["run"].signature) == "(fast=True)"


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


def test_what_an_init_only_uses_is_not_public(project, describe):
    project.module("""
        from ._about import read_version
        from ._compat import Base, to_text
        from ._core import configure
        from ._utils import patch
        from ._helpers import escape, unescape
        from ._misc import slugify
        from ._trace import get_logger
        TYPE_CHECKING = False
        __version__ = read_version()
        configure()
        patch(), escape()
        _log = get_logger()
        def title(text: Base): return to_text(slugify(text))
    """)
    source = "class Base: ...\n" + "".join(
        f"def {name}(*args): ...\n"
        for name in "read_version to_text configure patch escape unescape slugify get_logger".split()
    )
    for module in "_about _compat _core _utils _helpers _misc _trace".split():
        project.module(source, module)
    assert names(describe()) == set(
        "Base __version__ configure escape slugify title unescape".split()
    )


def test_a_subpackage_does_not_offer_a_public_function_that_it_borrows(project):
    project.module("")
    project.module("def localize(): ...\ndef spare(): ...\nclass Base: ...", "util")
    project.module("def parse(): ...", "cron/fields")
    source = "from ..util import Base, localize, spare\nfrom .fields import parse\n"
    project.module(source + "def next(): return localize(parse(Base))", "cron/__init__")
    assert set(project.api().modules["pkg.cron"].members) == {"Base", "next", "parse", "spare"}


PROXY = """
    import sys, types, warnings
    from decimal import Decimal
    class Box:
        def __init__(self): self.size = 1
    def spare(): ...
    def old(): ...
    def _install(module):
        class Proxy(types.ModuleType):
            def __getattr__(self, name):
                if name == "old":
                    warnings.warn("use Box", DeprecationWarning)
                return getattr(module, name)
            def __dir__(self): return dir(module)
        sys.modules[__name__] = Proxy(__name__)
        return sys.modules[__name__]
"""


def test_a_proxy_offers_what_its_module_does(project):
    holding = "    _module = sys.modules[__name__]\n    _install(_module)._held = _module"
    project.module(PROXY + "    __all__ = ['Box']\n" + holding)
    project.module(PROXY + "    _install(sys.modules[__name__])", "hidden")
    api = project.api()
    assert (names(api), names(api, "pkg.hidden")) == ({"Box", "old"}, {"Box", "old", "spare"})
    assert "size" in api.classes["pkg.Box"].members


def test_a_stub_settles_a_name_that_a_built_in_has_too(project, describe):
    project.module(
        "from builtins import bool\nglobals()['bool'] = type('bool', (), {})\n__all__ = ['bool']"
    )
    project.write({"src/pkg/__init__.pyi": "class bool: ..."})
    project.module("import pkg\ndef f(a: pkg.bool, b: bool): ...", "use")
    assert str(describe().modules["pkg.use"].members["f"].signature) == "(a: pkg.bool, b: bool)"
