"""Judging TensorFlow's goldens, which flatten inheritance, aliases and keyword-only parameters."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence

from apicompat.model.api import (
    Api,
    Attribute,
    AttributeKind,
    Class,
    Function,
    Member,
    MethodKind,
    Parameter,
)
from apicompat.model.findings import BREAKING, WARNING, Rule
from apicompat.resolve import stdlib
from apicompat.resolve.binding import pair, positional, renames, smallest_call
from apicompat.resolve.view import CUT_SHORT
from apicompat.rules.calls import (
    PARAMETER_ADDED,
    PARAMETER_MADE_REQUIRED,
    PARAMETER_RELAXED,
    REQUIRED_PARAMETER_ADDED,
    changed_default,
    compare_calls,
)
from apicompat.rules.rule import Change

DEFAULTS_AMBIGUOUS = Rule(
    "defaults-ambiguous",
    WARNING,
    "TensorFlow's argspec lists keyword-only parameters among the others, so `g(a=1, *, k)` and "
    "`h(a, k=1)` look the same. The defaults changed, and the goldens don't say whose.",
    "Read the source, or move to the default dialect.",
)
_TYPE_TEXT = re.compile(r"<(class|type|enum|flag) '(?:exceptions\.)?(.*)'>")
_PROPERTIES = (
    "property",
    "getset_descriptor",
    "member_descriptor",
    "_tuplegetter",
    "cached_property",
)
_METACLASS = re.compile(r"type|EnumType|\w*(Meta|Meta[cC]lass|ProtocolMessageType)")
_SCAFFOLDING = ("ABC", "Generic", "Protocol")
_FROM_ENUM_BASES = frozenset({*dir(int), *dir(str), "is_integer", "bit_count"})
_ABOUT_DEFAULTS = (PARAMETER_MADE_REQUIRED, PARAMETER_RELAXED, REQUIRED_PARAMETER_ADDED)


def compare_argspecs(
    old: Sequence[Parameter], new: Sequence[Parameter], callee: str
) -> Iterator[Change]:
    """The parameters arrive with the defaults on the last ones, which is only one reading."""
    changes = list(compare_calls(old, new, callee))
    pairs = pair(old, new) | renames(old, new)
    changed = [
        p
        for p in old
        if p.name in pairs
        and None not in (p.default, pairs[p.name].default)
        and p.default != pairs[p.name].default
    ]
    doubtful = [
        each
        for each in changes
        if each.rule in _ABOUT_DEFAULTS and "no call names" not in each.message
    ]
    if not (_is_open(old) or _is_open(new)) or not (changed or doubtful):
        yield from changes
        yield from (changed_default(p, pairs[p.name].default) for p in changed)
        return
    (before, needed), (after, needs) = _counted(old), _counted(new)
    if needs > needed:  # whichever they are, the smallest old call is now short of one
        yield from (
            each for each in changes if each not in doubtful and each.rule is not PARAMETER_ADDED
        )
        if not any(each.rule.severity is BREAKING and each not in doubtful for each in changes):
            added = [
                p.name
                for p in positional(new)
                if p.name not in {each.name for each in pairs.values()}
            ]
            rule = REQUIRED_PARAMETER_ADDED if added else PARAMETER_MADE_REQUIRED
            example = None if _is_open(old) else smallest_call(old).spelled(callee)
            message = f"it now has {needs} required parameters, not {needed}"
            yield Change(rule, message + (f"; new: {', '.join(added)}" if added else ""), example)
    else:
        yield from (each for each in changes if each not in doubtful)
    if before != after or (needs <= needed) or (_is_open(new) and after):
        yield Change(
            DEFAULTS_AMBIGUOUS,
            f"the defaults were [{', '.join(before)}] and are [{', '.join(after)}]; "
            "the argspec leaves it open which parameter has which",
        )


def _counted(parameters: Sequence[Parameter]) -> tuple[list[str], int]:
    defaults = [each.default for each in parameters if each.default is not None]
    return defaults, len(positional(parameters)) - len(defaults)


def _is_open(parameters: Sequence[Parameter]) -> bool:
    return all(_counted(parameters))


def comparable(old: Api, new: Api) -> tuple[Api, Api]:
    """Both sides in the terms that the rules know, less what only one side's era records."""
    newest = all(map(_has_method_kinds, (old, new)))
    return _Reading(old, newest).api(), _Reading(new, newest).api()


