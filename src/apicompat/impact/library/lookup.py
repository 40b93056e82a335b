"""The library in both versions, as a caller's names reach into it."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from apicompat.impact.library.given import (
    Given,
    Invocation,
    given_by,
    held_type,
    is_self,
    named_class,
    parameter_type,
    returned_type,
    type_arguments,
)
from apicompat.impact.library.lost_members import LostMembers
from apicompat.impact.library.objects import LibraryObject
from apicompat.impact.library.replacements import Replacements, is_deprecated_alias
from apicompat.impact.library.version import LibraryVersion, Release
from apicompat.model.api import Api, ApiObject, Attribute, Class, Function, Module
from apicompat.model.types import ANY, Type
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target
from apicompat.system.errors import ApicompatError


class Library:
    def __init__(
        self, old: Api, new: Api, renames: Mapping[str, str], release: Release = ()
    ) -> None:
        """`release` has the numbers of the new version, if they are known."""
        self.versions = Versions(old, new)
        self.old = LibraryVersion(self.versions.old)
        self.new = LibraryVersion(self.versions.new)
        self.release = release
        self.packages = {path.partition(".")[0] for path in old.modules}
        self.unimportable = {
            path: reason
            for path, reason in new.skipped.items()
            if path not in old.skipped
            or (path in old.hints.scripts and path not in new.hints.scripts)
        }
        self.replacements = Replacements(self.old, self.new, renames)
        self.lost_members = LostMembers(self.versions)
        self._namespaces = {path.rpartition(".")[0] for path in old.modules}
        self._check_renames(renames)
        # Each answer is one object, so that what is worked out about it can be remembered too.
        self.module = functools.cache(self._module)
        self.member = functools.cache(self._member)

    def _check_renames(self, renames: Mapping[str, str]) -> None:
        for before, after in renames.items():
            is_ours = self.owns(after) or "." not in after
            if is_ours and self.old.view.resolve(before) and not self.new.view.resolve(after):
                raise ApicompatError(f"`renames` maps {before} to {after}, which NEW doesn't have")

    def owns(self, path: str) -> bool:
        return path.partition(".")[0] in self.packages

    def _module(self, path: str) -> LibraryObject | None:
        """What an import statement names: a module, even where a function shadows it."""
        old_modules = self.old.view.api.modules
        new_modules = self.new.view.api.modules
        old = old_modules.get(path) or old_modules.get(self.replacements.former_path(path))
        if old is None:
            return self._module_without_golden(path)
        if path in new_modules:
            return LibraryObject(path, old, new_modules[path])
        replacement = self.replacements.renamed(path)
        new = new_modules.get(replacement or "")
        return LibraryObject(path, old, new, is_gone=True, replacement=replacement)

    def _module_without_golden(self, path: str) -> LibraryObject | None:
        """A private one, or a namespace above the package."""
        if self.old.contents(path):
            if self.new.is_live(path) and self.new.has_module(path) is False:
                return LibraryObject(path, Module(path), None, is_gone=True)
        elif not any(f"{each}.".startswith(f"{path}.") for each in self._namespaces):
            return None
        return LibraryObject(path, Module(path), self.new.view.api.modules.get(path, Module(path)))

    def _member(self, holder: LibraryObject, name: str) -> LibraryObject | None:
        """None for what the old version's API doesn't describe."""
        if isinstance(holder.old, Function | Attribute):
            if instance := self.instance(self.held(holder)):
                return self.member(instance, name)
            return _lost_function_attribute(holder, name)
        if holder.new is not None and type(holder.new) is not type(holder.old):
            return None
        path = f"{holder.path}.{name}"
        old = self.old.look_inside(holder.old, name)
        new = self.new.look_inside(holder.new, name)
        if old is None and new is not None:
            old = self.replacements.predecessor(path, new)
        if old is not None:
            return self._described_member(holder, path, old, new)
        if isinstance(holder.old, Module):
            return self._at_its_private_home(holder, path, new) or self.module(path)
        return None

    def _described_member(
        self, holder: LibraryObject, path: str, old: Target, new: Target | None
    ) -> LibraryObject:
        if new is None:
            gone = LibraryObject(path, old.object, None, holder, is_gone=True)
            replacement = self.replacements.of_removed(path, old)
            if successor := self.new.view.resolve(replacement or ""):
                gone = replace(gone, new=successor.object)
            return replace(gone, replacement=replacement)
        member = LibraryObject(path, old.object, new.object, holder)
        if is_deprecated_alias(holder.new, member.name):
            return replace(member, replacement=self.replacements.of_alias(path, old, new))
        if member.is_newly_deprecated:
            return replace(member, replacement=self.replacements.renames.get(path))
        return member

    def _at_its_private_home(
        self, holder: LibraryObject, path: str, new: Target | None
    ) -> LibraryObject | None:
        old = self.old.defined_at(path)
        new = new or self.new.defined_at(path)
        if old is None or new is None:
            return None
        return LibraryObject(path, old.object, new.object, holder)

    # What members give

    def held(self, holder: LibraryObject) -> Given:
        """By an attribute or a callable object."""
        old = held_type(holder.old, self._inferred_type(holder, self.old))
        new = held_type(holder.new, self._inferred_type(holder, self.new))
        return given_by(holder, old, new)

    def returned(self, callee: LibraryObject, invocation: Invocation) -> Given:
        """By a call that is used in this way."""
        old = returned_type(callee.old, invocation, self._inferred_type(callee, self.old))
        new = returned_type(callee.new, invocation, self._inferred_type(callee, self.new))
        return given_by(callee, old, new)

    def passed(self, method: LibraryObject, parameter: str) -> Given:
        """By the library, to an override of this method."""
        old = parameter_type(method.old, parameter)
        return given_by(method, old, parameter_type(method.new, parameter))

    def _inferred_type(self, member: LibraryObject, version: LibraryVersion) -> Type:
        """What the source of a member without an annotation shows that it gives."""
        home = self.home_of(member, version)
        return version.insides(home).results.get(home, ANY)

    def home_of(self, used: LibraryObject, version: LibraryVersion) -> str:
        """The path at which one version writes the object, or "" if it has none."""
        holder = used.old_holder if version is self.old else used.new_holder
        target = version.look_inside(holder, used.name) or version.defined_at(used.path)
        return target.path if target else ""

    def instance(self, given: Given) -> LibraryObject | None:
        """If what is given is an instance of one of the library's classes."""
        giver = given.giver
        if giver.holder and giver.access != "module" and is_self(giver.old, given.old):
            return replace(giver.holder, is_instance=True)
        old_class = named_class(self.old.view, given.old)
        new_class = named_class(self.new.view, given.new)
        # A result that is now of an unknown class may well have all that the old one had.
        if old_class is None or new_class is None:
            return None
        instance = LibraryObject(old_class.path, old_class, new_class, is_instance=True)
        return replace(instance, type_arguments=type_arguments(given))

    def common_base(self, instances: Sequence[LibraryObject]) -> LibraryObject | None:
        """An instance of the nearest class that they all derive from, in both versions."""
        old_paths = _shared_ancestors([each.old for each in instances])
        new_paths = _shared_ancestors([each.new for each in instances])
        for path in old_paths:
            new = self.new.view.resolve_class(path)
            if path in self.old.view.api.classes and new and new.path in new_paths:
                return LibraryObject(path, self.old.view.api.classes[path], new, is_instance=True)
        return None


def _shared_ancestors(classes: Sequence[ApiObject | None]) -> list[str]:
    lineages = [(each.path, *each.bases) if isinstance(each, Class) else () for each in classes]
    return [path for path in lineages[0] if all(path in each for each in lineages)]


def _lost_function_attribute(holder: LibraryObject, name: str) -> LibraryObject | None:
    """Such as `cache_clear`, once the function is no longer cached."""
    if not isinstance(holder.old, Function) or not isinstance(holder.new, Function):
        return None
    if name not in holder.old.attributes or name in holder.new.attributes or holder.new.mtype:
        return None
    return LibraryObject(f"{holder.path}.{name}", Attribute(name), None, holder, is_gone=True)
