"""A break counts if what it touches is offered, documented or reached from such a thing."""

import io
import tarfile

import pytest

from apicompat.project.settings import Settings
from apicompat.release.promises import Promises
from tests.support.projects import Project, make_wheel
from tests.support.releases import GATE

SOURCE = {
    "src/pkg/__init__.py": """
        from . import fields
        from .client import connect, open_stream, patch
    """,
    "src/pkg/fields.py": "def text(): ...",
    "src/pkg/client.py": """
        from . import parts

        class Connection(parts.Base):
            def __init__(self):
                self._pool = parts.Pool()
                self.stats = parts.Stats()
            def size(self):
                return self._pool.size()
            def each(self, callback):
                callback(parts.Event())

        def connect(mode=parts.Mode.FAST) -> Connection: ...
        def open_stream():
            return _open()
        def _open():
            streams = []
            streams.append(parts.Stream())
            return streams[0]
        def patch(): ...
    """,
    "src/pkg/parts.py": """
        import enum
        class Base:
            def close(self): ...
        class Pool:
            def size(self): return 1
        class Cheap(Base):
            def close(self, now): ...
            def drain(self): ...
        class Stats: ...
        class Event: ...
        class Stream: ...
        class Refused(ValueError): ...
        class Mode(enum.Enum):
            FAST = 1
    """,
    "src/pkg/retired.py": "import warnings\ndef old(): warnings.warn('', DeprecationWarning)",
    "src/pkg/listed.py": "__all__ = ['known']\ndef known(): ...",
    "src/pkg/sub/__init__.py": "from ._impl import inner",
    "src/pkg/sub/_impl.py": "def inner(): ...",
    "src/pkg/tools.py": "def slug(): ...\ndef trim(): ...\nclass Wrapper: ...",
}
README = {"README.md": "Call `pkg.connect()` to trim a legacy table. Wrapper comes later."}
TOOLS = {"pkg.tools.slug", "pkg.tools.trim", "pkg.tools.Wrapper"}
UNPROMISED = {*TOOLS, "pkg.parts.Pool", "pkg.parts.Cheap"}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("promises") / "project")
    project.write(SOURCE | README)
    project.run("update")
    return project


@pytest.fixture(scope="module")
def promises_with(recorded):
    api = recorded.api()
    source = {name: recorded.read(name) for name in SOURCE}

    def promises_with(files, **settings):
        encoded = {
            name: each if isinstance(each, bytes) else each.encode()
            for name, each in (source | files).items()
        }
        return Promises(api, lambda: encoded, Settings(**settings))

    return promises_with


def unpromised(promises):
    return {path for path, is_promised in promises.names() if not is_promised}


def test_what_is_offered_and_what_users_reach(promises_with):
    promises = promises_with(README)
    assert unpromised(promises) == UNPROMISED
    assert promises.has(["pkg.client.patch"]) and promises.has(["pkg.parts.Base.close"])
    assert not promises.has(["pkg.client.patch"], as_names=True)
    assert promises.has(["pkg.parts.Cheap.close"]) and not promises.has(["pkg.parts.Cheap.drain"])
    assert not promises.has(["pkg.tools"]) and promises.has(["pkg.parts"])
    assert "pkg.tools.slug" not in unpromised(promises_with(README, include=("pkg.tools.slug",)))


