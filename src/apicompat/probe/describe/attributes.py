"""Values, type aliases, properties and instance attributes as the model's `Attribute`."""

from __future__ import annotations

import ast
import types
from collections.abc import Callable, Collection
from typing import Any

from ...model.api import Attribute
from ...model.types import ANY, Named, Type
from ...model.values import Value, abridged
from ...source.evaluation import NotConstantError, Symbol
from ...source.facts import annotation_of, call_of, expression_of, is_decorated
from ...source.names import Source
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    Origin,
    body_of,
    defines_function,
    definition_of,
    has_decorator,
)
from ...source.statements import Assignment, Declaration
from ...source.syntax import parse
from ..runtime.catalogue import Catalogue
from ..runtime.instances import public_attributes
from ..runtime.modules import live_object
from ..runtime.objects import class_attribute, instance_dict, is_a, is_public, module_of
from ..runtime.statements import ClassStatements
from .annotations import Annotations
from .constants import Constants
from .described import Described, DescribedMembers
from .literals import listed_items, value_of
from .qualifiers import INIT_VAR, mentions_any, qualifiers_of
from .shapes import Shapes

_TYPE_OF_DISPLAY: dict[type, str] = {
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.JoinedStr: "str",
    ast.List: "list",
    ast.ListComp: "list",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
}
_BARE_CLASS_VAR = Named("ClassVar")
_KEYWORD_ONLY_MARKER = Named("dataclasses.KW_ONLY")


