"""A fallback for an import is not API: the name stands for what is imported."""

from __future__ import annotations

from collections.abc import Callable

from ..model.conditions import any_of
from ..model.hosts import hosts_of
from .guards import LASTING_MODULES, UNTOLD, Choice
from .stand_ins import is_stand_in


def without_fallbacks(choices: list[Choice], owns: Callable[[str], bool]) -> list[Choice]:
    if len(choices) < 2:
        return choices
    foreign = [each for each in choices if is_foreign(each, owns)]
    if foreign and _are_interchangeable(choices, foreign):
        standard = [each for each in foreign if is_standard(each)]
        return [Choice(any_of(each.when for each in choices), (standard or foreign)[0].origin)]
    first, *others = choices
    if first.when.is_about_hosts or _is_beside(first, others[0]):
        return choices
    return [first, *(each for each in others if not _is_stand_in(each))]


def is_foreign(choice: Choice, owns: Callable[[str], bool]) -> bool:
    origin = choice.origin
    return origin is not UNTOLD and origin.definition is None and not owns(origin.dotted)


def _are_interchangeable(choices: list[Choice], foreign: list[Choice]) -> bool:
    """Not if platforms differ, nor if the package would rather use something of its own."""
    for choice in foreign:
        for test in choice.when.tests:
            if (hosts := hosts_of(test.text)) and hosts.dimension == "platform":
                return False
    first = choices[0]
    return first in foreign or first.when.is_about_hosts or _is_stand_in(first)


def is_standard(choice: Choice) -> bool:
    return choice.origin.dotted.partition(".")[0] in LASTING_MODULES


def _is_beside(one: Choice, other: Choice) -> bool:
    """Defined in one file, so that neither stands for an import."""
    files = [each.origin.definition and each.origin.definition.file for each in (one, other)]
    return files[0] is files[1]


def _is_stand_in(choice: Choice) -> bool:
    definition = choice.origin.definition
    if definition is None or not definition.binding.nesting.is_conditional:
        return False
    return is_stand_in(definition.file, definition.binding)
