"""An API as its users see it: aliases followed and inheritance resolved."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from apicompat.model.api import (
    Api,
    ApiObject,
    Attribute,
    Class,
    ForeignClass,
    Function,
    Member,
    Module,
    Namespace,
    definitions_of,
)
from apicompat.model.conditions import ALWAYS, Condition
from apicompat.model.hosts import MINOR_VERSIONS
from apicompat.model.mentions import Mention, mentions_by, mentions_in, names_in
from apicompat.model.parsing import parse_condition
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.model.types import Type, union_of
from apicompat.model.values import NONE
from apicompat.resolve import stdlib

_MOST_DOTS = 100  # a path may come from a hand-edited file, and is resolved by recursion
_PYTHONS = [(2, 7, 18), *((3, minor, micro) for minor in range(30) for micro in range(26))]


class Target(NamedTuple):
    """What a name stands for."""

    path: str  # where it is written
    object: ApiObject


class Inherited(NamedTuple):
    owner: str  # the class that lists the member
    member: Member


class View:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._members: dict[str, dict[str, Inherited]] = {}
        self._own_members: dict[str, dict[str, Inherited]] = {}
        self._unexported: dict[str, frozenset[str]] = {}

    @functools.cached_property
    def supported(self) -> Condition:
        """The hosts that it is meant for. A ceiling is usually lifted later, and doesn't count."""
        floors = [
            min(pythons_of(each.requires_python), default=(3, 0, 0))
            for each in self.api.distributions.values()
        ]
        major, minor, _ = min(floors, default=(3, 0, 0))
        if major < 3 or minor <= MINOR_VERSIONS.start:
            return ALWAYS
        return parse_condition(f"sys.version_info >= (3, {minor})")

    def follow(self, parent: str, member: Member) -> Target:
        """What a member stands for. An alias of something unrecorded stands for itself."""
        path = f"{parent}.{member.name}"
        if isinstance(member, Attribute):
            home = member.alias_of or path
            if written := self._written_at(home, member):
                return Target(home, written)
        return Target(path, member)

    def _written_at(self, path: str, name: Attribute) -> ApiObject | None:
        if name.kind == "class":
            return self.api.classes.get(path)
        if name.kind == "module":
            return self.api.modules.get(path)
        return self._in_module(path) if name.alias_of else None

    def _in_module(self, path: str) -> Member | None:
        module = self.api.modules.get(parent_of(path))
        return module.members.get(name_of(path)) if module else None

    def member_at(self, path: str) -> Member | None:
        """The member of a module or a class that has this path. An alias is not followed."""
        member, cls = self._in_module(path), self.api.classes.get(parent_of(path))
        if member is None and cls and name_of(path) in self.members(cls):
            return self.members(cls)[name_of(path)].member
        return member

    def resolve(self, path: str) -> Target | None:
        """What a dotted name gives. A name that shadows a module wins, as it does at run time."""
        parent, _, name = path.rpartition(".")
        module = self.api.modules.get(parent)
        if module and name in module.members:
            return self.follow(parent, module.members[name])
        if namespace := self.api.modules.get(path) or self.api.classes.get(path):
            return Target(path, namespace)
        if module and path in self.api.hints.imported:  # it is no longer API here, and still works
            return self.resolve(self.api.hints.imported[path])
        if not parent or path.count(".") > _MOST_DOTS:
            return None
        holder = self.resolve(parent)
        if holder is None or holder.object is module:
            return None
        return self.inside(holder.object, name)

    def inside(self, holder: ApiObject | None, name: str) -> Target | None:
        """What `holder.name` gives, if the holder is a module or a class."""
        if isinstance(holder, Module):
            return self.resolve(f"{holder.path}.{name}")
        if isinstance(holder, Class) and name in self.members(holder):
            return self.follow(*self.members(holder)[name])
        return None

    def along(self, path: str) -> Iterator[ApiObject]:
        """What the path names, and each object that holds it."""
        for each in upwards_from(path):
            if member := self._in_module(each):
                yield member
            if target := self.resolve(each):
                yield target.object

    def is_deprecated(self, path: str) -> bool:
        """A module also is if all of its names are."""
        if any(each.deprecated for each in self.along(path)):
            return True
        module = self.api.modules.get(path)
        if module is None or not module.members:
            return False
        inside = (self.along(f"{path}.{name}") for name in module.members)
        return all(any(each.deprecated for each in objects) for objects in inside)

    def resolve_class(self, path: str) -> Class | None:
        target = self.resolve(path)
        if target and isinstance(target.object, Class):
            return target.object
        return self.api.classes.get(path)

    def class_of(self, path: str) -> Class | None:
        """The class of the object that this path names."""
        target = self.resolve(path)
        if target and isinstance(target.object, Attribute | Function) and target.object.mtype:
            return self.api.classes.get(target.object.mtype)
        return None

    def aliased_type(self, path: str) -> Type | None:
        """What the path stands for, if it names a type alias: under any of its conditions."""
        target = self.resolve(path)
        if target is None or not isinstance(target.object, Attribute):
            return None
        forms = [each for each in definitions_of(target.object) if isinstance(each, Attribute)]
        aliased = [each.aliased_type for each in forms if each.aliased_type]
        if len(aliased) < 2:
            return target.object.aliased_type
        return union_of(aliased)

    def members(self, cls: Class) -> dict[str, Inherited]:
        """All that instances have: its own members and its public bases'."""
        if cls.path not in self._members:
            members: dict[str, Inherited] = {}
            for base in reversed(cls.bases):
                if base in self.api.classes:
                    members.update(self._own(self.api.classes[base]))
            members.update(self._own(cls))
            for name in (*cls.implemented_members, *cls.refused_methods):
                members.pop(name, None)
            self._members[cls.path] = {
                name: each for name, each in members.items() if not is_switched_off(each.member)
            }
        return self._members[cls.path]

    def _own(self, cls: Class) -> dict[str, Inherited]:
        if cls.path not in self._own_members:
            own = {name: Inherited(cls.path, each) for name, each in cls.members.items()}
            self._own_members[cls.path] = own
        return self._own_members[cls.path]

    @functools.cached_property
    def aliases(self) -> dict[str, list[str]]:
        """The other public names of each object that has some."""
        aliases: dict[str, list[str]] = {}
        for module in self.api.modules.values():
            for name, member in module.members.items():
                if isinstance(member, Attribute) and member.alias_of:
                    aliases.setdefault(member.alias_of, []).append(f"{module.path}.{name}")
        return aliases

    @functools.cached_property
    def given_out(self) -> set[str]:
        """The names in the type of any result or attribute, and those in such a dict or alias."""
        annotations: set[Type] = set()
        for namespace in self.api.namespaces():
            if not _is_typed_dict(namespace):
                for member in namespace.members.values():
                    annotations.update(_given_types(member))
        names = {name for annotation in annotations for name in names_in(annotation)}
        return self._with_those_behind(names, _is_typed_dict)

    @functools.cached_property
    def packages(self) -> set[str]:
        return {path.partition(".")[0] for path in self.api.modules}

    def is_only_supplied(self, path: str) -> bool:
        """Whether callers pass values of this type, and never get one."""
        return path in self.taken_in and path not in self.given_out

    def is_only_received(self, path: str) -> bool:
        return path in self.given_out and path not in self.taken_in

    @functools.cached_property
    def taken_in(self) -> set[str]:
        """The names in the type of any parameter, and those in the members of such a class."""
        mentions = [each for part in self.api.namespaces() for _, each in mentions_by(part)]
        names = {each.name for each in mentions if each.parameter}
        return self._with_those_behind(names, lambda cls: True)

    def _with_those_behind(self, names: set[str], is_entered: Callable[[Class], bool]) -> set[str]:
        pending = list(names)
        for name in pending:  # which grows
            inside = {each.name for each in self._mentions_behind(name, is_entered)}
            pending += inside - names
            names |= inside
        return names

    def _mentions_behind(self, name: str, is_entered: Callable[[Class], bool]) -> Iterator[Mention]:
        target = self.resolve(name)
        if target and isinstance(target.object, Class):
            if is_entered(target.object):
                yield from (mention for _, mention in mentions_by(target.object))
                yield from (Mention(base, None) for base in self._dict_bases(target.object))
        elif target and isinstance(target.object, Attribute):  # a type alias
            yield from mentions_in(target.object)

    def _dict_bases(self, cls: Class) -> list[str]:
        """A TypedDict's keys are in its bases' goldens too."""
        return [base for base in cls.bases if _is_typed_dict(cls) and base in self.api.classes]

    def unexported(self, module: Module) -> frozenset[str]:
        """The names that import from a module without being its API. Only live code tells."""
        if module.path not in self._unexported:
            names = self.api.hints.unexported.get(module.path, ())
            self._unexported[module.path] = frozenset(names)
        return self._unexported[module.path]

    def foreign_bases(self, cls: Class) -> list[str]:
        return [base for base in cls.bases if base not in self.api.classes and base != "object"]

    def foreign(self, name: str) -> ForeignClass | None:
        """Another package's class, if live code or the standard library's table shows it."""
        if name in self.api.hints.foreign:
            return self.api.hints.foreign[name]
        if cls := stdlib.find(name):
            return ForeignClass((), frozenset(cls.members))
        return None

    def foreign_owner(self, cls: Class, name: str) -> str | None:
        """The nearest base from another package that is known to have this member."""
        for base in self.foreign_bases(cls):
            if (foreign := self.foreign(base)) and name in foreign.members:
                return base
        return None


def paths_in(api: Api) -> Iterator[str]:
    """Of each module and class, and of the members that it lists."""
    for namespace in api.namespaces():
        yield namespace.path
        yield from (f"{namespace.path}.{name}" for name in namespace.members)


def _is_typed_dict(namespace: Namespace) -> bool:
    return isinstance(namespace, Class) and namespace.form == "typeddict"


def _given_types(member: Member) -> list[Type]:
    """The declared types of what reading or calling it gives."""
    if isinstance(member, Function):
        return [form.returns for form in member.forms if form.returns]
    return [member.annotation] if member.annotation else []


def is_switched_off(member: Member) -> bool:
    """`__iter__ = None`."""
    return member.name[:2] == "__" and isinstance(member, Attribute) and member.value == NONE


@functools.cache
def pythons_of(requires_python: str) -> frozenset[tuple[int, int, int]]:
    """The versions that it allows: all, for text that installers would ignore too."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        bounds = SpecifierSet(requires_python)
    except InvalidSpecifier:
        return frozenset(_PYTHONS)
    return frozenset(each for each in _PYTHONS if ".".join(map(str, each)) in bounds)
