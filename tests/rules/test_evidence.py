"""Changes that look like breaks, and that the goldens don't show to be any."""

import pytest

from apicompat.verdicts import compare

ABSTRACT = """
import abc

class Sink(abc.ABC):
    {}
    @abc.abstractmethod
    def write(self): ...
"""
SEALED = """
class _Sealed(type):
    def __call__(cls, *args, **kwargs):
        raise TypeError

class Task(metaclass=_Sealed):
    def __init__(self, {}): ...
"""
PLACEHOLDER = """
class Field:
    {}
    def __init__(self):
        self.name = "a"
"""


def verdicts(project, old, new):
    project.write(old)
    before = project.api()
    project.write(new)
    return [
        (each.severity.value, each.rule, each.example) for each in compare(before, project.api())
    ]


@pytest.mark.parametrize(
    ("source", "old", "new", "severity", "rule"),
    [
        (ABSTRACT, "", "__slots__ = ()", "compatible", "detail-changed"),
        (SEALED, "name", "parent, name", "compatible", "detail-changed"),
        (PLACEHOLDER, "name = None", "", "warning", "attribute-left-class"),
        ("def f({}): ...", "a, _cache=None", "a", "warning", "parameter-removed"),
        ("def f({}): ...", "_a=1, _c=3", "_a=1, _b=2, _c=3", "compatible", "parameter-inserted"),
        ("class C:\n    {}", "def __getattr__(self, name): ...", "pass", "warning", "member-undecided"),
    ],
)  # fmt: skip
def test_no_call_is_shown_as_broken(project, source, old, new, severity, rule):
    sides = [{"src/pkg/__init__.py": source.format(each)} for each in (old, new)]
    assert verdicts(project, *sides) == [(severity, rule, None)]


def test_an_underscore_parameter_that_shifts_a_public_one_breaks(project):
    sides = [{"src/pkg/__init__.py": f"def f({each}): ..."} for each in ("_a=1, b=2", "b=2")]
    assert [each[:2] for each in verdicts(project, *sides)] == [("breaking", "parameter-removed")]


def test_a_constructor_that_starts_to_raise_breaks(project):
    source = "class Task:\n    def __init__(self):\n        {}"
    sides = [{"src/pkg/__init__.py": source.format(each)} for each in ("pass", "raise TypeError")]
    assert verdicts(project, *sides) == [("breaking", "class-restricted", None)]


def test_names_that_only_a_stub_gave(project):
    project.module("import math as _math\n\nclass Vector:\n    norm = staticmethod(_math.hypot)")
    stub = "class Vector:\n    @staticmethod\n    def norm({}) -> float: ..."
    sides = [{"src/pkg/__init__.pyi": stub.format(each)} for each in ("x, y", "x, y, /")]
    assert verdicts(project, *sides) == [("warning", "parameter-made-positional-only", None)]


def test_type_parameters_that_only_a_stub_gave(project):
    project.module("class Box: ...")
    generic = "import typing\n_T = typing.TypeVar('_T')\nclass Box(typing.Generic[_T]): ..."
    sides = [{"src/pkg/__init__.pyi": each} for each in (generic, "class Box: ...")]
    assert verdicts(project, *sides) == [("warning", "type-parameters-changed", None)]


def test_a_duty_that_a_dependency_adds(project):
    project.module("import host\n\nclass Panel(host.Widget): ...")
    source = "import abc\n\nclass Widget(abc.ABC):\n    {}\n    def draw(self): ..."
    sides = [{"src/host.py": source.format(each)} for each in ("", "@abc.abstractmethod")]
    assert verdicts(project, *sides) == [("warning", "abstract-member-added", None)]


@pytest.mark.parametrize(
    ("docstring", "severity"),
    [
        ("This module is private API.", "warning"),
        ("Parsing.\n\nThis module is not part of the public API.", "warning"),
        ("Reading a private key.", "breaking"),
    ],
)
def test_a_module_that_calls_itself_private(project, docstring, severity):
    project.module("")
    project.module(f"{docstring!r}\ndef parse(): ...", "parsing")
    project.run("update")
    project.module(repr(docstring), "parsing")
    assert [each["severity"] for each in project.report("check")["findings"]] == [severity]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Context = dict[str, Any] | dict[Any, Any]", "Context = dict[Any, Any]"),
        ("class Table(dict): ...", "class Table(dict):\n    def __contains__(self, key): ..."),
    ],
)
def test_what_no_caller_can_notice_changes_no_golden(project, old, new):
    sides = [{"src/pkg/__init__.py": f"from typing import Any\n{each}"} for each in (old, new)]
    assert verdicts(project, *sides) == []
