"""Pythons that a release loses while it still installs on them."""

import re
import textwrap
from pathlib import Path

import pytest

from apicompat.model.api import Api, Module
from apicompat.release.packaging import compare_packaging
from apicompat.sides.contents import contents_of_wheel
from apicompat.sides.loading import Side
from tests.support.projects import make_wheel
from tests.support.releases import GATE

OLD = "def f(x): ..."
MATCH = "match 1:\n    case _: pass\n"
COMPAT = """
import sys
PY311 = sys.version_info >= (3, 11)
VERSION = sys.version_info[:2]
try:
    import tomllib
    HAS_TOML = True
except ImportError:
    HAS_TOML = False
"""


def side(folder, files, table):
    files = {"__init__": files} if isinstance(files, str) else {"__init__": "", **files}
    paths = [Path(f"pkg/{name}.py") for name in files]
    for path, source in zip(paths, files.values(), strict=True):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(textwrap.dedent(source))
    table = {"name": "pkg", "requires-python": ">=3.8", "dynamic": [], **table}
    contents = contents_of_wheel(table, paths, folder)
    modules = {name: Module(name) for name in contents.modules if "._" not in name}
    return Side("", Api(modules=modules), contents=contents)


@pytest.fixture
def lost(tmp_path):
    def compare(new, old=OLD, before=None, after=None):
        sides = (
            side(tmp_path / "old", old, before or {}),
            side(tmp_path / "new", new, after or before or {}),
        )
        findings = [each for each in compare_packaging(*sides) if each.rule == "python-lost"]
        return [
            f"{each.subject.names[0]}: {re.search('Python (.*?), where', each.message)[1]}"
            for each in findings
        ]

    return compare


