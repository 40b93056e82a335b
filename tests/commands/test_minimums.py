"""`minimums`, with an index and an environment of the project's own."""

import subprocess

import pytest
from uv import find_uv_bin

from tests.support.projects import make_environment, make_wheel, scripts_of

FETCH = "def fetch(url): ...\n"
TIMEOUT = "def fetch(url, timeout=3): ...\n"
RELEASES = {
    "0.8": {"lib/__init__.py": "from collections import Mapping"},
    "0.9": {"lib/__init__.py": "print 'it is for Python 2'"},
    "1.0": {"lib/__init__.py": FETCH + "class Client: ..."},
    "1.1": {"lib/__init__.py": FETCH + "class Client:\n    def close(self): ..."},
    "1.2": {"lib/__init__.py": TIMEOUT + "class Client:\n    def close(self): ..."},
}
RELEASES["1.3"] = RELEASES["1.2"] | {"lib/pools.py": "class Pool: ..."}
RELEASES["1.4"] = RELEASES["1.2"] | {"lib/pools.py": "class Pool:\n    def drain(self): ..."}
RELEASES["1.5"] = RELEASES["1.4"]


@pytest.fixture(scope="module")
def surroundings(tmp_path_factory):
    """The index, and an interpreter that has its last release."""
    top = tmp_path_factory.mktemp("minimums")
    wheels = [make_wheel(top / "house", "lib", *each) for each in RELEASES.items()]
    make_environment(top / "environment")
    python = str(scripts_of(top / "environment") / "python")
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", python, wheels[-1]], check=True)
    return top / "house", python


@pytest.fixture
def require(project, surroundings):
    house, python = surroundings
    project.write({"uv.toml": f'[[index]]\nurl = {str(house)!r}\nformat = "flat"\ndefault = true'})

    def write(*requirements, extra=()):
        head = f'[project]\nname = "pkg"\nversion = "1"\ndependencies = {list(requirements)!r}\n'
        extras = f"optional-dependencies = {{ more = {list(extra)!r}, test = ['absent>=1'] }}\n"
        project.write({"pyproject.toml": f"{head}{extras}[tool.apicompat]\npython = {python!r}"})

    return write


def test_each_line_gets_the_lowest_version_that_would_do(project, require):
    project.module("""
        import lib
        from lib.pools import Pool
        def get(url):
            lib.Client().close()
            Pool().drain()
            return lib.fetch(url, timeout=9)
    """)
    project.write({"src/pkg/tests/test_it.py": "import lib\nlib.fetch('a', timeout=1)"})
    require("lib>=0.8")
    report = project.report("minimums")
    assert [(each["line"], each["message"]) for each in report["findings"]] == [
        (2, "lib 1.0 doesn't have it; this needs lib>=1.3"),
        (4, "lib 1.0 doesn't have it; this needs lib>=1.1"),
        (5, "lib 1.3 doesn't have it; this needs lib>=1.4"),
        (6, "in lib 1.0 it takes no keyword 'timeout'; this needs lib>=1.2"),
    ]
    said = "lib>=0.8: too low; the code needs lib>=1.4 (0.8 doesn't install or import here)."
    assert report["summary"].startswith(said)
    assert project.report("minimums") == report  # from the cache
    require("lib>=1.4")
    assert "1.4 has all that the code uses of 1.5" in project.run("minimums", "Lib").stdout
    project.module("import lib")
    require("lib>=0.8")
    assert project.run("minimums").stdout.splitlines()[-1].startswith("Not checked: lib below 1.0.")


def test_guarded_uses_are_fine(project, require):
    project.module("""
        import importlib.metadata
        import typing
        import lib
        try:
            from lib.pools import Pool
        except ImportError:
            Pool = None
        if typing.TYPE_CHECKING:
            import lib.pools
        def close(client: lib.Client):
            if hasattr(client, "close"):
                client.close()
        def get(url):
            if importlib.metadata.version("lib") < "1.2":
                raise RuntimeError("a timeout needs lib 1.2")
            return lib.fetch(url, timeout=9)
    """)
    require("lib>=1.0")
    assert project.findings("minimums", code=0) == []


def test_what_is_not_compared_is_listed(project, require):
    project.module("import lib\nlib.fetch('a', timeout=1)")
    require("lib", "old>=1; python_version < '3'", extra=["fast>=1"])
    assert project.run("minimums").stdout.splitlines() == [
        "No lower bound, so not compared: lib.",
        "Optional, and not installed, so not compared: fast.",
        "There is nothing to compare.",
    ]
    assert "declares no dependency 'old'" in project.error("minimums", "old")


def test_a_dependency_that_cant_be_checked_is_an_error(project, require):
    project.module("import lib, absent\nlib.fetch('a', timeout=1)")
    require("absent>=1", "lib>=1.1")
    result = project.run("minimums", code=2)
    assert "absent can't be checked" in result.stderr and "lib>=1.2" in result.stdout
