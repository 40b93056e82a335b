"""What only live code can tell the rules and the user. None of it reaches a golden."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping

from ..model.api import Api, ForeignClass, Function, Hints, Location, call_pattern
from ..model.identity import address
from ..model.paths import (
    fixed_start,
    matcher,
    may_match_below,
    name_of,
    parent_of,
    within,
    within_any,
)
from ..source.scopes import AnyDefinition, defines_function
from .classes.hooks import hook_calls
from .exports.public_names import PublicModule
from .inputs.files import Submodule, modules_below
from .loading.loader import Loader
from .members.described import Described, DescribedMembers
from .objects import (
    folders_of,
    full_name,
    identifiers_in,
    is_module,
    is_public,
    module_dict,
    mro,
    offered,
)
from .package import Package
from .walk import Walk


def gather_hints(package: Package, walk: Walk) -> Hints:
    modules = package.modules
    definitions = {path: described.definition for path, described in walk.members.items()}
    return Hints(
        locations=_locations(definitions) | _locations(walk.class_definitions),
        module_files=_module_files(modules),
        unexported=dict.fromkeys([*package.loader.internal_modules, *package.loader.tests], ())
        | {path: module.unexported for path, module in modules.items()},
        imported=_imported(package),
        foreign=_foreign_bases(package),
        unexplained=_unexplained(package, walk.members),
        hook_calls=hook_calls(package, walk.members),
        changeable=_changeable(package, walk),
        import_paths={
            package.loader.package: tuple(each for each in sys.path if type(each) is str)
        },
        restated=dict.fromkeys(sorted(package.restated)),
    )


def _imported(package: Package) -> dict[str, str]:
    imported = {}
    for parent, module in package.modules.items():
        values = module_dict(module.module)
        for name in filter(is_public, module.unexported):
            value = values.get(name)
            path = package.path_of(value)
            if path and not is_module(value):
                imported[f"{parent}.{name}"] = path
    return imported


def _unexplained(package: Package, members: DescribedMembers) -> dict[str, tuple[str, ...]]:
    """A module that makes names as it runs has an entry, even if it has made none here."""
    names: dict[str, list[str]] = {}
    for path, module in package.modules.items():
        if module.file and package.hosts.are_all and package.source.stars.makes_names(module.file):
            names[path] = [name for name, each in module.exports.items() if each.origin is None]
    for path, described in members.items():
        definition = described.definition
        is_made = definition is None and described.value is not None
        if is_made or (definition and not package.source.owns(definition.file.module)):
            names.setdefault(parent_of(path), []).append(name_of(path))
    return {path: tuple(sorted(set(each))) for path, each in names.items()}


def _changeable(package: Package, walk: Walk) -> dict[str, tuple[str, ...]]:
    """What it has and what its source binds, less the functions that are as they are written."""
    request = package.loader.request
    if not request.optional and not request.skip_any:
        return {}
    as_written: dict[str, list[str]] = {}
    for path, described in walk.members.items():
        if _is_as_written(package, described):
            as_written.setdefault(parent_of(path), []).append(name_of(path))
    return {
        path: package.loader.secrets.kept(sorted(names.difference(as_written.get(path, ()))))
        for path, names in _names_by_namespace(package, walk)
    }


def _names_by_namespace(package: Package, walk: Walk) -> Iterator[tuple[str, set[str]]]:
    for path, cls in package.classes.items():
        if path not in walk.reused and package.statements.find(cls):
            written = map(package.statements.written_names, package.own_bases(cls))
            yield path, set(walk.classes[path].members).union(*written)
    for path, module in package.modules.items():
        if module.file and module.file.path.endswith(".py"):
            bound = package.source.stars.bound_names(module.file)
            yield path, bound.union(module.exports, module.absent)


def _is_as_written(package: Package, described: Described) -> bool:
    definition = described.definition
    if not defines_function(definition) or package.hosts.skeletons.is_doubtful(described.value):
        return False
    member, statement = described.member, definition.binding
    if not isinstance(member, Function) or not member.signature or member.name != statement.name:
        return False
    written = [(each.name, each.kind, each.default is None) for each in statement.parameters]
    return call_pattern(member.signature.parameters) == written


def _locations(definitions: Mapping[str, AnyDefinition | None]) -> dict[str, Location]:
    return {path: (each.file.path, each.binding.line) for path, each in definitions.items() if each}


def _module_files(modules: Mapping[str, PublicModule]) -> dict[str, str]:
    files = {}
    for path, module in modules.items():
        if module.file and module.file.path.endswith((".py", ".pyi")):
            files[path] = module.file.path
    return files


def _foreign_bases(package: Package) -> dict[str, ForeignClass]:
    foreign = {}
    for cls in package.classes.values():
        for base in package.ancestors(cls):
            name = str(package.type_name(base))
            if name in foreign or address(base) in package.renamed:
                continue
            if not package.has_golden(base):
                ancestors = filter(None, map(package.type_name, mro(base)[1:]))
                foreign[name] = ForeignClass(tuple(ancestors), frozenset(offered(base)))
    return foreign


def unmatched_globs(api: Api, loader: Loader, package: Package | None) -> list[str]:
    """Those of the settings that match nothing, public or not. Not every walk has a `package`."""
    request = loader.request
    globs = (*request.exclude, *request.include, *request.optional, *request.unstable)
    globs = tuple(glob for glob in globs if not _matches_a_name(glob, api, loader, package))
    if not globs:
        return []
    files = list(modules_below(loader.package, folders_of(loader.modules[loader.package])))
    return [
        glob for glob in globs if not any(_may_hold_match(each, glob, loader) for each in files)
    ]


def _matches_a_name(glob: str, api: Api, loader: Loader, package: Package | None) -> bool:
    matches = matcher([glob])
    unseen = [*loader.excluded, *loader.skipped]
    if any(map(matches, (*unseen, *api.modules, *api.classes))):
        return True
    if within_any(fixed_start(glob), unseen):
        return True
    for parent, names in _namespaces(glob, api, package):
        if any(matches(f"{parent}.{name}") for name in names):
            return True
    return False


def _may_hold_match(module: Submodule, glob: str, loader: Loader) -> bool:
    if matcher([glob])(module.path):
        return True
    if module.path in loader.skipped or module.path in loader.excluded:
        return may_match_below(glob, module.path)
    return module.is_test and within(fixed_start(glob), module.path)


def _namespaces(
    glob: str, api: Api, package: Package | None
) -> Iterator[tuple[str, Iterable[str]]]:
    """Those in which the glob could match a name, each with its names."""
    for namespace in api.namespaces():
        if may_match_below(glob, namespace.path):
            yield namespace.path, namespace.members
    if package is None:
        return
    for path, public in package.modules.items():
        if may_match_below(glob, path):
            # The source also has the names of other platforms and other Pythons.
            written = public.file.facts.names if public.file else ()
            yield path, [*identifiers_in(module_dict(public.module)), *written, "__main__"]
    for cls in package.classes.values():
        homes = [full_name(base) for base in mro(cls)[:-1]]
        for path in (*package.aliases_of(cls), *homes):
            if may_match_below(glob, path):
                yield path, package.statements.names_in(package.own_bases(cls))
