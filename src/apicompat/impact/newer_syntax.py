"""Spelling a file that was written for a newer Python so that this one can parse it.

The result uses the same names on the same lines. It is never run, so it need not mean the same.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import libcst as cst

from apicompat.impact.index import LINE_END

_Template = cst.FormattedString | cst.TemplatedString
_Field = cst.FormattedStringExpression | cst.TemplatedStringExpression


def in_older_syntax(text: str) -> str:
    """The text itself, if libcst doesn't know its syntax either."""
    try:
        module = cst.parse_module(text)
        return module.visit(_Lowering(module)).code
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        return text


class _Lowering(cst.CSTTransformer):
    def __init__(self, module: cst.Module) -> None:
        self._code = module.code_for_node

    def _blank(self, *parts: cst.CSTNode | str | None) -> cst.SimpleWhitespace:
        """As wide and as long as these, so that what follows stays in its place."""
        text = ""
        for part in filter(None, parts):
            text += part if isinstance(part, str) else self._code(part)
        lines = [" " * len(line) for line in LINE_END.split(text)]
        return cst.SimpleWhitespace("\\\n".join(lines))

    def visit_ConcatenatedString(self, _: cst.ConcatenatedString) -> bool:
        return False  # its parts have to stay strings, or go together

    def on_leave(self, _: Any, node: Any) -> Any:
        if isinstance(node, cst.BaseExpression):
            return self._expression(node)
        return self._statement(node)

    def _statement(self, node: cst.CSTNode) -> cst.CSTNode:
        match node:
            case cst.LazyImport():
                gap = self._blank("lazy", node.whitespace_after_lazy, node.whitespace_after_import)
                return cst.Import(node.names, node.semicolon, whitespace_after_import=gap)
            case cst.LazyImportFrom():
                gap = self._blank("lazy", node.whitespace_after_lazy, node.whitespace_after_from)
                parts = node.module, node.names, node.relative, node.lpar, node.rpar, node.semicolon
                spaces = gap, node.whitespace_before_import, node.whitespace_after_import
                return cst.ImportFrom(*parts, *spaces)
            case cst.FunctionDef() | cst.ClassDef():
                gap = self._blank(node.whitespace_after_name, node.type_parameters)
                return node.with_changes(type_parameters=None, whitespace_after_name=gap)
            case cst.TypeAlias():
                gap = self._blank("type ", node.type_parameters, " ")
                target = cst.AssignTarget(node.name, gap, node.whitespace_after_equals)
                return cst.Assign([target], node.value, node.semicolon)
            case cst.ExceptHandler() | cst.ExceptStarHandler():
                return node.with_changes(type=_in_brackets(node.type))
        return node

    def _expression(self, node: cst.BaseExpression) -> cst.BaseExpression:
        match node:
            case cst.ListComp() | cst.SetComp() | cst.GeneratorExp():
                if isinstance(node.elt, cst.StarredElement):
                    return node.with_changes(elt=cst.List([node.elt]))
            case cst.StarredDictComp():
                item = cst.Dict([cst.StarredDictElement(node.value)])
                return cst.SetComp(
                    item, node.for_in, node.lbrace, node.rbrace, node.lpar, node.rpar
                )
            case cst.ConcatenatedString() | cst.FormattedString() | cst.TemplatedString():
                return self._string(node)
        return node

    def _string(self, node: _Template | cst.ConcatenatedString) -> cst.BaseExpression:
        """One that this Python refuses becomes a tuple of the expressions in it."""
        rest = self._code(node)
        if _is_parsable(rest):
            return node
        text = ""
        for field in _fields_in(node):
            before, written, rest = rest.partition(self._code(field))
            opening, _, closing = written.partition(self._code(field.expression))
            expression = field.expression.visit(self)
            assert isinstance(expression, cst.BaseExpression)
            text += (
                f"{_line_ends(before + opening)}({self._code(expression)}),{_line_ends(closing)}"
            )
        return cst.parse_expression(f"({text}{_line_ends(rest)})")


def _in_brackets(caught: cst.BaseExpression | None) -> cst.BaseExpression | None:
    if isinstance(caught, cst.Tuple) and not caught.lpar:
        return caught.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return caught


def _fields_in(node: cst.BaseExpression) -> Iterator[_Field]:
    if isinstance(node, cst.ConcatenatedString):
        yield from _fields_in(node.left)
        yield from _fields_in(node.right)
    elif isinstance(node, _Template):
        yield from (part for part in node.parts if isinstance(part, _Field))


def _line_ends(text: str) -> str:
    return "\n" * len(LINE_END.findall(text))


def _is_parsable(expression: str) -> bool:
    try:
        ast.parse(f"({expression})")
    except SyntaxError:
        return False
    return True
