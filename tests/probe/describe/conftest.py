import importlib.util
import sys
import textwrap

import pytest

from apicompat.probe.describe.annotations import Annotations
from apicompat.probe.describe.constants import Constants
from apicompat.probe.describe.inventory import take_inventory
from apicompat.probe.describe.type_variables import TypeVariables
from apicompat.probe.describe.types import Types
from apicompat.probe.describe.values import Values
from apicompat.probe.inputs.fact_cache import FactCache
from apicompat.probe.request import Request
from apicompat.probe.runtime.loading import Loader
from apicompat.probe.runtime.status import Status
from apicompat.source.scopes import Scope


class Parts:
    """The parts that build values and types, for the one-file package `lib`."""

    def __init__(self, module, folder):
        status = Status(str(folder / "status"))
        cache = FactCache(str(folder))
        loader = Loader(Request("lib"), cache, status)
        loader.modules["lib"] = module
        inventory = take_inventory(loader, cache, status)
        self.source = inventory.source
        self.scope = Scope(inventory.source.module("lib"))
        self.constants = Constants(inventory)
        self.values = Values(inventory.source, inventory.catalogue, self.constants)
        variables = TypeVariables(inventory.source)
        types = Types(inventory, self.values, variables)
        self.annotations = Annotations(types, variables)

    def origin(self, name):
        return self.source.resolve(self.scope, name.split("."))


@pytest.fixture
def load(tmp_path):
    """Import the source in this process, and give the `Parts` for it."""

    def load(source):
        (tmp_path / "lib.py").write_text(textwrap.dedent(source), encoding="utf-8")
        spec = importlib.util.spec_from_file_location("lib", tmp_path / "lib.py")
        module = sys.modules["lib"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return Parts(module, tmp_path)

    yield load
    sys.modules.pop("lib", None)
