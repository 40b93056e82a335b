"""Parameters: breaking exactly when an old call no longer binds, or feeds another parameter."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Parameter
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.paths import name_of
from apicompat.resolve import stdlib
from apicompat.resolve.binding import (
    Call,
    Parameters,
    SmallestCalls,
    bind,
    call_shapes,
    is_bare,
    kept_parameters,
    positional,
    renamed_parameters,
    variadic,
)
from apicompat.resolve.wording import quoted, rename_hint
from apicompat.rules.pair import Pair

PARAMETER_REMOVED = Rule(
    "parameter-removed",
    BREAKING,
    "A call that passes it fails, or gives its value to another parameter.",
    "Keep the parameter for a release, and warn when it is passed.",
)
PARAMETER_RENAMED = Rule(
    "parameter-renamed",
    BREAKING,
    "A call that passes it by keyword fails.",
    "Keep the old name as a keyword-only parameter that warns.",
)
PARAMETER_INSERTED = Rule(
    "parameter-inserted",
    BREAKING,
    "Positional arguments after it, those for `*args` too, now reach the wrong parameter.",
    "Add it after the others, or make it keyword-only.",
)
PARAMETER_MOVED = Rule(
    "parameter-moved",
    BREAKING,
    "Positional arguments now reach the wrong parameters, often without any error.",
    "Keep the order.",
)
PARAMETER_MADE_KEYWORD_ONLY = Rule(
    "parameter-made-keyword-only",
    BREAKING,
    "A call that passes it by position fails.",
    "Take it through `*args` for a release, and warn.",
)
PARAMETER_MADE_POSITIONAL_ONLY = Rule(
    "parameter-made-positional-only",
    BREAKING,
    "A call that passes it by keyword fails.",
    "Wait for a major release.",
)
PARAMETER_MADE_REQUIRED = Rule(
    "parameter-made-required",
    BREAKING,
    "A call that relied on the default fails.",
    "Default to a sentinel for a release, and warn when it is used.",
)
REQUIRED_PARAMETER_ADDED = Rule(
    "required-parameter-added",
    BREAKING,
    "Every existing call lacks it.",
    "Give it a default that keeps the old behaviour.",
)
VARIADIC_REMOVED = Rule(
    "variadic-removed",
    BREAKING,
    "A call that passes extra arguments to `*args` or `**kwargs` fails.",
    "Keep it for a release, and warn when it isn't empty.",
)
PARAMETER_ABSORBED = Rule(
    "parameter-absorbed",
    WARNING,
    "Calls still bind, but to `*args` or `**kwargs`, and the function may now ignore the value.",
    "Keep the parameter, or use `functools.wraps` if a decorator is hiding it.",
)
SIGNATURE_SPECIFIED = Rule(
    "signature-specified",
    WARNING,
    "A bare `(*args, **kwargs)` told nothing of which calls worked, so some may now fail.",
    "Make sure that the new signature takes all that the function really accepted.",
)
PARAMETER_ADDED = Rule("parameter-added", COMPATIBLE, "Existing calls don't pass it, and needn't.")
PARAMETER_RELAXED = Rule(
    "parameter-relaxed",
    COMPATIBLE,
    "It gained a default, can be passed in more ways, or changed a name that no call spells.",
)


def compare_calls(pair: Pair[Parameters]) -> Iterator[Finding]:
    """It judges the parameters' names, kinds and order, and which of them are required."""
    if is_bare(pair.old) and not is_bare([each for each in pair.new if not _is_option(each)]):
        if _is_called_by_python(pair) or _takes_the_standard_calls(pair):
            pair.excuse("it now spells out the arguments that such a method is given")
            return
        message = "(*args, **kwargs) became a real signature; calls outside it now fail"
        yield SIGNATURE_SPECIFIED.finding(pair.path, message, Subject("signature"))
        return
    calls = _Calls(pair)
    yield from calls.departures()
    yield from calls.order()
    yield from calls.restrictions()
    yield from calls.arrivals()
    yield from calls.relaxations()


def _is_option(parameter: Parameter) -> bool:
    return parameter.kind == "keyword_only" and parameter.default is not None


def _takes_the_standard_calls(pair: Pair[Parameters]) -> bool:
    """It overrides a method of the standard library, which shows what `*args` stood for."""
    cls = pair.setting.old_class
    for base in cls.bases if cls else ():
        standard = stdlib.positional_parameters(base, name_of(pair.path))
        if standard is not None:
            calls = call_shapes(standard)
            return all(bind(pair.new, len(call.positional), ()).error is None for call in calls)
    return False


