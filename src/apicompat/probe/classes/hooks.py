"""Hooks, the methods that are made for overriding, and how the package calls them."""

from __future__ import annotations

import ast
import re

from ...model.api import Arguments, Function, Member
from ...model.paths import name_of, parent_of
from ...source.syntax import parse
from ..inputs.files import read_source
from ..members.described import Described, DescribedMembers
from ..objects import class_dict, inner_function, is_function
from ..package import Package

HookCalls = dict[str, tuple[Arguments, ...]]

# Not the mere word, since many a parameter overrides a setting.
_INVITATION = re.compile(
    r"override (this|me|in|to)\b|overridden (in|by) (\w+ )?(sub|child|derived)|to be overridden"
    r"|subclass(es)? (can|may|should|must)|\A\W*(an? )?(\w+ )?hook\b"
)
_ON_A_BASE = re.compile(r"(super\([\w, ]*\)|\b[A-Z]\w*[a-z])\Z")  # such a call meets no override
_MOST_PARENTHESES = 20  # in one call


def hook_calls(package: Package, members: DescribedMembers) -> HookCalls:
    """By the path of each hook that has an optional parameter. Calls are known by its name alone.

    The cache isn't told that bodies are read here: the tool asks again after an edit to one.
    """
    invited = []
    overridden: dict[str, list[str]] = {}  # by file
    for path, described in members.items():
        cls = package.classes.get(parent_of(path))
        if cls is None or described.definition is None or not _has_an_option(described.member):
            continue
        if _invites_overriding(described):
            invited.append(path)
        elif _is_overridden(package, cls, name_of(path)):
            overridden.setdefault(described.definition.file.path, []).append(path)
    calls = _calls_of(invited, package.source.paths_read(), "")
    for file, paths in overridden.items():  # many an ordinary method is, so more must show
        calls |= _calls_of(paths, [file], "self")
    return calls


def _has_an_option(member: Member) -> bool:
    if not isinstance(member, Function) or member.signature is None:
        return False
    if member.name.startswith("__") or member.is_abstract:
        return False
    return any(each.default or each.is_variadic for each in member.signature.parameters)


def _invites_overriding(described: Described) -> bool:
    if described.body.is_placeholder:
        return True
    function = inner_function(described.value)
    docstring = str(function.__doc__).lower() if is_function(function) else ""
    has_word = any(word in docstring for word in ("overrid", "subclass", "hook"))  # this is faster
    return has_word and _INVITATION.search(" ".join(docstring.split())) is not None


def _is_overridden(package: Package, cls: type, name: str) -> bool:
    heirs: list[type] = type.__subclasses__(cls)
    return any(name in class_dict(heir) and package.owns(heir) for heir in heirs)


def _calls_of(hooks: list[str], files: list[str], receiver: str) -> HookCalls:
    """They are found in the text, since to parse the whole package would take far longer."""
    calls: dict[str, set[Arguments]] = {name_of(path): set() for path in hooks}
    pattern = re.compile(rf"{receiver}\.({'|'.join(calls)})\(")
    for file in files if hooks else ():
        text = read_source(file).decode(errors="replace")
        for match in pattern.finditer(text):
            if _ON_A_BASE.search(text, max(match.start() - 40, 0), match.start()):
                continue
            if arguments := _arguments_at(text, match.end() - 1):
                calls[match[1]].add(arguments)
    return {path: tuple(sorted(calls[name_of(path)])) for path in hooks}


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
