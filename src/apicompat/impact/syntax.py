"""One caller's file as libcst sees it: its scopes, parents and positions."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import TypeVar

import libcst as cst
from libcst import metadata

Node = TypeVar("Node", bound=cst.CSTNode)
_LINE_END = re.compile(r"\r\n?|\n")


class SyntaxTree:
    def __init__(self, text: str) -> None:
        self.text = text
        self.module = cst.parse_module(text)
        self._wrapper = metadata.MetadataWrapper(self.module, unsafe_skip_copy=True)
        self.scopes = self._wrapper.resolve(metadata.ScopeProvider)
        self._contexts = self._wrapper.resolve(metadata.ExpressionContextProvider)
        index = _NodeIndex()
        self.module.visit(index)
        self.nodes = index.nodes
        self.parents = index.parents
        self.order = index.order
        self._ends = index.ends

    def grandparent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        return self.parents.get(self.parents[node])

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: cst.CSTNode, *kinds: type[Node]) -> Node | None:
        """The nearest ancestor of one of these kinds."""
        for ancestor in self.ancestors(node):
            if isinstance(ancestor, kinds):
                return ancestor
        return None

    def below(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        """The node, and all that it holds."""
        return self.nodes[self.order[node] : self._ends[node]]

    def holds(self, outer: cst.CSTNode | None, node: cst.CSTNode) -> bool:
        return outer is not None and self.order[outer] <= self.order[node] < self._ends[outer]

    def is_read(self, node: cst.Name) -> bool:
        """As a variable: not as a keyword, or as the name after a dot."""
        match self.parents[node]:
            case cst.Arg(keyword=label) | cst.MatchKeywordElement(key=label) if label is node:
                return False
        return self._contexts.get(node) is metadata.ExpressionContext.LOAD

    def is_assigned(self, node: cst.CSTNode) -> bool:
        return self._contexts.get(node) is metadata.ExpressionContext.STORE

    def is_deleted(self, node: cst.CSTNode) -> bool:
        return self._contexts.get(node) is metadata.ExpressionContext.DEL

    def is_written(self, node: cst.CSTNode) -> bool:
        return self.is_assigned(node) or self.is_deleted(node)

    def code(self, node: cst.CSTNode) -> str:
        return self.module.code_for_node(node)

    def line(self, node: cst.CSTNode) -> int:
        return self._range(node).start.line

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """Where it starts and ends in the text."""
        place = self._range(node)
        return self._offset(place.start), self._offset(place.end)

    def _range(self, node: cst.CSTNode) -> metadata.CodeRange:
        """Positions are slow to work out, so a file with no finding never pays for them."""
        return self._wrapper.resolve(metadata.PositionProvider)[node]

    def _offset(self, position: metadata.CodePosition) -> int:
        return self._line_starts[position.line - 1] + position.column

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(each.end() for each in _LINE_END.finditer(self.text))]


class _NodeIndex(cst.CSTVisitor):
    def __init__(self) -> None:
        self.nodes: list[cst.CSTNode] = []  # in the order of the source
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.order: dict[cst.CSTNode, int] = {}  # each node's place in `nodes`
        self.ends: dict[cst.CSTNode, int] = {}  # the place after the last node that it holds
        self._open: list[cst.CSTNode] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        if self._open:
            self.parents[node] = self._open[-1]
        self._open.append(node)
        self.order[node] = len(self.nodes)
        self.nodes.append(node)
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        self.ends[self._open.pop()] = len(self.nodes)

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """Skips a lookup by name for every field of every node."""

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """As above."""


def dotted(node: cst.CSTNode | None) -> str:
    """`a.b.c` for a chain of names, and "" for anything else."""
    if isinstance(node, cst.Name):
        return node.value
    if isinstance(node, cst.Attribute) and (holder := dotted(node.value)):
        return f"{holder}.{node.attr.value}"
    return ""


def last_name(node: cst.CSTNode | None) -> str:
    if isinstance(node, cst.Attribute):
        return node.attr.value
    return dotted(node)


def is_none(node: cst.CSTNode | None) -> bool:
    return isinstance(node, cst.Name) and node.value == "None"


def aliases_of(statement: cst.Import | cst.ImportFrom) -> list[cst.ImportAlias]:
    """What the statement imports by name: nothing, for `import *`."""
    if isinstance(statement.names, cst.ImportStar):
        return []
    return list(statement.names)


def bound_name(alias: cst.ImportAlias) -> str:
    """`import a.b` binds `a`."""
    return alias.evaluated_alias or alias.evaluated_name.partition(".")[0]
