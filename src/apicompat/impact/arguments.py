"""One call's arguments, bound to the old parameters and to the new."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from apicompat.impact import rules
from apicompat.impact.change import Change
from apicompat.model.api import Parameter
from apicompat.model.trees import Tree
from apicompat.model.values import UNKNOWN
from apicompat.resolve.binding import BoundCall, Parameters, bind, is_bare, positional, variadic
from apicompat.resolve.pairing import kept_parameters, renamed_parameters
from apicompat.resolve.wording import quoted, rename_hint, shown_default

Key = int | str  # an argument's position, or its keyword
Respelling = Mapping[Key, str]  # the keyword that each argument needs; "" for none

# A name that gains or loses one of these words has probably changed its meaning.
_TURNING_WORDS = frozenset(
    "after allow before bytes deny disable disabled enable enabled end exclude first hide ignore "
    "include kb last max mb millis milliseconds min minutes ms no non not ns show skip start "
    "without".split()
)


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...] = ()
    has_args: bool = False  # an unknown number more come by position
    has_kwargs: bool = False


class CallCheck:
    """`told` holds the renames that the configuration vouches for."""

    def __init__(
        self, old: Parameters, new: Parameters, call: Arguments, told: Mapping[str, str]
    ) -> None:
        self.old, self.new, self.call = old, new, call
        self.before, self.after = self._bind(old, call), self._bind(new, call)
        self.pairs = kept_parameters(old, new)
        vouched = {
            name: each
            for name, after in told.items()
            for each in new
            if each.name == after and name not in self.pairs
        }
        likely = renamed_parameters(old, new)
        self.successors = self.pairs | likely | vouched
        self.certain = self.pairs | vouched
        for each in old:
            if each.name in likely and _is_only_renamed(each, likely[each.name]):
                self.certain.setdefault(each.name, likely[each.name])

    @staticmethod
    def _bind(parameters: Parameters, call: Arguments) -> BoundCall:
        """A required parameter that a star could fill is no error."""
        bound = bind(parameters, call.positional, call.keywords)
        lacking = [
            each.name
            for each in parameters
            if each.name in bound.missing
            and not (call.has_args and each.is_positional)
            and not (call.has_kwargs and each.is_keyword)
        ]
        if not bound.missing:
            return bound
        return bound._replace(error=f"{lacking[0]!r} is required" if lacking else None)

    def fault(self) -> Change | None:
        """What certainly breaks."""
        if error := self.after.error:
            if error == self.before.error:
                return None  # it never worked
            lost = [
                k for k in self.call.keywords if k not in self.after.fed and k in self.successors
            ]
            renamed = lost and self.successors[lost[0]].name != lost[0]
            hint = rename_hint(self.successors[lost[0]].name) if renamed else ""
            return Change(rules.CALL_REJECTED, f"this call fails: {error}{hint}")
        for key, meant in () if self.before.error else self.before.fed.items():
            if self._is_misdirected(key, meant, self.after.fed[key]):
                return Change(
                    rules.CALL_MISDIRECTED,
                    f"the argument for {_label(meant)} now goes to {_label(self.after.fed[key])}",
                )
        return None

    def _is_misdirected(self, key: Key, meant: Parameter, fed: Parameter) -> bool:
        successor = self.successors.get(meant.name)
        if meant.is_variadic:  # a name may be given to what it used to take
            is_pushed = isinstance(key, int) and successor is not None and not fed.is_variadic
            return is_pushed and not is_bare(tuple(self.old))
        return fed is not successor and (successor is not None or not fed.is_variadic)

    def doubts(self, is_same: Callable[[Tree | None, Tree | None], bool]) -> Iterator[Change]:
        """The warnings about a call that has no certain fault."""
        if self.before.error or self.after.error:
            return
        given = {each.name for each in self.before.fed.values()}
        for key, meant in self.before.fed.items():
            if self.after.fed[key].is_variadic and not meant.is_variadic:
                yield Change(
                    rules.USE_UNDECIDED,
                    f"parameter {meant.name!r} is gone; can't tell what "
                    f"{_label(self.after.fed[key])} does with its argument",
                )
        if hidden := list(dict.fromkeys(self._at_risk(given))):
            stars = ["*args"] * self.call.has_args + ["**kwargs"] * self.call.has_kwargs
            yield Change(
                rules.USE_UNDECIDED,
                f"can't tell whether this call breaks: it depends on whether its "
                f"{' or '.join(stars)} gives {quoted(hidden)}",
            )
        for each in self.old:
            successor = self.successors.get(each.name)
            if each.name in given or each.default in (None, UNKNOWN) or successor is None:
                continue
            if successor.default is not None and not is_same(each.default, successor.default):
                if successor not in self.after.fed.values():
                    verb = "may rely" if self.call.has_args or self.call.has_kwargs else "relies"
                    yield Change(
                        rules.DEFAULT_RELIED_ON,
                        f"this call {verb} on the default of {each.name!r}, which changed from "
                        f"{each.default} to {shown_default(successor.default)}",
                    )

    def _at_risk(self, given: set[str]) -> Iterator[str]:
        """The parameters whose change matters if, or unless, a star fills them."""
        was_required = {self.successors.get(name) for name in self.before.missing}
        yield from (
            p.name for p in self.new if p.name in self.after.missing and p not in was_required
        )
        slots = dict(enumerate(positional(self.new)))
        for index, each in enumerate(positional(self.old) if self.call.has_args else ()):
            successor = self.successors.get(each.name)
            if each.name not in given and (successor is None or slots.get(index) is not successor):
                yield each.name
        for each in self.old:
            kept = self.pairs.get(each.name)
            if self.call.has_kwargs and each.is_keyword and each.name not in given:
                if not (kept and kept.is_keyword):
                    yield each.name
        if self.call.has_kwargs and (rest := variadic(self.old, "var_keyword")):
            yield from [] if rest.name in self.pairs else [f"**{rest.name}"]
        if self.call.has_args and (rest := variadic(self.old, "var_positional")):
            is_kept = rest.name in self.pairs and len(slots) == len(positional(self.old))
            yield from [] if is_kept else [f"*{rest.name}"]

    def respelling(self) -> Respelling | None:
        """How to write the same arguments, in their order, so that each reaches its parameter."""
        if self.before.error:
            return None
        slots, old_slots = positional(self.new), positional(self.old)
        spelled: dict[Key, str] = {}
        count, keywords = 0, list[str]()
        for key, meant in self.before.fed.items():
            target = self.certain.get(meant.name)
            place = slots[count] if count < len(slots) else variadic(self.new, "var_positional")
            is_next = not keywords and place is not None
            if isinstance(key, int) and is_next and place is self.successors.get(meant.name):
                count += 1
            elif isinstance(key, str) and meant.is_variadic:
                keywords.append(key)
            elif target is None or (self.call.has_args and isinstance(key, int)):
                return None
            elif target.is_keyword:
                keywords.append(target.name)
                spelled[key] = target.name
            elif is_next and place is target and old_slots[count : count + 1] == [meant]:
                count += 1
                spelled[key] = ""
            else:
                return None
        fixed = self.call._replace(positional=count, keywords=tuple(keywords))
        if self._bind(self.new, fixed).error or (self.call.has_args and "" in spelled.values()):
            return None
        return {key: keyword for key, keyword in spelled.items() if key != keyword} or None


def _label(parameter: Parameter) -> str:
    return (
        str(Parameter(parameter.name, parameter.kind))
        if parameter.is_variadic
        else repr(parameter.name)
    )


def _is_only_renamed(old: Parameter, new: Parameter) -> bool:
    """A likely rename is certain unless its type or its words suggest another meaning."""
    if old.annotation and new.annotation and old.annotation != new.annotation:
        return False
    before, after = (set(re.split(r"_+|(?<=[a-z])(?=[A-Z])", each.name)) for each in (old, new))
    changed = {word.lower() for word in before ^ after}
    is_negated = any(
        f"{prefix}{word}" in changed
        for word in changed
        for prefix in ("un", "in", "dis", "no", "non")
    )
    return not is_negated and _TURNING_WORDS.isdisjoint(changed)
