"""The skeleton of a `def`, under those of its decorators whose effect is known."""

from __future__ import annotations

import abc
import ast
import contextlib
import functools
from collections.abc import Callable
from typing import Any

from ....source.facts import FunctionStatement
from ....source.scopes import Definition, FunctionDefinition
from ....source.statements import WrittenParameter
from ....source.syntax import DEFINITIONS, first_line
from ...inputs.files import definition_at


def _deprecated(function: Any) -> Any:
    function.__deprecated__ = ""
    return function


_DECORATORS: dict[str, Callable[[Any], Any]] = {
    "abstractmethod": abc.abstractmethod,
    "asynccontextmanager": contextlib.asynccontextmanager,
    "cache": functools.cache,
    "cached_property": functools.cached_property,
    "classmethod": classmethod,
    "contextmanager": contextlib.contextmanager,
    "deprecated": _deprecated,
    "lru_cache": functools.lru_cache,
    "property": property,
    "singledispatch": functools.singledispatch,
    "singledispatchmethod": functools.singledispatchmethod,
    "staticmethod": staticmethod,
}
_WITHOUT_EFFECT = ("final", "no_type_check", "overload", "override")
_ACCESSORS = ("getter", "setter", "deleter")
# Packages have their own decorators of these names, which may do more.
_OFTEN_REDEFINED = ("cache", "cached_property", "deprecated")
_STARS = {"var_positional": "*", "var_keyword": "**"}


def function_skeleton(definition: FunctionDefinition) -> Any:
    skeleton = _bare_function(definition)
    for name in reversed(definition.binding.decorators):
        with contextlib.suppress(AttributeError, TypeError):  # they don't fit together
            skeleton = _decorated(skeleton, name, definition)
    return skeleton


def has_unknown_decorator(function: FunctionStatement) -> bool:
    known = {*_DECORATORS, *_WITHOUT_EFFECT, *_ACCESSORS}.difference(_OFTEN_REDEFINED)
    return not known.issuperset(function.decorators)


def _decorated(function: Any, decorator: str, definition: FunctionDefinition) -> Any:
    if decorator in _DECORATORS:
        return _DECORATORS[decorator](function)
    if decorator in _ACCESSORS and (earlier := _def_before(definition)):
        return getattr(function_skeleton(earlier), decorator)(function)
    if decorator.endswith("property"):
        return property(function)
    return function


def _def_before(definition: FunctionDefinition) -> FunctionDefinition | None:
    for sibling in reversed(definition.siblings):
        if isinstance(sibling, FunctionStatement) and sibling.line < definition.binding.line:
            return Definition(definition.file, sibling)
    return None


def _bare_function(definition: FunctionDefinition) -> Any:
    """Its code object names the real file and line, by which its statement is found again."""
    statement = definition.binding
    node = definition_at(definition.file.path, statement.line)
    keyword = "async def" if statement.is_async else "def"
    body = "yield" if node and any(map(_yields, node.body)) else "pass"
    names: dict[str, Any] = {"__name__": definition.file.module}
    exec(f"{keyword} skeleton({_parameter_list(statement.parameters)}): {body}", names)
    function = names["skeleton"]
    function.__name__ = function.__qualname__ = statement.name
    function.__code__ = function.__code__.replace(
        co_filename=definition.file.path,
        co_firstlineno=first_line(node) if node else statement.line,
    )
    return function


def _parameter_list(parameters: tuple[WrittenParameter, ...]) -> str:
    parts = []
    for name, kind, _, default in parameters:
        parts.append(_STARS.get(kind, "") + name + ("=None" if default else ""))
    kinds = [each.kind for each in parameters]
    if "keyword_only" in kinds and "var_positional" not in kinds:
        parts.insert(kinds.index("keyword_only"), "*")
    if "positional_only" in kinds:
        parts.insert(kinds.count("positional_only"), "/")
    return ", ".join(parts)


def _yields(node: ast.AST) -> bool:
    if isinstance(node, (*DEFINITIONS, ast.Lambda)):
        return False
    if isinstance(node, (ast.Yield, ast.YieldFrom)):
        return True
    return any(map(_yields, ast.iter_child_nodes(node)))
