"""Two versions of a class: its members and its constructors, less what a base has already told."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Attribute, Class, Function, Member, Parameter
from apicompat.model.findings import BREAKING, WARNING, Finding, Rule, Subject, with_note
from apicompat.resolve import stdlib
from apicompat.resolve.binding import (
    CONSTRUCTORS,
    Parameters,
    as_called,
    bind,
    positional,
    variadic,
)
from apicompat.resolve.callables import Constructor, constructors_of, with_keywords_of
from apicompat.resolve.hierarchy import gained_bases, lost_bases
from apicompat.resolve.view import Inherited, is_switched_off
from apicompat.resolve.wording import quoted
from apicompat.rules import presence
from apicompat.rules.calls import PARAMETER_ADDED, compare_calls
from apicompat.rules.functions import with_receiver
from apicompat.rules.names import MARK_CHECKS, compare_members, compare_name, with_sides
from apicompat.rules.pair import DETAIL_CHANGED, Pair, or_excuses, run_checks

IMPLEMENTERS_OUTDATED = Rule(
    "implementers-outdated",
    WARNING,
    "An abstract method, a Protocol's method or a hook takes a new argument, which users' "
    "implementations don't.",
    "Pass the argument only to implementations that ask for it.",
)

_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")

Members = dict[str, Inherited]


def compare_class_members(classes: Pair[Class]) -> Iterator[Finding]:
    had = _without_constructors(classes.versions.old.members(classes.old))
    has = _without_constructors(classes.versions.new.members(classes.new))
    departures = {name: each for name, each in had.items() if name not in has}
    arrivals = {name: each for name, each in has.items() if name not in had}
    if departures:
        yield from _departures(classes, departures, arrivals)
    yield from _arrivals(classes, arrivals)
    yield from _no_longer_served(classes, has)
    yield from _listed_differently(classes, had, has)
    for name, before in had.items():
        after = has.get(name)
        if after and before.member != after.member and not is_told_at_a_base(classes, name):
            yield from _changed_member(classes, before, after)


def _without_constructors(members: Members) -> Members:
    others = dict(members)
    for name in CONSTRUCTORS:
        if name in others and isinstance(others[name].member, Function):
            del others[name]
    return others


def _departures(classes: Pair[Class], departures: Members, arrivals: Members) -> Iterator[Finding]:
    lost = lost_bases(classes.versions, classes.old, classes.new)
    candidates = {name: each.member for name, each in arrivals.items()}
    untold = {}
    for name, (owner, member) in departures.items():
        if owner not in lost and not is_told_at_a_base(classes, name):
            untold[name] = member
    orderings = [name for name in untold if name in _ORDERINGS]
    for name, member in untold.items():
        if name in orderings[1:]:
            continue
        removal = presence.removed_member(classes, member)
        if removal.rule == presence.MEMBER_INHERITED.id:
            removal = _lost_with_override(classes, member, removal.subject.new) or removal
        if name in orderings and len(orderings) > 1:
            removal = _orderings_removed(removal, orderings)
        removal = presence.with_rename_hint(removal, member, candidates, len(departures))
        yield with_sides(removal, member, None)


def _no_longer_served(classes: Pair[Class], has: Members) -> Iterator[Finding]:
    """The names that a `__getattr__` looked for, unless a base tells of their loss."""
    if not classes.old.served_names or "__getattr__" in has:
        return
    lost = set(classes.old.served_names).difference(has, classes.new.served_names)
    for old, new in _shared_bases(classes, list(classes.old.bases)):
        lost -= set(old.served_names).difference(new.served_names)
    for name in sorted(lost):
        yield presence.removed_member(classes, Attribute(name, "instance"))


def _lost_with_override(classes: Pair[Class], override: Member, base: str | None) -> Finding | None:
    """Calls that the standard library's method, which is all that is left, doesn't take."""
    inherited = stdlib.positional_parameters(base, override.name) if base else None
    if inherited is None or not isinstance(override, Function) or not override.met_signature:
        return None
    before = as_called(override, override.met_signature, is_method=True)
    named = [each for each in before if not each.is_variadic]
    # Their names are the override's own, and callers seldom spell those of the standard ones.
    kept = [dataclasses.replace(each, kind="positional_only") for each in named[: len(inherited)]]
    lost = _first_break(classes, override, [*kept, *named[len(inherited) :]], inherited)
    return lost and with_note(lost, f"the method now comes from {base}")


def _first_break(
    classes: Pair[Class], method: Function, old: Parameters, new: Parameters
) -> Finding | None:
    functions = with_receiver(classes.member(method.name, method, method))
    findings = compare_calls(functions.other(old, new))
    return next((each for each in findings if each.severity is BREAKING), None)


def _orderings_removed(first: Finding, names: list[str]) -> Finding:
    """They come and go together."""
    if first.rule != presence.MEMBER_REMOVED.id:
        return first
    message = f"methods {quoted(names)} were removed"
    return presence.MEMBER_REMOVED.finding(first.path, message, Subject("methods", tuple(names)))


def _arrivals(classes: Pair[Class], arrivals: Members) -> Iterator[Finding]:
    gained = gained_bases(classes.versions, classes.old, classes.new)
    for name, (owner, member) in arrivals.items():
        finding = _narrowing(classes, member) or presence.added_member(classes, member)
        came_with_a_base = owner in gained and finding.severity is not BREAKING
        if not came_with_a_base and not is_told_at_a_base(classes, name):
            yield with_sides(finding, None, member)


def _narrowing(classes: Pair[Class], added: Member) -> Finding | None:
    """A new method that takes less than the standard library's, which it now overrides."""
    if not isinstance(added, Function) or added.signature is None:
        return None
    before = _standard_parameters(classes, added.name)
    after = as_called(added, added.signature, is_method=True)
    if before is None or variadic(after, "var_positional"):
        return None
    # Overrides name their parameters freely, so only the count is judged.
    renamed = list(before)
    for index, parameter in enumerate(positional(after)[: len(before)]):
        renamed[index] = dataclasses.replace(before[index], name=parameter.name)
    return _first_break(classes, added, renamed, after)


