"""One name of a module or class in both versions: its own marks, and what it stands for."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from apicompat.model.api import (
    ApiObject,
    Attribute,
    Class,
    Function,
    Member,
    Module,
    Signature,
    alias_of,
    when_defined,
)
from apicompat.model.conditions import ALWAYS
from apicompat.model.findings import (
    BREAKING,
    COMPATIBLE,
    WARNING,
    Finding,
    Fingerprint,
    Rule,
    Subject,
)
from apicompat.model.paths import name_of, parent_of
from apicompat.model.types import Named, alternatives
from apicompat.resolve.binding import is_operator
from apicompat.resolve.callables import (
    METHOD_FOR_RESULT,
    CallResult,
    constructors_of,
    result_of,
    return_type,
)
from apicompat.resolve.view import Target
from apicompat.resolve.wording import exact_noun, noun, with_article
from apicompat.rules.attributes import ATTRIBUTE_CHECKS, OBJECT_CHECKS, TARGET_UNDECIDED
from apicompat.rules.conditions import (
    READ_FROM_SOURCE,
    compare_availability,
    compare_definitions,
    is_conditional,
)
from apicompat.rules.deprecations import compare_deprecation, compare_stability
from apicompat.rules.functions import CALL_RESULT_UNDECIDED, FUNCTION_CHECKS
from apicompat.rules.pair import DETAIL_CHANGED, Pair, or_excuses, run_checks
from apicompat.rules.presence import NAME_MOVED, NAME_UNEXPORTED, new_duty

ALIAS_INCOMPATIBLE = Rule(
    "alias-incompatible",
    BREAKING,
    "The name now stands for another class or module, which lacks something that the old one had.",
    "Point it at a subclass of the old class, or leave it and add a new name.",
)
ALIAS_RETARGETED = Rule(
    "alias-retargeted",
    WARNING,
    "The name now stands for another class or module. It offers as much, but `isinstance` may "
    "answer otherwise.",
    "Leave the alias, and add a new name.",
)
KIND_CHANGED = Rule(
    "kind-changed",
    BREAKING,
    "A class, a function, a module and a value are used in different ways: a method is called and "
    "a property isn't; only a class can be subclassed or given to `isinstance`.",
    "Add the new thing under a new name, and deprecate the old one.",
)

_MOST_CAUSES = 5
_HOMES_OF_TYPES = {"typing", "typing_extensions", "collections", "re", "contextlib"}
_MARKS = ("deprecated", "unstable", "unlisted", "implicit_export", "is_abstract")


def compare_name(pair: Pair[Member], before: Target, after: Target) -> list[Finding]:
    """`before` and `after` are what the two members stand for."""
    if not is_conditional(pair.old) and not is_conditional(pair.new):
        return or_excuses(pair, _compare_plain_name(pair, before, after))

    def compare(each: Pair[Member]) -> list[Finding]:
        old = pair.versions.old.follow(_holder(pair, pair.old, before), each.old)
        new = pair.versions.new.follow(_holder(pair, pair.new, after), each.new)
        return _compare_plain_name(each, old, new)

    findings = compare_definitions(pair, compare)
    findings += _lost_availability(pair)
    pair.excuse(f"{pair.old.name!r} is defined under other conditions, and alike on each host")
    return or_excuses(pair, findings)


def _lost_availability(pair: Pair[Member]) -> list[Finding]:
    if when_defined(pair.old) == when_defined(pair.new):
        return []
    findings = list(compare_availability(pair))
    if findings and findings[0].severity is not COMPATIBLE and _is_there_anyway(pair, findings[0]):
        pair.excuse(
            f"{pair.old.name!r} is defined under other conditions, and is there in any case"
        )
        return []
    return findings


def _is_there_anyway(pair: Pair[Member], loss: Finding) -> bool:
    """Where a class doesn't define it, a base does, or the compiled twin that no source shows."""
    cls, view = pair.setting.new_class, pair.versions.new
    if cls is None:
        return False
    name, when = pair.new.name, when_defined(pair.new)
    for base in filter(None, map(view.api.classes.get, cls.bases)):
        inherited = base.members.get(name)
        if inherited and not inherited.is_abstract and when_defined(inherited) == ALWAYS:
            return True
    is_about_twins = f"importable('{cls.path.partition('.')[0]}." in str(when)
    return is_about_twins and name.startswith("__") and loss.severity is not BREAKING


