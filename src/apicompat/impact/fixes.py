"""The edits that change a node, a call's keywords or an import statement."""

from __future__ import annotations

import re
from collections.abc import Mapping

import libcst as cst

from apicompat.impact.edits import Edit
from apicompat.impact.respelling import Respelling
from apicompat.impact.syntax import SyntaxTree, aliases_of, bound_name, dotted
from apicompat.model.paths import name_of, parent_of

_AFTER_ALIAS = re.compile(r"(?:[ \t\\\r\n]*,)?[ \t]*(?P<line_end>\r\n?|\n|)")


def replacing(tree: SyntaxTree, node: cst.CSTNode, text: str) -> Edit:
    return Edit(*tree.span(node), text)


def inserting_before(tree: SyntaxTree, statement: cst.CSTNode, text: str) -> Edit:
    start, _ = tree.span(statement)
    line_start = max(tree.text.rfind("\n", 0, start), tree.text.rfind("\r", 0, start)) + 1
    indent = tree.text[line_start:start]
    if indent.strip():  # the statement isn't the first on its line
        return Edit(start, start, f"{text}; ")
    return Edit(start, start, text + tree.module.default_newline + indent)


def respelling_call(tree: SyntaxTree, call: cst.Call, keywords: Respelling) -> list[Edit]:
    edits = []
    for index, argument in enumerate(call.args):
        if argument.keyword is None:
            if index in keywords:
                edits += _adding_keyword(tree, argument, keywords[index])
        elif argument.keyword.value in keywords:
            edits.append(_changing_keyword(tree, argument, keywords[argument.keyword.value]))
    return edits


def _adding_keyword(tree: SyntaxTree, argument: cst.Arg, keyword: str) -> list[Edit]:
    start, end = tree.span(argument)
    if isinstance(argument.value, cst.GeneratorExp | cst.NamedExpr) and not argument.value.lpar:
        return [Edit(start, start, f"{keyword}=("), Edit(end, end, ")")]
    return [Edit(start, start, f"{keyword}=")]


def _changing_keyword(tree: SyntaxTree, argument: cst.Arg, keyword: str) -> Edit:
    """With an empty keyword, the argument goes by position."""
    assert argument.keyword is not None
    assert isinstance(argument.equal, cst.AssignEqual)
    if keyword:
        return replacing(tree, argument.keyword, keyword)
    start, _ = tree.span(argument)
    written = argument.keyword.value + tree.code(argument.equal)
    return Edit(start, start + len(written), written.partition("=")[2].lstrip(" "))


def moving_imports(
    tree: SyntaxTree, statement: cst.ImportFrom, moves: Mapping[cst.ImportAlias, str]
) -> list[Edit]:
    """Each name stays bound as it was, since other files may import it from this one."""
    if not moves:
        return []
    assert statement.module is not None
    written = dotted(statement.module)
    homes = dict.fromkeys(aliases_of(statement), written)
    for alias, path in moves.items():
        homes[alias] = parent_of(path)
    edits = []
    home = written
    if written not in homes.values():  # the statement follows its first name
        home = next(iter(homes.values()))
        edits.append(replacing(tree, statement.module, home))
    staying = [alias for alias in homes if homes[alias] == home]
    for alias, path in moves.items():
        spelled = _bound_as(name_of(path), bound_name(alias))
        if homes[alias] == home:
            edits.append(replacing(tree, alias, spelled))
        else:
            edits.append(inserting_before(tree, statement, _import_line(homes[alias], spelled)))
            edits.append(_removing_alias(tree, statement, alias, staying[-1]))
    return edits


def _bound_as(name: str, bound: str) -> str:
    if name == bound:
        return name
    return f"{name} as {bound}"


def _import_line(module: str, names: str) -> str:
    if module:
        return f"from {module} import {names}"
    return f"import {names}"


def _removing_alias(
    tree: SyntaxTree,
    statement: cst.ImportFrom,
    alias: cst.ImportAlias,
    last_staying: cst.ImportAlias,
) -> Edit:
    start, end = tree.span(alias)
    before = tree.text[:start].rstrip(" \t")
    if tree.order[alias] > tree.order[last_staying]:  # the comma before it has to go
        if before.endswith(","):
            return Edit(len(before) - 1, end, "")
        if statement.lpar is None:
            return Edit(before.rindex(","), end, "")  # after a backslash
    after = _AFTER_ALIAS.match(tree.text, end)
    assert after is not None
    if after["line_end"] and before.endswith(("\n", "\r")):  # it had a line to itself
        return Edit(len(before), after.end(), "")
    return Edit(start, after.start("line_end"), "")
