"""The library in both versions, as a caller's names reach into it. Nothing here knows of syntax."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from apicompat.model.api import Api, ApiObject, Attribute, Class, Function, Module
from apicompat.model.insides import Insides, ModuleContents, Notice
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.model.types import Type
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target, View
from apicompat.system.errors import ApicompatError

Release = tuple[int, ...]

_NOTHING = Insides()


def release_in(version: str) -> Release:
    """The numbers with which a version starts, if any."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    if numbers is None:
        return ()
    return tuple(map(int, numbers[0].split(".")))


class LibraryVersion:
    def __init__(self, view: View) -> None:
        self.view = view
        self._insides = view.api.hints.insides

    def insides(self, path: str) -> Insides:
        """Of the package that has this path. They are empty if it was read from goldens."""
        for package in upwards_from(path):
            if package in self._insides:
                return self._insides[package]
        return _NOTHING

    def is_live(self, path: str) -> bool:
        return self.insides(path) is not _NOTHING

    def contents(self, module: str) -> ModuleContents | None:
        return self.insides(module).modules.get(module)

    def root(self, path: str) -> str | None:
        return self.insides(path).roots.get(path)

    def names_with_root(self, root: str) -> list[str]:
        return self._by_root.get(root, [])

    @functools.cached_property
    def _by_root(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for insides in self._insides.values():
            for path, root in insides.roots.items():
                names.setdefault(root, []).append(path)
        return names

    def message(self, path: str) -> str | None:
        return self.insides(path).notices.get(path, Notice()).message or None

    def defined_at(self, path: str) -> Target | None:
        """The API's object that a private module defines."""
        if public_paths := self.names_with_root(path):
            return self.view.resolve(public_paths[0])
        return None

    def has_module(self, path: str) -> bool | None:
        if path in self.view.api.modules or self.contents(path):
            return True
        parent = parent_of(path)
        if self.contents(parent):
            return self.has_name(parent, name_of(path))
        if parent and self.has_module(parent) is False:
            return False
        return self._has_unrecorded(parent, name_of(path))

    def has_name(self, module: str, name: str) -> bool | None:
        """Whether `from module import name` works. None if that can't be told."""
        if self.view.resolve(f"{module}.{name}"):
            return True
        contents = self.contents(module)
        if contents is None:
            return self.has_module(module) and self._has_unrecorded(module, name)
        if name in contents.names:
            return True
        return False if contents.is_complete else None

    def _has_unrecorded(self, module: str, name: str) -> bool | None:
        """For a name that the goldens lack: False if they would have recorded it."""
        is_skipped = f"{module}.{name}" in self.view.api.skipped
        if module in self.view.api.modules and not name.startswith("_") and not is_skipped:
            return False
        return None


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
    type_arguments: tuple[tuple[Type, Type], ...] = ()  # of an instance, each in both versions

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
        return self.holder.old if self.holder else None

    @property
    def new_holder(self) -> ApiObject | None:
        return self.holder.new if self.holder else None

    @property
    def is_newly_deprecated(self) -> bool:
        return self.new is not None and self.new.deprecated and not self.old.deprecated


class Library:
    def __init__(
        self,
        old: Api,
        new: Api,
        renames: Mapping[str, str],
        release: Release = (),
        *,
        is_downgrade: bool = False,
    ) -> None:
        """`renames` maps old paths to new. `release` has the new version's numbers, if known.

        In a downgrade, code that refuses the "new" version in its own words has allowed for it.
        """
        self.is_downgrade = is_downgrade
        self.versions = Versions(old, new)
        self.old = LibraryVersion(self.versions.old)
        self.new = LibraryVersion(self.versions.new)
        self.release = release
        self.packages = self.versions.old.packages
        self.renames = renames
        self.former_paths = {after: before for before, after in renames.items()}
        self._namespaces = {parent_of(path) for path in old.modules}
        self._check_renames()
        # Each answer is one object, so that what is worked out about it can be remembered too.
        self.module = functools.cache(self._module)
        self.member = functools.cache(self._member)

    def _check_renames(self) -> None:
        for before, after in self.renames.items():
            is_ours = self.owns(after) or "." not in after
            if is_ours and self.old.view.resolve(before) and not self.new.view.resolve(after):
                raise ApicompatError(f"`renames` maps {before} to {after}, which NEW doesn't have")

    def owns(self, path: str) -> bool:
        return path.partition(".")[0] in self.packages

    def _module(self, path: str) -> LibraryObject | None:
        """What an import statement names: a module, even where a function shadows it."""
        old_modules = self.old.view.api.modules
        new_modules = self.new.view.api.modules
        old = old_modules.get(path) or old_modules.get(self.former_paths.get(path, ""))
        if old is None:
            return self._module_without_golden(path)
        if path in new_modules:
            return LibraryObject(path, old, new_modules[path])
        replacement = _renamed(self, path)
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
        """None for what the old version's API doesn't describe. It doesn't look inside a value."""
        if isinstance(holder.old, Function | Attribute):
            return _lost_function_attribute(holder, name)
        if holder.new is not None and type(holder.new) is not type(holder.old):
            return None
        path = f"{holder.path}.{name}"
        old = self.old.view.inside(holder.old, name)
        new = self.new.view.inside(holder.new, name)
        if old is None and new is not None:
            old = _predecessor(self, path, new)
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
            replacement = _from_table(self, path, old) or _other_name(self, path, self.old, old)
            if successor := self.new.view.resolve(replacement or ""):
                gone = replace(gone, new=successor.object)
            return replace(gone, replacement=replacement)
        member = LibraryObject(path, old.object, new.object, holder)
        if is_deprecated_alias(holder.new, member.name):
            replacement = _from_table(self, path, old) or _other_name(self, path, self.new, new)
            return replace(member, replacement=replacement)
        if member.is_newly_deprecated:
            return replace(member, replacement=self.renames.get(path))
        return member

    def _at_its_private_home(
        self, holder: LibraryObject, path: str, new: Target | None
    ) -> LibraryObject | None:
        old = self.old.defined_at(path)
        new = new or self.new.defined_at(path)
        if old is None or new is None:
            return None
        return LibraryObject(path, old.object, new.object, holder)

    def home_of(self, used: LibraryObject, version: LibraryVersion) -> str:
        """The path at which one version writes the object, or "" if it has none."""
        holder = used.old_holder if version is self.old else used.new_holder
        target = version.view.inside(holder, used.name) or version.defined_at(used.path)
        return target.path if target else ""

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


# What to name in place of something that is gone or deprecated


def _predecessor(library: Library, path: str, new: Target) -> Target | None:
    """For code that has moved to a new name while the rest of its call hasn't."""
    aliases = library.new.view.aliases.get(new.path, ())
    former = [library.former_paths.get(each, "") for each in (path, new.path)]
    for candidate in (*former, *aliases):
        if old := library.old.view.resolve(candidate):
            return old
    return None


def _renamed(library: Library, path: str) -> str | None:
    """By `renames`, where a module's entry covers all that is in it."""
    parent, _, name = path.rpartition(".")
    if path in library.renames or not parent:
        return library.renames.get(path)
    new_parent = _renamed(library, parent)
    if new_parent and library.new.view.resolve(f"{new_parent}.{name}"):
        return f"{new_parent}.{name}"
    return None


def _from_table(library: Library, path: str, old: Target) -> str | None:
    return _renamed(library, path) or library.renames.get(old.path)


def _other_name(library: Library, path: str, version: LibraryVersion, target: Target) -> str | None:
    """A name in good standing for the very same object, in the same module if there is one."""
    usable = []
    for name in _aliases(version, path, target):
        if _is_in_good_standing(library, name) and _keeps_its_value(library, name):
            usable.append(name)
    for name in usable:
        if parent_of(name) == parent_of(path):
            return name
    return next(iter(usable), None)


def _keeps_its_value(library: Library, path: str) -> bool:
    match library.old.view.resolve(path), library.new.view.resolve(path):
        case Target(_, Attribute() as old), Target(_, Attribute() as new):
            return old.value == new.value
    return True


def _is_in_good_standing(library: Library, path: str) -> bool:
    module = library.new.view.api.modules.get(parent_of(path))
    target = library.new.view.resolve(path)
    if module is None or target is None:
        return False
    if module.deprecated or target.object.deprecated:
        return False
    return not is_deprecated_alias(module, name_of(path))


def _aliases(version: LibraryVersion, path: str, target: Target) -> list[str]:
    """The names that stand for the same object on every machine. Its own name comes first."""
    same_here = [target.path, *version.view.aliases.get(target.path, ())]
    root = version.root(path)
    if root is None and (version.is_live(path) or version.view.api.format == 1):
        return [each for each in same_here if name_of(each) == name_of(path)]
    if root is None:  # goldens say so if a name stands for something else on other machines
        return [] if _is_conditional(version, path) else same_here
    names = version.names_with_root(root)
    return sorted(names, key=lambda each: (name_of(each) != name_of(root), each != target.path))


def _is_conditional(version: LibraryVersion, path: str) -> bool:
    module = version.view.api.modules.get(parent_of(path))
    member = module.members.get(name_of(path)) if module else None
    return member is not None and member.when is not None


def is_deprecated_alias(holder: ApiObject | None, name: str) -> bool:
    """The name is deprecated, as opposed to the object that it is an alias of."""
    if not isinstance(holder, Module):
        return False
    member = holder.members.get(name)
    return isinstance(member, Attribute) and member.deprecated and bool(member.alias_of)
