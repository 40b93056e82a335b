"""Describing a class: what it adds to or changes in its public bases."""

from __future__ import annotations

import abc
import collections.abc
import numbers
from collections.abc import Iterator
from typing import Any

from . import protos
from .enums import enum_members
from .facts import POSITIONAL, is_decorated
from .fields import Fields, form_of, is_generated
from .members import Member, Members, attribute, binding_of, is_abstract
from .objects import (
    attempt,
    class_attribute,
    class_dict,
    inherits,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_public,
    is_stdlib,
    module_of,
    mro,
    per_class,
)
from .parameters import Parameter, Signature, is_open_ended, parameters_of, text_signature
from .source import Definition, Origin
from .stubs import member_stub, module_stub

_ARITHMETIC = "add and divmod floordiv lshift matmul mod mul or pow rshift sub truediv xor".split()
COMPARISONS = frozenset(f"__{name}__" for name in "eq ge gt le lt".split())
# An allow-list, because every Python adds dunders of its own to classes.
DUNDERS = COMPARISONS | {
    f"__{name}__"
    for name in (
        *(prefix + name for name in _ARITHMETIC for prefix in ("", "r", "i")),
        *"abs aenter aexit aiter anext array await bool bytes call ceil class_getitem".split(),
        *"complex contains delete delitem enter exit float floor fspath get getattr".split(),
        *"getitem index init init_subclass int invert iter len neg new next pos".split(),
        *"reversed round set setitem trunc".split(),
    )
}
_INJECTORS = frozenset({"typing", "typing_extensions", "enum", "warnings", "_py_warnings", "abc"})
_ITERATOR_MAKERS = ("__iter__", "__aiter__", "__await__", "__reversed__")
_MODEL_INTERNALS = ("model_config", "model_fields", "model_computed_fields", "model_post_init")
_REGISTRIES: tuple[type, ...] = tuple(
    getattr(module, name)
    for module, names in (
        (collections.abc, "Mapping MutableMapping MutableSequence MutableSet Sequence Set"),
        (numbers, "Complex Integral Number Rational Real"),
    )
    for name in names.split()
)


