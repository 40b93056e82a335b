"""Describing an imported package. This is the one place where the parts are put together."""

from __future__ import annotations

from typing import NamedTuple

from ...model.paths import name_of
from ..request import Request
from ..runtime.catalogue import Catalogue
from ..runtime.class_sources import ClassSources
from ..runtime.foreign import ForeignNames
from ..runtime.loading import Loader
from ..runtime.modules import OwnModules, SysModules
from ..runtime.public_modules import PublicModules, find_public_modules
from ..runtime.statements import ClassStatements
from ..runtime.status import Status
from ..source.cache import FactCache
from ..source.names import Source
from .annotations import Annotations
from .attributes import Attributes
from .class_bodies import ClassBodies
from .classes import Classes
from .constants import Constants
from .described import Description
from .enums import Enums
from .fields import Fields
from .functions import Functions
from .hints import gather_hints
from .inheritance import Inheritance
from .module_members import ModuleMembers
from .shapes import Shapes
from .signatures import Signatures
from .type_variables import TypeVariables
from .types import Types
from .values import Values
from .walk import Walk
from .written_fields import WrittenFields


class Inventory(NamedTuple):
    """What is public in the package, and under which path. Nothing is described yet."""

    source: Source
    modules: PublicModules
    statements: ClassStatements
    foreign: ForeignNames
    catalogue: Catalogue


def describe_package(
    request: Request, loader: Loader, cache: FactCache, status: Status
) -> Description:
    inventory = take_inventory(loader, cache, status)
    source, modules, statements, _, catalogue = inventory
    walk = _wire_walk(inventory, request, loader, status)
    api = walk.run(request.package, modules.by_path, catalogue.classes)
    hints = gather_hints(modules.by_path, catalogue, walk.members, walk.class_definitions)
    if not request.docstrings:
        return Description(api, hints)
    from ..runtime.listed_names import ListedNames
    from .docstrings import gather_docstrings

    root = loader.modules[request.package]
    listed_names = ListedNames(request.package, root, source, catalogue, statements, status)
    resolved = listed_names.resolve(request.resolve)
    docstrings = gather_docstrings(
        modules.by_path, catalogue, walk.members, walk.class_definitions, resolved
    )
    return Description(api, hints, docstrings)


def take_inventory(loader: Loader, cache: FactCache, status: Status) -> Inventory:
    source = Source(loader.package, cache, SysModules())
    own_modules = OwnModules(source.owns)
    modules = find_public_modules(loader, source, own_modules, status)
    statements = ClassStatements(source, own_modules.by_name())
    foreign = ForeignNames(source.owns, statements)
    catalogue = Catalogue(
        modules,
        statements,
        foreign,
        owns_module=source.owns,
        is_excluded=loader.is_excluded,
        is_optional=loader.is_optional,
        skipped=loader.skipped,
    )
    return Inventory(source, modules, statements, foreign, catalogue)


def _wire_walk(inventory: Inventory, request: Request, loader: Loader, status: Status) -> Walk:
    source, _, statements, foreign, catalogue = inventory
    unstable = frozenset(map(name_of, request.unstable_decorators))

    # Values and types
    constants = Constants(source, catalogue)
    values = Values(source, catalogue, constants)
    variables = TypeVariables(source)
    annotations = Annotations(Types(source, catalogue, values, variables), variables)

    # Members
    signatures = Signatures(source, catalogue, constants, values, annotations)
    shapes = Shapes(source, foreign, signatures)
    functions = Functions(catalogue, statements, shapes, unstable)
    attributes = Attributes(source, catalogue, statements, constants, annotations, shapes, unstable)
    module_members = ModuleMembers(source, catalogue, foreign, functions, attributes)

    # Classes
    class_sources = ClassSources(source, catalogue, statements)
    written = WrittenFields(catalogue, statements, class_sources)
    fields = Fields(source, catalogue, statements, class_sources, written, values, annotations)
    enums = Enums(statements, class_sources, constants)
    bodies = ClassBodies(
        source, catalogue, foreign, statements, class_sources, functions, attributes, fields, enums
    )
    inheritance = Inheritance(catalogue, class_sources, bodies)
    classes = Classes(catalogue, statements, class_sources, annotations, inheritance, unstable)

    return Walk(source, statements, module_members, classes, bodies, loader.is_excluded, status)
