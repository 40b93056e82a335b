"""Choosing the release to compare with."""

from tests.support.projects import Project
from tests.support.releases import CLIENT, FETCH, GATE, change


def test_a_gate_that_cannot_compare_says_how_to_fix_it(project, tmp_path):
    project.module(FETCH)
    assert "not in a git repository" in project.error(*GATE)
    project.commit()
    assert "no tags" in project.error(*GATE)
    project.commit("v0.9")
    project.run("update")
    project.commit()
    assert "no goldens at v0.9:goldens" in project.error(*GATE)
    assert "git fetch --tags" in project.error("check", "--against", "v7")
    assert "unknown git ref" in project.error("check", "--against", "")
    clone = Project(tmp_path / "other")
    clone.git("clone", "-q", "--depth", "1", project.root.as_uri(), "shallow")
    for ref in ("v0.9", "latest-tag"):
        assert "fetch-depth: 0" in clone.error("check", "--against", ref, cwd="shallow")


def test_latest_tag_passes_over_the_tag_being_released_and_tags_of_other_things(released):
    released.configure(version="0.0.0")
    released.commit("v1.1.0")
    released.commit("docs-2024.1")
    change(released, CLIENT)
    released.commit("v1.2.0")
    released.git("tag", "20240101")
    assert "v1.2.0 is the current commit" in released.run(*GATE).stdout
    said = released.run(*GATE, "--release-version", "1.2.0", code=1).stdout
    assert "Going from 1.1.0 to 1.2.0 allows no breaks" in said
    released.run(*GATE, code=1, GITHUB_REF_TYPE="tag", GITHUB_REF_NAME="v1.2.0")
    released.run("check", "--against", "git:v1.1.0", code=1)
