"""Finding the public modules, and the one path of each object, however many names it has."""

from __future__ import annotations

import heapq
import itertools
import sys
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..model.conditions import ALWAYS, Condition
from ..model.identity import address
from ..model.paths import name_of, parent_of, within
from ..source.names import Source
from ..source.scopes import SourceFile, definition_of
from ..source.statements import Import
from .exports.homes import ClassStatements
from .exports.optional_names import skip_taken_names
from .exports.public_names import Export, ExportReader, Publicity, PublicModule
from .forms import is_message
from .hosts.conditional_exports import skipped_modules, with_conditional_exports
from .hosts.skeletons import Skeletons
from .hosts.variants import Hosts, conditional_members, renamed_classes
from .inputs.files import is_ignored, spells
from .loading.failures import ProbeError, require_shallow
from .loading.loader import Loader
from .objects import (
    by_identity,
    class_dict,
    file_of,
    instance_dict,
    is_class,
    is_function,
    is_module,
    is_public,
    module_name,
    mro,
    qualname,
)
from .package import Package, identity_of

MAX_EXPOSED_MODULES = 10_000
_TIEBREAKS = itertools.count()


class _Candidate(NamedTuple):
    """One name of an object. The one that sorts first becomes the object's path."""

    is_implicit: bool
    is_deprecated: bool
    is_optional: bool  # the path must not depend on what is installed
    is_borrowed: bool  # a class that another merely holds, as in `App.response_class`
    is_only_imported: bool  # or only inherited; a class's home wins, however long its path
    depth: int
    is_renamed: bool
    path: str
    tiebreak: int  # a module and a class may share a path, and exports don't compare
    export: Export


def take_inventory(loader: Loader) -> Package:
    """Once the loader has imported the public modules. Nothing is described yet."""
    source = loader.read_source()
    hosts = Hosts(loader, source, Skeletons(source), are_all=not loader.request.docstrings)
    modules, paths = _public_modules(hosts)
    taken_names = skip_taken_names(modules, loader, source)
    _notice_absent_names(modules, loader)
    statements = ClassStatements(source, loader.own_modules(), hosts.skeletons.class_definitions)
    renamed = renamed_classes(hosts, statements)
    unstable = frozenset(map(name_of, loader.request.unstable_decorators))
    package = Package(
        loader, source, hosts, modules, paths, statements, renamed, taken_names, unstable
    )
    _choose_paths(package)
    package.restated.update(_restated_names(package))
    return package


def _restated_names(package: Package) -> Iterator[str]:
    """Format 2 took these for API, or knew less of their conditions."""
    source = package.source
    for path, module in package.modules.items():
        if module.file is None:
            continue
        publicity = Publicity(module.file.module, module.file, source)
        for name in filter(is_public, module.unexported):
            if module.is_proxy or (not module.has_all and publicity.is_for_its_own_use(name)):
                yield f"{path}.{name}"
        for export in module.exports.values() if module.is_proxy else ():
            if is_class(export.value) and (cls := package.path_of(export.value)):
                yield cls  # whose statement it didn't find
        for name in source.stars.bound_names(module.file) if source.guards.restated else ():
            if _has_restated_guard(source, module.file, name):
                yield f"{path}.{name}"


def _has_restated_guard(source: Source, file: SourceFile, name: str) -> bool:
    definition = definition_of(source.lookup(file, name))
    bindings = [*file.facts.names.get(name, ()), *source.stars.imports_of(file, name)]
    bindings += definition.siblings if definition else ()
    guards = [guard._replace(holds=True) for each in bindings for guard in each.nesting.guards]
    return not source.guards.restated.isdisjoint(guards)


