"""Fixes as small edits of the text, so that everything around them stays as it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import libcst as cst

from apicompat.impact.arguments import Respelling
from apicompat.impact.tree import Tree, dotted


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(text: str, edits: Iterable[Edit]) -> str:
    """An edit that overlaps an earlier one is dropped."""
    parts, done = [], 0
    for edit in sorted(set(edits)):
        if edit.start >= done:
            parts += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*parts, text[done:]])


def replacing(tree: Tree, node: cst.CSTNode, text: str) -> Edit:
    return Edit(*tree.span(node), text)


def inserting_before(tree: Tree, statement: cst.CSTNode, text: str) -> Edit:
    start = tree.span(statement)[0]
    indent = tree.text[
        max(tree.text.rfind("\n", 0, start), tree.text.rfind("\r", 0, start)) + 1 : start
    ]
    return Edit(
        start, start, f"{text}; " if indent.strip() else text + tree.module.default_newline + indent
    )


def respelling_call(tree: Tree, call: cst.Call, keywords: Respelling) -> Iterator[Edit]:
    for index, argument in enumerate(call.args):
        keyword = keywords.get(argument.keyword.value if argument.keyword else index)
        if keyword is None:
            continue
        start, end = tree.span(argument)
        if argument.keyword and keyword:
            yield replacing(tree, argument.keyword, keyword)
        elif argument.keyword:
            assert isinstance(argument.equal, cst.AssignEqual)
            written = argument.keyword.value + tree.code(argument.equal)
            yield Edit(start, start + len(written), written.partition("=")[2].lstrip(" "))
        elif (
            isinstance(argument.value, cst.GeneratorExp | cst.NamedExpr) and not argument.value.lpar
        ):
            yield from (Edit(start, start, f"{keyword}=("), Edit(end, end, ")"))
        else:
            yield Edit(start, start, f"{keyword}=")


def moving_imports(
    tree: Tree, statement: cst.ImportFrom, moves: Mapping[cst.ImportAlias, str]
) -> Iterator[Edit]:
    """Each name stays bound as it was, since other files may import it from this one."""
    assert statement.module is not None and not isinstance(statement.names, cst.ImportStar)
    written = dotted(statement.module)
    homes = {
        each: moves[each].rpartition(".")[0] if each in moves else written
        for each in statement.names
    }
    home = written if written in homes.values() else homes[statement.names[0]]
    if home != written:
        yield replacing(tree, statement.module, home)
    staying = [each for each in statement.names if homes[each] == home]
    for alias, path in moves.items():
        module, _, name = path.rpartition(".")
        bound = alias.evaluated_alias or alias.evaluated_name
        spelled = name if name == bound else f"{name} as {bound}"
        if module == home:
            yield replacing(tree, alias, spelled)
        else:
            line = f"from {module} import {spelled}" if module else f"import {spelled}"
            yield inserting_before(tree, statement, line)
            yield _without_alias(tree, statement, alias, staying[-1])


def _without_alias(
    tree: Tree, statement: cst.ImportFrom, alias: cst.ImportAlias, last_staying: cst.ImportAlias
) -> Edit:
    start, end = tree.span(alias)
    before = tree.text[:start]
    if tree.order[alias] > tree.order[last_staying] and re.search(r",[ \t]*\Z", before[-200:]):
        return Edit(len(before.rstrip(" \t")) - 1, end, "")
    if statement.lpar is None and tree.order[alias] > tree.order[last_staying]:
        return Edit(before.rindex(","), end, "")  # after a backslash
    after = re.compile(r"(?:[ \t\\\r\n]*,)?[ \t]*(\r\n?|\n)?").match(tree.text, end)
    assert after is not None
    if after[1] and before.rstrip(" \t").endswith(("\n", "\r")):  # it had a line to itself
        return Edit(len(before.rstrip(" \t")), after.end(), "")
    return Edit(start, after.end() - len(after[1] or ""), "")