def _standard_parameters(classes: Pair[Class], name: str) -> tuple[Parameter, ...] | None:
    if name == "__init_subclass__":
        return ()
    for base in classes.versions.old.foreign_bases(classes.old):
        parameters = stdlib.positional_parameters(base, name)
        if parameters is not None:
            return parameters
    return None


def _changed_member(classes: Pair[Class], before: Inherited, after: Inherited) -> Iterator[Finding]:
    old, new = before.member, after.member
    pair = classes.member(old.name, old, new)
    if presence.is_duty(old) and not new.is_abstract:
        message = f"{old.name!r} is now implemented"
        yield presence.NAME_ADDED.finding(pair.path, message, Subject("duty", (old.name,)))
    elif presence.is_duty(new) and not old.is_abstract:
        yield presence.added_member(classes, new)
    else:
        targets = classes.versions.old.follow(*before), classes.versions.new.follow(*after)
        findings = compare_name(pair, *targets)
        for finding in findings:
            if finding.rule != PARAMETER_ADDED.id:
                yield finding
            elif new.is_abstract or classes.new.form == "protocol":
                yield _for_implementers(finding, "implementations must now accept")
            elif finding.subject.names[0] in _newly_passed(classes, old, after):
                yield _for_implementers(finding, "the package passes and overrides must accept")
            else:
                yield finding


def _newly_passed(classes: Pair[Class], old: Member, after: Inherited) -> set[str]:
    """The parameters fed by those of the package's calls that an old override would refuse."""
    new = after.member
    if not isinstance(old, Function) or not isinstance(new, Function):
        return set()
    if old.signature is None or new.signature is None:
        return set()
    passed: set[str] = set()
    for count, keywords in classes.versions.new.api.hints.hook_calls.get(
        f"{after.owner}.{new.name}", ()
    ):
        then = bind(as_called(old, old.signature, is_method=True), count, keywords)
        now = bind(as_called(new, new.signature, is_method=True), count, keywords)
        if then.error and not now.error:
            passed.update(each.starred_name for each in now.fed.values())
    return passed


def _for_implementers(finding: Finding, consequence: str) -> Finding:
    return dataclasses.replace(
        finding,
        rule=IMPLEMENTERS_OUTDATED.id,
        severity=IMPLEMENTERS_OUTDATED.severity,
        message=f"{finding.message}, which {consequence}",
    )


def _listed_differently(classes: Pair[Class], had: Members, has: Members) -> Iterator[Finding]:
    """Lines of the class's own golden that changed, though instances have the same members."""
    for name in sorted(classes.old.members.keys() | classes.new.members.keys()):
        old = classes.old.members.get(name)
        new = classes.new.members.get(name)
        if old == new or (name in had) != (name in has):
            continue
        if name in had:
            if had[name].member == has[name].member:
                classes.excuse(f"{name!r} is unchanged, but moved between the class and a base")
        elif any(each and is_switched_off(each) for each in (old, new)):
            yield from _switched_off(classes, name, old, new)
        elif _refuses_what_a_base_gave(classes, name):
            message, subject = f"method {name!r} now only raises", Subject("switched off", (name,))
            yield presence.MEMBER_REMOVED.finding(f"{classes.path}.{name}", message, subject)
        elif name not in CONSTRUCTORS:
            message = f"{name!r} is written differently, and works in neither version"
            yield DETAIL_CHANGED.finding(f"{classes.path}.{name}", message, Subject("spelling"))


