"""Names, members and modules that came or went."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from apicompat.model.api import ApiObject, Attribute, Class, Function, Member, Module, when_defined
from apicompat.model.conditions import NEVER
from apicompat.model.findings import (
    BREAKING,
    COMPATIBLE,
    LEFT_OUT_OF_NEW_ALL,
    WARNING,
    Finding,
    Rule,
    Subject,
    doubted,
    with_note,
)
from apicompat.model.paths import name_of
from apicompat.resolve.binding import are_similar
from apicompat.resolve.hierarchy import fate_of, kept_third_party_bases
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View
from apicompat.resolve.wording import exact_noun, fate_in_words, noun, rename_hint
from apicompat.rules.conditions import told_where
from apicompat.rules.deprecations import WAS_DEPRECATED
from apicompat.rules.pair import DETAIL_CHANGED, Pair

MODULE_REMOVED = Rule(
    "module-removed",
    BREAKING,
    "Importing it fails.",
    "Leave a module that re-exports the names from their new home, and warns.",
)
NAME_REMOVED = Rule(
    "name-removed",
    BREAKING,
    "Importing or reading it fails.",
    "Serve it from a module `__getattr__` that warns, for a release.",
)
NAME_LEFT_ALL = Rule(
    "name-left-all",
    BREAKING,
    "`from module import *` no longer gives it, and type checkers no longer treat it as exported.",
    "Deprecate it first.",
)
MEMBER_REMOVED = Rule(
    "member-removed",
    BREAKING,
    "Code that uses the method, attribute, field, key, enum member or operator fails.",
    "Keep it for a release, marked with `@deprecated`.",
)
ABSTRACT_MEMBER_ADDED = Rule(
    "abstract-member-added",
    BREAKING,
    "Users' subclasses that don't define it can no longer be instantiated.",
    "Give it a default implementation.",
)
PROTOCOL_MEMBER_ADDED = Rule(
    "protocol-member-added",
    BREAKING,
    "Users' classes that lack it no longer satisfy the Protocol.",
    "Put it in a second Protocol that extends the first.",
)
REQUIRED_KEY_ADDED = Rule(
    "required-key-added",
    BREAKING,
    "Callers' dicts lack the new TypedDict key.",
    "Mark it `NotRequired`.",
)
MODULE_UNIMPORTABLE = Rule(
    "module-unimportable",
    BREAKING,
    "It imported in the old version, and fails to in the new one.",
    "Declare the dependency, or import it only where it is used.",
)
WHEEL_UNIMPORTABLE = Rule(
    "wheel-unimportable",
    BREAKING,
    "Installed with only what it requires, the wheel lacks a module or a dependency.",
    "Put the missing file into the build, or declare the dependency.",
)
BUILD_FAILED = Rule(
    "build-failed",
    BREAKING,
    "The baseline builds, and now no wheel can be built from the sdist.",
    "Put every file that the build reads into the sdist.",
)
NAME_UNEXPORTED = Rule(
    "name-unexported",
    WARNING,
    "It still imports, by accident: it is no longer part of the API, and nothing guards it.",
    "List it in `__all__`, or re-export it with `import x as x`.",
)
MEMBER_UNDECIDED = Rule(
    "member-undecided",
    WARNING,
    "It is no longer defined here, but a new `__getattr__` or another package's base may "
    "provide it.",
    "Keep it as a property or method that warns.",
)
ASSIGNMENT_INTERCEPTED = Rule(
    "assignment-intercepted",
    WARNING,
    "A new `__setattr__` or `__delattr__` may refuse, or change, what callers assign or delete.",
    "Let it warn for a release, and still do as before.",
)
NAME_ADDED = Rule(
    "name-added",
    COMPATIBLE,
    "A new module, name or member. Make sure that it is meant to be public.",
)
NAME_MOVED = Rule(
    "name-moved", COMPATIBLE, "It lives under another name, and the old one is an alias."
)
MEMBER_INHERITED = Rule(
    "member-inherited", COMPATIBLE, "An override is gone, and a base still provides the member."
)

_MOST_RENAME_CANDIDATES = 50
_RULE_OF_FATE = {
    "removed": MEMBER_REMOVED,
    "no_longer_a_duty": MEMBER_INHERITED,
    "standard": MEMBER_INHERITED,
    "inherited": MEMBER_INHERITED,
    "perhaps_inherited": MEMBER_UNDECIDED,
    "perhaps_served": MEMBER_UNDECIDED,
    "perhaps_unused": MEMBER_UNDECIDED,
}


def removed_name(path: str, module: Module, member: Member, versions: Versions) -> Finding:
    """`module` is the old version's."""
    return _where_it_was(_removed_name(path, module, member, versions), member, versions)


def _where_it_was(removal: Finding, member: Member, versions: Versions) -> Finding:
    when = when_defined(member)
    if removal.severity is BREAKING and versions.old.is_deprecated(removal.path):
        removal = with_note(removal, WAS_DEPRECATED)
    if member.when and when & versions.new.supported == NEVER:
        message = f"{member.name!r} is gone, and was there only when {when}, which is unsupported"
        return DETAIL_CHANGED.finding(removal.path, message, removal.subject)
    return told_where(removal, when)


def _removed_name(path: str, module: Module, member: Member, versions: Versions) -> Finding:
    name = member.name
    was = versions.old.follow(module.path, member).object
    if name in versions.new.unexported(module):
        subject = Subject("export", (name,))
        if module.has_all and not member.unlisted:
            return NAME_LEFT_ALL.finding(path, f"{name!r} is no longer in __all__", subject)
        message = "it still imports, but is no longer exported"
        if _gained_all(module, versions):
            subject = Subject(LEFT_OUT_OF_NEW_ALL, (module.path,))
            message = "it still imports, but the module's new __all__ leaves it out"
        return NAME_UNEXPORTED.finding(path, message, subject)
    if isinstance(was, Module) and f"{module.path}.{name}" in versions.new.api.modules:
        return _submodule_not_imported(path, module, versions)
    return removed_object(path, was)


