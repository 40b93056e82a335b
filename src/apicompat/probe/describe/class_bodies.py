"""The members that one class has of its own, whatever its bases have."""

from __future__ import annotations

import abc
import types
from collections.abc import Collection
from typing import Any, NamedTuple

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.values import NONE
from ..runtime.callables import is_descriptor, is_routine
from ..runtime.catalogue import Catalogue
from ..runtime.class_sources import ClassSources
from ..runtime.dunders import (
    COMPARISONS,
    CONSTRUCTORS,
    DUNDERS,
    is_injected,
    is_made_by_generator,
)
from ..runtime.foreign import ForeignNames
from ..runtime.forms import ClassForm, form_of
from ..runtime.models import MODEL_INTERNALS
from ..runtime.objects import (
    class_dict,
    instance_dict,
    is_a,
    is_abstract,
    is_class,
    is_function,
    is_public,
    per_class,
)
from ..runtime.statements import ClassStatements
from ..source.facts import Declaration, FunctionStatement
from ..source.names import Source
from ..source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    Origin,
    body_of,
    defines_class,
    definition_of,
)
from ..source.stubs import member_stub
from .attributes import Attributes
from .described import Described, DescribedMembers
from .enums import Enums
from .fields import Fields
from .functions import Functions
from .live_signatures import parameters_of

# Generators differ by version in how they write a comparison.
_COMPARISON = Signature((Parameter("self"), Parameter("other")))


class ClassBody(NamedTuple):
    defined: DescribedMembers  # on the class itself
    assigned: DescribedMembers  # on its instances only


class ClassBodies:
    def __init__(
        self,
        source: Source,
        catalogue: Catalogue,
        foreign: ForeignNames,
        statements: ClassStatements,
        class_sources: ClassSources,
        functions: Functions,
        attributes: Attributes,
        fields: Fields,
        enums: Enums,
    ) -> None:
        self._source = source
        self._catalogue = catalogue
        self._foreign = foreign
        self._statements = statements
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
        for name, value in list(class_dict(cls).items()):
            if name in defined or not _is_member(name, value, form):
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
        origin = self._origin(class_definition, name)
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


def _is_member(name: object, value: Any, form: ClassForm | None) -> bool:
    if is_public(name):
        return form != "pydantic" or name not in MODEL_INTERNALS
    if name not in DUNDERS or is_injected(value):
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
