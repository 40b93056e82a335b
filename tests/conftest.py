import dataclasses
import sys

import pytest

from apicompat.system.progress import Progress
from pythons import find
from tests.rules.cases import write_side
from tests.support.indexes import Indexes, forget_settings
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


class Notes(Progress):
    def __init__(self):
        self.notes = []
        self.activities = []

    def note(self, text):
        self.notes.append(text)

    def working(self, activity):
        self.activities.append(activity)


@pytest.fixture
def progress():
    return Notes()


@pytest.fixture
def home(tmp_path, project, monkeypatch):
    """Of a user who has no settings, and is in the project's folder."""
    forget_settings(monkeypatch, tmp_path / "home")
    monkeypatch.chdir(project.root)
    return tmp_path / "home"


@pytest.fixture
def configured(project, home):
    def checkout(root=project.root, **settings):
        found = project.checkout(home / "cache/apicompat/project", **settings)
        return dataclasses.replace(found, root=root)

    return checkout


@pytest.fixture
def indexes(tmp_path, home, monkeypatch):
    """The one called `public` stands in for PyPI."""
    with Indexes(tmp_path) as server:
        monkeypatch.setenv("PIP_INDEX_URL", server.url("public"))
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def new_python():
    """One that has `sys.monitoring`."""
    if sys.version_info >= (3, 12):
        return sys.executable
    return find("3.14") or pytest.skip("needs Python 3.14")