def _gained_all(module: Module, versions: Versions) -> bool:
    """That is one cause, however many names it leaves out."""
    now = versions.new.api.modules.get(module.path)
    return now is not None and now.has_all and not module.has_all


def _submodule_not_imported(path: str, parent: Module, versions: Versions) -> Finding:
    name = name_of(path)
    subject = Subject("submodule", (name,))
    is_live = bool(versions.new.api.hints.unexported)
    if is_live or parent.has_all:
        message = f"submodule {name!r} now needs an import of its own"
        return NAME_REMOVED.finding(path, message, subject)
    message = f"submodule {name!r} may now need an import of its own"
    return NAME_UNEXPORTED.finding(path, message, subject)


def removed_object(path: str, removed: ApiObject) -> Finding:
    name = name_of(path)
    message = f"{exact_noun(removed)} {name!r} was removed"
    return NAME_REMOVED.finding(path, message, Subject(noun(removed), (name,)))


def added_name(path: str, added: ApiObject, *, in_class: bool = False) -> Finding:
    name = name_of(path)
    message = f"{exact_noun(added, in_class=in_class)} {name!r} was added"
    return NAME_ADDED.finding(path, message, Subject(noun(added, in_class=in_class), (name,)))


def removed_member(classes: Pair[Class], member: Member) -> Finding:
    fate = fate_of(classes.versions, classes.old, classes.new, member)
    subject = Subject(noun(member, in_class=True), (member.name,), new=fate.base)
    if fate.kind == "no_longer_a_duty":
        subject = Subject("duty", (member.name,))
    path = f"{classes.path}.{member.name}"
    message = fate_in_words(member, fate, _nested(classes.versions.old, path, member))
    removal = _RULE_OF_FATE[fate.kind].finding(path, message, subject)
    return _where_it_was(removal, member, classes.versions)


def added_member(classes: Pair[Class], member: Member) -> Finding:
    name = member.name
    path = f"{classes.path}.{name}"
    subject = Subject("member", (name,))
    if member.is_abstract:
        duty = new_duty(path, name)
        if _comes_from_a_dependency(classes, member):
            return doubted(duty, "a dependency's class asks for it")
        return duty
    if name in ("__setattr__", "__delattr__") and "frozen" not in classes.new.options:
        message = f"a new {name} may refuse what used to work"
        return ASSIGNMENT_INTERCEPTED.finding(path, message, subject)
    if classes.new.form == "protocol":
        return PROTOCOL_MEMBER_ADDED.finding(path, f"implementers must now have {name!r}", subject)
    is_only_read = classes.versions.new.is_only_received(classes.new.path)
    if isinstance(member, Attribute) and member.required and not is_only_read:
        return REQUIRED_KEY_ADDED.finding(path, f"required key {name!r} was added", subject)
    return added_name(path, _nested(classes.versions.new, path, member), in_class=True)


def _nested(view: View, path: str, member: Member) -> ApiObject:
    """The class that the member holds, if it holds one."""
    is_class = isinstance(member, Attribute) and member.kind == "class"
    return (view.resolve_class(path) if is_class else None) or member


def new_duty(path: str, name: str) -> Finding:
    message = f"subclasses must now define {name!r}"
    return ABSTRACT_MEMBER_ADDED.finding(path, message, Subject("member", (name,)))


def is_duty(member: Member) -> bool:
    """Listed only because subclasses must define it."""
    return member == Function(member.name, is_abstract=True)


def _comes_from_a_dependency(classes: Pair[Class], duty: Member) -> bool:
    """It has the same foreign bases, and never had a member of that name."""
    if not is_duty(duty) or duty.name in (*classes.old.members, *classes.old.implemented_members):
        return False
    bases = kept_third_party_bases(classes.versions, classes.old, classes.new)
    if not bases:
        return False
    seen = [each for each in map(classes.versions.new.foreign, bases) if each]
    return not duty.name.startswith("_") or any(duty.name in each.members for each in seen)


def with_rename_hint(
    removal: Finding, removed: ApiObject, arrivals: Mapping[str, ApiObject], departures: int
) -> Finding:
    """Suggest a new name that holds the same kind of object, if one stands out."""
    name = name_of(removal.path)
    is_worth_a_guess = removal.severity is BREAKING and not name.startswith("__")
    if not is_worth_a_guess or len(arrivals) > _MOST_RENAME_CANDIDATES:
        return removal
    successor = _likely_successor(name, removed, arrivals, departures)
    return dataclasses.replace(removal, message=removal.message + rename_hint(successor))


def _likely_successor(
    name: str, removed: ApiObject, arrivals: Mapping[str, ApiObject], departures: int
) -> str | None:
    alike = [other for other, new in arrivals.items() if _outline(new) == _outline(removed)]
    likely = [other for other in alike if are_similar(name, other)]
    if not likely and departures == len(arrivals) == 1 and not _is_featureless(removed):
        likely = alike
    return likely[0] if len(likely) == 1 else None


def _is_featureless(api_object: ApiObject) -> bool:
    """Any two attributes without a value are alike."""
    return isinstance(api_object, Attribute) and api_object.content is None


def _outline(api_object: ApiObject) -> object:
    if isinstance(api_object, Function):
        return api_object.signature and [each.name for each in api_object.signature.parameters]
    if isinstance(api_object, Attribute):
        return api_object.kind, api_object.content
    return type(api_object), sorted(api_object.members)
