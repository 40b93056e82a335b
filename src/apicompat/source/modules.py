"""Which file holds each module of a package."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from typing import Protocol

from ..model.paths import upwards_from, within
from .facts import Facts, no_facts
from .scopes import SourceFile


class ImportedModules(Protocol):
    """What only the import can tell of a module. One that isn't imported has none of these."""

    def file(self, module: str) -> str | None: ...

    def folders(self, module: str) -> list[str]:
        """Its `__path__`."""

    def names(self, module: str) -> Collection[str]: ...

    def listed_names(self, module: str) -> Collection[str] | None:
        """Its `__all__`."""


class Modules:
    """The files of one package. It reads none itself: `load` gives the facts of a path."""

    def __init__(
        self,
        package: str,
        load: Callable[[str], Facts],
        imported: ImportedModules,
        neighbours: Collection[str],
    ) -> None:
        """`neighbours` are other distributions' modules inside the package."""
        self.imported = imported
        self._load = load
        self._root = _owning_package(package, imported)
        self._prefixes = (f"{self._root}.", f"_{self._root}.")
        self._foreign_prefixes = tuple(f"{name}." for name in neighbours)
        self._modules: dict[tuple[str, bool], SourceFile | None] = {}
        self._files: dict[str, SourceFile] = {}

    def owns(self, module: str) -> bool:
        """`_pytest` is part of `pytest`, and a mere namespace part of nothing."""
        dotted = module + "."
        return dotted.startswith(self._prefixes) and not dotted.startswith(self._foreign_prefixes)

    def module(self, name: str, prefer_stub: bool = False) -> SourceFile | None:
        """The file of one of the package's own modules."""
        key = (name, prefer_stub)
        if key not in self._modules:
            self._modules[key] = None
            if self.owns(name) and (path := self._locate(name, prefer_stub)):
                self._modules[key] = self.file(path, name)
        return self._modules[key]

    def file(self, path: str, module: str) -> SourceFile:
        if path not in self._files:
            facts = self._load(path) if path.endswith((".py", ".pyi")) else no_facts()
            self._files[path] = SourceFile(module, path, facts)
        return self._files[path]

    def files_read(self) -> list[SourceFile]:
        """Those that have been asked for so far, and that have facts."""
        return [each for each in self._files.values() if each.path.endswith((".py", ".pyi"))]

    def paths_read(self) -> list[str]:
        """Of those, the package's own Python files."""
        own = [each for each in self.files_read() if self.owns(each.module)]
        return [each.path for each in own if not each.is_stub]

    def is_typed(self, module: str) -> bool:
        """Whether it, or a package around it, has a `py.typed`."""
        folders = (each for path in upwards_from(module) for each in self.imported.folders(path))
        return any(os.path.isfile(os.path.join(folder, "py.typed")) for folder in folders)

    def _locate(self, module: str, prefer_stub: bool) -> str | None:
        imported_from = self.imported.file(module)
        stems = self._stems(module, imported_from)
        suffixes = (".pyi", ".py") if prefer_stub else (".py", ".pyi")
        for suffix in suffixes:
            for stem in stems:
                file = stem + suffix
                if os.path.isfile(file) and (imported_from or is_spelled_as_on_disk(file)):
                    return file
        folders = filter(is_spelled_as_on_disk, filter(os.path.isdir, stems))
        return imported_from or next(folders, None)

    def _stems(self, module: str, imported_from: str | None) -> list[str]:
        """Where the module's source may lie, less the suffix."""
        if imported_from is not None:
            folder, name = os.path.split(imported_from)
            return [os.path.join(folder, name.partition(".")[0])]
        if not within(module, self._root):
            return []
        below_root = module.split(".")[self._root.count(".") + 1 :]
        stems = []
        for folder in self.imported.folders(self._root):
            path = os.path.join(folder, *below_root)
            stems += [os.path.join(path, "__init__"), path]
        return stems


def is_spelled_as_on_disk(path: str) -> bool:
    """Windows and macOS find client.py under the name Client.py, though an import would not."""
    folder, name = os.path.split(path)
    if name.startswith("__init__."):
        folder, name = os.path.split(folder)
    try:
        names = os.listdir(folder or os.curdir)
    except OSError:
        return True
    return name in names or name.lower() not in map(str.lower, names)


def _owning_package(package: str, imported: ImportedModules) -> str:
    """The outermost regular package around it: namespace packages are shared with others."""
    parts = package.split(".")
    for count in range(1, len(parts)):
        name = ".".join(parts[:count])
        if imported.file(name):
            return name
    return package
