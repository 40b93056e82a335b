"""A class as the model's `Class`. It lists only what it adds to or changes in its public bases."""

from __future__ import annotations

import abc
import ast
import dataclasses
from collections.abc import Mapping
from typing import Any

from ...model.api import Class, Function, Member, is_annotated
from ...model.paths import parent_of
from ...model.types import NEVER, Type, TypeParameter
from ...source.bodies import Body
from ...source.scopes import body_of, defines_class, defines_function, has_decorator, lone_def
from ...source.syntax import keywords_of, parse
from ..expressions.annotations import class_parameters, type_of_node
from ..forms import ClassForm, descriptor_of, form_of, is_message, options_of_form
from ..members.described import Described, DescribedMembers, over
from ..members.parameters import is_open_ended
from ..members.signatures import declared_signature
from ..objects import (
    CONSTRUCTORS,
    abstract_names,
    by_identity,
    class_attribute,
    class_dict,
    definer_of,
    inherits,
    inner_function,
    is_a,
    is_abstract,
    is_public,
    is_stdlib,
    module_of,
    mro,
)
from ..package import Package
from .bases import creation_of, passes_for, public_ancestors, stub_of_class, typed_dict_ancestors
from .class_bodies import class_body, included_members, refusing_methods

_NOT_FOR_INSTANCES = (*CONSTRUCTORS, "__init_subclass__", "__class_getitem__")
_OPTIONS_OF_INSTANCES = ("frozen", "unhashable")

_METACLASS = "__class__"  # a dunder of the metaclass is listed as `__class__.__len__`
_WITH_ONE_SIGNATURE = ("__bool__", "__contains__", "__len__")


@by_identity
def members_of_class(package: Package, cls: type) -> DescribedMembers:
    """Those members that a reader of the bases' goldens would not already expect."""
    if is_message(cls):  # its descriptor tells them
        return {}
    inherited = _inherited(package, cls)
    listed = {}
    for name, described in _complete(package, cls).items():
        expected = inherited.get(name)
        if expected is described:  # most are, and comparing them in full is slow
            continue
        if not expected and _is_bookkeeping(described):
            continue
        if not expected and (base := _standard_definer(cls, described)):
            if not package.owns(base):
                continue
            # A compiled class is in `builtins` unless it names its module.
            described = described._replace(is_restated=True)
        if expected is None or not described.is_like(expected):
            listed[name] = described
    return listed


def _inherited(package: Package, cls: type) -> DescribedMembers:
    inherited: DescribedMembers = {}
    for base in reversed(public_ancestors(package, cls)):
        if package.has_golden(base):
            inherited.update(members_of_class(package, base))
    return inherited


def describe_class(package: Package, path: str, cls: type, members: Mapping[str, Member]) -> Class:
    if is_message(cls):
        return Class(path, descriptor=descriptor_of(cls))
    form = form_of(cls)
    bases = _bases(package, cls)
    refusals = _refusals(package, cls)
    served = {name for body in refusals.values() for name in body.served_names}
    return Class(
        path,
        members,
        bases,
        passes_for=tuple(sorted(passes_for(package, cls).difference(bases))),
        form=form,
        options=_options(package, cls, form),
        type_parameters=_type_parameters(package, cls),
        match_args=_match_args(cls),
        deprecated=_is_deprecated(package, cls),
        unstable=has_decorator(package.statements.find(cls), package.unstable_decorators),
        generic_in_stub=_is_generic_in_stub(package, cls),
        extra_items=_extra_items(package, cls) if form == "typeddict" else None,
        implemented_members=_implemented_members(package, cls),
        refused_methods=tuple(sorted(refusals)),
        served_names=tuple(sorted(filter(is_public, served))),
    )


def members_of_instance(package: Package, cls: type) -> DescribedMembers:
    members = {}
    for name, described in members_of_class(package, cls).items():
        if name not in _NOT_FOR_INSTANCES and parent_of(name) != _METACLASS:
            members[name] = described
    return members


def describe_instance(
    package: Package, path: str, cls: type, members: Mapping[str, Member]
) -> Class:
    """A private class, as the users of a public instance of it see it."""
    form = form_of(cls)
    options = filter(_OPTIONS_OF_INSTANCES.__contains__, _options(package, cls, form))
    return Class(path, members, _bases(package, cls), form="object", options=tuple(options))


