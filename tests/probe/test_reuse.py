"""After an edit, classes that it can't have changed are not described again."""

import dataclasses
import sys
import tomllib
from pathlib import Path

import pytest

from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("reuse")

CASES = tomllib.loads(Path(__file__).with_name("reuse_cases.toml").read_text())
BYSTANDERS = "class _Result:\n def close(self): ...\n" + "".join(
    f"class B{number}:\n def f(self, a=1) -> _Result: ...\n" for number in range(100)
)


def described(project, is_cached=True, **settings):
    checkout = project.checkout(project.cache / "project" if is_cached else None, **settings)
    return take_snapshot(checkout, ["pkg"], Progress()).results[0]


def assert_as_without_a_cache(project, result, **settings):
    whole = described(project, is_cached=False, **settings)
    assert result.api == whole.api and list(result.api.classes) == list(whole.api.classes)
    assert result.header._replace(reused=[]) == whole.header
    assert result.hints == dataclasses.replace(whole.hints, hook_calls=result.hints.hook_calls)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The cases share one package, each in a subpackage, so that three runs serve them all."""
    project = Project(tmp_path_factory.mktemp("reuse") / "project")
    project.module(BYSTANDERS)
    edits = {}
    for name, case in CASES.items():
        file = f"src/pkg/{name}/" + ("b.pyi" if case.get("stub") else "_a.py")
        project.write({file: case["a"]})
        for module, key in {"__init__": "init", "_m": "m", "b": "b"}.items():
            project.module(case.get(key, ""), f"{name}/{module}")
        edits[file] = case["a"].replace(case["old"], case["new"])
    before = described(project)
    project.write(edits)
    return before, described(project), described(project, is_cached=False)


@pytest.mark.parametrize("name", CASES)
def test_an_edit_that_reaches_a_class_in_another_file(edited, name):
    before, after, whole = (each.api.classes[f"pkg.{name}.b.C"] for each in edited)
    assert before != whole and after == whole
    assert "pkg.B0" in edited[1].header.reused


@pytest.fixture
def large(project):
    project.module(BYSTANDERS, "others")
    project.module("class Base:\n def f(self): ...", "_base")
    project.module("from ._base import Base as _Base\nclass C(_Base):\n def hidden(self): ...")
    return project


def test_lines_and_settings_come_out_as_in_a_whole_run(large):
    settings = {"exclude": ("pkg.others.B1.f",), "optional": ("pkg.absent",)}
    large.module("class Meta(type):\n def __len__(cls): ...", "_meta")
    large.module("from ._meta import Meta as _Meta\nclass Sized(metaclass=_Meta): ...", "sized")
    described(large, **settings)
    for addition in ("def first(): ...", "class Second: ..."):
        large.module(f"{addition}\n" + large.read("src/pkg/_base.py"), "_base")
        result = described(large, **settings)
        assert len(result.header.reused) == 101
        assert_as_without_a_cache(large, result, **settings)
    assert described(large, **settings).api == result.api  # as it was kept
    large.module("SIZE = 1\n" + large.read("src/pkg/_meta.py"), "_meta")
    assert_as_without_a_cache(large, described(large, **settings), **settings)


def test_what_a_cached_method_has_answered_is_no_change(large):
    source = """
        import functools, os
        class Memo:
            @staticmethod
            @functools.cache
            def twice(number): return 2 * number
        Memo.twice(os.getpid())
    """
    large.module(source, "memo")
    described(large)
    large.module("def first(): ...\n" + large.read("src/pkg/_base.py"), "_base")
    assert "pkg.memo.Memo" in described(large).header.reused


def test_a_namesake_moves_the_unexported_class_that_the_others_name(large):
    large.module(
        BYSTANDERS.replace("_Result", "Result") + "__all__ = [f'B{n}' for n in range(100)]",
        "_others",
    )
    large.module("from ._others import *", "others")
    assert "pkg._.Result" in described(large).api.classes
    large.module("class Result: ...\nclass Base:\n def f(self) -> Result: ...", "_base")
    result = described(large)
    assert "pkg._.Result" not in result.api.classes
    assert_as_without_a_cache(large, result)


@pytest.mark.parametrize("file", ["src/pkg/data.txt", "src/pkg/new.py"])
def test_any_other_change_than_of_source_has_everything_described(large, file):
    large.write({"src/pkg/data.txt": ""})
    large.module("open(__file__[:-8] + 'data.txt').close()\nclass Base: ...", "_base")
    described(large)
    large.write({file: "x = 1"})
    assert not described(large).header.reused


def test_how_the_package_calls_a_hook_of_a_class_that_was_passed_over(large):
    hook = "class Hooked:\n def on(self, a{}):\n  'Override this.'"
    large.module(hook.format(""), "hooks")
    large.run("update", "--python", sys.executable)
    large.module(hook.format(", b=None"), "hooks")
    large.module("", "_caller")
    large.module("from . import _caller\nclass Base: ...", "_base")
    large.run("check", "--python", sys.executable, code=1)
    large.module("def call(hooked): hooked.on(1, b=2)", "_caller")
    findings = large.findings("check", "--python", sys.executable)
    assert ("implementers-outdated", "pkg.hooks.Hooked.on") in findings
