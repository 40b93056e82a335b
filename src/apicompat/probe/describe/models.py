"""Classes that validate or encode their fields: pydantic's and msgspec's."""

from __future__ import annotations

from ...model.api import Attribute, Parameter, ParameterKind
from ...model.values import UNKNOWN
from ..runtime.models import ModelField, model_fields
from ..runtime.objects import class_dict, is_function, is_public, mro
from ..runtime.structs import struct_fields
from .described import Described, DescribedMembers
from .field_parts import FieldParts, constructor_taking, described_field
from .inventory import Inventory
from .live_signatures import parameters_of


class Models:
    def __init__(self, inventory: Inventory, parts: FieldParts) -> None:
        self._catalogue = inventory.catalogue
        self._statements = inventory.statements
        self._parts = parts

    def of_model(self, cls: type) -> DescribedMembers:
        members = self.of_dataclass(cls)
        if not self._takes_its_fields(cls):
            del members["__init__"]
        return members

    def of_dataclass(self, cls: type) -> DescribedMembers:
        written = self._parts.written.of(mro(cls))

        def is_proved(name: str, alias: str) -> bool:
            return self._parts.aliases.is_proved(cls, name, written.get(name), alias)

        return self._members(cls, model_fields(cls, is_proved))

    def of_struct(self, cls: type) -> DescribedMembers:
        members = self._members(cls, struct_fields(cls, self._parts.aliases.may_record))
        return {
            name: each for name, each in members.items() if is_public(name) or name == "__init__"
        }

    def _members(self, cls: type, fields: list[ModelField]) -> DescribedMembers:
        written = self._parts.written.of(mro(cls))
        members = {}
        parameters = {}
        for field in sorted(fields, key=lambda each: not each.is_positional):
            kind: ParameterKind = "positional" if field.is_positional else "keyword_only"
            bare = Parameter(field.keyword, kind, None if field.is_required else UNKNOWN)
            parameter = self._parts.parameter(bare, written.get(field.name))
            attribute = Attribute(
                field.name,
                "field",
                annotation=parameter.annotation,
                wire_names=field.wire_names,
                read_only=field.is_frozen,
                deprecated=field.is_deprecated,
            )
            if field.is_parameter:
                parameters[field.keyword] = parameter
            if field.is_attribute:
                members[field.name] = described_field(attribute, written.get(field.name))
        constructor = constructor_taking(list(parameters.values()), "__init__")
        members["__init__"] = Described(constructor, None, self._statements.find(cls))
        return members

    def _takes_its_fields(self, model: type) -> bool:
        """Unless the package gives it an `__init__` that is more than `(self, **data)`."""
        for base in filter(self._catalogue.owns, mro(model)):
            if "__init__" in class_dict(base):
                initializer = class_dict(base)["__init__"]
                if not is_function(initializer):
                    return False
                if [each.kind for each in parameters_of(initializer)[1:]] != ["var_keyword"]:
                    return False
        return True
