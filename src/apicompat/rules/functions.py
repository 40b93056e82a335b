"""Functions and methods: what a call gives back, how it binds, its defaults and its overloads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Function, Parameter, Signature
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.resolve.binding import Call, bind, call_shapes, pair, renames, smallest_call
from apicompat.resolve.subtyping import Subtyping, Type, bounds_of, parse_type
from apicompat.resolve.view import as_called
from apicompat.rules import flattened
from apicompat.rules.calls import (
    PARAMETER_ABSORBED,
    SIGNATURE_SPECIFIED,
    VARIADIC_REMOVED,
    changed_default,
    compare_calls,
)
from apicompat.rules.rule import Change
from apicompat.rules.types import Typing

CALL_RESULT_CHANGED = Rule(
    "call-result-changed",
    BREAKING,
    "A call gives a plain value, a coroutine, a generator or a context manager, and each is used "
    "in its own way: awaited, iterated or entered.",
    "Add the new form under a new name.",
)
CALL_RESULT_UNDECIDED = Rule(
    "call-result-undecided",
    WARNING,
    "A decorator or `yield` was swapped for a plain function, which may or may not return the same "
    "kind of object.",
    "Annotate the return type, which settles it.",
)
METHOD_NEEDS_INSTANCE = Rule(
    "method-needs-instance",
    BREAKING,
    "A class or static method became an instance method, so a call on the class fails.",
    "Keep it a class method, and add the instance method under a new name.",
)
METHOD_DROPPED_INSTANCE = Rule(
    "method-dropped-instance",
    WARNING,
    "Calls on an instance still work; `Base.method(self)`, as some subclasses write it, doesn't.",
    "Keep the instance method.",
)
OVERLOAD_CALL_REMOVED = Rule(
    "overload-call-removed",
    BREAKING,
    "A call shape that an overload promised is taken by none that remains.",
    "Keep the overload, marked with `@deprecated`.",
)
OVERLOAD_NARROWED = Rule(
    "overload-narrowed",
    WARNING,
    "The call still binds, but a type checker may reject its arguments or its use of the result.",
    "Keep an overload for the old types.",
)
SIGNATURE_UNDECIDED = Rule(
    "signature-undecided",
    WARNING,
    "One side has no readable signature: it is compiled without a stub, or inherited from "
    "another package.",
    "Ship a `.pyi` stub, or spell out the signature.",
)
OVERLOAD_ADDED = Rule(
    "overload-added", COMPATIBLE, "The overloads take all that they did, or more."
)

_PROMISED_BY = {
    "a generator": ("Iterator", "Generator"),
    "an async generator": ("AsyncIterator", "AsyncGenerator"),
    "a coroutine": ("Coroutine", "Awaitable"),
    "a context manager": ("contextlib.AbstractContextManager",),
    "an async context manager": ("contextlib.AbstractAsyncContextManager",),
}
PLAIN = "a plain value"


class Site(NamedTuple):
    """Where a member is met."""

    path: str
    subtyping: Subtyping
    old_owner: str | None = None  # the class, for a method
    new_owner: str | None = None
    is_constructor: bool = False

    def typing(self, old: tuple[str, ...] = (), new: tuple[str, ...] = ()) -> Typing:
        return Typing(
            self.subtyping, _variables(old, self.old_owner), _variables(new, self.new_owner)
        )

    def callee(self, function: Function) -> str:
        explicit_self = (
            self.old_owner and not self.is_constructor and function.method_kind == "instance"
        )
        return f"{self.path}(self, " if explicit_self else f"{self.path}("


def _variables(declared: tuple[str, ...], owner: str | None) -> dict[str, Type]:
    return bounds_of(declared) | ({"Self": Type(owner)} if owner else {})


def compare_functions(old: Function, new: Function, site: Site) -> Iterator[Change]:
    results = list(compare_results(old, new, site))
    yield from results
    if site.old_owner and site.new_owner and not site.is_constructor:
        yield from _binding(old, new, site)
    if not (old.signature or old.overloads) or not (new.signature or new.overloads):
        if (old.signature, old.overloads) != (new.signature, new.overloads):
            yield Change(
                SIGNATURE_UNDECIDED,
                "can't tell whether calls still work: one of the signatures is unknown",
            )
        return
    changes: list[Change] = []
    if old.signature and new.signature:
        changes += _signatures(old, new, site, with_result=result_of(old) == result_of(new))
    if old.overloads or new.overloads:
        if old.overloads:  # they, not the implementation, say what callers may pass
            changes = [
                each
                for each in changes
                if each.rule not in (VARIADIC_REMOVED, SIGNATURE_SPECIFIED, PARAMETER_ABSORBED)
            ]
        if not any(each.rule.severity is BREAKING for each in changes):
            told = {each.rule.severity for each in changes}
            changes += [
                each for each in _overloads(old, new, site) if each.rule.severity not in told
            ]
    yield from changes


def result_of(function: Function) -> str:
    if function.is_context_manager:
        return "an async context manager" if function.is_async else "a context manager"
    if function.is_generator:
        return "an async generator" if function.is_async else "a generator"
    return "a coroutine" if function.is_async else PLAIN


def compare_results(old: Function, new: Function, site: Site) -> Iterator[Change]:
    before, after = result_of(old), result_of(new)
    if before == after:
        return
    rule = CALL_RESULT_CHANGED
    if PLAIN in (before, after):
        plain, special = (old, after) if before == PLAIN else (new, before)
        returns = plain.signature.returns if plain.signature else None
        promised = parse_type(returns).name if returns else None
        if promised and _is_kept(promised, special, old, site):
            return
        if (promised in (None, "Any") and "context manager" in special) or not (
            plain.signature or plain.overloads
        ):
            rule = CALL_RESULT_UNDECIDED
    yield Change(rule, f"a call now gives {after}, not {before}")


def _is_kept(promised: str, special: str, old: Function, site: Site) -> bool:
    """Whether the plain side's return type shows that callers get what they got."""
    view = site.subtyping.view
    if any(view.is_subclass(promised, each) for each in _PROMISED_BY[special]):
        return result_of(old) != PLAIN or promised in _PROMISED_BY[special]
    old_returns = parse_type(old.signature.returns or "?").name if old.signature else ""
    is_iterable = old_returns in ("Iterable", "AsyncIterable") and "generator" in special
    same_colour = old_returns.startswith("Async") == ("async" in special)
    return is_iterable and same_colour and bool(view.is_subclass(promised, old_returns))


