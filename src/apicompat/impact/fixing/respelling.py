"""How to write a call's arguments, in their order, so that each reaches its parameter again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from apicompat.impact.library.rebinding import ArgumentKey, Rebinding, attempt
from apicompat.model.api import Parameter
from apicompat.resolve.binding import Parameters, positional, variadic

Respelling = Mapping[ArgumentKey, str]  # the new keyword of each argument that needs one

BY_POSITION = ""  # in place of a keyword


def respell(call: Rebinding) -> Respelling:
    """Empty unless there is a way, and it is certain."""
    if call.before.rejection:
        return {}
    count = 0
    keywords: list[str] = []
    changes = {}
    for key in call.before.fed:
        keyword = _keyword_for(call, key, count, follows_keyword=bool(keywords))
        if keyword is None:
            return {}
        if keyword == BY_POSITION:
            count += 1
        else:
            keywords.append(keyword)
        if keyword != _written_keyword(key):
            changes[key] = keyword
    if call.arguments.has_args and BY_POSITION in changes.values():
        return {}  # how many arguments come before it is unknown
    respelled = replace(call.arguments, positional=count, keywords=tuple(keywords))
    if attempt(respelled, call.new).rejection:
        return {}
    return changes


def _written_keyword(key: ArgumentKey) -> str:
    if isinstance(key, str):
        return key
    return BY_POSITION


def _keyword_for(
    call: Rebinding, key: ArgumentKey, position: int, *, follows_keyword: bool
) -> str | None:
    """How to pass one argument, when `position` others go by position. None if nothing is safe."""
    meant = call.before.fed[key]
    is_in_place = not follows_keyword and _is_in_place(call, meant, position)
    if isinstance(key, int):
        if is_in_place:
            return BY_POSITION
        if call.arguments.has_args:
            return None
    elif meant.is_variadic:
        return key
    return _new_spelling(call, meant, position, is_in_place)


def _new_spelling(
    call: Rebinding, meant: Parameter, position: int, is_in_place: bool
) -> str | None:
    successor = call.certain.get(meant.name)
    if successor is None:
        return None
    if successor.is_keyword:
        return successor.name
    if is_in_place and _taker(call.old, position) is meant:
        return BY_POSITION
    return None


def _is_in_place(call: Rebinding, meant: Parameter, position: int) -> bool:
    """Whether an argument at this position reaches the successor of its parameter."""
    taker = _taker(call.new, position)
    return taker is not None and taker is call.successors.get(meant.name)


def _taker(parameters: Parameters, position: int) -> Parameter | None:
    places = positional(parameters)
    if position < len(places):
        return places[position]
    return variadic(parameters, "var_positional")
