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


class Tree:
    def __init__(self, text: str) -> None:
        self.text = text
        self.module = cst.parse_module(text)
        self._wrapper = metadata.MetadataWrapper(self.module, unsafe_skip_copy=True)
        self.scopes = self._wrapper.resolve(metadata.ScopeProvider)
        self._contexts = self._wrapper.resolve(metadata.ExpressionContextProvider)
        self.nodes: list[cst.CSTNode] = []  # in the order of the source
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.order: dict[cst.CSTNode, int] = {}
        self._ends: dict[cst.CSTNode, int] = {}
        self.module.visit(_Index(self))

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: cst.CSTNode, kind: type[Node]) -> Node | None:
        return next((each for each in self.ancestors(node) if isinstance(each, kind)), None)

    def below(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        """The node, and all that it holds."""
        return self.nodes[self.order[node] : self._ends[node]]

    def holds(self, outer: cst.CSTNode | None, node: cst.CSTNode) -> bool:
        return outer is not None and self.order[outer] <= self.order[node] < self._ends[outer]

    def is_read(self, node: cst.Name) -> bool:
        """As a variable: not as a keyword, or as the name after a dot."""
        parent = self.parents[node]
        is_label = isinstance(parent, cst.Arg) and parent.keyword is node
        is_label = is_label or (isinstance(parent, cst.MatchKeywordElement) and parent.key is node)
        return self._contexts.get(node) is metadata.ExpressionContext.LOAD and not is_label

    def is_assigned(self, node: cst.CSTNode) -> bool:
        return self._contexts.get(node) is metadata.ExpressionContext.STORE

    def is_deleted(self, node: cst.CSTNode) -> bool:
        return self._contexts.get(node) is metadata.ExpressionContext.DEL

    def code(self, node: cst.CSTNode) -> str:
        return self.module.code_for_node(node)

    @functools.cached_property
    def _starts(self) -> list[int]:
        return [0, *(each.end() for each in _LINE_END.finditer(self.text))]

    def line(self, node: cst.CSTNode) -> int:
        """Positions are slow to work out, so a file with no finding never pays for them."""
        return self._wrapper.resolve(metadata.PositionProvider)[node].start.line

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        place = self._wrapper.resolve(metadata.PositionProvider)[node]
        start, end = (
            self._starts[each.line - 1] + each.column for each in (place.start, place.end)
        )
        return start, end


class _Index(cst.CSTVisitor):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.open: list[cst.CSTNode] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        if self.open:
            self.tree.parents[node] = self.open[-1]
        self.open.append(node)
        self.tree.order[node] = len(self.tree.nodes)
        self.tree.nodes.append(node)
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        self.tree._ends[self.open.pop()] = len(self.tree.nodes)

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """Skips a lookup by name for every field of every node."""

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """As above."""


def dotted(node: cst.CSTNode | None) -> str:
    """`a.b.c` for a chain of names, and "" for anything else."""
    if isinstance(node, cst.Attribute):
        return f"{above}.{node.attr.value}" if (above := dotted(node.value)) else ""
    return node.value if isinstance(node, cst.Name) else ""


def last_name(node: cst.CSTNode | None) -> str:
    return dotted(node.attr if isinstance(node, cst.Attribute) else node)
