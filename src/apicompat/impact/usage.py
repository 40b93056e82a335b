"""What the code around an expression does with its value."""

from __future__ import annotations

import enum

import libcst as cst

from apicompat.impact.syntax import SyntaxTree, dotted, last_name
from apicompat.resolve.results import CallResult


class OtherUsage(enum.Enum):
    DISCARDED = enum.auto()
    UNKNOWN = enum.auto()  # it is stored or passed on


Usage = CallResult | OtherUsage  # what the code takes the value for, if it shows that

_RUNNERS = frozenset(
    "create_task ensure_future gather run_coroutine_threadsafe run_until_complete shield "
    "wait_for".split()
)
_ITERATORS = frozenset(
    "all any dict enumerate frozenset list max min set sorted sum tuple zip".split()
)
_SPECIAL_METHODS: dict[Usage, str] = {
    CallResult.GENERATOR: "__iter__",
    CallResult.ASYNC_GENERATOR: "__aiter__",
    CallResult.CONTEXT_MANAGER: "__enter__",
    CallResult.ASYNC_CONTEXT_MANAGER: "__aenter__",
}


def usage_of(tree: SyntaxTree, node: cst.CSTNode) -> Usage:
    match tree.parents[node], tree.grandparent(node):
        case cst.Await(), _:
            return CallResult.COROUTINE
        case cst.Expr(), _:
            return OtherUsage.DISCARDED
        case ((cst.For() | cst.CompFor()) as loop, _) if loop.iter is node:
            return _usage_in_loop(loop)
        case cst.From() | cst.StarredElement() | cst.Arg(star="*"), _:
            return CallResult.GENERATOR
        case cst.WithItem(), cst.With(asynchronous=None):
            return CallResult.CONTEXT_MANAGER
        case cst.WithItem(), _:
            return CallResult.ASYNC_CONTEXT_MANAGER
        case cst.Arg(), cst.Call(func=callee):
            return _usage_as_argument(callee)
        case cst.Subscript() | cst.BinaryOperation(), _:
            return CallResult.PLAIN
    return OtherUsage.UNKNOWN


def _usage_in_loop(loop: cst.For | cst.CompFor) -> Usage:
    if loop.asynchronous:
        return CallResult.ASYNC_GENERATOR
    return CallResult.GENERATOR


def _usage_as_argument(callee: cst.BaseExpression) -> Usage:
    if last_name(callee) in _RUNNERS or dotted(callee) in ("asyncio.run", "run"):
        return CallResult.COROUTINE
    if dotted(callee) in _ITERATORS or last_name(callee) in ("join", "extend"):
        return CallResult.GENERATOR
    if dotted(callee) == "len":
        return CallResult.PLAIN
    return OtherUsage.UNKNOWN


def special_method(tree: SyntaxTree, node: cst.CSTNode) -> str | None:
    """The one that the code around an expression calls on its value."""
    match tree.parents[node], tree.grandparent(node):
        case cst.Call(func=callee), _ if callee is node:
            return "__call__"
        case cst.Subscript(value=container) as item, _ if container is node:
            if tree.is_written(item):
                return None
            return "__getitem__"
        case cst.Arg(), cst.Call(func=cst.Name(value="len")):
            return "__len__"
    return _SPECIAL_METHODS.get(usage_of(tree, node))


def is_called(tree: SyntaxTree, node: cst.CSTNode) -> bool:
    parent = tree.parents[node]
    if isinstance(parent, cst.Call):
        return parent.func is node
    return isinstance(parent, cst.Decorator)


def needs_class(tree: SyntaxTree, node: cst.CSTNode) -> bool:
    """A base, an exception to catch, or the second argument of `isinstance`."""
    parent = tree.parents[node]
    match parent, tree.grandparent(node):
        case cst.Element(), cst.Tuple() as several:
            return needs_class(tree, several)
        case cst.Arg(), cst.ClassDef(bases=bases):
            return parent in bases
        case cst.Arg(), cst.Call(func=callee, args=[_, second]):
            return dotted(callee) in ("isinstance", "issubclass") and parent is second
    return isinstance(parent, cst.ExceptHandler | cst.MatchClass)
