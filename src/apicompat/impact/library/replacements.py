"""What callers should name in place of something that is gone or deprecated."""

from __future__ import annotations

from collections.abc import Mapping

from apicompat.impact.library.version import LibraryVersion
from apicompat.model.api import ApiObject, Attribute, Module
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve.view import Target


class Replacements:
    """`renames` is the configuration's table, from old path to new."""

    def __init__(
        self, old: LibraryVersion, new: LibraryVersion, renames: Mapping[str, str]
    ) -> None:
        self._old = old
        self._new = new
        self.renames = renames
        self._former_paths = {after: before for before, after in renames.items()}

    def former_path(self, path: str) -> str:
        """Empty unless the table renames something to this."""
        return self._former_paths.get(path, "")

    def predecessor(self, path: str, new: Target) -> Target | None:
        """For code that has moved to a new name while the rest of its call hasn't."""
        aliases = self._new.view.aliases.get(new.path, ())
        for candidate in (self.former_path(path), self.former_path(new.path), *aliases):
            if old := self._old.view.resolve(candidate):
                return old
        return None

    def renamed(self, path: str) -> str | None:
        """By the table, where a module's entry covers all that is in it."""
        parent, _, name = path.rpartition(".")
        if path in self.renames or not parent:
            return self.renames.get(path)
        new_parent = self.renamed(parent)
        if new_parent and self._new.view.resolve(f"{new_parent}.{name}"):
            return f"{new_parent}.{name}"
        return None

    def renamed_parameters(self, callee: ApiObject) -> dict[str, str]:
        """The table's new name for each parameter of an old function or class."""
        names = {}
        for before, after in self.renames.items():
            owner = self._old.view.resolve(parent_of(before))
            if owner and owner.object is callee:
                names[name_of(before)] = name_of(after)
        return names

    def of_removed(self, path: str, old: Target) -> str | None:
        return self._from_table(path, old) or self._other_name(path, self._old, old)

    def of_alias(self, path: str, old: Target, new: Target) -> str | None:
        return self._from_table(path, old) or self._other_name(path, self._new, new)

    def _from_table(self, path: str, old: Target) -> str | None:
        return self.renamed(path) or self.renames.get(old.path)

    def _other_name(self, path: str, version: LibraryVersion, target: Target) -> str | None:
        """A name in good standing for the very same object, in the same module if there is one."""
        usable = []
        for name in _aliases(version, path, target):
            if self._is_in_good_standing(name) and self._keeps_its_value(name):
                usable.append(name)
        for name in usable:
            if parent_of(name) == parent_of(path):
                return name
        return next(iter(usable), None)

    def _keeps_its_value(self, path: str) -> bool:
        match self._old.view.resolve(path), self._new.view.resolve(path):
            case Target(_, Attribute() as old), Target(_, Attribute() as new):
                return old.value == new.value
        return True

    def _is_in_good_standing(self, path: str) -> bool:
        module = self._new.view.api.modules.get(parent_of(path))
        target = self._new.view.resolve(path)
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