def _holder(pair: Pair[Member], member: Member, target: Target) -> str:
    """The module or the class that lists the member, which may be a base."""
    return parent_of(pair.path if alias_of(member) else target.path)


def _compare_plain_name(pair: Pair[Member], before: Target, after: Target) -> list[Finding]:
    pair.excuse_change("unverified", READ_FROM_SOURCE)
    names = pair.part(_as_name(pair.old, before), _as_name(pair.new, after))
    findings = [] if names.old == names.new else run_checks(names, MARK_CHECKS)
    was_written_here = before.object is pair.old or before.path == pair.path
    is_alias = after.object is not pair.new and after.path != pair.path
    if was_written_here and is_alias and not isinstance(after.object, Attribute):
        message = f"{pair.old.name!r} is now an alias of {after.path}"
        subject = Subject("name", (pair.old.name,), new=after.path)
        findings.append(NAME_MOVED.finding(pair.path, message, subject))
    if alias_of(pair.old) or alias_of(pair.new):
        _excuse_new_target(pair)
    if was_written_here or not _is_told_at_target(pair, before, after):
        findings += _compare_targets(pair.part(before.object, after.object), before, after)
    return findings


def _excuse_new_target(pair: Pair[Member]) -> None:
    old, new = pair.old, pair.new
    if isinstance(old, Attribute) and isinstance(new, Attribute):
        if (old.kind, old.alias_of) == (new.kind, new.alias_of):
            return
    pair.excuse_moves([(alias_of(old) or pair.path, alias_of(new) or pair.path)])


def _as_name(member: Member, target: Target) -> Attribute:
    """What is said of the name itself, apart from what it stands for."""
    name = Attribute(member.name, **{mark: getattr(member, mark) for mark in _MARKS})
    if isinstance(member, Attribute) and target.object is not member:
        name = dataclasses.replace(member, kind="value", alias_of=None, unverified=False)
    if isinstance(target.object, Attribute | Function):  # a class's marks are told at the class
        deprecated = name.deprecated or target.object.deprecated
        unstable = name.unstable or target.object.unstable
        if deprecated or unstable:
            name = dataclasses.replace(name, deprecated=deprecated, unstable=unstable)
    return name


def _is_told_at_target(pair: Pair[Member], before: Target, after: Target) -> bool:
    """The alias has kept to its object, whose changes are told at that object's own path."""
    now = pair.versions.new.resolve(before.path)
    return now is not None and now.path == after.path


def _compare_targets(pair: Pair[Any], before: Target, after: Target) -> list[Finding]:
    old, new = pair.old, pair.new
    if isinstance(old, Class) and isinstance(new, Class):
        is_same = pair.versions.successors.get(old.path) is new
    elif isinstance(old, Module) and isinstance(new, Module):
        is_same = old.path == new.path
    else:
        return [with_sides(each, old, new) for each in compare_members(pair)]
    under_way = pair.comparison.followed
    if is_same or (before.path, after.path) in under_way:  # aliases can loop
        return []
    under_way.add((before.path, after.path))
    inside = list(pair.comparison.compare_namespaces(pair.other(old, new)))
    under_way.remove((before.path, after.path))
    return [_retargeted(pair.path, before, after, inside)]


def _retargeted(path: str, before: Target, after: Target, inside: list[Finding]) -> Finding:
    message = f"it now stands for {after.path}, not {before.path}"
    breaks = [each for each in inside if each.severity is BREAKING]
    causes = tuple(Fingerprint(each.rule, each.path, each.subject) for each in breaks)
    subject = Subject("alias", old=before.path, new=after.path, causes=causes)
    if not breaks:
        return ALIAS_RETARGETED.finding(path, message, subject)
    message += ": " + ", ".join(each.message for each in breaks[:_MOST_CAUSES])
    if len(breaks) > _MOST_CAUSES:
        message += f", and {len(breaks) - _MOST_CAUSES} more"
    return ALIAS_INCOMPATIBLE.finding(path, message, subject, breaks[0].example)


def _compare_listing(pair: Pair[Member]) -> Iterator[Finding]:
    name = name_of(pair.path)
    pair.claim("unlisted")
    if pair.old.unlisted and not pair.new.unlisted:
        pair.excuse(f"{name!r} is no longer left out of __all__")
    elif pair.new.unlisted and not pair.old.unlisted:
        message = f"the module still serves {name!r}, but `import *` no longer gives it"
        if pair.old.deprecated:  # `import *` has warned of it already
            pair.excuse(message)
        else:
            yield NAME_UNEXPORTED.finding(pair.path, message, Subject("listing", (name,)))


