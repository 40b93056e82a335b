"""Annotations, judged by direction."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from apicompat.model.findings import COMPATIBLE, WARNING, Rule
from apicompat.resolve.subtyping import Answer, Subtyping, Type
from apicompat.rules.rule import Change

PARAMETER_TYPE_NARROWED = Rule(
    "parameter-type-narrowed",
    WARNING,
    "A type checker now rejects some arguments that it used to accept.",
    "Keep accepting the old types, and convert them inside the function.",
)
RETURN_TYPE_WIDENED = Rule(
    "return-type-widened",
    WARNING,
    "Callers may now get a result that their code doesn't handle, such as None.",
    "Add an overload or a second function for the new kind of result.",
)
ATTRIBUTE_TYPE_CHANGED = Rule(
    "attribute-type-changed",
    WARNING,
    "Code that reads or fills the attribute may no longer pass a type checker.",
    "Put the new kind of value under a new name.",
)
TYPE_ALIAS_CHANGED = Rule(
    "type-alias-changed",
    WARNING,
    "Every annotation that uses the alias or type variable changes with it.",
    "Define a second alias for the new meaning.",
)
TYPE_UNDECIDED = Rule(
    "type-undecided",
    WARNING,
    "The type changed, and whether one fits the other depends on a class that apicompat can't see.",
    "Check by hand that parameters only widen and results only narrow.",
)
TYPE_RELAXED = Rule(
    "type-relaxed",
    COMPATIBLE,
    "A parameter takes more, a result promises more, or an annotation was added or dropped.",
)

_CLASS_VARIABLE = re.compile(r"(?<![\w.])T\d+\b")


class Typing(NamedTuple):
    """Judges the types of one member, whose variables have these bounds."""

    subtyping: Subtyping
    old_variables: Mapping[str, Type]
    new_variables: Mapping[str, Type]

    def accepts(self, old: str | None, new: str | None) -> Answer:
        """Whether the new type takes every value of the old."""
        if old is None or new is None:
            return True
        return None if _swaps_variables(old, new) else self.subtyping.fits(*self._both(old, new))

    def promises(self, old: str | None, new: str | None) -> Answer:
        """Whether every value of the new type is one of the old."""
        if old is None or new is None or self.subtyping.versions.same(old, new):
            return True
        before, after = self._both(old, new)
        return None if _swaps_variables(old, new) else self.subtyping.fits(after, before)

    def _both(self, old: str, new: str) -> tuple[Type, Type]:
        before = self.subtyping.old(old, self.old_variables)
        return before, self.subtyping.new(new, self.new_variables)

    def parameter(self, name: str, old: str | None, new: str | None) -> Iterator[Change]:
        subject, about = f"the type of {name!r}", ("type", name)
        if not self.subtyping.versions.same(old, new):
            yield verdict(self.accepts(old, new), PARAMETER_TYPE_NARROWED, subject, old, new, about)
        elif old and any(
            _bound_changed(self, variable) for variable in self.old_variables if variable in old
        ):
            if self.accepts(old, new) is False:
                message = f"the bound of the type variable in {name!r} was narrowed"
                yield Change(PARAMETER_TYPE_NARROWED, message, about=about)

    def result(self, old: str | None, new: str | None) -> Iterator[Change]:
        if not self.subtyping.versions.same(old, new):
            yield verdict(self.promises(old, new), RETURN_TYPE_WIDENED, "the return type", old, new)


def _swaps_variables(old: str, new: str) -> bool:
    """One of the class's type variables stands where another did."""
    return old != new and _CLASS_VARIABLE.sub("T", old) == _CLASS_VARIABLE.sub("T", new)


def _bound_changed(typing: Typing, variable: str) -> bool:
    return variable[0] == "U" and typing.old_variables[variable] != typing.new_variables.get(
        variable
    )


def verdict(
    fits: Answer,
    rule: Rule,
    subject: str,
    old: str | None,
    new: str | None,
    about: tuple[str, str] | None = None,
) -> Change:
    if old is None:
        message = f"{subject} is now declared as {new}"
    elif new is None:
        message = f"{subject} is no longer declared"
    else:
        message = f"{subject} changed from {old} to {new}"
    if fits is None:
        return Change(
            TYPE_UNDECIDED, f"{message}; can't tell whether callers are affected", about=about
        )
    return Change(TYPE_RELAXED if fits else rule, message, about=about)
