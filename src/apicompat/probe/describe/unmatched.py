"""Which globs of the settings match nothing in a package."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator

from ...model.api import Api
from ...model.paths import fixed_start, matcher, may_match_below, within, within_any
from ..inputs.layout import Submodule, modules_below
from ..runtime.loading import Loader
from ..runtime.modules import folders_of
from ..runtime.objects import class_dict, identifiers_in, instance_dict, module_of, mro, qualname
from .inventory import Inventory


class Paths:
    """All that a glob may fairly name, public or not. The tensorflow dialect has no inventory."""

    def __init__(self, api: Api, loader: Loader, inventory: Inventory | None) -> None:
        self._api = api
        self._loader = loader
        self._inventory = inventory

    def unmatched(self, globs: Iterable[str]) -> list[str]:
        return [glob for glob in globs if not self._is_matched(glob)]

    def _is_matched(self, glob: str) -> bool:
        matches = matcher([glob])
        unseen = [*self._loader.excluded, *self._loader.skipped]
        if any(map(matches, (*unseen, *self._api.modules, *self._api.classes))):
            return True
        if within_any(fixed_start(glob), unseen):
            return True
        for parent, names in self._namespaces(glob):
            if any(matches(f"{parent}.{name}") for name in names):
                return True
        return any(self._may_hold_match(module, glob) for module in self._files)

    def _may_hold_match(self, module: Submodule, glob: str) -> bool:
        if matcher([glob])(module.path):
            return True
        if module.path in self._loader.skipped or module.path in self._loader.excluded:
            return may_match_below(glob, module.path)
        return module.is_test and within(fixed_start(glob), module.path)

    @functools.cached_property
    def _files(self) -> list[Submodule]:
        package = self._loader.package
        return list(modules_below(package, folders_of(self._loader.modules[package])))

    def _namespaces(self, glob: str) -> Iterator[tuple[str, Iterable[str]]]:
        """Those in which the glob could match a name, each with its names."""
        for namespace in self._api.namespaces():
            if may_match_below(glob, namespace.path):
                yield namespace.path, namespace.members
        if self._inventory is None:
            return
        for path, public in self._inventory.modules.by_path.items():
            if may_match_below(glob, path):
                # The source also has the names of other platforms and other Pythons.
                written = public.file.facts.names if public.file else ()
                yield path, [*identifiers_in(instance_dict(public.module)), *written, "__main__"]
        for cls in self._inventory.catalogue.classes.values():
            for path in _spellings(cls, self._inventory):
                if may_match_below(glob, path):
                    yield path, _names_in(cls, self._inventory)


def _spellings(cls: type, inventory: Inventory) -> list[str]:
    homes = [f"{module_of(base)}.{qualname(base)}" for base in mro(cls)[:-1]]
    return [*inventory.catalogue.aliases_of(cls), *homes]


def _names_in(cls: type, inventory: Inventory) -> Iterator[str]:
    for base in filter(inventory.catalogue.owns, mro(cls)):
        yield from identifiers_in(class_dict(base))
        if definition := inventory.statements.find(base):
            yield from definition.binding.names
            yield from definition.binding.instance_attributes
