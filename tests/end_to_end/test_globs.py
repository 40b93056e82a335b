"""`include` and `exclude` do what they say, and a glob that does nothing is pointed out."""

import re

import pytest

PRIVATE = """
    from ._impl import Moved
    class _Mixin:
        def _inherited(self): ...
    class Base(_Mixin):
        _limit = 1
        def __init__(self):
            self._state = None
        def _hook(self, a): ...
        def _on_start(self): ...
        def _other(self): ...
        def __repr__(self): ...
        class _Meta:
            def option(self): ...
    def _factory(): ...
"""
IMPLEMENTATION = """
    import os
    def helper(): ...
    def get_one(): ...
    def internal(): ...
    class Moved:
        def _step(self): ...
"""
INCLUDE = """
    include = [
      "pkg.Base._hook", "pkg.Base._inherited", "pkg.Base._limit", "pkg.Base._state", "*._on_*",
      "pkg.Base.__repr__", "pkg.Base._Meta", "pkg._factory", "pkg._impl.helper", "pkg._impl.get_*",
      "pkg._impl.Moved._step", "pkg.*.deep", "pkg.tests", "pkg.test_core",
    ]
"""


def test_include_guards_just_what_it_names(project):
    project.configure(INCLUDE)
    project.module(PRIVATE)
    project.module(IMPLEMENTATION, "_impl")
    project.module("def deep(): ...\ndef shallow(): ...", "_inner/_most")
    project.module("raise RuntimeError", "_never_imported")
    for name in ("core", "test_core", "tests/test_it"):
        project.module("def f(): ...", name)
    assert not project.run("update").stderr
    project.module("from ._impl import Moved\nclass Base:\n    def __init__(self): ...")
    project.module("class Moved: ...", "_impl")
    for name in ("_inner/_most", "test_core", "tests/test_it"):
        project.module("", name)
    members = "_hook _inherited _limit _state _on_start __repr__ _Meta"
    others = (
        "_factory _impl.helper _impl.get_one Moved._step _inner._most test_core.f tests.test_it.f"
    )
    findings = project.report("check")["findings"]
    assert {each["path"] for each in findings if each["severity"] == "breaking"} == {
        *(f"pkg.Base.{name}" for name in members.split()),
        *(f"pkg.{name}" for name in others.split()),
    }


def unmatched(result):
    return re.findall(r"'(.*)' in `(\w+)` matches nothing", result.stderr)


def test_a_glob_that_matches_nothing_gets_a_notice(project):
    project.module("""
        import sys
        def f(): ...
        def old(): ...
        if sys.platform == "plan9":
            def spawn(): ...
    """)
    project.module("def g(): ...", "vendor/inner")
    project.module("import missing_extra", "plot")
    project.write({"src/other/__init__.py": "def h(): ...\ndef i(): ..."})
    project.run("update", "--optional", "pkg.plot")
    project.module(project.read("src/pkg/__init__.py").replace("def old(): ...", ""))
    project.configure("""
        exclude = ["pkg.vendor", "pkg.vendor.inner.g", "pkg.old", "pkg.spawn", "other.h", "pkg.typo"]
        include = ["pkg.plot._draw", "pkg._absent"]
        optional = ["pkg.plot", "pgk.*"]
        unstable = ["pkg.f", "pkg.plot.draw", "pkg.beta"]
    """)
    typos = [("pkg.typo", "exclude"), ("pkg._absent", "include"), ("pkg.beta", "unstable")]
    for command in ("update", "check", "check"):
        assert set(unmatched(project.run(command))) == {*typos, ("pgk.*", "optional")}
    assert unmatched(project.run("check", "pkg")) == typos
    assert not unmatched(project.run("diff", "goldens", ".", code=None))


@pytest.mark.parametrize("globs", ['"*.*"', '"pkg.?*"', '"pkg.fetch", "*.Client"'])
def test_an_exclude_that_leaves_nothing_is_refused(library, globs):
    library.configure(f"exclude = [{globs}]")
    assert "leaves nothing to check" in library.error("check")
    assert "leaves nothing to check" in library.error("update", "--goldens", "fresh")


def test_a_package_may_be_empty(project):
    project.configure('exclude = ["pkg.tests"]')
    project.module("")
    project.module("", "tests/test_it")
    assert not project.run("update").stderr


def test_a_module_with_a_golden_stays_guarded_whatever_its_place(project):
    project.module("")
    project.module("def test_normality(sample):\n    assert sample", "test_stats")
    project.run("update")
    project.module("", "stats")
    project.module("", "test_stats")
    assert ("name-removed", "pkg.test_stats.test_normality") in project.findings("check")
