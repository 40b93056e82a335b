"""Whether a warning in the source is one of deprecation."""

from __future__ import annotations

from ..source.expressions import parse
from ..source.facts import WarningCall
from ..source.names import Source
from ..source.scopes import Origin, Scope, defines_class, definition_of
from ..source.syntax import dotted_parts
from .modules import live_object
from .objects import DEPRECATIONS, is_class

_DEEPEST_ANCESTRY = 20


def is_deprecation(source: Source, warning: WarningCall | None, scope: Scope) -> bool:
    if warning is None:
        return False
    parts = dotted_parts(parse(warning.category))
    if parts is None:
        return False
    if warning.local_import:
        category = source.resolve_import(scope.file, warning.local_import, parts)
    else:
        category = source.resolve(scope, parts)
    return _is_deprecation_class(source, category, 0)


def _is_deprecation_class(source: Source, origin: Origin | None, depth: int) -> bool:
    cls = live_object(origin)
    if is_class(cls):
        return issubclass(cls, DEPRECATIONS)
    # Its module may be imported only when the warning is raised.
    definition = definition_of(origin)
    if not defines_class(definition) or depth > _DEEPEST_ANCESTRY:
        return False
    for text in definition.binding.bases:
        base = source.resolve_node(definition.scope, parse(text))
        if _is_deprecation_class(source, base, depth + 1):
            return True
    return False
