"""Classes made of fields: dataclasses, attrs, pydantic, named tuples and TypedDicts."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ...model.api import Attribute
from ...model.conditions import ALWAYS, NEVER
from ..runtime.class_sources import ClassSources
from ..runtime.forms import ClassForm, is_generated
from ..runtime.models import is_pydantic_dataclass
from ..runtime.objects import attempt, class_dict, is_public, mro
from .described import Described, DescribedMembers
from .field_parts import FieldParts, constructor_taking, described_field
from .inventory import Inventory
from .live_signatures import parameters_of
from .models import Models
from .qualifiers import qualifiers_of
from .written_fields import WrittenField


class Fields:
    def __init__(
        self,
        inventory: Inventory,
        class_sources: ClassSources,
        parts: FieldParts,
        models: Models,
    ) -> None:
        self._source = inventory.source
        self._statements = inventory.statements
        self._hosts = inventory.hosts
        self._class_sources = class_sources
        self._parts = parts
        self._models = models

    def describe(self, cls: type, form: ClassForm | None) -> DescribedMembers:
        """The fields and the generated constructor, if this very class was given them."""
        names = class_dict(cls)
        if form == "typeddict":
            return self._typed_dict(cls)
        if form == "pydantic":
            return self._models.of_model(cls)
        if form == "msgspec":
            return self._models.of_struct(cls)
        if is_pydantic_dataclass(cls):
            return self._models.of_dataclass(cls)
        if form == "namedtuple" and "_fields" in names:
            return self._record(cls, {name: name for name in names["_fields"]}, "__new__")
        if form == "attrs" and "__attrs_attrs__" in names:
            return self._attrs(cls, names["__attrs_attrs__"])
        if form == "dataclass" and "__dataclass_fields__" in names:
            return self._dataclass(cls, names["__dataclass_fields__"])
        return {}

    def _attrs(self, cls: type, fields: Iterable[Any]) -> DescribedMembers:
        by_parameter = {}
        frozen = set()
        for field in fields:
            by_parameter[attempt(field, "alias") or field.name.lstrip("_")] = field.name
            if attempt(attempt(field, "on_setattr"), "__name__") == "frozen":
                frozen.add(field.name)
        return self._record(cls, by_parameter, "__init__", frozen)

    def _dataclass(self, cls: type, fields: Mapping[str, Any]) -> DescribedMembers:
        roles = {name: field._field_type.name for name, field in fields.items()}
        by_parameter = {name: name for name, role in roles.items() if role != "_FIELD_CLASSVAR"}
        members = self._record(cls, by_parameter, "__init__")
        return {name: each for name, each in members.items() if roles.get(name) != "_FIELD_INITVAR"}

    def _record(
        self, cls: type, fields: Mapping[str, str], constructor: str, frozen: Collection[str] = ()
    ) -> DescribedMembers:
        """`fields` gives the attribute's name for each of the constructor's parameters."""
        written = self._parts.written.of(mro(cls))
        members = {}
        for name in filter(is_public, fields.values()):
            annotation = self._parts.annotation(written.get(name))
            attribute = Attribute(name, "field", annotation=annotation, read_only=name in frozen)
            members[name] = described_field(attribute, written.get(name))
        if function := _generated_function(class_dict(cls).get(constructor)):
            parameters = []
            for each in parameters_of(function)[1:]:
                name = fields.get(each.name, each.name)
                field = written.get(fields.get(each.name, ""))
                parameter = self._parts.parameter(each, field)
                if not self._parts.aliases.is_proved(cls, name, field, each.name):
                    parameter = dataclasses.replace(parameter, name=name.lstrip("_"))
                parameters.append(parameter)
            made = constructor_taking(parameters, constructor)
            members[constructor] = Described(made, None, self._statements.find(cls))
        return members

    def _typed_dict(self, cls: type) -> DescribedMembers:
        written = self._parts.written.of([cls, *self._class_sources.typed_dict_ancestors(cls)])
        required = class_dict(cls).get("__required_keys__", frozenset())
        optional = class_dict(cls).get("__optional_keys__", frozenset())
        members = {}
        for key in required | optional:
            members[key] = self._key(key, written.get(key), is_total=key in required)
        is_total = bool(class_dict(cls).get("__total__"))
        for key, field in written.items():
            when = self._hosts.when_declared(field.definition)
            if when not in (ALWAYS, NEVER):
                members[key] = self._key(key, field, is_total=is_total).changed(when=when)
        return members

    def _key(self, key: str, field: WrittenField | None, *, is_total: bool) -> Described:
        # With postponed annotations, the class itself never sees these.
        qualifiers = self._qualifiers(field)
        attribute = Attribute(
            key,
            "key",
            annotation=self._parts.annotation(field),
            required="Required" in qualifiers or (is_total and "NotRequired" not in qualifiers),
            read_only="ReadOnly" in qualifiers,
        )
        return described_field(attribute, field)

    def _qualifiers(self, field: WrittenField | None) -> set[str]:
        if field is None or field.annotation is None:
            return set()
        return qualifiers_of(self._source, field.annotation, field.scope)


def _generated_function(constructor: Any) -> Any:
    """The function that a class generator wrote, under any wrappers; None if there is none."""
    function = attempt(constructor, "__func__", constructor)
    while not is_generated(function):
        if not hasattr(function, "__wrapped__"):
            return None
        function = function.__wrapped__
    return function