def _bases(package: Package, cls: type) -> tuple[str, ...]:
    ancestors = public_ancestors(package, cls)
    names = [str(package.type_name(base)) for base in ancestors]
    if all(map(package.has_golden, ancestors)):  # else a foreign base stands for the rest
        names.append("object")
    return tuple(names)


def _type_parameters(package: Package, cls: type) -> tuple[TypeParameter, ...]:
    for definition in (stub_of_class(package, cls), package.statements.find(cls)):
        if defines_class(definition):
            return class_parameters(package, body_of(definition))
    return ()


def _is_generic_in_stub(package: Package, cls: type) -> bool:
    if stub_of_class(package, cls) is None or not _type_parameters(package, cls):
        return False
    return class_attribute(cls, "__class_getitem__") is None


def _is_deprecated(package: Package, cls: type) -> bool:
    if "__deprecated__" in class_dict(cls):
        return True
    members = members_of_class(package, cls)
    return any(members[name].member.deprecated for name in CONSTRUCTORS if name in members)


def _options(package: Package, cls: type, form: ClassForm | None) -> tuple[str, ...]:
    options = options_of_form(cls).union(_slot_options(package, cls, form))
    if _always_raises(package, cls, "__setattr__"):
        options.add("frozen")
    if has_decorator(package.statements.find(cls), ["final"]):
        options.add("final")
    if _always_raises(package, cls, "__init_subclass__"):
        options.add("sealed")
    if _refuses_calls(package, cls):
        options.add("uncallable")
    if class_attribute(cls, "__hash__") is None and form != "typeddict":
        options.add("unhashable")
    return tuple(sorted(options))


def _refuses_calls(package: Package, cls: type) -> bool:
    if _always_raises(package, type(cls), "__call__"):
        return True
    return _always_raises(package, cls, "__init__") or _always_raises(package, cls, "__new__")


def _always_raises(package: Package, cls: type, name: str) -> bool:
    owner = definer_of(cls, name)
    method = lone_def(package.statements.find(owner), name) if owner else None
    if method is None or method.binding.nesting.is_conditional:
        return False
    return method.binding.body.always_raises


def _refusals(package: Package, cls: type) -> dict[str, Body]:
    """The special methods that only raise what Python would raise without them."""
    refusals = {}
    for base in package.own_bases(cls):
        for name, body in refusing_methods(package, base).items():
            if definer_of(cls, name) is base:
                refusals[name] = body
    return refusals


def _implemented_members(package: Package, cls: type) -> tuple[str, ...]:
    """Those that goldens show as abstract, in the class or in a base, though it has them."""
    if not is_a(cls, abc.ABCMeta):
        return ()
    shown = _inherited(package, cls) | members_of_class(package, cls)
    abstract = {name for name, described in shown.items() if described.member.is_abstract}
    abstract -= {*abstract_names(cls), *CONSTRUCTORS}
    return tuple(sorted(name for name in abstract if _has(cls, name)))


def _has(cls: type, name: str) -> bool:
    return definer_of(cls, name) is not None and not is_abstract(class_attribute(cls, name))


def _extra_items(package: Package, typed_dict: type) -> Type | None:
    """From the source, since only the newest Pythons keep it in the class."""
    keywords: Mapping[Any, ast.expr]
    for cls in (typed_dict, *typed_dict_ancestors(package, typed_dict)):
        if definition := package.statements.find(cls):
            scope = body_of(definition)
            keywords = {name: parse(text) for name, text in definition.binding.keywords.items()}
        elif creation := creation_of(package, cls):
            scope, keywords = creation.definition.scope, keywords_of(creation.call)
        else:
            continue
        match keywords:
            case {"extra_items": annotation}:
                return type_of_node(package, annotation, scope)
            case {"closed": ast.Constant(True)}:
                return NEVER
    return None


def _slot_options(package: Package, cls: type, form: ClassForm | None) -> list[str]:
    if form in ("namedtuple", "protocol", "typeddict", "enum"):
        return []
    slots = []
    for base in mro(cls):
        if not _decides_slots(package, base):
            continue
        names = class_dict(base)
        if "__slots__" not in names or "__dict__" in names:
            return []
        slots.append(names["__slots__"])
    if any("__weakref__" in each for each in slots):
        return ["slots", "weakref_slot"]
    return ["slots"]


def _decides_slots(package: Package, base: type) -> bool:
    """The standard library's classes gain `__slots__` over time, so they have no say."""
    return base is BaseException or package.owns(base) or not is_stdlib(module_of(base))


