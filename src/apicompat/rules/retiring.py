"""Parameters on their way out: deprecated, or kept as a second name of the one in their place."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Function, Parameter
from apicompat.model.findings import Finding, Subject
from apicompat.model.values import NONE
from apicompat.resolve.binding import Parameters, positional, variadic
from apicompat.resolve.pairing import renamed_parameters
from apicompat.rules.backstop import DETAIL_CHANGED
from apicompat.rules.calls import PARAMETER_ABSORBED
from apicompat.rules.marks import DEPRECATION_ADDED
from apicompat.rules.pair import Pair


class Retirement(NamedTuple):
    findings: list[Finding]
    parameters: Parameters  # the new ones, as old calls meet them


def retire(functions: Pair[Function], old: Parameters, new: Parameters) -> Retirement:
    """`old` and `new` are what callers fill."""
    deprecated = set(functions.new.deprecated_args)
    served = {each.name for each in functions.new.forwarded or ()}
    successors = _successors(old, new, deprecated | served)
    findings = list(_compare_marks(functions, old, new, successors))
    for name, successor in successors.items():
        if name not in deprecated:
            message = f"{successor.name!r} took the place of {name!r}, which is still a keyword"
            subject = Subject("second name", (name,), new=successor.name)
            findings.append(PARAMETER_ABSORBED.finding(functions.path, message, subject))
    new = _with_old_defaults(old, new, deprecated)
    new = _under_old_names(old, new, successors)
    if (args := variadic(new, "var_positional")) and not variadic(old, "var_positional"):
        if args.name in deprecated or args.name in served:
            new = _with_old_places(old, new)
    return Retirement(findings, new)


def _successors(old: Parameters, new: Parameters, retiring: set[str]) -> dict[str, Parameter]:
    """For each that is now only a keyword: the new parameter which has taken over from it."""
    keywords = {each.name for each in new if each.kind == "keyword_only"} & retiring
    had = {each.name for each in old}
    others = [each for each in new if each.name not in keywords & had]
    successors = {}
    for before, after in zip(positional(old), positional(others), strict=False):
        if before.name in keywords and after.name not in had:
            successors[before.name] = after
    for name, after in renamed_parameters(old, others).items():
        if name in keywords and after.default is None:
            successors.setdefault(name, after)
    return successors


def _compare_marks(
    functions: Pair[Function], old: Parameters, new: Parameters, successors: dict[str, Parameter]
) -> Iterator[Finding]:
    before, after = functions.old.deprecated_args, functions.new.deprecated_args
    had = {each.name for each in old}
    for each in new:
        subject = Subject("parameter deprecation", (each.name,))
        if each.name in after and each.name not in before:
            message = _deprecation_of(each, successors.get(each.name), is_new=each.name not in had)
            yield DEPRECATION_ADDED.finding(functions.path, message, subject)
        elif each.name in before and each.name not in after:
            message = f"parameter {each.name!r} is no longer deprecated"
            yield DETAIL_CHANGED.finding(functions.path, message, subject)


def _deprecation_of(parameter: Parameter, successor: Parameter | None, *, is_new: bool) -> str:
    if parameter.kind == "var_positional" and is_new:
        return "passing further arguments by position is now deprecated"
    instead = f" in favour of {successor.name!r}" if successor else ""
    return f"parameter {parameter.starred_name!r} is now deprecated{instead}"


def _under_old_names(
    old: Parameters, new: Parameters, successors: dict[str, Parameter]
) -> Parameters:
    """The two names are one parameter, whose default may have moved into the body."""
    replaced = {successors[each.name].name: each for each in old if each.name in successors}
    parameters = []
    for each in new:
        if before := replaced.get(each.name):
            is_stated = each.default not in (None, NONE) and before.default is not None
            default = each.default if is_stated else before.default
            parameters.append(dataclasses.replace(before, default=default))
        elif each.name not in successors:
            parameters.append(each)
    return parameters


def _with_old_defaults(old: Parameters, new: Parameters, deprecated: set[str]) -> Parameters:
    """A deprecated parameter's default only shows that it was not passed."""
    defaults = {each.name: each.default for each in old if each.name in deprecated}
    parameters = []
    for each in new:
        if each.default and defaults.get(each.name):
            each = dataclasses.replace(each, default=defaults[each.name])
        parameters.append(each)
    return parameters


def _with_old_places(old: Parameters, new: Parameters) -> Parameters:
    """`*args` hands the arguments after the named ones to the parameters that they used to fill."""
    keywords = {each.name: each for each in new if each.kind == "keyword_only"}
    moved = []
    for each in positional(old)[len(positional(new)) :]:
        if each.name not in keywords:
            break
        moved.append(dataclasses.replace(keywords[each.name], kind=each.kind))
    if not moved:
        return new
    names = {each.name for each in moved}
    rest = [each for each in new if each.kind in ("keyword_only", "var_keyword")]
    return [*positional(new), *moved, *(each for each in rest if each.name not in names)]
