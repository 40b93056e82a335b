"""What only live code can tell the rules. None of it reaches a golden."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ...model.api import ForeignClass, Hints, Location
from ...model.paths import name_of, parent_of
from ...source.scopes import AnyDefinition
from ..runtime.exports import PublicModule
from ..runtime.objects import instance_dict, is_module, is_public, mro, offered
from .described import DescribedMembers
from .inventory import Inventory


def gather_hints(
    inventory: Inventory,
    members: DescribedMembers,
    class_definitions: Mapping[str, AnyDefinition | None],
    internal_modules: Iterable[str],
) -> Hints:
    modules = inventory.modules.by_path
    definitions = {path: described.definition for path, described in members.items()}
    return Hints(
        locations=_locations(definitions) | _locations(class_definitions),
        module_files=_module_files(modules),
        unexported=dict.fromkeys(internal_modules, ())
        | {path: module.unexported for path, module in modules.items()},
        imported=_imported(inventory),
        foreign=_foreign_bases(inventory),
        unexplained=_unexplained(inventory, members),
    )


def _imported(inventory: Inventory) -> dict[str, str]:
    imported = {}
    for parent, module in inventory.modules.by_path.items():
        values = instance_dict(module.module)
        for name in filter(is_public, module.unexported):
            value = values.get(name)
            path = inventory.catalogue.path_of(value)
            if path and not is_module(value):
                imported[f"{parent}.{name}"] = path
    return imported


def _unexplained(inventory: Inventory, members: DescribedMembers) -> dict[str, tuple[str, ...]]:
    """A module that makes names as it runs has an entry, even if it has made none here."""
    names: dict[str, list[str]] = {}
    for path, module in inventory.modules.by_path.items():
        if module.file and inventory.hosts.makes_names(module.file):
            names[path] = [name for name, each in module.exports.items() if each.origin is None]
    for path, described in members.items():
        definition = described.definition
        is_made = definition is None and described.value is not None
        if is_made or (definition and not inventory.source.owns(definition.file.module)):
            names.setdefault(parent_of(path), []).append(name_of(path))
    return {path: tuple(sorted(set(each))) for path, each in names.items()}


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


def _foreign_bases(inventory: Inventory) -> dict[str, ForeignClass]:
    catalogue = inventory.catalogue
    foreign = {}
    for cls in catalogue.classes.values():
        for base in catalogue.ancestors(cls):
            name = str(catalogue.type_name(base))
            if name in foreign or inventory.foreign.is_renamed(base):
                continue
            if not catalogue.has(base):
                ancestors = filter(None, map(catalogue.type_name, mro(base)[1:]))
                foreign[name] = ForeignClass(tuple(ancestors), frozenset(offered(base)))
    return foreign