class Classes:
    def __init__(self, members: Members) -> None:
        self.members, self.catalogue, self.source = members, members.catalogue, members.source
        self.fields = Fields(members)
        self._virtual = self._virtual_bases()

    def describe(self, cls: type) -> tuple[dict[str, Any], dict[str, Member]]:
        if protos.is_message(cls):
            return {"descriptor": protos.descriptor(cls)}, {}
        form, definition = form_of(cls), self.catalogue.definition(cls)
        ancestors = self.ancestors(cls)
        names = [str(self.catalogue.type_name(base)) for base in ancestors]
        if all(id(base) in self.catalogue.paths for base in ancestors):
            names.append("object")
        listed = self.listed(cls)
        constructors = [m for n, m in listed.items() if n in ("__init__", "__new__")]
        typed = module_stub(self.source, self._stub_paths(cls))
        typed = typed if typed and typed.binding["kind"] == "class" else definition
        match_args = class_attribute(cls, "__match_args__")
        data = {
            "bases": names,
            "passes_for": sorted(set(self._virtual.get(id(cls), ())) - set(names)),
            "form": form,
            "options": sorted(self._options(cls, form, definition)),
            "type_parameters": typed and self.members.annotations.class_parameters(typed.body),
            "match_args": [str(each) for each in match_args] if type(match_args) is tuple else (),
            "deprecated": "__deprecated__" in class_dict(cls)
            or any(each.data.get("deprecated") for each in constructors),
            "unstable": self.members.is_unstable(definition),
        }
        return {key: fact for key, fact in data.items() if fact}, listed

    def describe_object(self, cls: type) -> tuple[dict[str, Any], dict[str, Member]]:
        """A private class, as the users of a public instance of it see it."""
        data, members = self.describe(cls)
        options = [each for each in data.get("options", ()) if each in ("frozen", "unhashable")]
        return {"bases": data.get("bases", []), "form": "object", "options": options}, {
            name: member
            for name, member in members.items()
            if name not in ("__init__", "__new__", "__init_subclass__", "__class_getitem__")
            and not name.startswith("__class__.")
        }

    @per_class
    def ancestors(self, cls: type) -> list[type]:
        if form_of(cls) == "typeddict":
            return [
                base for base in self.fields.written_bases(cls) if self.catalogue.type_name(base)
            ]
        return self.catalogue.ancestors(cls)

    @per_class
    def listed(self, cls: type) -> dict[str, Member]:
        """Those members that a reader of the bases' goldens would not already expect."""
        inherited: dict[str, Member] = {}
        for base in reversed(self.ancestors(cls)):
            if id(base) in self.catalogue.paths:
                inherited.update(self.listed(base))
        return {
            name: member
            for name, member in self.complete(cls).items()
            if (known := inherited.get(name)) is not member
            and (known is None or known.data != member.data)
        }

    def defined(self, cls: type) -> dict[str, Member]:
        """The members of its own body, even the overrides that change nothing."""
        return {} if protos.is_message(cls) else self._own_members(cls)[0]

    def complete(self, cls: type) -> dict[str, Member]:
        found: dict[str, Member] = {}
        on_class: dict[str, Member] = {}
        for base in reversed(mro(cls)):
            if self.catalogue.owns(base):
                defined, assigned = self._own_members(base)
                on_class.update(
                    defined | {n: on_class[n] for n in self._delegating(base) if n in on_class}
                )
                for name, member in assigned.items():
                    if name not in found or "annotation" in member.data:
                        found[name] = member
        found.update(on_class)
        if inherits(cls, "typing", "Generic"):
            found.pop("__class_getitem__", None)  # it only adjusts what every generic class has
        for name, member in self._from_metaclass(type(cls)):
            found.setdefault(name, member)
        abstract = class_dict(cls).get("__abstractmethods__")
        for name in abstract if type(abstract) is frozenset else ():
            # Private, or left open by a foreign base: implementers must supply it all the same.
            if name not in found and name != "__hash__":
                found[name] = Member({"name": name, "is_abstract": True})
        return found

    @per_class
    def _delegating(self, cls: type) -> list[str]:
        return [name for name, member in self._own_members(cls)[0].items() if _delegates(member)]

    @per_class
    def _own_members(self, cls: type) -> tuple[dict[str, Member], dict[str, Member]]:
        """What the class's own body defines, and what it only assigns on instances."""
        form, definition = form_of(cls), self.catalogue.definition(cls)
        stub = module_stub(self.source, self._stub_paths(cls))
        defined = (
            enum_members(cls, self.fields) if form == "enum" else self.fields.describe(cls, form)
        )
        for name, value in list(class_dict(cls).items()):
            if name not in defined and self._is_listed(name, value, form):
                if member := self._member(cls, name, value, definition, stub):
                    defined[name] = member
        is_fixed = form in ("typeddict", "pydantic")
        return defined, {} if is_fixed else self._assigned(definition) | self._assigned(stub)

    def _stub_paths(self, cls: type) -> list[str]:
        home = self.catalogue.definition(cls)
        module = home.module.name if home else module_of(cls)
        return [f"{module}.{cls.__name__}", *self.catalogue.aliases.get(id(cls), ())]

    def _is_listed(self, name: object, value: Any, form: str) -> bool:
        if is_public(name):
            return form != "pydantic" or name not in _MODEL_INTERNALS
        if name not in DUNDERS:
            return False
        if form == "enum" and name in ("__new__", "__init__"):
            return False  # they build the members; callers never meet them
        function = (
            attempt(value, "__func__", value)
            if type(value) in (classmethod, staticmethod)
            else value
        )
        while (
            is_function(function)
            and "__wrapped__" in vars(function)
            and _home(function) in _INJECTORS
        ):
            function = function.__wrapped__
            function = attempt(function, "__func__", function)
            if not is_function(function):
                return False
        return not (is_function(function) and _home(function) in _INJECTORS)

    def _member(
        self, cls: type, name: str, value: Any, body: Definition | None, stubs: Definition | None
    ) -> Member | None:
        stub = member_stub(self.source, stubs, name)
        origin = self._origin(body, name)
        definition = origin.definition if origin and not origin.rest else None
        if value is None and name in DUNDERS:  # the way to switch a protocol off
            return Member(attribute(name, "value", value="None"), value, definition)
        if is_class(value):
            target = self.catalogue.paths.get(id(value))
            foreign = None if target else self.catalogue.foreign_name(value)
            data = attribute(name, "class" if target else "value", alias_of=target or foreign)
            return Member(data, value, definition)
        if name in DUNDERS and is_function(value) and "__wrapped__" not in vars(value):
            if is_generated(value) or _home(value).partition(".")[0] in (
                "functools",
                "dataclasses",
                "attr",
            ):
                return _generated(name, value, body)
        if (self.members.is_routine(value, definition) or _wraps_a_method(value)) and not is_a(
            value, property
        ):
            member = self.members.function(name, value, definition, stub)
            self._as_method(cls, member)
        elif class_attribute(type(value), "__get__") is not None:
            member = self.members.descriptor(name, value, definition, stub)
        else:
            member = self.members.describe(name, value, origin, stub)
        if is_a(cls, abc.ABCMeta) and is_abstract(value):
            member.data["is_abstract"] = True
        if member.data.get("kind") == "instance" and body and "annotation" not in member.data:
            return self._assigned(body).get(name, member)  # a slot
        return member

    def _as_method(self, cls: type, member: Member) -> None:
        data, name = member.data, member.data["name"]
        if name != "__new__" and (binding := binding_of(member.value)) != "instance":
            data["binding"] = binding
        if name in _ITERATOR_MAKERS:
            data.pop("is_generator", None)
        if name in ("__init__", "__new__") and not {"signature", "overloads"} & set(data):
            native = (
                text_signature(attempt(cls, "__text_signature__"))
                if member.definition is None
                else None
            )
            if native and not self.catalogue.definition(cls):
                data["signature"] = Signature(
                    [Parameter("self", "positional_only"), *native.parameters]
                )

    def _origin(self, body: Definition | None, name: str) -> Origin | None:
        bindings = body.binding["names"].get(name) if body else None
        if body is None or not bindings:
            return None
        if all(each["kind"] == "declare" for each in bindings):
            return Origin(name, Definition(body.module, bindings[0]), certain=False)
        return self.source.resolve(body.body, [name])

    def _assigned(self, body: Definition | None) -> dict[str, Member]:
        if body is None or body.binding["kind"] != "class":
            return {}
        bindings = dict(body.binding["attributes"])
        for name, found in body.binding["names"].items():
            if found[0]["kind"] == "declare" and not found[0].get("typing_only"):
                bindings[name] = found[0]
        members = {}
        for name in filter(is_public, bindings):
            text = bindings[name].get("annotation")
            annotation = text and self.members.annotations.spell(text, body.body)
            if annotation != "dataclasses.KW_ONLY" and "InitVar" not in (text or ""):
                data = attribute(name, "instance", annotation=annotation)
                members[name] = Member(data, None, Definition(body.module, bindings[name]))
        return members

    def _from_metaclass(self, metaclass: type) -> Iterator[tuple[str, Member]]:
        for base in mro(metaclass):
            if self.catalogue.owns(base):
                for name, member in self._own_members(base)[0].items():
                    is_open = name == "__call__" and is_open_ended(member.data.get("signature"))
                    if is_open or name in ("__init__", "__new__", "__init_subclass__"):
                        continue
                    if name == "__getitem__":
                        name = "__class_getitem__"
                    elif name in DUNDERS:
                        name = f"__class__.{name}"
                    data = {**member.data, "name": name}
                    if "kind" not in data:
                        data.setdefault("binding", "class")
                    yield name, member._replace(data=data)

    def _options(self, cls: type, form: str, definition: Definition | None) -> Iterator[str]:
        yield from self.fields.options(cls, form)
        if definition and is_decorated(definition.binding, "final"):
            yield "final"
        if form == "protocol" and class_attribute(cls, "_is_runtime_protocol"):
            yield "runtime_checkable"
        if class_attribute(cls, "__hash__") is None and form != "typeddict":
            yield "unhashable"
        # The standard library's classes gain `__slots__` over time, so they have no say.
        deciding = [
            b
            for b in mro(cls)
            if b is BaseException or self.catalogue.owns(b) or not is_stdlib(module_of(b))
        ]
        slotted = all(
            "__slots__" in class_dict(b) and "__dict__" not in class_dict(b) for b in deciding
        )
        if slotted and form not in ("namedtuple", "protocol", "typeddict", "enum"):
            yield "slots"
            if any("__weakref__" in class_dict(base)["__slots__"] for base in deciding):
                yield "weakref_slot"

    def _virtual_bases(self) -> dict[int, list[str]]:
        """What each class passes for through `register` or a metaclass's `__subclasscheck__`."""
        found: dict[int, list[str]] = {}
        classes = list(self.catalogue.classes.values())
        ancestries = [set(map(id, mro(cls))) for cls in classes]
        for base in (*_REGISTRIES, *classes):
            judged = any(
                "__subclasscheck__" in class_dict(m)
                for m in mro(type(base))
                if self.catalogue.owns(m)
            )
            registered = _registered(base)
            if judged or registered:
                for cls, ancestry in zip(classes, ancestries, strict=True):
                    if id(base) not in ancestry and (
                        ancestry & registered or (judged and _passes(cls, base))
                    ):
                        found.setdefault(id(cls), []).append(str(self.catalogue.type_name(base)))
        return found


