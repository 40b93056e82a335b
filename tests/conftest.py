import pytest

from tests.rules.cases import write_side
from tests.support.projects import Project


@pytest.fixture
def project(tmp_path):
    """An empty project whose distribution is named `pkg`."""
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def first_library(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("library") / "project")
    project.module("""
        def fetch(url, timeout=10): ...
        class Client:
            def get(self): ...
    """)
    project.run("update")
    return project


@pytest.fixture
def library(project, first_library):
    """A project with one function and one class, and goldens that match them."""
    project.copy_from(first_library)
    return project


@pytest.fixture
def released(library):
    """The library, committed and tagged as v1.0.0."""
    library.commit("v1.0.0")
    return library


@pytest.fixture(scope="session")
def case_apis(tmp_path_factory):
    """The API of all the cases together, for each side."""
    apis = {}
    for side in ("old", "new", "near_miss"):
        project = Project(tmp_path_factory.mktemp("cases") / "project")
        write_side(project, side)
        apis[side] = project.api(unstable_decorators=("_beta",))
    return apis
