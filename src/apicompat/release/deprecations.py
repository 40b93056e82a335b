"""What an API has deprecated, what it says of each, and what users should turn to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from apicompat.model.api import Attribute, Class, Function, Member, Parameter, alias_of
from apicompat.model.findings import Finding, Subject
from apicompat.model.insides import Notice
from apicompat.model.paths import name_of, parent_of, upwards_from, within
from apicompat.probe.objects import CONSTRUCTORS
from apicompat.resolve.callables import constructors_of
from apicompat.resolve.view import Target, View

_NAME = (
    r"(?:the |an? |new |method |function |class |property |attribute )*"
    r"(?::[\w:]+:)?[`'\"]*(?:raise |await )?~?\.?(?P<name>[^\W\d](?:[\w.]*\w)?)"
    r"(?P<mark>[`'\"(])?"
)
_ADVICE = (
    rf"\b(?:use|using|favou?r of|prefer|call|(?:replaced|superseded) (?:by|with)) {_NAME}",
    rf"\b(?:renamed(?: to| as)?|(?:moved|switch|migrate) to|import (?:it )?from) {_NAME}",
    rf"{_NAME}\)?[`'\"]* (?:should be used )?instead(?! of)",
)
_REMOVAL = re.compile(
    r"\b(?:remov|dropp|delet)\w+ (?:in|with|from|for) (?:(?!Python)[^\W\d][\w-]* ){0,2}"
    r"v?(\d+(?:\.\d+)*)(?![\w-])"
)
_ACCESSORS = {
    **dict.fromkeys(("assignment", "deprecated assignment"), "setter"),
    **dict.fromkeys(("deletion", "deprecated deletion"), "deleter"),
}


class Use(NamedTuple):
    """What can be deprecated: an object, or one way of using it."""

    path: str
    kind: str = ""  # "parameter", "overload", "setter" or "deleter"
    name: str = ""  # of the parameter, or the overload's signature

    def __str__(self) -> str:
        if self.kind == "parameter":
            return f"{self.path}({self.name})"
        if self.kind == "overload":
            return self.path + self.name
        return f"{self.path} ({self.kind})" if self.kind else self.path


class Advice(NamedTuple):
    message: str | None
    replacement: str | None  # a path, another parameter's name, or another package's name

    @property
    def announced_removal(self) -> str | None:
        """The version in which its message says that it will go."""
        found = _REMOVAL.search(self.message or "")
        return found[1] if found else None


def uses_in(finding: Finding, path: str) -> list[Use]:
    """Those that the finding removes or deprecates, at one of its paths."""
    match finding.subject:
        case Subject(kind) if kind in _ACCESSORS:
            return [Use(path, _ACCESSORS[kind])]
        case Subject("overload" | "deprecated overload", old=old, new=new):
            return [Use(path, "overload", old or new or "")]
        case Subject("parameter" | "variadic" | "parameter deprecation", names):
            return [Use(path, "parameter", name.lstrip("*")) for name in names]
    return [Use(path)]


def is_deprecated(use: Use, view: View) -> bool:
    """By itself, or as a part of something that is."""
    if view.is_deprecated(use.path):
        return True
    target = view.resolve(use.path)
    members: list[Member] = list(_functions_at(use.path, view))
    if target and isinstance(target.object, Attribute):
        members.append(target.object)
    return any(use in _deprecated_parts(use.path, each) for each in members)


def parameters_at(path: str, view: View) -> list[Parameter]:
    functions = _functions_at(path, view)
    forms = [form for each in functions for form in (each.met_signature, *each.overloads) if form]
    return [each for form in forms for each in form.parameters]


def _functions_at(path: str, view: View) -> list[Function]:
    """The one at this path, or a class's constructors."""
    match view.resolve(path):
        case Target(_, Function() as function):
            return [function]
        case Target(_, Class() as cls):
            return [each.function for each in constructors_of(view, cls)]
    return []