def _is_called_by_python(pair: Pair[Parameters]) -> bool:
    """Python, and not the user, decides what such a method is called with."""
    name = name_of(pair.path)
    is_special = name.startswith("__") and name not in ("__call__", "__init_subclass__")
    return is_special and not pair.setting.is_constructor


def _about(*names: str) -> Subject:
    return Subject("parameter", names)


class _Calls:
    def __init__(self, pair: Pair[Parameters]) -> None:
        self.old = pair.old
        self.new = pair.new
        self.path = pair.path
        self.receiver = pair.setting.receiver
        self.old_calls = SmallestCalls(self.old)
        self.new_args = variadic(self.new, "var_positional")
        self.new_kwargs = variadic(self.new, "var_keyword")
        self.kept = kept_parameters(self.old, self.new)
        self.renamed = renamed_parameters(self.old, self.new)
        self.staying = [(each, self.kept[each.name]) for each in self.old if each.name in self.kept]
        self.old_place = {each.name: index for index, each in enumerate(positional(self.old))}
        self.new_place = {each.name: index for index, each in enumerate(positional(self.new))}
        # The new parameters that need no finding of their own.
        self.explained = {each.name for each in self.kept.values()}

    def example(self, call: Call) -> str:
        return call.spelled(self.path, self.receiver)

    def by_position(self, parameter: Parameter) -> str:
        return self.example(self.old_calls.make(self.old_place[parameter.name] + 1))

    def by_keyword(self, parameter: Parameter) -> str:
        return self.example(self.old_calls.make(keyword=parameter.name))

    def with_extras(self, count: int) -> str:
        call = self.old_calls.make(len(self.old_place))
        extras = (f"extra{index + 1}" for index in range(count))
        return self.example(Call((*call.positional, *extras), call.keywords))

    def with_extra_keyword(self) -> str:
        names = {each.name for each in (*self.old, *self.new)}
        extra = "extra"
        while extra in names:
            extra += "_"
        call = self.old_calls.make()
        return self.example(Call(call.positional, (*call.keywords, extra)))

    def departures(self) -> Iterator[Finding]:
        absorbed = []
        for each in self.old:
            if each.name in self.kept:
                continue
            if each.is_variadic:
                yield self.variadic_gone(each)
            elif example := self.failing_use_of(each):
                yield self.gone(each, example)
            else:
                absorbed.append(each.name)
        if absorbed:
            yield self.absorbed(absorbed)

    def absorbed(self, names: list[str]) -> Finding:
        if len(names) > 1 or is_bare(self.new):
            self.explained.update(each.name for each in self.new if each.is_variadic)
        what = f"parameter {names[0]!r} is"
        if len(names) > 1:
            what = f"parameters {quoted(names)} are"
        message = f"{what} gone; calls still bind, but can't tell whether they do what they did"
        return PARAMETER_ABSORBED.finding(self.path, message, _about(*names))

    def gone(self, parameter: Parameter, example: str) -> Finding:
        name = parameter.name
        if successor := self.renamed.get(name):
            self.explained.add(successor.name)
            message = f"parameter {name!r} is gone{rename_hint(successor.name)}"
            # By position it works; and a keyword that `**kwargs` swallows raises nothing.
            is_swallowed = successor.default is not None and self.new_kwargs
            failing = None if is_swallowed else self.by_keyword(parameter)
            return PARAMETER_RENAMED.finding(self.path, message, _about(name), failing)
        message = f"parameter {name!r} was removed"
        return PARAMETER_REMOVED.finding(self.path, message, _about(name), example)

    def failing_use_of(self, parameter: Parameter) -> str | None:
        """None if a variadic takes the argument, however it is passed."""
        if parameter.is_keyword and not self.new_kwargs:
            return self.by_keyword(parameter)
        if not parameter.is_positional:
            return None
        feeds_another = self.old_place[parameter.name] < len(self.new_place)
        if feeds_another or not self.new_args:
            return self.by_position(parameter)
        return None

    def variadic_gone(self, parameter: Parameter) -> Finding:
        if parameter.kind == "var_positional":
            example = self.with_extras(max(len(self.new_place) - len(self.old_place), 0) + 1)
        else:
            example = self.with_extra_keyword()
        name = parameter.starred_name
        subject = Subject("variadic", (name,))
        return VARIADIC_REMOVED.finding(self.path, f"{name} was removed", subject, example)

    def order(self) -> Iterator[Finding]:
        places = self.places_now()
        pushed = [each for each in places if places[each] > self.old_place[each.name]]
        rest = variadic(self.old, "var_positional")
        if list(places.values()) != sorted(places.values()):
            yield self.moved(places)
        elif pushed:
            yield self.pushed_back(pushed, places)
        elif rest and rest.name in self.kept and len(self.new_place) > len(self.old_place):
            inserted = list(self.new_place)[len(self.old_place) :]
            yield self.inserted(inserted, rest, self.with_extras(1))

    def places_now(self) -> dict[Parameter, int]:
        """Each old positional parameter that still is one, with its new place."""
        places = {}
        for before, after in self.staying:
            if before.is_positional and after.is_positional:
                places[before] = self.new_place[after.name]
        return places

    def moved(self, places: dict[Parameter, int]) -> Finding:
        shifted = [each for each in places if places[each] != self.old_place[each.name]]
        names = [each.name for each in sorted(shifted, key=places.__getitem__)]
        message = f"{quoted(names)} changed position, and now come in that order"
        example = self.by_position(shifted[0])
        return PARAMETER_MOVED.finding(self.path, message, _about(*names), example)

    def pushed_back(self, pushed: list[Parameter], places: dict[Parameter, int]) -> Finding:
        settled = {self.kept[each.name].name for each in places}
        settled.update(each.name for each in self.renamed.values())
        arrivals = [name for name in self.new_place if name not in settled]
        in_front = [name for name in arrivals if self.new_place[name] < places[pushed[-1]]]
        inserted = in_front or arrivals or [pushed[0].name]
        return self.inserted(inserted, pushed[0], self.by_position(pushed[0]))

    def inserted(self, names: list[str], before: Parameter, example: str) -> Finding:
        self.explained.update(names)
        place = before.starred_name if before.is_variadic else repr(before.name)
        if len(names) == 1:
            message = f"parameter {names[0]!r} was inserted before {place}"
        else:
            message = f"parameters {quoted(names)} were inserted before {place}"
        subject = Subject("parameter", tuple(names), old=before.starred_name)
        return PARAMETER_INSERTED.finding(self.path, message, subject, example)

    def restrictions(self) -> Iterator[Finding]:
        lost_place = [
            old for old, new in self.staying if old.is_positional and not new.is_positional
        ]
        if lost_place:
            example = self.by_position(lost_place[0])
            yield self.became(PARAMETER_MADE_KEYWORD_ONLY, "keyword-only", lost_place, example)
        lost_name = [old for old, new in self.staying if old.is_keyword and not new.is_keyword]
        if lost_name:
            example = self.by_keyword(lost_name[0])
            yield self.became(PARAMETER_MADE_POSITIONAL_ONLY, "positional-only", lost_name, example)
        for before, after in self.staying:
            if before.default is not None and after.default is None:
                message = f"parameter {before.name!r} lost its default"
                example = self.example(self.old_calls.make())
                yield PARAMETER_MADE_REQUIRED.finding(
                    self.path, message, _about(before.name), example
                )

    def became(self, rule: Rule, kind: str, parameters: Parameters, example: str) -> Finding:
        names = [each.name for each in parameters]
        return rule.finding(self.path, f"{quoted(names)} became {kind}", _about(*names), example)

    def arrivals(self) -> Iterator[Finding]:
        for each in self.new:
            if each.name not in self.explained:
                yield self.added(each)

    def added(self, parameter: Parameter) -> Finding:
        name = parameter.starred_name
        if parameter.is_variadic:
            subject = Subject("variadic", (name,))
            return PARAMETER_ADDED.finding(self.path, f"{name} was added", subject)
        if parameter.default is not None:
            message = f"optional parameter {name!r} was added"
            return PARAMETER_ADDED.finding(self.path, message, _about(name))
        message = f"required parameter {name!r} was added"
        example = self.example(self.old_calls.make())
        return REQUIRED_PARAMETER_ADDED.finding(self.path, message, _about(name), example)

    def relaxations(self) -> Iterator[Finding]:
        for before, after in self.staying:
            name = after.name
            if before.name != name:
                message = f"{before.name!r}, which no call names, is now {name!r}"
                subject = Subject("name", (before.name,), new=name)
                yield PARAMETER_RELAXED.finding(self.path, message, subject)
            if before.kind != "positional" and after.kind == "positional":
                message = f"{name!r} can now be passed by position or keyword"
                yield PARAMETER_RELAXED.finding(self.path, message, Subject("kind", (name,)))
            if before.default is None and after.default is not None:
                message = f"parameter {name!r} became optional"
                yield PARAMETER_RELAXED.finding(self.path, message, Subject("default", (name,)))
