"""Making the edits in libcst's tree of a file, which keeps all the rest as it is written."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import libcst as cst
from libcst import metadata
from libcst.helpers import get_full_name_for_node

from apicompat.impact.fixes import (
    BY_POSITION,
    Edit,
    ImportAllFrom,
    ImportInstead,
    ImportToo,
    RenameAttribute,
    Replace,
    Respell,
    Respelling,
    RewriteError,
)
from apicompat.impact.index import LINE_END
from apicompat.model.paths import name_of, parent_of

_Place = tuple[str, int, int]  # a kind of node, and the line and the character at which it ends
_PlainImport = cst.Import | cst.LazyImport
_FromImport = cst.ImportFrom | cst.LazyImportFrom
_AnyImport = _PlainImport | _FromImport
_Moves = Mapping[int, str | None]  # by place: the path to import instead, or None to drop the name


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


def _place_of(node: ast.expr | ast.stmt, lines: list[str]) -> _Place:
    assert node.end_lineno is not None
    before = lines[node.end_lineno - 1].encode()[: node.end_col_offset]
    return type(node).__name__, node.end_lineno, len(before.decode(errors="ignore"))


class _Rewriter(cst.CSTTransformer):
    """Takes each edit that it makes out of the table."""

    METADATA_DEPENDENCIES = (metadata.PositionProvider,)

    def __init__(self, by_place: dict[_Place, list[Edit]]) -> None:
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
            if isinstance(edit, Respell):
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
            if isinstance(node, _AnyImport):
                statements += _imports_in_place_of(node, self._edits_of(original))
            else:
                statements.append(node)
        return statements


def _renamed(node: cst.Name | cst.Attribute, changes: list[Edit]) -> cst.BaseExpression:
    match changes:
        case [RenameAttribute(name=name), *_]:
            return node.with_changes(attr=cst.Name(name))
        case [Replace(dotted=dotted), *_]:
            return _dotted_node(dotted).with_changes(lpar=node.lpar, rpar=node.rpar)
    return node


def _imports_in_place_of(statement: _AnyImport, changes: list[Edit]) -> list[_AnyImport]:
    added: list[_AnyImport] = []
    moves = {}
    for edit in changes:
        match edit:
            case ImportToo(module=module):
                added.append(_plain_import(module, like=statement))
            case ImportAllFrom(module=module):
                statement = statement.with_changes(module=_dotted_node(module))
            case ImportInstead(index=index, path=path):
                moves[index] = path
    if not moves:
        return [*added, statement]
    if isinstance(statement, _PlainImport):
        return [*added, *_plain_with_moves(statement, moves)]
    return [*added, *_from_with_moves(statement, moves)]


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


# One import statement, as the statements that take its place


def _dotted_node(path: str) -> cst.Name | cst.Attribute:
    parent, _, name = path.rpartition(".")
    if not parent:
        return cst.Name(name)
    return cst.Attribute(_dotted_node(parent), cst.Name(name))


def _plain_import(module: str, like: _AnyImport, bound_as: str | None = None) -> _PlainImport:
    aliases = [_bound_as(cst.ImportAlias(_dotted_node(module)), bound_as or module)]
    if isinstance(like, cst.LazyImport | cst.LazyImportFrom):
        return cst.LazyImport(aliases)
    return cst.Import(aliases)


def _plain_with_moves(statement: _PlainImport, moves: _Moves) -> list[_AnyImport]:
    aliases: list[cst.ImportAlias | None] = []
    for index, alias in enumerate(statement.names):
        if index not in moves:
            aliases.append(alias)
        elif path := moves[index]:
            moved = alias.with_changes(name=_dotted_node(path))
            if alias.asname is None and "." not in alias.evaluated_name:
                moved = _bound_as(moved, alias.evaluated_name)
            aliases.append(moved)
        else:
            aliases.append(None)
    return _keeping(statement, statement.names, aliases)


def _from_with_moves(statement: _FromImport, moves: _Moves) -> list[_AnyImport]:
    assert not isinstance(statement.names, cst.ImportStar)
    home = _home(statement, len(statement.names), moves)
    added: list[_AnyImport] = []
    aliases: list[cst.ImportAlias | None] = []
    for index, alias in enumerate(statement.names):
        path = moves.get(index)
        bound = alias.evaluated_alias or alias.evaluated_name
        if index not in moves:
            aliases.append(alias)
        elif path and parent_of(path) == home:
            aliases.append(_bound_as(alias.with_changes(name=cst.Name(name_of(path))), bound))
        else:
            aliases.append(None)
            if path:
                added.append(_import_of(path, bound, statement))
    rehomed = statement.with_changes(module=_dotted_node(home))
    return [*added, *_keeping(rehomed, statement.names, aliases)]


def _home(statement: _FromImport, count: int, moves: _Moves) -> str:
    """If none of its names stays, the statement follows the first."""
    written = get_full_name_for_node(statement.module or "") or ""
    homes = [parent_of(path) for _, path in sorted(moves.items()) if path and parent_of(path)]
    if len(moves) < count or written in homes or not homes:
        return written
    return homes[0]


def _import_of(path: str, bound: str, like: _FromImport) -> _AnyImport:
    if not parent_of(path):
        return _plain_import(path, like, bound)
    alias = _bound_as(cst.ImportAlias(cst.Name(name_of(path))), bound)
    return type(like)(_dotted_node(parent_of(path)), [alias])


def _bound_as(alias: cst.ImportAlias, name: str) -> cst.ImportAlias:
    if alias.evaluated_name == name:
        return alias.with_changes(asname=None)
    return alias.with_changes(asname=alias.asname or cst.AsName(cst.Name(name)))


def _keeping(
    statement: _AnyImport,
    before: Sequence[cst.ImportAlias],
    after: Sequence[cst.ImportAlias | None],
) -> list[_AnyImport]:
    """The last name that stays ends the list as the last one did: with a comma, or without."""
    kept = list(filter(None, after))
    if not kept:
        return []
    if after[-1] is None:
        kept[-1] = kept[-1].with_changes(comma=before[-1].comma)
    return [statement.with_changes(names=kept)]
