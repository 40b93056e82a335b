"""A quick test for files that a change can't affect, which spares them the slow analysis.

It may suspect too much, never too little: whatever `names.py` can resolve, this must reach.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from apicompat.impact.differences import changed_members, changed_names, given_names
from apicompat.impact.library import Library
from apicompat.model.api import ApiObject, Class, Module
from apicompat.model.paths import name_of

Imports = dict[str, list[str]]  # the paths that a file imports, by the name that they bind

_WORD = re.compile(r"\w+")
# Any number of `.name`, with what Python allows around each dot.
_ATTRIBUTES = r"(?:(?:[\s)\\]|#.*\n)*\.[\s\\]*\w+)*"
# Using these takes no name that could be searched for.
_OPERATORS = frozenset(
    "__aenter__ __aiter__ __call__ __enter__ __getitem__ __iter__ __len__".split()
)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Suspects:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._old = library.old
        self._changed_names = changed_names(library)
        self._changed_members: dict[str, set[str] | None] = {}  # by class
        self._objects: dict[str, list[ApiObject]] = {}  # by the name that a module gives them
        self._module_names = set(map(name_of, self._old.api.modules))
        for path, module in self._old.api.modules.items():
            for name, member in module.members.items():
                api_object = self._old.follow(path, member).object
                self._objects.setdefault(name, []).append(api_object)
                if isinstance(api_object, Module):
                    self._module_names.add(name)

    def imports(self, text: str, tree: ast.Module) -> Imports:
        """What the file imports from the library."""
        if not any(package in text for package in self._library.packages):
            return {}
        imports: Imports = {}
        for statement in _statements(tree.body):
            for path, alias in _absolute_imports(statement):
                if self._library.owns(path):
                    bound = alias.asname or alias.name.partition(".")[0]
                    imports.setdefault(bound, []).append(path)
        return imports

    def may_be_affected(self, text: str, imports: Imports) -> bool:
        words = set(_WORD.findall(text))
        module_words = self._module_words(text, imports) or words
        if not self._changed_names.isdisjoint(module_words):
            return True
        named: list[ApiObject] = []
        for word in module_words:
            named += self._objects.get(word, ())
        return self._reaches_changed_member(named, words | _OPERATORS)

    def _module_words(self, text: str, imports: Imports) -> set[str] | None:
        """The words that can name something in a module; None if any word can."""
        if "*" in imports:
            return None
        words: set[str] = set()
        for paths in imports.values():
            words.update(_WORD.findall(" ".join(paths)))
        for match in re.finditer(rf"({'|'.join(imports)})\b{_ATTRIBUTES}", text):
            chain = _WORD.findall(match[0])
            last = chain[-1]
            if len(chain) == 1:
                last = name_of(imports[match[1]][-1])
            if last in self._module_names and _is_assigned(text, match.start()):
                return None  # the module goes on under another name
            words.update(chain)
        return words

    def _reaches_changed_member(self, pending: list[ApiObject], words: set[str]) -> bool:
        """Whether the words lead from these objects, member by member, to one that changed."""
        seen: set[str] = set()
        while pending:
            for cls in self._classes_of(pending.pop()):
                if cls.path in seen:
                    continue
                seen.add(cls.path)
                if self._names_changed_member(cls, words):
                    return True
                members = self._old.members(cls)
                for name in words & members.keys():
                    pending.append(self._old.follow(*members[name]).object)
        return False

    def _names_changed_member(self, cls: Class, words: set[str]) -> bool:
        if cls.path not in self._changed_members:
            self._changed_members[cls.path] = changed_members(self._library, cls)
        changed = self._changed_members[cls.path]
        return changed is None or not changed.isdisjoint(words)

    def _classes_of(self, api_object: ApiObject) -> list[Class]:
        """The object itself, or what reading or calling it gives."""
        if isinstance(api_object, Class):
            return [api_object]
        if isinstance(api_object, Module):
            return []
        classes = self._old.api.classes
        return [classes[name] for name in given_names(self._library, api_object) & classes.keys()]


def _is_assigned(text: str, start: int) -> bool:
    """Whether the expression that starts here may be what an assignment stores."""
    before = text[max(start - 80, 0) : start].rstrip("( \t\r\n\\")
    return before.endswith(("=", "or", "else"))


def _absolute_imports(statement: ast.AST) -> list[tuple[str, ast.alias]]:
    if isinstance(statement, ast.Import):
        return [(alias.name, alias) for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [(f"{statement.module}.{alias.name}", alias) for alias in statement.names]
    return []


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Far quicker than `ast.walk`, which goes through every expression as well."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        if hasattr(node, "body") or hasattr(node, "cases"):
            for block in _BLOCKS:
                pending += getattr(node, block, ())
