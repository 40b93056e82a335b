"""Looking up the names that an API reference lists."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterable
from typing import Any

from ...model.paths import within
from ...source.facts import bindings_run
from ...source.names import Source
from .catalogue import Catalogue
from .lazy import failed_imports
from .modules import folders_of
from .objects import MISSING, instance_dict, is_class, is_module, module_name, mro, offered
from .scripts import import_unless_script
from .statements import ClassStatements
from .status import Status

_UNIMPORTABLE = object()  # what may well exist, and of which nothing more can be known


class ListedNames:
    """A listing is data: it gets no module imported but the package's own."""

    def __init__(
        self,
        package: str,
        root: object,
        source: Source,
        catalogue: Catalogue,
        statements: ClassStatements,
        status: Status,
    ) -> None:
        self._package = package
        self._root = root
        self._source = source
        self._catalogue = catalogue
        self._statements = statements
        self._status = status

    def resolve(self, names: Iterable[str]) -> dict[str, str]:
        """Those that exist, each with its public path, or "" if it has none."""
        paths = {}
        for name in names:
            value = self._look_up(name)
            if value is not MISSING:
                paths[name] = self._catalogue.path_of(value) or ""
        return paths

    def _look_up(self, name: str) -> Any:
        parts = name.split(".")
        if "__main__" in parts:
            return MISSING
        if not within(name, self._package):
            return _UNIMPORTABLE if _is_installed(parts[0], self._package) else MISSING
        path = self._package
        value = self._root
        for part in parts[self._package.count(".") + 1 :]:
            path = f"{path}.{part}"
            value = self._child(value, part, path)
            if value is MISSING or value is _UNIMPORTABLE:
                break
        return value

    def _child(self, parent: Any, name: str, path: str) -> Any:
        value = self._attribute(parent, name, path)
        if value is not MISSING:
            return value
        if is_class(parent) and self._is_on_instances(parent, name):
            return None
        if is_module(parent) and self._may_need_an_extra(parent, name):
            return _UNIMPORTABLE
        if folders_of(parent) and self._source.module(path):
            try:
                return import_unless_script(path, self._source, self._package)
            except BaseException:
                return _UNIMPORTABLE
        return MISSING

    def _attribute(self, parent: Any, name: str, path: str) -> Any:
        if is_module(parent) and not self._source.owns(module_name(parent)):
            return instance_dict(parent).get(name, MISSING)  # its `__getattr__` might import
        self._status.announce(f"reading {path}")
        try:
            return getattr(parent, name)
        except BaseException as error:
            return _UNIMPORTABLE if failed_imports(error, name) else MISSING

    def _may_need_an_extra(self, module: object, name: str) -> bool:
        """Whether its source binds the name under a condition that doesn't hold here."""
        file = self._source.module(module_name(module))
        if file is None:
            return False
        if bindings_run(file.facts, name):
            return name not in file.facts.deleted
        for star in file.facts.star_imports:
            other = self._source.module(file.absolute(star.module))
            if star.nesting.guards and (other is None or name in other.facts.names):
                return True
        return False

    def _is_on_instances(self, cls: type, name: str) -> bool:
        for definition in filter(None, map(self._statements.find, mro(cls))):
            if name in definition.binding.instance_attributes or name in definition.binding.names:
                return True
        return name in offered(cls)


def _is_installed(top_level: str, package: str) -> bool:
    """Whether it is another package. Looking for one doesn't import it."""
    if within(package, top_level):
        return False
    try:
        return importlib.util.find_spec(top_level) is not None
    except ValueError:  # it is imported already, and has no spec
        return True
