"""What the source shows of a line at which an exception arose."""

from __future__ import annotations

import ast
import functools
import re
import warnings
from importlib.util import decode_source

from ..watching import depend_on_file, depend_on_lines, read_unwatched
from .syntax import DEFINITIONS, FunctionNode, first_line, statements_in
from .text import SourceText

_GAP = "..."  # stands for a part of a message that is computed


def text_of(file: str) -> str:
    """Empty unless it is a Python file that can be read."""
    depend_on_file(file)
    return _text_of(file)


@functools.cache
def _text_of(file: str) -> str:
    if not file.endswith((".py", ".pyi")):
        return ""
    try:
        return decode_source(read_unwatched(file))
    except (SyntaxError, ValueError):
        return ""


def spells(file: str, word: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text_of(file)) is not None


def quotes(file: str, word: str) -> bool:
    """Whether the file has it as a string, or as a word in a string of words."""
    return (
        re.search(rf"""["'][\w ,]*(?<!\w){re.escape(word)}(?!\w)[\w ,]*["']""", text_of(file))
        is not None
    )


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


def syntax_error_in(file: str) -> SyntaxError | None:
    """Found afresh, since the one that was raised may be about any text."""
    if not file.endswith(".py"):
        return None
    try:
        with open(file, "rb") as stream:
            compile(stream.read(), file, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (OSError, ValueError, RecursionError):
        pass
    return None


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


def written_message(file: str, line: int, actual: str) -> str:
    """The message as the source writes it there, with a gap for each computed part; or empty.

    `actual` only chooses among the texts of the source. None of it is returned.
    """
    node = _message_in(statement_at(file, line))
    candidates = [node]
    if isinstance(node, ast.Name):
        candidates = list(_assigned_to(node.id, tree_of(file)))
    for candidate in candidates:
        message = template_of(candidate)
        start = re.split(r"\.\.\.|[%{]", message, maxsplit=1)[0]
        if message.strip(". ") and actual.startswith(start):
            return message
    return ""


def _message_in(statement: ast.stmt | None) -> ast.expr | None:
    match statement:
        case ast.Raise(exc=ast.Call(args=[message, *_])) | ast.Assert(msg=message):
            return message
        case ast.Expr(ast.Call(ast.Attribute(attr="exit") | ast.Name("exit"), [message])):
            return message
    return None


def _assigned_to(name: str, tree: ast.Module) -> list[ast.expr]:
    values = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(target)], value) if target == name:
                values.append(value)
    return values


def template_of(node: ast.expr | None) -> str:
    """The text of a string expression, with a gap for each computed part."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(template_of, parts))
        case ast.BinOp(left, ast.Add(), right):
            return template_of(left) + template_of(right)
        case ast.BinOp(form, ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
            return template_of(form)
    return _GAP
