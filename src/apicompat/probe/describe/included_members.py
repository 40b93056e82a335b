"""The private members of a class that `include` makes API."""

from __future__ import annotations

from collections.abc import Callable

from ..runtime.catalogue import Catalogue
from ..runtime.objects import class_dict, identifiers_in, module_of, mro, qualname
from ..runtime.statements import ClassStatements
from .class_bodies import ClassBodies
from .described import DescribedMembers


class IncludedMembers:
    """`is_named` tells whether `include` names a path itself; None if there is no `include`."""

    def __init__(
        self,
        catalogue: Catalogue,
        statements: ClassStatements,
        bodies: ClassBodies,
        is_named: Callable[[str], bool] | None,
    ) -> None:
        self._catalogue = catalogue
        self._statements = statements
        self._bodies = bodies
        self._is_named = is_named

    def of(self, cls: type) -> DescribedMembers:
        """Its own, and those that it inherits."""
        if self._is_named is None:
            return {}
        own_bases = list(filter(self._catalogue.owns, reversed(mro(cls))))
        spellings = self._spellings(cls, own_bases)
        assigned: DescribedMembers = {}
        defined: DescribedMembers = {}
        for base in own_bases:
            names = set()
            for name in self._private_names(base):
                if any(self._is_named(f"{spelling}.{name}") for spelling in spellings):
                    names.add(name)
            if names:
                body = self._bodies.named(base, names)
                assigned = body.assigned | assigned
                defined.update(body.defined)
        return assigned | defined

    def _spellings(self, cls: type, own_bases: list[type]) -> list[str]:
        """Its public names, and where it and its private bases are defined."""
        hidden = [base for base in own_bases if base is cls or not self._catalogue.has(base)]
        homes = [f"{module_of(base)}.{qualname(base)}" for base in hidden]
        return [*self._catalogue.aliases_of(cls), *homes]

    def _private_names(self, cls: type) -> list[str]:
        """As the source has them, since each Python adds others to a class."""
        definition = self._statements.find(cls)
        if definition is None:
            names = [name for name, value in class_dict(cls).items() if callable(value)]
        else:
            names = [*definition.binding.names, *definition.binding.instance_attributes]
        return [name for name in identifiers_in(names) if name.startswith("_")]
