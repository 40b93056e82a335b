"""Finding what is public in an imported package."""

from __future__ import annotations

from typing import NamedTuple

from ...source.names import Source
from ..inputs.fact_cache import FactCache
from ..inputs.files import definition_at
from ..runtime.catalogue import Catalogue
from ..runtime.every_host import EveryHost
from ..runtime.exports import notice_absent_names
from ..runtime.foreign import ForeignNames
from ..runtime.loading import Loader
from ..runtime.modules import OwnModules, SysModules
from ..runtime.public_modules import PublicModules, find_public_modules
from ..runtime.statements import ClassStatements
from ..runtime.status import Status
from ..runtime.taken_names import skip_taken_names
from ..runtime.this_host import ThisHost


class Inventory(NamedTuple):
    """What is public in the package, and under which path. Nothing is described yet."""

    source: Source
    modules: PublicModules
    statements: ClassStatements
    foreign: ForeignNames
    catalogue: Catalogue
    hosts: ThisHost


def take_inventory(loader: Loader, cache: FactCache, status: Status) -> Inventory:
    source = Source(loader.package, cache.load, definition_at, SysModules(), loader.neighbours)
    hosts = EveryHost(source, loader) if loader.is_for_every_host else ThisHost()
    own_modules = OwnModules(source.owns)
    modules = find_public_modules(loader, source, own_modules, hosts, status)
    taken_names = skip_taken_names(modules.by_path, loader, source)
    notice_absent_names(modules.by_path, loader)
    statements = ClassStatements(source, own_modules.by_name(), hosts.skeleton_definitions)
    foreign = ForeignNames(source.owns, statements, hosts.foreign_names(statements))
    catalogue = Catalogue(
        modules,
        statements,
        foreign,
        hosts,
        owns_module=source.owns,
        is_excluded=loader.is_excluded,
        is_optional=loader.is_optional,
        is_named_by_include=loader.is_named_by_include,
        skipped=loader.skipped.keys() - modules.by_path.keys(),
        taken_names=taken_names,
    )
    return Inventory(source, modules, statements, foreign, catalogue, hosts)
