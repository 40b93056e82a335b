"""The default dialect's walk over every public module and class."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..model.api import (
    Api,
    Attribute,
    Class,
    Function,
    Member,
    Module,
    alias_of,
    definitions_of,
    one_member,
)
from ..model.conditions import Condition
from ..model.identity import address
from ..model.mentions import Mention
from ..model.paths import is_private, parent_of
from ..source.definitions import Caller, module_stub
from ..source.guards import UNTOLD
from ..source.scopes import AnyDefinition, Scope, definition_of
from .classes.class_bodies import class_body
from .classes.description import (
    describe_class,
    describe_instance,
    members_of_class,
    members_of_instance,
)
from .exports.public_names import VERSION, Export, PublicModule
from .expressions.constants import is_version, value_of
from .forms import form_of, is_message, protobuf_enum_values
from .hosts.variants import is_copied_from_stdlib, is_unverified
from .loading.import_hooks import MYPYC_SOURCES
from .members.attributes import describe_attribute
from .members.calls import always_warns
from .members.described import Described, DescribedMembers, merged, merged_class
from .members.functions import describe_function, is_routine
from .objects import CONSTRUCTORS, abstract_names, is_class, is_module, module_name, mro
from .package import Package
from .unexported import Mentions, Reach

_CLASSES_PER_ANNOUNCEMENT = 100
# A compiled class that defines one of these shows others too.
_SHARING_A_SLOT = ("__eq__", "__ge__", "__gt__", "__le__", "__lt__", "__delitem__", "__setitem__")


@dataclass(frozen=True)
class Walk:
    """What each path was made from, for locations and docstrings. It fills as the walk goes on."""

    reused: Mentions  # the classes that are passed over, since the tool has them from before
    members: DescribedMembers = field(default_factory=dict)  # by path, less those written elsewhere
    class_definitions: dict[str, AnyDefinition | None] = field(default_factory=dict)
    classes: dict[str, Class] = field(default_factory=dict)
    mentions: dict[str, list[tuple[str, Mention]]] = field(default_factory=dict)
    unexported_paths: dict[str, str] = field(default_factory=dict)  # by each one's definition


def describe_api(package: Package, reused: Mentions | None = None) -> tuple[Api, Walk]:
    walk = Walk(reused or {})
    loader, classes = package.loader, package.classes
    modules = {}
    for path, module in package.modules.items():
        loader.status.announce(f"reading {path}")
        modules[path] = _module(package, walk, path, module)
    for count, path in enumerate(sorted(classes, key=lambda path: len(mro(classes[path])))):
        if count % _CLASSES_PER_ANNOUNCEMENT == 0:
            loader.status.announce(f"reading the classes of {loader.package}")
        if path in walk.reused:
            walk.classes[path] = Class(path)
        else:
            walk.classes[path] = _class(package, walk, path, package.variants[path])
    return _with_unexported(package, walk, Api(modules, walk.classes)), walk


def _with_unexported(package: Package, walk: Walk, api: Api) -> Api:
    def describe(name: str) -> Class:
        variants = [(each.when, each.value) for each in package.hosts.unexported[name]]
        return _class(package, walk, name, variants)

    reach = Reach(package.hosts.unexported, describe, walk.reused)
    api = reach.complete(api, package.loader.package)
    walk.mentions.update(reach.mentions)
    walk.unexported_paths.update(reach.paths)
    for name, path in reach.paths.items():
        walk.class_definitions[path] = walk.class_definitions.pop(name)
        for member in api.classes[path].members:
            if described := walk.members.pop(f"{name}.{member}", None):
                walk.members[f"{path}.{member}"] = described
    return api


def _module(package: Package, walk: Walk, path: str, module: PublicModule) -> Module:
    members = {}
    for name, export in module.exports.items():
        if variants := package.hosts.exports.get(f"{path}.{name}"):
            forms = [(each.when, _export(package, walk, path, name, each)) for each in variants]
            members[name] = merged(forms)
        else:
            members[name] = _export(package, walk, path, name, export)
    deprecated = says_private = False
    if file := module.file:
        for name in module.unexported if file.facts.may_make_names else ():
            if is_copied_from_stdlib(file, name, None):
                package.restated.add(f"{path}.{name}")
        deprecated = always_warns(package, file.facts.warnings, Caller(Scope(file), is_module=True))
        says_private = file.facts.says_private and path != package.loader.package
    return Module(
        path,
        _listing(package, walk, path, members),
        module.has_all,
        deprecated,
        unverified=module.module is package.hosts.skeletons.modules.get(path),
        says_private=says_private,
        py_typed=_has_own_marker(package, path),
    )


def _has_own_marker(package: Package, module: str) -> bool:
    """A marker covers all that lies below it, and is recorded at the top."""
    parent = parent_of(module)
    if parent in package.modules and package.source.is_typed(parent):
        return False
    return package.source.is_typed(module)


def _export(package: Package, walk: Walk, parent: str, name: str, export: Export) -> Described:
    path = f"{parent}.{name}"
    described = _with_own_golden(package, walk, path, _describe_export(package, path, name, export))
    return _marked(package, described)


def _marked(package: Package, described: Described) -> Described:
    """As unverified, unless the source has shown all that the import would."""
    member = described.member
    if not is_unverified(package.hosts, described.value, described.definition):
        return described
    if is_class(described.value) or (isinstance(member, Attribute) and member.content):
        return described
    return described.changed(unverified=True)


def _with_own_golden(package: Package, walk: Walk, path: str, described: Described) -> Described:
    """Two kinds of value are written as classes: see the two functions that follow."""
    member = described.member
    if not isinstance(member, Attribute) or described.value is None:
        return described
    if member.kind == "class":
        walk.classes[path] = _protobuf_enum(path, described.value)
        return Described(member)
    if member.attributes and _add_instance(package, walk, path, type(described.value)):
        return described.changed(mtype=path, attributes=())
    return described


def _protobuf_enum(path: str, enum: object) -> Class:
    members = {}
    for name, number in sorted((protobuf_enum_values(enum) or {}).items()):
        members[name] = Attribute(name, "enum_member", value=value_of(number))
    return Class(path, members, ("object",), form="enum", options=("protobuf",))


def _add_instance(package: Package, walk: Walk, path: str, cls: type) -> bool:
    """Describe a public instance of a private class, if it has any member to tell of."""
    if form_of(cls) == "enum":
        return False
    members = members_of_instance(package, cls)
    if members:
        listing = _listing(package, walk, path, members)
        walk.classes[path] = describe_instance(package, path, cls, listing)
    return bool(members)


def _class(
    package: Package, walk: Walk, path: str, variants: Sequence[tuple[Condition, type]]
) -> Class:
    described = [(when, _variant(package, walk, path, cls)) for when, cls in variants]
    definition = package.statements.find(variants[0][1])
    export = package.export_at(path)
    assignment = export.origin.definition if export and export.origin else None
    walk.class_definitions[path] = definition or assignment
    return merged_class(described)


def _variant(package: Package, walk: Walk, path: str, cls: type) -> Class:
    members = members_of_class(package, cls)
    is_doubtful = is_unverified(package.hosts, cls, package.statements.find(cls))
    if address(cls) in package.hosts.skeletons.class_definitions:
        members = {name: _marked(package, each) for name, each in members.items()}
        package.restated.update(
            f"{path}.{name}" for name in abstract_names(cls) if is_private(name)
        )
    if _has_base_made_by_a_call(package, cls):
        package.restated.add(path)
    if _is_from_mypyc_source(package.statements.find(cls)):
        package.restated.update([path, *(f"{path}.{name}" for name in _SHARING_A_SLOT)])
    if is_doubtful:
        members = {name: _as_unseen_bases_leave_it(each) for name, each in members.items()}
    described = describe_class(package, path, cls, _listing(package, walk, path, members))
    if is_message(cls):
        return described
    # An override that changes nothing is in no golden, but it has a place and a docstring.
    for name, each in class_body(package, cls).defined.items():
        if name not in members and alias_of(each.member) is None:
            walk.members[f"{path}.{name}"] = each
    return dataclasses.replace(described, unverified=True) if is_doubtful else described


def _has_base_made_by_a_call(package: Package, cls: type) -> bool:
    """For a skeleton. Format 2 lists such a base as `<untold>`."""
    skeletons = package.hosts.skeletons.class_definitions
    statements = [
        skeletons[address(base)].binding for base in mro(cls) if address(base) in skeletons
    ]
    return any(text.endswith(")") for each in statements for text in each.bases)


def _is_from_mypyc_source(definition: AnyDefinition | None) -> bool:
    """Format 2 has what the compiled module shows."""
    return definition is not None and definition.file.path in MYPYC_SOURCES


def _listing(
    package: Package, walk: Walk, parent: str, members: DescribedMembers
) -> dict[str, Member]:
    listing = {}
    for name in sorted(members):
        path = f"{parent}.{name}"
        if package.loader.is_excluded(path):
            continue
        member = members[name].member
        if alias_of(member) is None:
            walk.members[path] = members[name]
        if members[name].is_restated or _is_from_mypyc_source(
            members[name].definition
        ):  # a constructor's findings are told at its class
            package.restated.add(parent if name in CONSTRUCTORS else path)
        if alias_of(member) == path or member.other_definitions:
            member = one_member(_written_at(path, each) for each in definitions_of(member))
        listing[name] = member
    return listing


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


def _describe_export(package: Package, path: str, name: str, export: Export) -> Described:
    if name == VERSION:
        if export.deprecated:
            package.restated.add(path)
        version = Attribute(name, deprecated=export.deprecated)
        return Described(version, export.value, definition_of(export.origin))
    if export.origin is UNTOLD:  # each host has another value, so only its presence counts
        described = Described(Attribute(name))
    elif attribute := _written_elsewhere(package, path, name, export):
        described = Described(attribute)
    else:
        described = _written_here(package, path, name, export)
    if export.deprecated:
        described = described.changed(deprecated=True)
    if export.unlisted:
        described = described.changed(unlisted=True)
    if export.implicit:
        described = described.changed(implicit_export=True)
    return described


def _written_elsewhere(package: Package, path: str, name: str, export: Export) -> Attribute | None:
    """For what has a golden of its own, another path, or another package."""
    value = export.value
    if foreign_name := package.foreign_name_of_export(export):
        return Attribute(name, alias_of=foreign_name)
    if is_module(value):
        return _exported_module(package, name, value)
    first_path = package.aliases_of_export(export, path)[0]
    if is_class(value):
        return Attribute(name, "class", alias_of=first_path)
    if first_path != path:
        definition = export.origin.definition if export.origin else None
        if is_routine(package, value, definition):
            return Attribute(name, "function", alias_of=first_path)
        return Attribute(name, alias_of=first_path)
    return None


def _exported_module(package: Package, name: str, module: object) -> Attribute:
    path = package.path_of(module)
    if path or package.source.owns(module_name(module)):
        return Attribute(name, "module", alias_of=path)
    return Attribute(name)  # chosen at run time, from what is installed


def _written_here(package: Package, path: str, name: str, export: Export) -> Described:
    if protobuf_enum_values(export.value) is not None:
        return Described(Attribute(name, "class"), export.value)
    definition = definition_of(export.origin)
    names = list(package.aliases_of_export(export, path))
    if export.origin and not export.origin.attributes:
        names.append(export.origin.dotted)
    stub = module_stub(package.source, names)
    if is_routine(package, export.value, definition):
        return describe_function(package, name, export.value, definition, stub)
    if definition and name[:2] != "__" and is_version(package, definition):
        package.restated.add(path)
    return describe_attribute(package, name, export.value, export.origin, stub)
