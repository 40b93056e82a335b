"""Which bindings of a name can be in force where it is read."""

from __future__ import annotations

import libcst as cst
from libcst import metadata

from apicompat.impact.tree import Tree

_PATTERNS = (cst.MatchAs, cst.MatchStar, cst.MatchMapping)


class Flow:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # libcst takes the names that `case` binds for reads.
        self._captures: dict[str, list[cst.Name]] = {}
        for node in tree.nodes:
            if isinstance(node, _PATTERNS):
                if name := node.rest if isinstance(node, cst.MatchMapping) else node.name:
                    self._captures.setdefault(name.value, []).append(name)

    def reaching(self, name: str, use: cst.CSTNode) -> list[cst.CSTNode]:
        """The nodes that bind the name. None do for a builtin, or a name from `import *`."""
        tree = self.tree
        scope = tree.scopes.get(use)
        found = [a for a in (scope[name] if scope else ()) if isinstance(a, metadata.Assignment)]
        nodes = [each.node for each in found]
        homes = {each.scope for each in found}
        nodes += [n for n in self._captures.get(name, ()) if tree.scopes.get(n) in (scope, *homes)]
        nodes.sort(key=tree.order.__getitem__)
        while isinstance(scope, metadata.ComprehensionScope) and scope not in homes:
            scope = scope.parent
        if len(nodes) < 2 or any(tree.scopes.get(each) is not scope for each in nodes):
            return nodes  # a function may run, and bind or read it, at any time
        earlier = [each for each in nodes if self._precedes(each, use)]
        always = [each for each in earlier if self._always_runs(each, use)]
        live = earlier[earlier.index(always[-1]) :] if always else earlier
        for loop in tree.ancestors(use):
            if isinstance(loop, cst.For | cst.While) and not (
                always and tree.holds(loop, always[-1])
            ):
                live += [each for each in nodes if tree.holds(loop, each) and each not in live]
        return live or nodes

    def _precedes(self, binding: cst.CSTNode, use: cst.CSTNode) -> bool:
        """In `x = f(x)` the target is written first and bound last."""
        kinds = cst.Assign | cst.AnnAssign | cst.AugAssign
        statement = next((a for a in self.tree.ancestors(binding) if isinstance(a, kinds)), None)
        is_later = self.tree.holds(statement, use) and not isinstance(
            self.tree.parents[binding], cst.NamedExpr
        )
        return self.tree.order[binding] < self.tree.order[use] and not is_later

    def _always_runs(self, binding: cst.CSTNode, use: cst.CSTNode) -> bool:
        """Whether no branch or loop lets the program reach the use without passing the binding."""
        below = binding
        for node in self.tree.ancestors(binding):
            is_branch = isinstance(below, cst.BaseSuite) and not isinstance(node, cst.With)
            if is_branch or isinstance(below, cst.ExceptHandler | cst.MatchCase):
                return False
            if self.tree.holds(node, use):
                return True
            if isinstance(node, cst.For | cst.BooleanOperation | cst.IfExp):
                return False
            below = node
        return False
