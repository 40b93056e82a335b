"""The one public path of each class, function and value, however many names it has."""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..model.conditions import ALWAYS, Condition
from ..model.paths import is_public_path, name_of, parent_of, upwards_from, within
from ..source.scopes import Origin, definition_of
from ..source.statements import Import
from .exports.homes import ClassStatements, ForeignNames
from .exports.public_names import Export, PublicModule
from .forms import is_message
from .hosts.variants import ConditionalExport, Hosts, conditional_members, may_differ
from .loading.failures import require_shallow
from .objects import (
    NATIVE_ROUTINES,
    Memo,
    bases,
    class_dict,
    is_a,
    is_class,
    is_function,
    is_module,
    is_public,
    loaded,
    module_of,
    mro,
    per_class,
    qualname,
)

# Bases that declare something about a class, and that nobody tests for.
_SCAFFOLDING = {"object", "abc.ABC"} | {
    f"{module}.{name}"
    for module in ("typing", "typing_extensions")
    for name in ("Generic", "Protocol", "NamedTuple", "TypedDict")
}


class _Candidate(NamedTuple):
    """One name of an object. The one that sorts first becomes the object's path."""

    is_implicit: bool
    is_deprecated: bool
    is_optional: bool  # the path must not depend on what is installed
    is_borrowed: bool  # a class that another merely holds, as in `App.response_class`
    is_only_imported: bool  # or only inherited; a class's home wins, however long its path
    depth: int
    is_renamed: bool
    path: str
    tiebreak: int  # a module and a class may share a path, and exports don't compare
    export: Export
    when: Condition


