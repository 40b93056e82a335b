"""Describing an imported package. This is the one place where the parts are put together."""

from __future__ import annotations

from ...model.paths import name_of
from ..request import Request
from ..runtime.class_sources import ClassSources
from ..runtime.loading import Loader
from ..runtime.status import Status
from .aliases import Aliases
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
from .included_members import IncludedMembers
from .inheritance import Inheritance
from .inventory import Inventory
from .module_members import ModuleMembers
from .shapes import Shapes
from .signatures import Signatures
from .type_variables import TypeVariables
from .types import Types
from .values import Values
from .walk import Walk
from .withholding import withhold_from_api, withhold_from_docstrings, withhold_from_hints
from .written_fields import WrittenFields


def describe_package(
    request: Request, inventory: Inventory, loader: Loader, status: Status
) -> Description:
    source, modules, statements, _, catalogue = inventory
    walk = _wire_walk(inventory, request, loader, status)
    api = walk.run(request.package, modules.by_path, catalogue.classes)
    hints = gather_hints(modules.by_path, catalogue, walk.members, walk.class_definitions)
    if loader.environment.was_read:
        api = withhold_from_api(api, loader.environment)
        hints = withhold_from_hints(hints, loader.environment)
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
    return Description(api, hints, withhold_from_docstrings(docstrings, loader.environment))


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
    aliases = Aliases(constants, loader.environment)
    fields = Fields(
        source, catalogue, statements, class_sources, written, values, annotations, aliases
    )
    enums = Enums(statements, class_sources, constants)
    bodies = ClassBodies(
        source, catalogue, foreign, statements, class_sources, functions, attributes, fields, enums
    )
    is_named = loader.is_named_by_include if loader.include else None
    included = IncludedMembers(catalogue, statements, bodies, is_named)
    inheritance = Inheritance(catalogue, class_sources, bodies, included)
    classes = Classes(catalogue, statements, class_sources, annotations, inheritance, unstable)

    return Walk(source, statements, module_members, classes, bodies, loader.is_excluded, status)
