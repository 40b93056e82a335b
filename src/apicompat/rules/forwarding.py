"""Which signatures two functions are compared by, where `*args` or `**kwargs` is handed on."""

from __future__ import annotations

import dataclasses

from apicompat.model.api import Function, Parameter, Signature, in_order
from apicompat.model.values import UNKNOWN
from apicompat.resolve.binding import variadic


def signatures_met(old: Function, new: Function) -> tuple[Signature, Signature] | None:
    """As callers meet them. None unless both have one."""
    before, after = old.met_signature, new.met_signature
    if before is None or after is None or new.signature is None:
        return None
    if old.forwarded is None and new.forwarded is None:
        return before, after
    if old.forwarded is not None:
        after = _with_what_was_unknown(before, after, new.signature)
    names = {each.name for function in (old, new) for each in function.forwarded or ()}
    before, after = _with_shared_defaults(before, after, names)
    return before, after


def _with_what_was_unknown(before: Signature, after: Signature, written: Signature) -> Signature:
    """To find out what an unseen callee takes is no change of it."""
    parameters = list(after.parameters)
    known = {each.name for each in (*before.parameters, *written.parameters)}
    for starred in written.parameters:
        if starred.is_variadic and variadic(before.parameters, starred.kind):
            parameters = [each for each in parameters if not _stands_for(each, starred, known)]
            parameters.append(starred)
    return dataclasses.replace(after, parameters=in_order(parameters))


def _stands_for(parameter: Parameter, starred: Parameter, known: set[str]) -> bool:
    if parameter.is_variadic:
        return parameter.kind == starred.kind
    is_of_its_kind = parameter.is_positional == (starred.kind == "var_positional")
    return is_of_its_kind and parameter.name not in known


def _with_shared_defaults(
    before: Signature, after: Signature, forwarded: set[str]
) -> tuple[Signature, Signature]:
    """The body holds the default of a keyword that it serves, so the other side's counts."""

    def completed(own: Signature, other: Signature) -> Signature:
        defaults = {each.name: each.default for each in other.parameters if each.name in forwarded}
        parameters = []
        for each in own.parameters:
            if each.default == UNKNOWN and defaults.get(each.name):
                each = dataclasses.replace(each, default=defaults[each.name])
            parameters.append(each)
        return dataclasses.replace(own, parameters=tuple(parameters))

    return completed(before, after), completed(after, before)
