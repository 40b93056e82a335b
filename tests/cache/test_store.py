"""The cache spares the import, and no change to code can fool it."""

import json
import os
import random
import re
import shutil

import pytest

from tests.support.platforms import posix_only
from tests.support.projects import REPOSITORY, make_environment


@pytest.fixture
def site(project):
    return make_environment(project.root / ".venv", {"dep.py": "def base(aaa): ..."})


@pytest.fixture
def cached(project, site):
    """A project whose last check was answered from the cache."""
    project.module("""
        import dep
        from ._impl import run as run
        open("imports.log", "a").write("x")
        def made(): ...
        made.__code__ = dep.base.__code__
        try:
            import extra
        except ImportError:
            pass
        else:
            globals()["bonus"] = made
    """)
    project.module("def run(aaa): ...", "_impl")
    project.module("def f(): ...", "sub")
    project.write({"src/pkg/sub.pyi": "def f() -> int: ..."})
    project.run("update")
    project.run("check")
    assert imports(project) == 1
    return project


def imports(project):
    return len(project.read("imports.log"))


def sneak(file, old, new):
    """Edit a file in place, keeping its size and its mtime."""
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size


CHANGES = {
    "private module": lambda root, site: sneak(root / "src/pkg/_impl.py", "aaa", "bbb"),
    "stub": lambda root, site: sneak(root / "src/pkg/sub.pyi", "int", "str"),
    "dependency": lambda root, site: sneak(site / "dep.py", "aaa", "bbb"),
    "dependency added": lambda root, site: (site / "extra.py").touch(),
    "path file": lambda root, site: (site / "a.pth").write_text(
        "import sys; sys.modules['extra'] = sys"
    ),
    "module added": lambda root, site: (root / "src/pkg/more.py").touch(),
    "module deleted": lambda root, site: (root / "src/pkg/sub.py").unlink(),
    "golden": lambda root, site: sneak(root / "goldens/pkg.pbtxt", "made", "mode"),
    "golden deleted": lambda root, site: (root / "goldens/pkg.sub.pbtxt").unlink(),
    "configuration": lambda root, site: (root / "pyproject.toml").write_text(
        '[tool.apicompat]\ninclude = ["pkg._impl"]'
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_it_notices(cached, site, change):
    CHANGES[change](cached.root, site)
    assert cached.findings("check")


def test_another_interpreter_or_apicompat_imports_again(cached, tmp_path):
    make_environment(tmp_path / "other", {"dep.py": "def base(bbb): ..."})
    cached.run("check", "--python", str(tmp_path / "other"), code=1)
    shutil.copytree(REPOSITORY / "src/apicompat", tmp_path / "tool/apicompat")
    for expected in (3, 3):
        cached.run("check", PYTHONPATH=str(tmp_path / "tool"))
        assert imports(cached) == expected
    sneak(tmp_path / "tool/apicompat/probe/walk.py", "The default", "Our default")
    cached.run("check", PYTHONPATH=str(tmp_path / "tool"))
    assert imports(cached) == 4


@posix_only
def test_a_launcher_may_start_another_interpreter_each_time(cached):
    shim = """
        #!/bin/sh
        exec .venv/bin/python "$@"
    """
    cached.write({"shim": shim})
    (cached.root / "shim").chmod(0o755)
    for _ in range(2):
        cached.run("check", "--python", "./shim")
    assert imports(cached) == 3


def test_an_edit_made_while_the_package_imports_is_not_missed(project):
    project.module("def f(aaa): ...", "a")
    project.module("from . import _editor\ndef g(): ...", "z")
    project.module("", "_editor")
    project.run("update")
    project.module(
        """
        import pathlib
        _a = pathlib.Path(__file__).with_name("a.py")
        if "aaa" in _a.read_text():
            _a.write_text("")
        """,
        "_editor",
    )
    project.run("check", code=None)
    assert project.findings("check") == [("name-removed", "pkg.a.f")]


@pytest.mark.parametrize(("padding", "is_read_ahead"), [(0, False), (100_000, True)])
def test_a_second_process_parses_only_when_much_has_changed(cached, padding, is_read_ahead):
    jobs_noted = """
        import sys
        open("jobs.log", "a").write(" ".join(sys.orig_argv) + "\\n")
    """
    cached.write({"hooks/sitecustomize.py": jobs_noted})
    hooks = str(cached.root / "hooks")
    cached.run("check", PYTHONPATH=hooks)
    cached.write({"jobs.log": ""})
    cached.module("def run(bbb): ...\n" + "#" * padding, "_impl")
    cached.run("check", PYTHONPATH=hooks, code=1)
    assert ("__main__.py probe.read" in cached.read("jobs.log")) == is_read_ahead


def test_a_match_without_no_skip_does_not_count_with_it(project, site):
    project.configure('optional = ["pkg.extra"]')
    project.module("def f(): ...")
    project.module("import lacking\n@lacking.decorate\ndef g(a): ...", "extra")
    project.run("update")
    (site / "lacking.py").write_text("def decorate(function): return function")
    project.run("check")
    project.run("check", "--no-skip", code=1)


def test_no_cache_imports_and_leaves_nothing(cached, tmp_path):
    shutil.rmtree(cached.cache)
    (tmp_path / "temporary").mkdir()
    cached.run("check", "--no-cache", TMPDIR=str(tmp_path / "temporary"))
    assert imports(cached) == 2 and not cached.cache.exists()
    assert not list((tmp_path / "temporary").iterdir())


def test_ci_imports_and_keeps_only_facts_which_serve_wherever_they_are_restored(cached, tmp_path):
    cached.run("check", CI="true", APICOMPAT_CACHE_DIR=str(tmp_path / "saved"))
    assert os.listdir(tmp_path / "saved") == ["facts"]
    restored = shutil.copytree(tmp_path / "saved", tmp_path / "restored")
    cached.root = cached.root.rename(tmp_path / "elsewhere")

    def entries():
        return {each: each.stat().st_mtime_ns for each in restored.glob("facts/facts-*")}

    before = entries()
    cached.run("check", CI="true", APICOMPAT_CACHE_DIR=str(restored))
    assert imports(cached) == 3 and entries() == before
    sneak(cached.root / "src/pkg/_impl.py", "aaa", "bbb")
    cached.run("check", CI="true", APICOMPAT_CACHE_DIR=str(restored), code=1)
    assert len(entries()) == len(before) + 1


def test_no_cache_stays_in_the_project_or_outlives_its_use(cached):
    cached.write({".apicompat_cache/edits/source-1": "a copy"})
    (idle,) = cached.cache.glob("project-*")
    idle.rename(cached.cache / "idle")
    old_facts, another_tools = cached.cache / "facts/facts-0", cached.cache / "other/CACHEDIR.TAG"
    cached.write({old_facts: "", another_tools: ""})
    for file in (old_facts, another_tools, *cached.cache.glob("*/apicompat-cache")):
        os.utime(file, (0, 0))
    cached.run("check")
    assert not (cached.root / ".apicompat_cache").exists() and not old_facts.exists()
    assert sorted(os.listdir(cached.cache)) == ["facts", "other", idle.name]


def test_an_unchanged_project_loads_no_protobuf(cached):
    cached.run("check", PYTHONPROFILEIMPORTTIME="1")  # such a variable is part of the cache's key
    loaded = cached.run("check", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "apicompat.cache.store" in loaded and "protobuf" not in loaded
    assert "apicompat.model.api" not in loaded and "apicompat.model.wire" not in loaded
    assert "apicompat.model.findings" not in loaded


@pytest.mark.parametrize("damage", ["flipped", "cut", "folders", "file"])
def test_a_damaged_or_unwritable_cache_costs_only_time(cached, damage):
    folder = cached.cache
    for file in [each for each in folder.rglob("*") if each.is_file()]:
        data = file.read_bytes()
        file.write_bytes(
            data.replace(b"aaa", b"bbb")[:-1] + b"!" if damage == "flipped" else data[:99]
        )
        if damage == "folders":  # these stop even root from writing
            file.unlink()
            file.mkdir()
    if damage == "file":
        shutil.rmtree(folder)
        folder.touch()
    assert cached.run("check").stderr == ""
    cached.module("", "sub")
    assert cached.findings("check") == [("name-removed", "pkg.sub.f")]


MAKERS = """
    import functools, json, pathlib

    def idle(*args, **kwargs):
        count = PADDING
        IDLE

    def decorate(function):
        DECORATOR

    SIZE = CONSTANT

    def make(PARAMETERS):
        FACTORY
        return made

    class Client:
        def __init__(self):
            METHOD

    @decorate
    def decorated(a, b=1): ...

    made = make()
    globals().update(json.loads(pathlib.Path(__file__).with_name("data.json").read_text()))
"""
BODIES = {
    "PADDING": ["1", "2\n", "3\n\n", "(\n4\n\n)"],
    "IDLE": ["return 1", "pass\n        return 2", "yield", "return Client(*args, **kwargs)"],
    "DECORATOR": ["return function", "return functools.partial(function, 1)", "return Client"],
    "FACTORY": ["def made(a): ...", "def made(b): ...", "made = Client"],
    "CONSTANT": ["1", "2", "len('')"],
    "PARAMETERS": ["", "size=1", "*, width=SIZE"],
    "METHOD": ["self.a = 1", "b = 2\n\n            self.a = b", "self.b = 1"],
}


# There are enough classes here that those which an edit leaves alone are not described again.
USERS = """
from . import m as _m
class Heir(_m.Client):
    @_m.decorate
    def decorated(self, size=_m.SIZE): ...
class Caller:
    def call(self, **options):
        return _m.make(**options)
class Bystander:
    def take(self, client: "_m.Client"): ...
""" + "".join(f"class Idle{number}: ...\n" for number in range(100))


class RandomEdits:
    def __init__(self, project):
        self.project = project
        self.chance = random.Random(7)
        self.bodies = {place: bodies[0] for place, bodies in BODIES.items()}
        project.module("""
            try:
                from ._a import *
            except ImportError:
                pass
        """)
        project.module(USERS, "users")
        self.edit_body()
        self.edit_data()

    def edit_body(self):
        place = self.chance.choice(["PADDING"] * 3 + list(BODIES))
        self.bodies[place] = self.chance.choice(BODIES[place])
        self.project.module(re.sub("|".join(BODIES), lambda at: self.bodies[at[0]], MAKERS), "m")

    def edit_data(self):
        self.project.write({"src/pkg/data.json": json.dumps({self.chance.choice("xyz"): 1})})

    def edit_file(self):
        source = self.project.root / "src/pkg"
        file = source / self.chance.choice(["_a.py", "b.py", "b.pyi", "c/d.py", "c/__init__.py"])
        action = self.chance.choice(["write", "sneak", "sneak", "delete", "move"])
        if action == "write" or not file.exists():
            text = "\n" * self.chance.randrange(3) + f"def f(aaa={self.chance.randrange(3)}): ..."
            self.project.write({file: text})
        elif action == "sneak":
            sneak(file, *(("aaa", "bbb") if "aaa" in file.read_text() else ("bbb", "aaa")))
        elif action == "delete":
            file.unlink()
        else:
            file.replace(source / "_a.py")


def test_random_edits_give_what_no_cache_gives(project, new_python):
    """Set EDITS in the environment for a longer run."""
    edits = RandomEdits(project)

    def update():
        project.run("update", "--python", new_python)

    def check(*flags):
        result = project.run("check", "--python", new_python, *flags, code=None)
        return result.returncode, result.stdout

    update()
    steps = [update, edits.edit_data, *[edits.edit_file] * 2, *[edits.edit_body] * 4]
    codes, has_reused = set(), False
    for _ in range(int(os.environ.get("EDITS", 15))):
        edits.chance.choice(steps)()
        kept = check()
        assert kept == check("--no-cache")
        codes.add(kept[0])
        has_reused |= any(
            b'"reused": ["' in each.read_bytes() for each in project.cache.glob("*/snap*")
        )
    assert codes == {0, 1}
    assert list(project.cache.glob("*/edit-*")) and has_reused


def test_a_package_may_claim_any_id_for_monitoring(project, new_python):
    claims = "import sys as _sys\nfor _id in range(6): _sys.monitoring.use_tool_id(_id, 'pkg')\n"
    project.module(claims + "def _name(): return 'f'\nglobals()[_name()] = 1")
    project.run("update", "--python", new_python)
    project.module(project.read("src/pkg/__init__.py").replace("'f'", "'g'"))
    assert ("name-removed", "pkg.f") in project.findings("check", "--python", new_python)
