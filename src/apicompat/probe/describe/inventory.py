"""Finding what is public in an imported package."""

from __future__ import annotations

from typing import NamedTuple

from ..runtime.catalogue import Catalogue
from ..runtime.exports import notice_absent_names
from ..runtime.foreign import ForeignNames
from ..runtime.loading import Loader
from ..runtime.modules import OwnModules, SysModules
from ..runtime.public_modules import PublicModules, find_public_modules
from ..runtime.statements import ClassStatements
from ..runtime.status import Status
from ..runtime.taken_names import skip_taken_names
from ..source.cache import FactCache
from ..source.names import Source


class Inventory(NamedTuple):
    """What is public in the package, and under which path. Nothing is described yet."""

    source: Source
    modules: PublicModules
    statements: ClassStatements
    foreign: ForeignNames
    catalogue: Catalogue


def take_inventory(loader: Loader, cache: FactCache, status: Status) -> Inventory:
    source = Source(loader.package, cache, SysModules(), loader.neighbours)
    own_modules = OwnModules(source.owns)
    modules = find_public_modules(loader, source, own_modules, status)
    taken_names = skip_taken_names(modules.by_path, loader, source)
    notice_absent_names(modules.by_path, loader)
    statements = ClassStatements(source, own_modules.by_name())
    foreign = ForeignNames(source.owns, statements)
    catalogue = Catalogue(
        modules,
        statements,
        foreign,
        owns_module=source.owns,
        is_excluded=loader.is_excluded,
        is_optional=loader.is_optional,
        is_named_by_include=loader.is_named_by_include,
        skipped=loader.skipped,
        taken_names=taken_names,
    )
    return Inventory(source, modules, statements, foreign, catalogue)
