"""TensorFlow's goldens in the terms that the rules know, less what only one side's era records.

Such a golden lists all that its class inherits, names classes by their private paths, and has no
aliases: each name of a class has a whole golden of its own.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Collection

from apicompat.model.api import (
    Api,
    Attribute,
    AttributeKind,
    Class,
    Function,
    Member,
    MethodKind,
    Module,
)
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve import stdlib

_CLASS_TEXT = re.compile(r"<(class|type|enum|flag) '(?:exceptions\.)?(.*)'>")
_METACLASS = re.compile(r"type|EnumType|\w*(Meta|Meta[cC]lass|ProtocolMessageType)")
_PROPERTIES = "property getset_descriptor member_descriptor _tuplegetter cached_property".split()
_SCAFFOLDING = ("ABC", "Generic", "Protocol")
_PYTHON2_NAMES = {"long": "int", "unicode": "str"}


def restate(old: Api, new: Api) -> tuple[Api, Api]:
    has_method_kinds = _has_method_kinds(old) and _has_method_kinds(new)
    before = _Restater(old, has_method_kinds).api()
    after = _Restater(new, has_method_kinds).api()
    return _align_messages(before, after), _align_messages(after, before)


def private_names(cls: Class) -> list[str]:
    """Of the class and its ancestors, as a golden that is not yet restated gives them."""
    return [_class_name(text) for text in cls.bases]


def _class_name(text: str) -> str:
    match = _CLASS_TEXT.fullmatch(text)
    return match[2] if match else text


def _is_enum(cls: Class) -> bool:
    match = _CLASS_TEXT.fullmatch(cls.bases[0]) if cls.bases else None
    return match is not None and match[1] in ("enum", "flag")


def _has_method_kinds(api: Api) -> bool:
    for cls in api.classes.values():
        for name, member in cls.members.items():
            if isinstance(member, Function):
                if member.method_kind != "instance" or _is_extra_dunder(name):
                    return True
    return False


def _is_extra_dunder(name: str) -> bool:
    """Only the newest era lists these."""
    return name.startswith("__") and name != "__init__"


def _align_messages(api: Api, other: Api) -> Api:
    """Protobuf messages, as far as both sides describe them by their descriptors."""
    classes = {}
    for path, cls in api.classes.items():
        twin = other.classes.get(path)
        outer = api.classes.get(parent_of(path))
        if twin is None and outer and outer.descriptor is not None:
            continue  # a nested message, which the outer one's descriptor tells of
        if twin and cls.descriptor is None and twin.descriptor is not None:
            cls = twin  # the oldest era describes a message as a class
        classes[path] = cls
    return dataclasses.replace(api, classes=classes)


class _Restater:
    def __init__(self, source: Api, has_method_kinds: bool) -> None:
        self._source = source
        self._has_method_kinds = has_method_kinds
        self._paths: dict[str, list[str]] = {}  # each class's goldens, by its private name
        self._partial_ancestry: set[str] = set()
        for cls in source.classes.values():
            if cls.bases:
                self._paths.setdefault(_class_name(cls.bases[0]), []).append(cls.path)

    def api(self) -> Api:
        source = self._source
        modules = {path: self._module(each) for path, each in source.modules.items()}
        classes = {path: self._class(each) for path, each in source.classes.items()}
        hints = dataclasses.replace(
            source.hints, partial_ancestry=frozenset(self._partial_ancestry)
        )
        return dataclasses.replace(source, modules=modules, classes=classes, hints=hints)

    def _module(self, module: Module) -> Module:
        members = dict(module.members)
        for name, member in module.members.items():
            if isinstance(member, Attribute):
                members[name] = self._attribute(f"{module.path}.{name}", member, None)
        return dataclasses.replace(module, members=members)

    def _class(self, cls: Class) -> Class:
        """It lists what it inherits, so it only passes for its public ancestors."""
        names = private_names(cls)
        ancestors = [
            path for name in names[1:] if name != names[0] for path in self._paths.get(name, ())
        ]
        last = names[-1] if names else "object"  # the list stops at the first foreign class
        is_standard = name_of(last) not in _SCAFFOLDING and stdlib.find(last) is not None
        if not is_standard and last not in self._paths:
            self._partial_ancestry.add(cls.path)
        return dataclasses.replace(
            cls,
            members=self._class_members(cls, _left_out_by_later_eras(cls, last)),
            bases=(last,) if is_standard else (),
            passes_for=tuple(ancestors),
            form="enum" if _is_enum(cls) else None,
        )

    def _class_members(self, cls: Class, left_out: Collection[str]) -> dict[str, Member]:
        members: dict[str, Member] = {}
        for name, member in cls.members.items():
            if name in left_out:
                continue
            if isinstance(member, Attribute):
                members[name] = self._attribute(f"{cls.path}.{name}", member, cls)
            elif method := self._method(member):
                members[name] = method
        return members

    def _method(self, method: Function) -> Function | None:
        if method.name == "__init__" and method.signature is None:
            return None  # a built-in base's
        if self._has_method_kinds:
            return method
        if _is_extra_dunder(method.name):
            return None
        return dataclasses.replace(method, method_kind=_guess_method_kind(method))

    def _attribute(self, path: str, member: Attribute, cls: Class | None) -> Attribute:
        type_name = name_of(_class_name(member.mtype or ""))
        if kind := self._special_kind(path, type_name):
            return Attribute(member.name, kind)
        if cls and _is_enum(cls) and member.mtype == cls.bases[0]:
            return Attribute(member.name, "enum_member")
        return Attribute(member.name, mtype=_PYTHON2_NAMES.get(type_name, type_name) or None)

    def _special_kind(self, path: str, type_name: str) -> AttributeKind | None:
        if path in self._source.classes or _METACLASS.fullmatch(type_name):
            return "class"
        if path in self._source.modules or type_name == "module":
            return "module"
        return "property" if type_name in _PROPERTIES else None


def _guess_method_kind(method: Function) -> MethodKind:
    """Before `method_kind`, only the first parameter's name tells."""
    if method.signature is None or method.name == "__init__":
        return "instance"
    if not method.signature.parameters:
        return "static"
    first = method.signature.parameters[0]
    if first.name == "self" or first.is_variadic:
        return "instance"
    return "class" if first.name == "cls" else "static"


def _left_out_by_later_eras(cls: Class, foreign_base: str) -> set[str]:
    if _is_enum(cls):
        return _members_of("int") | _members_of("str") | {"__init__", "is_integer"}
    if stdlib.is_subclass(foreign_base, "BaseException"):
        return {"args", "add_note", "message"}
    if foreign_base == "inspect.Signature":
        return _members_of(foreign_base) | {"format"}
    return set()


def _members_of(standard_class: str) -> set[str]:
    cls = stdlib.find(standard_class)
    return set(cls.members) if cls else set()
