import dataclasses
import sys

import pytest

from apicompat.system.progress import Progress
from pythons import find
from tests.support.indexes import Indexes, forget_settings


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
