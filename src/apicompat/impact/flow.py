"""Which bindings of a name can be in force where it is read."""

from __future__ import annotations

import libcst as cst
from libcst import metadata

from apicompat.impact.syntax import SyntaxTree


class Flow:
    def __init__(self, tree: SyntaxTree) -> None:
        self._tree = tree
        self._captures = _captures_in(tree)

    def reaching(self, name: str, use: cst.CSTNode) -> list[cst.CSTNode]:
        """The nodes that bind the name. None do for a builtin, or a name from `import *`."""
        scope = self._tree.scopes.get(use)
        assignments = _assignments(scope, name)
        homes = {each.scope for each in assignments}
        bindings = [each.node for each in assignments]
        bindings += self._captured(name, {scope, *homes})
        bindings.sort(key=self._tree.order.__getitem__)
        if len(bindings) < 2:
            return bindings
        while isinstance(scope, metadata.ComprehensionScope) and scope not in homes:
            scope = scope.parent
        if any(self._tree.scopes.get(each) is not scope for each in bindings):
            return bindings  # a function may run, and bind or read it, at any time
        return self._in_force(bindings, use) or bindings

    def _captured(self, name: str, scopes: set[metadata.Scope | None]) -> list[cst.Name]:
        captures = self._captures.get(name, ())
        return [each for each in captures if self._tree.scopes.get(each) in scopes]

    def _in_force(self, bindings: list[cst.CSTNode], use: cst.CSTNode) -> list[cst.CSTNode]:
        """Of bindings in the use's own scope, those that no other is sure to have replaced."""
        in_force: list[cst.CSTNode] = []
        last_certain = None
        for binding in bindings:
            if not self._precedes(binding, use):
                continue
            if self._always_runs(binding, use):
                last_certain = binding
                in_force.clear()
            in_force.append(binding)
        for loop in self._loops_around(use, last_certain):
            in_force += [each for each in bindings if self._tree.holds(loop, each)]
        return list(dict.fromkeys(in_force))

    def _loops_around(self, use: cst.CSTNode, binding: cst.CSTNode | None) -> list[cst.CSTNode]:
        """The loops that can come back to the use without passing this binding."""
        loops: list[cst.CSTNode] = []
        for node in self._tree.ancestors(use):
            if binding is not None and self._tree.holds(node, binding):
                break
            if isinstance(node, cst.For | cst.While):
                loops.append(node)
        return loops

    def _precedes(self, binding: cst.CSTNode, use: cst.CSTNode) -> bool:
        """In `x = f(x)` the target is written first and bound last."""
        tree = self._tree
        if tree.order[binding] >= tree.order[use]:
            return False
        if isinstance(tree.parents[binding], cst.NamedExpr):
            return True
        statement = tree.enclosing(binding, cst.Assign, cst.AnnAssign, cst.AugAssign)
        return not tree.holds(statement, use)

    def _always_runs(self, binding: cst.CSTNode, use: cst.CSTNode) -> bool:
        """Whether no branch or loop lets the program reach the use without passing the binding."""
        below = binding
        for node in self._tree.ancestors(binding):
            if _is_branch(below, node):
                return False
            if self._tree.holds(node, use):
                return True
            if isinstance(node, cst.For | cst.BooleanOperation | cst.IfExp):
                return False
            below = node
        return False


def _is_branch(node: cst.CSTNode, parent: cst.CSTNode) -> bool:
    if isinstance(node, cst.BaseSuite):
        return not isinstance(parent, cst.With)
    return isinstance(node, cst.ExceptHandler | cst.MatchCase)


def _assignments(scope: metadata.Scope | None, name: str) -> list[metadata.Assignment]:
    """Without libcst's entries for builtins, which depend on the Python that runs it."""
    if scope is None:
        return []
    return [each for each in scope[name] if isinstance(each, metadata.Assignment)]


def _captures_in(tree: SyntaxTree) -> dict[str, list[cst.Name]]:
    """The names that `case` binds, which libcst takes for reads."""
    captures: dict[str, list[cst.Name]] = {}
    for node in tree.nodes:
        match node:
            case cst.MatchAs(name=name) | cst.MatchStar(name=name) | cst.MatchMapping(rest=name):
                if name is not None:
                    captures.setdefault(name.value, []).append(name)
    return captures
