"""What the checks find in a file, and what the code around a use does with its value."""

from __future__ import annotations

import ast
import enum
from collections.abc import Sequence
from dataclasses import dataclass

from apicompat.impact.fixes import Edit
from apicompat.impact.index import Code
from apicompat.model.findings import Finding
from apicompat.resolve.callables import METHOD_FOR_RESULT, CallResult
from apicompat.source.syntax import dotted_parts, last_name

Errors = tuple[str, ...]  # the names of the exceptions that a broken use would raise

IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
IMPORT_ERROR = ("ImportError",)  # for a name that a module lacks
ATTRIBUTE_ERROR = ("AttributeError",)
NAME_ERROR = ("NameError",)
TYPE_ERROR = ("TypeError",)

_RUNNERS = frozenset(
    "create_task ensure_future gather run_coroutine_threadsafe run_until_complete shield "
    "wait_for".split()
)
_ITERATORS = frozenset("all any dict enumerate frozenset list set sorted sum tuple".split())
# The commonest parents. Asking this first saves a tenth of the time that a file takes.
_CALL_NO_SPECIAL_METHOD = {
    ast.Assign,
    ast.Attribute,
    ast.BinOp,
    ast.Compare,
    ast.keyword,
    ast.Tuple,
}


@dataclass(frozen=True)
class Use:
    node: ast.AST
    finding: Finding
    errors: Errors
    fix: tuple[Edit, ...] = ()  # empty unless the rewrite is certain
    is_a_guess: bool = False  # from the name alone


class Uses(list[Use]):
    def add(
        self, node: ast.AST, finding: Finding | None, errors: Errors, fix: Sequence[Edit] = ()
    ) -> None:
        """Takes what a check returned, which is None if all is well."""
        if finding is not None:
            self.append(Use(node, finding, errors, tuple(fix)))


# What is done with a value


class OtherUsage(enum.Enum):
    DISCARDED = enum.auto()
    UNKNOWN = enum.auto()  # it is stored or passed on


Usage = CallResult | OtherUsage  # what the code takes the value for, if it shows that


def usage_of(code: Code, node: ast.AST) -> Usage:
    parent = code.parents[node]
    match parent, code.fields[node]:
        case ast.Await(), _:
            return CallResult.COROUTINE
        case ast.Expr(), _:
            return OtherUsage.DISCARDED
        case ast.AsyncFor() | ast.comprehension(is_async=1), "iter":
            return CallResult.ASYNC_GENERATOR
        case (_, "iter") | (ast.YieldFrom() | ast.Starred(), _):
            return CallResult.GENERATOR
        case ast.withitem(), "context_expr":
            return _usage_in_with(code.parents[parent])
        case ast.Call() as call, "args":
            return _usage_as_argument(call, node)
        case (ast.Subscript(), "value") | (ast.BinOp(), _):
            return CallResult.PLAIN
    return OtherUsage.UNKNOWN


def _usage_in_with(statement: ast.AST) -> Usage:
    if isinstance(statement, ast.AsyncWith):
        return CallResult.ASYNC_CONTEXT_MANAGER
    return CallResult.CONTEXT_MANAGER


def _usage_as_argument(call: ast.Call, argument: ast.AST) -> Usage:
    name = ".".join(dotted_parts(call.func) or ())
    if last_name(call.func) in _RUNNERS or name in ("asyncio.run", "run"):
        return CallResult.COROUTINE
    if _iterates_over(call, name, argument):
        return CallResult.GENERATOR
    if name == "len":
        return CallResult.PLAIN
    return OtherUsage.UNKNOWN


def _iterates_over(call: ast.Call, name: str, argument: ast.AST) -> bool:
    """Not so `min(a, b)`, `sum(items, start)` or `os.path.join(a, b)`."""
    if name in ("min", "max") or last_name(call.func) in ("join", "extend"):
        return len(call.args) == 1 and name not in ("os.path.join", "path.join")
    return name == "zip" or (name in _ITERATORS and argument is call.args[0])


def special_method(code: Code, node: ast.AST) -> str | None:
    """The one that the code around an expression calls on its value."""
    if type(code.parents[node]) in _CALL_NO_SPECIAL_METHOD:
        return None
    match code.parents[node], code.fields[node]:
        case ast.Call(), "func":
            return "__call__"
        case ast.Subscript(ctx=ast.Load()), "value":
            return "__getitem__"
        case ast.Call(ast.Name("len")), "args":
            return "__len__"
    usage = usage_of(code, node)
    if isinstance(usage, OtherUsage):
        return None
    return METHOD_FOR_RESULT.get(usage)


def is_called(code: Code, node: ast.AST) -> bool:
    return code.fields[node] in ("func", "decorator_list")


def needs_class(code: Code, node: ast.AST) -> bool:
    """A base, an exception to catch, or the second argument of `isinstance`."""
    parent = code.parents[node]
    match parent:
        case ast.Tuple():
            return needs_class(code, parent)
        case ast.Call(ast.Name("isinstance" | "issubclass"), [_, second]):
            return node is second
        case ast.ExceptHandler() | ast.MatchClass():
            return True
    return code.fields[node] == "bases"
