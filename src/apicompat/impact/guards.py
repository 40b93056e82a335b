"""Whether the code around a use allows for its breaking."""

from __future__ import annotations

import enum
import re

import libcst as cst

from apicompat.impact.syntax import SyntaxTree, last_name

Errors = tuple[str, ...]  # the names of the exceptions that a broken use would raise

IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
ATTRIBUTE_ERROR = ("AttributeError",)
NAME_ERROR = ("NameError",)
TYPE_ERROR = ("TypeError",)

_VERSION = re.compile(r"version", re.IGNORECASE)
_FUTURE_ANNOTATIONS = re.compile(r"^from __future__ import [^#]*?\bannotations\b", re.MULTILINE)
_CATCHING_MANAGERS = ("suppress", "raises", "assertRaises")


class Guard(enum.StrEnum):
    ANNOTATION = "it is only in an annotation"
    TYPE_CHECKING = "it is only for type checkers"
    PRESENCE_TEST = "the code tests for it first"
    VERSION_TEST = "the code tests a version first"
    CAUGHT = "the error is caught"
    FALLBACK = "it is only a fallback"

    @property
    def never_runs(self) -> bool:
        return self in (Guard.ANNOTATION, Guard.TYPE_CHECKING)


def guard_of(tree: SyntaxTree, node: cst.CSTNode, name: str, errors: Errors) -> Guard | None:
    """Why a break of `name` at this node may do no harm."""
    child = node
    for parent in tree.ancestors(node):
        if guard := _skipping(tree, parent, child, name) or _catching(parent, child, errors):
            return guard
        if isinstance(parent, cst.FunctionDef | cst.Lambda) and child is parent.body:
            errors = ()  # a function runs after any `try` around it has ended
        child = parent
    return None


def _skipping(tree: SyntaxTree, parent: cst.CSTNode, child: cst.CSTNode, name: str) -> Guard | None:
    """How the parent may keep its child from running."""
    match parent:
        case cst.Annotation() if _is_unevaluated(tree, parent):
            return Guard.ANNOTATION
        case cst.If() | cst.IfExp() if child is not parent.test:
            if last_name(parent.test) == "TYPE_CHECKING" and child is parent.body:
                return Guard.TYPE_CHECKING
            return _testing(tree.code(parent.test), name)
        case cst.BooleanOperation() if child is not parent.left:
            return _testing(tree.code(parent.left), name)
    return None


def _testing(condition: str, name: str) -> Guard | None:
    if re.search(rf"""(hasattr|getattr)\(.*["']{re.escape(name)}["']""", condition):
        return Guard.PRESENCE_TEST
    is_about_a_library = _VERSION.search(condition) and "sys.version" not in condition
    if is_about_a_library and re.search("[<>]", condition):
        return Guard.VERSION_TEST
    return None


def _is_unevaluated(tree: SyntaxTree, node: cst.Annotation) -> bool:
    if isinstance(tree.parents[node], cst.AnnAssign):
        scope = tree.enclosing(node, cst.FunctionDef, cst.ClassDef)
        if isinstance(scope, cst.FunctionDef):
            return True
    return _FUTURE_ANNOTATIONS.search(tree.text) is not None


def _catching(parent: cst.CSTNode, child: cst.CSTNode, errors: Errors) -> Guard | None:
    """How the parent deals with these errors."""
    if isinstance(parent, cst.ExceptHandler) and child is not parent.type:
        if _names_any(parent.type, errors):
            return Guard.FALLBACK
    if isinstance(parent, cst.Try | cst.With) and child is parent.body:
        if any(_names_any(each, errors) for each in _caught_by(parent)):
            return Guard.CAUGHT
    return None


def _caught_by(statement: cst.Try | cst.With) -> list[cst.BaseExpression | None]:
    if isinstance(statement, cst.Try):
        return [handler.type for handler in statement.handlers]
    caught: list[cst.BaseExpression | None] = []
    for item in statement.items:
        manager = item.item
        if isinstance(manager, cst.Call) and last_name(manager.func) in _CATCHING_MANAGERS:
            caught += [argument.value for argument in manager.args]
    return caught


def _names_any(caught: cst.BaseExpression | None, errors: Errors) -> bool:
    if isinstance(caught, cst.Tuple):
        return any(last_name(each.value) in errors for each in caught.elements)
    return last_name(caught) in errors
