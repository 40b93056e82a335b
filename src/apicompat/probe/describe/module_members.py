"""What a module exports under one name, as a member."""

from __future__ import annotations

from ...model.api import Attribute
from ...source.definitions import module_stub
from ...source.guards import UNTOLD
from ...source.scopes import definition_of
from ..runtime import protos
from ..runtime.callables import is_routine
from ..runtime.exports import Export
from ..runtime.objects import is_class, is_module, module_name
from ..runtime.publicity import VERSION
from .attributes import Attributes
from .described import Described
from .functions import Functions
from .inventory import Inventory


class ModuleMembers:
    def __init__(
        self,
        inventory: Inventory,
        functions: Functions,
        attributes: Attributes,
    ) -> None:
        self._source = inventory.source
        self._catalogue = inventory.catalogue
        self._foreign = inventory.foreign
        self._functions = functions
        self._attributes = attributes

    def describe(self, path: str, name: str, export: Export) -> Described:
        if name == VERSION:
            return Described(Attribute(name), export.value, definition_of(export.origin))
        if export.origin is UNTOLD:  # each host has another value, so only its presence counts
            described = Described(Attribute(name))
        elif attribute := self._written_elsewhere(path, name, export):
            described = Described(attribute)
        else:
            described = self._written_here(path, name, export)
        if export.deprecated:
            described = described.changed(deprecated=True)
        if export.unlisted:
            described = described.changed(unlisted=True)
        if export.implicit:
            described = described.changed(implicit_export=True)
        return described

    def _written_elsewhere(self, path: str, name: str, export: Export) -> Attribute | None:
        """For what has a golden of its own, another path, or another package."""
        value = export.value
        if foreign_name := self._foreign.of_export(export):
            return Attribute(name, alias_of=foreign_name)
        if is_module(value):
            return self._module(name, value)
        first_path = self._catalogue.aliases_of_export(export, path)[0]
        if is_class(value):
            return Attribute(name, "class", alias_of=first_path)
        if first_path != path:
            definition = export.origin.definition if export.origin else None
            if is_routine(value, definition, self._catalogue.owns):
                return Attribute(name, "function", alias_of=first_path)
            return Attribute(name, alias_of=first_path)
        return None

    def _module(self, name: str, module: object) -> Attribute:
        path = self._catalogue.path_of(module)
        if path or self._source.owns(module_name(module)):
            return Attribute(name, "module", alias_of=path)
        return Attribute(name)  # chosen at run time, from what is installed

    def _written_here(self, path: str, name: str, export: Export) -> Described:
        if protos.enum_values(export.value) is not None:
            return Described(Attribute(name, "class"), export.value)
        definition = definition_of(export.origin)
        names = list(self._catalogue.aliases_of_export(export, path))
        if export.origin and not export.origin.attributes:
            names.append(export.origin.dotted)
        stub = module_stub(self._source, names)
        if is_routine(export.value, definition, self._catalogue.owns):
            return self._functions.describe(name, export.value, definition, stub)
        return self._attributes.describe(name, export.value, export.origin, stub)
