"""All that users can reach from some names, by the types and values of an API."""

from __future__ import annotations

from collections.abc import Iterator, Set

from apicompat.model.api import Class, Function, Member, Module, definitions_of
from apicompat.model.mentions import mentions_by, mentions_in
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.model.trees import nodes_of
from apicompat.model.values import Reference
from apicompat.resolve.view import View


class Reach:
    """Names, and the objects that they give or that the types of those mention."""

    def __init__(self, view: View, withheld: Set[str]) -> None:
        """The `withheld` names don't come with their modules."""
        self._view = view
        self._withheld = withheld
        self.names: set[str] = set()
        self._holders: set[str] = set()  # the modules that have any of those
        self.objects: list[str] = []  # each by the path at which it is written
        self._homes: set[str] = set()

    def copy(self) -> Reach:
        other = Reach(self._view, self._withheld)
        other.names, other._holders = set(self.names), set(self._holders)
        other.objects, other._homes = list(self.objects), set(self._homes)
        return other

    def has(self, path: str, as_name: bool) -> bool:
        """With `as_name`, it is not enough that another name gives the same object."""
        modules = self._view.api.modules
        if path in self.names or path in self._holders:
            return True
        if as_name and parent_of(path) in modules:
            return False
        if self._is_an_override(path):
            return True
        for each in upwards_from(path):
            if target := self._view.resolve(each):
                if target.path in self._homes or each in self._homes:
                    return True
                if isinstance(target.object, Module):  # for a new name, its module decides
                    return each != path and not self._view.resolve(path) and each in self.names
        return True

    def _is_an_override(self, path: str) -> bool:
        """Users may be given any subclass where its base is promised, and use it as one."""
        cls = self._view.api.classes.get(parent_of(path))
        bases = [base for base in cls.bases if base in self._homes] if cls else []
        return any(self._view.resolve(f"{base}.{name_of(path)}") for base in bases)

    def add(self, path: str) -> None:
        pending = [path]
        while pending:
            path = pending.pop()
            if path not in self.names:
                self.names.add(path)
                self._holders.update(upwards_from(parent_of(path)))
                pending += self._enter(path)

    def _enter(self, path: str) -> Iterator[str]:
        """The names that come with this one."""
        if module := self._view.api.modules.get(path):
            yield from sorted({f"{path}.{name}" for name in module.members} - self._withheld)
        if parent_of(path) in self._view.api.classes:
            yield parent_of(path)
        target = self._view.resolve(path)
        if target is None or target.path in self._homes:
            return
        if isinstance(target.object, Module):
            yield target.path
            return
        self._homes.add(target.path)
        self.objects.append(target.path)
        if isinstance(target.object, Class):
            for base in target.object.bases:  # whose members users meet, and not its name
                yield from self._enter(base)
            yield from (each.name for _, each in mentions_by(target.object))
            for name, member in target.object.members.items():
                yield from _values_named_by(member)
                if f"{target.path}.{name}" in self._view.api.classes:
                    yield f"{target.path}.{name}"
        else:
            yield from (each.name for each in mentions_in(target.object))
            yield from _values_named_by(target.object)


def _values_named_by(member: Member) -> Iterator[str]:
    """Its class, what it is another name of, and what its value or its defaults refer to."""
    for definition in definitions_of(member):
        if isinstance(definition, Function):
            values = [each.default for form in definition.forms for each in form.parameters]
        else:
            values = [definition.value, *definition.items]
            yield definition.alias_of or ""
        yield definition.mtype or ""
        for value in filter(None, values):
            yield from (node.path for node in nodes_of(value) if isinstance(node, Reference))
