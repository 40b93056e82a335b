"""Taking out of a description the words that the package may have from its environment.

A member with such a name is never described. These are the other places where a name can stand.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ...model.api import Api, Function, Hints, Member, NamespaceT
from ...model.paths import name_of
from ..runtime.environment import Environment

if TYPE_CHECKING:
    from ...model.docstrings import Docstring, Docstrings


def withhold_from_api(api: Api, environment: Environment) -> Api:
    modules = {path: _namespace(each, environment) for path, each in api.modules.items()}
    classes = {}
    for path, cls in api.classes.items():
        classes[path] = _namespace(cls, environment)
        if any(map(environment.gave, cls.match_args)):
            match_args = tuple("_" if environment.gave(name) else name for name in cls.match_args)
            classes[path] = dataclasses.replace(classes[path], match_args=match_args)
    return dataclasses.replace(api, modules=modules, classes=classes)


def withhold_from_hints(hints: Hints, environment: Environment) -> Hints:
    unexported = {path: _kept(names, environment) for path, names in hints.unexported.items()}
    unexplained = {path: _kept(names, environment) for path, names in hints.unexplained.items()}
    imported = {
        path: home for path, home in hints.imported.items() if not environment.gave(name_of(path))
    }
    return dataclasses.replace(
        hints, unexported=unexported, unexplained=unexplained, imported=imported
    )


def withhold_from_docstrings(docstrings: Docstrings, environment: Environment) -> Docstrings:
    return dataclasses.replace(
        docstrings,
        modules=_as_written(docstrings.modules, environment),
        objects=_as_written(docstrings.objects, environment),
    )


def _as_written(
    docstrings: Mapping[str, Docstring], environment: Environment
) -> dict[str, Docstring]:
    written = dict(docstrings)
    for path, each in docstrings.items():
        if each.text is None:
            continue
        has_source = each.file is not None and each.file.endswith(".py")
        if has_source or environment.gave(each.text):
            text = environment.as_written(each.text)
            source_text = text if each.written_text == each.text else each.written_text
            written[path] = dataclasses.replace(each, text=text, written_text=source_text)
    return written


def _namespace(namespace: NamespaceT, environment: Environment) -> NamespaceT:
    members = {name: _member(each, environment) for name, each in namespace.members.items()}
    return dataclasses.replace(namespace, members=members)


def _member(member: Member, environment: Environment) -> Member:
    if any(map(environment.gave, member.attributes)):
        member = dataclasses.replace(member, attributes=_kept(member.attributes, environment))
    if isinstance(member, Function) and member.signature:
        if any(environment.gave(each.name) for each in member.signature.parameters):
            return dataclasses.replace(member, signature=None, forwarded=None, deprecated_args=())
        if any(environment.gave(each.name) for each in member.forwarded or ()):
            return dataclasses.replace(member, forwarded=None, deprecated_args=())
    return member


def _kept(names: Iterable[str], environment: Environment) -> tuple[str, ...]:
    return tuple(name for name in names if not environment.gave(name))
