"""How a call's arguments meet parameters, and which new parameter continues which old one."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apicompat.model.api import Parameter

Parameters = Sequence[Parameter]


class Call(NamedTuple):
    """Each argument is named for the parameter that it was meant for."""

    positional: tuple[str, ...]
    keywords: tuple[str, ...]

    def spelled(self, callee: str) -> str:
        """`callee` ends with the opening bracket, or with a first argument and its comma."""
        arguments = [*self.positional, *(f"{name}={name}" for name in self.keywords)]
        return (callee + ", ".join(arguments)).removesuffix(", ") + ")"


class Bound(NamedTuple):
    """Where each argument went, by position or keyword; or why the call fails."""

    fed: dict[int | str, Parameter]
    error: str | None = None
    missing: tuple[str, ...] = ()


def positional(parameters: Parameters) -> list[Parameter]:
    return [each for each in parameters if each.is_positional]


def variadic(parameters: Parameters, kind: str) -> Parameter | None:
    return next((each for each in parameters if each.kind == kind), None)


def bind(parameters: Parameters, count: int, keywords: Sequence[str]) -> Bound:
    slots = positional(parameters)
    named = {each.name: each for each in parameters if each.is_keyword}
    fed: dict[int | str, Parameter] = dict(enumerate(slots[:count]))
    filled = {each.name for each in slots[:count]}
    for index in range(len(slots), count):
        if (rest := variadic(parameters, "var_positional")) is None:
            return Bound(fed, f"it takes at most {len(slots)} positional arguments, not {count}")
        fed[index] = rest
    for name in keywords:
        if name in named and name in filled:
            return Bound(fed, f"{name!r} gets two values")
        if (parameter := named.get(name) or variadic(parameters, "var_keyword")) is None:
            return Bound(fed, f"it takes no keyword {name!r}")
        fed[name] = parameter
        filled.add(parameter.name)
    missing = tuple(
        p.name
        for p in parameters
        if p.default is None and not p.is_variadic and p.name not in filled
    )
    return Bound(fed, f"{missing[0]!r} is required" if missing else None, missing)


def smallest_call(parameters: Parameters, count: int | None = None, keyword: str = "") -> Call:
    """A valid call with `count` positional arguments, or this keyword, and nothing needless."""
    slots = positional(parameters)
    if count is None:
        required = [each.name for each in slots if each.default is None]
        count = required.index(keyword) if keyword in required else len(required)
    count = max(count, _fewest_positional(slots))
    given = tuple(each.name for each in slots[:count])
    rest = (p for p in parameters if p.is_keyword and p.name not in given)
    return Call(given, tuple(p.name for p in rest if p.default is None or p.name == keyword))


def _fewest_positional(slots: Parameters) -> int:
    return sum(each.kind == "positional_only" and each.default is None for each in slots)


def call_shapes(parameters: Parameters) -> Iterator[Call]:
    """Enough calls that a signature which binds them all binds every call by named parameters."""
    slots = positional(parameters)
    fewest = _fewest_positional(slots)
    usual = sum(each.default is None for each in slots)
    for count in (usual, *(each for each in range(fewest, len(slots) + 1) if each != usual)):
        yield smallest_call(parameters, count)
        given = {each.name for each in slots[:count]}
        for each in parameters:
            if each.is_keyword and each.default is not None and each.name not in given:
                yield smallest_call(parameters, count, each.name)


def pair(old: Parameters, new: Parameters) -> dict[str, Parameter]:
    """The new parameter that is each old one, by the old one's name."""
    old_names = {each.name for each in old if not each.is_variadic}
    named = {each.name: each for each in new if not each.is_variadic}
    pairs = {name: named[name] for name in old_names if name in named}
    for before, after in zip(positional(old), positional(new), strict=False):
        namesake = pairs.get(before.name)
        if before.kind == "positional_only" and after.name not in old_names:
            if namesake is None or not namesake.is_positional:
                pairs[before.name] = after
    for each in old:
        if each.is_variadic and (same_kind := variadic(new, each.kind)):
            pairs[each.name] = same_kind
    return pairs


def renames(old: Parameters, new: Parameters) -> dict[str, Parameter]:
    """Parameters that are gone, each with the one that plainly took its place."""
    pairs = pair(old, new)
    taken = {each.name for each in pairs.values()}
    places = list(zip(positional(old), positional(new), strict=False))
    gone = [each for each in old if each.kind == "keyword_only" and each.name not in pairs]
    come = [each for each in new if each.kind == "keyword_only" and each.name not in taken]
    if len(gone) == len(come) == 1:
        places.append((gone[0], come[0]))
    return {
        before.name: after
        for before, after in places
        if before.name not in pairs and after.name not in taken and _is_same_role(before, after)
    }


def _is_same_role(old: Parameter, new: Parameter) -> bool:
    if old.default != new.default:
        return False
    if are_similar(old.name, new.name) or (old.default is None and old.is_positional):
        return True
    # Flags and unset options all look alike, so one in another's place proves nothing.
    is_telling = old.default not in ("True", "False") and (
        old.is_positional or old.default != "None"
    )
    return is_telling and old.annotation == new.annotation


def are_similar(one: str, other: str) -> bool:
    one, other = (name.lower().replace("_", "") for name in (one, other))
    contained = min(len(one), len(other)) > 2 and (one in other or other in one)
    return contained or difflib.SequenceMatcher(None, one, other).ratio() >= 0.7
