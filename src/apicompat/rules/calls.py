"""Parameters: breaking exactly when an old call no longer binds, or feeds another parameter."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Parameter
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.resolve.binding import (
    Call,
    Parameters,
    pair,
    positional,
    renames,
    smallest_call,
    variadic,
)
from apicompat.resolve.view import is_bare
from apicompat.rules.rule import RENAME_HINT, Change, quoted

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
DEFAULT_CHANGED = Rule(
    "default-changed",
    WARNING,
    "Calls that leave the argument out still run, and do something else.",
    "Default to a sentinel for a release, and warn that the value will change.",
)
PARAMETER_ADDED = Rule("parameter-added", COMPATIBLE, "Existing calls don't pass it, and needn't.")
PARAMETER_RELAXED = Rule(
    "parameter-relaxed",
    COMPATIBLE,
    "It gained a default, can be passed in more ways, or changed a name that no call spells.",
)


def compare_calls(old: Parameters, new: Parameters, callee: str) -> Iterator[Change]:
    if is_bare(tuple(old)) and not is_bare(tuple(new)):
        yield Change(
            SIGNATURE_SPECIFIED,
            "(*args, **kwargs) became a real signature; calls outside it now fail",
        )
    else:
        yield from _Calls(old, new, callee).changes()


def changed_default(old: Parameter, new: str | None) -> Change:
    message = f"the default of {old.name!r} changed from {old.default} to {shown_default(new)}"
    return Change(DEFAULT_CHANGED, message)


def shown_default(default: str | None) -> str | None:
    return "one that the source doesn't show" if default == "..." else default


class _Calls:
    def __init__(self, old: Parameters, new: Parameters, callee: str) -> None:
        self.old, self.new, self.callee = old, new, callee
        self.pairs, self.renamed = pair(old, new), renames(old, new)
        self.kept = [(each, self.pairs[each.name]) for each in old if each.name in self.pairs]
        self.old_place = {each.name: index for index, each in enumerate(positional(old))}
        self.new_place = {each.name: index for index, each in enumerate(positional(new))}
        self.told = {each.name for each in self.pairs.values()}  # new ones that need no finding

    def changes(self) -> Iterator[Change]:
        for each in self.old:
            if each.name not in self.pairs:
                yield self.variadic_gone(each) if each.is_variadic else self.gone(each)
        yield from self.order()
        yield from self.restrictions()
        for each in self.new:
            if each.name not in self.told:
                yield self.added(each)
        yield from self.relaxations()

    def by_position(self, parameter: Parameter) -> str:
        return smallest_call(self.old, self.old_place[parameter.name] + 1).spelled(self.callee)

    def by_keyword(self, parameter: Parameter) -> str:
        return smallest_call(self.old, keyword=parameter.name).spelled(self.callee)

    def with_extras(self, count: int) -> str:
        call = smallest_call(self.old, len(self.old_place))
        extras = (f"extra{index + 1}" for index in range(count))
        return Call((*call.positional, *extras), call.keywords).spelled(self.callee)

    def gone(self, parameter: Parameter) -> Change:
        name, place = parameter.name, self.old_place.get(parameter.name)
        about = ("presence", name)
        if parameter.is_keyword and not variadic(self.new, "var_keyword"):
            example = self.by_keyword(parameter)
        elif place is not None and (
            place < len(self.new_place) or not variadic(self.new, "var_positional")
        ):
            example = self.by_position(parameter)
        else:
            return Change(
                PARAMETER_ABSORBED,
                f"parameter {name!r} is gone; a variadic now takes it",
                about=about,
            )
        if successor := self.renamed.get(name):
            self.told.add(successor.name)
            message = f"parameter {name!r} is gone{RENAME_HINT}{successor.name!r}?"
            return Change(PARAMETER_RENAMED, message, example, about)
        return Change(PARAMETER_REMOVED, f"parameter {name!r} was removed", example, about)

    def variadic_gone(self, parameter: Parameter) -> Change:
        if parameter.kind == "var_positional":
            example = self.with_extras(max(len(self.new_place) - len(self.old_place), 0) + 1)
            return Change(VARIADIC_REMOVED, f"*{parameter.name} was removed", example)
        extra, names = "extra", {each.name for each in (*self.old, *self.new)}
        while extra in names:
            extra += "_"
        call = smallest_call(self.old)
        example = call._replace(keywords=(*call.keywords, extra)).spelled(self.callee)
        return Change(VARIADIC_REMOVED, f"**{parameter.name} was removed", example)

    def order(self) -> Iterator[Change]:
        staying = [(a, b) for a, b in self.kept if a.is_positional and b.is_positional]
        shifted = [(a, b) for a, b in staying if self.old_place[a.name] != self.new_place[b.name]]
        places = [self.new_place[after.name] for _, after in staying]
        settled = {after.name for _, after in staying} | {
            each.name for each in self.renamed.values()
        }
        arrivals = [name for name in self.new_place if name not in settled]
        pushed = [(a, b) for a, b in shifted if self.old_place[a.name] < self.new_place[b.name]]
        if places != sorted(places):
            names = [
                before.name
                for before, _ in sorted(shifted, key=lambda each: self.new_place[each[1].name])
            ]
            yield Change(
                PARAMETER_MOVED,
                f"{quoted(names)} changed position, and now come in that order",
                self.by_position(shifted[0][0]),
            )
        elif pushed:
            before, _ = pushed[0]
            inserted = [
                n for n in arrivals if self.new_place[n] < self.new_place[pushed[-1][1].name]
            ]
            yield self.inserted(
                inserted or arrivals or [before.name], repr(before.name), self.by_position(before)
            )
        elif (rest := variadic(self.old, "var_positional")) and rest.name in self.pairs:
            if inserted := list(self.new_place)[len(self.old_place) :]:
                yield self.inserted(inserted, f"*{rest.name}", self.with_extras(1))

    def inserted(self, names: list[str], before: str, example: str) -> Change:
        self.told.update(names)
        subject = (
            f"parameter {names[0]!r} was" if len(names) == 1 else f"parameters {quoted(names)} were"
        )
        return Change(
            PARAMETER_INSERTED,
            f"{subject} inserted before {before}",
            example,
            ("presence", names[0]),
        )

    def restrictions(self) -> Iterator[Change]:
        for rule, kind, example, changed in (
            (
                PARAMETER_MADE_KEYWORD_ONLY,
                "keyword-only",
                self.by_position,
                [a for a, b in self.kept if a.is_positional and not b.is_positional],
            ),
            (
                PARAMETER_MADE_POSITIONAL_ONLY,
                "positional-only",
                self.by_keyword,
                [a for a, b in self.kept if a.is_keyword and not b.is_keyword],
            ),
        ):
            if changed:
                yield Change(
                    rule,
                    f"{quoted([each.name for each in changed])} became {kind}",
                    example(changed[0]),
                )
        for before, after in self.kept:
            if before.default is not None and after.default is None:
                example_text = smallest_call(self.old).spelled(self.callee)
                yield Change(
                    PARAMETER_MADE_REQUIRED,
                    f"parameter {before.name!r} lost its default",
                    example_text,
                )

    def added(self, parameter: Parameter) -> Change:
        about = ("presence", parameter.name)
        if parameter.is_variadic:
            return Change(PARAMETER_ADDED, f"{Parameter(parameter.name, parameter.kind)} was added")
        if parameter.default is not None:
            return Change(
                PARAMETER_ADDED, f"optional parameter {parameter.name!r} was added", about=about
            )
        example = smallest_call(self.old).spelled(self.callee)
        return Change(
            REQUIRED_PARAMETER_ADDED,
            f"required parameter {parameter.name!r} was added",
            example,
            about,
        )

    def relaxations(self) -> Iterator[Change]:
        for before, after in self.kept:
            if before.name != after.name:
                yield Change(
                    PARAMETER_RELAXED,
                    f"{before.name!r}, which no call names, is now {after.name!r}",
                )
            if before.kind != after.kind == "positional":
                yield Change(
                    PARAMETER_RELAXED, f"{after.name!r} can now be passed by position or keyword"
                )
            if before.default is None and after.default is not None:
                yield Change(PARAMETER_RELAXED, f"parameter {after.name!r} became optional")
