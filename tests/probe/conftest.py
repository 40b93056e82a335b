"""The probe's functions in this process, for packages that do no harm as they are imported."""

import importlib
import sys

import pytest

from apicompat.probe.catalogue import take_inventory
from apicompat.probe.loading.loader import Loader
from apicompat.probe.request import Request
from apicompat.probe.walk import describe_api


@pytest.fixture
def load(project, tmp_path, monkeypatch):
    """Import the project's package, and give its `Package`. Any `source` is its `__init__.py`."""

    def load(source=None, **request):
        if source is not None:
            project.module(source)
        monkeypatch.syspath_prepend(project.root / "src")
        status = str(tmp_path / "status")
        loader = Loader(Request("pkg", facts_folder=str(tmp_path), status_file=status, **request))
        loader.modules["pkg"] = importlib.import_module("pkg")
        loader.load_submodules("pkg")
        return take_inventory(loader)

    yield load
    for name in [name for name in sys.modules if name.partition(".")[0] in ("pkg", "_pkg")]:
        del sys.modules[name]


@pytest.fixture
def describe(load):
    """Like `load`, but it gives the `Api`."""
    return lambda source=None, **request: describe_api(load(source, **request))[0]
