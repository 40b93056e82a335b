"""A file's text or syntax tree, for what its facts don't hold. The cache is told of each use.

The contents of a file that git ignores are this machine's own business, and must reach no output.
"""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
import warnings
from collections.abc import Sequence

from ...source.statements import decoded
from ...source.syntax import DEFINITIONS, FunctionNode, first_line, statements_in
from .watching import depend_on_file, depend_on_lines, read_unwatched

_OF_SETTINGS = (".env", ".ini", ".cfg")
_ignored: tuple[str, ...] = ()  # each ends in a separator


def text_of(file: str) -> str:
    """Empty unless it is a Python file that can be read."""
    depend_on_file(file)
    return _text_of(file)


@functools.cache
def _text_of(file: str) -> str:
    if not file.endswith((".py", ".pyi")):
        return ""
    try:
        return decoded(read_source(file))
    except (SyntaxError, ValueError):
        return ""


def spells(file: str, word: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text_of(file)) is not None


def has_string(file: str, text: str) -> bool:
    return spells(file, f'"{text}"') or spells(file, f"'{text}'")


def has_word_in_a_string(file: str, word: str) -> bool:
    """Whether the file has it as a string, or as a word in a string of words."""
    pattern = rf"""["'][\w ,]*(?<!\w){re.escape(word)}(?!\w)[\w ,]*["']"""
    return re.search(pattern, text_of(file)) is not None


def tree_of(file: str) -> ast.Module:
    """Empty if the file can't be parsed."""
    depend_on_file(file)
    return _tree_of(file)


def top_statements_of(file: str) -> list[ast.stmt]:
    """Those in the module's scope. To look inside a definition, get it from `definition_at`."""
    return statements_in(_tree_of(file).body)


@functools.lru_cache(maxsize=32)
def _tree_of(file: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(_text_of(file))
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


@functools.cache
def statement_at(file: str, line: int) -> ast.stmt | None:
    """The innermost one."""
    found = None
    pending: list[ast.AST] = [tree_of(file)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            if not first_line(node) <= line <= (node.end_lineno or node.lineno):
                continue
            found = node
        pending += [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
    return found


def definition_at(file: str, line: int) -> FunctionNode | ast.ClassDef | None:
    """The `def` or the `class` whose keyword is on this line."""
    node = _definitions_in(file).get(line)
    if node is not None:
        depend_on_lines(file, range(line, (node.end_lineno or line) + 1))
    return node


@functools.lru_cache(maxsize=32)
def _definitions_in(file: str) -> dict[int, FunctionNode | ast.ClassDef]:
    definitions = {}
    pending = top_statements_of(file)
    for node in pending:
        if isinstance(node, DEFINITIONS):
            definitions[node.lineno] = node
        if isinstance(node, ast.ClassDef):
            pending += statements_in(node.body)
    return definitions


def forget_trees() -> None:
    """They are large, and the next stage can use their memory."""
    for cached in (_tree_of, _definitions_in, statement_at, _text_of):
        cached.cache_clear()


def keep_secret(paths: Sequence[str]) -> None:
    """The files and folders that git ignores. One that holds an environment is no secret."""
    global _ignored
    installed = [_as_start(each) for each in (sys.prefix, sys.base_prefix, __file__, *sys.path)]
    starts = map(_as_start, paths)
    _ignored = tuple(
        start for start in starts if not any(each.startswith(start) for each in installed)
    )


def _as_start(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")


def is_ignored(path: str) -> bool:
    return bool(_ignored) and _as_start(path).startswith(_ignored)


def is_secret(file: str) -> bool:
    """For a file that the package has opened."""
    name = os.path.basename(file).lower()
    if name.endswith(_OF_SETTINGS) or name.startswith(".env"):
        return True
    return is_ignored(file) or is_ignored(os.path.realpath(file))


def read_source(file: str) -> bytes:
    """An ignored module counts as empty, so nothing that is taken from source can come from it."""
    return b"" if is_ignored(file) else read_unwatched(file)
