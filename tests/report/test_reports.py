"""Each format, the terminal, the pytest plugin and the Python API."""

import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import apicompat
from tests.support.projects import COMMAND

HOSTILE = "x\n::error::y\x1b[2J\x00<b>&[a](http://e.test) @all `*z*` 100%,{0}"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pty or signals")


@pytest.fixture
def hostile(library):
    """A change whose path and message hold markup of every kind."""
    library.module(
        f"import typing\n\nRow = typing.TypedDict('Row', {{{HOSTILE!r}: int}})\ndef f(a={HOSTILE!r}): ..."
    )
    library.run("update")
    library.module("import typing\n\nRow = typing.TypedDict('Row', {})\ndef f(a=1, b=2): ...")
    return lambda name, **variables: (
        library.run("check", "--format", name, code=1, **variables).stdout
    )


def test_text_holds_no_control_character(hostile):
    text = hostile("text")
    assert "\\x1b[2J" in text and text.replace("\n", "").isprintable() and "\n::" not in text


def test_github(hostile, tmp_path):
    (tmp_path / "summary").write_text("earlier\n")
    lines = hostile("github", GITHUB_STEP_SUMMARY=str(tmp_path / "summary")).splitlines()
    commands = [line.partition(",title=")[0] for line in lines if line.lstrip().startswith("::")]
    assert commands == [
        f"::{level} file=src/pkg/__init__.py,line={line}"
        for level, line in (("error", 3), ("warning", 4), ("notice", 4))
    ]
    assert "100%25" in lines[0] and "%3A%3Aerror" in lines[0].split("::")[1]
    assert (
        (tmp_path / "summary")
        .read_text()
        .startswith("earlier\n## apicompat check\n\n### Breaking changes")
    )


def test_markdown(hostile):
    html = MarkdownIt().render(hostile("markdown"))
    assert html.count("<li>") == 3 and "&lt;b&gt;&amp;[a](http://e.test)" in html
    assert not any(tag in html for tag in ("<b>", "<a ", "<em>"))


def test_sarif(hostile):
    log = json.loads(hostile("sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [each["level"] for each in run["results"]] == ["error", "warning", "note"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert (
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            == "src/pkg/__init__.py"
        )
    assert (
        "\\[a\\](" in run["results"][0]["message"]["text"]
        and "{{0}}" in run["results"][0]["message"]["text"]
    )


def test_junit(hostile, library):
    suite = ElementTree.fromstring(hostile("junit")).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "3")
    assert "<b>&" in suite.find("testcase/failure").text
    library.run("update")
    suite = ElementTree.fromstring(library.run("check", "--format", "junit").stdout).find(
        "testsuite"
    )
    assert (suite.get("tests"), suite.get("failures")) == ("1", "0")


def test_a_long_report_is_grouped_and_a_long_signature_abridged(library):
    many = ", ".join(f"option{i}: int = 0" for i in range(20))
    library.module(f"def f(*, {many}): ...")
    library.run("update")
    library.module(
        f"def f(*, {many.replace('option9: int = 0, ', '')}): ...\n"
        + "".join(f"a{i} = 1\n" for i in range(12))
    )
    text = library.run("check", code=1).stdout
    assert text.startswith("== breaking (1) ==") and "== compatible (12) ==" in text
    assert (
        "old: (*, ..., option8, option9: int = 0, option10, ...)\n    new: (*, ..., option8, option10, ...)"
        in text
    )


def test_a_terminal_that_cannot_show_a_name(library):
    library.module("def Ω(): ...")
    assert r"pkg.\u03a9" in library.run("check", code=1, PYTHONIOENCODING="cp1252").stdout


def on_a_terminal(project, **variables):
    reader, writer = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "check"],
        cwd=project.root,
        env=project.environment | {"TERM": "xterm"} | variables,
        stdout=writer,
        stderr=writer,
    ):
        os.close(writer)
    return os.read(reader, 65536).decode()


@posix_only
def test_colour_and_progress_on_a_terminal_only(library):
    library.module("")
    assert "\x1b[1;31mbreaking" in on_a_terminal(library)
    assert "\x1b" not in on_a_terminal(library, NO_COLOR="1") + library.run("check", code=1).stdout
    library.module("import time\ntime.sleep(2)")
    assert "importing pkg\r" in on_a_terminal(library)


@posix_only
def test_quiet_on_a_closed_pipe(library):
    library.module("")
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [*COMMAND, "check"],
        cwd=library.root,
        env=library.environment,
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    assert (result.returncode, result.stderr) == (1, b"")


@posix_only
def test_quiet_on_ctrl_c(library):
    library.module("import time\nopen('started', 'w').close()\ntime.sleep(600)")
    process = subprocess.Popen(
        [*COMMAND, "check"],
        cwd=library.root,
        env=library.environment,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (library.root / "started").exists() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)


def test_version_and_help(project):
    assert project.run("--version").stdout.startswith("apicompat 0.")
    for command in ("init", "update", "check", "accept", "diff", "docs", "rules"):
        assert (
            f"  apicompat {command}"
            in project.run(command, "--help").stdout.partition("Example")[2]
        )


def test_the_pytest_plugin(library):
    def run(*words, code):
        return library.call(sys.executable, "-m", "pytest", "-q", *words, code=code).stdout

    assert "1 passed" in run("--apicompat", code=0)
    library.module("")
    assert "pytest --apicompat-update" in run("--apicompat", "-n", "2", code=1)
    assert "1 golden removed" in run("--apicompat-update", code=0)
    library.run("check")
    library.module("def f(:")
    assert "apicompat: error: importing pkg failed" in run("--apicompat", code=1)
    library.write(
        {
            "test_light.py": "import sys\ndef test():\n    assert {m for m in sys.modules if m.startswith(('apicompat.', 'google.protobuf', 'click'))} == {'apicompat.pytest_plugin'}"
        }
    )
    assert "1 passed" in run(code=0)


def test_the_python_api(library, monkeypatch):
    monkeypatch.chdir(library.root)
    old = apicompat.load("goldens")
    assert old == apicompat.snapshot(python=sys.executable)
    library.module("def fetch(url, timeout=10): ...")
    (finding,) = apicompat.compare(
        old, apicompat.snapshot("pkg", search_paths=[library.root / "src"])
    )
    assert isinstance(finding, apicompat.Finding)
    assert (finding.rule, finding.path, finding.severity) == (
        "name-removed",
        "pkg.Client",
        apicompat.Severity.BREAKING,
    )
    with pytest.raises(apicompat.ApicompatError, match="no goldens"):
        apicompat.load("src")