SLUG = {"pkg.tools.slug"}
NAMINGS = [
    ("docs/a.md", "```python\nfrom pkg.tools import (\n    slug,\n)\n```", SLUG),
    ("docs/a.md", "Use `slug`, or the Wrapper.", {*SLUG, "pkg.tools.Wrapper"}),
    ("docs/a.md", "Use tools.slug.".encode("utf-16"), SLUG),
    ("docs/a.md", "::: pkg.tools", TOOLS),
    ("docs/a.md", "import pkg as p; p.tools.slug('A b')", SLUG),
    ("docs/a.md", "`pkg.slug`, which `__all__` leaves out", SLUG),
    ("docs/a.rst", ".. currentmodule:: pkg\n.. autosummary::\n\n   tools\n", TOOLS),
    ("docs/a.md", "See the `tools` module.", TOOLS),
    ("doc/a.rst", ".. currentmodule:: pkg.tools\r\n.. autosummary::\r\n\r\n   slug\r\n", SLUG),
    ("doc/a.txt", ".. automodule:: pkg.tools", TOOLS),
    ("guide/a.ipynb", '{"cells": [{"source": ["import os\\n", "from pkg import tools"]}]}', TOOLS),
    ("examples/a.py", "import pkg\ntrim = pkg.tools.slug()", SLUG),
    ("CHANGES.rst", "Added ``pkg.tools.slug`` to ``pkg.tools``, and fixed ``trim``.", SLUG),
    ("CONTRIBUTING.md", "`pkg.tools` has helpers.", set()),
    ("docs/a.rst", "[pkg:tools]\nsee pkg/tools.py", set()),
    ("pyproject.toml", '[project]\nname = "pkg"\nscripts.slug = "pkg.tools:slug"', SLUG),
    ("pyproject.toml", '[project]\nname = "pkg"\nentry-points.pytest11.p = "pkg.tools"', TOOLS),
]


@pytest.mark.parametrize(("name", "text", "named"), NAMINGS)
def test_what_docs_and_metadata_name(promises_with, name, text, named):
    assert UNPROMISED - unpromised(promises_with(README | {name: text})) == named


SITE = '[project]\nname = "pkg"\nurls.Documentation = "https://%s"'


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"README.md": "Run `import pkg`, and print `pkg.__version__`."}, "no README or docs name"),
        (README | {"pyproject.toml": SITE % "pkg.example.com"}, "pkg.example.com are not among"),
        (README | {"pyproject.toml": SITE % "github.com/a/pkg/wiki"}, "are not among its files"),
        ({"README.md": "`pkg.connect`: https://pkg.readthedocs.io/"}, "are not among its files"),
        (
            {"docs/readme.html": "pkg.connect", "pyproject.toml": SITE % "pkg.example.com"},
            "not among",
        ),
        ({"README.md": "`pkg.connect`. [Full docs](https://example.com/a)"}, "are not among"),
        (README | {"docs/conf.py": "extensions = ['autoapi.extension']"}, "generated"),
    ],
)
def test_without_evidence_everything_counts(promises_with, files, reason):
    promises = promises_with(files)
    assert reason in promises.share() and not unpromised(promises)


def test_docs_that_the_metadata_points_to_may_be_at_hand(promises_with):
    pages = {"docs/api.rst": ".. autofunction:: pkg.connect"}
    assert unpromised(promises_with(pages | {"pyproject.toml": SITE % "pkg.example.com"}))
    assert unpromised(promises_with(README | {"pyproject.toml": SITE % "github.com/a/pkg#readme"}))


def severities(report):
    return {each["path"]: each["severity"] for each in report["findings"]}


def test_the_baselines_docs_decide(recorded, project):
    project.copy_from(recorded)
    project.write({"reference.txt": "`pkg.tools.slug`"})
    project.configure('listing = "reference.txt"')
    project.commit("v1.0.0")
    project.write({"reference.txt": "`pkg.tools.trim`", "src/pkg/tools.py": "class Wrapper: ..."})
    expected = {"pkg.tools.slug": "breaking", "pkg.tools.trim": "warning"}
    report = project.report("check")
    assert severities(report) == expected
    assert "1 break is only a warning" in report["summary"]
    assert report["findings"][1]["message"].endswith("(not exported or documented)")
    project.run("update")
    project.commit()
    for command in (GATE, (*GATE, "--no-import"), ("diff", "v1.0.0", ".")):
        assert severities(project.report(*command)) == expected


def test_the_settings(recorded, project):
    project.copy_from(recorded)
    project.commit("v1.0.0")
    project.module("def slug(): ...\nclass Wrapper: ...", "tools")
    project.run("update")
    project.configure("require-deprecation = true")
    project.run(*GATE)
    for setting in ('severity.name-removed = "breaking"', 'promised = "everything"'):
        project.configure(setting)
        assert severities(project.report(*GATE)) == {"pkg.tools.trim": "breaking"}
    project.commit("v1.0.1")
    project.module("class Wrapper: ...", "tools")
    project.configure()  # which excuses nothing before the next release
    project.run("update")
    assert severities(project.report(*GATE)) == {"pkg.tools.slug": "breaking"}


