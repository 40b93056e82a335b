"""How a call's arguments meet parameters, and which new parameter continues which old one."""

from __future__ import annotations

import dataclasses
import difflib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apicompat.model.api import Function, Parameter, ParameterKind, Signature
from apicompat.model.findings import Subject
from apicompat.model.paths import name_of
from apicompat.model.values import FALSE, NONE, TRUE

Parameters = Sequence[Parameter]
_Test = Callable[[Parameter], bool]

METACLASS_CALL = "__class__.__call__"
CONSTRUCTORS = ("__init__", "__new__", METACLASS_CALL)
_DUNDERS_WITH_KEYWORDS = (*CONSTRUCTORS, "__call__", "__init_subclass__")
_EXIT_PARAMETERS = (Parameter("exc_type"), Parameter("exc"), Parameter("traceback"))


class Call(NamedTuple):
    """Each argument is named for the parameter that it was meant for."""

    positional: tuple[str, ...]
    keywords: tuple[str, ...]

    def spelled(self, callee: str, receiver: str | None = None) -> str:
        arguments = [*self.positional, *(f"{name}={name}" for name in self.keywords)]
        if receiver:
            arguments.insert(0, receiver)
        return f"{callee}({', '.join(arguments)})"


class BoundCall(NamedTuple):
    """Where each argument went, by position or keyword; or why the call fails."""

    fed: dict[int | str, Parameter]
    error: str | None = None
    rejection: Subject | None = None  # the same, as a finding's subject
    missing: tuple[str, ...] = ()  # required, and given by no argument but perhaps a starred one


def positional(parameters: Parameters) -> list[Parameter]:
    return [each for each in parameters if each.is_positional]


def variadic(parameters: Parameters, kind: ParameterKind) -> Parameter | None:
    return next((each for each in parameters if each.kind == kind), None)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is None and not parameter.is_variadic


def is_bare(parameters: Parameters) -> bool:
    """`(*args, **kwargs)`."""
    return [each.kind for each in parameters] == ["var_positional", "var_keyword"]


def receiver_of(function: Function, signature: Signature, *, is_method: bool) -> Parameter | None:
    """A method's `self` or `cls`."""
    if not is_method or function.method_kind == "static" or not signature.parameters:
        return None
    first = signature.parameters[0]
    return first if first.is_positional else None


def as_called(
    function: Function, signature: Signature, *, is_method: bool
) -> tuple[Parameter, ...]:
    """The parameters that a caller fills: no `self`, and no keywords for an operator."""
    parameters = signature.parameters
    if receiver_of(function, signature, is_method=is_method):
        parameters = parameters[1:]
    name = name_of(function.name)
    if name in ("__exit__", "__aexit__") and variadic(parameters, "var_positional"):
        named = positional(parameters)  # `with` passes three
        parameters = (*named, *_EXIT_PARAMETERS[len(named) :])
    if is_method and is_operator(name):
        return tuple(map(_without_keyword, parameters))
    return parameters


def is_operator(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and name not in _DUNDERS_WITH_KEYWORDS


def _without_keyword(parameter: Parameter) -> Parameter:
    if parameter.kind == "positional":
        return dataclasses.replace(parameter, kind="positional_only")
    return parameter


def bind(
    parameters: Parameters, count: int, keywords: Sequence[str], may_fill: _Test = lambda _: False
) -> BoundCall:
    """Try a call with `count` positional arguments and these keywords.

    `may_fill` says whether its starred arguments could give a parameter that it leaves out.
    """
    slots = positional(parameters)
    fed: dict[int | str, Parameter] = dict(enumerate(slots[:count]))
    for index in range(len(slots), count):
        rest = variadic(parameters, "var_positional")
        if rest is None:
            error = f"it takes at most {len(slots)} positional arguments, not {count}"
            subject = Subject("positional arguments", old=str(count), new=str(len(slots)))
            return BoundCall(fed, error, subject)
        fed[index] = rest
    return _bind_keywords(parameters, fed, keywords, may_fill)


def _bind_keywords(
    parameters: Parameters,
    fed: dict[int | str, Parameter],
    keywords: Sequence[str],
    may_fill: _Test,
) -> BoundCall:
    filled = {each.name for each in fed.values()}
    named = {each.name: each for each in parameters if each.is_keyword}
    for name in keywords:
        if name in named and name in filled:
            return BoundCall(
                fed, f"{name!r} gets two values", Subject("repeated argument", (name,))
            )
        parameter = named.get(name) or variadic(parameters, "var_keyword")
        if parameter is None:
            return BoundCall(
                fed, f"it takes no keyword {name!r}", Subject("unknown keyword", (name,))
            )
        fed[name] = parameter
        filled.add(parameter.name)
    unfilled = [each for each in parameters if each.name not in filled]
    missing = tuple(each.name for each in unfilled if is_required(each))
    for each in unfilled:
        if each.name in missing and not may_fill(each):
            subject = Subject("missing argument", (each.name,))
            return BoundCall(fed, f"{each.name!r} is required", subject, missing)
    return BoundCall(fed, missing=missing)


class SmallestCalls:
    """Valid calls with nothing needless in them. Each takes no longer to make than it is long."""

    def __init__(self, parameters: Parameters) -> None:
        slots = positional(parameters)
        self._slots = [each.name for each in slots]
        self._required_slots = [each.name for each in slots if each.default is None]
        keywords = [each for each in parameters if each.is_keyword]
        self._keyword_places = {each.name: index for index, each in enumerate(keywords)}
        self._required_keywords = [each.name for each in keywords if each.default is None]
        self.fewest_positional = sum(
            each.kind == "positional_only" and each.default is None for each in slots
        )

    def make(self, count: int | None = None, keyword: str = "") -> Call:
        """With `count` positional arguments, or this keyword."""
        if count is None:
            required = self._required_slots
            count = required.index(keyword) if keyword in required else len(required)
        given = self._slots[: max(count, self.fewest_positional)]
        wanted = set(self._required_keywords)
        if keyword in self._keyword_places:
            wanted.add(keyword)
        keywords = sorted(wanted.difference(given), key=self._keyword_places.__getitem__)
        return Call(tuple(given), tuple(keywords))


def smallest_call(parameters: Parameters) -> Call:
    return SmallestCalls(parameters).make()


def call_shapes(parameters: Parameters) -> Iterator[Call]:
    """Enough calls that a signature which binds them all binds every call by named parameters."""
    calls = SmallestCalls(parameters)
    slots = positional(parameters)
    usual = sum(each.default is None for each in slots)
    counts = range(calls.fewest_positional, len(slots) + 1)
    optional = [each.name for each in parameters if each.is_keyword and each.default is not None]
    for count in dict.fromkeys([usual, *counts]):  # the usual call makes the best example
        yield calls.make(count)
        given = {each.name for each in slots[:count]}
        keywords = [name for name in optional if name not in given]
        if count not in (usual, counts[0], counts[-1]):
            # Between those, only the keyword that one more positional argument would clash with.
            keywords = [name for name in keywords if name == slots[count].name]
        for name in keywords:
            yield calls.make(count, name)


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
