"""The members that one class has of its own, whatever its bases have."""

from __future__ import annotations

import abc
import types
from collections.abc import Collection
from typing import Any, NamedTuple

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.values import NONE
from ...source.definitions import member_stub
from ...source.facts import FunctionStatement
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    Origin,
    body_of,
    defines_class,
    definition_of,
)
from ...source.statements import Declaration
from ..runtime.callables import is_descriptor, is_routine
from ..runtime.class_sources import ClassSources
from ..runtime.dunders import (
    COMPARISONS,
    CONSTRUCTORS,
    DUNDERS,
    is_injected,
    is_made_by_generator,
    is_protocol_method,
)
from ..runtime.exports import Export
from ..runtime.forms import ClassForm, form_of
from ..runtime.models import MODEL_INTERNALS
from ..runtime.objects import (
    class_dict,
    inner_function,
    instance_dict,
    is_a,
    is_abstract,
    is_class,
    is_function,
    is_public,
    is_wrapper,
    per_class,
)
from ..runtime.this_host import Variant
from .attributes import Attributes
from .described import Described, DescribedMembers
from .enums import Enums
from .fields import Fields
from .functions import Functions
from .inventory import Inventory
from .live_signatures import parameters_of
from .merging import merged

# Generators differ by version in how they write a comparison.
_COMPARISON = Signature((Parameter("self"), Parameter("other")))


class ClassBody(NamedTuple):
    defined: DescribedMembers  # on the class itself
    assigned: DescribedMembers  # on its instances only


