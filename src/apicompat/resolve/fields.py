"""The keys under which a model takes its fields."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Attribute, Class, Function
from apicompat.resolve.view import View


def keys_of(field: Attribute, view: View) -> tuple[str, ...]:
    """Format 1 left out the one that is the constructor's keyword."""
    if view.api.format == 1 or field.kind != "field":
        return field.wire_names
    return field.wire_names or (field.name,)


def keywords_of(constructor: Function) -> list[str]:
    return [each.name for form in constructor.forms for each in form.parameters[1:]]


def with_keywords_of(old: Function, new: Function, cls: Class, view: View) -> Function:
    """The new constructor of a model, under the old one's keywords where it takes those too."""
    if new.signature is None or cls.form == "msgspec":
        return new
    renames = dict(_other_keywords(keywords_of(old), keywords_of(new), cls, view))
    parameters = [
        dataclasses.replace(each, name=renames.get(each.name, each.name))
        for each in new.signature.parameters
    ]
    signature = dataclasses.replace(new.signature, parameters=tuple(parameters))
    return dataclasses.replace(new, signature=signature)


def _other_keywords(
    before: list[str], after: list[str], cls: Class, view: View
) -> Iterator[tuple[str, str]]:
    gone, come = set(before) - set(after), set(after) - set(before)
    for _, field in view.members(cls).values():
        if isinstance(field, Attribute) and field.wire_names:
            was = [key for key in field.wire_names if key in gone]
            now = [key for key in field.wire_names if key in come]
            yield from zip(now, was, strict=False)
