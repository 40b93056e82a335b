"""`replay`, and `--replay` in the gate. What each kind of call comes to is in `tests/replay`."""

import os
import tarfile
import time
from pathlib import Path

import pytest

from tests.support.platforms import linux_only
from tests.support.projects import Project, make_wheel

OLD = "def parse(text): return text.split(',') if text else []\n"
NEW = "def parse(text): return [text[0], *text.split(',')][1:]\n"
TESTS = """
import pkg
def test_fields(): assert pkg.parse("a,b") == ["a", "b"]
def test_empty(): assert pkg.parse("") == []
"""
FOUND = [("now-raises", "pkg.parse")]
GATE = "check", "--against", "v1.0.0"


@pytest.fixture(scope="module")
def first_broken(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("broken") / "project")
    project.module(OLD)
    project.write({"tests/test_parse.py": TESTS})
    project.run("update")
    project.commit("v1.0.0")
    project.module(NEW)
    project.write({"tests/test_parse.py": "def test_nothing(): ..."})
    return project


@pytest.fixture
def broken(project, first_broken):
    """Its working tree refuses a call that its tag took, and its tests have been edited to suit."""
    project.copy_from(first_broken)
    return project


def release(project, old, new):
    project.write(old)
    project.commit("v1.0.0")
    project.write(new)


def test_the_report_has_the_call_both_results_and_the_test(broken):
    status = broken.git("status", "--porcelain").stdout
    lines = broken.run("replay", "v1.0.0", code=1).stdout.splitlines()
    assert lines[:3] == [
        "breaking  pkg.parse  src/pkg/__init__.py:1  [now-raises]",
        "    pkg.parse('') returned [] and now raises IndexError",
        "    shown by tests/test_parse.py::test_empty",
    ]
    assert lines[-2:] == ["Compared 2 tests.", "1 breaking: needs a major release."]
    assert broken.git("status", "--porcelain").stdout == status


def test_arguments_go_to_pytest(broken):
    report = broken.run("replay", "v1.0.0", "--", "-k", "fields").stdout
    assert "Compared 1 test.\nNo call behaves differently." in report
    assert "unrecognized arguments: --fast" in broken.error("replay", "v1.0.0", "--", "--fast")


def test_the_gate_replays_only_when_asked_and_a_break_can_be_accepted(broken):
    broken.run(*GATE)
    said = broken.run(*GATE, "--replay", "--", "-q", code=1).stdout
    assert "`apicompat accept --replay --against v1.0.0 --reason TEXT -- -q`" in said
    broken.run("accept", "--replay", "--against", "v1.0.0", "--reason", "It hid mistakes")
    assert "1 accepted" in broken.run(*GATE, "--replay").stdout
    assert "no longer matches" not in broken.run(*GATE).stdout
    broken.module("def parse(text): return [][0]")
    assert broken.findings(*GATE, "--replay") == FOUND


def test_the_version_and_severity_apply(broken):
    broken.configure(version="2.0.0")
    assert broken.findings(*GATE, "--replay", code=0) == FOUND
    broken.configure('severity = { now-raises = "warning" }')
    assert broken.report("replay", "v1.0.0", code=0)["findings"][0]["severity"] == "warning"


def test_notes_list_the_call(broken):
    notes = broken.run("notes", "--replay").stdout
    assert "- `pkg.parse('')` returned `[]` and now raises `IndexError`." in notes


def test_replaying_needs_a_baseline_and_code(broken):
    assert "needs --against" in broken.error("check", "--replay")
    assert "--no-import" in broken.error(*GATE, "--replay", "--no-import")
    assert "replay needs code" in broken.error("replay", "goldens")


def test_the_old_results_are_kept(project, tmp_path):
    log = tmp_path / "log"
    test = f"import pkg\ndef test_log(): open({str(log)!r}, 'a').write(pkg.side())\n"
    old = {"src/pkg/__init__.py": "def side(): return 'old '", "tests/test_log.py": test}
    release(project, old, {"src/pkg/__init__.py": "def side(): return 'new '"})
    reports = [project.report("replay", "v1.0.0", code=0) for _ in range(2)]
    assert log.read_text().split() == ["new", "old", "new"]
    assert reports[0] == reports[1]


def test_a_flat_project_is_built_and_its_tests_inside_the_package_are_the_old_ones(project):
    build = '[build-system]\nrequires = ["flit-core"]\nbuild-backend = "flit_core.buildapi"\n'
    old = {
        "pyproject.toml": build + '[project]\nname = "pkg"\nversion = "1.0.0"\ndescription = ""\n',
        "pkg/__init__.py": OLD,
        "pkg/tests/__init__.py": "",
        "pkg/tests/test_parse.py": """
            import importlib.metadata
            from .. import parse
            def test_empty(): assert parse("") == [] and importlib.metadata.version("pkg")
        """,
    }
    release(project, old, {"pkg/__init__.py": NEW, "pkg/tests/test_parse.py": ""})
    assert project.findings("replay", "v1.0.0") == FOUND


