"""Goldens that the format 1 release really wrote keep working."""

import shutil

import pytest

from tests.support.projects import REPOSITORY


def copy_release(project, fixture):
    project.configure('optional = ["pkg.backends.*"]')
    for folder in ("src", "goldens"):
        shutil.copytree(REPOSITORY / "tests/fixtures" / fixture / folder, project.root / folder)
    shutil.copytree(project.root / "goldens", project.root / "old")


def severities(report):
    return {each["path"]: each["severity"] for each in report["findings"]}


@pytest.mark.parametrize("fixture", ["format1", "format1_additions"])
def test_unchanged_code_needs_one_update_and_nothing_is_breaking(project, fixture):
    copy_release(project, fixture)
    project.commit("v1.0.0")
    assert "def " in project.run("show").stdout
    for gate in ([], ["--against", "v1.0.0"]):
        report = project.report("check", *gate, code=1)
        assert [each["rule"] for each in report["findings"]] == ["goldens-unsettled"]
        assert "Once only, run `apicompat update`" in report["summary"]
    assert "breaking" not in severities(project.report("update", code=0)).values()
    assert "format = 2" in project.read("goldens/apicompat-manifest.toml")
    assert project.findings("check", "--against", "v1.0.0", code=0) == []
    assert project.findings("diff", "v1.0.0", "goldens", code=0) == []
    project.run("diff", "old", "goldens")
    project.run("diff", "goldens", "old")


def test_goldens_that_can_vouch_for_the_code_pass(project):
    project.module("def f(a): ...")
    project.run("update")
    manifest = "goldens/apicompat-manifest.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1" / manifest, project.root / manifest)
    project.write({"src/pkg/py.typed": ""})  # which format 1 has no field for
    assert "`apicompat update` will record more" in project.run("check").stdout


def test_a_break_is_found_before_and_after_the_upgrade(project):
    copy_release(project, "format1")
    project.commit("v1.0.0")
    project.module(project.read("src/pkg/__init__.py").replace(" = WORDS)", ")"))
    expected = ("parameter-made-required", "pkg.pick")
    assert project.findings("check") == [("goldens-unsettled", "pkg")]
    assert expected in project.findings("check", "--against", "v1.0.0")
    project.run("update")
    assert project.findings("diff", "v1.0.0", "goldens") == [expected]
    assert severities(project.report("diff", "old", "goldens"))["pkg.pick"] == "breaking"


def test_no_removal_is_hidden_between_the_formats(project):
    project.module("""
        from json import JSONDecodeError as JSONDecodeError
        def fetch(url): ...
        class Bag:
            def __len__(self): return 0
    """)
    project.run("update", "--goldens", "old")
    manifest = "apicompat-manifest.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1/goldens" / manifest, project.root / "old")
    project.module("class Bag: ...")
    project.run("update")
    assert severities(project.report("diff", "old", "goldens")) == {
        "pkg.fetch": "breaking",
        "pkg.Bag.__len__": "warning",
        "pkg.JSONDecodeError": "warning",
    }
