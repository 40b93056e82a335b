"""`show`, by itself and as git's textconv."""

import shlex

from apicompat.model.api import Function, Module, Signature
from apicompat.report.stubs import stub_of
from tests.support.projects import COMMAND

SOURCE = """
import sys
import warnings

LIMIT: int = 3

class Client:
    @property
    def closed(self) -> bool: ...
    @classmethod
    async def open(cls, url: str, *, old=None) -> "Client":
        if old is not None:
            warnings.warn("", DeprecationWarning)

if sys.platform == "win32":
    def pipe(name): ...
"""
CLIENT = """\
# class pkg.Client
class Client:
    @property
    def closed(self) -> bool: ...  # read_only
    @classmethod
    async def open(cls, url: str, *, old=None) -> pkg.Client: ...  # deprecated_args: old
"""


def test_everything_a_class_or_a_member(project):
    project.module(SOURCE)
    project.run("update")
    everything = project.run("show").stdout
    assert CLIENT in everything and "LIMIT: int = 3" in everything
    assert project.run("show", "pkg.Client").stdout == CLIENT
    assert project.run("show", "goldens/pkg.-client.pbtxt").stdout == CLIENT
    assert project.run("show", "pkg.pipe").stdout == (
        "if sys.platform == 'win32':\n    def pipe(name): ...\n"
    )
    assert "did you mean 'pkg.Client'" in project.error("show", "pkg.Clint")


def test_an_asynchronous_context_manager():
    module = Module(
        "pkg", {"f": Function("f", Signature(), is_async=True, is_context_manager=True)}
    )
    assert "@asynccontextmanager\nasync def f()" in stub_of(module)


def test_as_textconv(released):
    released.write({".gitattributes": "*.pbtxt diff=apicompat\n"})
    released.git("config", "diff.apicompat.textconv", shlex.join([*COMMAND, "show"]))
    released.module("def fetch(url): ...")
    released.run("update")
    shown = released.git("diff", "goldens/pkg.pbtxt").stdout
    assert "\n-def fetch(url, timeout=10): ...\n+def fetch(url): ...\n" in shown


def test_stubs_differ_wherever_goldens_do(case_apis):
    old, new = case_apis["old"], case_apis["new"]
    pairs = [(each, new.modules.get(path)) for path, each in old.modules.items()]
    pairs += [(each, new.classes.get(path)) for path, each in old.classes.items()]
    changed = [(before, after) for before, after in pairs if after and before != after]
    assert len(changed) > 100
    assert [before.path for before, after in changed if stub_of(before) == stub_of(after)] == []
