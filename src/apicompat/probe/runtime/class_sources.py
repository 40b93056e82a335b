"""Where else the source tells of a class than in its own statement."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ...source.definitions import module_stub
from ...source.facts import expression_of
from ...source.lineage import lineage
from ...source.names import Source
from ...source.scopes import AnyDefinition
from ...source.syntax import parse
from .catalogue import Catalogue
from .forms import is_typed_dict
from .modules import live_object
from .objects import is_class, module_of, per_class, qualname
from .statements import ClassStatements


class Creation(NamedTuple):
    """A call that makes a class, such as `namedtuple("Row", "a b")`."""

    call: ast.Call
    definition: AnyDefinition  # the statement that holds it


class ClassSources:
    def __init__(self, source: Source, catalogue: Catalogue, statements: ClassStatements) -> None:
        self._source = source
        self._catalogue = catalogue
        self._statements = statements

    @per_class
    def stub(self, cls: type) -> AnyDefinition | None:
        definition = self._statements.find(cls)
        module = definition.file.module if definition else module_of(cls)
        paths = [f"{module}.{cls.__name__}", *self._catalogue.aliases_of(cls)]
        return module_stub(self._source, paths)

    def creation(self, cls: type) -> Creation | None:
        """For a class with no `class` statement."""
        for node, definition in self._expressions_for(cls):
            if isinstance(node, ast.Call):
                return Creation(node, definition)
        return None

    def _expressions_for(self, cls: type) -> Iterator[tuple[ast.expr | None, AnyDefinition]]:
        """What is assigned to each of its names, then the bases of its subclasses."""
        for path in (*self._catalogue.aliases_of(cls), f"{module_of(cls)}.{qualname(cls)}"):
            module, _, name = path.rpartition(".")
            origin = self._source.lookup(self._source.module(module), name)
            if origin and origin.is_certain and origin.definition:
                yield expression_of(origin.definition.binding), origin.definition
        subclasses: list[type] = type.__subclasses__(cls)
        for definition in filter(None, map(self._statements.find, subclasses)):
            for text in definition.binding.bases:
                yield parse(text), definition

    @per_class
    def ancestors(self, cls: type) -> list[type]:
        """Its public ancestors, nearest first."""
        if is_typed_dict(cls):
            return list(filter(self._catalogue.type_name, self.typed_dict_ancestors(cls)))
        return self._catalogue.ancestors(cls)

    def typed_dict_ancestors(self, cls: type) -> list[type]:
        """A TypedDict's MRO is a dict's: only its source remembers its bases."""

        def bases_of(cls: type) -> list[type]:
            definition = self._statements.find(cls)
            live = map(live_object, self._source.bases(definition) if definition else ())
            return [base for base in live if is_class(base) and is_typed_dict(base)]

        return [
            each for each in lineage(cls, bases_of, id, shared_last=False)[1:] if each is not None
        ]