def deprecated_uses(view: View) -> list[Use]:
    """Each once: not what lies in something deprecated, nor its other names."""
    uses = []
    for namespace in view.api.namespaces():
        if isinstance(namespace, Class) and namespace.unexported:
            continue
        if namespace.deprecated:
            uses.append(Use(namespace.path))
        for name, member in namespace.members.items():
            path = namespace.path if name in CONSTRUCTORS else f"{namespace.path}.{name}"
            uses += [Use(path)] if member.deprecated else _deprecated_parts(path, member)
    whole = {use.path for use in uses if not use.kind}
    outer = [use for use in uses if whole.isdisjoint(upwards_from(parent_of(use.path)))]
    return sorted({use for use in outer if not use.kind or use.path not in whole})


def _deprecated_parts(path: str, member: Member) -> Iterator[Use]:
    if isinstance(member, Function):
        yield from (Use(path, "parameter", name) for name in member.deprecated_args)
        yield from (
            Use(path, "overload", str(each)) for each in member.overloads if each.deprecated
        )
        return
    if member.deprecated_setter:
        yield Use(path, "setter")
    if member.deprecated_deleter:
        yield Use(path, "deleter")


def advice_on(use: Use, view: View, today: View, renames: Mapping[str, str]) -> Advice:
    """`view` has the deprecation, and was read with its insides. `today` has the replacement."""
    notice = _notice_of(use, view)
    message = " ".join(notice.message.split()) or None
    if not use.kind and use.path in renames:
        return Advice(message, renames[use.path])
    for name, is_marked in _candidates(notice, use, view):
        if replacement := _meaning_of(name, is_marked, use, today):
            return Advice(message, replacement)
    return Advice(message, None)


def _notice_of(use: Use, view: View) -> Notice:
    """A class may warn in its constructor, and a member be retired with its class or module."""
    part = f"({use.name or use.kind})" if use.kind else ""
    target = view.resolve(use.path)
    homes = [use.path, *([target.path] if target else [])]
    homes += [f"{homes[-1]}.{name}" for name in CONSTRUCTORS]
    keys = [home + suffix for suffix in (part, "") for home in homes]
    for package, insides in view.api.hints.insides.items():
        for key in keys if within(use.path, package) else ():
            if key in insides.notices:
                return insides.notices[key]
    return Notice()


def _candidates(notice: Notice, use: Use, view: View) -> Iterator[tuple[str, bool]]:
    """Each name, surest first, and whether it is plainly a name and no ordinary word."""
    if found := re.fullmatch(r"[`'\"]*([^\W\d][\w.]*)(\(.*\))?[`'\"]*", notice.successor):
        yield found[1], True
    for pattern in _ADVICE:
        for found in re.finditer(pattern, f"{notice.message} {notice.successor}", re.IGNORECASE):
            yield found["name"], bool(found["mark"]) or "." in found["name"]
    if not use.kind:
        if home := alias_of(view.member_at(use.path)):
            yield home, False
        if notice.delegate and notice.delegate.partition(".")[0] != "super":
            yield notice.delegate, False


def _meaning_of(name: str, is_marked: bool, use: Use, today: View) -> str | None:
    """A name that the API doesn't have counts only if it is plainly one."""
    name = re.sub(r"^(self|cls)\.", "", name)
    if use.kind == "parameter" and name != use.name:
        if any(each.name == name for each in parameters_at(use.path, today)):
            return name
    scopes = [*upwards_from(parent_of(use.path)), ""]
    paths = [f"{scope}.{name}".lstrip(".") for scope in scopes]
    if found := _only_path_ending(name, today) if is_marked or "_" in name else None:
        paths.append(found)
    known = [path for path in paths if today.resolve(path)]
    for path in known:
        moved = f"{path}.{name_of(use.path)}"  # as in "it has moved to mylib.io"
        if path in today.api.modules and moved != use.path and today.resolve(moved):
            path = moved
        if not within(use.path, path) and not today.is_deprecated(path):
            return path
    is_itself = name in (use.name, name_of(use.path))
    return name if is_marked and not known and not is_itself else None


def _only_path_ending(name: str, view: View) -> str | None:
    first = name.partition(".")[0]
    holders = [each for each in view.api.modules.values() if first in each.members]
    paths = [f"{each.path}.{name}" for each in holders if not alias_of(each.members[first])]
    return paths[0] if len(paths) == 1 else None
