"""What the code around a use does with it, and whether it allows for a break."""

from __future__ import annotations

import re
from collections.abc import Iterator

import libcst as cst

from apicompat.impact.tree import Tree, dotted, last_name

IN_ANNOTATION, FOR_TYPE_CHECKERS = "it is only in an annotation", "it is only for type checkers"
_RUNNERS = frozenset(
    "create_task ensure_future gather run_coroutine_threadsafe run_until_complete shield "
    "wait_for".split()
)
_ITERATORS = frozenset(
    "all any dict enumerate frozenset list max min set sorted sum tuple zip".split()
)
_SPECIAL_METHODS = {
    "a generator": "__iter__",
    "an async generator": "__aiter__",
    "a context manager": "__enter__",
    "an async context manager": "__aenter__",
}
_VERSION = re.compile(r"version", re.IGNORECASE)


def usage(tree: Tree, node: cst.CSTNode) -> str:
    """What is done with an expression's value, in the words of `functions.result_of`."""
    parent = tree.parents[node]
    above = tree.parents.get(parent)
    match parent:
        case cst.Await():
            return "a coroutine"
        case cst.Expr():
            return "nothing"
        case cst.For(iter=source) | cst.CompFor(iter=source) if source is node:
            return "an async generator" if parent.asynchronous else "a generator"
        case cst.From() | cst.StarredElement() | cst.Arg(star="*"):
            return "a generator"
        case cst.WithItem() if isinstance(above, cst.With):
            return "an async context manager" if above.asynchronous else "a context manager"
        case cst.Arg() if isinstance(above, cst.Call):
            if last_name(above.func) in _RUNNERS or dotted(above.func) in ("asyncio.run", "run"):
                return "a coroutine"
            if dotted(above.func) in _ITERATORS or last_name(above.func) in ("join", "extend"):
                return "a generator"
            if dotted(above.func) == "len":
                return "a plain value"
        case cst.Subscript() | cst.BinaryOperation():
            return "a plain value"
    return "anything"


def operator(tree: Tree, node: cst.CSTNode) -> str | None:
    """The special method that the code around an expression calls on its value."""
    parent = tree.parents[node]
    match parent, tree.parents.get(parent):
        case cst.Call(func=callee), _ if callee is node:
            return "__call__"
        case cst.Subscript(value=container), _ if container is node:
            return None if tree.is_assigned(parent) or tree.is_deleted(parent) else "__getitem__"
        case cst.Arg(), cst.Call(func=cst.Name(value="len")):
            return "__len__"
    return _SPECIAL_METHODS.get(usage(tree, node))


def needs_class(tree: Tree, node: cst.CSTNode) -> bool:
    """A base, an exception to catch, or the second argument of `isinstance`."""
    parent = tree.parents[node]
    if isinstance(parent, cst.Element) and isinstance(tree.parents[parent], cst.Tuple):
        return needs_class(tree, tree.parents[parent])
    match parent, tree.parents.get(parent):
        case cst.Arg(), cst.ClassDef(bases=bases):
            return parent in bases
        case cst.Arg(), cst.Call(
            func=cst.Name(value="isinstance" | "issubclass"), args=[_, second]
        ):
            return parent is second
    return isinstance(parent, cst.ExceptHandler | cst.MatchClass)


def guard(tree: Tree, node: cst.CSTNode, name: str, errors: tuple[str, ...]) -> str | None:
    """Why a break of `name` here, which would raise one of `errors`, may do no harm."""
    below = node
    is_deferred = False  # inside a function, which runs after the `try` around it has ended
    for parent in tree.ancestors(node):
        match parent:
            case cst.Annotation() if _is_unevaluated(tree, parent):
                return IN_ANNOTATION
            case cst.If(test=test) | cst.IfExp(test=test) | cst.BooleanOperation(left=test) if (
                below is not test
            ):
                code = tree.code(test)
                if last_name(test) == "TYPE_CHECKING" and below is getattr(parent, "body", None):
                    return FOR_TYPE_CHECKERS
                if re.search(rf"""(hasattr|getattr)\(.*["']{re.escape(name)}["']""", code):
                    return "the code tests for it first"
                if _VERSION.search(code) and "sys.version" not in code and re.search("[<>]", code):
                    return "the code tests a version first"
            case cst.Try(body=body, handlers=handlers) if below is body and not is_deferred:
                if any(each in errors for handler in handlers for each in _caught(handler.type)):
                    return "the error is caught"
            case cst.ExceptHandler(type=caught) if not is_deferred and below is not caught:
                if any(each in errors for each in _caught(caught)):
                    return "it is only a fallback"
            case cst.With(items=items, body=body) if below is body and not is_deferred:
                for call in (each.item for each in items if isinstance(each.item, cst.Call)):
                    if last_name(call.func) in ("suppress", "raises", "assertRaises"):
                        if any(each in errors for arg in call.args for each in _caught(arg.value)):
                            return "the error is caught"
            case cst.FunctionDef(body=inside) | cst.Lambda(body=inside) if below is inside:
                is_deferred = True
        below = parent
    return None


def _caught(node: cst.BaseExpression | None) -> Iterator[str]:
    if isinstance(node, cst.Tuple):
        yield from (last_name(each.value) for each in node.elements)
    else:
        yield last_name(node)


def _is_unevaluated(tree: Tree, node: cst.Annotation) -> bool:
    if isinstance(tree.parents[node], cst.AnnAssign):
        scopes = (
            each
            for each in tree.ancestors(node)
            if isinstance(each, cst.FunctionDef | cst.ClassDef)
        )
        if isinstance(next(scopes, None), cst.FunctionDef):
            return True
    return (
        re.search(r"^from __future__ import [^#]*?\bannotations\b", tree.text, re.MULTILINE)
        is not None
    )