def _compare_export(pair: Pair[Member]) -> list[Finding]:
    pair.excuse_change("implicit_export", f"{pair.old.name!r} is exported in another way")
    return []


def _compare_abstractness(pair: Pair[Member]) -> Iterator[Finding]:
    name = pair.new.name
    pair.claim("is_abstract")
    if pair.new.is_abstract and not pair.old.is_abstract:
        yield new_duty(pair.path, name)
    elif pair.old.is_abstract and not pair.new.is_abstract:
        pair.excuse(f"subclasses no longer have to define {name!r}")


def with_sides(finding: Finding, old: ApiObject | None, new: ApiObject | None) -> Finding:
    return dataclasses.replace(
        finding,
        old=_show(old),
        new=_show(new),
        old_signature=_signature(old),
        new_signature=_signature(new),
    )


def _show(api_object: ApiObject | None) -> str | None:
    """As a Python programmer would write it."""
    if isinstance(api_object, Function):
        forms = [api_object.signature] if api_object.signature else api_object.overloads
        return "; ".join(map(str, forms)) or None
    if not isinstance(api_object, Attribute):
        return None
    details = ""
    if api_object.annotation:
        details += f": {api_object.annotation}"
    if value := api_object.content or api_object.alias_of:
        details += f" = {value}"
    return api_object.name + details if details else None


def _signature(api_object: ApiObject | None) -> Signature | None:
    if isinstance(api_object, Function) and api_object.forms:
        return api_object.forms[0]
    return None


def compare_members(pair: Pair[Any]) -> list[Finding]:
    """Anything but two classes or two modules. The marks belong to the name, and are left out."""
    if is_conditional(pair.old) or is_conditional(pair.new):
        return _compare_conditional(pair)
    pair.excuse_change("unverified", READ_FROM_SOURCE)
    pair.claim(*_MARKS)
    if _is_undescribed(pair.old) or _is_undescribed(pair.new):
        return list(_compare_undescribed(pair))
    if isinstance(pair.old, Function) and isinstance(pair.new, Function):
        return run_checks(pair, [*FUNCTION_CHECKS, *OBJECT_CHECKS])
    if isinstance(pair.old, Attribute) and isinstance(pair.new, Attribute):
        return run_checks(pair, [*ATTRIBUTE_CHECKS, *OBJECT_CHECKS])
    if isinstance(pair.old, Function) and isinstance(pair.new, Class):
        return _function_became_class(pair, pair.old, pair.new)
    return [_kind_changed(pair)]


def _compare_conditional(pair: Pair[Any]) -> list[Finding]:
    """A constructor, or what an alias stands for. Any other name was taken apart before."""
    findings = compare_definitions(pair, compare_members)
    if pair.setting.is_constructor:
        findings += _lost_availability(pair)
    return findings


def _is_undescribed(api_object: ApiObject) -> bool:
    """It stands for something that has no golden, such as another package's object."""
    if not isinstance(api_object, Attribute):
        return False
    return api_object.alias_of is not None or api_object.kind in ("class", "module", "function")


def _compare_undescribed(pair: Pair[ApiObject]) -> Iterator[Finding]:
    before = alias_of(pair.old)
    after = alias_of(pair.new)
    if before and after and before != after and _is_respelled(before, after, pair):
        pair.excuse("it comes from another module of the same dependency")
    elif not pair.versions.same_path(before, after):
        was = before or f"{with_article(noun(pair.old))} of this package"
        now = after or f"{with_article(noun(pair.new))} of this package"
        message = f"it was {was} and is now {now}; can't tell whether that breaks callers"
        subject = Subject("target", old=before or noun(pair.old), new=after or noun(pair.new))
        yield TARGET_UNDECIDED.finding(pair.path, message, subject)
    elif noun(pair.old) != noun(pair.new):
        yield _kind_changed(pair)
    elif type(pair.old) is type(pair.new):
        yield from run_checks(pair, [])
    else:
        yield golden_missing(pair.path, noun(pair.old))


