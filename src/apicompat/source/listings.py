"""What the source shows of a module's `__all__`, and of what `import *` takes from it."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..model.conditions import ALWAYS, NEVER, Condition
from .expressions import expression_of, parse
from .facts import Import, ListingChange, Nesting, binds_at_run_time
from .guards import ChoicesOfName, Guards
from .names import Source
from .scopes import Scope, SourceFile
from .syntax import dotted_parts

Entries = dict[str, Condition]
_COPIERS = ("list", "tuple", "sorted", "set")


class Listing(NamedTuple):
    entries: Entries
    is_complete: bool  # no part of it is computed


class Listings:
    def __init__(self, guards: Guards, choices_of: ChoicesOfName, source: Source) -> None:
        self._guards = guards
        self._choices_of = choices_of
        self._source = source
        self._listings: dict[SourceFile, Listing] = {}
        self._star_names: dict[str, frozenset[str]] = {}
        self._unfinished: list[str] = []  # the modules whose star names are being worked out
        self._stars_by_name: dict[SourceFile, dict[str, list[Import]]] = {}

    def of(self, file: SourceFile) -> Listing | None:
        """None if the module has no `__all__`."""
        if "__all__" not in file.facts.names:
            return None
        if file not in self._listings:
            self._listings[file] = Listing({}, False)  # ends a cycle
            self._listings[file] = self._read(file)
        return self._listings[file]

    def star_imports(self, file: SourceFile) -> list[Import]:
        """Those from the package's own modules. One without a guard counts as the first line."""
        guarded = {each.module: each for each in file.facts.guarded_stars}
        imports = []
        for module in file.facts.star_imports:
            if self._source.owns(file.absolute(module)):
                imports.append(guarded.get(module) or Import("*", 0, Nesting(), module, "*", False))
        return imports

    def stars_giving(self, file: SourceFile, name: str) -> list[Import]:
        """Those of its star imports that bind the name, under any condition."""
        if file in self._stars_by_name:
            return self._stars_by_name[file].get(name, [])
        stars_by_name: dict[str, list[Import]] = {}
        modules = set()
        for star in self.star_imports(file):
            modules.add(file.absolute(star.module))
            for each in self.star_names(file.absolute(star.module)):
                stars_by_name.setdefault(each, []).append(star)
        if modules.isdisjoint(self._unfinished):
            self._stars_by_name[file] = stars_by_name
        return stars_by_name.get(name, [])

    def star_names(self, module: str) -> frozenset[str]:
        if module not in self._star_names:
            self._star_names[module] = frozenset()  # ends a cycle
            if file := self._source.module(module):
                self._unfinished.append(module)
                self._star_names[module] = frozenset(self._offered(file))
                self._unfinished.pop()
        return self._star_names[module]

    def bound_names(self, file: SourceFile) -> set[str]:
        """All that the module binds under any condition, by star imports too."""
        facts = file.facts
        names = {name for name, each in facts.names.items() if any(map(binds_at_run_time, each))}
        for star in self.star_imports(file):
            names |= self.star_names(file.absolute(star.module))
        return names - facts.deleted

    def makes_names(self, file: SourceFile) -> bool:
        """Whether running the module may bind names that its source doesn't show."""
        facts = file.facts
        if not file.path.endswith(".py"):
            return not file.is_package
        if "__getattr__" in facts.names or facts.may_make_names:
            return True
        if (listing := self.of(file)) is not None:
            return not listing.is_complete
        stars = [self._source.module(file.absolute(each)) for each in facts.star_imports]
        return not all(each and each.path.endswith(".py") for each in stars)

    def _offered(self, file: SourceFile) -> set[str]:
        listing = self.of(file)
        if listing and (listing.is_complete or listing.entries):
            return set(listing.entries)
        return {name for name in self.bound_names(file) if not name.startswith("_")}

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
        match node:
            case ast.Name("__all__") if scope.file.facts.listing_changes:
                return so_far
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return _joined([self._item(each, scope, line, so_far) for each in items])
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _joined(
                    [self._evaluate(each, scope, line, so_far) for each in (left, right)]
                )
            case ast.Call(ast.Name(function), [inner]) if function in _COPIERS:
                return self._evaluate(inner, scope, line, so_far)
            case ast.IfExp(test, body, orelse) if when := self._guards.of_test(test, scope, line):
                first, second = (
                    self._evaluate(each, scope, line, so_far) for each in (body, orelse)
                )
                return _joined([_under(when, first), _under(~when, second)])
        if parts := dotted_parts(node):
            return self._of_variable(scope, parts, line)
        return Listing({}, False)

    def _item(self, node: ast.expr, scope: Scope, line: int, so_far: Listing) -> Listing:
        match node:
            case ast.Constant(str(name)):
                return Listing({name: ALWAYS}, True)
            case ast.Starred(inner):
                return self._evaluate(inner, scope, line, so_far)
        return Listing({}, False)

    def _of_variable(self, scope: Scope, parts: list[str], line: int) -> Listing:
        listings = []
        for when, origin in self._choices_of(scope, parts, line):
            listing = None
            if origin.definition and origin.name == "__all__":
                listing = self.of(origin.definition.file)
            elif origin.definition and (node := expression_of(origin.definition.binding)):
                place = origin.definition.scope, origin.definition.binding.line
                entries, is_complete = self._evaluate(node, *place, Listing({}, False))
                listing = Listing(entries, is_complete and origin.is_certain)
            listings.append(_under(when, listing or Listing({}, False)))
        return _joined(listings)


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
    entries: Entries = {}
    for listing in listings:
        for name, when in listing.entries.items():
            entries[name] = entries[name] | when if name in entries else when
    return Listing(entries, all(each.is_complete for each in listings))
