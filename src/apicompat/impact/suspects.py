"""A quick test for files that a change can't affect, which spares them the slow analysis."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apicompat.impact.library import Library
from apicompat.impact.references import abstract_members
from apicompat.model import Attribute, Class, Module
from apicompat.rules.view import Target

_WORD = re.compile(r"\w+")
_EVERY_FILE = ""
# Using these takes no name that could be searched for.
OPERATORS = (
    "__call__",
    "__enter__",
    "__aenter__",
    "__iter__",
    "__aiter__",
    "__getitem__",
    "__len__",
)


class Suspects:
    def __init__(self, library: Library) -> None:
        self._library = library
        tops = "|".join(map(re.escape, sorted(library.tops)))
        self._package = re.compile(rf"\b(?:{tops})\b")
        self._words = {*self._in_modules(), *self._in_classes()}

    def mentions_library(self, text: str) -> bool:
        is_near = any(top in text for top in self._library.tops)  # far quicker than the pattern
        return is_near and self._package.search(text) is not None

    def mentions_change(self, text: str) -> bool:
        return _EVERY_FILE in self._words or not self._words.isdisjoint(_WORD.findall(text))

    def _in_modules(self) -> Iterator[str]:
        old, new = self._library.old, self._library.new
        yield from (path.rpartition(".")[2] for path in self._library.renames.values())
        for path, module in old.api.modules.items():
            successor = new.api.modules.get(path)
            if not successor or successor.deprecated or path in self._library.unimportable:
                yield path.rpartition(".")[2]
                continue
            yield from successor.members.keys() - module.members.keys()
            before, after = (view.api.hints.importable.get(path, "") for view in (old, new))
            yield from set(before.split()) - set(after.split())
            for name, member in module.members.items():
                if successor.members.get(name) != member or self._differs(
                    old.follow(path, member), new.resolve(f"{path}.{name}")
                ):
                    yield name

    def _in_classes(self) -> Iterator[str]:
        old, new = self._library.old, self._library.new
        for path, successor in self._library.versions.successors.items():
            cls = old.api.classes[path]
            had, has = old.members(cls), new.members(successor)
            if cls.options != successor.options or not set(cls.bases) <= set(successor.bases):
                yield _EVERY_FILE
            for name in had.keys() | has.keys():
                if name in had and name in has:
                    if self._differs(old.follow(*had[name]), new.follow(*has[name])):
                        yield _EVERY_FILE if name == "__call__" else name
                elif name in had:
                    yield _EVERY_FILE if name in OPERATORS else name
                elif isinstance(member := has[name].member, Attribute) and member.read_only:
                    yield name

    def _differs(self, before: Target, after: Target | None) -> bool:
        """In a way that shows where it is named, as opposed to where a member of it is."""
        old, new = before.thing, after and after.thing
        if isinstance(old, Module) and isinstance(new, Module):
            return old.path != new.path
        if isinstance(old, Class) and isinstance(new, Class):
            sides = [
                (
                    cls.path,
                    cls.deprecated,
                    [each.member for each in view.constructors(cls)],
                    abstract_members(view, cls),
                )
                for view, cls in ((self._library.old, old), (self._library.new, new))
            ]
            return sides[0] != sides[1]
        return old != new