def _has_method_kinds(api: Api) -> bool:
    members = (member for cls in api.classes.values() for member in cls.members.values())
    return any(
        isinstance(each, Function)
        and (each.method_kind != "instance" or _is_extra_dunder(each.name))
        for each in members
    )


def _is_extra_dunder(name: str) -> bool:
    return name.startswith("__") and name != "__init__"


def _type_name(text: str) -> str:
    match = _TYPE_TEXT.fullmatch(text)
    return match[2] if match else text


class _Reading:
    def __init__(self, source: Api, has_method_kinds: bool) -> None:
        self.source, self.has_method_kinds = source, has_method_kinds
        self.paths: dict[str, list[str]] = {}  # each class's goldens, by its private name
        for cls in source.classes.values():
            if cls.bases:
                self.paths.setdefault(_type_name(cls.bases[0]), []).append(cls.path)

    def api(self) -> Api:
        modules = {
            path: dataclasses.replace(module, members=self.members(path, module.members, None))
            for path, module in self.source.modules.items()
        }
        classes = {path: self.cls(cls) for path, cls in self.source.classes.items()}
        return dataclasses.replace(self.source, modules=modules, classes=classes)

    def cls(self, cls: Class) -> Class:
        """Public ancestors become bases. All, by bare name, go in `passes_for` to show kinship."""
        names = [_type_name(each) for each in cls.bases]
        bases = [
            path for name in names[1:] if name != names[0] for path in self.paths.get(name, ())
        ]
        last = names[-1] if names else "object"
        if last.rpartition(".")[2] in _SCAFFOLDING:
            bases.append(CUT_SHORT)
        elif stdlib.stdlib_class(last):
            bases.append(last)
        elif last not in self.paths:
            bases.append(CUT_SHORT)
        own = [name for name in names if not stdlib.stdlib_class(name)]
        kin = tuple(f"_{name.rpartition('.')[2]}" for name in own)
        is_enum = bool(cls.bases) and cls.bases[0].startswith(("<enum", "<flag"))
        dropped = _FROM_ENUM_BASES if is_enum else _dropped_by_later_eras(last)
        members = self.members(
            cls.path, {n: m for n, m in cls.members.items() if n not in dropped}, cls
        )
        return dataclasses.replace(
            cls,
            members=members,
            bases=tuple(bases),
            passes_for=kin,
            form="enum" if is_enum else None,
        )

    def members(
        self, parent: str, members: Mapping[str, Member], cls: Class | None
    ) -> dict[str, Member]:
        found: dict[str, Member] = {}
        for name, member in members.items():
            if isinstance(member, Attribute):
                found[name] = self.attribute(f"{parent}.{name}", member, cls)
            elif cls is None:
                found[name] = member
            elif (self.has_method_kinds or not _is_extra_dunder(name)) and (
                member.signature or name != "__init__"
            ):
                found[name] = (
                    member
                    if self.has_method_kinds
                    else dataclasses.replace(member, method_kind=_guess_binding(member))
                )
        return found

    def attribute(self, path: str, member: Attribute, cls: Class | None) -> Attribute:
        name = _type_name(member.mtype or "").rpartition(".")[2]
        kind: AttributeKind = "value"
        if path in self.source.classes or _METACLASS.fullmatch(name):
            kind = "class"
        elif path in self.source.modules or name == "module":
            kind = "module"
        elif name in _PROPERTIES:
            kind = "property"
        elif (
            cls and cls.bases[:1] == (member.mtype,) and cls.bases[0].startswith(("<enum", "<flag"))
        ):
            kind = "enum_member"
        mtype = {"long": "int", "unicode": "str"}.get(name, name)
        return Attribute(member.name, kind, mtype if kind == "value" and mtype else None)


def _guess_binding(method: Function) -> MethodKind:
    """Before `method_kind`, only the first parameter's name tells."""
    first = method.signature.parameters[:1] if method.signature else None
    if (
        first is None
        or method.name == "__init__"
        or (first and (first[0].name == "self" or first[0].is_variadic))
    ):
        return "instance"
    return "class" if first and first[0].name == "cls" else "static"


def _dropped_by_later_eras(base: str) -> frozenset[str]:
    if stdlib.is_subclass(base, "BaseException"):
        return frozenset({"args", "add_note", "message"})
    known = stdlib.describe(base) if base == "inspect.Signature" else None
    return known.members if known else frozenset()
