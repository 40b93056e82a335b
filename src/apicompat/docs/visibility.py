"""Which public objects belong in the docs, and under which name."""

from __future__ import annotations

import re
from collections.abc import Iterable

from apicompat.model.api import ApiObject, Attribute, Module
from apicompat.model.docstrings import Docstring, Docstrings
from apicompat.model.paths import upwards_from
from apicompat.resolve.view import Target, View

_META_PRIVATE = re.compile(r"(?<!\S):meta private:")


def is_hidden(docstrings: Docstrings, path: str) -> bool:
    """By a marker on it, or on whatever holds it."""
    for each in upwards_from(path):
        if _is_marked(docstrings.objects.get(each)) or _is_marked(docstrings.modules.get(each)):
            return True
    return False


def _is_marked(docstring: Docstring | None) -> bool:
    if docstring is None:
        return False
    return docstring.hidden or _META_PRIVATE.search(docstring.text or "") is not None


def listable(view: View, docstrings: Docstrings, module: Module) -> dict[str, Target]:
    """The names that a module's page should have."""
    targets = {}
    for name, member in module.members.items():
        if name.startswith("_") or member.deprecated:
            continue
        target = view.follow(module.path, member)
        if _is_worth_listing(target.object) and not is_hidden(docstrings, target.path):
            targets[name] = target
    return targets


def _is_worth_listing(api_object: ApiObject) -> bool:
    if isinstance(api_object, Module) or api_object.deprecated:
        return False
    if isinstance(api_object, Attribute):
        return api_object.kind not in ("module", "type_variable")
    return True


def shortest_first(paths: Iterable[str]) -> list[str]:
    """In this order, an object is first met, and so reported, under its best-known name."""
    return sorted(paths, key=lambda path: (path.count("."), path))