def _public_modules(hosts: Hosts) -> tuple[dict[str, PublicModule], dict[int, str]]:
    """Those that were imported by name and those that they expose, and the one path of each id."""
    loader, source = hosts.loader, hosts.source
    paths = {}
    for path, module in loader.modules.items():
        if instance_dict(module).get("__name__") == path:
            paths[address(module)] = path
    by_path = skipped_modules(hosts)
    paths.update({address(public.module): path for path, public in by_path.items()})
    pending = [*loader.modules.items(), *_aliases(loader, paths)]
    for path, module in pending:  # which grows as private modules turn up under public names
        _require_limits(path, len(pending) - len(loader.modules), loader.package)
        loader.status.announce(f"reading {path}")
        paths.setdefault(address(module), path)
        public = ExportReader(path, module, loader, source).read()
        public = by_path[path] = with_conditional_exports(hosts, path, public)
        for name, export in public.exports.items():
            if len(hosts.exports.get(f"{path}.{name}", ())) > 1:
                continue  # each host would expose another module
            is_new_module = is_module(export.value) and address(export.value) not in paths
            if is_new_module and _is_exposed(name, public, loader, source):
                paths[address(export.value)] = f"{path}.{name}"
                pending.append((f"{path}.{name}", export.value))
    for path, public in _partly_included(loader, source):
        by_path.setdefault(path, public)
    return by_path, paths


def _partly_included(loader: Loader, source: Source) -> Iterator[tuple[str, PublicModule]]:
    """The private modules in which `include` names something."""
    for path, module in loader.private_modules.items():
        public = ExportReader(path, module, loader, source).read_included()
        if public.exports or _lacks_included_name(path, loader):
            yield path, public


def _lacks_included_name(module: str, loader: Loader) -> bool:
    """Then the module stays, so that the name is said to be removed and not the module."""
    for glob in loader.request.include:
        if parent_of(glob) == module and name_of(glob).isidentifier():
            if not loader.files.has_source(glob):
                return True
    return False


def _aliases(loader: Loader, paths: dict[int, str]) -> list[tuple[str, Any]]:
    """Old names of modules, which the package keeps alive in `sys.modules`."""
    aliases = []
    for path, module in loader.own_modules().items():
        if paths.get(address(module), path) == path or name_of(path).startswith("_"):
            continue
        is_new = path not in loader.modules and not loader.is_excluded(path)
        if is_new and parent_of(path) in loader.modules:
            aliases.append((path, module))
    return aliases


def _is_exposed(name: str, holder: PublicModule, loader: Loader, source: Source) -> bool:
    """Whether a module is exported under a name chosen for it, rather than imported to be used."""
    real_name = module_name(holder.exports[name].value)
    if real_name not in sys.modules or loader.is_excluded(real_name) or not source.owns(real_name):
        return False
    if (file := file_of(sys.modules[real_name])) and is_ignored(file):
        return False
    return holder.has_all or (not name.startswith("_") and name_of(real_name) != "tests")


def _require_limits(path: str, exposed: int, package: str) -> None:
    require_shallow(path)
    if exposed > MAX_EXPOSED_MODULES:
        raise ProbeError(
            f"{package} exposes, as attributes, more modules than "
            f"the limit of {MAX_EXPOSED_MODULES:,}"
        )


def _notice_absent_names(modules: Mapping[str, PublicModule], loader: Loader) -> None:
    for parent, module in modules.items():
        absent = []
        for name in module.absent:
            path = f"{parent}.{name}"
            if not loader.is_excluded(path) and path not in loader.skipped:
                is_written_here = module.file and spells(module.file.path, name)
                absent.append(name if is_written_here else loader.secrets.as_written(name))
        if absent:
            loader.notices.append(
                f"{parent}.__all__ lists names that are absent: {', '.join(absent)}"
            )


def _choose_paths(package: Package) -> None:
    queue = list(_exported_candidates(package))
    heapq.heapify(queue)
    while queue:
        candidate = heapq.heappop(queue)
        path, export = candidate.path, candidate.export
        is_first = _add_name(package, path, export)
        if is_first and is_class(export.value):
            require_shallow(path)
            package.classes.setdefault(path, export.value)
            package.variants.setdefault(path, []).append((export.when, export.value))
            for nested in _nested_candidates(package, path, export):
                heapq.heappush(queue, nested)
    for live, skeleton in package.hosts.skeletons.twins:
        if package.has_golden(skeleton):
            package.paths.setdefault(address(live), package.paths[address(skeleton)])


