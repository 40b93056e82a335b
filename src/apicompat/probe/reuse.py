"""After an edit, describing only the classes that it may have changed.

A run that describes everything leaves a `Basis`. Later runs hold the import and the source against
that, and the tool takes each class that they pass over from the earlier API.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from ..model import wire
from ..model.api import Api
from ..model.mentions import Mention
from ..model.paths import name_of, nearest_of, parent_of
from ..source.changes import INSIDE, WHOLLY, Changes, Name, changed_names, spread
from ..source.scopes import Origin, Scope, SourceFile
from .fingerprints import Fingerprint, fingerprint_of_class, fingerprints_of_names
from .hosts.variants import unexported_name
from .inputs.watching import depend_on_file, files_relied_on, read_unwatched
from .package import Package
from .unexported import Mentions
from .walk import Walk, describe_api


@dataclass(frozen=True)
class KnownClass:
    fingerprint: str
    files: frozenset[str]  # in which it and its members have their lines
    unexported: tuple[tuple[str, str, str | None], ...]  # a member, a class it names, a parameter


@dataclass(frozen=True)
class Basis:
    modules: tuple[str, ...]  # the public ones, then those that were skipped
    sources: Mapping[str, tuple[str, str]]  # by file: its module, and the digest of its content
    names: Mapping[str, str]  # their fingerprints
    classes: Mapping[str, KnownClass]
    unexported: Mapping[str, tuple[str, str]]  # by each one's definition: its file and its path
    excluded: frozenset[str]
    relied_on: frozenset[str]  # files of which more than the facts went into the description


def describe_what_changed(package: Package) -> tuple[Api, Walk, Basis | None]:
    """With a new basis, if everything was described and a later run may build on that."""
    request = package.loader.request
    names = fingerprints_of_names(package)
    classes = {path: fingerprint_of_class(package, path) for path in package.classes}
    if line := read_unwatched(request.basis_file):
        basis: Basis = wire.decode(line, sys.modules[__name__])
        reused = _unchanged_classes(basis, package, names, classes)
        saves_much = 2 * len(reused) >= len(classes)
        if saves_much and (described := _describe_rest(package, basis, reused)):
            return *described, None
    notices = len(package.loader.notices)
    with files_relied_on() as relied_on:
        api, walk = describe_api(package)
    if len(package.loader.notices) > notices:  # a class that is passed over would give none
        return api, walk, None
    return api, walk, _basis(package, walk, names, classes, relied_on)


def _modules_of(package: Package) -> tuple[str, ...]:
    return (*package.modules, *package.loader.skipped)


def _basis(
    package: Package,
    walk: Walk,
    names: Mapping[str, str],
    classes: Mapping[str, Fingerprint],
    relied_on: set[str],
) -> Basis:
    files: dict[str, set[str]] = {path: set() for path in classes}
    places = [(parent_of(path), each.definition) for path, each in walk.members.items()]
    for path, definition in (*places, *walk.class_definitions.items()):
        if definition and (cls := nearest_of(files, path)):  # a member's name may have a dot
            files[cls].add(definition.file.path)
    known = {}
    for path, fingerprint in classes.items():
        mentions = tuple((member, *mention) for member, mention in walk.mentions.get(path, ()))
        known[path] = KnownClass(fingerprint.digest, frozenset(files[path]), mentions)
    unexported = {}
    for name, path in walk.unexported_paths.items():
        definition = package.hosts.unexported_origins[name].definition
        unexported[name] = definition.file.path if definition else "", path
    digests = package.loader.cache.digests
    sources = {each.path: (each.module, digests[each.path]) for each in package.source.files_read()}
    excluded = frozenset(package.loader.excluded)
    return Basis(
        _modules_of(package), sources, names, known, unexported, excluded, frozenset(relied_on)
    )


def _unchanged_classes(
    basis: Basis, package: Package, names: Mapping[str, str], classes: Mapping[str, Fingerprint]
) -> Mentions:
    request, cache = package.loader.request, package.loader.cache
    own = {os.path.abspath(path) for path in basis.sources}
    if basis.modules != _modules_of(package) or not own.issuperset(request.edited):
        return {}
    files = [package.source.file(path, module) for path, (module, _) in basis.sources.items()]
    edited = [file for file in files if cache.digests[file.path] != basis.sources[file.path][1]]
    changes = _changes_in(edited, basis, package, classes)
    if changes is None:
        return {}
    for name, _ in basis.names.items() ^ names.items():
        changes[parent_of(name), name_of(name)] = WHOLLY
    reached = spread(changes, files, lambda file, word: cache.may_spell(file.path, word))
    if reached is None:
        return {}
    edited_paths = {file.path for file in edited}
    unchanged = {}
    for path, (digest, its_names) in classes.items():
        known = basis.classes.get(path)
        if known is None or known.fingerprint != digest or path in package.modules:
            continue
        has_statement = package.statements.find(package.classes[path]) is not None
        if has_statement and its_names.isdisjoint(reached) and known.files.isdisjoint(edited_paths):
            unchanged[path] = [(each[0], Mention(*each[1:])) for each in known.unexported]
    return unchanged


def _changes_in(
    edited: list[SourceFile], basis: Basis, package: Package, classes: Mapping[str, Fingerprint]
) -> Changes | None:
    """With the classes that the import has made otherwise. None if anything may have changed."""
    changes: Changes = {}
    for path, fingerprint in classes.items():
        if path in basis.classes and basis.classes[path].fingerprint != fingerprint.digest:
            changes[_name_of_class(package, path)] = INSIDE
    for file in edited:
        old = package.loader.cache.stored(basis.sources[file.path][1])
        edits = old and changed_names(SourceFile(file.module, file.path, old), file)
        if edits is None or os.path.abspath(file.path) in basis.relied_on:
            return None
        changes |= edits
    return changes


def _name_of_class(package: Package, path: str) -> Name:
    definition = package.statements.find(package.classes[path])
    if definition is None:
        return parent_of(path), name_of(path)
    return definition.file.module, definition.binding.qualname.partition(".")[0]


def _describe_rest(package: Package, basis: Basis, reused: Mentions) -> tuple[Api, Walk] | None:
    """None if a class that was passed over has changed after all."""
    mentioned = {mention.name for each in reused.values() for _, mention in each}
    if not all(_finds(package, basis, each) for each in mentioned):
        return None
    api, walk = describe_api(package, reused)
    if any(walk.unexported_paths.get(name) != basis.unexported[name][1] for name in mentioned):
        return None
    for path in basis.excluded:
        if nearest_of(package.classes, path) in reused:
            package.loader.excluded.add(path)
    for file in basis.relied_on:
        depend_on_file(file)
    return api, walk


def _finds(package: Package, basis: Basis, name: str) -> bool:
    """Look up an unexported class, as the type that names it would have."""
    origin = Origin(name)
    if path := basis.unexported[name][0]:
        file = package.source.file(path, basis.sources[path][0])
        parts = name.removeprefix(f"{file.module}.").split(".")
        origin = package.source.resolve(Scope(file), parts, typing=True)
    return unexported_name(package.hosts, origin) == name
