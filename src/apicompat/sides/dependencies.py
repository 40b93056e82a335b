"""A dependency's class that two versions name by different paths."""

from __future__ import annotations

import dataclasses
import itertools
import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from apicompat.model.api import Api, Class, Function, Module, Namespace, alias_of
from apicompat.model.mentions import mentions_by
from apicompat.model.paths import name_of, parent_of, within
from apicompat.model.trees import nodes_of
from apicompat.model.values import Reference
from apicompat.source.extraction import extract
from apicompat.source.facts import Facts, expression_of, no_facts
from apicompat.source.names import Source
from apicompat.source.scopes import defines_class
from apicompat.source.statements import decoded


def with_other_paths(old: Api, new: Api) -> Api:
    """The new API, with a hint for each old path that leads where one of its own does.

    The source of the dependency tells, as it is installed beside the live code.
    """
    pairs: set[tuple[str, str]] = set()
    for before in old.namespaces() if new.hints.import_paths else ():
        after = (new.modules if isinstance(before, Module) else new.classes).get(before.path)
        if after is not None and after is not before and after != before:
            was, now = _foreign_names(before, old), _foreign_names(after, new)
            pairs.update(itertools.product(was - now, now))
    folders = (
        [folder for each in new.hints.import_paths.values() for folder in each] if pairs else []
    )
    sources: dict[str, Source] = {}
    same = {}
    for name, other in sorted(pairs):
        package = name.partition(".")[0]
        if within(other, package) and package not in sys.stdlib_module_names:
            source = sources.setdefault(
                package,
                Source(package, _read, lambda file, line: None, _Installed(package, folders)),
            )
            if _home_of(name, source) == _home_of(other, source):
                same[name] = other
    if not same:
        return new
    hints = dataclasses.replace(new.hints, imported={**new.hints.imported, **same})
    return dataclasses.replace(new, hints=hints)


def _foreign_names(namespace: Namespace, api: Api) -> set[str]:
    """Those in its types, its bases, its aliases and its defaults."""
    names = {mention.name for _, mention in mentions_by(namespace)}
    names.update(namespace.bases if isinstance(namespace, Class) else ())
    for member in namespace.members.values():
        names.update(filter(None, (alias_of(member), member.mtype)))
        parameters = (
            member.signature.parameters if isinstance(member, Function) and member.signature else ()
        )
        for default in filter(None, (each.default for each in parameters)):
            names.update(each.path for each in nodes_of(default) if isinstance(each, Reference))
    return {name for name in names if "." in name and name.partition(".")[0] not in api.modules}


def _home_of(dotted: str, source: Source) -> str:
    """As a type checker finds it, through imports and through `old = new`."""
    file = source.module(parent_of(dotted), prefer_stub=True)
    origin = source.lookup(file, name_of(dotted), typing=True)
    if origin and origin.definition and (node := expression_of(origin.definition.binding)):
        aliased = source.resolve_node(origin.definition.scope, node, typing=True)
        origin = aliased if aliased and defines_class(aliased.definition) else origin
    return origin.full_name if origin else dotted


def _read(file: str) -> Facts:
    try:
        return extract(decoded(Path(file).read_bytes()))
    except (SyntaxError, ValueError):
        return no_facts()  # it is for a newer Python, so nothing is shown to be the same


class _Installed:
    """The `ImportedModules` of a package of which only the place is known."""

    def __init__(self, package: str, import_paths: Iterable[str]) -> None:
        self._folders = [os.path.join(folder, package) for folder in import_paths]

    def file(self, module: str) -> str | None:
        return None

    def folders(self, module: str) -> list[str]:
        return self._folders

    def names(self, module: str) -> Collection[str]:
        return ()

    def listed_names(self, module: str) -> Collection[str] | None:
        return None
