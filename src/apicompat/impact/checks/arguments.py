"""One call's arguments, bound to the old parameters and to the new: what breaks, and the fix."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from apicompat.impact import rules
from apicompat.impact.fixes import BY_POSITION, ArgumentKey, Respelling
from apicompat.model.api import Parameter
from apicompat.model.findings import Finding, Subject
from apicompat.model.values import NONE, UNKNOWN, Constant, Value
from apicompat.resolve.binding import (
    BoundCall,
    Parameters,
    are_similar,
    bind,
    kept_parameters,
    positional,
    renamed_parameters,
    variadic,
)
from apicompat.resolve.values import is_sentinel, same_value
from apicompat.resolve.versions import Versions
from apicompat.resolve.wording import quoted, rename_hint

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

    def bound_to(self, parameters: Parameters) -> BoundCall:
        return bind(parameters, self.positional, self.keywords, self.may_fill)


@dataclass(frozen=True)
class Rebinding:
    arguments: Arguments
    old: Parameters
    new: Parameters
    before: BoundCall
    after: BoundCall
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
        before=arguments.bound_to(old),
        after=arguments.bound_to(new),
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


# Breaks


def find_break(path: str, call: Rebinding) -> Finding | None:
    """What certainly breaks."""
    rejection = call.after.rejection
    if rejection is None:
        return _find_misdirection(path, call)
    if rejection == call.before.rejection:
        return None  # it never worked
    message = f"this call fails: {call.after.error}{rename_hint(_new_keyword(call))}"
    return rules.CALL_REJECTED.finding(path, message, rejection)


def _new_keyword(call: Rebinding) -> str | None:
    """The new name of the first keyword that no longer arrives, if it has one."""
    for keyword in call.arguments.keywords:
        if keyword not in call.after.fed and keyword in call.successors:
            name = call.successors[keyword].name
            return None if name == keyword else name
    return None


def _find_misdirection(path: str, call: Rebinding) -> Finding | None:
    if call.before.rejection:
        return None
    for key, meant in call.before.fed.items():
        fed = call.after.fed[key]
        if _is_misdirected(call, key, meant, fed):
            message = f"the argument for {_label(meant)} now goes to {_label(fed)}"
            subject = Subject("argument", old=meant.starred_name, new=fed.starred_name)
            return rules.CALL_MISDIRECTED.finding(path, message, subject)
    return None


def _is_misdirected(call: Rebinding, key: ArgumentKey, meant: Parameter, fed: Parameter) -> bool:
    successor = call.successors.get(meant.name)
    if meant.is_variadic:
        is_pushed = isinstance(key, int) and successor is not None and not fed.is_variadic
        return is_pushed and not _only_gets_a_name(call, fed)
    if successor is None:
        return not fed.is_variadic and fed is not call.in_place_of.get(meant.name)
    return fed is not successor


def _only_gets_a_name(call: Rebinding, fed: Parameter) -> bool:
    """As when `Table(*args)` becomes `Table(name, *args)`. An option put in front is no such."""
    if isinstance(fed.default, Constant) and fed.default != NONE:
        return False
    return not positional(call.old) or not fed.is_keyword or fed.name.startswith("__")


# Doubts


def find_doubts(versions: Versions, path: str, call: Rebinding) -> Iterator[Finding]:
    """The warnings about a call that has no certain break."""
    if call.before.rejection or call.after.rejection:
        return
    yield from _swallowed_arguments(path, call)
    yield from _arguments_for_another_name(path, call)
    yield from _starred_arguments(path, call)
    yield from _changed_defaults(versions, path, call)


def _swallowed_arguments(path: str, call: Rebinding) -> Iterator[Finding]:
    for key, meant in call.before.fed.items():
        fed = call.after.fed[key]
        if fed.is_variadic and not meant.is_variadic:
            message = (
                f"parameter {meant.name!r} is gone; can't tell what {_label(fed)} does with its "
                "argument"
            )
            subject = Subject("parameter", (meant.name,), new=fed.starred_name)
            yield rules.USE_UNDECIDED.finding(path, message, subject)


def _arguments_for_another_name(path: str, call: Rebinding) -> Iterator[Finding]:
    for key, meant in call.before.fed.items():
        fed = call.after.fed[key]
        if fed is call.in_place_of.get(meant.name):
            message = (
                f"the argument for {meant.name!r} now goes to {fed.name!r}; can't tell whether "
                "that is a new name for the same thing"
            )
            subject = Subject("argument", old=meant.name, new=fed.name)
            yield rules.USE_UNDECIDED.finding(path, message, subject)


def _starred_arguments(path: str, call: Rebinding) -> Iterator[Finding]:
    """About the parameters whose change matters if, or unless, a star fills them."""
    stars = []
    at_risk = _newly_missing(call)
    if call.arguments.has_args:
        stars.append("*args")
        at_risk += _moved_positions(call)
    if call.arguments.has_kwargs:
        stars.append("**kwargs")
        at_risk += _lost_keywords(call)
    at_risk += _lost_variadics(call)
    names = tuple(dict.fromkeys(at_risk))
    if names:
        message = (
            f"can't tell whether this call breaks: it depends on whether its {' or '.join(stars)} "
            f"gives {quoted(names)}"
        )
        yield rules.USE_UNDECIDED.finding(path, message, Subject(" or ".join(stars), names))


def _newly_missing(call: Rebinding) -> list[str]:
    missing_before = {call.successors.get(name) for name in call.before.missing}
    missing = [each for each in call.new if each.name in call.after.missing]
    return [each.name for each in missing if each not in missing_before]


def _moved_positions(call: Rebinding) -> Iterator[str]:
    left_out = _left_out(call)
    places = dict(enumerate(positional(call.new)))
    for index, parameter in enumerate(positional(call.old)):
        successor = call.successors.get(parameter.name)
        is_in_place = successor is not None and places.get(index) is successor
        if parameter in left_out and not is_in_place:
            yield parameter.name


def _lost_keywords(call: Rebinding) -> Iterator[str]:
    for parameter in _left_out(call):
        kept = call.kept.get(parameter.name)
        if parameter.is_keyword and not (kept and kept.is_keyword):
            yield parameter.name


def _lost_variadics(call: Rebinding) -> Iterator[str]:
    keywords = variadic(call.old, "var_keyword")
    if call.arguments.has_kwargs and keywords and keywords.name not in call.kept:
        yield keywords.starred_name
    rest = variadic(call.old, "var_positional")
    if call.arguments.has_args and rest:
        named = len(positional(call.old))
        has_shifted = named > 0 and len(positional(call.new)) != named
        if has_shifted or rest.name not in call.kept:
            yield rest.starred_name


def _changed_defaults(versions: Versions, path: str, call: Rebinding) -> Iterator[Finding]:
    """One finding for the call, however many of them it leaves out."""
    names_by_change: dict[tuple[Value, Value], list[str]] = {}
    for old in _left_out(call):
        new = call.successors.get(old.name)
        if new is None or new.default is None or old.default is None:
            continue
        if new not in call.after.fed.values():
            if not _is_the_same(versions, old.default, new.default):
                names_by_change.setdefault((old.default, new.default), []).append(old.name)
    if names_by_change:
        yield _reliance(path, call, names_by_change)


def _reliance(
    path: str, call: Rebinding, names_by_change: Mapping[tuple[Value, Value], list[str]]
) -> Finding:
    is_starred = call.arguments.has_args or call.arguments.has_kwargs
    verb = "may rely" if is_starred else "relies"
    changes = []
    all_names = []
    for (old, new), names in names_by_change.items():
        changes.append(f"{quoted(names)}, which changed from {old} to {new}")
        all_names += names
    message = f"this call {verb} on the default of {'; and of '.join(changes)}"
    old, new = next(iter(names_by_change))
    subject = Subject("default", tuple(all_names), str(old), str(new))
    return rules.DEFAULT_RELIED_ON.finding(path, message, subject)


def _is_the_same(versions: Versions, old: Value, new: Value) -> bool:
    """As far as can be told. A marker only says that no argument was passed."""
    if UNKNOWN in (old, new) or is_sentinel(new) or (is_sentinel(old) and new == NONE):
        return True
    return versions.same(old, new) or same_value(versions, old, new)


def _left_out(call: Rebinding) -> list[Parameter]:
    """The old parameters for which the call writes no argument."""
    given = {each.name for each in call.before.fed.values()}
    return [each for each in call.old if each.name not in given]


def _label(parameter: Parameter) -> str:
    if parameter.is_variadic:
        return parameter.starred_name
    return repr(parameter.name)


# Writing the arguments, in their order, so that each reaches its parameter again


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
    if respelled.bound_to(call.new).rejection:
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
