"""The modules that are imported so far. Nothing here imports another."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection
from typing import Any

from ...source.scopes import Origin
from .objects import MISSING, instance_dict, is_module, module_of, mro


def loaded_modules() -> dict[str, Any]:
    """A copy of `sys.modules`, which may hold any key and may change as it is read."""
    return {name: module for name, module in list(sys.modules.items()) if type(name) is str}


def loaded(dotted: str) -> Any:
    """The object of this name if it is already imported, else MISSING."""
    parts = dotted.split(".")
    for count in range(len(parts), 0, -1):
        value = sys.modules.get(".".join(parts[:count]))
        if value is not None:
            for part in parts[count:]:
                value = instance_dict(value).get(part, MISSING)
            return value
    return MISSING


def live_object(origin: Origin | None) -> Any:
    """What a name in the source stands for at run time, or MISSING."""
    if origin is None:
        return MISSING
    return loaded(origin.full_name)


def file_of(module: object) -> str | None:
    file = instance_dict(module).get("__file__")
    return file if type(file) is str else None


def files_of_class(cls: type) -> list[str]:
    """Those that define it and its bases."""
    modules = [sys.modules.get(module_of(base)) for base in mro(cls)]
    return list(filter(None, map(file_of, modules)))


def folders_of(module: object) -> list[str]:
    if not is_module(module):
        return []
    try:
        return [os.fspath(folder) for folder in instance_dict(module).get("__path__", ())]
    except Exception:
        return []


class SysModules:
    """Answers the questions that reading the source can't: see `ImportedModules`."""

    def file(self, module: str) -> str | None:
        return file_of(sys.modules.get(module))

    def folders(self, module: str) -> list[str]:
        return folders_of(sys.modules.get(module))

    def names(self, module: str) -> Collection[str]:
        return instance_dict(sys.modules.get(module))

    def listed_names(self, module: str) -> Collection[str] | None:
        listed = instance_dict(sys.modules.get(module)).get("__all__")
        return listed if type(listed) in (list, tuple) else None


class OwnModules:
    """The package's imported modules, private ones included. A lazy export may add to them."""

    def __init__(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self._modules: dict[str, Any] = {}
        self._count = 0  # of all imported modules, when the package's were picked out

    def by_name(self) -> dict[str, Any]:
        """In order of name."""
        if self._count != len(sys.modules):
            modules = loaded_modules()
            self._modules = {name: modules[name] for name in sorted(filter(self._owns, modules))}
            self._count = len(sys.modules)
        return self._modules
