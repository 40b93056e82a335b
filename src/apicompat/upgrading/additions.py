"""The members, and the facts about them, that format 1 missed or recorded in another way."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping

from apicompat.model.api import Api, Attribute, Class, Function, Member, Module
from apicompat.model.types import PrivateClass
from apicompat.model.values import UNKNOWN, OneOf, Reference
from apicompat.probe.runtime.dunders import DUNDERS, WITH_ONE_SIGNATURE
from apicompat.resolve.binding import is_bare
from apicompat.upgrading.models import as_older_model

_NEW_OPTIONS = ("protobuf", "sealed", "uncallable")


def without_additions(newer: Api, older: Api) -> Api:
    modules = {path: _module(each, older.modules.get(path)) for path, each in newer.modules.items()}
    classes = {
        path: _class(each, older.classes.get(path), newer) for path, each in newer.classes.items()
    }
    return dataclasses.replace(newer, modules=modules, classes=classes)


def _module(newer: Module, older: Module | None) -> Module:
    if older is None:
        return newer

    def is_untold(member: Member | None, was: Member | None) -> bool:
        if member is None:
            return False
        if member.name == "__version__" or knows_only_its_name(was):
            return True
        return member == Attribute(member.name) and _is_text(was)  # it repeats the version

    members = _merged(newer.members, older.members, is_untold)
    deprecated = newer.deprecated and older.deprecated
    return dataclasses.replace(newer, members=members, deprecated=deprecated)


def _class(newer: Class, older: Class | None, api: Api) -> Class:
    if older is None or newer == older:
        return newer
    newer = as_older_model(newer, older, api)
    options = [each for each in newer.options if each not in _NEW_OPTIONS]
    if "frozen" not in older.options and _has_setattr(newer, api):
        options = [each for each in options if each != "frozen"]
    members = _merged(newer.members, older.members, _is_untold_in_class)
    deprecated = newer.deprecated and older.deprecated
    return dataclasses.replace(
        newer, members=members, options=tuple(options), deprecated=deprecated
    )


def with_older_marks(newer: Member, older: Member) -> Member:
    """Format 1 missed the deprecations that come through a helper or an own category."""
    return dataclasses.replace(newer, deprecated=newer.deprecated and older.deprecated)


def _merged(
    newer: Mapping[str, Member],
    older: Mapping[str, Member],
    is_untold: Callable[[Member | None, Member | None], bool],
) -> dict[str, Member]:
    """Where format 1 couldn't tell, a member is as that has it, or is left out."""
    members = {}
    for name in sorted(newer.keys() | older.keys()):
        member, was = newer.get(name), older.get(name)
        if is_untold(member, was):
            member = was
        elif isinstance(member, Function) and isinstance(was, Function):
            member = _with_one_default(_with_optional_keys(member, was), was)
        if member is not None:
            members[name] = with_older_marks(member, was or member)
    return members


def _is_untold_in_class(member: Member | None, was: Member | None) -> bool:
    if member is None:
        return was is not None and was.name in ("__init_subclass__", *WITH_ONE_SIGNATURE)
    if member.deprecated and _is_deprecated_forwarder(was):
        return True  # format 2 has the signature of the method that it overrides
    name = member.name.rpartition(".")[2]
    is_new_dunder = name.startswith("__") and name.endswith("__") and name not in DUNDERS
    if is_new_dunder and (was is None or was == Function(was.name, is_abstract=True)):
        return True
    return knows_only_its_name(was) and isinstance(member, Attribute) and member.kind == "value"


def knows_only_its_name(member: Member | None) -> bool:
    """As of a very long constant, or of a lazy import."""
    return isinstance(member, Attribute) and member == Attribute(
        member.name, annotation=member.annotation
    )


def _is_text(member: Member | None) -> bool:
    return isinstance(member, Attribute) and member.mtype in ("str", "tuple")


def _has_setattr(cls: Class, api: Api) -> bool:
    owners = [cls, *filter(None, map(api.classes.get, cls.bases))]
    return any("__setattr__" in each.members for each in owners)


def _with_optional_keys(newer: Function, older: Function) -> Function:
    """Format 1 took every key behind `Unpack` for optional."""
    if newer.signature is None or older.signature is None or not newer.signature.parameters:
        return newer
    arguments = getattr(newer.signature.parameters[-1].annotation, "arguments", ())
    if arguments != (PrivateClass(),):
        return newer
    before = {each.name: each for each in older.signature.parameters}
    parameters = []
    for each in newer.signature.parameters:
        was = before.get(each.name, each)
        if each.kind == "var_keyword":
            each = dataclasses.replace(each, annotation=was.annotation)
        elif each.kind == "keyword_only" and each.default is None and was.default == UNKNOWN:
            each = dataclasses.replace(each, default=UNKNOWN)
        parameters.append(each)
    signature = dataclasses.replace(newer.signature, parameters=tuple(parameters))
    return dataclasses.replace(newer, signature=signature)


def _with_one_default(newer: Function, older: Function) -> Function:
    """Of the values that a variable may have, format 1 could record just the host's."""
    if newer.signature is None or older.signature is None:
        return newer
    before = {each.name: each.default for each in older.signature.parameters}
    parameters = []
    for each in newer.signature.parameters:
        if isinstance(each.default, OneOf) and isinstance(before.get(each.name), Reference):
            each = dataclasses.replace(each, default=before[each.name])
        parameters.append(each)
    signature = dataclasses.replace(newer.signature, parameters=tuple(parameters))
    return dataclasses.replace(newer, signature=signature)


def _is_deprecated_forwarder(member: Member | None) -> bool:
    if not isinstance(member, Function) or not member.deprecated or member.signature is None:
        return False
    return is_bare(member.signature.parameters[1:])
