"""Spelling a file that was written for a newer Python so that this one can parse it.

The result uses the same names on the same lines. It is never run, so it need not mean the same.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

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

    def leave_LazyImport(self, _: cst.LazyImport, node: cst.LazyImport) -> cst.Import:
        gap = self._blank("lazy", node.whitespace_after_lazy, node.whitespace_after_import)
        return cst.Import(node.names, node.semicolon, whitespace_after_import=gap)

    def leave_LazyImportFrom(
        self, _: cst.LazyImportFrom, node: cst.LazyImportFrom
    ) -> cst.ImportFrom:
        gap = self._blank("lazy", node.whitespace_after_lazy, node.whitespace_after_from)
        return cst.ImportFrom(
            node.module,
            node.names,
            node.relative,
            node.lpar,
            node.rpar,
            node.semicolon,
            gap,
            node.whitespace_before_import,
            node.whitespace_after_import,
        )

    def leave_FunctionDef(self, _: cst.FunctionDef, node: cst.FunctionDef) -> cst.FunctionDef:
        gap = self._blank(node.whitespace_after_name, node.type_parameters)
        return node.with_changes(type_parameters=None, whitespace_after_name=gap)

    def leave_ClassDef(self, _: cst.ClassDef, node: cst.ClassDef) -> cst.ClassDef:
        gap = self._blank(node.whitespace_after_name, node.type_parameters)
        return node.with_changes(type_parameters=None, whitespace_after_name=gap)

    def leave_TypeAlias(self, _: cst.TypeAlias, node: cst.TypeAlias) -> cst.Assign:
        gap = self._blank("type ", node.type_parameters, " ")
        target = cst.AssignTarget(node.name, gap, node.whitespace_after_equals)
        return cst.Assign([target], node.value, node.semicolon)

    def leave_ExceptHandler(
        self, _: cst.ExceptHandler, node: cst.ExceptHandler
    ) -> cst.ExceptHandler:
        return node.with_changes(type=_in_brackets(node.type))

    def leave_ExceptStarHandler(
        self, _: cst.ExceptStarHandler, node: cst.ExceptStarHandler
    ) -> cst.ExceptStarHandler:
        return node.with_changes(type=_in_brackets(node.type))

    def leave_ListComp(self, _: cst.ListComp, node: cst.ListComp) -> cst.ListComp:
        return node.with_changes(elt=_in_a_list(node.elt))

    def leave_SetComp(self, _: cst.SetComp, node: cst.SetComp) -> cst.SetComp:
        return node.with_changes(elt=_in_a_list(node.elt))

    def leave_GeneratorExp(self, _: cst.GeneratorExp, node: cst.GeneratorExp) -> cst.GeneratorExp:
        return node.with_changes(elt=_in_a_list(node.elt))

    def leave_StarredDictComp(
        self, _: cst.StarredDictComp, node: cst.StarredDictComp
    ) -> cst.SetComp:
        element = cst.Dict([cst.StarredDictElement(node.value)])
        return cst.SetComp(element, node.for_in, node.lbrace, node.rbrace, node.lpar, node.rpar)

    def visit_ConcatenatedString(self, _: cst.ConcatenatedString) -> bool:
        return False  # its parts have to stay strings, or go together

    def leave_ConcatenatedString(
        self, _: cst.ConcatenatedString, node: cst.ConcatenatedString
    ) -> cst.BaseExpression:
        return self._string(node)

    def leave_FormattedString(
        self, _: cst.FormattedString, node: cst.FormattedString
    ) -> cst.BaseExpression:
        return self._string(node)

    def leave_TemplatedString(
        self, _: cst.TemplatedString, node: cst.TemplatedString
    ) -> cst.BaseExpression:
        return self._string(node)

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


def _in_a_list(element: cst.BaseExpression) -> cst.BaseExpression:
    if isinstance(element, cst.StarredElement):
        return cst.List([element])
    return element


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
