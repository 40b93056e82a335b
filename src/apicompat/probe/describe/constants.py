"""The values that the source proves names and expressions to have."""

from __future__ import annotations

import ast
import enum
from collections.abc import Mapping
from typing import Any

from ...source.evaluation import Evaluator, NotConstantError, Symbol
from ...source.facts import expression_of
from ...source.scopes import AnyDefinition, Origin, Scope, body_of, defines_class, defines_function
from ..runtime.modules import loaded
from ..runtime.objects import MISSING, class_dict, is_a, is_class, is_function, top_level
from .inventory import Inventory
from .versions import has_version_name, repeats_a_version


class Constants:
    """Its methods raise NotConstantError unless the source proves the value."""

    def __init__(self, inventory: Inventory) -> None:
        self._source = inventory.source
        self._catalogue = inventory.catalogue
        self._assigned: dict[int, Any] = {}  # by the binding's id; MISSING if it is not constant

    def evaluate(
        self, node: ast.expr, scope: Scope, line: int = 0, given: Mapping[str, Any] | None = None
    ) -> Any:
        """The value of an expression on a line. `given` overrides what the source says of names."""
        if isinstance(node, ast.Constant):
            return node.value

        def value_of_name(parts: list[str]) -> Any:
            if given and parts[0] in given:
                return given[".".join(parts)]
            return self.of(self._source.resolve(scope, parts, before=line))

        def full_name(parts: list[str]) -> str:
            return self._source.resolve(scope, parts, before=line).dotted

        return Evaluator(value_of_name, full_name).evaluate(node)

    def of(self, origin: Origin) -> Any:
        """The value of a name."""
        definition = origin.definition
        if not origin.is_certain:
            raise NotConstantError
        if definition is None or defines_function(definition) or defines_class(definition):
            if origin.attributes:
                return self._class_attribute(origin)
            return self._symbol(origin)
        if origin.attributes or self.is_version(definition):
            raise NotConstantError
        return self._assigned_value(definition)

    def is_version(self, definition: AnyDefinition) -> bool:
        """Whether it changes with every release, and so is stored by presence only."""
        return has_version_name(definition) or repeats_a_version(definition)

    def _assigned_value(self, definition: AnyDefinition) -> Any:
        binding = definition.binding
        if id(binding) not in self._assigned:
            self._assigned[id(binding)] = MISSING  # stays if it fails, and ends a cycle
            if node := expression_of(binding):
                self._assigned[id(binding)] = self.evaluate(node, definition.scope, binding.line)
        if self._assigned[id(binding)] is MISSING:
            raise NotConstantError
        return self._assigned[id(binding)]

    def _symbol(self, origin: Origin) -> Symbol:
        value = loaded(origin.dotted)
        path = self._catalogue.path_of_origin(origin)
        if path and (is_class(value) or is_function(value)):
            return Symbol(path)
        if top_level(origin.dotted) == "builtins" and callable(value):
            return Symbol(origin.dotted.removeprefix("builtins."))
        raise NotConstantError

    def _class_attribute(self, origin: Origin) -> Any:
        cls = loaded(origin.dotted)
        if is_a(cls, enum.EnumMeta):
            return self._enum_member(cls, origin)
        definition = origin.definition
        if not defines_class(definition) or origin.attributes[0] not in definition.binding.names:
            raise NotConstantError
        if definition.binding.decorators:  # in a dataclass it may be a field
            raise NotConstantError
        return self.of(self._source.resolve(body_of(definition), origin.attributes))

    def _enum_member(self, cls: type, origin: Origin) -> Symbol:
        path = self._catalogue.path_of_origin(origin)
        if path and len(origin.attributes) == 1 and origin.name in class_dict(cls)["_member_map_"]:
            return Symbol(f"{path}.{origin.name}")
        raise NotConstantError