def _is_respelled(old: str, new: str, pair: Pair[ApiObject]) -> bool:
    package = old.partition(".")[0]
    is_foreign = package not in pair.versions.new.api.modules
    homes = {package, new.partition(".")[0]}
    is_same_home = len(homes) == 1 or homes <= _HOMES_OF_TYPES
    return is_foreign and is_same_home and name_of(old) == name_of(new)


def golden_missing(path: str, kind: str) -> Finding:
    message = f"one side lacks the golden of this {kind}"
    return TARGET_UNDECIDED.finding(path, message, Subject("golden", (kind,)))


def _function_became_class(pair: Pair[Any], old: Function, cls: Class) -> list[Finding]:
    """Callers can go on calling it, if its constructor takes the same arguments."""
    view = pair.versions.new
    constructor = constructors_of(view, cls)[0].function
    kept = tuple(name for name in old.attributes if name in view.members(cls))
    functions = pair.other(
        dataclasses.replace(old, is_context_manager=False, is_generator=False),
        dataclasses.replace(constructor, attributes=kept, mtype=old.mtype),
        dataclasses.replace(pair.setting, new_class=cls, is_constructor=True),
    )
    findings = [_kind_finding(pair, DETAIL_CHANGED), *compare_members(functions)]
    if not _instance_is_the_result(pair, old, cls):
        message = f"a call now gives an instance of the class, not {_old_result(old)}"
        subject = Subject("result", old=_old_result(old), new=cls.path)
        findings.append(CALL_RESULT_UNDECIDED.finding(pair.path, message, subject))
    return findings


def _instance_is_the_result(pair: Pair[Any], old: Function, cls: Class) -> bool:
    """Whether callers can use an instance as they used what the function gave."""
    if method := METHOD_FOR_RESULT.get(result_of(old)):
        return method in pair.versions.new.members(cls)
    if old.is_async:
        return True  # the constructor's own comparison tells that it can't be awaited
    return pair.setting.types.promises(return_type(old), Named(cls.path)) is not False


def _old_result(old: Function) -> str:
    if result_of(old) == CallResult.PLAIN and old.signature:
        return str(old.signature.returns)
    return result_of(old).value


def _kind_changed(pair: Pair[ApiObject]) -> Finding:
    old, new = pair.old, pair.new
    if isinstance(old, Module) or isinstance(new, Module):
        return _kind_finding(pair, KIND_CHANGED)
    if _is_called_alike(pair):
        return _kind_finding(pair, DETAIL_CHANGED)
    was_alias = isinstance(old, Attribute) and old.kind == "type_alias"
    if (was_alias and isinstance(new, Class)) or _may_be_callable(old) or _may_be_callable(new):
        return _kind_finding(pair, TARGET_UNDECIDED, "; can't tell whether that breaks callers")
    return _kind_finding(pair, KIND_CHANGED)


def _is_called_alike(pair: Pair[ApiObject]) -> bool:
    """A function in one version, and in the other a value that can only be meant as one."""
    for function, value in (pair.old, pair.new), (pair.new, pair.old):
        if isinstance(function, Function) and isinstance(value, Attribute):
            was_declared = value is pair.old and value.annotation is not None
            is_unrun = pair.setting.when != ALWAYS  # no import has shown what it holds
            is_meant = was_declared or is_unrun or is_operator(function.name)
            return is_meant and _may_be_callable(value)
    return False


def _kind_finding(pair: Pair[ApiObject], rule: Rule, doubt: str = "") -> Finding:
    in_class = pair.setting.old_class is not None
    was, now = (exact_noun(each, in_class=in_class) for each in (pair.old, pair.new))
    old, new = (noun(each, in_class=in_class) for each in (pair.old, pair.new))
    message = f"the {was} is now {with_article(now)}{doubt}"
    return rule.finding(pair.path, message, Subject("object", old=old, new=new))


def _may_be_callable(api_object: ApiObject) -> bool:
    """An attribute whose value is unknown may well hold a function or a class."""
    if not isinstance(api_object, Attribute):
        return False
    if api_object.annotation is not None:
        types = alternatives(api_object.annotation)
        return any(isinstance(each, Named) and each.name in ("Callable", "type") for each in types)
    is_builtin = api_object.mtype is not None and "." not in api_object.mtype
    return api_object.kind == "value" and api_object.value is None and not is_builtin


MARK_CHECKS = (
    compare_deprecation,
    compare_stability,
    _compare_listing,
    _compare_export,
    _compare_abstractness,
)
