"""An API as its users see it: aliases followed and inheritance resolved."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import (
    Api,
    Attribute,
    Class,
    ForeignClass,
    Function,
    Hints,
    Member,
    Module,
    Namespace,
    Parameter,
    Signature,
)
from apicompat.model.trees import Tree
from apicompat.resolve import stdlib

METACLASS_CALL = "__class__.__call__"
CONSTRUCTORS = ("__init__", "__new__", METACLASS_CALL)
CUT_SHORT = "_cut"  # stands for the ancestors that a flattened golden doesn't list
_BY_KEYWORD = (*CONSTRUCTORS, "__call__", "__init_subclass__")


class Target(NamedTuple):
    path: str  # where it is written
    thing: Namespace | Member


class Inherited(NamedTuple):
    owner: str
    member: Member


def _as_text(part):
    """The rules still judge types and values by their text."""
    if isinstance(part, Tree):
        return str(part)
    if isinstance(part, tuple):
        return tuple(map(_as_text, part))
    if isinstance(part, dict):
        return {name: _as_text(each) for name, each in part.items()}
    if isinstance(part, Hints) or not dataclasses.is_dataclass(part):
        return part
    fields = {each.name: _as_text(getattr(part, each.name)) for each in dataclasses.fields(part)}
    if "value" in fields:
        fields["value"] = (
            fields.pop("aliased_type") or fields.pop("type_parameter") or fields["value"]
        )
    return type(part)(**fields)


class View:
    def __init__(self, api: Api) -> None:
        self.api = _as_text(api)
        self.flat = api.dialect == "tensorflow"  # its classes list what they inherit
        self._members: dict[str, dict[str, Inherited]] = {}
        self._unexported: dict[str, frozenset[str]] = {}

    def follow(self, parent: str, member: Member) -> Target:
        """What a member stands for. An alias of something unrecorded stands for itself."""
        path = f"{parent}.{member.name}"
        if isinstance(member, Attribute):
            there = member.alias_of or path
            found: Namespace | Member | None = None
            if member.kind == "class":
                found = self.api.classes.get(there)
            elif member.kind == "module":
                found = self.api.modules.get(there)
            elif member.alias_of:
                home, _, name = there.rpartition(".")
                found = (
                    self.api.modules[home].members.get(name) if home in self.api.modules else None
                )
            if found:
                return Target(there, found)
        return Target(path, member)

    def resolve(self, path: str) -> Target | None:
        """What a dotted name gives. A name that shadows a module wins, as it does at run time."""
        parent, _, name = path.rpartition(".")
        holder = self.api.modules.get(parent)
        if holder and name in holder.members:
            return self.follow(parent, holder.members[name])
        if namespace := self.api.modules.get(path) or self.api.classes.get(path):
            return Target(path, namespace)
        outer = self.resolve(parent) if parent else None
        if outer and isinstance(outer.thing, Class):
            found = self.members(outer.thing).get(name)
            return self.follow(*found) if found else None
        if outer and isinstance(outer.thing, Module) and outer.path != parent:
            return self.resolve(f"{outer.path}.{name}")
        return None

    def resolve_class(self, path: str) -> Class | None:
        target = self.resolve(path)
        return (
            target.thing
            if target and isinstance(target.thing, Class)
            else self.api.classes.get(path)
        )

    def class_of(self, path: str) -> Class | None:
        """The class of the object that this path names."""
        target = self.resolve(path)
        return self.api.classes.get(getattr(target and target.thing, "mtype", None) or "")

    def members(self, cls: Class) -> dict[str, Inherited]:
        if cls.path not in self._members:
            found: dict[str, Inherited] = {}
            for base in () if self.flat else reversed(cls.bases):
                if base in self.api.classes:
                    found.update(self._own(self.api.classes[base]))
            found |= self._own(cls)
            self._members[cls.path] = {
                name: each
                for name, each in found.items()
                if name[0] != "_" or not is_switched_off(each.member)
            }
        return self._members[cls.path]

    def _own(self, cls: Class) -> dict[str, Inherited]:
        key = f"own {cls.path}"
        if key not in self._members:
            self._members[key] = {
                name: Inherited(cls.path, each) for name, each in cls.members.items()
            }
        return self._members[key]

    @functools.cached_property
    def aliases(self) -> dict[str, list[str]]:
        """The other public names of each thing that has some."""
        found: dict[str, list[str]] = {}
        for module in self.api.modules.values():
            for name, member in module.members.items():
                if isinstance(member, Attribute) and member.alias_of:
                    found.setdefault(member.alias_of, []).append(f"{module.path}.{name}")
        return found

    @functools.cached_property
    def given_out(self) -> set[str]:
        """The names in the type of any result or attribute."""
        members = (member for each in self.api.namespaces() for member in each.members.values())
        texts = {text for member in members for text in given_types(member)}
        return {name for text in texts for name in re.findall(r"[\w.]+", text or "")}

    def unexported(self, module: Module) -> frozenset[str]:
        """The names that import from a module without being its API. Only live code tells."""
        if module.path not in self._unexported:
            names = self.api.hints.unexported.get(module.path, ())
            self._unexported[module.path] = frozenset(names)
        return self._unexported[module.path]

    def foreign_bases(self, cls: Class) -> list[str]:
        return [base for base in cls.bases if base not in self.api.classes and base != "object"]

    def foreign(self, name: str) -> ForeignClass | None:
        return self.api.hints.foreign.get(name) or stdlib.describe(name)

    def is_subclass(self, name: str, base: str) -> bool | None:
        """None if it depends on a class that can't be seen from here."""
        if base in (name, "object"):
            return True
        if cls := self.api.classes.get(name):
            if base in cls.bases or base in cls.passes_for:
                return True
            if CUT_SHORT in cls.bases:
                return None
            if base in self.api.classes:
                return False
            outside = [
                each
                for each in (*cls.bases, *cls.passes_for)
                if each not in self.api.classes and each[:1] != "_"
            ]
            answers = [self.is_subclass(each, base) for each in outside if each != "object"]
            answers.append(self._is_structurally(cls, base))
            return True if any(answers) else None if None in answers else False
        if base in self.api.classes:
            return False
        if (answer := stdlib.is_subclass(name, base)) is not None:
            return answer
        if known := self.api.hints.foreign.get(name):
            return any(each == base or stdlib.is_subclass(each, base) for each in known.ancestors)
        return False if stdlib.stdlib_class(name) else None

    def _is_structurally(self, cls: Class, base: str) -> bool:
        """`Sized`, `Iterable` and their kind ask only for methods."""
        abc = stdlib.stdlib_class(base)
        if abc is None or not (
            "__subclasshook__" in vars(abc) and hasattr(abc, "__abstractmethods__")
        ):
            return False
        needed = {name for each in abc.__mro__ for name in getattr(each, "__abstractmethods__", ())}
        hashable = set() if "unhashable" in cls.options else {"__hash__"}
        return needed <= self.members(cls).keys() | hashable

    def constructors(self, cls: Class) -> Iterator[Inherited]:
        """What a call of the class goes through, less what tells nothing; always at least one."""
        members = self.members(cls)
        found = [
            members[n]
            for n in CONSTRUCTORS
            if n in members and isinstance(members[n].member, Function)
        ]
        if found and found[-1].member.name == METACLASS_CALL:
            del found[:-1]
        yield from [each for each in found if not _tells_nothing(each.member)] or found[:1]
        if not found:
            foreign = self.foreign_bases(cls)
            parameters: tuple[Parameter, ...] | None = None
            if not foreign or all(self._adds_no_constructor(base) for base in foreign):
                parameters = (Parameter("self"),)
            elif any(stdlib.is_subclass(base, "BaseException") for base in foreign):
                parameters = (Parameter("self"), Parameter("args", "var_positional"))
            signature = None if parameters is None or cls.form == "enum" else Signature(parameters)
            yield Inherited("", Function("__init__", signature))

    def _adds_no_constructor(self, base: str) -> bool:
        cls = stdlib.stdlib_class(base)
        return cls is not None and not any(
            n in vars(each) for each in cls.__mro__[:-1] for n in CONSTRUCTORS
        )


