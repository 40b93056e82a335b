"""What is on its way out: objects that are deprecated or unstable, and deprecated parameters."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import ApiObject, Attribute, Class, Function, Member, Module, Parameter
from apicompat.model.findings import COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.paths import name_of
from apicompat.model.values import NONE
from apicompat.resolve.binding import Parameters, positional, renamed_parameters, variadic
from apicompat.resolve.wording import shortened
from apicompat.rules.calls import PARAMETER_ABSORBED
from apicompat.rules.pair import DETAIL_CHANGED, Pair

DEPRECATION_ADDED = Rule("deprecation-added", COMPATIBLE, "It still works, and now warns.")
STABILITY_LOWERED = Rule(
    "stability-lowered",
    WARNING,
    "Something that users could rely on is now marked unstable, so later breaks of it will pass.",
    "Mark only new API as unstable.",
)


WAS_DEPRECATED = "it was deprecated"  # a note on a removal


def compare_deprecation(pair: Pair[ApiObject]) -> Iterator[Finding]:
    name = pair.path if isinstance(pair.old, Module) else name_of(pair.path)
    subject = Subject("deprecation", (name,))
    pair.claim("deprecated")
    if pair.new.deprecated and not pair.old.deprecated:
        yield DEPRECATION_ADDED.finding(pair.path, f"{name!r} is now deprecated", subject)
    elif pair.old.deprecated and not pair.new.deprecated:
        yield DETAIL_CHANGED.finding(pair.path, f"{name!r} is no longer deprecated", subject)


def compare_deprecated_access(pair: Pair[Attribute]) -> Iterator[Finding]:
    """Where the whole property is deprecated, or the access has gone, another finding says so."""
    old, new = pair.old, pair.new
    pair.excuse_change("deprecated_setter", "only one version's setter is deprecated")
    pair.excuse_change("deprecated_deleter", "only one version's deleter is deprecated")
    for kind, verb, before, after in (
        ("assignment", "assigning", old.deprecated_setter, new.deprecated_setter),
        ("deletion", "deleting", old.deprecated_deleter, new.deprecated_deleter),
    ):
        if after and not before and not new.deprecated:
            subject = Subject(f"deprecated {kind}", (old.name,))
            message = f"{verb} {old.name!r} is now deprecated"
            yield DEPRECATION_ADDED.finding(pair.path, message, subject)


def compare_deprecated_overloads(pair: Pair[Function]) -> Iterator[Finding]:
    before = {str(each) for each in pair.old.overloads if each.deprecated}
    after = [str(each) for each in pair.new.overloads if each.deprecated]
    if before != set(after):
        pair.excuse("other overloads are deprecated")
    for text in after:
        if text not in before and not pair.new.deprecated:
            message = f"the overload {shortened(text, 160)} is now deprecated"
            yield DEPRECATION_ADDED.finding(
                pair.path, message, Subject("deprecated overload", new=text)
            )


def compare_stability(pair: Pair[Class | Member]) -> Iterator[Finding]:
    name = name_of(pair.path)
    subject = Subject("stability", (name,))
    pair.claim("unstable")
    if pair.new.unstable and not pair.old.unstable:
        yield STABILITY_LOWERED.finding(pair.path, f"{name!r} is now marked unstable", subject)
    elif pair.old.unstable and not pair.new.unstable:
        yield DETAIL_CHANGED.finding(pair.path, f"{name!r} is no longer marked unstable", subject)


def compare_privacy(pair: Pair[Module]) -> Iterator[Finding]:
    pair.claim("says_private")
    subject = Subject("privacy", (pair.path,))
    if pair.new.says_private and not pair.old.says_private:
        yield STABILITY_LOWERED.finding(pair.path, "its docstring now calls it private", subject)
    elif pair.old.says_private and not pair.new.says_private:
        yield DETAIL_CHANGED.finding(pair.path, "its docstring no longer calls it private", subject)


def retire_parameters(
    functions: Pair[Function], old: Parameters, new: Parameters
) -> tuple[list[Finding], Parameters]:
    """The findings about those that are deprecated or only a second name of another.

    `old` and `new` are what callers fill. With the findings comes `new`, as old calls meet it.
    """
    deprecated = set(functions.new.deprecated_args)
    served = {each.name for each in functions.new.forwarded or ()}
    if not (deprecated or served or functions.old.deprecated_args):
        return [], new
    successors = _successors(old, new, deprecated | served)
    findings = list(_compare_deprecated_args(functions, old, new, successors))
    for name, successor in successors.items():
        if name not in deprecated:
            message = f"{successor.name!r} took the place of {name!r}, which is still a keyword"
            subject = Subject("second name", (name,), new=successor.name)
            findings.append(PARAMETER_ABSORBED.finding(functions.path, message, subject))
    met = _with_old_defaults(old, new, deprecated)
    if list(met) != list(new):
        functions.excuse("a deprecated parameter has another default")
    new = _under_old_names(old, met, successors)
    if (args := variadic(new, "var_positional")) and not variadic(old, "var_positional"):
        if args.name in deprecated or args.name in served:
            new = _with_old_places(old, new)
    return findings, new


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


def _compare_deprecated_args(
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
