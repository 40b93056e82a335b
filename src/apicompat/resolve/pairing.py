"""Which new parameter continues which old one."""

from __future__ import annotations

import difflib

from apicompat.model.api import Parameter
from apicompat.model.values import FALSE, NONE, TRUE
from apicompat.resolve.binding import Parameters, positional, variadic


def kept_parameters(old: Parameters, new: Parameters) -> dict[str, Parameter]:
    """The new parameter that is each old one, by the old one's name."""
    old_names = {each.name for each in old if not each.is_variadic}
    kept = {each.name: each for each in new if each.name in old_names and not each.is_variadic}
    kept |= _kept_by_place(old, new, old_names, kept)
    for each in old:
        if each.is_variadic and (same_kind := variadic(new, each.kind)):
            kept[each.name] = same_kind
    return kept


def _kept_by_place(
    old: Parameters, new: Parameters, old_names: set[str], namesakes: dict[str, Parameter]
) -> dict[str, Parameter]:
    """No call names a positional-only parameter, so whatever new one is in its place is it."""
    kept = {}
    for before, after in zip(positional(old), positional(new), strict=False):
        if before.kind == "positional_only" and after.name not in old_names:
            namesake = namesakes.get(before.name)
            if namesake is None or not namesake.is_positional:
                kept[before.name] = after
    return kept


def renamed_parameters(old: Parameters, new: Parameters) -> dict[str, Parameter]:
    """Parameters that are gone, each with the one that plainly took its place."""
    kept = kept_parameters(old, new)
    taken = {each.name for each in kept.values()}
    places = list(zip(positional(old), positional(new), strict=False))
    gone = _other_keyword_only(old, set(kept))
    come = _other_keyword_only(new, taken)
    if len(gone) == len(come) == 1:
        places.append((gone[0], come[0]))
    return {
        before.name: after
        for before, after in places
        if before.name not in kept and after.name not in taken and _is_same_role(before, after)
    }


def _other_keyword_only(parameters: Parameters, names: set[str]) -> list[Parameter]:
    return [each for each in parameters if each.kind == "keyword_only" and each.name not in names]


def _is_same_role(old: Parameter, new: Parameter) -> bool:
    if old.default != new.default:
        return False
    if are_similar(old.name, new.name):
        return True
    if old.default is None and old.is_positional:
        return True
    # Flags and unset options all look alike, so one in another's place proves nothing.
    if old.default in (TRUE, FALSE) or (old.default == NONE and not old.is_positional):
        return False
    return old.annotation == new.annotation


def are_similar(one: str, other: str) -> bool:
    one = one.lower().replace("_", "")
    other = other.lower().replace("_", "")
    if min(len(one), len(other)) > 2 and (one in other or other in one):
        return True
    return difflib.SequenceMatcher(None, one, other).ratio() >= 0.7
