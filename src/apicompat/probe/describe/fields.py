"""Classes made of fields: dataclasses, attrs, pydantic, named tuples and TypedDicts."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.types import Type
from ...model.values import UNKNOWN, Value
from ..runtime.catalogue import Catalogue
from ..runtime.class_sources import ClassSources
from ..runtime.forms import ClassForm, is_generated
from ..runtime.models import model_fields
from ..runtime.objects import attempt, class_dict, is_function, is_public, mro
from ..runtime.statements import ClassStatements
from ..source.names import Source
from .aliases import Aliases
from .annotations import Annotations
from .described import Described, DescribedMembers
from .live_signatures import parameters_of
from .parameters import shared_parameter
from .qualifiers import qualifiers_of
from .values import Values
from .written_fields import WrittenField, WrittenFields, default_of


class Fields:
    def __init__(
        self,
        source: Source,
        catalogue: Catalogue,
        statements: ClassStatements,
        class_sources: ClassSources,
        written_fields: WrittenFields,
        values: Values,
        annotations: Annotations,
        aliases: Aliases,
    ) -> None:
        self._source = source
        self._catalogue = catalogue
        self._statements = statements
        self._class_sources = class_sources
        self._written_fields = written_fields
        self._values = values
        self._annotations = annotations
        self._aliases = aliases

    def describe(self, cls: type, form: ClassForm | None) -> DescribedMembers:
        """The fields and the generated constructor, if this very class was given them."""
        names = class_dict(cls)
        if form == "typeddict":
            return self._typed_dict(cls)
        if form == "pydantic":
            return self._model(cls)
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
        written = self._written_fields.of(mro(cls))
        members = {}
        for name in filter(is_public, fields.values()):
            annotation = self._annotation(written.get(name))
            attribute = Attribute(name, "field", annotation=annotation, read_only=name in frozen)
            members[name] = _described(attribute, written.get(name))
        if function := _generated_function(class_dict(cls).get(constructor)):
            parameters = []
            for each in parameters_of(function)[1:]:
                name = fields.get(each.name, each.name)
                field = written.get(fields.get(each.name, ""))
                parameter = self._parameter(each, field)
                if not self._aliases.is_proved(cls, name, field, each.name):
                    parameter = dataclasses.replace(parameter, name=name.lstrip("_"))
                parameters.append(parameter)
            members[constructor] = self._constructor(cls, constructor, parameters)
        return members

    def _model(self, cls: type) -> DescribedMembers:
        written = self._written_fields.of(mro(cls))
        members = {}
        parameters = {}

        def is_proved(name: str, alias: str) -> bool:
            return self._aliases.is_proved(cls, name, written.get(name), alias)

        for field in model_fields(cls, is_proved):
            default = None if field.is_required else UNKNOWN
            bare = Parameter(field.keyword, "keyword_only", default)
            parameters[field.keyword] = self._parameter(bare, written.get(field.name))
            attribute = Attribute(
                field.name,
                "field",
                annotation=parameters[field.keyword].annotation,
                wire_names=field.other_keys,
                read_only=field.is_frozen,
                deprecated=field.is_deprecated,
            )
            members[field.name] = _described(attribute, written.get(field.name))
        if self._takes_its_fields(cls):
            members["__init__"] = self._constructor(cls, "__init__", list(parameters.values()))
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

    def _typed_dict(self, cls: type) -> DescribedMembers:
        written = self._written_fields.of([cls, *self._class_sources.typed_dict_ancestors(cls)])
        required = class_dict(cls).get("__required_keys__", frozenset())
        optional = class_dict(cls).get("__optional_keys__", frozenset())
        members = {}
        for key in required | optional:
            # With postponed annotations, the class itself never sees these.
            qualifiers = self._qualifiers(written.get(key))
            is_required_by_class = key in required and "NotRequired" not in qualifiers
            attribute = Attribute(
                key,
                "key",
                annotation=self._annotation(written.get(key)),
                required=is_required_by_class or "Required" in qualifiers,
                read_only="ReadOnly" in qualifiers,
            )
            members[key] = _described(attribute, written.get(key))
        return members

    def _constructor(self, cls: type, name: str, parameters: list[Parameter]) -> Described:
        receiver = "cls" if name == "__new__" else "self"
        if any(each.name == receiver for each in parameters):
            receiver = "_" + receiver
        signature = Signature((Parameter(receiver), *parameters))
        return Described(Function(name, signature), None, self._statements.find(cls))

    def _parameter(self, bare: Parameter, field: WrittenField | None) -> Parameter:
        """With the field's type, and its default if the parameter has one."""
        default = bare.default and self._default(field)
        return shared_parameter(bare.name, bare.kind, default, self._annotation(field))

    def _annotation(self, field: WrittenField | None) -> Type | None:
        if field is None or field.annotation is None:
            return None
        return self._annotations.of_node(field.annotation, field.scope)

    def _qualifiers(self, field: WrittenField | None) -> set[str]:
        if field is None or field.annotation is None:
            return set()
        return qualifiers_of(self._source, field.annotation, field.scope)

    def _default(self, field: WrittenField | None) -> Value:
        if field is None or (node := default_of(field)) is None:
            return UNKNOWN
        return self._values.of_node(node, field.scope, field.definition.binding.line)


def _described(attribute: Attribute, field: WrittenField | None) -> Described:
    return Described(attribute, None, field.definition if field else None)


def _generated_function(constructor: Any) -> Any:
    """The function that a class generator wrote, under any wrappers; None if there is none."""
    function = attempt(constructor, "__func__", constructor)
    while not is_generated(function):
        if not hasattr(function, "__wrapped__"):
            return None
        function = function.__wrapped__
    return function
