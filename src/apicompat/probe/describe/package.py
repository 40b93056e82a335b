"""Describing an imported package. This is the one place where the parts are put together."""

from __future__ import annotations

import dataclasses

from ...model.distribution import Distribution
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
from .field_parts import FieldParts
from .fields import Fields
from .functions import Functions
from .hints import gather_hints
from .included_members import IncludedMembers
from .inheritance import Inheritance
from .inventory import Inventory
from .models import Models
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
    walk = _wire_walk(inventory, request, loader, status)
    api = walk.run(request.package)
    hints = gather_hints(inventory, walk.members, walk.class_definitions, loader.internal_modules)
    if loader.start.mode != "modules":
        root = dataclasses.replace(api.modules[request.package], public=loader.start.mode)
        api = dataclasses.replace(api, modules={**api.modules, request.package: root})
    if loader.secrets.exist:
        api = withhold_from_api(api, loader.secrets)
        hints = withhold_from_hints(hints, loader.secrets)
    if request.metadata and loader.is_for_every_host:
        from .distribution import describe_distribution

        distribution = describe_distribution(request.metadata, loader)
        if distribution == Distribution(request.package, distribution.name):
            bare = {request.package: distribution.name}
            hints = dataclasses.replace(hints, bare_distributions=bare)
        else:
            api = dataclasses.replace(api, distributions={request.package: distribution})
    if request.insides:
        from .insides.gathering import gather_insides

        insides = gather_insides(inventory, walk.members, loader.secrets)
        hints = dataclasses.replace(hints, insides={request.package: insides})
    if not request.docstrings:
        return Description(api, hints)
    from ..runtime.listed_names import ListedNames
    from .docstrings import gather_docstrings
    from .exported import describe_exports

    module = loader.modules[request.package]
    source, statements, catalogue = inventory.source, inventory.statements, inventory.catalogue
    listed_names = ListedNames(request.package, module, source, catalogue, statements, status)
    resolved = listed_names.resolve(request.resolve)
    docstrings = gather_docstrings(inventory, walk.members, walk.class_definitions, resolved)
    if request.resolve:  # only a listing has a use for them
        exports = describe_exports(source, inventory.modules.by_path)
        docstrings = dataclasses.replace(docstrings, exports=exports)
    return Description(api, hints, withhold_from_docstrings(docstrings, loader.secrets))


def _wire_walk(inventory: Inventory, request: Request, loader: Loader, status: Status) -> Walk:
    source, statements, catalogue = inventory.source, inventory.statements, inventory.catalogue
    unstable = frozenset(map(name_of, request.unstable_decorators))

    # Values and types
    constants = Constants(inventory)
    values = Values(source, catalogue, constants)
    variables = TypeVariables(source)
    annotations = Annotations(Types(inventory, values, variables), variables)

    # Members
    signatures = Signatures(inventory, constants, values, annotations)
    shapes = Shapes(inventory, signatures)
    functions = Functions(catalogue, statements, shapes, unstable)
    attributes = Attributes(source, catalogue, statements, constants, annotations, shapes, unstable)
    module_members = ModuleMembers(inventory, functions, attributes)

    # Classes
    class_sources = ClassSources(source, catalogue, statements)
    written = WrittenFields(catalogue, statements, class_sources)
    aliases = Aliases(constants, loader.secrets)
    parts = FieldParts(written, values, annotations, aliases)
    fields = Fields(inventory, class_sources, parts, Models(inventory, parts))
    enums = Enums(statements, class_sources, constants)
    bodies = ClassBodies(inventory, class_sources, functions, attributes, fields, enums)
    is_named = loader.is_named_by_include if loader.include else None
    included = IncludedMembers(catalogue, statements, bodies, is_named)
    inheritance = Inheritance(inventory, class_sources, bodies, included)
    classes = Classes(inventory, class_sources, annotations, inheritance, unstable)

    return Walk(inventory, module_members, classes, bodies, loader.is_excluded, status)
