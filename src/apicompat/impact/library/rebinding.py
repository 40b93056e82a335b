"""One call's arguments, bound to the old parameters and to the new."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from apicompat.model.api import Parameter
from apicompat.model.findings import Subject
from apicompat.resolve.binding import BoundCall, Parameters, bind, positional
from apicompat.resolve.pairing import are_similar, kept_parameters, renamed_parameters

ArgumentKey = int | str  # an argument's position, or its keyword

# What tells a British spelling from the American one.
_AMERICAN = {"our": "or", "ise": "ize", "isa": "iza", "yse": "yze", "tre": "ter", "grey": "gray"}


@dataclass(frozen=True)
class Arguments:
    """What a caller's call passes."""

    positional: int
    keywords: tuple[str, ...] = ()
    has_args: bool = False  # an unknown number more come by position
    has_kwargs: bool = False

    def may_fill(self, parameter: Parameter) -> bool:
        """Whether a starred argument could."""
        if self.has_args and parameter.is_positional:
            return True
        return self.has_kwargs and parameter.is_keyword


@dataclass(frozen=True)
class Rejection:
    """Why a call raises TypeError."""

    subject: Subject
    reason: str = field(compare=False)


@dataclass(frozen=True)
class Attempt:
    """What comes of passing the arguments to one signature."""

    fed: Mapping[ArgumentKey, Parameter]
    missing: tuple[str, ...] = ()  # required, and given by no argument but perhaps a starred one
    rejection: Rejection | None = None


@dataclass(frozen=True)
class Rebinding:
    arguments: Arguments
    old: Parameters
    new: Parameters
    before: Attempt
    after: Attempt
    # Each of these gives the new parameter for an old one's name.
    kept: Mapping[str, Parameter]
    certain: Mapping[str, Parameter]  # with the renames that are sure enough for a fix
    successors: Mapping[str, Parameter]  # with the likely renames too
    in_place_of: Mapping[str, Parameter]  # with the same position and default, but another name


def rebind(
    arguments: Arguments, old: Parameters, new: Parameters, renames: Mapping[str, str]
) -> Rebinding:
    """`renames` holds the new names of parameters that the configuration vouches for."""
    kept = kept_parameters(old, new)
    by_name = {each.name: each for each in new}
    vouched = {}
    for before, after in renames.items():
        if after in by_name and before not in kept:
            vouched[before] = by_name[after]
    likely, evident, in_place_of = {}, {}, {}
    for before, parameter in renamed_parameters(old, new).items():
        if _plain_spelling(before) == _plain_spelling(parameter.name):
            evident[before] = parameter
        elif parameter.default is None or are_similar(before, parameter.name):
            likely[before] = parameter
        elif before not in vouched:
            in_place_of[before] = parameter
    return Rebinding(
        arguments,
        old,
        new,
        before=attempt(arguments, old),
        after=attempt(arguments, new),
        kept=kept,
        certain=kept | evident | vouched,
        successors=kept | evident | likely | vouched,
        in_place_of=in_place_of,
    )


def _plain_spelling(name: str) -> str:
    """The same for `textColour` and `text_color`. Any other difference may be one of meaning."""
    name = name.lower().replace("_", "")
    for british, american in _AMERICAN.items():
        name = name.replace(british, american)
    return name


def attempt(arguments: Arguments, parameters: Parameters) -> Attempt:
    """A required parameter that a star could fill is no error."""
    bound = bind(parameters, arguments.positional, arguments.keywords)
    if bound.error and not bound.missing:
        rejection = Rejection(_surplus(arguments, parameters, bound), bound.error)
        return Attempt(bound.fed, rejection=rejection)
    for each in parameters:
        if each.name in bound.missing and not arguments.may_fill(each):
            subject = Subject("missing argument", (each.name,))
            rejection = Rejection(subject, f"{each.name!r} is required")
            return Attempt(bound.fed, bound.missing, rejection)
    return Attempt(bound.fed, bound.missing)


def _surplus(arguments: Arguments, parameters: Parameters, bound: BoundCall) -> Subject:
    """The first argument that found no parameter free to take it."""
    if all(index in bound.fed for index in range(arguments.positional)):
        named = {each.name for each in parameters if each.is_keyword}
        for index, keyword in enumerate(arguments.keywords):
            is_repeated = keyword in arguments.keywords[:index]
            if keyword in named and (is_repeated or keyword not in bound.fed):
                return Subject("repeated argument", (keyword,))
            if keyword not in bound.fed:
                return Subject("unknown keyword", (keyword,))
    most = len(positional(parameters))
    return Subject("positional arguments", old=str(arguments.positional), new=str(most))
