"""Each report format, from the command line."""

import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from apicompat.model.findings import Finding, Severity
from apicompat.report import FORMATS, render
from apicompat.report.outcome import Outcome
from tests.support.projects import Project
from tests.support.releases import ACCEPT, GATE

pytestmark = pytest.mark.xdist_group("formats")

HOSTILE = "x\n::error::y\x1b[2J\x00<b>&[a](http://e.test) @all `*z*` 100%,{0}"


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """A change whose path and message hold markup of every kind."""
    project = Project(tmp_path_factory.mktemp("formats") / "project")
    project.module(f"""
        import typing

        Row = typing.TypedDict('Row', {{{HOSTILE!r}: int}})
        def f(a={HOSTILE!r}): ...
    """)
    project.run("update")
    project.module("""
        import typing

        Row = typing.TypedDict('Row', {})
        def f(a=1, b=2): ...
    """)
    return project


@pytest.fixture
def hostile(changed):
    return lambda name, **variables: (
        changed.run("check", "--format", name, code=1, **variables).stdout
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
        (tmp_path / "summary").read_text().startswith("earlier\n## apicompat check\n\n### Removed")
    )


def test_markdown(hostile):
    html = MarkdownIt().render(hostile("markdown"))
    assert html.count("<li>") == 3 and "&lt;b&gt;&amp;[a](http://e.test)" in html
    assert not any(tag in html for tag in ("<b>", "<a ", "<em>z"))


def test_sarif(hostile):
    log = json.loads(hostile("sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [each["level"] for each in run["results"]] == ["error", "warning", "note"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert list(result["partialFingerprints"]) == ["apicompat/v2"]
        assert (
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            == "src/pkg/__init__.py"
        )
    assert (
        "\\[a\\](" in run["results"][0]["message"]["text"]
        and "{{0}}" in run["results"][0]["message"]["text"]
    )


def test_junit(hostile):
    suite = ElementTree.fromstring(hostile("junit")).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "3")
    assert "<b>&" in suite.find("testcase/failure").text


def test_junit_is_never_an_empty_suite(library):
    document = library.run("check", "--format", "junit").stdout
    suite = ElementTree.fromstring(document).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "0")


def test_findings_that_are_alike_stay_apart():
    places = [("one.py", 2), ("one.py", 2), ("one.py", 3), ("two.py", 2)]
    findings = [
        Finding("parameter-removed", Severity.BREAKING, "pkg.f", "gone", file=file, line=line)
        for file, line in places
    ]
    outcome = Outcome("impact", findings, findings)
    cases = ElementTree.fromstring(render(outcome, "junit")).findall(".//testcase")
    names = [case.get("name").partition(", in ")[2] for case in cases]
    assert names == ["one.py", "one.py (2)", "one.py (3)", "two.py"]
    assert cases[2].find("failure").text.endswith("at one.py:3")
    results = json.loads(render(outcome, "sarif"))["runs"][0]["results"]
    digests = [each["partialFingerprints"] for each in results]
    assert len({each["apicompat/v2"] for each in digests}) == 4
    assert digests[0]["primaryLocationLineHash"] != digests[1]["primaryLocationLineHash"]


def test_junit_has_a_case_for_work_that_was_not_done():
    document = render(Outcome("impact", own_errors=["app.py can't be read"]), "junit")
    assert ElementTree.fromstring(document).find(".//error").text == "app.py can't be read"


