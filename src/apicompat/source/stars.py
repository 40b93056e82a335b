"""A module's `__all__`, and what `import *` takes from it: here, and on any host."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from typing import NamedTuple

from ..model.conditions import ALWAYS, NEVER, Condition
from .facts import ListingChange, expression_of, names_bound
from .guards import Guards
from .imports import taken_by_star
from .modules import Modules
from .scopes import Scope, SourceFile
from .statements import Import, Nesting
from .syntax import dotted_parts, parse

_Entries = dict[str, Condition]
_COPIERS = ("list", "tuple", "sorted", "set")


class Listing(NamedTuple):
    entries: _Entries
    is_complete: bool  # no part of it is computed


class Stars:
    def __init__(self, modules: Modules, guards: Guards) -> None:
        self._modules = modules
        self._guards = guards
        self._listings: dict[SourceFile, Listing] = {}
        self._offered: dict[str, frozenset[str]] = {}
        self._unfinished: list[str] = []  # the modules whose offered names are being worked out
        self._stars_by_name: dict[SourceFile, dict[str, list[Import]]] = {}
        self._givers: dict[SourceFile, dict[str, str]] = {}

    def listing(self, file: SourceFile) -> Listing | None:
        """None if the module has no `__all__`."""
        if "__all__" not in file.facts.names:
            return None
        if file not in self._listings:
            self._listings[file] = Listing({}, False)  # ends a cycle
            self._listings[file] = self._read(file)
        return self._listings[file]

    def listed(self, file: SourceFile) -> _Entries | None:
        """The names in its `__all__`. None if it has none, or if the source shows nothing of it."""
        listing = self.listing(file)
        return listing.entries if listing and (listing.is_complete or listing.entries) else None

    def offered(self, module: str) -> frozenset[str]:
        """What `import *` takes from one of the package's modules, under any condition."""
        if module not in self._offered:
            self._offered[module] = frozenset()  # ends a cycle
            if file := self._modules.module(module):
                self._unfinished.append(module)
                listed = self.listed(file)
                names = self.bound_names(file) if listed is None else ()
                self._offered[module] = frozenset(taken_by_star(listed, names))
                self._unfinished.pop()
        return self._offered[module]

    def bound_names(self, file: SourceFile) -> set[str]:
        """All that the module binds under any condition, by star imports too."""
        return names_bound(file.facts).union(*map(self.offered, file.starred)) - file.facts.deleted

    def imports_of(self, file: SourceFile, name: str) -> list[Import]:
        """The star imports that bind the name on any host, each as if it named just that."""
        stars_by_name = self._stars_by_name.get(file)
        if stars_by_name is None:
            stars_by_name = {}
            for star in file.facts.star_imports:
                if not star.nesting.guards:  # it counts as the first line
                    star = star._replace(line=0, nesting=Nesting())
                for each in self.offered(file.absolute(star.module)):
                    stars_by_name.setdefault(each, []).append(star)
            if set(file.starred).isdisjoint(self._unfinished):
                self._stars_by_name[file] = stars_by_name
        return [star._replace(name=name, attribute=name) for star in stars_by_name.get(name, ())]

    def giver(self, file: SourceFile, name: str) -> str | None:
        """The module from which `import *` brought this name on this host, if it did."""
        if not file.facts.star_imports:
            return None
        if file not in self._givers:
            givers: dict[str, str] = {}
            for module in file.starred:
                givers.update(dict.fromkeys(self._taken_here(module, file.is_stub), module))
            self._givers[file] = givers
        return self._givers[file].get(name)

    def _taken_here(self, module: str, into_stub: bool) -> Collection[str]:
        """The import knows best. For a module that isn't imported, the source decides."""
        imported = self._modules.imported
        names = imported.names(module)
        if names or (file := self._modules.module(module, into_stub)) is None:
            return taken_by_star(None if into_stub else imported.listed_names(module), names)
        if into_stub or file.is_stub:
            return taken_by_star(None, file.facts.names)
        for_checkers = taken_by_star(self.listed(file), file.facts.names)
        return self.offered(module).union(for_checkers)

    def makes_names(self, file: SourceFile) -> bool:
        """Whether running the module may bind names that its source doesn't show."""
        facts = file.facts
        if not file.path.endswith(".py"):
            return not file.is_package
        if "__getattr__" in facts.names or facts.may_make_names:
            return True
        if (listing := self.listing(file)) is not None:
            return not listing.is_complete
        stars = map(self._modules.module, file.starred)
        return not all(each and each.path.endswith(".py") for each in stars)

    def _read(self, file: SourceFile) -> Listing:
        scope = Scope(file)
        changes = file.facts.listing_changes
        if not changes:  # it is imported
            changes = [ListingChange("set", "__all__", 1 << 30, Nesting())]
        listing = Listing({}, True)
        for change in changes:
            when = self._guards.condition(change.nesting.guards, scope) or ALWAYS
            if when != NEVER and not change.nesting.is_typing_only:
                named = self._evaluate(parse(change.names), scope, change.line, listing)
                listing = _changed(listing, change, named, when)
        return listing

    def _evaluate(self, node: ast.expr, scope: Scope, line: int, so_far: Listing) -> Listing:
        def of(part: ast.expr) -> Listing:
            return self._evaluate(part, scope, line, so_far)

        match node:
            case ast.Name("__all__") if scope.file.facts.listing_changes:
                return so_far
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return _joined([_item(each, of) for each in items])
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _joined([of(left), of(right)])
            case ast.Call(ast.Name(function), [inner]) if function in _COPIERS:
                return of(inner)
            case ast.IfExp(test, body, orelse) if when := self._guards.of_test(test, scope, line):
                return _joined([_under(when, of(body)), _under(~when, of(orelse))])
        if parts := dotted_parts(node):
            return self._of_variable(scope, parts, line)
        return Listing({}, False)

    def _of_variable(self, scope: Scope, parts: list[str], line: int) -> Listing:
        listings = []
        for when, origin in self._guards.choices_of(scope, parts, line):
            listing = None
            if origin.definition and origin.name == "__all__":
                listing = self.listing(origin.definition.file)
            elif origin.definition and (node := expression_of(origin.definition.binding)):
                place = origin.definition.scope, origin.definition.binding.line
                entries, is_complete = self._evaluate(node, *place, Listing({}, False))
                listing = Listing(entries, is_complete and origin.is_certain)
            listings.append(_under(when, listing or Listing({}, False)))
        return _joined(listings)


def _item(node: ast.expr, evaluate: Callable[[ast.expr], Listing]) -> Listing:
    match node:
        case ast.Constant(str(name)):
            return Listing({name: ALWAYS}, True)
        case ast.Starred(inner):
            return evaluate(inner)
    return Listing({}, False)


def _changed(listing: Listing, change: ListingChange, named: Listing, when: Condition) -> Listing:
    if change.kind == "add":
        return _joined([listing, _under(when, named)])
    if change.kind == "set":
        return _joined([_under(~when, listing), _under(when, named)])
    entries = dict(listing.entries)
    for name in named.entries.keys() & entries.keys():
        entries[name] &= ~when
    return Listing(entries, listing.is_complete and named.is_complete)


def _under(when: Condition, listing: Listing) -> Listing:
    if when == ALWAYS:
        return listing
    if when == NEVER:
        return Listing({}, True)
    entries = {name: when & each for name, each in listing.entries.items()}
    return Listing(entries, listing.is_complete)


def _joined(listings: list[Listing]) -> Listing:
    entries: _Entries = {}
    for listing in listings:
        for name, when in listing.entries.items():
            entries[name] = entries[name] | when if name in entries else when
    return Listing(entries, all(each.is_complete for each in listings))
