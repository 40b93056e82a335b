"""`Package`: what is public in an imported package, and under which path.

Everything that describes a part of the package is a function whose first argument is this.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..model.paths import name_of, parent_of
from ..source.names import Source
from .catalogue import Catalogue
from .exports.homes import ClassStatements, ForeignNames
from .exports.optional_names import skip_taken_names
from .exports.public_names import ExportReader, PublicModule
from .hosts.conditional_exports import skipped_modules, with_conditional_exports
from .hosts.skeletons import Skeletons
from .hosts.variants import Hosts, renamed_classes
from .inputs.files import is_ignored, spells
from .loading.failures import ProbeError, require_shallow
from .loading.loader import Loader
from .objects import MISSING, Memo, file_of, instance_dict, is_module, module_name

_Key = ParamSpec("_Key")
_Answer = TypeVar("_Answer")

MAX_EXPOSED_MODULES = 10_000


@dataclass(frozen=True)
class Package:
    loader: Loader  # the request, and the record of how the imports went
    source: Source
    hosts: Hosts
    modules: Mapping[str, PublicModule]  # by path
    statements: ClassStatements
    foreign: ForeignNames
    catalogue: Catalogue
    unstable_decorators: frozenset[str]  # the last name of each
    memo: Memo  # for `remembered` and `per_class` alone


def take_inventory(loader: Loader) -> Package:
    """Once the loader has imported the public modules. Nothing is described yet."""
    source = loader.read_source()
    hosts = Hosts(loader, source, Skeletons(source), are_all=not loader.request.docstrings)
    modules, paths = _public_modules(hosts)
    taken_names = skip_taken_names(modules, loader, source)
    _notice_absent_names(modules, loader)
    statements = ClassStatements(source, loader.own_modules(), hosts.skeletons.class_definitions)
    foreign = ForeignNames(source.owns, statements, renamed_classes(hosts, statements))
    catalogue = Catalogue(hosts, modules, paths, statements, foreign, taken_names)
    unstable = frozenset(map(name_of, loader.request.unstable_decorators))
    memo: Memo = defaultdict(dict)
    return Package(loader, source, hosts, modules, statements, foreign, catalogue, unstable, memo)


def remembered(
    function: Callable[Concatenate[Package, _Key], _Answer],
) -> Callable[Concatenate[Package, _Key], _Answer]:
    """Like `functools.cache`, with the answers kept in the package. Pass the key by position."""

    def look_up(package: Package, /, *key: _Key.args, **keywords: _Key.kwargs) -> _Answer:
        answers: dict[object, _Answer] = package.memo[function]
        answer = answers.get(key, MISSING)
        if answer is MISSING:
            answer = answers[key] = function(package, *key, **keywords)
        return answer

    return look_up


def _public_modules(hosts: Hosts) -> tuple[dict[str, PublicModule], dict[int, str]]:
    """Those that were imported by name and those that they expose, and the one path of each id."""
    loader, source = hosts.loader, hosts.source
    paths = {}
    for path, module in loader.modules.items():
        if instance_dict(module).get("__name__") == path:
            paths[id(module)] = path
    by_path = skipped_modules(hosts)
    paths.update({id(public.module): path for path, public in by_path.items()})
    pending = [*loader.modules.items(), *_aliases(loader, paths)]
    for path, module in pending:  # which grows as private modules turn up under public names
        _require_limits(path, len(pending) - len(loader.modules), loader.package)
        loader.status.announce(f"reading {path}")
        paths.setdefault(id(module), path)
        public = ExportReader(path, module, loader, source).read()
        public = by_path[path] = with_conditional_exports(hosts, path, public)
        for name, export in public.exports.items():
            if len(hosts.exports.get(f"{path}.{name}", ())) > 1:
                continue  # each host would expose another module
            is_new_module = is_module(export.value) and id(export.value) not in paths
            if is_new_module and _is_exposed(name, public, loader, source):
                paths[id(export.value)] = f"{path}.{name}"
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
        if paths.get(id(module), path) == path or name_of(path).startswith("_"):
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
