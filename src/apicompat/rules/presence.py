"""Names, members and modules that came or went."""

from __future__ import annotations

from collections.abc import Mapping

from apicompat.model.api import Attribute, Class, Function, Member, Module
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.resolve.binding import are_similar
from apicompat.resolve.versions import Versions
from apicompat.rules.members import Thing, noun
from apicompat.rules.rule import RENAME_HINT, Change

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
    WARNING,
    "It imported in the old release and fails in the new one, perhaps for want of a new extra.",
    "Declare the dependency, or import it only where it is used.",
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
_OPERATORS = {"__eq__": "; == now compares by identity"}


def removed_name(module: Module, member: Member, thing: Thing, versions: Versions) -> Change:
    name, api = member.name, versions.new.api
    if name in versions.new.unexported(module):
        if module.has_all and not member.unlisted:
            return Change(NAME_LEFT_ALL, f"{name!r} is no longer in __all__")
        return Change(NAME_UNEXPORTED, f"{name!r} still imports, but is no longer exported")
    if isinstance(thing, Module) and f"{module.path}.{name}" in api.modules:
        if not api.hints.unexported and not module.has_all:
            return Change(NAME_UNEXPORTED, f"submodule {name!r} may now need an import of its own")
        return Change(NAME_REMOVED, f"submodule {name!r} now needs an import of its own")
    return Change(NAME_REMOVED, f"{noun(thing)} {name!r} was removed")


def removed_member(old: Class, new: Class, member: Member, versions: Versions) -> Change:
    name, view = member.name, versions.new
    subject = f"{noun(member, in_class=True)} {name!r}"
    if member.is_abstract and _is_opaque(member):  # listed only as a duty of subclasses
        return Change(MEMBER_INHERITED, f"subclasses no longer have to define {name!r}")
    if (name == "__class_getitem__" and new.type_parameters) or name == "__init_subclass__":
        return Change(MEMBER_INHERITED, f"{subject} is now the standard one")
    unseen = []
    for base in () if _is_data(member) or name in new.members else view.foreign_bases(new):
        known = view.foreign(base)
        if known is None and not view.flat:
            unseen.append(base)
        elif known and name in known.members:
            return Change(MEMBER_INHERITED, f"{subject} now comes from {base}")
    if unseen:
        return Change(MEMBER_UNDECIDED, f"{subject} was removed, unless {unseen[0]} provides it")
    if (
        "__getattr__" in view.members(new)
        and "__getattr__" not in versions.old.members(old)
        and name[0] != "_"
    ):
        return Change(
            MEMBER_UNDECIDED, f"{subject} was removed, unless the new __getattr__ serves it"
        )
    return Change(
        MEMBER_REMOVED, f"{subject} was removed{_OPERATORS.get(name, '')}", about=("presence", name)
    )


def _is_opaque(member: Member) -> bool:
    return isinstance(member, Function) and not member.signature and not member.overloads


def _is_data(member: Member) -> bool:
    return isinstance(member, Attribute) and member.kind in ("key", "field", "enum_member")


def added_member(cls: Class, member: Member) -> Change:
    name = member.name
    if member.is_abstract:
        return Change(ABSTRACT_MEMBER_ADDED, f"subclasses must now define {name!r}")
    if cls.form == "protocol":
        return Change(PROTOCOL_MEMBER_ADDED, f"implementers must now have {name!r}")
    if isinstance(member, Attribute) and member.required:
        return Change(REQUIRED_KEY_ADDED, f"required key {name!r} was added")
    return Change(
        NAME_ADDED, f"{noun(member, in_class=True)} {name!r} was added", about=("presence", name)
    )


def with_rename_hint(
    change: Change, name: str, thing: Thing, arrivals: Mapping[str, Thing], departures: int
) -> Change:
    """Suggest a new name that holds the same kind of thing, if one stands out."""
    if (
        change.rule.severity is not BREAKING
        or len(arrivals) > _MOST_RENAME_CANDIDATES
        or name.startswith("__")
    ):
        return change
    alike = [other for other, new in arrivals.items() if _outline(new) == _outline(thing)]
    similar = [other for other in alike if are_similar(name, other)]
    is_featureless = isinstance(thing, Attribute) and thing.value is None  # any two are alike
    likely = similar or (alike if departures == len(arrivals) == 1 and not is_featureless else [])
    if len(likely) != 1:
        return change
    return change._replace(message=f"{change.message}{RENAME_HINT}{likely[0]!r}?")


def _outline(thing: Thing) -> object:
    if isinstance(thing, Function):
        return thing.signature and [each.name for each in thing.signature.parameters]
    if isinstance(thing, Attribute):
        return thing.kind, thing.value
    return type(thing), sorted(thing.members)
