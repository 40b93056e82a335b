"""What holds where a variable is read: which bindings reach it, and which `isinstance` test."""

from __future__ import annotations

import ast
import bisect

from apicompat.impact.index import (
    Branch,
    Code,
    ComprehensionNode,
    LoopNode,
    end_of,
    is_left_early,
    start_of,
)

MOST_BINDINGS = 20  # that are weighed for one use, so that time grows in step with the file
_STATEMENTS = (ast.stmt, ast.ExceptHandler, ast.match_case)
_BINDS_FOR_ITS_BLOCK = (ast.For, ast.AsyncFor, ast.ExceptHandler, ast.match_case)
_OTHER_BLOCK = {"body": "orelse", "orelse": "body"}


def reaching(code: Code, name: str, use: ast.AST) -> list[ast.AST]:
    """The nodes that bind the name. None do for a builtin, or a name from `import *`."""
    runs_in_order = True
    for depth, scope in enumerate(code.scopes_around(use)):
        bindings = code.bindings[scope].get(name)
        if isinstance(scope, ast.ClassDef):
            if bindings and depth == 0 and (in_force := _in_force(code, bindings, use)):
                return in_force
            continue
        if bindings:
            return _of_scope(code, scope, bindings, use, runs_in_order)
        runs_in_order = runs_in_order and isinstance(scope, ComprehensionNode)
    return []


def at_any_time(bindings: list[ast.AST]) -> list[ast.AST]:
    """For a reader in a function, or in another module."""
    return bindings[-MOST_BINDINGS:]


def member_bindings(code: Code, cls: ast.ClassDef, name: str) -> list[ast.AST]:
    """Those in the class's body, and those like `self.name = ...`."""
    in_body = code.bindings[cls].get(name, [])
    on_instances = code.instance_attributes[cls].get(name, [])
    return at_any_time(in_body) + at_any_time(on_instances)


def _of_scope(
    code: Code, scope: ast.AST, bindings: list[ast.AST], use: ast.AST, runs_in_order: bool
) -> list[ast.AST]:
    if len(bindings) == 1:
        return bindings
    is_bound_by_a_function = code.binding_scope(bindings[-1]) is not scope
    if is_bound_by_a_function or not runs_in_order or isinstance(scope, ComprehensionNode):
        return at_any_time(bindings)
    return _in_force(code, bindings, use) or at_any_time(bindings)


def _in_force(code: Code, bindings: list[ast.AST], use: ast.AST) -> list[ast.AST]:
    """Of bindings in the use's own scope, those that no other is sure to have replaced."""
    taken = code.branches[use]
    index = bisect.bisect(bindings, start_of(use), key=code.takes_effect)
    in_force = []
    open_branches = taken  # those that can be entered again without passing a sure binding
    for binding in reversed(bindings[max(index - MOST_BINDINGS, 0) : index]):
        own = _branches_of_binding(code, binding)
        if not any(_never_leads_to(each, taken) for each in own - taken):
            in_force.append(binding)
        if own <= taken:
            open_branches = taken - own
            break
    in_force.reverse()
    loops = [node for node, field in open_branches if isinstance(node, LoopNode)]
    loop_end = max(map(end_of, loops), default=(0, 0))
    later = bindings[index : index + MOST_BINDINGS]
    return in_force + [each for each in later if start_of(each) < loop_end]


def _branches_of_binding(code: Code, binding: ast.AST) -> frozenset[Branch]:
    """A loop's variable, and what `except` and `case` capture, are bound just for their block."""
    statement = binding
    while not isinstance(statement, _STATEMENTS):
        statement = code.parents[statement]
    if isinstance(statement, _BINDS_FOR_ITS_BLOCK):
        return code.branches[binding] | {(statement, "body")}
    return code.branches[binding]


def _never_leads_to(branch: Branch, taken: frozenset[Branch]) -> bool:
    statement, field = branch
    if not isinstance(statement, ast.If):
        return False
    if (statement, _OTHER_BLOCK[field]) in taken:
        return True
    block = getattr(statement, field)
    return is_left_early(block) and not isinstance(block[-1], ast.Continue | ast.Break)


def tested_class(code: Code, use: ast.Name, bindings: list[ast.AST]) -> ast.expr | None:
    """The second argument of the last `isinstance` that holds here, if no binding has undone it."""
    tests = code.isinstance_tests.get((code.scopes[use], use.id))
    if not tests:
        return None
    index = bisect.bisect(tests, start_of(use), key=end_of)
    for test in reversed(tests[max(index - MOST_BINDINGS, 0) : index]):
        if any(start_of(test) < start_of(each) < start_of(use) for each in bindings):
            return None
        if _holds_at(code, test, use):
            return test.args[1]
    return None


def _holds_at(code: Code, test: ast.expr, use: ast.Name) -> bool:
    parent = code.parents[test]
    match parent:
        case ast.BoolOp(ast.And()):
            return start_of(use) < end_of(parent) or _holds_at(code, parent, use)
        case ast.If() | ast.IfExp() | ast.While() if parent.test is test:
            return (parent, "body") in code.branches[use]
        case ast.Assert():
            return _comes_after(code, parent, use)
        case ast.UnaryOp(ast.Not()):
            statement = code.parents[parent]
            is_exit = isinstance(statement, ast.If) and is_left_early(statement.body)
            return is_exit and _comes_after(code, statement, use)
    return False


def _comes_after(code: Code, statement: ast.AST, use: ast.Name) -> bool:
    if start_of(use) < end_of(statement):
        return False
    return code.branches[statement] <= code.branches[use]
