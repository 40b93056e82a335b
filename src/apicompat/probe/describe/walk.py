"""The default dialect's walk over every public module and class."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence

from ...model.api import Api, Attribute, Class, Function, Member, Module, definitions_of, one_member
from ...model.conditions import Condition
from ...model.paths import name_of, parent_of
from ...source.definitions import Caller
from ...source.scopes import AnyDefinition, Scope
from ..runtime import protos
from ..runtime.deprecations import Deprecations
from ..runtime.exports import Export, PublicModule
from ..runtime.forms import form_of
from ..runtime.objects import is_class, mro
from ..runtime.status import Status
from .class_bodies import ClassBodies
from .classes import Classes
from .described import Described, DescribedMembers
from .inventory import Inventory
from .literals import value_of
from .merging import merged, merged_class
from .module_members import ModuleMembers
from .reaching import Reach

_CLASSES_PER_ANNOUNCEMENT = 100


class Walk:
    """Besides the API, it keeps what each path was made from, for locations and docstrings."""

    def __init__(
        self,
        inventory: Inventory,
        module_members: ModuleMembers,
        classes: Classes,
        bodies: ClassBodies,
        is_excluded: Callable[[str], bool],
        status: Status,
    ) -> None:
        self.members: DescribedMembers = {}  # by path, less those written elsewhere
        self.class_definitions: dict[str, AnyDefinition | None] = {}
        self._source = inventory.source
        self._modules = inventory.modules
        self._statements = inventory.statements
        self._catalogue = inventory.catalogue
        self._hosts = inventory.hosts
        self._module_members = module_members
        self._classes = classes
        self._bodies = bodies
        self._is_excluded = is_excluded
        self._status = status
        self._described_classes: dict[str, Class] = {}

    def run(self, package: str) -> Api:
        modules = {}
        for path, module in self._modules.by_path.items():
            self._status.announce(f"reading {path}")
            modules[path] = self._module(path, module, package)
        classes = self._catalogue.classes
        for count, path in enumerate(sorted(classes, key=lambda path: len(mro(classes[path])))):
            if count % _CLASSES_PER_ANNOUNCEMENT == 0:
                self._status.announce(f"reading the classes of {package}")
            self._described_classes[path] = self._class(path, self._catalogue.variants[path])
        return self._with_unexported(Api(modules, self._described_classes), package)

    def _with_unexported(self, api: Api, package: str) -> Api:
        def describe(name: str) -> Class:
            variants = [(each.when, each.value) for each in self._hosts.unexported[name]]
            return self._class(name, variants)

        reach = Reach(self._hosts.unexported, describe)
        api = reach.complete(api, package)
        for name, path in reach.paths.items():
            self.class_definitions[path] = self.class_definitions.pop(name)
            for member in api.classes[path].members:
                if described := self.members.pop(f"{name}.{member}", None):
                    self.members[f"{path}.{member}"] = described
        return api

    def _module(self, path: str, module: PublicModule, package: str) -> Module:
        members = {}
        for name, export in module.exports.items():
            if variants := self._hosts.exports.get(f"{path}.{name}"):
                members[name] = merged(
                    [(when, self._export(path, name, each)) for when, each in variants]
                )
            else:
                members[name] = self._export(path, name, export)
        deprecated = says_private = False
        if file := module.file:
            deprecations = Deprecations(self._source)
            deprecated = deprecations.always_warns(file.facts.warnings, Caller(Scope(file)))
            says_private = file.facts.says_private and path != package
        return Module(
            path,
            self._listing(path, members),
            module.has_all,
            deprecated,
            unverified=self._hosts.is_skipped(module),
            says_private=says_private,
            py_typed=self._has_own_marker(path),
        )

    def _has_own_marker(self, module: str) -> bool:
        """A marker covers all that lies below it, and is recorded at the top."""
        if parent_of(module) in self._modules.by_path and self._source.is_typed(parent_of(module)):
            return False
        return self._source.is_typed(module)

    def _export(self, parent: str, name: str, export: Export) -> Described:
        path = f"{parent}.{name}"
        described = self._with_own_golden(path, self._module_members.describe(path, name, export))
        return self._marked(described)

    def _marked(self, described: Described) -> Described:
        """As unverified, unless the source has shown all that the import would."""
        member = described.member
        if not self._hosts.is_unverified(described.value, described.definition):
            return described
        if is_class(described.value) or (isinstance(member, Attribute) and member.content):
            return described
        return described.changed(unverified=True)

    def _with_own_golden(self, path: str, described: Described) -> Described:
        """Two kinds of value are written as classes: see the two methods that follow."""
        member = described.member
        if not isinstance(member, Attribute) or described.value is None:
            return described
        if member.kind == "class":
            self._add_protobuf_enum(path, described.value)
            return Described(member)
        if member.attributes and self._add_instance(path, type(described.value)):
            return described.changed(mtype=path, attributes=())
        return described

    def _add_protobuf_enum(self, path: str, enum: object) -> None:
        members = {}
        for name, number in sorted((protos.enum_values(enum) or {}).items()):
            members[name] = Attribute(name, "enum_member", value=value_of(number))
        self._described_classes[path] = Class(
            path, members, ("object",), form="enum", options=("protobuf",)
        )

    def _add_instance(self, path: str, cls: type) -> bool:
        """Describe a public instance of a private class, if it has any member to tell of."""
        if form_of(cls) == "enum":
            return False
        members = self._classes.members_of_instance(cls)
        if members:
            listing = self._listing(path, members)
            self._described_classes[path] = self._classes.describe_instance(path, cls, listing)
        return bool(members)

    def _class(self, path: str, variants: Sequence[tuple[Condition, type]]) -> Class:
        described = [(when, self._variant(path, cls)) for when, cls in variants]
        definition = self._statements.find(variants[0][1])
        self.class_definitions[path] = definition or _export_statement(path, self._modules.by_path)
        return merged_class(described)

    def _variant(self, path: str, cls: type) -> Class:
        members = self._classes.members(cls)
        is_unverified = self._hosts.is_unverified(cls, self._statements.find(cls))
        if id(cls) in self._hosts.skeleton_definitions:
            members = {name: self._marked(each) for name, each in members.items()}
        if is_unverified:
            members = {name: _as_unseen_bases_leave_it(each) for name, each in members.items()}
        described = self._classes.describe(path, cls, self._listing(path, members))
        if protos.is_message(cls):
            return described
        # An override that changes nothing is in no golden, but it has a place and a docstring.
        for name, each in self._bodies.of(cls).defined.items():
            if name not in members and _alias_of(each.member) is None:
                self.members[f"{path}.{name}"] = each
        return dataclasses.replace(described, unverified=True) if is_unverified else described

    def _listing(self, parent: str, members: DescribedMembers) -> dict[str, Member]:
        listing = {}
        for name in sorted(members):
            path = f"{parent}.{name}"
            if self._is_excluded(path):
                continue
            member = members[name].member
            if _alias_of(member) is None:
                self.members[path] = members[name]
            if _alias_of(member) == path or member.other_definitions:
                member = one_member(_written_at(path, each) for each in definitions_of(member))
            listing[name] = member
        return listing


def _alias_of(member: Member) -> str | None:
    return member.alias_of if isinstance(member, Attribute) else None


def _written_at(path: str, member: Member) -> Member:
    """A name is no alias of itself."""
    if isinstance(member, Attribute) and member.alias_of == path:
        return dataclasses.replace(member, alias_of=None)
    return member


def _as_unseen_bases_leave_it(described: Described) -> Described:
    """They may make a field of any attribute, and so give the class another constructor."""
    member = described.member
    if isinstance(member, Function) and not member.name.startswith("__"):
        return described
    if isinstance(member, Attribute) and member.kind == "property":
        return described
    return described.changed(unverified=True)


def _export_statement(path: str, modules: Mapping[str, PublicModule]) -> AnyDefinition | None:
    """For a class with no `class` statement: the assignment that names it."""
    module = modules.get(parent_of(path))
    if module is None or name_of(path) not in module.exports:
        return None
    origin = module.exports[name_of(path)].origin
    return origin.definition if origin else None
