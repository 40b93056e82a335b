import pytest

from tests.support.projects import Project


@pytest.fixture
def project(tmp_path):
    """An empty project whose distribution is named `pkg`."""
    return Project(tmp_path / "project")


@pytest.fixture
def library(project):
    """A project with one function and one class, and goldens that match them."""
    project.module("def fetch(url, timeout=10): ...\nclass Client:\n    def get(self): ...\n")
    project.run("update", code=0)
    return project