def _add_name(package: Package, path: str, export: Export) -> bool:
    """Whether this is the object's first name."""
    identity = identity_of(export, path)
    is_first = identity not in package.paths
    package.aliases.setdefault(identity, []).append(path)
    first = package.paths.setdefault(identity, path)
    if export.origin and export.origin.definition:
        package.paths_by_statement.setdefault(export.origin.dotted, first)
    return is_first


def _exported_candidates(package: Package) -> Iterator[_Candidate]:
    for parent, module in package.modules.items():
        for name, first in module.exports.items():
            path = f"{parent}.{name}"
            for export in package.hosts.exports.get(path) or [first]:
                if not is_module(export.value) and not package.foreign_name_of_export(export):
                    yield _candidate(package, path, export, is_borrowed=False)


def _nested_candidates(package: Package, parent: str, outer: Export) -> Iterator[_Candidate]:
    for name, when, nested in _nested_classes(package, outer.value):
        path = f"{parent}.{name}"
        if not is_public(name) and not package.loader.is_named_by_include(path):
            continue
        if not package.loader.is_excluded(path) and not package.has_golden(nested):
            export = outer._replace(value=nested, origin=None, when=outer.when & when)
            yield _candidate(package, path, export, is_borrowed=not _is_defined_in_class(nested))


def _candidate(package: Package, path: str, export: Export, *, is_borrowed: bool) -> _Candidate:
    return _Candidate(
        is_implicit=export.implicit,
        is_deprecated=export.deprecated,
        is_optional=package.loader.is_optional(path),
        is_borrowed=is_borrowed,
        is_only_imported=package.hosts.are_all and _is_only_imported(package, path, export),
        depth=path.count("."),
        is_renamed=name_of(path) != _own_name(export),
        path=path,
        tiebreak=next(_TIEBREAKS),
        export=export,
    )


def _is_only_imported(package: Package, path: str, export: Export) -> bool:
    """Whether nothing says that the class is meant to be found there."""
    if not is_class(export.value):
        return False
    holder, name = parent_of(path), name_of(path)
    module = package.modules.get(holder)
    if module is None:
        return name_of(holder) != name_of(parent_of(qualname(export.value)))
    definition = definition_of(export.origin)
    if module.has_all or module.file is None or definition is None:
        return False
    bindings = module.file.facts.names.get(name, ())
    is_plain = any(isinstance(each, Import) and not each.is_explicit for each in bindings)
    return is_plain and not within(definition.file.module, module.file.module)


def _nested_classes(package: Package, cls: type) -> Iterator[tuple[str, Condition, type]]:
    """Those in its own body, and in the bodies of its private bases."""
    if is_message(cls):
        return
    nearer: list[Mapping[str, Any]] = []
    for base in mro(cls):
        if base is not cls and (package.has_golden(base) or not package.owns(base)):
            continue
        for name, when, value in _held_classes(package, base):
            is_overridden = any(name in names for names in nearer)
            if package.owns(value) and not is_overridden:
                yield name, when, value
        nearer.append(class_dict(base))


@by_identity
def _held_classes(package: Package, cls: type) -> list[tuple[str, Condition, type]]:
    conditional = conditional_members(package.hosts, cls, package.statements.find(cls))
    held = []
    for name, value in class_dict(cls).items():
        if is_class(value) and type(name) is str and name not in conditional:
            held.append((name, ALWAYS, value))
    for name, variants in conditional.items():
        held += [(name, when, value) for when, value, _ in variants if is_class(value)]
    return held


def _own_name(export: Export) -> str:
    if is_class(export.value):
        return name_of(qualname(export.value))
    if is_function(export.value):
        return str(export.value.__name__)
    if export.origin:
        return name_of(export.origin.dotted)
    return ""


def _is_defined_in_class(cls: type) -> bool:
    return name_of(parent_of(qualname(cls))) not in ("", "<locals>")
