"""Choosing the release to compare with, and the two versions."""

import pytest

from tests.support.projects import Project, make_wheel
from tests.support.releases import ACCEPT, CLIENT, FETCH, GATE, change
from tests.support.version_sources import FROM_TAGS

REMOVED = [("name-removed", "pkg.fetch")]


def baseline_of(project, *words, **options):
    report = project.report(*(words or GATE), **options)
    return report["old"]["version"], report["new"]["version"]


def test_a_gate_that_cannot_compare_says_how_to_fix_it(project, tmp_path):
    project.module(FETCH)
    project.run("update")
    assert "not in a git repository" in project.error(*GATE)
    project.commit("nightly")
    assert "no tags" in project.error(*GATE)
    project.commit("other-0.8")
    assert 'tag-pattern = "other-{version}"' in project.error(*GATE)
    project.commit("v0.9")
    project.commit("nightly-2")
    assert "git fetch --tags" in project.error("check", "--against", "v7")
    assert "unknown git ref" in project.error("check", "--against", "")
    clone = Project(tmp_path / "other")
    clone.git("clone", "-q", "--depth", "1", project.root.as_uri(), "shallow")
    for ref in ("v0.9", "latest-tag"):
        assert "fetch-depth: 0" in clone.error("check", "--against", ref, cwd="shallow")


def test_every_report_names_the_baseline_and_both_versions(released):
    released.configure(version="1.0.1")
    change(released, CLIENT)
    said = released.run(*GATE, code=1).stdout
    assert "Baseline: the code at v1.0.0 (the latest release); version 1.0.0, from the tag" in said
    assert "version 1.0.1, from pyproject.toml." in said
    for name in ("json", "markdown", "github", "sarif", "junit"):
        said = released.run(*GATE, "--format", name, code=1).stdout
        assert "the code at v1.0.0" in said and "pyproject.toml" in said, name


def test_the_release_being_checked_is_never_its_own_baseline(released):
    released.configure(version="0.0.0")
    released.commit("v1.1.0")
    released.commit("docs-2024.1")
    released.git("config", "column.ui", "always")
    change(released, CLIENT)
    released.commit("v1.2.0")
    released.git("tag", "20240101")
    assert "Going from 1.1.0 to 1.2.0 allows no breaks" in released.run(*GATE, code=1).stdout
    change(released, CLIENT + "def more(): ...")
    assert baseline_of(released, code=0) == ("1.2.0", "1.2.0")
    assert baseline_of(released, *GATE, "--release-version", "1.2.0") == ("1.1.0", "1.2.0")
    for variable in ("GITHUB_REF_NAME", "CI_COMMIT_TAG"):
        assert baseline_of(released, **{variable: "v1.2.0"}) == ("1.1.0", "1.2.0")


def test_only_a_release_that_is_compared_with_itself_is_told_to_name_the_one_before(library):
    def is_told(against):
        return "is the current commit" in library.run("check", "--against", against).stdout

    library.commit("v1.0.0")
    assert not is_told("v1.0.0")  # there is none before
    library.commit("v1.1.0")
    library.git("branch", "trunk")
    assert is_told("v1.1.0")
    change(library, FETCH + CLIENT + "def more(): ...")
    assert not is_told("v1.1.0") and not is_told("trunk")


def test_commits_after_a_release_candidate_are_its_version(released):
    released.write(FROM_TAGS["scm"])
    released.commit("v2.0.0rc1")
    change(released, CLIENT)
    released.commit()
    assert baseline_of(released, code=0) == ("1.0.0", "2.0.0rc1")


def test_the_tag_wins_over_a_placeholder(library):
    library.configure(version="99.0")
    library.commit("v1.4.0")
    change(library, CLIENT)
    library.commit()
    assert baseline_of(library) == ("1.4.0", "1.4.0")


def test_a_release_on_its_own_branch_is_the_baseline_of_what_follows_it(released):
    released.configure(version="2.0.0")
    released.commit()
    released.git("checkout", "-qb", "release/2.0")
    released.commit("v2.0.0")
    released.git("checkout", "-q", "main")
    released.configure(version="2.0.1")
    change(released, CLIENT)
    assert baseline_of(released) == ("2.0.0", "2.0.1")


def test_a_maintenance_branch_keeps_its_own_baseline_and_hears_of_the_later_one(released):
    change(released, FETCH + CLIENT + "def more(): ...")
    released.commit("v2.0.0")
    released.git("checkout", "-qb", "1.x", "v1.0.0")
    released.commit()
    said = released.run(*GATE).stdout
    assert "No change since v1.0.0." in said and "v2.0.0 is a later release" in said


def test_doubt_is_refused_until_a_pattern_settles_it(library):
    library.write(FROM_TAGS["scm"])
    library.commit("pkg-0.9.0")
    library.commit("v1.5.0")
    library.commit()
    assert "can't tell whether v1.5.0 is a release" in library.error(*GATE)
    settings = '[tool.apicompat]\ntag-pattern = "pkg-{version}"'
    library.write({"pyproject.toml": library.read("pyproject.toml") + settings})
    assert baseline_of(library, code=0)[0] == "0.9.0"


def test_a_branch_means_its_merge_base(released):
    released.git("branch", "topic")
    change(released, FETCH + CLIENT + "def more(): ...")
    released.commit()
    released.git("checkout", "-q", "topic")
    assert released.findings("check", "--against", "main", code=0) == []
    assert released.findings("diff", "main", ".", code=0) == []
    assert released.findings("diff", "topic", "main", code=0) == [("name-added", "pkg.more")]
    assert released.findings("diff", "main~0", ".") == [("name-removed", "pkg.more")]


def test_settings_in_a_subfolder_leave_the_version_to_the_project(project):
    settings = '[tool.apicompat]\npackages = ["pkg"]\nsearch-paths = ["../src"]'
    project.write({"tools/api.toml": settings})
    project.module(FETCH + CLIENT)
    project.run("update", "--config", "tools/api.toml")
    project.commit("v1.0.0")
    project.module(CLIENT)
    project.configure(version="2.0.0")
    project.run("update", "--config", "tools/api.toml")
    assert project.findings(*GATE, "--config", "tools/api.toml", code=0) == REMOVED


@pytest.fixture
def published(library, tmp_path):
    """Two releases on a local index, of which only the later one has `fetch`."""
    for version, source in ("0.9.0", CLIENT), ("1.0.0", FETCH + CLIENT):
        library.wheel = make_wheel(tmp_path / "index", "pkg", version, {"pkg/__init__.py": source})
    for tool in ("PIP", "UV"):
        library.environment |= {
            f"{tool}_NO_INDEX": "1",
            f"{tool}_FIND_LINKS": str(tmp_path / "index"),
        }
    change(library, CLIENT)
    return library


def test_a_wheel_or_a_release_as_the_baseline(published):
    assert published.findings("check", "--against", published.wheel) == REMOVED
    assert published.findings("check", "--against", "latest-release") == REMOVED
    published.run(*ACCEPT[:2], "pkg==1.0.0", "--reason", "intended")
    assert published.report("check", "--against", "pkg==1.0.0", code=0)["accepted"]


def test_a_shallow_clone_cannot_tell_what_a_published_release_excluded(published, tmp_path):
    published.commit("v1.0.0")
    published.configure('exclude = ["pkg.fetch"]')
    published.run("update")
    published.commit()
    published.git("clone", "-q", "--depth", "1", published.root.as_uri(), str(tmp_path / "shallow"))
    said = published.error("check", "--against", "latest-release", cwd=tmp_path / "shallow")
    assert "fetch-depth: 0" in said
