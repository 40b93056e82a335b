"""What only live code can tell the rules. None of it reaches a golden."""

from __future__ import annotations

from collections.abc import Mapping

from ...model.api import ForeignClass, Hints, Location
from ..runtime.catalogue import Catalogue
from ..runtime.exports import PublicModule
from ..runtime.objects import mro, offered
from ..source.scopes import AnyDefinition
from .described import DescribedMembers


def gather_hints(
    modules: Mapping[str, PublicModule],
    catalogue: Catalogue,
    members: DescribedMembers,
    class_definitions: Mapping[str, AnyDefinition | None],
) -> Hints:
    definitions = {path: described.definition for path, described in members.items()}
    return Hints(
        locations=_locations(definitions) | _locations(class_definitions),
        module_files=_module_files(modules),
        unexported={path: module.unexported for path, module in modules.items()},
        foreign=_foreign_bases(catalogue),
    )


def _locations(definitions: Mapping[str, AnyDefinition | None]) -> dict[str, Location]:
    locations = {}
    for path, definition in definitions.items():
        if definition is not None:
            locations[path] = (definition.file.path, definition.binding.line)
    return locations


def _module_files(modules: Mapping[str, PublicModule]) -> dict[str, str]:
    files = {}
    for path, module in modules.items():
        if module.file and module.file.path.endswith((".py", ".pyi")):
            files[path] = module.file.path
    return files


def _foreign_bases(catalogue: Catalogue) -> dict[str, ForeignClass]:
    foreign = {}
    for cls in catalogue.classes.values():
        for base in catalogue.ancestors(cls):
            name = str(catalogue.type_name(base))
            if not catalogue.has(base) and name not in foreign:
                ancestors = filter(None, map(catalogue.type_name, mro(base)[1:]))
                foreign[name] = ForeignClass(tuple(ancestors), frozenset(offered(base)))
    return foreign