def _refuses_what_a_base_gave(classes: Pair[Class], name: str) -> bool:
    is_new = name in classes.new.refused_methods and name not in classes.old.refused_methods
    return is_new and classes.versions.old.foreign_owner(classes.old, name) is not None


def _switched_off(
    classes: Pair[Class], name: str, old: Member | None, new: Member | None
) -> Iterator[Finding]:
    """A method that is None in one version, and that no class of this package has in the other."""
    path = f"{classes.path}.{name}"
    subject = Subject("switched off", (name,))
    if name in (*classes.old.refused_methods, *classes.new.refused_methods) and old and new:
        classes.excuse(f"{name!r} is switched off in another way")
    elif old and new:
        pair = classes.member(name, old, new)
        yield from or_excuses(pair, run_checks(pair, MARK_CHECKS))
    elif old:
        yield DETAIL_CHANGED.finding(path, f"method {name!r} is no longer set to None", subject)
    elif classes.versions.old.foreign_owner(classes.old, name):
        yield presence.MEMBER_REMOVED.finding(path, f"method {name!r} is now set to None", subject)
    else:
        classes.excuse(f"{name!r}, which it never had, is now set to None")


def compare_constructors(classes: Pair[Class]) -> Iterator[Finding]:
    """Whichever of `__init__`, `__new__` and the metaclass takes the arguments."""
    if _listed_by(classes.old) != _listed_by(classes.new):
        classes.excuse("its constructor is defined differently, and takes the calls that it did")
    if "object" in (classes.old.form, classes.new.form) or "uncallable" in classes.old.options:
        return
    setting = dataclasses.replace(classes.setting_inside(classes.path), is_constructor=True)
    for before, after in _counterparts(classes):
        old = before.function
        new = with_keywords_of(old, after.function, classes.new, classes.versions.new)
        if old == new or is_told_at_a_base(classes, old.name, new.name):
            continue
        if before.owner is None and lost_bases(classes.versions, classes.old, classes.new):
            continue  # it came from another package's base, whose loss is the finding
        yield from _compare_constructor(classes.part(old, new, setting))


def _listed_by(cls: Class) -> list[object]:
    return [cls.members.get(name) for name in CONSTRUCTORS]


def _compare_constructor(functions: Pair[Function]) -> Iterator[Finding]:
    for check in MARK_CHECKS:
        yield from check(functions)
    old, new = _as_shown(functions.old), _as_shown(functions.new)
    for finding in compare_members(functions):
        yield with_sides(finding, old, new)


def _counterparts(classes: Pair[Class]) -> Iterator[tuple[Constructor, Constructor]]:
    """Each new constructor must take the calls of its namesake, or else of the first old one."""
    old = constructors_of(classes.versions.old, classes.old)
    new = constructors_of(classes.versions.new, classes.new)
    namesakes = {each.function.name: each for each in old}
    for after in new:
        yield namesakes.get(after.function.name, old[0]), after
    telling = {each.function.name for each in (*old, *new)}
    for name in CONSTRUCTORS:  # one that tells nothing of calls still has other facts
        was, now = classes.old.members.get(name), classes.new.members.get(name)
        if name not in telling and isinstance(was, Function) and isinstance(now, Function):
            yield Constructor(classes.old.path, was), Constructor(classes.new.path, now)


def _as_shown(constructor: Function) -> Function:
    signature = constructor.signature
    if signature is None:
        return constructor
    signature = dataclasses.replace(signature, parameters=signature.parameters[1:], returns=None)
    return dataclasses.replace(constructor, signature=signature)


def is_told_at_a_base(classes: Pair[Class], *names: str) -> bool:
    """Whether a base shows the very same change to these members."""
    changes = [_both_versions(classes, classes.old, classes.new, name) for name in names]
    owners = [side.owner for change in changes for side in change if side]
    for old, new in _shared_bases(classes, [*owners, *classes.old.bases[:1]]):
        if changes == [_both_versions(classes, old, new, name) for name in names]:
            return True
    return False


def _both_versions(
    classes: Pair[Class], old: Class, new: Class, name: str
) -> tuple[Inherited | None, Inherited | None]:
    return classes.versions.old.members(old).get(name), classes.versions.new.members(new).get(name)


def _shared_bases(classes: Pair[Class], paths: list[str]) -> Iterator[tuple[Class, Class]]:
    """Those of the paths that name a base in both versions."""
    versions = classes.versions
    for path in paths:
        successor = versions.successors.get(path)
        if successor and path in classes.old.bases and successor.path in classes.new.bases:
            yield versions.old.api.classes[path], successor
