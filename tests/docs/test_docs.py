"""`apicompat docs`: its baseline and its settings."""

import shutil
import tomllib

import pytest

from apicompat.project.rulebook import DOCS_RULES
from tests.support.projects import REPOSITORY

UNKNOWN = "documented-parameter-unknown"
BASELINE = "apicompat-docs-baseline.toml"


def test_a_baseline_excuses_old_debts_only(project):
    project.module('''
        def f(a):
            """:param b: Gone."""
    ''')
    project.run("docs", code=1)
    project.run("docs", "--update-baseline")
    project.module('''
        # moved down

        def f(a):
            """:param b: Gone."""
    ''')
    assert project.findings("docs", code=0) == []
    project.module('''
        def f(a):
            """:param b: Gone.
            :param c: New."""
    ''')
    assert project.findings("docs") == [(UNKNOWN, "pkg.f")]
    project.module("")
    assert "no longer occur" in project.run("docs").stdout


def test_policy_and_style(project):
    project.module('''
        def bare(): ...
        def f(a):
            """:param b: Gone."""
    ''')
    project.configure("""
        docstring-style = "google"
        severity.docstring-missing = "error"
    """)
    assert project.findings("docs") == [("docstring-missing", "pkg.bare")]
    project.configure(f'severity = {{ docstring-missing = "ignore", {UNKNOWN} = "warning" }}')
    assert project.findings("docs", code=0) == [(UNKNOWN, "pkg.f")]


@pytest.fixture
def format1(project):
    """A project whose baseline was written by apicompat 0.1.0's `docs --update-baseline`."""
    shutil.copytree(REPOSITORY / "tests/fixtures/format1_docs", project.root, dirs_exist_ok=True)
    project.configure('listing = "api.rst"')
    return project


def baseline_of(project):
    document = tomllib.loads(project.read(BASELINE))
    return document["format"], [(each["path"], each["rule"]) for each in document["finding"]]


def assert_nothing_fresh_or_stale(project):
    report = project.report("docs", code=0)
    assert report["findings"] == []
    assert f"findings more in {BASELINE}" in report["summary"]
    assert "no longer occur" not in report["summary"]


def test_a_format_1_baseline_still_matches_every_rule(format1):
    version, entries = baseline_of(format1)
    assert version == 1
    assert {rule for _, rule in entries} == set(DOCS_RULES)
    assert_nothing_fresh_or_stale(format1)


def test_a_format_1_baseline_excuses_no_new_fault_at_the_same_path(format1):
    source = format1.read("src/pkg/__init__.py")
    format1.module(source.replace("Defaults to 5.", "Defaults to 6."))
    assert format1.findings("docs") == [("documented-default-wrong", "pkg.fetch")]


def test_a_format_1_baseline_is_rewritten_whole_as_format_2(format1):
    _, entries = baseline_of(format1)
    format1.run("docs", "--update-baseline")
    assert baseline_of(format1) == (2, entries)
    assert all("about" in each for each in tomllib.loads(format1.read(BASELINE))["finding"])
    assert_nothing_fresh_or_stale(format1)
