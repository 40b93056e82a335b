"""Each report format, from the command line."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

HOSTILE = "x\n::error::y\x1b[2J\x00<b>&[a](http://e.test) @all `*z*` 100%,{0}"


@pytest.fixture
def hostile(library):
    """A change whose path and message hold markup of every kind."""
    library.module(f"""
        import typing

        Row = typing.TypedDict('Row', {{{HOSTILE!r}: int}})
        def f(a={HOSTILE!r}): ...
    """)
    library.run("update")
    library.module("""
        import typing

        Row = typing.TypedDict('Row', {})
        def f(a=1, b=2): ...
    """)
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
