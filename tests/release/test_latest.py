"""Which tag `latest-tag` means, in histories that aren't one rising line."""

import pytest

from tests.support.releases import CLIENT, FETCH, GATE, change
from tests.support.version_sources import FROM_TAGS


def release(project, tag, source=FETCH + CLIENT):
    project.configure(version=tag.removeprefix("v"))
    change(project, source)
    project.commit(tag)


def baseline_of_a_break(project):
    change(project, CLIENT)
    project.commit()
    return project.report(*GATE)["old"]["version"]


@pytest.mark.parametrize("earlier", ["2023.1.0", "v5.0.0"])
def test_numbering_that_started_afresh(project, earlier):
    release(project, earlier, CLIENT)
    release(project, "v1.0.0")
    assert baseline_of_a_break(project) == "1.0.0"


def test_a_post_release(released):
    release(released, "v1.0.0.post1")
    released.configure(version="1.0.0.post2")
    assert baseline_of_a_break(released) == "1.0.0.post1"


def test_an_abandoned_pre_release_is_not_the_next_version(released):
    released.write(FROM_TAGS["scm"])
    released.commit("v2.0.0a1")
    released.commit("v1.1.0")
    assert baseline_of_a_break(released) == "1.1.0"


def test_a_candidate_here_whose_release_was_tagged_elsewhere(released):
    released.write(FROM_TAGS["scm"])
    released.commit("v2.0.0rc1")
    released.git("checkout", "-qb", "stable")
    released.commit("v2.0.0")
    released.git("checkout", "-q", "main")
    assert baseline_of_a_break(released) == "2.0.0"


def test_a_release_with_an_odd_name_is_not_passed_over(released):
    released.configure(version="2.0.0")
    released.commit("v2.0.0-final")
    released.configure(version="2.0.1")
    change(released, CLIENT)
    released.commit()
    assert 'tag-pattern = "v{version}-final"' in released.error(*GATE)


def test_a_branch_that_is_behind_has_not_removed_what_came_since(released):
    released.configure(version="1.1.0.dev0")
    released.commit()
    released.git("branch", "topic")
    release(released, "v1.1.0", FETCH + CLIENT + "def more(): ...")
    released.git("checkout", "-q", "topic")
    released.write({"README": "Hello"})
    released.commit()
    assert "at their merge base" in released.run(*GATE).stdout


def test_a_scratch_file_does_not_make_a_release_its_own_baseline(project):
    project.write({"pkg/__init__.py": FETCH + CLIENT})
    project.run("update")
    project.commit("v1.0.0")
    project.write({"pkg/__init__.py": CLIENT})
    project.run("update")
    project.commit("v1.0.1")
    project.write({"scratch.py": "print(1)"})
    assert project.report(*GATE)["old"]["version"] == "1.0.0"


def test_tags_with_other_numbers_cannot_tell_whether_a_branch_release_is_followed(library):
    library.configure('tag-pattern = "v{version}"', version="0.1.0")
    library.commit("v1.0.0")
    library.git("checkout", "-qb", "release")
    library.configure('tag-pattern = "v{version}"', version="0.2.0")
    library.commit("v1.1.0")
    library.git("checkout", "-q", "main")
    library.configure('tag-pattern = "v{version}"', version="0.3.0")
    library.commit()
    assert "`--against v1.1.0`" in library.error(*GATE)
