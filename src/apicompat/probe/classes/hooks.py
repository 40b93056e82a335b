"""Hooks, the methods that are made for overriding, and how the package calls them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from ...model.api import Arguments, Function
from ...model.paths import name_of, parent_of
from ...source.syntax import parse
from ..inputs.files import read_source
from ..members.described import Described, DescribedMembers
from ..objects import attempt, class_dict, inner_function, is_function
from ..package import Package

_INVITATION = re.compile(
    r"overrid|\bsub-?class(es)? (can|may|should|must)\b|\bhook\b", re.IGNORECASE
)
_ON_A_BASE = re.compile(r"(super\([\w, ]*\)|\b[A-Z]\w*[a-z])\Z")  # such a call meets no override
_MOST_PARENTHESES = 20  # in one call


def hook_calls(package: Package, members: DescribedMembers) -> dict[str, tuple[Arguments, ...]]:
    """By the path of each hook that has an optional parameter. Calls are known by its name alone.

    The cache isn't told that bodies are read here: the tool asks again after an edit to one.
    """
    hooks = [path for path, each in members.items() if _is_hook(package, path, each)]
    calls: dict[str, set[Arguments]] = {name_of(path): set() for path in hooks}
    for name, arguments in _calls_in(package.source.paths_read() if hooks else (), calls):
        calls[name].add(arguments)
    return {path: tuple(sorted(calls[name_of(path)])) for path in hooks}


def _is_hook(package: Package, path: str, described: Described) -> bool:
    """It does nothing, its docstring invites overriding, or the package itself overrides it."""
    member, cls = described.member, package.classes.get(parent_of(path))
    if cls is None or not isinstance(member, Function) or member.signature is None:
        return False
    if member.name.startswith("__") or member.is_abstract:
        return False
    if not any(each.default or each.is_variadic for each in member.signature.parameters):
        return False
    function = inner_function(described.value)
    docstring = attempt(function, "__doc__") if is_function(function) else None
    if described.body.is_placeholder or (type(docstring) is str and _INVITATION.search(docstring)):
        return True
    heirs: list[type] = type.__subclasses__(cls)
    return any(member.name in class_dict(heir) and package.owns(heir) for heir in heirs)


def _calls_in(files: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, Arguments]]:
    """They are found in the text, since to parse the whole package would take far longer."""
    pattern = re.compile(rf"\.({'|'.join(names)})\(")
    for file in files:
        text = read_source(file).decode(errors="replace")
        for match in pattern.finditer(text):
            if _ON_A_BASE.search(text, max(match.start() - 60, 0), match.start()):
                continue
            if arguments := _arguments_at(text, match.end() - 1):
                yield match[1], arguments


def _arguments_at(text: str, start: int) -> Arguments | None:
    """Of the call that opens there, less the starred ones."""
    end = start
    for _ in range(_MOST_PARENTHESES):
        end = text.find(")", end) + 1
        if not end:
            break
        if text.count("(", start, end) > text.count(")", start, end):
            continue
        if isinstance(call := parse("f" + text[start:end]), ast.Call):
            count = sum(not isinstance(each, ast.Starred) for each in call.args)
            return count, tuple(each.arg for each in call.keywords if each.arg)
    return None
