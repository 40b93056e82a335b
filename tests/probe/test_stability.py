"""A golden changes only when the public API does."""

import os
import shutil
import sys

import pytest

import apicompat
import pythons
from tests.support.projects import Project

OTHERS = {version: python for version in pythons.VERSIONS if (python := pythons.find(version))}


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reference") / "project")
    project.copy_fixture("zoo")
    project.run("update")
    return project


@pytest.fixture(scope="module")
def reference(zoo):
    return zoo.goldens()


def test_ci_has_the_oldest_and_a_new_python():
    assert {"3.10", "3.14"} <= OTHERS.keys() or not os.environ.get("CI")


@pytest.mark.parametrize("version", OTHERS)
def test_goldens_are_the_same_on_every_python(project, reference, version):
    project.copy_fixture("zoo")
    project.run(
        "update", "--python", OTHERS[version], PYTHONHASHSEED="77", LC_ALL="C", PYTHONOPTIMIZE="2"
    )
    assert project.goldens() == reference


def test_those_goldens_pass_without_the_cache(zoo):
    zoo.run("check", "--no-cache")


def test_goldens_hold_no_private_path_or_address(reference):
    text = b"".join(reference.values()).decode()
    assert "zoo.Box" in text
    for trace in ("_impl", "0x", "/tmp", "_T", "_Number"):
        assert trace not in text


def test_goldens_survive_a_move_with_their_bytecode(project, reference):
    project.copy_fixture("zoo")
    project.run("update", PYTHONDONTWRITEBYTECODE="")
    moved = Project(project.root.with_name("moved here"))
    shutil.copytree(project.root, moved.root, dirs_exist_ok=True)
    shutil.rmtree(project.root)
    moved.run("check")


@pytest.fixture(scope="module")
def with_type_variables(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("variables") / "project")
    project.module("""
        from typing import Generic, TypeVar
        _T, _U = TypeVar("_T", bound=int), TypeVar("_U")
        Rows = list[_U]
        class Box(Generic[_T]):
            def map(self, a: _T, b: _U) -> _U: ...
    """)
    project.run("update")
    return project


@pytest.mark.parametrize("version", [each for each in OTHERS if each >= "3.12"])
def test_pep_695_reads_like_type_variables(project, with_type_variables, version):
    project.copy_from(with_type_variables)
    project.module("""
        type Rows[X] = list[X]
        class Box[K: int]:
            def map[V](self, a: K, b: V) -> V: ...
    """)
    project.run("check", "--python", OTHERS[version])


LEAKY = """
    import dataclasses, enum, functools, os, collections, typing
    import attrs, pydantic
    _token = os.environ.get("SECRET", "")
    TOKEN = _token
    COUNT = len(_token)
    IS_SET = "SECRET" in os.environ
    MAYBE = os.environ.get("SECRET")
    TABLE = {"token": None}
    TABLE["token"] = _token
    LATE = "unset"
    def _load():
        global LATE
        LATE = _token
    _load()
    PATCHED = "plain"
    globals()["PATCHED"] = _token
    if _token:
        MODE = "on"
    else:
        MODE = 0
    ENVIRONMENT = dict(os.environ)
    def get(a=_token, b=os.environ.get("SECRET"), c=f"x{_token}", *, d=(_token, 1), e=MAYBE): ...
    def patched(a="plain"): ...
    patched.__defaults__ = (_token,)
    def typed(a: typing.Annotated[str, _token], b: typing.Literal[_token]): ...
    def _factory(value):
        def made(a=value): ...
        return made
    made = _factory(_token)
    bound = functools.partial(get, b=_token)
    exec(f"def generated(a={_token!r}): ...")
    class Level(enum.Enum):
        A = len(_token)
        B = enum.auto()
        C = _token + "c"
    Made = enum.Enum("Made", {"A": _token})
    Row = collections.namedtuple("Row", "a", defaults=[_token])
    @dataclasses.dataclass
    class Data:
        a: str = _token
        b: str = dataclasses.field(default=_token)
    @attrs.define
    class Attrs:
        a: str = _token
    class Model(pydantic.BaseModel):
        a: str = pydantic.Field(_token)
    class Holder:
        token = _token
"""


def test_no_environment_variable_reaches_a_golden_or_a_report(project):
    secret = "hunter2-0123456789"
    project.module("")
    project.run("update")
    project.module(LEAKY)
    output = project.run("check", "--format", "json", code=1, SECRET=secret).stdout
    output += project.run("update", SECRET=secret).stdout
    assert secret not in output + b"".join(project.goldens().values()).decode()
    project.run("check", "--no-cache")
    project.run("check", "--no-cache", SECRET="other")
    assert b"os.environ.get(" in project.goldens()["pkg.pbtxt"]


def test_an_edit_that_keeps_size_and_mtime_is_seen(project):
    file = project.root / "src/pkg/__init__.py"
    project.module("def f(a=1): ...")
    project.call(sys.executable, "-m", "compileall", "-q", "src")
    project.run("update", PYTHONDONTWRITEBYTECODE="")
    before = file.stat()
    project.module("def f(b=2): ...")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ("parameter-removed", "pkg.f") in project.findings("check")


def test_the_live_api_equals_the_one_in_its_goldens(zoo):
    live = apicompat.snapshot("zoo", config=zoo.root / "pyproject.toml", python=sys.executable)
    assert live == apicompat.load(zoo.root / "goldens")
