"""Whether a call in the source warns of a deprecation."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...model.paths import name_of
from ...source.bodies import WarningCall
from ...source.definitions import Caller, callee_of, caller_in, origin_of
from ...source.lineage import lineage
from ...source.names import Source
from ...source.scopes import FunctionDefinition, Origin, defines_class, definition_of
from ...source.syntax import parse
from .modules import live_object
from .objects import is_class, mro

_STANDARD = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
_OWN_CATEGORY = re.compile("^(?!No[nt]).*(Deprecat|RemovedIn)")
_MOST_HELPERS = 3


def is_deprecation_category(cls: type) -> bool:
    """A package's own often derives from `UserWarning`, so that it is shown by default."""
    if issubclass(cls, _STANDARD):
        return True
    return any(_OWN_CATEGORY.search(base.__name__) for base in mro(cls))


class Deprecations:
    def __init__(self, source: Source) -> None:
        self._source = source

    def always_warns(self, calls: Iterable[WarningCall], caller: Caller) -> bool:
        return any(self.warns(call, caller) for call in calls if not call.if_passed)

    def warns(self, call: WarningCall, caller: Caller, depth: int = 0) -> bool:
        for text in call.categories:
            if self._is_category(origin_of(self._source, parse(text), caller, call.local_imports)):
                return True
        name = name_of(call.callee).lower()
        if call.categories or depth > _MOST_HELPERS:
            return False
        if "warn" in name and "deprecat" in name:
            return True
        helper = callee_of(self._source, parse(call.callee), caller, call.local_imports)
        return helper is not None and self._helper_warns(helper.definition, depth + 1)

    def _helper_warns(self, helper: FunctionDefinition, depth: int) -> bool:
        defaults = {each.name: each.default for each in helper.binding.parameters}
        for call in helper.binding.body.warnings:
            categories = tuple(defaults.get(each) or each for each in call.categories)
            as_called = call._replace(categories=categories)
            if not call.if_passed and self.warns(as_called, caller_in(helper), depth):
                return True
        return False

    def _is_category(self, origin: Origin | None) -> bool:
        def bases_of(origin: Origin) -> list[Origin | None]:
            """Its module may be imported only when the warning is raised."""
            definition = definition_of(origin)
            if is_class(live_object(origin)) or not defines_class(definition):
                return []
            return self._source.bases(definition)

        for each in filter(None, lineage(origin, bases_of) if origin else ()):
            if _OWN_CATEGORY.search(each.name):
                return True
            if is_class(cls := live_object(each)) and is_deprecation_category(cls):
                return True
        return False
