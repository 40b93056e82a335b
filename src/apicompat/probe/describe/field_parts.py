"""What every kind of class that is made of fields needs: their types, defaults and parameters."""

from __future__ import annotations

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.types import Type
from ...model.values import UNKNOWN, Value
from .aliases import Aliases
from .annotations import Annotations
from .described import Described
from .parameters import shared_parameter
from .values import Values
from .written_fields import WrittenField, WrittenFields, default_of


class FieldParts:
    def __init__(
        self, written: WrittenFields, values: Values, annotations: Annotations, aliases: Aliases
    ) -> None:
        self.written = written
        self.aliases = aliases
        self._values = values
        self._annotations = annotations

    def parameter(self, bare: Parameter, field: WrittenField | None) -> Parameter:
        """With the field's type, and its default if the parameter has one."""
        default = bare.default and self._default(field)
        return shared_parameter(bare.name, bare.kind, default, self.annotation(field))

    def annotation(self, field: WrittenField | None) -> Type | None:
        if field is None or field.annotation is None:
            return None
        return self._annotations.of_node(field.annotation, field.scope)

    def _default(self, field: WrittenField | None) -> Value:
        if field is None or (node := default_of(field)) is None:
            return UNKNOWN
        return self._values.of_node(node, field.scope, field.definition.binding.line)


def described_field(attribute: Attribute, field: WrittenField | None) -> Described:
    return Described(attribute, None, field.definition if field else None)


def constructor_taking(parameters: list[Parameter], name: str) -> Function:
    receiver = "cls" if name == "__new__" else "self"
    if any(each.name == receiver for each in parameters):
        receiver = "_" + receiver
    return Function(name, Signature((Parameter(receiver), *parameters)))
