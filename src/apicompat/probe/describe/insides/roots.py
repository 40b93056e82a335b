"""Which names are aliases because the source says so, and not just on this machine."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ....model.paths import name_of
from ....source.names import Source
from ....source.scopes import Origin
from ....source.statements import Assignment
from ....source.syntax import parse
from ...runtime.exports import Export
from ...runtime.objects import attempt, instance_dict
from ..inventory import Inventory

_LONGEST_CHAIN = 20


def roots_of(inventory: Inventory, messages: Mapping[str, str]) -> dict[str, str]:
    roots = {}
    served = {}
    for parent, module in inventory.modules.by_path.items():
        getter = instance_dict(module.module).get("__getattr__")
        for name, export in module.exports.items():
            path = f"{parent}.{name}"
            # As it is written: the export's own origin is the one that this host chose.
            if origin := inventory.source.lookup(module.file, name):
                roots[path] = _root(inventory.source, origin, path)
            elif getter:
                served[path] = export, getter
    for path, (export, getter) in served.items():
        other = _served_in_place_of(inventory, path, export, messages.get(path, ""), getter)
        if other:
            roots[path] = roots.setdefault(other, other)
    return roots


def _root(source: Source, origin: Origin | None, path: str) -> str:
    """Follows `old = new` for as long as no condition chooses among several objects."""
    for _ in range(_LONGEST_CHAIN):
        if origin is None or not _is_the_only_choice(origin, path):
            break
        path = origin.full_name
        origin = _assigned_name(source, origin)
    return path


def _is_the_only_choice(origin: Origin, path: str) -> bool:
    """An import under a condition may give another object elsewhere, unless its name stays."""
    return origin.is_certain or origin.name == name_of(path)


def _assigned_name(source: Source, origin: Origin) -> Origin | None:
    if origin.definition is None or origin.attributes or not origin.is_certain:
        return None
    binding = origin.definition.binding
    if not isinstance(binding, Assignment) or binding.position is not None:
        return None
    if binding.expression is None or binding.is_temporary:
        return None
    return source.resolve_node(origin.definition.scope, parse(binding.expression))


def _served_in_place_of(
    inventory: Inventory, path: str, export: Export, message: str, getter: object
) -> str | None:
    """Another name of the same object, which the warning or the code of `__getattr__` gives."""
    others = [each for each in inventory.catalogue.aliases_of_export(export, path) if each != path]
    in_code = attempt(attempt(getter, "__code__"), "co_names", ())
    for word in (*re.findall(r"\w+", message), *in_code):
        for other in others:
            if name_of(other) == word:
                return other
    return None