class Catalogue:
    def __init__(
        self,
        hosts: Hosts,
        modules: Mapping[str, PublicModule],
        module_paths: Mapping[int, str],
        statements: ClassStatements,
        foreign: ForeignNames,
        taken_names: Mapping[str, list[str]],
    ) -> None:
        self.memo: Memo = defaultdict(dict)
        self.classes: dict[str, type] = {}  # the public ones, nested ones included
        self.variants: dict[str, list[tuple[Condition, type]]] = {}  # all that share each path
        self._hosts = hosts
        self._counter = itertools.count()
        self._modules = modules
        self._statements = statements
        self._foreign = foreign
        self._module_paths = module_paths
        self._loader = hosts.loader
        self._skipped = hosts.loader.skipped.keys() - modules.keys()
        self._taken_names = taken_names  # the skipped names, by what they would refer to
        self._paths: dict[object, str] = {}  # by `_identity`
        self._aliases: dict[object, list[str]] = {}
        self._paths_by_statement: dict[str, str] = {}  # by the statement's dotted name
        self._choose_paths()
        for live, skeleton in hosts.skeletons.twins:
            if self.has(skeleton):
                self._paths.setdefault(id(live), self._paths[id(skeleton)])

    def path_of(self, value: object) -> str | None:
        """Of a module, a class or a function. Other values are known by their statement."""
        return self._paths.get(id(value)) or self._module_paths.get(id(value))

    def has(self, cls: type) -> bool:
        """Whether the class has a golden of its own."""
        return id(cls) in self._paths

    def aliases_of(self, cls: type) -> list[str]:
        """All its public names, its path first."""
        return self._aliases.get(id(cls), [])

    def aliases_of_export(self, export: Export, exported_as: str) -> list[str]:
        """All its public names, its path first. Empty for a module or a foreign object."""
        return self._aliases.get(_identity(export, exported_as), [])

    def path_of_origin(self, origin: Origin) -> str | None:
        """The public path of what a name in the source refers to, less its attributes."""
        if path := self._paths_by_statement.get(origin.dotted):
            return path
        if may_differ(self._hosts, origin):
            return None
        value = loaded(origin.dotted)
        if is_module(value) or is_class(value) or is_function(value):
            return self.path_of(value)
        if origin.definition is None and (export := self._export_named(origin.dotted)):
            return self._paths.get(_identity(export, origin.dotted))  # a lazy export
        return self._path_if_it_imported(origin.dotted)

    def owns(self, cls: type) -> bool:
        """Whether the class's members are this package's to describe."""
        # Not remembered: it is asked while paths are still being chosen.
        if self._foreign.is_renamed(cls):
            return False
        if id(cls) in self._paths or self._statements.has(cls):
            return True
        return self._hosts.source.owns(module_of(cls))

    def own_bases(self, cls: type) -> list[type]:
        """The class and those of its ancestors that are this package's, nearest first."""
        return list(filter(self.owns, mro(cls)))

    @per_class
    def type_name(self, cls: type) -> str | None:
        """Its public name, in this package or another."""
        name = self._paths.get(id(cls)) or self._foreign.of(cls)
        return name and name.removeprefix("builtins.")

    @per_class
    def ancestors(self, cls: type) -> list[type]:
        """The public bases in MRO order, as far as the first foreign one of each branch."""
        kept: set[int] = set()
        for base in bases(cls):
            name = self.type_name(base)
            if name and name not in _SCAFFOLDING:
                kept.add(id(base))
            if not name or self.has(base):
                kept.update(map(id, self.ancestors(base)))
        return [base for base in mro(cls)[1:] if id(base) in kept]

    def _export_named(self, dotted: str) -> Export | None:
        module = self._modules.get(parent_of(dotted))
        if module is None:
            return None
        return module.exports.get(name_of(dotted))

    def _path_if_it_imported(self, dotted: str) -> str | None:
        """For a name in an optional module: as it is spelled where that module imports."""
        paths = list(self._taken_names.get(dotted, ()))
        if self._is_in_skipped_module(dotted):
            paths.append(dotted)

        def rank(path: str) -> tuple[bool, int, bool, str]:  # as for a `_Candidate`
            return (
                self._loader.is_optional(path),
                path.count("."),
                name_of(path) != name_of(dotted),
                path,
            )

        return min(paths, key=rank, default=None)

    def _is_in_skipped_module(self, dotted: str) -> bool:
        if not any(path in self._skipped for path in upwards_from(parent_of(dotted))):
            return False
        return is_public_path(dotted.partition(".")[2])  # the package itself may be private

    def _choose_paths(self) -> None:
        queue = list(self._exported_candidates())
        heapq.heapify(queue)
        while queue:
            candidate = heapq.heappop(queue)
            is_first = self._add_name(candidate.path, candidate.export)
            if is_first and is_class(candidate.export.value):
                require_shallow(candidate.path)
                cls = candidate.export.value
                self.classes.setdefault(candidate.path, cls)
                self.variants.setdefault(candidate.path, []).append((candidate.when, cls))
                for nested in self._nested_candidates(candidate):
                    heapq.heappush(queue, nested)

    def _add_name(self, path: str, export: Export) -> bool:
        """Whether this is the object's first name."""
        identity = _identity(export, path)
        is_first = identity not in self._paths
        self._aliases.setdefault(identity, []).append(path)
        first = self._paths.setdefault(identity, path)
        if export.origin and export.origin.definition:
            self._paths_by_statement.setdefault(export.origin.dotted, first)
        return is_first

    def _exported_candidates(self) -> Iterator[_Candidate]:
        for parent, module in self._modules.items():
            for name, first in module.exports.items():
                path = f"{parent}.{name}"
                for each in self._hosts.exports.get(path) or [ConditionalExport(ALWAYS, first)]:
                    if is_module(each.export.value) or self._foreign.of_export(each.export):
                        continue
                    yield self._candidate(path, each, is_borrowed=False)

    def _nested_candidates(self, outer: _Candidate) -> Iterator[_Candidate]:
        for name, when, nested in self._nested_classes(outer.export.value):
            path = f"{outer.path}.{name}"
            if not is_public(name) and not self._loader.is_named_by_include(path):
                continue
            if not self._loader.is_excluded(path) and not self.has(nested):
                named = ConditionalExport(
                    outer.when & when,
                    Export(nested, None, outer.is_deprecated, implicit=outer.is_implicit),
                )
                yield self._candidate(path, named, is_borrowed=not _is_defined_in_class(nested))

    def _candidate(self, path: str, named: ConditionalExport, *, is_borrowed: bool) -> _Candidate:
        when, export = named
        return _Candidate(
            is_implicit=export.implicit,
            is_deprecated=export.deprecated,
            is_optional=self._loader.is_optional(path),
            is_borrowed=is_borrowed,
            is_only_imported=self._hosts.are_all and self._is_only_imported(path, export),
            depth=path.count("."),
            is_renamed=name_of(path) != _own_name(export),
            path=path,
            tiebreak=next(self._counter),
            export=export,
            when=when,
        )

    def _is_only_imported(self, path: str, export: Export) -> bool:
        """Whether nothing says that the class is meant to be found there."""
        if not is_class(export.value):
            return False
        holder, name = parent_of(path), name_of(path)
        module = self._modules.get(holder)
        if module is None:
            return name_of(holder) != name_of(parent_of(qualname(export.value)))
        definition = definition_of(export.origin)
        if module.has_all or module.file is None or definition is None:
            return False
        bindings = module.file.facts.names.get(name, ())
        is_plain = any(isinstance(each, Import) and not each.is_explicit for each in bindings)
        return is_plain and not within(definition.file.module, module.file.module)

    def _nested_classes(self, cls: type) -> Iterator[tuple[str, Condition, type]]:
        """Those in its own body, and in the bodies of its private bases."""
        if is_message(cls):
            return
        nearer: list[Mapping[str, Any]] = []
        for base in mro(cls):
            if base is not cls and (self.has(base) or not self.owns(base)):
                continue
            for name, when, value in self._held_classes(base):
                is_overridden = any(name in names for names in nearer)
                if self.owns(value) and not is_overridden:
                    yield name, when, value
            nearer.append(class_dict(base))

    @per_class
    def _held_classes(self, cls: type) -> list[tuple[str, Condition, type]]:
        conditional = conditional_members(self._hosts, cls, self._statements.find(cls))
        held = []
        for name, value in class_dict(cls).items():
            if is_class(value) and type(name) is str and name not in conditional:
                held.append((name, ALWAYS, value))
        for name, variants in conditional.items():
            held += [(name, when, value) for when, value, _ in variants if is_class(value)]
        return held


def _identity(export: Export, path: str) -> object:
    """Equal for two names of one thing. Values go by their statement: any two 1s are one object."""
    value = export.value
    if is_class(value) or is_function(value) or is_a(value, NATIVE_ROUTINES):
        return id(value)
    if export.origin and definition_of(export.origin):
        return export.origin.dotted
    return ("at", path)


def _own_name(export: Export) -> str:
    if is_class(export.value):
        return name_of(qualname(export.value))
    if is_function(export.value):
        return str(export.value.__name__)
    if export.origin:
        return name_of(export.origin.dotted)
    return ""


def _is_defined_in_class(cls: type) -> bool:
    return name_of(parent_of(qualname(cls))) not in ("", "<locals>")
