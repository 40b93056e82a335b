"""Where the API starts: at every public module, at the top one, or at what the docs list."""

from __future__ import annotations

import sys

from ...model.paths import name_of, parent_of, upwards_from
from ...source.names import Source
from ..inputs.files import has_string
from ..request import Request
from .objects import instance_dict


class Start:
    """Whatever is reachable from there is found later, as for a private module."""

    def __init__(self, request: Request, source: Source) -> None:
        self.mode = request.public
        self._package = request.package
        self._source = source
        self._listed = {path for name in request.listed for path in upwards_from(name)}
        self._names: dict[str, set[str]] = {}  # by what holds them
        for path in self._listed:
            self._names.setdefault(parent_of(path), set()).add(name_of(path))
        self._listed_origins: set[str | None] | None = None

    def has_module(self, path: str) -> bool:
        """For a submodule that looks public."""
        if self.mode == "top-level":
            return self._is_exported(parent_of(path), name_of(path))
        return self.mode == "modules" or self.lists(path)

    def lists(self, path: str) -> bool:
        return self.mode == "listing" and path in self._listed

    def listed_in(self, module: str) -> set[str]:
        """Those of its names that are API whatever its `__all__` says."""
        return self._names.get(module, set()) - {"*"} if self.mode == "listing" else set()

    def is_whole(self, module: str) -> bool:
        return self.mode != "listing" or self.lists(f"{module}.*")

    def has_name(self, module: str, name: str) -> bool:
        """For a name that looks public. The package's own name for something listed counts."""
        if self.is_whole(module) or self.lists(f"{module}.{name}"):
            return True
        origin = self._origin(f"{module}.{name}") if module == self._package else None
        if origin is None:
            return False
        if self._listed_origins is None:
            self._listed_origins = set(map(self._origin, self._listed))
        return origin in self._listed_origins or self.is_whole(parent_of(origin))

    def _origin(self, path: str) -> str | None:
        origin = self._source.lookup(self._source.module(parent_of(path)), name_of(path))
        return origin.dotted if origin else None

    def _is_exported(self, package: str, name: str) -> bool:
        """By the source, so that it makes no difference whether the submodule imports here."""
        file = self._source.module(package)
        if file is None:
            return False
        if "__all__" in file.facts.names:
            is_quoted = has_string(file.path, name)
            listed = instance_dict(sys.modules.get(package)).get("__all__", ())
            is_named = name in listed or (is_quoted and "__all__" in file.facts.mutated)
            if not is_named or name not in file.facts.names:
                return is_named and self._source.stars.giver(file, name) is None
        bindings = file.facts.names.get(name, ())
        return any(file.imports_submodule(each, package) for each in bindings)
