"""Those members of a class that are not simply as this host's import has them."""

from __future__ import annotations

from ...source.facts import Binding
from ...source.guards import UNTOLD, varies
from ...source.names import Source
from ...source.scopes import ClassDefinition, body_of, definition_of
from ...source.statements import Assignment
from .fallbacks import without_fallbacks
from .objects import class_dict, is_public
from .skeletons.making import Skeletons
from .standard import is_copied_method, standard_variant
from .this_host import Variant


class ConditionalMembers:
    def __init__(self, source: Source, skeletons: Skeletons) -> None:
        self._source = source
        self._skeletons = skeletons

    def of(self, cls: type, definition: ClassDefinition) -> dict[str, list[Variant]]:
        """A name without any variant is no member, though the class has it here."""
        written = definition.binding.names
        members: dict[str, list[Variant]] = {}
        for name, value in class_dict(cls).items():
            if name not in written and is_public(name):
                if is_copied_method(definition.file, name, value):
                    members[name] = []
        for name, bindings in written.items():
            if any(map(_may_vary, bindings)):
                variants = self._variants(cls, definition, name)
                if variants is not None:
                    members[name] = variants
        return members

    def _variants(self, cls: type, definition: ClassDefinition, name: str) -> list[Variant] | None:
        body = body_of(definition)
        choices = self._source.choices_of(body, name)
        if not choices:
            return None
        origin = choices[0].origin
        has_varying_base = self._skeletons.has_varying_base(definition_of(origin))
        if varies(choices) or origin is UNTOLD or has_varying_base:
            return self._skeletons.variants(without_fallbacks(choices, self._source.owns))
        if origin.definition is None:
            live = class_dict(cls).get(name)
            if standard := standard_variant(live, self._source.resolve(body, [name]), choices):
                return [standard]
        return None


def _may_vary(binding: Binding) -> bool:
    return bool(binding.nesting.guards) or isinstance(binding, Assignment)
