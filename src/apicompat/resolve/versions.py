"""The two sides of a comparison, and which thing on the new side continues which on the old."""

from __future__ import annotations

import functools
import re

from apicompat.model.api import Api, Class
from apicompat.resolve.view import View

_NAME_OR_STRING = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+(?:\.\w+)+""")


class Versions:
    def __init__(self, old: Api, new: Api) -> None:
        self.old, self.new = View(old), View(new)
        self._names: dict[str, str] = {}

    @functools.cached_property
    def successors(self) -> dict[str, Class]:
        """Each old class's new self, found under any name that it had."""
        found = {}
        for path, old in self.old.api.classes.items():
            find = self.new.class_of if old.form == "object" else self.new.resolve_class
            for name in (path, *self.old.aliases.get(path, ())):
                if cls := self.new.api.classes.get(name) or find(name):
                    found[path] = cls
                    break
        return found

    def translate(self, text: str) -> str:
        """An old type or value, spelled with the paths that its names have now."""
        return (
            _NAME_OR_STRING.sub(lambda match: self._name(match[0]), text) if "." in text else text
        )

    def same(self, old: str | None, new: str | None) -> bool:
        return old == new or (old is not None and self.translate(old) == new)

    def _name(self, name: str) -> str:
        if name[0] in "'\"" or "." not in name:
            return name
        if name not in self._names:
            parent, _, last = name.rpartition(".")
            if name in self.successors:
                found = self.successors[name].path
            elif target := self.new.resolve(name):
                found = target.path
            else:
                found = f"{self._name(parent)}.{last}" if name.count(".") < 100 else name
            self._names[name] = found
        return self._names[name]
