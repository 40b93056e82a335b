"""Values, type aliases, properties and instance attributes as the model's `Attribute`."""

from __future__ import annotations

import ast
import types
from collections.abc import Callable
from typing import Any

from ...model.api import Attribute
from ...model.types import ANY, Named, Type
from ...model.values import Value, abridged
from ...source.evaluation import NotConstantError, Symbol
from ...source.facts import annotation_of, call_of, expression_of, is_decorated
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
from ..expressions.annotations import (
    declared_variable,
    mentions_any,
    qualifiers_of,
    type_behind_alias,
    type_of_text,
)
from ..expressions.constants import constant_of, is_version, listed_items, value_of
from ..expressions.types import INIT_VAR
from ..objects import class_attribute, instance_dict, is_a, is_public, live_object, module_of
from ..package import Package
from .described import Described, DescribedMembers
from .functions import public_attributes
from .shapes import shape_of, with_stub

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


def describe_attribute(
    package: Package, name: str, value: Any, origin: Origin | None, stub: AnyDefinition | None
) -> Described:
    """Whatever a module or a class simply holds."""
    definition = definition_of(origin)
    if _is_type_alias(package, value, definition):
        attribute = _type_alias(package, name, definition)
    elif name.startswith("__") or (definition and is_version(package, definition)):
        attribute = Attribute(name)
    else:
        attribute = _variable(package, name, value, origin, stub)
    return Described(attribute, value, definition)


def describe_descriptor(
    package: Package,
    name: str,
    value: Any,
    definition: AnyDefinition | None,
    stub: AnyDefinition | None,
) -> Described:
    """A slot, a property, or anything else that computes an attribute."""
    if type(value) is classmethod:
        return describe_descriptor(package, name, value.__func__, definition, stub)
    if type(value) is types.MemberDescriptorType:
        slot = Attribute(name, "instance", annotation=_declared_type(package, stub or definition))
        return Described(slot, value, definition)
    shape = shape_of(package, _getter(value))
    if defines_function(stub):
        shape = with_stub(package, shape, stub)
    returns = shape.signature and shape.signature.returns
    attribute = Attribute(
        name,
        "property",
        annotation=returns or _declared_type(package, stub or definition),
        read_only=_is_read_only(value, stub),
        deletable=_is_deletable(value),
        is_async=shape.is_awaited,
        deprecated=shape.deprecated,
        unstable=has_decorator(shape.definition, package.unstable_decorators),
        deprecated_setter=_is_deprecated(package, value, "fset", "setter", stub),
        deprecated_deleter=_is_deprecated(package, value, "fdel", "deleter", stub),
    )
    return Described(attribute, value, shape.definition or definition)


def describe_assigned(
    package: Package, cls: ClassDefinition, is_wanted: Callable[[str], bool] = is_public
) -> DescribedMembers:
    """What a class's body only declares, and what its methods assign through `self`."""
    scope = body_of(cls)
    members = {}
    for name, binding in _instance_bindings(cls, is_wanted).items():
        annotation = None
        if binding.annotation:
            annotation = type_of_text(package, binding.annotation, scope)
            qualifiers = qualifiers_of(package.source, parse(binding.annotation), scope)
            if annotation == _KEYWORD_ONLY_MARKER or INIT_VAR in qualifiers:
                continue  # these only shape a dataclass's constructor
        attribute = Attribute(name, "instance", annotation=annotation)
        members[name] = Described(attribute, None, Definition(cls.file, binding))
    return members


def _is_type_alias(package: Package, value: object, definition: AnyDefinition | None) -> bool:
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
    return package.source.is_annotated_as_alias(definition.file, definition.binding)


def _type_alias(package: Package, name: str, definition: AnyDefinition | None) -> Attribute:
    if definition is None:
        return Attribute(name, "type_alias")
    if type_parameter := declared_variable(package, definition):
        return Attribute(name, "type_variable", type_parameter=type_parameter)
    aliased_type = type_behind_alias(package, definition)
    return Attribute(name, "type_alias", aliased_type=aliased_type)


def _variable(
    package: Package, name: str, value: object, origin: Origin | None, stub: AnyDefinition | None
) -> Attribute:
    definition = definition_of(origin)
    stored: Value | None = None
    mtype = None
    items: tuple[Value, ...] = ()
    attributes: tuple[str, ...] = ()
    if origin and origin.is_certain:
        try:
            whole, mtype = _constant(package, origin)
            stored, items = abridged(whole), listed_items(whole)
        except NotConstantError:
            mtype = _certain_type(package, value, definition)
        if definition and call_of(definition.binding):
            attributes = public_attributes(package, value)
    annotation = _declared_type(package, stub) or _declared_type(package, definition)
    return Attribute(name, "value", mtype, annotation, stored, attributes=attributes, items=items)


def _constant(package: Package, origin: Origin) -> tuple[Value, str | None]:
    """The value and the name of its class."""
    constant = constant_of(package, origin)
    if constant is None or isinstance(constant, Symbol):
        return value_of(constant), None
    return value_of(constant), package.type_name(type(constant))


def _certain_type(package: Package, value: object, definition: AnyDefinition | None) -> str | None:
    """The value's class, where the source leaves no choice of it."""
    if definition is None:
        return None
    node = expression_of(definition.binding)
    if not isinstance(node, ast.Call):
        return _TYPE_OF_DISPLAY.get(type(node))
    called = live_object(package.source.resolve_node(definition.scope, node.func))
    return package.type_name(called) if called is type(value) else None


def _declared_type(package: Package, definition: AnyDefinition | None) -> Type | None:
    """The type declared for the name anywhere in its scope."""
    if definition is None:
        return None
    texts = map(annotation_of, (definition.binding, *definition.siblings))
    text = next(filter(None, texts), None)
    if text is None:
        return None
    declared = type_of_text(package, text, definition.scope)
    if declared in (ANY, _BARE_CLASS_VAR):  # as a bare `Final` is: it leaves the type open
        if not mentions_any(package.source, parse(text), definition.scope):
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


def _is_deprecated(
    package: Package, descriptor: Any, slot: str, decorator: str, stub: AnyDefinition | None
) -> bool:
    """Of a property's setter or its deleter."""
    for each in stub.siblings if stub else ():
        if is_decorated(each, decorator) and is_decorated(each, "deprecated"):
            return True
    accessor = getattr(descriptor, slot) if is_a(descriptor, property) else None
    return accessor is not None and shape_of(package, accessor).deprecated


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
