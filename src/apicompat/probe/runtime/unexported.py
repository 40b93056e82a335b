"""The package's classes that annotations name, though no public name leads to them."""

from __future__ import annotations

from ...model.conditions import ALWAYS
from ...source.guards import Choice
from ...source.names import Source
from ...source.scopes import Origin, body_of, defines_class
from .fallbacks import without_fallbacks
from .loading import Loader
from .modules import live_object, loaded
from .objects import is_class
from .skeletons.making import Skeletons
from .this_host import Variant


class UnexportedClasses:
    def __init__(
        self,
        source: Source,
        skeletons: Skeletons,
        loader: Loader,
    ) -> None:
        self.by_name: dict[str, list[Variant]] = {}  # by the dotted name at which it is defined
        self._source = source
        self._skeletons = skeletons
        self._matches_exclude = loader.matches_exclude
        self._excluded = loader.excluded

    def name_of(self, origin: Origin) -> str | None:
        """None unless it is a class, and one that the settings don't exclude."""
        name = origin.full_name
        if name not in self.by_name:
            self.by_name[name] = [] if self._matches_exclude(name) else self._classes(origin)
        return name if self.by_name[name] else None

    def _classes(self, origin: Origin) -> list[Variant]:
        definition = origin.definition
        if origin.attributes and defines_class(definition):  # a nested class
            if origin.attributes[0] not in definition.binding.names:
                return []
            return self._classes(self._source.resolve(body_of(definition), origin.attributes))
        live = live_object(origin)
        if is_class(live) and any(loaded(path) is live for path in self._excluded):
            return []
        choices = [Choice(ALWAYS, origin)]
        if definition and definition.file.is_stub and is_class(live):
            return [Variant(ALWAYS, live, origin)]
        if definition and not definition.binding.nesting.is_typing_only:
            choices = self._source.choices_of(definition.scope, definition.binding.name) or choices
        variants = self._skeletons.variants(without_fallbacks(choices, self._source.owns))
        return [each for each in variants if is_class(each.value)]
