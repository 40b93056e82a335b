"""Every public module: those that were imported by name, and those that they expose."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...model.paths import name_of, parent_of
from ...source.names import Source
from ..inputs.files import is_ignored
from .exports import ExportReader, PublicModule
from .failures import ProbeError, require_shallow
from .loading import Loader
from .modules import OwnModules, file_of
from .objects import instance_dict, is_module, module_name
from .status import Status
from .this_host import ThisHost

MAX_EXPOSED_MODULES = 10_000


class PublicModules(NamedTuple):
    by_path: dict[str, PublicModule]
    paths: dict[int, str]  # by the module object's id: of its paths, the one that stands for it


def find_public_modules(
    loader: Loader, source: Source, own_modules: OwnModules, hosts: ThisHost, status: Status
) -> PublicModules:
    paths = {}
    for path, module in loader.modules.items():
        if instance_dict(module).get("__name__") == path:
            paths[id(module)] = path
    by_path = hosts.skipped_modules()
    paths.update({id(public.module): path for path, public in by_path.items()})
    pending = [*loader.modules.items(), *_aliases(loader, own_modules, paths)]
    for path, module in pending:  # which grows as private modules turn up under public names
        _require_limits(path, len(pending) - len(loader.modules), loader.package)
        status.announce(f"reading {path}")
        paths.setdefault(id(module), path)
        public = ExportReader(path, module, loader, source, own_modules, status).read()
        public = by_path[path] = hosts.imported_module(path, public)
        for name, export in public.exports.items():
            if len(hosts.exports.get(f"{path}.{name}", ())) > 1:
                continue  # each host would expose another module
            is_new_module = is_module(export.value) and id(export.value) not in paths
            if is_new_module and _is_exposed(name, public, loader, source):
                paths[id(export.value)] = f"{path}.{name}"
                pending.append((f"{path}.{name}", export.value))
    for path, public in _partly_included(loader, source, own_modules, status):
        by_path.setdefault(path, public)
    return PublicModules(by_path, paths)


def _partly_included(
    loader: Loader, source: Source, own_modules: OwnModules, status: Status
) -> Iterator[tuple[str, PublicModule]]:
    """The private modules in which `include` names something."""
    for path, module in loader.private_modules.items():
        public = ExportReader(path, module, loader, source, own_modules, status).read_included()
        if public.exports or _lacks_included_name(path, loader):
            yield path, public


def _lacks_included_name(module: str, loader: Loader) -> bool:
    """Then the module stays, so that the name is said to be removed and not the module."""
    for glob in loader.include:
        if parent_of(glob) == module and name_of(glob).isidentifier():
            if not loader.files.has_source(glob):
                return True
    return False


def _aliases(
    loader: Loader, own_modules: OwnModules, paths: dict[int, str]
) -> list[tuple[str, Any]]:
    """Old names of modules, which the package keeps alive in `sys.modules`."""
    aliases = []
    for path, module in own_modules.by_name().items():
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
