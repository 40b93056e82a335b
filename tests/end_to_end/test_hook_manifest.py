"""The manifest's hooks, run by pre-commit with the apicompat that is under test."""

import os
import sys
import sysconfig

import pytest
import yaml

from tests.support.projects import REPOSITORY

MANIFEST = REPOSITORY / ".pre-commit-hooks.yaml"
PRE_COMMIT = (sys.executable, "-m", "pre_commit")


@pytest.fixture
def project(project, tmp_path):
    project.environment["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    folders = [sysconfig.get_path("scripts"), project.environment["PATH"]]
    project.environment["PATH"] = os.pathsep.join(folders)
    return project


def test_pre_commit_accepts_the_manifest(project):
    assert not project.call(*PRE_COMMIT, "validate-manifest", MANIFEST).stdout


def test_each_hook_fails_on_a_break(released):
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(MANIFEST.read_bytes())]
    config = {"repos": [{"repo": "local", "hooks": hooks}]}
    released.write({".pre-commit-config.yaml": yaml.safe_dump(config)})
    released.module("")
    released.git("add", "-A")
    said = released.call(*PRE_COMMIT, "run", code=1).stdout
    assert said.count("...Failed") == 3 and "pkg.fetch" in said
    assert "nothing was checked" in said  # by `minimums`, since the project has no dependency
    assert "pkg.-client.pbtxt" not in released.goldens()
