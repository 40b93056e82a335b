"""Goldens that the format 1 release really wrote keep working."""

import shutil

import pytest

from tests.support.projects import REPOSITORY


def copy_release(project, fixture):
    project.configure('optional = ["pkg.backends.*"]')
    for folder in ("src", "goldens"):
        shutil.copytree(REPOSITORY / "tests/fixtures" / fixture / folder, project.root / folder)


@pytest.mark.parametrize("fixture", ["format1", "format1_additions"])
def test_unchanged_code_passes_before_and_after_the_upgrade(project, fixture):
    copy_release(project, fixture)
    project.commit("v1.0.0")
    report = project.report("check", "--against", "v1.0.0", code=0)
    assert report["findings"] == []
    assert "`apicompat update` will record more" in report["summary"]
    assert project.findings("update", code=0) == []
    assert "format = 2" in project.read("goldens/apicompat-manifest.toml")
    assert project.findings("check", "--against", "v1.0.0", code=0) == []
    assert project.findings("diff", "v1.0.0", "goldens", code=0) == []
    assert project.findings("diff", "goldens", "v1.0.0", code=0) == []


def test_a_break_is_found_before_and_after_the_upgrade(project):
    copy_release(project, "format1")
    project.commit("v1.0.0")
    project.module(project.read("src/pkg/__init__.py").replace(" = WORDS)", ")"))
    expected = [("parameter-made-required", "pkg.pick")]
    assert project.findings("check") == expected
    project.run("update")
    assert project.findings("diff", "v1.0.0", "goldens") == expected


def test_what_format_1_did_not_record_is_not_judged(project):
    copy_release(project, "format1_additions")
    project.module(project.read("src/pkg/_links.py").replace("close", "shut"), "_links")
    (project.root / "src/pkg/py.typed").unlink()
    project.run("check")
