"""Edits of a project's metadata, and of the command line behind its script."""

import sys

import pytest

import apicompat
from apicompat.sides.verdicts import compare
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("distribution")

PYPROJECT = """
[project]
name = "pkg"
version = "1.0.0"
requires-python = ">=3.10"
dependencies = ["click>=8", "attrs"]
optional-dependencies = { fast = ["ujson"], dev = ["ruff"] }
scripts = { tool = "pkg._cli:main" }
entry-points.pytest11 = { pkg = "pkg" }
"""
CLICK = """
import click

@click.group()
def cli(): ...

@cli.command()
@click.option("--port", "-p", default=80)
@click.option("--mode", type=click.Choice(["fast", "safe"]))
@click.option("--trace", is_flag=True, hidden=True)
@click.argument("folder")
def serve(**options): ...

def main():
    cli(prog_name="tool")
"""
TYPER = """
import enum
import typer

class Signal(enum.Enum):
    GENTLE = "term"
    HARD = "kill"

main = typer.Typer(add_completion=False)

@main.command()
def serve(folder: str, port: int = 80): ...

@main.command()
def stop(signal: Signal = Signal.GENTLE): ...
"""
CHOICE = """
import click

@click.command()
@click.argument("mode", type=click.Choice(["a", "b"]))
def main(mode): ...
"""
CLICK_EDITS = [
    ('"--port", "-p"', '"--port"', "command-line-narrowed", "tool serve VALUE -p VALUE"),
    ("default=80", "required=True", "command-line-narrowed", "tool serve VALUE"),
    ('"fast", "safe"', '"safe"', "command-line-narrowed", "tool serve VALUE --mode fast"),
    ("@cli.command()", "@click.command()", "command-line-narrowed", "tool serve VALUE"),
    ('@click.option("--trace", is_flag=True, hidden=True)\n', "", "command-line-undecided", None),
    ('"--port", "-p"', '"--port", "-p", "-P"', "command-line-extended", None),
]  # fmt: skip
# By name: the source of a script, before and after.
SCRIPTS = {
    **{
        f"click{number}": (CLICK, CLICK.replace(old, new))
        for number, (old, new, _, _) in enumerate(CLICK_EDITS)
    },
    "choice": (CHOICE, CHOICE.replace(', "b"', "")),
    "typed": (TYPER, TYPER.replace(", port: int = 80", "").replace('HARD = "kill"', "")),
}


def write(project, pyproject=PYPROJECT, cli=CLICK):
    project.write({"pyproject.toml": pyproject})
    project.module("")
    project.module(cli, "_cli")


def api_of(project, pyproject=PYPROJECT, cli=CLICK):
    write(project, pyproject, cli)
    return apicompat.snapshot(config=project.root / "pyproject.toml", python=sys.executable)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return api_of(Project(tmp_path_factory.mktemp("released") / "project"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (">=3.10", ">=3.11", [("warning", "requires-python-raised")]),
        (">=3.10", ">=3.9", [("compatible", "metadata-changed")]),
        ("click>=8", "Click >= 8.1", []),
        ('["ruff"]', '["ruff", "mypy"]', []),
        ("fast =", "quick =", [("breaking", "extra-removed"), ("compatible", "metadata-changed")]),
        (', dev = ["ruff"]', "", []),
        ("dev =", 'testing = ["pytest"], type_check = ["mypy"], tests-no-zope =', []),
        ("dev =", "test-client =", [("compatible", "metadata-changed")]),
        ('tool = "pkg._cli:main"', "", [("breaking", "entry-point-removed")]),
        ('pkg = "pkg"', "", [("breaking", "entry-point-removed")]),
        ('dependencies = ["click>=8", "attrs"]', 'dynamic = ["dependencies"]', [("warning", "metadata-undecided")]),
        (
            ', "attrs"]\noptional-dependencies = { fast = [',
            ']\noptional-dependencies = { fast = ["attrs", ',
            [("warning", "dependency-made-optional"), ("compatible", "metadata-changed")],
        ),
    ],
)  # fmt: skip
def test_a_change_to_the_metadata(released, project, old, new, expected):
    findings = compare(released, api_of(project, PYPROJECT.replace(old, new)))
    assert [(each.severity.value, each.rule) for each in findings] == expected


def test_metadata_that_means_the_same_needs_no_update(project):
    write(project)
    project.run("update")
    write(project, PYPROJECT.replace(">=3.10", "~= 3.10, >=3.10.0").replace("dev =", "testing ="))
    project.run("check")
    project.module("", "testing")
    assert ("metadata-changed", "pkg") in project.findings("check")


@pytest.fixture(scope="module")
def by_script(tmp_path_factory):
    """The findings about each script. They are one project's, so that one probe serves them all."""
    project = Project(tmp_path_factory.mktemp("scripts") / "project")
    pyproject = project.read("pyproject.toml") + "[project.scripts]\n"
    pyproject += "".join(f'{name} = "pkg._{name}:main"\n' for name in SCRIPTS)
    apis = []
    for side in (0, 1):
        for name, sources in SCRIPTS.items():
            project.module(sources[side], f"_{name}")
        apis.append(api_of(project, pyproject))
    findings = {name: [] for name in SCRIPTS}
    for each in compare(*apis):
        findings[each.subject.names[0].split()[0]].append(each)
    return findings


@pytest.mark.parametrize("number", range(len(CLICK_EDITS)))
def test_a_change_to_a_click_command(by_script, number):
    _, _, rule, example = CLICK_EDITS[number]
    (finding,) = by_script[f"click{number}"]
    assert finding.rule == rule
    assert finding.example == (example and example.replace("tool", f"click{number}"))


def test_an_example_has_a_required_argument_once(by_script):
    (finding,) = by_script["choice"]
    assert finding.example == "choice b"


def test_a_change_to_a_typer_command(by_script):
    examples = {each.example for each in by_script["typed"]}
    assert examples == {"typed serve VALUE --port VALUE", "typed stop --signal kill"}


def test_a_script_that_fails_to_load_is_named(project):
    write(project)
    project.run("update")
    project.module("import absent_dependency" + CLICK, "_cli")
    said = project.run("check").stderr
    assert "the script 'tool' fails to load here" in said
    assert "absent_dependency" in said


def test_a_bare_distribution_has_no_golden_and_is_compared_all_the_same(project):
    head = '[project]\nname = "pkg"\nversion = "1.0"\n'
    project.module("def main(): ...")
    project.write({"pyproject.toml": head + 'scripts.tool = "pkg:main"'})
    project.run("update", "--goldens", "old")
    project.write({"pyproject.toml": head})
    project.run("update")
    assert list(project.goldens()) == ["apicompat-manifest.toml", "pkg.pbtxt"]
    project.run("check")
    assert project.findings("diff", "old", "goldens") == [("entry-point-removed", "pkg")]
    assert project.findings("diff", "old", ".") == [("entry-point-removed", "pkg")]
