"""The library in both versions, as a caller's names reach into it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from apicompat.errors import ApicompatError
from apicompat.impact.given import Invocation, held_type, is_self, named_class, returned_type
from apicompat.impact.replacements import Replacements, is_deprecated_alias
from apicompat.model.api import Api, ApiObject, Attribute, Class, Function, Module
from apicompat.model.paths import name_of
from apicompat.model.types import Type
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target, View

Access = Literal["module", "class", "instance"]


@dataclass(frozen=True, eq=False)
class LibraryObject:
    """What one of a caller's expressions stands for under each version."""

    path: str  # as the caller reached it
    old: ApiObject
    new: ApiObject | None  # for something that is gone, its replacement if it has one
    holder: LibraryObject | None = None  # what it was read from
    is_instance: bool = False  # an instance of the classes `old` and `new`
    is_gone: bool = False
    replacement: str | None = None

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def access(self) -> Access:
        """What kind of object it was read from."""
        if self.holder is None or not isinstance(self.holder.old, Class):
            return "module"
        if self.holder.is_instance:
            return "instance"
        return "class"

    @property
    def old_holder(self) -> ApiObject | None:
        if self.holder is None:
            return None
        return self.holder.old

    @property
    def new_holder(self) -> ApiObject | None:
        if self.holder is None:
            return None
        return self.holder.new

    @property
    def is_newly_deprecated(self) -> bool:
        return self.new is not None and self.new.deprecated and not self.old.deprecated


class Library:
    def __init__(self, old: Api, new: Api, renames: Mapping[str, str]) -> None:
        self.versions = Versions(old, new)
        self.old = self.versions.old
        self.new = self.versions.new
        self.packages = {path.partition(".")[0] for path in old.modules}
        self.unimportable = {
            path: reason for path, reason in new.skipped.items() if path not in old.skipped
        }
        self.replacements = Replacements(self.versions, renames)
        self._check_renames(renames)

    def _check_renames(self, renames: Mapping[str, str]) -> None:
        for before, after in renames.items():
            is_ours = self.owns(after) or "." not in after
            if is_ours and self.old.resolve(before) and not self.new.resolve(after):
                raise ApicompatError(f"`renames` maps {before} to {after}, which NEW doesn't have")

    def owns(self, path: str) -> bool:
        return path.partition(".")[0] in self.packages

    def module(self, path: str) -> LibraryObject | None:
        """What an import statement names: a module, even where a function shadows it."""
        old_modules = self.old.api.modules
        new_modules = self.new.api.modules
        old = old_modules.get(path) or old_modules.get(self.replacements.former_path(path))
        if old is None:
            return self._namespace_package(path)
        if path in new_modules:
            return LibraryObject(path, old, new_modules[path])
        replacement = self.replacements.renamed(path)
        new = new_modules.get(replacement or "")
        return LibraryObject(path, old, new, is_gone=True, replacement=replacement)

    def _namespace_package(self, path: str) -> LibraryObject | None:
        """Above a namespace package's goldens there are modules that have none."""
        if any(each.startswith(f"{path}.") for each in self.old.api.modules):
            return LibraryObject(path, Module(path), Module(path))
        return None

    def member(self, holder: LibraryObject, name: str) -> LibraryObject | None:
        """None for what the old version's API doesn't describe."""
        if isinstance(holder.old, Function | Attribute):
            if instance := self.held_instance(holder):
                return self.member(instance, name)
            return _lost_function_attribute(holder, name)
        if holder.new is not None and type(holder.new) is not type(holder.old):
            return None
        path = f"{holder.path}.{name}"
        old = _look_inside(self.old, holder.old, name)
        new = _look_inside(self.new, holder.new, name)
        if old is None and new is not None:
            old = self.replacements.predecessor(path, new)
        if old is not None:
            return self._described_member(holder, path, old, new)
        if isinstance(holder.old, Module):
            return self.module(path)
        return None

    def _described_member(
        self, holder: LibraryObject, path: str, old: Target, new: Target | None
    ) -> LibraryObject:
        if new is None:
            gone = LibraryObject(path, old.object, None, holder, is_gone=True)
            replacement = self.replacements.of_removed(path, old)
            if successor := self.new.resolve(replacement or ""):
                gone = replace(gone, new=successor.object)
            return replace(gone, replacement=replacement)
        member = LibraryObject(path, old.object, new.object, holder)
        if is_deprecated_alias(holder.new, member.name):
            return replace(member, replacement=self.replacements.of_alias(path, old, new))
        if member.is_newly_deprecated:
            return replace(member, replacement=self.replacements.renames.get(path))
        return member

    def held_instance(self, holder: LibraryObject) -> LibraryObject | None:
        """The instance that an attribute or a callable object holds."""
        return self._instance(holder, held_type(holder.old), held_type(holder.new))

    def result(self, callee: LibraryObject, invocation: Invocation) -> LibraryObject | None:
        """The instance that a call gives, when it is used in this way."""
        if isinstance(callee.old, Class) and not callee.is_instance:
            if invocation == "called" and isinstance(callee.new, Class):
                return LibraryObject(callee.path, callee.old, callee.new, is_instance=True)
            return None
        old = returned_type(callee.old, invocation)
        new = returned_type(callee.new, invocation)
        return self._instance(callee, old, new)

    def entered(self, method: LibraryObject) -> LibraryObject | None:
        """What `with` binds. An `__enter__` that doesn't say is taken to return `self`."""
        if not isinstance(method.old, Function):
            return None
        if method.old.signature and method.old.signature.returns is None:
            return method.holder
        if method.old.is_async:
            return self.result(method, "awaited")
        return self.result(method, "called")

    def _instance(self, giver: LibraryObject, old: Type, new: Type) -> LibraryObject | None:
        """What a member gives, from its type in each version."""
        if giver.holder and giver.access != "module" and is_self(giver.old, old):
            return replace(giver.holder, is_instance=True)
        old_class = named_class(self.old, old)
        new_class = named_class(self.new, new)
        # A result that is now of an unknown class may well have all that the old one had.
        if old_class is None or new_class is None:
            return None
        return LibraryObject(old_class.path, old_class, new_class, is_instance=True)


def _look_inside(view: View, holder: ApiObject | None, name: str) -> Target | None:
    if isinstance(holder, Module):
        return view.resolve(f"{holder.path}.{name}")
    if isinstance(holder, Class) and name in view.members(holder):
        return view.follow(*view.members(holder)[name])
    return None


def _lost_function_attribute(holder: LibraryObject, name: str) -> LibraryObject | None:
    """Such as `cache_clear`, once the function is no longer cached."""
    if not isinstance(holder.old, Function) or not isinstance(holder.new, Function):
        return None
    if name not in holder.old.attributes or name in holder.new.attributes or holder.new.mtype:
        return None
    return LibraryObject(f"{holder.path}.{name}", Attribute(name), None, holder, is_gone=True)