def _match_args(cls: type) -> tuple[str, ...]:
    match_args = class_attribute(cls, "__match_args__")
    if type(match_args) is not tuple:
        return ()
    return tuple(map(str, match_args))


def _complete(package: Package, cls: type) -> DescribedMembers:
    """All that the class and its instances have from this package."""
    own_bases = package.own_bases(cls)[::-1]
    members = (
        included_members(package, cls)
        | _on_instances(package, own_bases)
        | _on_class(package, own_bases)
    )
    if inherits(cls, "typing", "Generic"):
        members.pop("__class_getitem__", None)  # it only adjusts what every generic class has
    for name, described in _from_metaclass(package, type(cls)).items():
        members.setdefault(name, described)
    for name in abstract_names(cls):
        # Private, or left open by a foreign base: implementers must supply it all the same.
        if name not in members:
            members[name] = Described(Function(name, is_abstract=True))
    return members


def _on_instances(package: Package, farthest_first: list[type]) -> DescribedMembers:
    members: DescribedMembers = {}
    for base in farthest_first:
        for name, described in class_body(package, base).assigned.items():
            if name not in members or is_annotated(described.member):
                members[name] = described
    return members


def _on_class(package: Package, farthest_first: list[type]) -> DescribedMembers:
    members: DescribedMembers = {}
    for base in farthest_first:
        overriding, delegating = _by_delegation(package, base)
        for name, described in overriding.items():
            members[name] = over(described, members.get(name))
        for name, described in delegating.items():
            members.setdefault(name, described)
            if described.member.deprecated:
                members[name] = members[name].changed(deprecated=True)
    return members


@by_identity
def _by_delegation(package: Package, cls: type) -> tuple[DescribedMembers, DescribedMembers]:
    """What it defines: the members that replace a base's, and those that only call it."""
    overriding = {}
    delegating = {}
    for name, described in class_body(package, cls).defined.items():
        if not _delegates(described):
            overriding[name] = described
        elif declared_signature(inner_function(described.value)):
            overriding[name] = described._replace(is_restated=True)
        else:
            delegating[name] = described
    return overriding, delegating


@by_identity
def _from_metaclass(package: Package, metaclass: type) -> DescribedMembers:
    members: DescribedMembers = {}
    for base in package.own_bases(metaclass):
        for described in class_body(package, base).defined.values():
            if not _only_makes_objects(described):
                on_class = _as_class_member(described)
                members.setdefault(on_class.member.name, on_class)
    return members


def _is_bookkeeping(described: Described) -> bool:
    """An `__init_subclass__` that asks nothing of subclasses, and neither refuses nor warns."""
    member = described.member
    if member.name != "__init_subclass__" or not isinstance(member, Function) or member.deprecated:
        return False
    if described.body.always_raises:
        return False
    return all(each.is_variadic for form in member.forms for each in form.parameters[1:])


def _standard_definer(cls: type, described: Described) -> type | None:
    """For a member such as a faster `__contains__`, which no caller can tell from that base's."""
    member = described.member
    if member.name not in _WITH_ONE_SIGNATURE or not isinstance(member, Function):
        return None
    for base in mro(cls):
        if is_stdlib(module_of(base)) and (method := class_dict(base).get(member.name)):
            return None if is_abstract(method) or member.deprecated else base
    return None


def _delegates(described: Described) -> bool:
    """Callers of an override that only passes its arguments on meet the base's signature."""
    member = described.member
    if not described.body.delegates or not defines_function(described.definition):
        return False
    if not isinstance(member, Function) or member.signature is None:
        return False
    plain = dataclasses.replace(member, forwarded=None, deprecated=False)
    return plain == Function(member.name, member.signature)  # no decorator has a say


def _only_makes_objects(described: Described) -> bool:
    """For a member of a metaclass: whether it leaves its classes' interface as it is."""
    member = described.member
    if member.name == "__call__":
        return not isinstance(member, Function) or is_open_ended(member.signature)
    return member.name in (*CONSTRUCTORS, "__init_subclass__")


def _as_class_member(described: Described) -> Described:
    """A member of a metaclass, as it appears on the classes."""
    member = described.member
    if member.name == "__getitem__":
        described = described.changed(name="__class_getitem__")
    elif member.name.startswith("__"):
        described = described.changed(name=f"{_METACLASS}.{member.name}")
    if isinstance(member, Function) and member.method_kind == "instance":
        return described.changed(method_kind="class")
    return described
