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
    """The index, and an interpreter that has the last releases."""
    top = tmp_path_factory.mktemp("minimums")
    wheels = [make_wheel(top / "house", "lib", *each) for each in RELEASES.items()]
    installed = wheels[-1], make_wheel(top / "house", "sound", "1.0", {"sound/__init__.py": ""})
    make_environment(top / "environment")
    python = str(scripts_of(top / "environment") / "python")
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", python, *installed], check=True)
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


@pytest.mark.parametrize("others", [[], ["sound>=1"]])
def test_a_lowest_release_that_doesnt_import_is_an_error(project, require, others):
    project.module("import lib, sound")
    require("lib>=0.8", *others)
    result = project.run("minimums", code=2)
    assert "lib can't be checked below 1.0" in result.stderr and "ImportError" in result.stderr
    assert "1.0 has all that the code uses" in result.stdout
    assert "No line needs more" not in result.stdout
    states = [each["state"] for each in project.report("minimums", code=2)["dependencies"]]
    assert states == ["failed", *["compared" for _ in others]]


def test_it_is_an_error_if_only_the_installed_release_imports(project, require):
    project.module("import lib\nlib.fetch('a', timeout=1)")
    require("lib>=0.8,!=1.0,!=1.1,!=1.2,!=1.3,!=1.4")
    assert "lib can't be checked below 1.5" in project.run("minimums", code=2).stderr


def test_an_ignored_finding_doesnt_hide_the_releases_that_were_not_read(project, require):
    project.module("import lib\nlib.fetch('a', timeout=1)")
    require("lib>=0.8")
    ignoring = '\nseverity.minimum-too-low = "ignore"'
    project.write({"pyproject.toml": project.read("pyproject.toml") + ignoring})
    assert "lib can't be checked below 1.0" in project.run("minimums", code=2).stderr


def test_a_workspace_has_the_errors_of_its_members(project, require):
    def member(name, *requirements):
        head = f'[project]\nname = "{name}"\nversion = "1"\ndependencies = {list(requirements)!r}'
        project.write({f"{name}/pyproject.toml": head, f"{name}/uv.toml": project.read("uv.toml")})
        project.write({f"{name}/src/{name}/__init__.py": "import lib, absent"})

    require()
    project.write({"pyproject.toml": project.read("pyproject.toml") + '\nmembers = ["one", "two"]'})
    member("one", "lib>=1.4")
    member("two", "absent>=1")
    result = project.run("minimums", code=2)
    assert "two: absent can't be checked" in result.stderr and "none failed" not in result.stdout
    assert "absent can't be checked" in project.run("minimums", "--format", "junit", code=2).stdout
    member("two")
    project.run("minimums")
    member("one")
    assert "nothing was checked" in project.run("minimums", code=2).stderr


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
    result = project.run("minimums", code=2)
    assert "nothing was checked" in result.stderr
    assert result.stdout.splitlines() == [
        "No lower bound, so not compared: lib.",
        "Optional, and not installed, so not compared: fast.",
        "There is nothing to compare.",
    ]
    assert "declares no dependency 'old'" in project.error("minimums", "old")
    project.module("import lib, sound")
    require("lib", "sound>=1")
    assert "No lower bound, so not compared: lib." in project.run("minimums").stdout
    assert "nothing was checked" in project.run("minimums", "lib", code=2).stderr


def test_a_dependency_that_cant_be_checked_is_an_error(project, require):
    project.module("import lib, absent\nlib.fetch('a', timeout=1)")
    require("absent>=1", "lib>=1.1")
    result = project.run("minimums", code=2)
    assert "absent can't be checked" in result.stderr and "lib>=1.2" in result.stdout
