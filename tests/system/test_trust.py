"""`--no-import` judges a stranger's branch by its goldens."""

import shutil

import pytest

from tests.support.platforms import posix_only
from tests.support.releases import ACCEPT, CLIENT, GATE, change

NO_IMPORT = (*GATE, "--no-import")
REMOVED = [("name-removed", "pkg.fetch")]


@pytest.fixture
def trap(released, tmp_path):
    """A removal, in a branch in which whatever could be run leaves a mark."""
    change(released, CLIENT)
    mark = tmp_path / "ran"
    python, shell = f"open({str(mark)!r}, 'w').close()", f"#!/bin/sh\n: > '{mark}'\n"
    released.module(python)
    released.write({"setup.py": python, "bin/poetry": shell, "bin/python": shell})
    for file in released.root.glob("bin/*"):
        file.chmod(0o755)
    released.configure('python = "bin/python"\nsetup = ["setup"]\n[tool.poetry]')
    released.commit()
    yield released
    assert not mark.exists()


def test_the_goldens_are_compared_and_nothing_runs(trap):
    result = trap.run(*NO_IMPORT, code=1)
    assert "pkg.fetch" in result.stdout and "not checked against the code" in result.stdout
    assert trap.findings("diff", "v1.0.0", ".", "--no-import") == REMOVED
    trap.write({"src/pkg/unstaged.py": ""})
    assert trap.findings(*NO_IMPORT, "--hook") == REMOVED
    trap.run(*NO_IMPORT, "--release-version", "2.0.0")


def test_a_new_setting_excuses_nothing_and_an_accepted_break_passes(released):
    change(released, CLIENT)
    released.configure('exclude = ["pkg.fetch"]\nunstable = ["pkg"]')
    assert released.findings(*NO_IMPORT) == REMOVED
    released.run(*ACCEPT, "Unused")
    released.run(*NO_IMPORT)


def test_a_side_without_goldens_is_refused(trap):
    for baseline in ("pkg==1.0.0", "latest-release"):
        assert "has no goldens" in trap.error("check", "--against", baseline, "--no-import")
    assert "needs --against" in trap.error("check", "--no-import")
    shutil.rmtree(trap.root / "goldens")
    assert "no goldens" in trap.error(*NO_IMPORT)
    trap.commit("v1.0.1")
    trap.git("checkout", "v1.0.0", "--", "goldens")
    assert "v1.0.1 has no goldens" in trap.error("check", "--against", "v1.0.1", "--no-import")


@posix_only
def test_no_file_outside_the_branch_is_quoted(released, tmp_path):
    released.commit()
    for secret in (tmp_path / "token", released.root / ".git/token"):
        secret.write_text("hunter2")
        dynamic = f'[tool.setuptools.dynamic]\nversion.file = "{secret}"'
        released.write(
            {"pyproject.toml": f'[project]\nname = "pkg"\ndynamic = ["version"]\n{dynamic}'}
        )
        assert "doesn't read it" in released.error(*NO_IMPORT)
    released.configure()
    (released.root / "goldens/pkg.linked.pbtxt").symlink_to(tmp_path / "token")
    assert "doesn't read it" in released.error(*NO_IMPORT)


@posix_only
def test_a_folder_that_poses_as_a_repository_is_not_one(project, tmp_path):
    project.write({"lib/pyproject.toml": project.read("pyproject.toml"), "lib/pkg.py": CLIENT})
    project.run("update", cwd="lib")
    project.commit("v1.0.0")
    config = f'[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "touch {tmp_path}/ran"'
    project.write(
        {
            "lib/config": config,
            "lib/HEAD": "ref: refs/heads/main",
            "lib/objects/x": "",
            "lib/refs/x": "",
        }
    )
    project.commit()
    project.run(*NO_IMPORT, "--hook", cwd="lib")
    assert not (tmp_path / "ran").exists()
