"""A quick test for files that a change can't affect, which spares them the slow analysis.

It may suspect too much, never too little: whatever `names.py` can resolve, this must reach.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from apicompat.impact.library import Library
from apicompat.impact.references import abstract_members
from apicompat.model.api import ApiObject, Attribute, Class, Function, Member, Module
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.view import Target, given_types

_WORD = re.compile(r"\w+")
_DOTTED = re.compile(r"[\w.]+")
_DOTS = r"(?:(?:[\s)\\]|#.*\n)*\.[\s\\]*\w+)*"
# Using these takes no name that could be searched for.
_OPERATORS = frozenset(
    "__aenter__ __aiter__ __call__ __enter__ __getitem__ __iter__ __len__".split()
)


class Suspects:
    def __init__(self, library: Library) -> None:
        self._library, self._old, self._new = library, library.old, library.new
        self._changed = set(self._changed_names())
        self._modules = {path.rpartition(".")[2] for path in self._old.api.modules}
        self._things: dict[str, list[ApiObject]] = {}  # by the name that a module gives them
        for path, module in self._old.api.modules.items():
            for name, member in module.members.items():
                self._things.setdefault(name, []).append(
                    thing := self._old.follow(path, member).object
                )
                self._modules.update([name] if isinstance(thing, Module) else [])
        self._members: dict[str, set[str]] = {}

    def imports(self, text: str, tree: ast.Module) -> dict[str, str]:
        """What the file imports from the library, by the name that each import binds."""
        tops, found = self._library.tops, dict[str, str]()
        for node in _statements(tree.body) if any(top in text for top in tops) else ():
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                for alias in node.names:
                    path = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
                    if path.partition(".")[0] in tops:
                        bound = alias.asname or alias.name.partition(".")[0]
                        found[bound] = f"{found.get(bound, '')} {path}"
        return found

    def may_be_affected(self, text: str, imports: dict[str, str]) -> bool:
        words = set(_WORD.findall(text))
        named = words if "*" in imports else self._named(text, imports) or words
        if not self._changed.isdisjoint(named):
            return True
        pending = [thing for name in named for thing in self._things.get(name, ())]
        words |= _OPERATORS
        seen: set[str] = set()
        while pending:
            for cls in self._classes_of(pending.pop()):
                if cls.path not in seen:
                    seen.add(cls.path)
                    changed, members = self._changed_members(cls), self._old.members(cls)
                    if changed is None or not changed.isdisjoint(words):
                        return True
                    pending += [
                        self._old.follow(*members[n]).object for n in words & members.keys()
                    ]
        return False

    def _named(self, text: str, imports: dict[str, str]) -> set[str] | None:
        """The words that can name something in a module; None if a module is assigned."""
        named = set(_WORD.findall(" ".join(imports.values())))
        for match in re.finditer(rf"(?:{'|'.join(imports)})\b({_DOTS})", text):
            chain = _WORD.findall(match[0])
            last = chain[-1] if match[1] else imports[chain[0]].rpartition(".")[2].strip()
            before = text[max(match.start() - 80, 0) : match.start()].rstrip("( \t\r\n\\")
            if last in self._modules and before.endswith(("=", "or", "else")):
                return None
            named.update(chain)
        return named

    def _classes_of(self, thing: ApiObject) -> Iterator[Class]:
        """The thing itself, or what reading or calling it gives."""
        if isinstance(thing, Class):
            yield thing
        elif not isinstance(thing, Module):
            yield from filter(None, map(self._old.api.classes.get, self._mentioned(thing)))

    def _mentioned(self, member: Member) -> set[str]:
        """The library's names in the type that a member gives."""
        names = _DOTTED.findall(
            " ".join(filter(None, [member.mtype, *map(str, given_types(member))]))
        )
        return {name for name in names if name.partition(".")[0] in self._library.tops}

    def _changed_names(self) -> Iterator[str]:
        old, new = self._old, self._new
        for path in self._library.renames.values():
            yield path.rpartition(".")[2]
        for path, module in old.api.modules.items():
            successor = new.api.modules.get(path)
            is_deprecated = successor and successor.deprecated and not module.deprecated
            if not successor or is_deprecated or path in self._library.unimportable:
                yield path.rpartition(".")[2]
                continue
            yield from successor.members.keys() - module.members.keys()
            yield from old.unexported(module) - new.unexported(successor)
            for name, member in module.members.items():
                now = successor.members.get(name)
                if (
                    now is None
                    or (now.deprecated, now.unlisted) != (member.deprecated, member.unlisted)
                    or self._differs(old.follow(path, member), new.follow(path, now))
                ):
                    yield name

    def _changed_members(self, cls: Class) -> set[str] | None:
        """None if any name at all may now fail."""
        successor = self._library.versions.successors.get(cls.path)
        if successor is None or {"frozen", "slots"} & {*successor.options} - {*cls.options}:
            return None
        if cls.path not in self._members:
            old, new = self._old, self._new
            had, has = old.members(cls), new.members(successor)
            changed = self._members[cls.path] = had.keys() - has.keys()
            for name, (owner, member) in has.items():
                if name not in had:
                    changed.update([name] if getattr(member, "read_only", False) else [])
                elif self._differs(old.follow(*had[name]), new.follow(owner, member)):
                    changed.add(name)
            for base in set(old.foreign_bases(cls)) - set(successor.bases):
                changed.update(known.members if (known := old.foreign(base)) else ())
            changed -= {"__init__", "__new__"}  # they count as a change of the class's name
        return self._members[cls.path]

    def _differs(self, before: Target, after: Target | None) -> bool:
        """In a way that shows where it is named, as opposed to where a member of it is."""
        old, new = before.object, after and after.object
        if isinstance(old, Module) and isinstance(new, Module):
            return old.path != new.path
        if isinstance(old, Class) and isinstance(new, Class):
            sides = [
                (
                    cls.path,
                    cls.deprecated,
                    [self._outline(each.function) for each in constructors_of(view, cls)],
                    abstract_members(view, cls),
                )
                for view, cls in ((self._old, old), (self._new, new))
            ]
            return sides[0] != sides[1]
        return old != new and (new is None or self._outline(old) != self._outline(new))

    def _outline(self, thing: ApiObject) -> object:
        """Without annotations, but for the classes that the thing gives."""
        if isinstance(thing, Function):
            forms = [
                [replace(each, annotation=None) for each in form.parameters] for form in thing.forms
            ]
            return replace(thing, signature=None, overloads=()), forms, self._mentioned(thing)
        if isinstance(thing, Attribute):
            return replace(thing, annotation=None, value=None), self._mentioned(thing)
        return thing


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Far quicker than `ast.walk`, which goes through every expression as well."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if hasattr(node, "body") or hasattr(node, "cases"):
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                pending += getattr(node, field, ())
