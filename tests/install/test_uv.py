"""What is told when uv fails."""

import sys

import pytest

from apicompat.install.uv import InstallError, run_uv


def test_a_builds_log_is_not_quoted_though_a_package_is_named_build(project, tmp_path):
    backend = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    project.write({"pyproject.toml": backend, "backend.py": "raise KeyError('hunter2')"})
    words = ["pip", "install", str(project.root), "--target", str(tmp_path / "site")]
    options = ["--python", sys.executable, "--no-index", "--refresh-package", "build"]
    with pytest.raises(InstallError) as failure:
        run_uv([*words, *options], "installing", {}, [])
    assert "KeyError" in str(failure.value) and "hunter2" not in str(failure.value)
