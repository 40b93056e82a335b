"""Git as it really answers, in the clones that CI services make."""

import shutil

from tests.support.platforms import posix_only
from tests.support.projects import Project
from tests.support.releases import CLIENT, FETCH, GATE, change

REMOVED = [("name-removed", "pkg.fetch")]
LOCAL = ("-c", "protocol.file.allow=always")


def clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    target = project.root.parent / "clone"
    project.git(*LOCAL, "clone", "-q", *options, project.root.as_uri(), str(target))
    cloned = Project(project.root.parent / "unused")
    cloned.root = target
    return cloned


def test_a_branch_that_only_the_remote_has(released):
    released.git("checkout", "-q", "-b", "topic")
    change(released, CLIENT)
    released.commit()
    cloned = clone(released, "--origin", "upstream")
    for name in ("main", "refs/heads/main"):
        assert cloned.findings("check", "--against", name) == REMOVED
    assert cloned.findings("diff", "main", "goldens") == REMOVED


def test_a_branch_that_was_not_fetched(released):
    released.git("checkout", "-q", "-b", "topic")
    cloned = clone(released, "--single-branch")
    error = cloned.error("check", "--against", "main")
    cloned.shell(error.split("`")[-2])
    cloned.run("check", "--against", "main")


def test_tags_of_tags_and_of_files(released):
    change(released, CLIENT)
    released.configure(version="1.0.1")
    released.commit()
    released.git("tag", "-a", "-m", "Approved", "approved")
    released.git("tag", "-a", "-m", "Release", "v1.0.1", "approved")
    released.git("tag", "v9.0.0", "HEAD:pyproject.toml")
    assert released.findings(*GATE, CI_COMMIT_TAG="v1.0.1") == REMOVED


def test_variables_for_pathspecs_change_nothing(released):
    change(released, CLIENT)  # with which the tag on HEAD is the baseline
    assert released.findings(*GATE, GIT_LITERAL_PATHSPECS="1") == REMOVED


def test_a_partial_clone_fetches_in_few_steps(library, tmp_path):
    library.write({f"src/pkg/m{number}.py": f"def f{number}(): ..." for number in range(20)})
    library.run("update")
    library.commit("v1.0.0")
    for file in library.root.glob("src/pkg/m*.py"):
        file.unlink()
    library.run("update")
    library.commit()
    cloned, log = clone(library, "--filter=blob:none"), tmp_path / "trace"
    assert len(cloned.findings(*GATE, GIT_TRACE=str(log))) == 20
    assert log.read_text().count("built-in: git fetch") < 6


def test_a_failure_of_git_is_no_answer(released):
    change(released, CLIENT)
    released.commit()
    cloned = clone(released, "--filter=tree:0")
    cloned.git("remote", "set-url", "origin", (released.root / "gone").as_uri())
    assert "`git ls-tree` failed" in cloned.error(*GATE)


def test_a_damaged_repository_is_an_error_and_a_copy_without_one_is_not(released):
    released.write({".git/index": "not an index"})
    assert "`git ls-files` failed" in released.error("check")
    shutil.move(released.root / ".git", released.root.parent / "moved")
    released.write({".git": "gitdir: ../elsewhere\n"})
    released.run("check")


def test_a_submodule_without_the_releases_commit(library, tmp_path):
    inner = Project(tmp_path / "inner")
    inner.write({"__init__.py": FETCH})
    inner.commit()
    shutil.rmtree(library.root / "goldens")
    library.commit()
    for place in ("src/pkg/contrib", "docs/theme"):
        library.git(*LOCAL, "submodule", "add", "-q", inner.root.as_uri(), place)
    library.commit("v1.0.0")
    library.run("update")
    library.commit("v1.0.1")
    inner.write({"__init__.py": CLIENT})
    inner.commit()
    library.git(*LOCAL, "submodule", "update", "--remote")
    library.run("update")
    library.commit()
    removal = ("name-removed", "pkg.contrib.fetch")
    cloned = clone(library, "--recurse-submodules", "--shallow-submodules")
    assert "src/pkg/contrib is a submodule" in cloned.error("check", "--against", "v1.0.0")
    assert removal in cloned.findings(*GATE)  # whose goldens stand in
    cloned.git(*LOCAL, "fetch", "-q", "--unshallow", cwd="src/pkg/contrib")
    assert removal in cloned.findings("check", "--against", "v1.0.0")


@posix_only
def test_links_out_of_the_project(tmp_path):
    top, project = Project(tmp_path / "top"), Project(tmp_path / "top/python")
    (top.root / "pyproject.toml").unlink()
    top.write({"common/real/__init__.py": FETCH + CLIENT})
    project.module("")
    (top.root / "common/codecs").symlink_to("real")
    (project.root / "src/pkg/codecs").symlink_to("../../../common/codecs")
    top.commit("v1.0.0")
    top.write({"common/real/__init__.py": CLIENT})
    project.run("update")
    assert project.findings(*GATE) == [("name-removed", "pkg.codecs.fetch")]

    (project.root / "src/pkg/codecs").unlink()
    (project.root / "src/pkg/codecs").symlink_to(top.root / "common/real")
    shutil.rmtree(project.root / "goldens")
    top.commit("v1.0.1")
    project.run("update")
    assert "is a link out of the repository" in project.error("check", "--against", "v1.0.1")