def test_a_doctest_follows_its_function_and_the_version_is_no_change(project):
    size = 'def size():\n    """\n    >>> size()\n    1\n    """\n    return 1\n'
    top = "from ._a import size\n__version__ = '7.1'\ndef agent(): return f'pkg/{__version__}'\n"
    test = "import pkg\ndef test_agent(): assert pkg.agent() == 'pkg/7.1'"
    project.write({"src/pkg/__init__.py": top, "src/pkg/_a.py": size, "test.py": test})
    project.commit("v1.0.0")
    (project.root / "src/pkg/_a.py").unlink()
    project.module(size.replace("1", "2"), "_b")
    project.module(top.replace("_a", "_b").replace("7.1", "7.2"))
    report = project.report("replay", "v1.0.0", code=0)
    assert [each["path"] for each in report["findings"]] == ["pkg.size"]
    assert report["tests"]["version"] == 1


def test_tests_whose_fixture_fails_are_not_compared(project):
    fixture = "import pkg, pytest\n@pytest.fixture(autouse=True)\ndef fresh(): pkg._reset()"
    old = {"src/pkg/__init__.py": OLD + "def _reset(): ...", "tests/conftest.py": fixture}
    release(project, old | {"tests/test_parse.py": TESTS}, {"src/pkg/__init__.py": OLD})
    assert "AttributeError at tests/conftest.py:3" in project.error("replay", "v1.0.0")


def test_another_copy_of_the_package_is_refused(project):
    old = {
        "src/pkg/__init__.py": OLD,
        "tests/vendor/pkg.py": OLD,
        "tests/conftest.py": "import sys\nsys.path.insert(0, 'tests/vendor')\n",
        "tests/test_parse.py": TESTS,
    }
    release(project, old, {"src/pkg/__init__.py": NEW})
    assert "the tests import pkg from tests/vendor/pkg.py" in project.error("replay", "v1.0.0")


def test_a_function_that_only_the_docs_offer_counts(project):
    old = {
        "src/pkg/__init__.py": f"__all__ = ['Error']\nclass Error(Exception): ...\n{OLD}",
        "README.md": "Call `pkg.parse(text)`, and catch `pkg.Error`.\n",
        "tests/test_parse.py": TESTS,
    }
    release(project, old, {"src/pkg/__init__.py": old["src/pkg/__init__.py"].replace(OLD, NEW)})
    assert project.findings("replay", "v1.0.0") == FOUND


def test_with_no_test_to_compare_it_says_why(project, tmp_path):
    release(project, {"src/pkg/__init__.py": OLD}, {"src/pkg/__init__.py": NEW})
    assert "no test could be compared: the code at v1.0.0 has none" in project.error(
        "replay", "v1.0.0"
    )
    project.module(OLD)
    project.write({"tests/conftest.py": "import clockwork", "tests/test_parse.py": TESTS})
    project.commit("v1.0.1")
    project.module(NEW)
    assert "tests import clockwork, which is not there" in project.error("replay", "v1.0.1")
    wheel = make_wheel(tmp_path / "wheels", "clockwork", "1", {"clockwork.py": ""})
    assert project.findings("replay", "v1.0.1", "--with", wheel) == FOUND


def test_an_sdist_has_the_tests_and_says_what_they_require(project, tmp_path):
    wheels = tmp_path / "wheels"
    make_wheel(wheels, "clockwork", "1", {"clockwork.py": ""})
    project.write(
        {
            "PKG-INFO": "Metadata-Version: 2.1\nName: pkg\nVersion: 1.0.0\n",
            "pyproject.toml": f"""
                [build-system]
                requires = ["flit-core"]
                build-backend = "flit_core.buildapi"
                [project]
                name = "pkg"
                version = "1.0.0"
                description = ""
                [dependency-groups]
                test = ["clockwork==0.1", "no-such-plugin-anywhere"]
                [tool.uv]
                find-links = [{str(wheels)!r}]
            """,
            "src/pkg.py": OLD,
            "tests/test_parse.py": "import clockwork" + TESTS,
        }
    )
    sdist = tmp_path / "pkg-1.0.0.tar.gz"
    with tarfile.open(sdist, "w:gz") as archive:
        archive.add(project.root, "pkg-1.0.0")
    wheel = make_wheel(tmp_path / "dist", "pkg", "1.0.1", {"pkg/__init__.py": NEW})
    result = project.run("replay", str(sdist), wheel, code=1)
    assert "[now-raises]" in result.stdout
    assert "no-such-plugin-anywhere can't be installed" in result.stderr


@linux_only
def test_a_hang_is_cut_short_and_nothing_is_left(project, tmp_path):
    temporary, mark = tmp_path / "temporary", tmp_path / "pid"
    temporary.mkdir()
    tests = f"""
        import pathlib, subprocess, sys, tempfile, pkg
        def test_wait(): pkg.wait()
        def test_litter():
            tempfile.mkstemp()
            (pathlib.Path.home() / "litter").touch()
            child = subprocess.Popen(["sleep", "600"], start_new_session=True)
            pathlib.Path({str(mark)!r}).write_text(str(child.pid))
    """
    old = {"src/pkg/__init__.py": "def wait(): ...", "tests/test_wait.py": tests}
    release(project, old, {"src/pkg/__init__.py": "import time\ndef wait(): time.sleep(600)"})
    report = project.report("replay", "v1.0.0", "--timeout", "8", code=0, TMPDIR=str(temporary))
    assert [each["test"] for each in report["unexplained"]] == ["tests/test_wait.py::test_wait"]
    assert report["tests"]["compared"] == 2
    assert not os.listdir(temporary) and not (Path.home() / "litter").exists()
    state = Path(f"/proc/{mark.read_text()}/cmdline")
    deadline = time.monotonic() + 10
    while state.exists() and state.read_bytes() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not state.exists() or not state.read_bytes()