def _binding(old: Function, new: Function, site: Site) -> Iterator[Change]:
    if old.method_kind != "instance" == new.method_kind:
        parameters = as_called(old, old.signature, is_method=True) if old.signature else ()
        example = smallest_call(parameters).spelled(site.callee(old))
        yield Change(
            METHOD_NEEDS_INSTANCE,
            f"the {old.method_kind} method became an instance method",
            example,
        )
    elif old.method_kind == "instance" != new.method_kind:
        message = (
            f"it became a {new.method_kind} method; a call on the class must no longer pass the "
            "instance"
        )
        yield Change(METHOD_DROPPED_INSTANCE, message)


def _called(function: Function, signature: Signature, owner: str | None) -> tuple[Parameter, ...]:
    return as_called(function, signature, is_method=owner is not None)


def _signatures(old: Function, new: Function, site: Site, *, with_result: bool) -> Iterator[Change]:
    assert old.signature is not None and new.signature is not None
    before, after = (
        _called(old, old.signature, site.old_owner),
        _called(new, new.signature, site.new_owner),
    )
    if site.subtyping.view.flat:
        yield from flattened.compare_argspecs(before, after, site.callee(old))
        return
    yield from compare_calls(before, after, site.callee(old))
    typing = site.typing(old.signature.type_parameters, new.signature.type_parameters)
    pairs = pair(before, after) | renames(before, after)
    for parameter in before:
        if successor := pairs.get(parameter.name):
            yield from _default(parameter, successor, site)
            yield from typing.parameter(parameter.name, parameter.annotation, successor.annotation)
    if with_result and not site.is_constructor:
        yield from typing.result(old.signature.returns, new.signature.returns)


def _default(old: Parameter, new: Parameter, site: Site) -> Iterator[Change]:
    if old.default in (None, "...") or new.default is None:
        return
    if not site.subtyping.versions.same(old.default, new.default):
        yield changed_default(old, new.default)


def _overloads(old: Function, new: Function, site: Site) -> Iterator[Change]:
    if old.overloads == new.overloads and old.signature == new.signature:
        return
    old_forms = old.overloads or ((old.signature,) if old.signature else ())
    new_forms = new.overloads or ((new.signature,) if new.signature else ())
    candidates = [(each, _called(new, each, site.new_owner)) for each in new_forms]
    body = _called(new, new.signature, site.new_owner) if new.signature else None
    old_body = _called(old, old.signature, site.old_owner) if old.signature else None
    narrowed, is_broken = None, False
    for form in old_forms:
        parameters = _called(old, form, site.old_owner)
        if form in new_forms and body == old_body:
            continue
        for call in call_shapes(parameters):
            if old_body is not None and not _binds(old_body, call):
                continue  # promised, but it never worked
            takers = [(each, taken) for each, taken in candidates if _binds(taken, call)]
            example = call.spelled(site.callee(old))
            if (not takers and (old.overloads or body is None)) or (
                body is not None and not _binds(body, call)
            ):
                yield Change(
                    OVERLOAD_CALL_REMOVED,
                    f"no overload takes this call of {form} any more",
                    example,
                )
                is_broken = True
                break
            if not narrowed and not _is_typed_alike(form, parameters, takers, call, site):
                narrowed = Change(OVERLOAD_NARROWED, f"no overload keeps the types of {form}", None)
    if narrowed:
        yield narrowed
    elif old.overloads != new.overloads and not is_broken:
        yield Change(OVERLOAD_ADDED, "the overloads changed, and still take every old call")


def _binds(parameters: tuple[Parameter, ...], call: Call) -> bool:
    return bind(parameters, len(call.positional), call.keywords).error is None


def _is_typed_alike(
    form: Signature,
    parameters: tuple[Parameter, ...],
    takers: list[tuple[Signature, tuple[Parameter, ...]]],
    call: Call,
    site: Site,
) -> bool:
    """Whether the takers, between them, accept the call's types and give its result."""
    count = len(call.positional)
    meant = bind(parameters, count, call.keywords).fed
    accepted: dict[int | str, list[str]] = {key: [] for key in meant}
    for taker, taken in takers:
        typing = site.typing(form.type_parameters, taker.type_parameters)
        fed = bind(taken, count, call.keywords).fed
        if typing.promises(form.returns, taker.returns) or site.is_constructor:
            refused = [
                key
                for key in meant
                if not typing.accepts(meant[key].annotation, fed[key].annotation)
            ]
            if not refused:
                return True
            if len(refused) == 1:  # a union may have been split over several overloads
                accepted[refused[0]].append(fed[refused[0]].annotation or "Any")
    typing = site.typing(form.type_parameters)
    return any(
        texts and typing.accepts(meant[key].annotation, " | ".join(texts))
        for key, texts in accepted.items()
    )
