"""One version of the library: its API, and what live code shows beyond that."""

from __future__ import annotations

import functools
import re

from apicompat.model.insides import Insides, ModuleContents
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.resolve.view import Target, View

Release = tuple[int, ...]

_NOTHING = Insides()


def release_in(version: str) -> Release:
    """The numbers with which a version starts, if any."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    if numbers is None:
        return ()
    return tuple(map(int, numbers[0].split(".")))


class LibraryVersion:
    def __init__(self, view: View) -> None:
        self.view = view
        self._insides = dict(view.api.hints.insides)

    def insides(self, path: str) -> Insides:
        """Of the package that has this path. They are empty if it was read from goldens."""
        for package in upwards_from(path):
            if package in self._insides:
                return self._insides[package]
        return _NOTHING

    def is_live(self, path: str) -> bool:
        return self.insides(path) is not _NOTHING

    def contents(self, module: str) -> ModuleContents | None:
        return self.insides(module).modules.get(module)

    def root(self, path: str) -> str | None:
        return self.insides(path).roots.get(path)

    def names_with_root(self, root: str) -> list[str]:
        return self._by_root.get(root, [])

    @functools.cached_property
    def _by_root(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for insides in self._insides.values():
            for path, root in insides.roots.items():
                names.setdefault(root, []).append(path)
        return names

    def message(self, path: str) -> str | None:
        return self.insides(path).messages.get(path)

    def defined_at(self, path: str) -> Target | None:
        """The API's object that a private module defines."""
        if public_paths := self.names_with_root(path):
            return self.view.resolve(public_paths[0])
        return None

    def has_module(self, path: str) -> bool | None:
        if path in self.view.api.modules or self.contents(path):
            return True
        parent = parent_of(path)
        if self.contents(parent):
            return self.has_name(parent, name_of(path))
        if parent and self.has_module(parent) is False:
            return False
        return self._has_unrecorded(parent, name_of(path))

    def has_name(self, module: str, name: str) -> bool | None:
        """Whether `from module import name` works. None if that can't be told."""
        if self.view.resolve(f"{module}.{name}"):
            return True
        contents = self.contents(module)
        if contents is None:
            return self.has_module(module) and self._has_unrecorded(module, name)
        if name in contents.names:
            return True
        return False if contents.is_complete else None

    def _has_unrecorded(self, module: str, name: str) -> bool | None:
        """For a name that the goldens lack: False if they would have recorded it."""
        is_skipped = f"{module}.{name}" in self.view.api.skipped
        if module in self.view.api.modules and not name.startswith("_") and not is_skipped:
            return False
        return None