def test_sarif_keeps_the_worst_that_code_scanning_takes(monkeypatch):
    monkeypatch.setattr("apicompat.report.code_scanning._MOST_RESULTS", 2)
    findings = [Finding("parameter-removed", each, "pkg.f", "gone") for each in reversed(Severity)]
    (run,) = json.loads(render(Outcome("diff", findings), "sarif"))["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "error"]
    assert "left out the mildest 2 findings" in json.dumps(run["invocations"])


def test_a_long_report_is_grouped_and_a_long_signature_abridged(project):
    many = ", ".join(f"option{i}: int = 0" for i in range(20))
    project.module(f"def f(*, {many}): ...")
    project.run("update")
    project.module(
        f"def f(*, {many.replace('option9: int = 0, ', '')}): ...\n"
        + "".join(f"a{i} = 1\n" for i in range(12))
    )
    text = project.run("check", code=1).stdout
    assert text.startswith("== breaking ==") and "== compatible ==" in text
    assert "    old: option9: int = 0\n    this call" in text and "option8" not in text


def test_html(hostile):
    page = hostile("html")
    assert "&lt;b&gt;&amp;[a](http://e.test)" in page and "<ins>" in page
    assert not any(part in page for part in ("<b>", "<script", "src=", "url(", "\x1b"))
    assert re.findall('href="(.)', page) == ["#"]


def test_gitlab(hostile):
    issues = json.loads(hostile("gitlab"))
    assert [each["severity"] for each in issues] == ["critical", "minor", "info"]
    assert issues[0]["location"] == {"path": "src/pkg/__init__.py", "lines": {"begin": 3}}
    assert len({each["fingerprint"] for each in issues}) == 3


def test_a_result_without_source_is_placed_in_its_golden(released):
    released.module("class Client: ...")
    released.run("update")
    log = released.run("diff", "v1.0.0", "goldens", "--format", "sarif", code=1).stdout
    places = [
        each["locations"][0]["physicalLocation"] for each in json.loads(log)["runs"][0]["results"]
    ]
    assert [each["artifactLocation"]["uri"] for each in places] == [
        "goldens/pkg.-client.pbtxt",
        "goldens/pkg.pbtxt",
    ]


def test_one_change_in_many_places_is_one_entry(project):
    source = """
        class Body: ...
        class AsyncBody: ...
        class Client:
            def get(self, url{0}) -> Body{1}: ...
        class AsyncClient:
            async def get(self, url{0}) -> AsyncBody{1}: ...
        def get(url{0}): ...
    """
    project.module(source.format(", proxies=None", ""))
    project.run("update")
    project.module(source.format("", " | None"))
    assert len(project.findings("check")) == 5
    text = project.run("check", code=1).stdout
    assert text.count("[parameter-removed]") == text.count("[return-type-widened]") == 1
    assert "also in pkg.Client.get, pkg.AsyncClient.get\n" in text
    assert project.run("check", "--format", "html", code=1).stdout.count("<article") == 2


def test_what_changed_inside_a_long_type_or_table(project):
    names = [f"model-{number}" for number in range(200)]
    source = "from typing import Literal\nNAMES = {0}\ndef chosen() -> list[Literal{0}]: ..."
    project.module(source.format(names))
    project.run("update")
    project.module(source.format([*names, "newest"]))
    text = project.run("check", code=1).stdout
    assert "gained Literal['newest'], inside list[…]" in text and "'NAMES' gained 'newest'" in text
    assert len(text) < 600


def test_markdown_is_a_changelog(released):
    released.module("""
        import warnings

        def fetch(url, timeout=5):
            warnings.warn("use get", DeprecationWarning)
        def get(url): ...
    """)
    released.run("update")
    released.run(*ACCEPT, "nobody *used* it")
    text = released.run(*GATE, "--format", "markdown").stdout
    assert re.findall("### (.*)", text) == ["Removed", "Changed", "Deprecated", "Added"]
    assert "  - accepted: nobody \\*used\\* it\n" in text


def test_success_is_one_line(released):
    released.commit()
    assert released.run(*GATE).stdout == "No change since v1.0.0.\n"


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_names_the_test_that_shows_a_change_of_behaviour(name):
    tests = ("tests/test_a.py::test_empty", "tests/test_a.py::test_none")
    finding = Finding("now-raises", Severity.BREAKING, "pkg.f", "pkg.f() raises", tests=tests)
    assert "test_empty" in render(Outcome("replay", [finding], [finding]), name)
