"""Describing one member of a module or class, in the fields of `apicompat.model`."""

from __future__ import annotations

import ast
import functools
import types
from typing import Any, NamedTuple

from .constants import NotConstantError, Symbol, is_version, shorten, spell
from .facts import is_decorated
from .objects import (
    NATIVE_ROUTINES,
    attempt,
    class_attribute,
    class_dict,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_public,
    module_of,
    mro,
)
from .signatures import Shape, Signatures
from .source import Definition, Origin, parse, runtime_value
from .stubs import siblings

_DISPLAYS = {
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.JoinedStr: "str",
    ast.List: "list",
    ast.ListComp: "list",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
}
_ROUTINES = (
    *NATIVE_ROUTINES,
    types.MethodType,
    functools.partial,
    functools.partialmethod,
    functools.singledispatchmethod,
)
_PLAIN_DATA = frozenset(
    {bool, bytes, dict, float, frozenset, int, list, set, str, tuple, type(None)}
)


class Member(NamedTuple):
    data: dict[str, Any]
    value: Any = None
    definition: Definition | None = None


def attribute(name: str, kind: str, **facts: Any) -> dict[str, Any]:
    return {"name": name, "kind": kind, **{key: fact for key, fact in facts.items() if fact}}


class Members:
    def __init__(self, signatures: Signatures) -> None:
        self.signatures, self.annotations = signatures, signatures.annotations
        self.catalogue, self.source = signatures.catalogue, signatures.source
        self.constants = signatures.expressions.constants
        decorators = self.catalogue.loader.request.unstable_decorators
        self._unstable = [name.rpartition(".")[2] for name in decorators]

    def is_unstable(self, definition: Definition | None) -> bool:
        return bool(
            self._unstable and definition and is_decorated(definition.binding, *self._unstable)
        )

    def describe(
        self, name: str, value: Any, origin: Origin | None, stub: Definition | None
    ) -> Member:
        definition = origin.definition if origin and not origin.rest else None
        if self.is_routine(value, definition):
            return self.function(name, value, definition, stub)
        if alias := self._type_alias(name, value, definition):
            return alias
        return self._value(name, value, origin, stub)

    def is_routine(self, value: Any, definition: Definition | None) -> bool:
        if type(value) in _PLAIN_DATA:
            return False
        if is_function(value) or is_a(value, _ROUTINES):
            return True
        if type(value) in (staticmethod, classmethod):
            return not is_a(value.__func__, property)
        if "__wrapped__" in instance_dict(value):
            return callable(value)
        if definition and definition.binding["kind"] == "def":
            return callable(value)
        own = self.catalogue.owns(type(value))
        return own and is_function(class_attribute(type(value), "__call__"))

    def function(
        self, name: str, value: Any, definition: Definition | None, stub: Definition | None
    ) -> Member:
        shape = self._shape(value, definition, stub)
        inner = value.__func__ if type(value) in (staticmethod, classmethod) else value
        is_object = not (
            is_function(inner) or is_a(inner, _ROUTINES) or "__wrapped__" in instance_dict(inner)
        )
        if is_object or (definition and definition.binding["kind"] == "def"):
            place = definition
        else:
            place = shape.definition or definition
        facts = {
            **shape._asdict(),
            "definition": None,
            "unstable": self.is_unstable(place),
            "mtype": is_object and self.catalogue.type_name(type(inner)),
            "attributes": self._attributes(inner),
        }
        data = {key: fact for key, fact in facts.items() if fact}
        return Member({"name": name, **data}, value, place)

    def _shape(self, value: Any, definition: Definition | None, stub: Definition | None) -> Shape:
        kind = definition.binding["kind"] if definition else None
        shape = self.signatures.shape(value, definition if kind == "assign" else None)
        if stub and stub.binding["kind"] == "def":
            return self.signatures.with_stub(shape, stub)
        if definition and kind == "def" and is_decorated(siblings(definition)[-1], "overload"):
            return self.signatures.declared(definition)
        return shape

    def _attributes(self, value: Any) -> list[str]:
        """The public names on a function, or on an object whose class has no golden."""
        cls = type(value)
        names: set[str] = set()
        if is_function(value) or "__wrapped__" in instance_dict(value):
            names.update(instance_dict(value))
        if cls is not types.FunctionType and id(cls) not in self.catalogue.paths:
            for base in mro(cls):
                if self.catalogue.owns(base) or base.__name__ == "_lru_cache_wrapper":
                    names.update(class_dict(base))
                    definition = self.catalogue.definition(base)
                    names.update(definition.binding["attributes"] if definition else ())
        return sorted(name for name in names if is_public(name))

    def descriptor(
        self, name: str, value: Any, definition: Definition | None, stub: Definition | None
    ) -> Member:
        """A property, or anything else that computes an attribute."""
        cls = type(value)
        if cls is types.MemberDescriptorType:
            data = attribute(name, "instance", annotation=self.annotation(stub or definition))
            return Member(data, value, definition)
        if cls is classmethod:
            return self.descriptor(name, value.__func__, definition, stub)
        if is_a(value, property):
            getter, deletable = value.fget, value.fdel is not None
            read_only = value.fset is None and class_attribute(cls, "__set__") is property.__set__
        else:
            names = instance_dict(value)
            getter = names.get("fget") or names.get("func") or names.get("__wrapped__")
            deletable = read_only = False
            if stub and is_decorated(stub.binding, "property"):
                read_only = not any(is_decorated(each, "setter") for each in siblings(stub))
        shape = self.signatures.shape(getter) if getter is not None else Shape()
        if stub and stub.binding["kind"] == "def":
            shape = self.signatures.with_stub(shape, stub)
        returns = shape.signature.returns if shape.signature else None
        data = attribute(
            name,
            "property",
            annotation=returns or self.annotation(stub or definition),
            read_only=read_only,
            deletable=deletable,
            is_async=shape.is_async and not shape.is_generator and not shape.is_context_manager,
            deprecated=shape.deprecated,
            unstable=self.is_unstable(shape.definition),
        )
        return Member(data, value, shape.definition or definition)

    def annotation(self, definition: Definition | None) -> str | None:
        """The type declared for the name anywhere in its scope."""
        if definition is None:
            return None
        for binding in (definition.binding, *siblings(definition)):
            if "annotation" in binding:
                text = self.annotations.spell(binding["annotation"], definition.scope)
                return (
                    None
                    if text in ("Any", "ClassVar") and "Any" not in binding["annotation"]
                    else text
                )
        return None

    def _type_alias(self, name: str, value: Any, definition: Definition | None) -> Member | None:
        binding = definition.binding if definition else {}
        from_typing = module_of(type(value)) in ("typing", "typing_extensions")
        is_type = from_typing or type(value) in (types.GenericAlias, types.UnionType)
        is_type = is_type or is_a(value, types.GenericAlias)
        if not (is_type or binding.get("annotation", "").endswith("TypeAlias")):
            return None
        if type(value).__name__.lower() == "sentinel":
            return None
        if definition is None:
            return Member(attribute(name, "type_alias"), value)
        if variable := self.annotations.describe_variable(definition):
            return Member(attribute(name, "type_variable", value=variable), value, definition)
        text = self.annotations.describe_alias(definition)
        return Member(attribute(name, "type_alias", value=text), value, definition)

    def _value(
        self, name: str, value: Any, origin: Origin | None, stub: Definition | None
    ) -> Member:
        definition = origin.definition if origin and not origin.rest else None
        if name.startswith("__") or (definition and is_version(definition)):
            return Member(attribute(name, "value"), value, definition)
        text = mtype = None
        if origin:
            try:
                constant = self.constants.of(origin)
                text = shorten(spell(constant))
                mtype = (
                    self.catalogue.type_name(type(constant))
                    if type(constant) is not Symbol
                    else None
                )
            except NotConstantError:
                mtype = self._certain_type(value, definition) if origin.certain else None
        made_by_call = definition and isinstance(
            parse(definition.binding.get("expression", "0")), ast.Call
        )
        data = attribute(
            name,
            "value",
            value=text,
            mtype=mtype if text != "None" else None,
            annotation=self.annotation(stub) or self.annotation(definition),
            attributes=self._attributes(value)
            if made_by_call and origin and origin.certain
            else (),
        )
        return Member(data, value, definition)

    def _certain_type(self, value: Any, definition: Definition | None) -> str | None:
        """The value's type, where the source leaves no choice of it."""
        if definition is None:
            return None
        node = parse(definition.binding.get("expression", "..."))
        if isinstance(node, ast.Call):
            called = runtime_value(self.source, definition.scope, node.func)
            return self.catalogue.type_name(called) if called is type(value) else None
        return _DISPLAYS.get(type(node))


def binding_of(value: Any) -> str:
    """How a callable in a class's body takes its first argument."""
    if type(value) in (functools.singledispatchmethod, functools.partialmethod):
        return binding_of(value.func)
    if type(value) in (classmethod, types.ClassMethodDescriptorType):
        return "class"
    binds = class_attribute(type(value), "__get__") is not None
    if type(value) in (staticmethod, types.MethodType, functools.partial) or not binds:
        return "static"
    return "instance"


def is_abstract(value: Any) -> bool:
    if type(value) in _PLAIN_DATA or is_class(value):
        return False
    if is_a(value, (property, classmethod, staticmethod)):
        return attempt(value, "__isabstractmethod__") is True
    return instance_dict(value).get("__isabstractmethod__") is True
