"""`Package`: what is public in an imported package, and under which path.

Everything that describes a part of the package is a function whose first argument is this.
"""

from __future__ import annotations

import types
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..model.conditions import Condition
from ..model.identity import address
from ..model.paths import is_public_path, name_of, parent_of, upwards_from
from ..source.names import Source
from ..source.scopes import Origin, definition_of
from .exports.homes import ClassStatements, as_foreign_name, name_at_home
from .exports.public_names import Export, PublicModule
from .hosts.variants import Hosts, may_differ
from .loading.loader import Loader
from .objects import (
    NATIVE_ROUTINES,
    bases,
    by_identity,
    is_a,
    is_class,
    is_function,
    is_module,
    loaded,
    module_of,
    mro,
)

# Bases that declare something about a class, and that nobody tests for.
_SCAFFOLDING = {"object", "abc.ABC"} | {
    f"{module}.{name}"
    for module in ("typing", "typing_extensions")
    for name in ("Generic", "Protocol", "NamedTuple", "TypedDict")
}


@dataclass(frozen=True, eq=False)
class Package:
    loader: Loader  # the request, and the record of how the imports went
    source: Source
    hosts: Hosts
    modules: Mapping[str, PublicModule]  # by path
    module_paths: Mapping[int, str]  # by id
    statements: ClassStatements
    renamed: Mapping[int, str]  # by id: the classes that go by a name other than their own
    taken_names: Mapping[str, list[str]]  # the skipped names, by what they would refer to
    unstable_decorators: frozenset[str]  # the last name of each

    # `catalogue.py` fills in the rest.
    classes: dict[str, type] = field(default_factory=dict)  # the public ones, nested ones included
    variants: dict[str, list[tuple[Condition, type]]] = field(default_factory=dict)  # of each path
    paths: dict[object, str] = field(default_factory=dict)  # by `identity_of`
    aliases: dict[object, list[str]] = field(default_factory=dict)  # likewise
    paths_by_statement: dict[str, str] = field(default_factory=dict)  # by its dotted name

    restated: set[str] = field(default_factory=set)  # as in `Hints`; any step may add to it

    def path_of(self, value: object) -> str | None:
        """Of a module, a class or a function. Other values are known by their statement."""
        return self.paths.get(address(value)) or self.module_paths.get(address(value))

    def has_golden(self, cls: type) -> bool:
        return address(cls) in self.paths

    def aliases_of(self, cls: type) -> list[str]:
        """All its public names, its path first."""
        return self.aliases.get(address(cls), [])

    def aliases_of_export(self, export: Export, exported_as: str) -> list[str]:
        """All its public names, its path first. Empty for a module or a foreign object."""
        return self.aliases.get(identity_of(export, exported_as), [])

    def path_of_origin(self, origin: Origin) -> str | None:
        """The public path of what a name in the source refers to, less its attributes."""
        if path := self.paths_by_statement.get(origin.dotted):
            return path
        if may_differ(self.hosts, origin):
            return None
        value = loaded(origin.dotted)
        if is_module(value) or is_class(value) or is_function(value):
            return self.path_of(value)
        if origin.definition is None and (export := self.export_at(origin.dotted)):
            return self.paths.get(identity_of(export, origin.dotted))  # a lazy export
        return self._path_if_it_imported(origin.dotted)

    def export_at(self, path: str) -> Export | None:
        module = self.modules.get(parent_of(path))
        return module.exports.get(name_of(path)) if module else None

    def owns(self, cls: type) -> bool:
        """Whether the class's members are this package's to describe."""
        # Not remembered: it is asked while paths are still being chosen.
        key = address(cls)
        if key in self.renamed:
            return False
        return key in self.paths or self.statements.has(cls) or self.source.owns(module_of(cls))

    @by_identity
    def own_bases(self, cls: type) -> list[type]:
        """Once paths are chosen: it and those of its ancestors that are ours, nearest first."""
        return list(filter(self.owns, mro(cls)))

    @by_identity
    def type_name(self, cls: type) -> str | None:
        """Its public name, in this package or another."""
        name = self.paths.get(address(cls)) or self.foreign_name(cls)
        return name and name.removeprefix("builtins.")

    @by_identity
    def ancestors(self, cls: type) -> list[type]:
        """The public bases in MRO order, as far as the first foreign one of each branch."""
        kept: set[int] = set()
        for base in bases(cls):
            name = self.type_name(base)
            if name and name not in _SCAFFOLDING:
                kept.add(address(base))
            if not name or self.has_golden(base):
                kept.update(map(address, self.ancestors(base)))
        return [base for base in mro(cls)[1:] if address(base) in kept]

    def foreign_name_of_export(self, export: Export) -> str | None:
        """The name by which the source imports it from another package, if that is public."""
        origin = export.origin
        if origin and not origin.definition and not self.source.owns(origin.dotted):
            if (
                is_class(export.value)
                and self.source.owns(module_of(export.value))
                and origin.dotted.startswith("builtins.")
            ):
                return None  # the module has put its own class in the built-in one's place
            if name := as_foreign_name(origin.dotted):
                return name
        return self.foreign_name(export.value)

    def foreign_name(self, value: Any) -> str | None:
        """The public name of another package's class or function. No other value knows its own."""
        if is_class(value):
            if address(value) in self.renamed:
                return as_foreign_name(self.renamed[address(value)])
            return None if self.statements.has(value) else name_at_home(value, self.source)
        if is_function(value) or is_a(value, types.BuiltinFunctionType):
            return name_at_home(value, self.source)
        return None

    def _path_if_it_imported(self, dotted: str) -> str | None:
        """For a name in an optional module: as it is spelled where that module imports."""
        paths = list(self.taken_names.get(dotted, ()))
        if self._is_in_skipped_module(dotted):
            paths.append(dotted)

        def rank(path: str) -> tuple[bool, int, bool, str]:  # as in `catalogue.py`
            is_renamed = name_of(path) != name_of(dotted)
            return self.loader.is_optional(path), path.count("."), is_renamed, path

        return min(paths, key=rank, default=None)

    def _is_in_skipped_module(self, dotted: str) -> bool:
        skipped = filter(self.loader.skipped.__contains__, upwards_from(parent_of(dotted)))
        if all(path in self.modules for path in skipped):
            return False
        return is_public_path(dotted.partition(".")[2])  # the package itself may be private


def identity_of(export: Export, path: str) -> object:
    """Equal for two names of one thing. Values go by their statement: any two 1s are one object."""
    value = export.value
    if is_class(value) or is_function(value) or is_a(value, NATIVE_ROUTINES):
        return address(value)
    if export.origin and definition_of(export.origin):
        return export.origin.dotted
    return ("at", path)
