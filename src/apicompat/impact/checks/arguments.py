"""What a change of signature does to one call's arguments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from apicompat.impact import rules
from apicompat.impact.library.rebinding import ArgumentKey, Rebinding
from apicompat.model.api import Parameter
from apicompat.model.findings import Finding, Subject
from apicompat.model.values import NONE, UNKNOWN, Constant, Value
from apicompat.resolve.binding import positional, variadic
from apicompat.resolve.denoting import is_sentinel, same_value
from apicompat.resolve.versions import Versions
from apicompat.resolve.wording import quoted, rename_hint


def find_break(path: str, call: Rebinding) -> Finding | None:
    """What certainly breaks."""
    rejection = call.after.rejection
    if rejection is None:
        return _find_misdirection(path, call)
    if rejection == call.before.rejection:
        return None  # it never worked
    message = f"this call fails: {rejection.reason}{rename_hint(_new_keyword(call))}"
    return rules.CALL_REJECTED.finding(path, message, rejection.subject)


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
