"""Making the edits in libcst's tree of a file, which keeps all the rest as it is written."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence

import libcst as cst
from libcst import metadata

from apicompat.impact.code.files import LINE_END
from apicompat.impact.fixing import edits
from apicompat.impact.fixing.edits import Edit, RewriteError
from apicompat.impact.fixing.import_statements import (
    AnyImport,
    dotted_node,
    plain_import,
    with_moves,
)
from apicompat.impact.fixing.respelling import BY_POSITION, Respelling

Place = tuple[str, int, int]  # a kind of node, and the line and the character at which it ends


def rewritten(text: str, changes: Iterable[Edit]) -> str:
    try:
        module = cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        raise RewriteError("libcst can't parse it") from None
    if module.code != text:
        raise RewriteError("libcst would change its white space")
    lines = LINE_END.split(text)
    by_place = defaultdict(list)
    for edit in dict.fromkeys(changes):
        by_place[_place_of(edit.node, lines)].append(edit)
    wrapper = metadata.MetadataWrapper(module, unsafe_skip_copy=True)
    try:
        fixed = wrapper.visit(_Rewriter(by_place)).code
    except cst.CSTValidationError:
        raise RewriteError("the fix would not be valid Python") from None
    if by_place:
        raise RewriteError(f"libcst reads line {min(line for _, line, _ in by_place)} otherwise")
    if fixed.count("#") != text.count("#"):
        raise RewriteError("a comment would be lost")
    return fixed


def _place_of(node: ast.expr | ast.stmt, lines: list[str]) -> Place:
    assert node.end_lineno is not None
    before = lines[node.end_lineno - 1].encode()[: node.end_col_offset]
    return type(node).__name__, node.end_lineno, len(before.decode(errors="ignore"))


class _Rewriter(cst.CSTTransformer):
    """Takes each edit that it makes out of the table."""

    METADATA_DEPENDENCIES = (metadata.PositionProvider,)

    def __init__(self, by_place: dict[Place, list[Edit]]) -> None:
        super().__init__()
        self._by_place = by_place

    def _edits_of(self, node: cst.CSTNode) -> list[Edit]:
        end = self.get_metadata(metadata.PositionProvider, node).end
        kind = type(node).__name__.removeprefix("Lazy")
        return self._by_place.pop((kind, end.line, end.column), [])

    def leave_Name(self, original: cst.Name, node: cst.Name) -> cst.BaseExpression:
        return _renamed(node, self._edits_of(original))

    def leave_Attribute(self, original: cst.Attribute, node: cst.Attribute) -> cst.BaseExpression:
        return _renamed(node, self._edits_of(original))

    def leave_Call(self, original: cst.Call, node: cst.Call) -> cst.Call:
        for edit in self._edits_of(original):
            if isinstance(edit, edits.Respell):
                return node.with_changes(args=_respelled(node.args, edit.keywords))
        return node

    def leave_SimpleStatementLine(
        self, original: cst.SimpleStatementLine, node: cst.SimpleStatementLine
    ) -> cst.SimpleStatementLine | cst.FlattenSentinel[cst.SimpleStatementLine]:
        body = self._small_statements(original.body, node.body)
        if len(original.body) > 1 or len(body) == 1:
            return node.with_changes(body=body)
        if not body:
            return cst.FlattenSentinel([])
        lines = [cst.SimpleStatementLine([each]) for each in body]
        lines[0] = lines[0].with_changes(leading_lines=node.leading_lines)
        lines[-1] = lines[-1].with_changes(trailing_whitespace=node.trailing_whitespace)
        return cst.FlattenSentinel(lines)

    def leave_SimpleStatementSuite(
        self, original: cst.SimpleStatementSuite, node: cst.SimpleStatementSuite
    ) -> cst.SimpleStatementSuite:
        return node.with_changes(body=self._small_statements(original.body, node.body))

    def _small_statements(
        self, originals: Sequence[cst.BaseSmallStatement], nodes: Sequence[cst.BaseSmallStatement]
    ) -> list[cst.BaseSmallStatement]:
        statements: list[cst.BaseSmallStatement] = []
        for original, node in zip(originals, nodes, strict=True):
            if isinstance(node, AnyImport):
                statements += _imports_in_place_of(node, self._edits_of(original))
            else:
                statements.append(node)
        return statements


def _renamed(node: cst.Name | cst.Attribute, changes: list[Edit]) -> cst.BaseExpression:
    match changes:
        case [edits.RenameAttribute(name=name), *_]:
            return node.with_changes(attr=cst.Name(name))
        case [edits.Replace(dotted=dotted), *_]:
            return dotted_node(dotted).with_changes(lpar=node.lpar, rpar=node.rpar)
    return node


def _imports_in_place_of(statement: AnyImport, changes: list[Edit]) -> list[AnyImport]:
    added: list[AnyImport] = []
    moves = {}
    for edit in changes:
        match edit:
            case edits.ImportToo(module=module):
                added.append(plain_import(module, like=statement))
            case edits.ImportAllFrom(module=module):
                statement = statement.with_changes(module=dotted_node(module))
            case edits.ImportInstead(index=index, path=path):
                moves[index] = path
    if not moves:
        return [*added, statement]
    return [*added, *with_moves(statement, moves)]


def _respelled(arguments: Sequence[cst.Arg], keywords: Respelling) -> list[cst.Arg]:
    respelled = []
    for index, argument in enumerate(arguments):
        key = argument.keyword.value if argument.keyword else index
        if key in keywords:
            argument = _with_keyword(argument, keywords[key])
        respelled.append(argument)
    return respelled


def _with_keyword(argument: cst.Arg, keyword: str) -> cst.Arg:
    if keyword == BY_POSITION:
        return argument.with_changes(keyword=None, equal=cst.MaybeSentinel.DEFAULT)
    if argument.keyword:
        return argument.with_changes(keyword=cst.Name(keyword))
    value = argument.value
    if isinstance(value, cst.GeneratorExp | cst.NamedExpr) and not value.lpar:
        value = value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    equal = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))
    return argument.with_changes(keyword=cst.Name(keyword), equal=equal, value=value)
