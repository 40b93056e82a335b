"""The library in both versions, as a caller's names reach into it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from apicompat.errors import ApicompatError
from apicompat.model.api import Api, ApiObject, Attribute, Class, Function, Module
from apicompat.model.types import ANY, NONE_TYPE, Named, Type, alternatives
from apicompat.resolve.expansion import SELF
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target, View


@dataclass(frozen=True, eq=False)
class Ref:
    """What one expression stands for under each version."""

    path: str  # as the caller reached it
    old: ApiObject
    new: ApiObject | None  # for something that is gone, its replacement if it has one
    holder: Ref | None = None  # what it was read from
    is_instance: bool = False  # an instance of the classes `old` and `new`
    is_gone: bool = False
    replacement: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def access(self) -> Literal["module", "class", "instance"]:
        if self.holder is None or not isinstance(self.holder.old, Class):
            return "module"
        return "instance" if self.holder.is_instance else "class"


class Library:
    def __init__(self, old: Api, new: Api, renames: Mapping[str, str]) -> None:
        self.versions = Versions(old, new)
        self.old, self.new = self.versions.old, self.versions.new
        self.unimportable = {
            path: why for path, why in new.skipped.items() if path not in old.skipped
        }
        self.tops = {path.partition(".")[0] for path in old.modules}
        self.renames = renames
        self._former = {after: before for before, after in renames.items()}
        for before, after in renames.items():
            is_ours = after.partition(".")[0] in self.tops or "." not in after
            if is_ours and self.old.resolve(before) and not self.new.resolve(after):
                raise ApicompatError(f"`renames` maps {before} to {after}, which NEW doesn't have")

    def module(self, path: str) -> Ref | None:
        """What an import statement names: a module, even where a function shadows it."""
        old = self.old.api.modules.get(path) or self.old.api.modules.get(self._former.get(path, ""))
        if old is None:
            # Above a namespace package's goldens there are modules that have none.
            is_above = any(each.startswith(f"{path}.") for each in self.old.api.modules)
            return Ref(path, Module(path), Module(path)) if is_above else None
        if new := self.new.api.modules.get(path):
            return Ref(path, old, new)
        replacement = self._renamed(path)
        new = self.new.api.modules.get(replacement or "")
        return Ref(path, old, new, is_gone=True, replacement=replacement)

    def member(self, holder: Ref, name: str) -> Ref | None:
        """None for what the old version's API doesn't describe."""
        if isinstance(holder.old, Function | Attribute):
            value = self.value(holder)
            return self.member(value, name) if value else _function_attribute(holder, name)
        if holder.new is not None and type(holder.new) is not type(holder.old):
            return None
        path = f"{holder.path}.{name}"
        new = _inside(self.new, holder.new, name)
        old = _inside(self.old, holder.old, name) or (new and self._predecessor(path, new))
        if old is None:
            return self.module(path) if isinstance(holder.old, Module) else None
        ref = Ref(path, old.object, new and new.object, holder, is_gone=new is None)
        if new is None or self.is_deprecated_name(holder.new, name):
            replacement = self._replacement(path, old, new)
            successor = new or self.new.resolve(replacement or "")
            return replace(ref, new=successor and successor.object, replacement=replacement)
        is_deprecated = new.object.deprecated and not old.object.deprecated
        return replace(ref, replacement=self.renames.get(path)) if is_deprecated else ref

    @staticmethod
    def is_deprecated_name(holder: ApiObject | None, name: str) -> bool:
        """The name is deprecated, as opposed to the thing that it is an alias of."""
        member = holder.members.get(name) if isinstance(holder, Module) else None
        return isinstance(member, Attribute) and member.deprecated and bool(member.alias_of)

    def _predecessor(self, path: str, new: Target) -> Target | None:
        """For code that has moved to a new name while the rest of its call hasn't."""
        names = (
            self._former.get(path),
            self._former.get(new.path),
            *self.new.aliases.get(new.path, ()),
        )
        return next(filter(None, map(self.old.resolve, filter(None, names))), None)

    def _renamed(self, path: str) -> str | None:
        """By the `renames` table, where a module's entry covers all that is in it."""
        parent, _, name = path.rpartition(".")
        if path in self.renames or not parent:
            return self.renames.get(path)
        moved = self._renamed(parent)
        return f"{moved}.{name}" if moved and self.new.resolve(f"{moved}.{name}") else None

    def _replacement(self, path: str, old: Target, new: Target | None) -> str | None:
        """A name in good standing for the very same object, in the same module if there is one."""
        if renamed := self._renamed(path) or self.renames.get(old.path):
            return renamed
        view, target = (self.new, new) if new else (self.old, old)
        names = []
        for each in (target.path, *view.aliases.get(target.path, ())):
            parent, _, name = each.rpartition(".")
            home, found = self.new.api.modules.get(parent), self.new.resolve(each)
            if home and found and not found.object.deprecated and not home.deprecated:
                if not self.is_deprecated_name(home, name):
                    names.append(each)
        beside = [each for each in names if each.rpartition(".")[0] == path.rpartition(".")[0]]
        return next(iter(beside or names), None)

    def value(self, ref: Ref) -> Ref | None:
        """The instance that an attribute or a callable object holds."""
        sides = [
            getattr(each, "annotation", None) or Named(getattr(each, "mtype", None) or "Any")
            for each in (ref.old, ref.new)
        ]
        return self._instance(ref, *sides)

    def result(self, callee: Ref, how: Literal["called", "awaited", "entered"]) -> Ref | None:
        """The instance that a call gives, when it is used in this way."""
        if isinstance(callee.old, Class) and not callee.is_instance:
            is_plain = how == "called" and isinstance(callee.new, Class)
            return Ref(callee.path, callee.old, callee.new, is_instance=True) if is_plain else None
        return self._instance(callee, _returned(callee.old, how), _returned(callee.new, how))

    def entered(self, method: Ref) -> Ref | None:
        """What `with` binds. An `__enter__` that doesn't say is taken to return `self`."""
        if not isinstance(method.old, Function):
            return None
        if method.old.signature and method.old.signature.returns is None:
            return method.holder
        return self.result(method, "awaited" if method.old.is_async else "called")

    def _instance(self, source: Ref, old: Type, new: Type) -> Ref | None:
        before, after = (getattr(_without_none(each), "name", "") for each in (old, new))
        if source.holder and source.access != "module" and _is_self(source.old, _without_none(old)):
            return replace(source.holder, is_instance=True)
        cls = self.old.api.classes.get(before)
        # A result that is now of an unknown class may well have all that the old one had.
        successor = self.new.api.classes.get(after)
        return Ref(before, cls, successor, is_instance=True) if cls and successor else None


