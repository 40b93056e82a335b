"""One set of goldens for every Python and every set of extras."""

import pytest

from pythons import find

VARYING = """
    import enum
    import sys
    from typing import TYPE_CHECKING

    NEW = sys.version_info >= (3, 12)
    __all__ = ["Colour", "Path", "Renderer", "batch"]

    if sys.version_info >= (3, 11):
        from enum import StrEnum
    else:
        class StrEnum(str, enum.Enum): ...

    class Colour(StrEnum):
        RED = "red"

    class Path:
        if NEW:
            def walk(self, *, follow=False): ...
            def match(self, pattern, *, exact=None): ...
        else:
            def match(self, pattern): ...

    if NEW:
        def batch(items, size, *, strict=False): ...
    else:
        def batch(items, size): ...

    try:
        import extra
    except ImportError:
        extra = None

    if extra is None:
        class Renderer:
            def __call__(self, text): ...
    else:
        class Renderer:
            def __call__(self, text, colours=True): ...
        def highlight(text): ...
        __all__.append("highlight")
"""


@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_every_host_writes_the_same_bytes(project, version):
    if not (python := find(version)):
        pytest.skip(f"needs Python {version}")
    project.module(VARYING)
    project.write({"extras/extra.py": ""})
    project.run("update", PYTHONPATH="extras")
    written = project.goldens()
    assert b'when: "sys.version_info >= (3, 12)"' in written["pkg.-path.pbtxt"]
    project.run("update", "--python", python)
    assert project.goldens() == written


def test_a_difference_that_the_source_does_not_explain(project):
    project.module("""
        import importlib.util
        for _name in ["extra"] if importlib.util.find_spec("extra") else []:
            globals()[_name + "_codec"] = lambda: None
    """)
    project.write({"extras/extra.py": ""})
    project.run("update")
    assert (
        "the environment may be the cause"
        in project.run("check", code=1, PYTHONPATH="extras").stdout
    )


def test_an_alias_that_now_warns_is_told_at_its_module_and_not_put_down_to_the_host(project):
    project.write({"src/pkg/_impl.py": "class _Folders: ..."})
    project.module("""
        from ._impl import _Folders
        Folders = _Folders
        Dirs = Folders
    """)
    project.run("update")
    project.module("""
        import warnings
        from ._impl import _Folders
        Folders = _Folders

        def __getattr__(name):
            if name == "Dirs":
                warnings.warn("use Folders", DeprecationWarning, stacklevel=2)
                return Folders
            raise AttributeError(name)
    """)
    report = project.run("check", code=1).stdout
    assert "pkg.Dirs  src/pkg/__init__.py:1  [deprecation-added]" in report
    assert "is now recorded as pkg.Folders, not pkg.Dirs" in report
    assert "If this is intended" in report and "environment" not in report


def test_names_taken_from_all_of_a_standard_module_are_no_api(project):
    project.module("""
        import functools, operator
        locals().update({name: functools.partial(f) for name, f in vars(operator).items() if callable(f)})
        def own(): ...
    """)
    assert list(project.api().modules["pkg"].members) == ["own"]


def test_a_value_that_only_the_host_knows_is_guarded_by_presence(project):
    project.module("""
        import os
        BINARY = getattr(os, "O_BINARY", 0)
    """)
    project.run("update")
    assert b'member {\n    name: "BINARY"\n  }' in project.goldens()["pkg.pbtxt"]
    project.module("import os")
    assert project.findings("check") == [("name-removed", "pkg.BINARY")]


def test_a_flag_that_only_the_host_knows_is_not_taken_for_true(project):
    project.module("""
        import sys

        try:
            import json5
            USES_RUNNER = getattr(sys, "_has_runner", False)
        except ImportError:
            USES_RUNNER = False

        if not USES_RUNNER:
            def run(): ...
    """)
    project.run("update")
    assert b'when: "not USES_RUNNER"' in project.goldens()["pkg.pbtxt"]
