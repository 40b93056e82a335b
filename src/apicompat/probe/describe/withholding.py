"""Taking out of a description the words that the package may have from outside.

A member with such a name is never described. These are the other places where a name can stand.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ...model.api import Api, Function, Hints, Member, NamespaceT
from ...model.paths import name_of
from ..runtime.secrets import Secrets

if TYPE_CHECKING:
    from ...model.docstrings import Docstring, Docstrings


def withhold_from_api(api: Api, secrets: Secrets) -> Api:
    modules = {path: _namespace(each, secrets) for path, each in api.modules.items()}
    classes = {}
    for path, cls in api.classes.items():
        classes[path] = _namespace(cls, secrets)
        if any(map(secrets.gave, cls.match_args)):
            match_args = tuple("_" if secrets.gave(name) else name for name in cls.match_args)
            classes[path] = dataclasses.replace(classes[path], match_args=match_args)
    return dataclasses.replace(api, modules=modules, classes=classes)


def withhold_from_hints(hints: Hints, secrets: Secrets) -> Hints:
    unexported = {path: _kept(names, secrets) for path, names in hints.unexported.items()}
    unexplained = {path: _kept(names, secrets) for path, names in hints.unexplained.items()}
    imported = {
        path: home for path, home in hints.imported.items() if not secrets.gave(name_of(path))
    }
    return dataclasses.replace(
        hints, unexported=unexported, unexplained=unexplained, imported=imported
    )


def withhold_from_docstrings(docstrings: Docstrings, secrets: Secrets) -> Docstrings:
    return dataclasses.replace(
        docstrings,
        modules=_as_written(docstrings.modules, secrets),
        objects=_as_written(docstrings.objects, secrets),
    )


def _as_written(docstrings: Mapping[str, Docstring], secrets: Secrets) -> dict[str, Docstring]:
    written = dict(docstrings)
    for path, each in docstrings.items():
        if each.text is None:
            continue
        has_source = each.file is not None and each.file.endswith(".py")
        if has_source or secrets.gave(each.text):
            text = secrets.as_written(each.text)
            source_text = text if each.written_text == each.text else each.written_text
            written[path] = dataclasses.replace(each, text=text, written_text=source_text)
    return written


def _namespace(namespace: NamespaceT, secrets: Secrets) -> NamespaceT:
    members = {name: _member(each, secrets) for name, each in namespace.members.items()}
    return dataclasses.replace(namespace, members=members)


def _member(member: Member, secrets: Secrets) -> Member:
    if any(map(secrets.gave, member.attributes)):
        member = dataclasses.replace(member, attributes=_kept(member.attributes, secrets))
    if isinstance(member, Function) and member.signature:
        if any(secrets.gave(each.name) for each in member.signature.parameters):
            return dataclasses.replace(member, signature=None, forwarded=None, deprecated_args=())
        if any(secrets.gave(each.name) for each in member.forwarded or ()):
            return dataclasses.replace(member, forwarded=None, deprecated_args=())
    return member


def _kept(names: Iterable[str], secrets: Secrets) -> tuple[str, ...]:
    return tuple(name for name in names if not secrets.gave(name))