def _inside(view: View, holder: ApiObject | None, name: str) -> Target | None:
    if isinstance(holder, Class):
        found = view.members(holder).get(name)
        return view.follow(*found) if found else None
    return view.resolve(f"{holder.path}.{name}") if isinstance(holder, Module) else None


def _function_attribute(holder: Ref, name: str) -> Ref | None:
    old, new = holder.old, holder.new
    if isinstance(old, Function) and isinstance(new, Function) and name in old.attributes:
        if name not in new.attributes and not new.mtype:
            return Ref(f"{holder.path}.{name}", Attribute(name), None, holder, is_gone=True)
    return None


def _returned(function: ApiObject | None, how: str) -> Type:
    if not isinstance(function, Function):
        return ANY
    forms = function.overloads or filter(None, [function.signature])
    texts = {each.returns for each in forms}
    found = (len(texts) == 1 and texts.pop()) or ANY
    if function.is_context_manager:
        return (
            found.arguments[0]
            if how == "entered" and isinstance(found, Named) and found.arguments
            else ANY
        )
    return found if how == ("awaited" if function.is_async else "called") else ANY


def _without_none(found: Type) -> Type:
    parts = [each for each in alternatives(found) if each != NONE_TYPE]
    return parts[0] if len(parts) == 1 else found


def _is_self(member: ApiObject, returned: Type) -> bool:
    """`-> Self`, or `(self: T) -> T`."""
    signature = member.signature if isinstance(member, Function) else None
    first = signature.parameters[0].annotation if signature and signature.parameters else None
    is_bound = isinstance(member, Function) and member.method_kind != "static"
    return returned == SELF or (is_bound and first in (returned, Named("type", (returned,))))