def given_types(member: Member) -> list[str | None]:
    """The declared types of what reading or calling it gives."""
    if isinstance(member, Function):
        return [each.returns for each in member.forms]
    return [member.annotation]


def is_switched_off(member: Member) -> bool:
    """`__iter__ = None`."""
    return isinstance(member, Attribute) and member.value == "None" and member.name[:2] == "__"


def _tells_nothing(member: Member) -> bool:
    assert isinstance(member, Function)
    if member.signature is None:
        return not member.overloads
    return is_bare(member.signature.parameters[1:])


def is_bare(parameters: tuple[Parameter, ...]) -> bool:
    return [each.kind for each in parameters] == ["var_positional", "var_keyword"]


def as_called(
    function: Function, signature: Signature, *, is_method: bool
) -> tuple[Parameter, ...]:
    """The parameters that a caller fills: no `self`, and no keywords for an operator."""
    parameters = signature.parameters
    if (
        is_method
        and function.method_kind != "static"
        and parameters
        and parameters[0].is_positional
    ):
        parameters = parameters[1:]
    name = function.name.rpartition(".")[2]
    if name in ("__exit__", "__aexit__") and any(p.kind == "var_positional" for p in parameters):
        named = [each for each in parameters if each.is_positional]  # `with` passes three
        parameters = (*named, *map(Parameter, ("exc_type", "exc", "traceback")[len(named) :]))
    if is_method and name.startswith("__") and name.endswith("__") and name not in _BY_KEYWORD:
        return tuple(
            Parameter(each.name, "positional_only", each.default, each.annotation)
            if each.is_positional
            else each
            for each in parameters
        )
    return parameters
