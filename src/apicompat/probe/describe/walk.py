"""The default dialect's walk over every public module and class."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping

from ...model.api import Api, Attribute, Class, Member, Module
from ...model.paths import name_of, parent_of
from ..runtime import protos
from ..runtime.deprecations import is_deprecation
from ..runtime.exports import PublicModule
from ..runtime.forms import form_of
from ..runtime.objects import mro
from ..runtime.statements import ClassStatements
from ..runtime.status import Status
from ..source.names import Source
from ..source.scopes import AnyDefinition, Scope
from .class_bodies import ClassBodies
from .classes import Classes
from .described import Described, DescribedMembers
from .literals import value_of
from .module_members import ModuleMembers

_CLASSES_PER_ANNOUNCEMENT = 100


class Walk:
    """Besides the API, it keeps what each path was made from, for locations and docstrings."""

    def __init__(
        self,
        source: Source,
        statements: ClassStatements,
        module_members: ModuleMembers,
        classes: Classes,
        bodies: ClassBodies,
        is_excluded: Callable[[str], bool],
        status: Status,
    ) -> None:
        self.members: DescribedMembers = {}  # by path, less those written elsewhere
        self.class_definitions: dict[str, AnyDefinition | None] = {}
        self._source = source
        self._statements = statements
        self._module_members = module_members
        self._classes = classes
        self._bodies = bodies
        self._is_excluded = is_excluded
        self._status = status
        self._described_classes: dict[str, Class] = {}

    def run(
        self, package: str, modules: Mapping[str, PublicModule], classes: Mapping[str, type]
    ) -> Api:
        described_modules = {}
        for path, module in modules.items():
            self._status.announce(f"reading {path}")
            described_modules[path] = self._module(path, module)
        bases_first = sorted(classes, key=lambda path: len(mro(classes[path])))
        for count, path in enumerate(bases_first):
            if count % _CLASSES_PER_ANNOUNCEMENT == 0:
                self._status.announce(f"reading the classes of {package}")
            self._add_class(path, classes[path])
            definition = self._statements.find(classes[path])
            self.class_definitions[path] = definition or _export_statement(path, modules)
        return Api(described_modules, self._described_classes)

    def _module(self, path: str, module: PublicModule) -> Module:
        members = {}
        for name, export in module.exports.items():
            member_path = f"{path}.{name}"
            described = self._module_members.describe(member_path, name, export)
            members[name] = self._with_own_golden(member_path, described)
        deprecated = False
        if file := module.file:
            deprecated = is_deprecation(self._source, file.facts.warning, Scope(file))
        return Module(path, self._listing(path, members), module.has_all, deprecated)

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
        self._described_classes[path] = Class(path, members, ("object",), form="enum")

    def _add_instance(self, path: str, cls: type) -> bool:
        """Describe a public instance of a private class, if it has any member to tell of."""
        if form_of(cls) == "enum":
            return False
        members = self._classes.members_of_instance(cls)
        if members:
            listing = self._listing(path, members)
            self._described_classes[path] = self._classes.describe_instance(path, cls, listing)
        return bool(members)

    def _add_class(self, path: str, cls: type) -> None:
        members = self._classes.members(cls)
        listing = self._listing(path, members)
        self._described_classes[path] = self._classes.describe(path, cls, listing)
        if protos.is_message(cls):
            return
        # An override that changes nothing is in no golden, but it has a place and a docstring.
        for name, described in self._bodies.of(cls).defined.items():
            if name not in members and _alias_of(described.member) is None:
                self.members[f"{path}.{name}"] = described

    def _listing(self, parent: str, members: DescribedMembers) -> dict[str, Member]:
        listing = {}
        for name in sorted(members):
            path = f"{parent}.{name}"
            if self._is_excluded(path):
                continue
            member = members[name].member
            alias_of = _alias_of(member)
            if alias_of is None:
                self.members[path] = members[name]
            elif alias_of == path and isinstance(member, Attribute):
                member = dataclasses.replace(member, alias_of=None)
            listing[name] = member
        return listing


def _alias_of(member: Member) -> str | None:
    return member.alias_of if isinstance(member, Attribute) else None


def _export_statement(path: str, modules: Mapping[str, PublicModule]) -> AnyDefinition | None:
    """For a class with no `class` statement: the assignment that names it."""
    module = modules.get(parent_of(path))
    if module is None or name_of(path) not in module.exports:
        return None
    origin = module.exports[name_of(path)].origin
    return origin.definition if origin else None