LOSSES = [
    (MATCH, "syntax: 3.8 and 3.9"),
    ("x = f\"{d[\"key\"]}\"", "syntax: 3.8 to 3.11"),
    ("def f(x): return t'{x}'", "syntax: 3.8 to 3.13"),
    ("import sys\nif sys.version_info >= (3, 12):\n    type X = int", "syntax: 3.8 to 3.11"),
    ("import tomllib\ntomllib.loads('')", "tomllib: 3.8 to 3.10"),
    ("from typing import Self", "typing.Self: 3.8 to 3.10"),
    ("import datetime as dt\ndef f(x): return dt.UTC", "datetime.UTC: 3.8 to 3.10"),
    ("def f(x): raise ExceptionGroup('', x)", "ExceptionGroup: 3.8 to 3.10"),
    ("def f(x): return zip(x, x, strict=True)", "zip(strict=): 3.8 and 3.9"),
    ("def f(x): return x.removeprefix('a')", "str.removeprefix: 3.8"),
    ("from pathlib import Path\ndef f(x): return Path(x).walk()", "pathlib.Path.walk: 3.8 to 3.11"),
    ("from dataclasses import dataclass\n@dataclass(slots=True)\nclass A: ...", "dataclasses.dataclass(slots=): 3.8 and 3.9"),
    ("def f(x: 'A', y: A | B): ...", "`|` between types: 3.8 and 3.9"),
    ("from __future__ import annotations\nAlias = int | None", "`|` between types: 3.8 and 3.9"),
    ("class A:\n    x: list[int]", "list[]: 3.8"),
    ("import imp", "imp: 3.12 and later"),
    ("from distutils.version import LooseVersion", "distutils: 3.12 and later"),
    ("import sys\nif sys.version_info >= (3, 10):\n    import tomllib", "tomllib: 3.10"),
    ("import sys\nif sys.version_info >= (3, 11) or sys.argv:\n    import tomllib", "tomllib: 3.8 to 3.10"),
    ("try:\n    from typing import Self\nexcept ModuleNotFoundError:\n    pass", "typing.Self: 3.8 to 3.10"),
    ("try:\n    def f(x):\n        import tomllib\nexcept ImportError:\n    pass", "tomllib: 3.8 to 3.10"),
    ("DEBUG = False\ndef f(x):\n    if DEBUG:\n        import tomllib", "tomllib: 3.8 to 3.10"),
    ("import sys\nif sys.version_info < (3, 10):\n    raise ImportError", "a guard that raises: 3.8 and 3.9"),
    ("import sys\nif sys.version_info[:2] == (3, 8):\n    sys.exit('too old')", "a guard that raises: 3.8"),
    ("import sys\nassert sys.version_info >= (3, 9)", "a guard that raises: 3.8"),
    ("import sys\ndef _check():\n    if sys.version_info < (3, 9):\n        raise OSError\n_check()", "a guard that raises: 3.8"),
    ("import sys\ndef f(x):\n    if sys.version_info < (3, 9):\n        raise OSError", "a guard that raises: 3.8"),
    ("try:\n    import zoneinfo\nexcept ImportError:\n    raise RuntimeError", "a guard that raises: 3.8"),
    ({"__init__": "from ._a import x", "_a": "from . import _b", "_b": MATCH}, "syntax: 3.8 and 3.9"),
    ({"__init__": "try:\n    from . import _a\nexcept ImportError:\n    pass", "_a": MATCH}, "syntax: 3.8 and 3.9"),
    ({"__init__": "LAZY = {'x': '._a'}", "_a": MATCH}, "syntax: 3.8 and 3.9"),
    ({"tools": "import tomllib"}, "tomllib: 3.8 to 3.10"),
    ({"__init__": "from ._compat import PY311\nif not PY311:\n    import tomllib", "_compat": COMPAT}, "tomllib: 3.8 to 3.10"),
]  # fmt: skip
GUARDS = [
    "sys.version_info >= (3, 11)",
    "sys.version_info[:2] > (3, 10)",
    "sys.version_info.major == 3 and sys.version_info.minor >= 11",
    "(3, 11) <= sys.version_info < (4,)",
    "not sys.version_info < (3, 11, 0, 'final')",
    "sys.hexversion >= 0x030B0000",
    "info >= (3, 11)",
    "minor >= 11",
    "NEW",
    "PY311",
    "_compat.PY311",
    "_compat.VERSION >= (3, 11)",
    "_compat.HAS_TOML",
    "is_new()",
    "tuple(map(int, platform.python_version_tuple())) >= (3, 11)",
    "other.PY311_PLUS",
    "hasattr(typing, 'Self')",
    "find_spec('tomllib') is not None",
    "typing.TYPE_CHECKING",
]
GUARDED = """
import platform, sys, typing, other
from importlib.util import find_spec
from sys import version_info as info
from . import _compat
from ._compat import PY311
major, minor = sys.version_info[:2]
NEW = (major, minor) >= (3, 11)
def is_new():
    return sys.version_info >= (3, 11)
if {test}:
    import tomllib
if not ({test}):
    pass
else:
    from typing import Self
x = typing.Never if {test} else None
y = {test} and typing.Never
def f(x):
    if not ({test}):
        return None
    return typing.assert_never(x)
"""
HARMLESS = [
    "x = (y := 1)",
    "with (open('a')) as a, (open('b')) as b: pass",
    "try:\n    import tomllib\nexcept ImportError:\n    import tomli as tomllib\ntomllib.loads('')",
    "try:\n    from collections.abc import Set\nexcept ImportError:\n    from collections import Set",
    "import datetime\ntry:\n    UTC = datetime.UTC\nexcept AttributeError:\n    UTC = None",
    "try:\n    ExceptionGroup\nexcept NameError:\n    from exceptiongroup import ExceptionGroup\nx = ExceptionGroup",
    "import contextlib\nwith contextlib.suppress(ImportError):\n    import tomllib",
    "import sys\nif sys.version_info < (3, 12):\n    import imp",
    "import sys\nif sys.version_info >= (3, 11):\n    import typing as t\nelse:\n    import typing_extensions as t\nx = t.Self",
    "from __future__ import annotations\nimport typing\ndef f(x: list[int] | None) -> typing.Self: ...",
    "def f(x):\n    y: list[int] | None = x | x",
    "import re\nfrom typing import Literal\ndef f(x: Literal[re.I | re.M]): ...",
    "def f(x, anext=None): return [sentinel for sentinel in anext(x)]",
    "import datetime\ndef f(datetime): return datetime.UTC",
    "def f(x): return x.add_note('') if hasattr(x, 'add_note') else None",
    "class A:\n    def removeprefix(self): ...\ndef f(x): return x.removeprefix()",
    "import sys, asyncio\ndef _new(): return asyncio.TaskGroup()\nf = _new if sys.version_info >= (3, 11) else None",
    "import sys\ndef g():\n    if sys.version_info < (3, 11):\n        raise OSError\n    import tomllib",
    "import sys\ndef f(x):\n    if x and sys.version_info < (3, 11):\n        raise OSError",
    "import sys\ndef f(x):\n    if sys.version_info < (3, 11):\n        raise OSError\n    raise ValueError",
    "if __name__ == '__main__':\n    import tomllib",
    {"__init__": "from . import tomllib\nfrom .tomllib import loads", "tomllib": ""},
    {"__init__": "import sys\nif sys.version_info >= (3, 10):\n    from . import new", "new": MATCH},
    {"__init__": "try:\n    from . import _a\nexcept ImportError:\n    pass", "_a": "import tomllib"},
    {"_unused": MATCH, "tests/test_a": MATCH, "examples/__init__": MATCH, "template": "{% if %}"},
    {"for_other": "import other, tomllib"},
    {"new": "import sys\nif sys.version_info < (3, 11):\n    raise ImportError\nimport tomllib"},
]  # fmt: skip