class Attributes:
    def __init__(
        self,
        source: Source,
        catalogue: Catalogue,
        statements: ClassStatements,
        constants: Constants,
        annotations: Annotations,
        shapes: Shapes,
        unstable_decorators: Collection[str],
    ) -> None:
        self._source = source
        self._catalogue = catalogue
        self._statements = statements
        self._constants = constants
        self._annotations = annotations
        self._shapes = shapes
        self._unstable_decorators = unstable_decorators

    def describe(
        self, name: str, value: Any, origin: Origin | None, stub: AnyDefinition | None
    ) -> Described:
        """Whatever a module or a class simply holds."""
        definition = definition_of(origin)
        if self._is_type_alias(value, definition):
            attribute = self._type_alias(name, definition)
        elif name.startswith("__") or (definition and self._constants.is_version(definition)):
            attribute = Attribute(name)
        else:
            attribute = self._variable(name, value, origin, stub)
        return Described(attribute, value, definition)

    def describe_descriptor(
        self, name: str, value: Any, definition: AnyDefinition | None, stub: AnyDefinition | None
    ) -> Described:
        """A slot, a property, or anything else that computes an attribute."""
        if type(value) is classmethod:
            return self.describe_descriptor(name, value.__func__, definition, stub)
        if type(value) is types.MemberDescriptorType:
            slot = Attribute(name, "instance", annotation=self._declared_type(stub or definition))
            return Described(slot, value, definition)
        shape = self._shapes.of(_getter(value))
        if defines_function(stub):
            shape = self._shapes.with_stub(shape, stub)
        returns = shape.signature and shape.signature.returns
        attribute = Attribute(
            name,
            "property",
            annotation=returns or self._declared_type(stub or definition),
            read_only=_is_read_only(value, stub),
            deletable=_is_deletable(value),
            is_async=shape.is_awaited,
            deprecated=shape.deprecated,
            unstable=has_decorator(shape.definition, self._unstable_decorators),
        )
        return Described(attribute, value, shape.definition or definition)

    def describe_assigned(
        self, cls: ClassDefinition, is_wanted: Callable[[str], bool] = is_public
    ) -> DescribedMembers:
        """What a class's body only declares, and what its methods assign through `self`."""
        scope = body_of(cls)
        members = {}
        for name, binding in _instance_bindings(cls, is_wanted).items():
            annotation = None
            if binding.annotation:
                annotation = self._annotations.of_text(binding.annotation, scope)
                qualifiers = qualifiers_of(self._source, parse(binding.annotation), scope)
                if annotation == _KEYWORD_ONLY_MARKER or INIT_VAR in qualifiers:
                    continue  # these only shape a dataclass's constructor
            attribute = Attribute(name, "instance", annotation=annotation)
            members[name] = Described(attribute, None, Definition(cls.file, binding))
        return members

    def _is_type_alias(self, value: object, definition: AnyDefinition | None) -> bool:
        """Or a type variable."""
        cls = type(value)
        if cls.__name__.lower() == "sentinel":  # typing_extensions has one, and it is a value
            return False
        if module_of(cls) in ("typing", "typing_extensions"):
            return True
        if is_a(value, (types.GenericAlias, types.UnionType)):
            return True
        if definition is None:
            return False
        return self._source.is_annotated_as_alias(definition.file, definition.binding)

    def _type_alias(self, name: str, definition: AnyDefinition | None) -> Attribute:
        if definition is None:
            return Attribute(name, "type_alias")
        if type_parameter := self._annotations.type_variable(definition):
            return Attribute(name, "type_variable", type_parameter=type_parameter)
        aliased_type = self._annotations.aliased_type(definition)
        return Attribute(name, "type_alias", aliased_type=aliased_type)

    def _variable(
        self, name: str, value: object, origin: Origin | None, stub: AnyDefinition | None
    ) -> Attribute:
        definition = definition_of(origin)
        stored: Value | None = None
        mtype = None
        items: tuple[Value, ...] = ()
        attributes: tuple[str, ...] = ()
        if origin and origin.is_certain:
            try:
                whole, mtype = self._constant(origin)
                stored, items = abridged(whole), listed_items(whole)
            except NotConstantError:
                mtype = self._certain_type(value, definition)
            if definition and call_of(definition.binding):
                attributes = public_attributes(value, self._catalogue, self._statements)
        annotation = self._declared_type(stub) or self._declared_type(definition)
        return Attribute(
            name, "value", mtype, annotation, stored, attributes=attributes, items=items
        )

    def _constant(self, origin: Origin) -> tuple[Value, str | None]:
        """The value and the name of its class."""
        constant = self._constants.of(origin)
        if constant is None or isinstance(constant, Symbol):
            return value_of(constant), None
        return value_of(constant), self._catalogue.type_name(type(constant))

    def _certain_type(self, value: object, definition: AnyDefinition | None) -> str | None:
        """The value's class, where the source leaves no choice of it."""
        if definition is None:
            return None
        node = expression_of(definition.binding)
        if not isinstance(node, ast.Call):
            return _TYPE_OF_DISPLAY.get(type(node))
        called = live_object(self._source.resolve_node(definition.scope, node.func))
        return self._catalogue.type_name(called) if called is type(value) else None

    def _declared_type(self, definition: AnyDefinition | None) -> Type | None:
        """The type declared for the name anywhere in its scope."""
        if definition is None:
            return None
        texts = map(annotation_of, (definition.binding, *definition.siblings))
        text = next(filter(None, texts), None)
        if text is None:
            return None
        declared = self._annotations.of_text(text, definition.scope)
        if declared in (ANY, _BARE_CLASS_VAR):  # as a bare `Final` is: it leaves the type open
            if not mentions_any(self._source, parse(text), definition.scope):
                return None
        return declared


def _getter(descriptor: Any) -> Any:
    if is_a(descriptor, property):
        return descriptor.fget
    names = instance_dict(descriptor)
    return names.get("fget") or names.get("func") or names.get("__wrapped__")


def _is_read_only(descriptor: Any, stub: AnyDefinition | None) -> bool:
    if is_a(descriptor, property):
        has_own_setter = class_attribute(type(descriptor), "__set__") is not property.__set__
        return descriptor.fset is None and not has_own_setter
    if stub is None or not is_decorated(stub.binding, "property"):
        return False
    return not any(is_decorated(each, "setter") for each in stub.siblings)


def _is_deletable(descriptor: Any) -> bool:
    return is_a(descriptor, property) and descriptor.fdel is not None


def _instance_bindings(
    cls: ClassDefinition, is_wanted: Callable[[str], bool]
) -> dict[str, Assignment | Declaration]:
    bindings: dict[str, Assignment | Declaration] = dict(cls.binding.instance_attributes)
    for name, (first, *_) in cls.binding.names.items():
        if isinstance(first, Declaration) and not first.nesting.is_typing_only:
            bindings[name] = first
    return {name: binding for name, binding in bindings.items() if is_wanted(name)}