def test_a_releases_docs_come_from_its_sdist(project, tmp_path, home):
    def wheel(version, tools):
        files = {"acme/__init__.py": "def run(): ...", "acme/tools.py": tools}
        return make_wheel(tmp_path / "links", "acme", version, files)

    wheel("1.0", "def slug(): ...\ndef trim(): ...")
    wheel("1.1", "")
    links = {"UV_FIND_LINKS": str(tmp_path / "links"), "UV_OFFLINE": "1"}
    command = ("diff", "acme==1.0", "acme==1.1")
    assert set(severities(project.report(*command, **links)).values()) == {"breaking"}
    with tarfile.open(tmp_path / "links/acme-1.0.tar.gz", "w:gz") as sdist:
        files = {
            "PKG-INFO": b"Name: acme\n",
            "setup.py": b"raise SystemExit",
            "acme/tools.py": b"def slug(): ...\ndef trim(): ...",
            "docs/a.md": b"`acme.tools.slug`",
        }
        for name, data in files.items():
            member = tarfile.TarInfo(f"acme-1.0/{name}")
            member.size = len(data)
            sdist.addfile(member, io.BytesIO(data))
    expected = {"acme.tools.slug": "breaking", "acme.tools.trim": "warning"}
    assert severities(project.report(*command, **links)) == expected


def test_init_show_and_docs_say_what_is_promised(project):
    project.write(SOURCE | README)
    share = "14 of 19 classes, functions and values are promised"
    assert share in project.run("init").stdout and share in project.run("show").stdout
    assert "not exported or documented" in project.run("show", "pkg.tools.slug").stdout
    assert set(project.run("docs", "--print-unpromised").stdout.split()) == UNPROMISED


def test_an_init_that_is_a_module_like_any_other(project):
    names = "abcdef"
    project.module("\n".join(f"def {name}(): ..." for name in (*names, "moved")), "steps")
    project.module("from .steps import moved as moved", "front")
    listed = ", ".join(names)
    project.write({"README.md": "`pkg.main`, `pkg.a`"})
    project.module(f"from .steps import {listed}\ndef main():\n    print({listed})")
    assert project.run("docs", "--print-unpromised").stdout.split() == [
        f"pkg.{each}" for each in names[1:]
    ]
    project.module(f"from .steps import {listed}\ndef main():\n    print(a, b)")
    assert not project.run("docs", "--print-unpromised").stdout


def test_the_ways_in_which_code_gives_out_a_class(project):
    names = "Aliased InAList Stored Payload Elsewhere Plugin Kept".split()
    parts = "".join(f"class {name}: ...\n" for name in names)
    parts += "TABLE = {}\ndef _register(cls):\n    TABLE[cls.__name__] = cls\n    return cls\n"
    parts += "@_register\nclass Registered: ...\nclass Found(Plugin): ...\ndef explained(): ..."
    project.module(parts, "parts")
    project.module("""
        from . import _impl
        def aliased():
            "See :func:`pkg.parts.explained`."
            from .parts import Aliased as _A
            return _A()
        def listed() -> list: return [_impl.parts.InAList()]
        def named(name): return _impl.parts.TABLE[name]()
        def plugins(): return _impl.parts.Plugin.__subclasses__()
        def size() -> int: return len(_impl.parts.Kept())
        class Job:
            def __init__(self, callback):
                self._callback, self.extra = callback, None
            def run(self):
                self._callback(_impl.parts.Stored())
                raise ValueError(_impl.parts.Payload())
    """)
    project.module(
        "import pkg.parts as parts\ndef fill(job): job.extra = parts.Elsewhere()", "_impl"
    )
    project.write({"README.md": "`pkg.Job`"})
    unpromised = project.run("docs", "--print-unpromised").stdout.split()
    assert unpromised == ["pkg.parts.Kept", "pkg.parts.TABLE"]


def test_check_needs_no_git(recorded, project, tmp_path):
    project.copy_from(recorded)
    project.module("def slug(): ...\nclass Wrapper: ...", "tools")
    assert severities(project.report("check", PATH=str(tmp_path))) == {"pkg.tools.trim": "warning"}
    project.commit()
    assert severities(project.report("check", PATH=str(tmp_path))) == {"pkg.tools.trim": "breaking"}