def _delegates(member: Member) -> bool:
    """Callers of an override that only passes its arguments on meet the base's signature."""
    place = member.definition
    return (
        place is not None
        and "delegates" in place.binding
        and member.data.keys() == {"name", "signature"}
    )


def _wraps_a_method(value: Any) -> bool:
    """A descriptor around a function of more than `self` can't be a property."""
    wrapped = instance_dict(value).get("__wrapped__")
    return is_function(wrapped) and len(parameters_of(wrapped)) > 1


def _registered(base: type) -> set[int]:
    if not is_a(base, abc.ABCMeta) or not hasattr(abc, "_get_dump"):
        return set()
    classes = (reference() for reference in abc._get_dump(base)[0])
    return {id(cls) for cls in classes if cls is not None and not is_stdlib(module_of(cls))}


def _passes(cls: type, base: type) -> bool:
    try:
        return issubclass(cls, base)
    except Exception:
        return False


def _home(function: Any) -> str:
    return str(attempt(function, "__globals__", {}).get("__name__"))


def _generated(name: str, value: Any, body: Definition | None) -> Member | None:
    """Generators differ by version in how they write a comparison, and in what else they add."""
    if name not in COMPARISONS:
        return None
    signature = Signature([Parameter("self", POSITIONAL), Parameter("other", POSITIONAL)])
    return Member({"name": name, "signature": signature}, value, body)
