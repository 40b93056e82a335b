"""A class as the model's `Class`."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from typing import Any

from ...model.api import Class, Member
from ...model.paths import parent_of
from ...model.types import NEVER, Type, TypeParameter
from ...source.facts import FunctionStatement
from ...source.scopes import body_of, defines_class, has_decorator
from ...source.syntax import keywords_of, parse
from ..runtime import protos
from ..runtime.class_sources import ClassSources
from ..runtime.dunders import CONSTRUCTORS
from ..runtime.forms import ClassForm, form_of, is_frozen
from ..runtime.models import model_options
from ..runtime.objects import class_attribute, class_dict, is_stdlib, module_of, mro
from ..runtime.structs import struct_options
from ..runtime.virtual_bases import find_virtual_bases
from .annotations import Annotations
from .described import DescribedMembers
from .inheritance import METACLASS, Inheritance
from .inventory import Inventory

_NOT_FOR_INSTANCES = (*CONSTRUCTORS, "__init_subclass__", "__class_getitem__")
_OPTIONS_OF_INSTANCES = ("frozen", "unhashable")


class Classes:
    """The walk chooses which of a class's members are listed, and hands them back."""

    def __init__(
        self,
        inventory: Inventory,
        class_sources: ClassSources,
        annotations: Annotations,
        inheritance: Inheritance,
        unstable_decorators: Collection[str],
    ) -> None:
        self._catalogue = catalogue = inventory.catalogue
        self._statements = inventory.statements
        self._class_sources = class_sources
        self._annotations = annotations
        self._inheritance = inheritance
        self._unstable_decorators = unstable_decorators
        self._virtual_bases = find_virtual_bases(catalogue.classes.values(), catalogue.owns)

    def members(self, cls: type) -> DescribedMembers:
        if protos.is_message(cls):  # its descriptor tells them
            return {}
        return self._inheritance.listed(cls)

    def describe(self, path: str, cls: type, members: Mapping[str, Member]) -> Class:
        if protos.is_message(cls):
            return Class(path, descriptor=protos.descriptor_of(cls))
        form = form_of(cls)
        bases = self._bases(cls)
        return Class(
            path,
            members,
            bases,
            passes_for=tuple(sorted(self._passes_for(cls).difference(bases))),
            form=form,
            options=self._options(cls, form),
            type_parameters=self._type_parameters(cls),
            match_args=_match_args(cls),
            deprecated=self._is_deprecated(cls),
            unstable=has_decorator(self._statements.find(cls), self._unstable_decorators),
            generic_in_stub=self._is_generic_in_stub(cls),
            extra_items=self._extra_items(cls) if form == "typeddict" else None,
        )

    def members_of_instance(self, cls: type) -> DescribedMembers:
        members = {}
        for name, described in self.members(cls).items():
            if name not in _NOT_FOR_INSTANCES and parent_of(name) != METACLASS:
                members[name] = described
        return members

    def describe_instance(self, path: str, cls: type, members: Mapping[str, Member]) -> Class:
        """A private class, as the users of a public instance of it see it."""
        form = form_of(cls)
        options = filter(_OPTIONS_OF_INSTANCES.__contains__, self._options(cls, form))
        return Class(path, members, self._bases(cls), form="object", options=tuple(options))

    def _bases(self, cls: type) -> tuple[str, ...]:
        ancestors = self._class_sources.ancestors(cls)
        names = [str(self._catalogue.type_name(base)) for base in ancestors]
        if all(map(self._catalogue.has, ancestors)):  # else a foreign base stands for the rest
            names.append("object")
        return tuple(names)

    def _passes_for(self, cls: type) -> set[str]:
        bases = self._virtual_bases.get(id(cls), ())
        return {str(self._catalogue.type_name(base)) for base in bases}

    def _type_parameters(self, cls: type) -> tuple[TypeParameter, ...]:
        for definition in (self._class_sources.stub(cls), self._statements.find(cls)):
            if defines_class(definition):
                return self._annotations.class_parameters(body_of(definition))
        return ()

    def _is_generic_in_stub(self, cls: type) -> bool:
        if self._class_sources.stub(cls) is None or not self._type_parameters(cls):
            return False
        return class_attribute(cls, "__class_getitem__") is None

    def _is_deprecated(self, cls: type) -> bool:
        if "__deprecated__" in class_dict(cls):
            return True
        members = self.members(cls)
        return any(members[name].member.deprecated for name in CONSTRUCTORS if name in members)

    def _options(self, cls: type, form: ClassForm | None) -> tuple[str, ...]:
        options = set(self._slot_options(cls, form))
        if form == "pydantic":
            options.update(model_options(cls))
        if form == "msgspec":
            options.update(struct_options(cls))
        if is_frozen(cls) or self._always_raises(cls, "__setattr__"):
            options.add("frozen")
        if has_decorator(self._statements.find(cls), ["final"]):
            options.add("final")
        if self._always_raises(cls, "__init_subclass__"):
            options.add("sealed")
        if self._refuses_calls(cls):
            options.add("uncallable")
        if form == "protocol" and class_attribute(cls, "_is_runtime_protocol"):
            options.add("runtime_checkable")
        if class_attribute(cls, "__hash__") is None and form != "typeddict":
            options.add("unhashable")
        return tuple(sorted(options))

    def _refuses_calls(self, cls: type) -> bool:
        if self._always_raises(type(cls), "__call__"):
            return True
        return self._always_raises(cls, "__init__") or self._always_raises(cls, "__new__")

    def _always_raises(self, cls: type, method: str) -> bool:
        owner = next((base for base in mro(cls) if method in class_dict(base)), None)
        definition = self._statements.find(owner) if owner else None
        if definition is None:
            return False
        match definition.binding.names.get(method):
            case [FunctionStatement() as function]:
                return function.body.always_raises and not function.nesting.is_conditional
        return False

    def _extra_items(self, typed_dict: type) -> Type | None:
        """From the source, since only the newest Pythons keep it in the class."""
        keywords: Mapping[Any, ast.expr]
        for cls in (typed_dict, *self._class_sources.typed_dict_ancestors(typed_dict)):
            if definition := self._statements.find(cls):
                scope = body_of(definition)
                keywords = {name: parse(text) for name, text in definition.binding.keywords.items()}
            elif creation := self._class_sources.creation(cls):
                scope, keywords = creation.definition.scope, keywords_of(creation.call)
            else:
                continue
            match keywords:
                case {"extra_items": annotation}:
                    return self._annotations.of_node(annotation, scope)
                case {"closed": ast.Constant(True)}:
                    return NEVER
        return None

    def _slot_options(self, cls: type, form: ClassForm | None) -> list[str]:
        if form in ("namedtuple", "protocol", "typeddict", "enum"):
            return []
        slots = []
        for base in filter(self._decides_slots, mro(cls)):
            names = class_dict(base)
            if "__slots__" not in names or "__dict__" in names:
                return []
            slots.append(names["__slots__"])
        if any("__weakref__" in each for each in slots):
            return ["slots", "weakref_slot"]
        return ["slots"]

    def _decides_slots(self, base: type) -> bool:
        """The standard library's classes gain `__slots__` over time, so they have no say."""
        return base is BaseException or self._catalogue.owns(base) or not is_stdlib(module_of(base))


def _match_args(cls: type) -> tuple[str, ...]:
    match_args = class_attribute(cls, "__match_args__")
    if type(match_args) is not tuple:
        return ()
    return tuple(map(str, match_args))