class ClassBodies:
    def __init__(
        self,
        inventory: Inventory,
        class_sources: ClassSources,
        functions: Functions,
        attributes: Attributes,
        fields: Fields,
        enums: Enums,
    ) -> None:
        self._source = inventory.source
        self._catalogue = inventory.catalogue
        self._foreign = inventory.foreign
        self._statements = inventory.statements
        self._hosts = inventory.hosts
        self._class_sources = class_sources
        self._functions = functions
        self._attributes = attributes
        self._fields = fields
        self._enums = enums

    @per_class
    def of(self, cls: type) -> ClassBody:
        form = form_of(cls)
        definition = self._statements.find(cls)
        stub = self._class_sources.stub(cls)
        defined = self._generated_members(cls, form)
        conditional = self._hosts.members(cls, definition)
        for name, variants in conditional.items():
            is_field = name in defined and form != "enum"
            if variants and not is_field and self._is_member(cls, name, variants[0].value):
                described = [(each.when, self._variant(cls, name, each)) for each in variants]
                defined[name] = merged(described)
        for name, value in list(class_dict(cls).items()):
            if name in defined or name in conditional or not self._is_member(cls, name, value):
                continue
            if name in DUNDERS and is_made_by_generator(value):
                defined[name] = Described(Function(name, _COMPARISON), value, definition)
            else:
                defined[name] = self._member(cls, name, value, definition, stub)
        if form in ("typeddict", "pydantic"):  # their fields are all that instances have
            return ClassBody(defined, {})
        assigned = self._assigned(cls)
        if defines_class(stub):
            assigned = assigned | self._attributes.describe_assigned(stub)
        return ClassBody(defined, assigned)

    def named(self, cls: type, names: Collection[str]) -> ClassBody:
        """Those of these members that the class has, private though they are."""
        definition = self._statements.find(cls)
        stub = self._class_sources.stub(cls)
        defined = {}
        for name, value in list(class_dict(cls).items()):
            if name in names:
                defined[name] = self._member(cls, name, value, definition, stub)
        if definition is None:
            return ClassBody(defined, {})
        return ClassBody(
            defined, self._attributes.describe_assigned(definition, names.__contains__)
        )

    def _is_member(self, cls: type, name: str, value: Any) -> bool:
        if is_public(name) or name in DUNDERS:
            return _is_usual_member(name, value, form_of(cls))
        if not is_protocol_method(name):
            return False
        definition = self._statements.find(cls)
        if definition is None:  # compiled, or made by a call
            return type(value) is types.MethodDescriptorType and self._catalogue.owns(
                value.__objclass__
            )
        is_code = is_function(inner_function(value)) or is_a(value, property)
        return name in definition.binding.names and (is_code or is_wrapper(value))

    def _generated_members(self, cls: type, form: ClassForm | None) -> DescribedMembers:
        if form == "enum":
            return self._enums.describe(cls)
        return self._fields.describe(cls, form)

    @per_class
    def _assigned(self, cls: type) -> DescribedMembers:
        definition = self._statements.find(cls)
        if definition is None:
            return {}
        return self._attributes.describe_assigned(definition)

    def _member(
        self,
        cls: type,
        name: str,
        value: Any,
        class_definition: ClassDefinition | None,
        class_stub: AnyDefinition | None,
    ) -> Described:
        stub = member_stub(self._source, class_stub, name)
        if type(value) is types.FunctionType and (plain := _lone_def(class_definition, name)):
            return self._functions.describe(name, value, plain, stub, cls)  # most members are this
        return self._bound(cls, name, value, self._origin(class_definition, name), stub)

    def _variant(self, cls: type, name: str, variant: Variant) -> Described:
        _, value, origin = variant
        if foreign_name := self._foreign.of_export(Export(value, origin)):
            return Described(Attribute(name, alias_of=foreign_name), value)
        stub = member_stub(self._source, self._class_sources.stub(cls), name)
        described = self._bound(cls, name, value, origin, stub)
        member = described.member
        if form_of(cls) == "enum" and isinstance(member, Attribute) and member.kind == "value":
            return described.changed(kind="enum_member", mtype=None)
        return described

    def _bound(
        self, cls: type, name: str, value: Any, origin: Origin | None, stub: AnyDefinition | None
    ) -> Described:
        definition = definition_of(origin)
        if value is None and name in DUNDERS:  # the way to switch a protocol off
            return Described(Attribute(name, value=NONE), value, definition)
        if is_class(value):
            return Described(self._held_class(name, value), value, definition)
        if self._is_method(value, definition):
            return self._functions.describe(name, value, definition, stub, cls)
        return self._attribute(cls, name, value, origin, stub)

    def _attribute(
        self, cls: type, name: str, value: Any, origin: Origin | None, stub: AnyDefinition | None
    ) -> Described:
        if is_descriptor(value):
            definition = definition_of(origin)
            described = self._attributes.describe_descriptor(name, value, definition, stub)
        else:
            described = self._attributes.describe(name, value, origin, stub)
        if _is_untyped_slot(described):
            return self._assigned(cls).get(name, described)
        if is_a(cls, abc.ABCMeta) and is_abstract(value):
            return described.changed(is_abstract=True)
        return described

    def _held_class(self, name: str, held: type) -> Attribute:
        if path := self._catalogue.path_of(held):
            return Attribute(name, "class", alias_of=path)
        return Attribute(name, alias_of=self._foreign.of(held))

    def _is_method(self, value: Any, definition: AnyDefinition | None) -> bool:
        if is_a(value, property):
            return False
        if is_routine(value, definition, self._catalogue.owns):
            return True
        # A descriptor around a function of more than `self` can't be a property.
        wrapped = instance_dict(value).get("__wrapped__")
        return is_function(wrapped) and len(parameters_of(wrapped)) > 1

    def _origin(self, cls: ClassDefinition | None, name: str) -> Origin | None:
        if cls is None or name not in cls.binding.names:
            return None
        bindings = cls.binding.names[name]
        if all(isinstance(each, Declaration) for each in bindings):
            return Origin(name, Definition(cls.file, bindings[0]), is_certain=False)
        return self._source.resolve(body_of(cls), [name])


def _is_usual_member(name: str, value: Any, form: ClassForm | None) -> bool:
    if is_public(name):
        return form != "pydantic" or name not in MODEL_INTERNALS
    if is_injected(value):
        return False
    if form == "enum" and name in CONSTRUCTORS:
        return False  # they build the members; callers never meet them
    # What else a generator adds differs by version.
    return name in COMPARISONS or not is_made_by_generator(value)


def _lone_def(cls: ClassDefinition | None, name: str) -> AnyDefinition | None:
    """The `def` of this name, if nothing else in the class's body binds it."""
    if cls is None:
        return None
    match cls.binding.names.get(name):
        case [FunctionStatement() as function]:
            return Definition(cls.file, function)
    return None


def _is_untyped_slot(described: Described) -> bool:
    member = described.member
    return isinstance(member, Attribute) and member.kind == "instance" and not member.annotation