@pytest.mark.parametrize(("new", "expected"), LOSSES)
def test_a_loss(lost, new, expected):
    assert lost(new) == [expected]


@pytest.mark.parametrize("test", GUARDS)
def test_a_guard_in_any_spelling_and_position(lost, test):
    source = GUARDED.format(test=test) + "import zoneinfo"
    assert lost({"__init__": source, "_compat": COMPAT}) == ["zoneinfo: 3.8"]


@pytest.mark.parametrize("new", HARMLESS)
def test_no_loss(lost, new):
    assert lost(new) == []


def test_only_a_python_that_worked_can_be_lost(lost):
    assert lost("import tomllib", old=MATCH) == ["tomllib: 3.10"]
    old = {"__init__": "from . import _a", "_a": "import tomllib"}
    assert lost({**old, "tools": MATCH}, old) == []
    old = "def f(x): return x.removeprefix('a')"
    assert lost(old.replace("f(x)", "g(x)"), old) == []


def test_an_unchanged_module_that_loses_its_guard(lost):
    old = {
        "__init__": "import sys\nif sys.version_info >= (3, 10):\n    from . import _a",
        "_a": MATCH,
    }
    assert lost({**old, "__init__": "from . import _a"}, old) == ["syntax: 3.8 and 3.9"]


def test_an_unchanged_function_that_loses_its_backport(lost):
    new = "def f(x): raise ExceptionGroup('', x)\n"
    old = "from exceptiongroup import ExceptionGroup\n" + new
    assert lost(new, old) == ["ExceptionGroup: 3.8 to 3.10"]


def test_the_metadata_says_which_pythons_count(lost):
    assert lost(MATCH, after={"requires-python": ">=3.10"}) == []
    assert (
        lost(MATCH, before={"requires-python": ">=3.10"}, after={"requires-python": ">=3.8"}) == []
    )
    assert lost(MATCH, before={"dynamic": ["requires-python"]}) == []
    assert lost("import imp", before={"requires-python": ">=3.8,<3.12"}) == []
    assert lost(MATCH, before={"requires-python": ""}) == ["syntax: 3.7 to 3.9"]
    classified = {"requires-python": "", "classifiers": ["Programming Language :: Python :: 3.9"]}
    assert lost(MATCH, before=classified) == ["syntax: 3.7 to 3.9"]  # installers ignore them


def test_a_backport_counts_while_it_is_required(lost):
    backport = {"dependencies": ["legacy-cgi; python_version >= '3.13'"]}
    assert lost("import cgi", before=backport) == []
    assert lost("import cgi", "import cgi", backport, {"dependencies": []}) == [
        "cgi: 3.13 and later"
    ]


def test_at_the_gate(project):
    pyproject = project.read("pyproject.toml") + 'requires-python = ">=3.9"\n'
    project.write({"pyproject.toml": pyproject, "README.md": "Call `pkg.f`."})
    project.module("from ._impl import f")
    project.module(OLD, "_impl")
    project.run("update")
    project.commit("v1.0.0")
    project.module(f"{OLD}\n{MATCH}", "_impl")
    project.run("check")
    (finding,) = project.report(*GATE)["findings"]
    assert (finding["severity"], finding["file"], finding["line"]) == (
        "breaking",
        "src/pkg/_impl.py",
        2,
    )
    assert finding["message"] == (
        "it no longer works on Python 3.9, where it still installs: "
        "pkg._impl has newer syntax (`match` statement) at line 2"
    )
    project.run(*GATE, "--no-import")
    project.run("accept", *GATE[1:], "--reason", "3.9 has ended")
    project.module(f"{OLD}\n\n{MATCH}", "_impl")
    project.run(*GATE)
    project.write({"pyproject.toml": pyproject.replace("3.9", "3.10")})
    assert project.findings("diff", "v1.0.0", ".", code=0) == [("requires-python-raised", "pkg")]


def test_between_wheels(project):
    old = make_wheel(project.root / "dist", "pkg", "1.0", {"pkg/__init__.py": OLD})
    new = make_wheel(project.root / "dist", "pkg", "1.1", {"pkg/__init__.py": f"{OLD}\n{MATCH}"})
    (finding,) = project.report("diff", old, new)["findings"]
    assert (finding["rule"], finding["file"]) == ("python-lost", "pkg/__init__.py")
