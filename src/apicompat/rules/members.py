"""One function or attribute in both versions, or an object that became one of another kind."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from apicompat.model.api import ApiObject, Attribute, Class, Function, Module, when_defined
from apicompat.model.findings import BREAKING, Finding, Rule, Subject
from apicompat.model.paths import name_of
from apicompat.model.types import Named, alternatives
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.results import METHOD_FOR_RESULT, CallResult, result_of
from apicompat.resolve.wording import noun, with_article
from apicompat.rules.attributes import ATTRIBUTE_CHECKS, TARGET_UNDECIDED
from apicompat.rules.backstop import DETAIL_CHANGED, run_checks
from apicompat.rules.conditions import (
    READ_FROM_SOURCE,
    compare_availability,
    compare_definitions,
    is_conditional,
)
from apicompat.rules.functions import CALL_RESULT_UNDECIDED, FUNCTION_CHECKS
from apicompat.rules.marks import MARKS
from apicompat.rules.pair import Pair
from apicompat.rules.values import OBJECT_CHECKS, VALUE_CHECKS

KIND_CHANGED = Rule(
    "kind-changed",
    BREAKING,
    "A class, a function, a module and a value are used in different ways: a method is called and "
    "a property isn't; only a class can be subclassed or given to `isinstance`.",
    "Add the new thing under a new name, and deprecate the old one.",
)


def compare_members(pair: Pair[Any]) -> list[Finding]:
    """Anything but two classes or two modules. The marks belong to the name, and are left out."""
    if is_conditional(pair.old) or is_conditional(pair.new):
        return _compare_conditional(pair)
    if pair.old.unverified != pair.new.unverified:
        pair.excuse(READ_FROM_SOURCE, "unverified")
    pair.claim(*MARKS)
    if _is_undescribed(pair.old) or _is_undescribed(pair.new):
        return list(_compare_undescribed(pair))
    if isinstance(pair.old, Function) and isinstance(pair.new, Function):
        return run_checks(pair, [*FUNCTION_CHECKS, *OBJECT_CHECKS])
    if isinstance(pair.old, Attribute) and isinstance(pair.new, Attribute):
        return run_checks(pair, [*ATTRIBUTE_CHECKS, *VALUE_CHECKS, *OBJECT_CHECKS])
    if isinstance(pair.old, Function) and isinstance(pair.new, Class):
        return _function_became_class(pair, pair.old, pair.new)
    return [_kind_changed(pair)]


def _compare_conditional(pair: Pair[Any]) -> list[Finding]:
    """A constructor, or what an alias stands for. Any other name was taken apart before."""
    findings = compare_definitions(pair, compare_members)
    if pair.setting.is_constructor and when_defined(pair.old) != when_defined(pair.new):
        findings += compare_availability(pair)
    return findings


def _is_undescribed(api_object: ApiObject) -> bool:
    """It stands for something that has no golden, such as another package's object."""
    if not isinstance(api_object, Attribute):
        return False
    return api_object.alias_of is not None or api_object.kind in ("class", "module", "function")


def _compare_undescribed(pair: Pair[ApiObject]) -> Iterator[Finding]:
    before = _alias_of(pair.old)
    after = _alias_of(pair.new)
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
    return is_foreign and package == new.partition(".")[0] and name_of(old) == name_of(new)


def golden_missing(path: str, kind: str) -> Finding:
    message = f"one side lacks the golden of this {kind}"
    return TARGET_UNDECIDED.finding(path, message, Subject("golden", (kind,)))


def _alias_of(api_object: ApiObject) -> str | None:
    return api_object.alias_of if isinstance(api_object, Attribute) else None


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
    returns = old.signature.returns if old.signature else None
    return pair.setting.types.promises(returns, Named(cls.path)) is not False


def _old_result(old: Function) -> str:
    if result_of(old) == CallResult.PLAIN and old.signature:
        return str(old.signature.returns)
    return result_of(old).value


def _kind_changed(pair: Pair[ApiObject]) -> Finding:
    old, new = pair.old, pair.new
    if isinstance(old, Module) or isinstance(new, Module):
        return _kind_finding(pair, KIND_CHANGED)
    was_alias = isinstance(old, Attribute) and old.kind == "type_alias"
    if (was_alias and isinstance(new, Class)) or _may_be_callable(old) or _may_be_callable(new):
        return _kind_finding(pair, TARGET_UNDECIDED, "; can't tell whether that breaks callers")
    return _kind_finding(pair, KIND_CHANGED)


def _kind_finding(pair: Pair[ApiObject], rule: Rule, doubt: str = "") -> Finding:
    in_class = pair.setting.old_class is not None
    was = noun(pair.old, in_class=in_class)
    now = noun(pair.new, in_class=in_class)
    message = f"the {was} is now {with_article(now)}{doubt}"
    return rule.finding(pair.path, message, Subject("object", old=was, new=now))


def _may_be_callable(api_object: ApiObject) -> bool:
    """An attribute whose value is unknown may well hold a function or a class."""
    if not isinstance(api_object, Attribute):
        return False
    if api_object.annotation is not None:
        types = alternatives(api_object.annotation)
        return any(isinstance(each, Named) and each.name in ("Callable", "type") for each in types)
    is_builtin = api_object.mtype is not None and "." not in api_object.mtype
    return api_object.kind == "value" and api_object.value is None and not is_builtin
