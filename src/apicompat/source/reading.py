"""A file's text or syntax tree, for what its facts don't hold. The cache is told of each use."""

from __future__ import annotations

import ast
import functools
import re
import warnings

from .secret_files import read_source
from .syntax import DEFINITIONS, FunctionNode, first_line, statements_in
from .text import SourceText, decoded
from .watching import depend_on_file, depend_on_lines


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
def text_of_definitions(file: str) -> SourceText:
    """For the parts of what `definition_at` gives."""
    return SourceText(_text_of(file))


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
    for cached in (_tree_of, _definitions_in, statement_at, text_of_definitions, _text_of):
        cached.cache_clear()
