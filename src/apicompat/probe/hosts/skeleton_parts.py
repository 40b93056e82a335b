"""The skeleton of one `def` or `class` statement, under the decorators whose effect is known."""

from __future__ import annotations

import abc
import ast
import contextlib
import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...model.api import Parameter, Signature
from ...model.values import NONE
from ...source.facts import FunctionStatement, annotation_of, expression_of
from ...source.scopes import ClassDefinition, Definition, FunctionDefinition
from ...source.syntax import (
    DEFINITIONS,
    called_name,
    decorator_name,
    first_line,
    keywords_of,
    last_name,
    names_in,
    parse,
)
from ..inputs.files import definition_at
from ..objects import class_dict, is_a, is_class, is_stdlib, module_of, mro

_WITHOUT_EFFECT = ("final", "no_type_check", "overload", "override")
_ACCESSORS = ("getter", "setter", "deleter")
# Packages have their own decorators of these names, which may do more.
_OFTEN_REDEFINED = ("cache", "cached_property", "deprecated")

KNOWN_CLASS_DECORATORS = frozenset(
    {"dataclass", "final", "runtime_checkable", "total_ordering", "unique"}
)
_MARKERS = {
    "ClassVar": typing.ClassVar,
    "InitVar": dataclasses.InitVar,
    "KW_ONLY": dataclasses.KW_ONLY,
}
_DATACLASS_OPTIONS = "init eq order unsafe_hash frozen match_args kw_only slots".split()
_ENUM_MACHINERY = ("__new__", "__init__", "__slots__")


class _Unseen:
    __slots__ = ()


UNSEEN: Any = _Unseen()


def literal_of(node: ast.expr | None) -> Any:
    """UNSEEN unless it is a literal."""
    try:
        return UNSEEN if node is None else ast.literal_eval(node)
    except (ValueError, TypeError, MemoryError, RecursionError):
        return UNSEEN


def _deprecated(function: Any) -> Any:
    function.__deprecated__ = ""
    return function


_FUNCTION_DECORATORS: dict[str, Callable[[Any], Any]] = {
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


def function_skeleton(definition: FunctionDefinition) -> Any:
    skeleton = _bare_function(definition)
    for name in reversed(definition.binding.decorators):
        with contextlib.suppress(AttributeError, TypeError):  # they don't fit together
            skeleton = _decorated_function(skeleton, name, definition)
    return skeleton


def has_unknown_decorator(function: FunctionStatement) -> bool:
    known = {*_FUNCTION_DECORATORS, *_WITHOUT_EFFECT, *_ACCESSORS}.difference(_OFTEN_REDEFINED)
    return not known.issuperset(function.decorators)


def _decorated_function(function: Any, decorator: str, definition: FunctionDefinition) -> Any:
    if decorator in _FUNCTION_DECORATORS:
        return _FUNCTION_DECORATORS[decorator](function)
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
    parameters = [
        Parameter(each.name, each.kind, NONE if each.default else None)
        for each in statement.parameters
    ]
    names: dict[str, Any] = {"__name__": definition.file.module}
    exec(f"{keyword} skeleton{Signature(tuple(parameters))}: {body}", names)
    function = names["skeleton"]
    function.__name__ = function.__qualname__ = statement.name
    function.__code__ = function.__code__.replace(
        co_filename=definition.file.path,
        co_firstlineno=first_line(node) if node else statement.line,
    )
    return function


def _yields(node: ast.AST) -> bool:
    if isinstance(node, (*DEFINITIONS, ast.Lambda)):
        return False
    if isinstance(node, (ast.Yield, ast.YieldFrom)):
        return True
    return any(map(_yields, ast.iter_child_nodes(node)))


class _Quiet:
    """As the first base, it keeps the package's own `__init_subclass__` from being run."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        pass


def class_skeleton(
    definition: ClassDefinition,
    node: ast.ClassDef,
    bases: Sequence[Any],
    metaclass: type,
    members: Mapping[str, Any],
) -> type:
    """Raises whatever Python does if these make no class."""
    real_bases = types.resolve_bases(tuple(bases))
    if any(map(_has_own_hook, real_bases)):
        real_bases = (_Quiet, *real_bases)
    for base in real_bases:
        if not issubclass(metaclass, type(base)):
            metaclass = type(base)
    # Of the metaclasses only the standard library's is run.
    maker: Any = next(each for each in mro(metaclass) if is_stdlib(module_of(each)))
    namespace = maker.__prepare__(node.name, real_bases)
    for name, value in _namespace(definition, real_bases, members).items():
        namespace[name] = value
    namespace["__orig_bases__"] = tuple(bases)
    options = _constant_keywords(node.keywords, ["total"] if maker is not type else [])
    cls = maker.__new__(metaclass, node.name, real_bases, namespace, **options)
    if is_a(cls, metaclass):
        maker.__init__(cls, node.name, real_bases, namespace)
    return _decorated_class(cls, node)


def _has_own_hook(base: type) -> bool:
    hooks = [each for each in mro(base) if "__init_subclass__" in class_dict(each)]
    return not all(is_stdlib(module_of(each)) for each in hooks)


def _namespace(
    definition: ClassDefinition, bases: Sequence[type], members: Mapping[str, Any]
) -> dict[str, Any]:
    statement = definition.binding
    namespace: dict[str, Any] = {
        "__module__": definition.file.module,
        "__qualname__": statement.qualname,
        "__annotations__": _annotations(definition),
        **members,
    }
    if any(is_a(base, enum.EnumMeta) for base in bases):
        return _with_enum_values(namespace, definition, any(str in mro(each) for each in bases))
    if namespace.get("__slots__") is UNSEEN:
        namespace["__slots__"] = ()
    if "dataclass" in statement.decorators:
        for name in members.keys() & namespace["__annotations__"].keys():
            namespace[name] = _field(expression_of(statement.names[name][-1]))
    return namespace


def _annotations(definition: ClassDefinition) -> dict[str, object]:
    """Types are read from the source. Class generators only need to know what is a field."""
    annotations: dict[str, object] = {}
    for name, bindings in definition.binding.names.items():
        for binding in bindings:
            if (text := annotation_of(binding)) and not binding.nesting.is_typing_only:
                outermost = next(map(last_name, names_in(parse(text))), "")
                annotations[name] = _MARKERS.get(outermost, object)
    return annotations


def _with_enum_values(
    namespace: dict[str, Any], definition: ClassDefinition, holds_text: bool
) -> dict[str, Any]:
    """Each member needs a value of its own, of the right type."""
    kept = {name: each for name, each in namespace.items() if name not in _ENUM_MACHINERY}
    for count, (name, value) in enumerate(namespace.items()):
        if value is not UNSEEN or name.startswith("_"):
            continue
        if called_name(expression_of(definition.binding.names[name][-1])) == "auto":
            kept[name] = enum.auto()
        else:
            kept[name] = name if holds_text else 1 << count
    return kept


def _field(value: ast.expr | None) -> object:
    if not isinstance(value, ast.Call) or called_name(value) != "field":
        return UNSEEN
    options = _constant_keywords(value.keywords, ["init", "kw_only"])
    if not {"default", "default_factory"}.isdisjoint(keywords_of(value)):
        options["default"] = UNSEEN
    return dataclasses.field(**options)


def _constant_keywords(keywords: Sequence[ast.keyword], names: Sequence[str]) -> dict[str, Any]:
    values = {each.arg: literal_of(each.value) for each in keywords}
    return {name: values[name] for name in names if values.get(name, UNSEEN) is not UNSEEN}


def _decorated_class(cls: type, node: ast.ClassDef) -> type:
    for decorator in reversed(node.decorator_list):
        name = decorator_name(decorator)
        with contextlib.suppress(TypeError, ValueError):  # for want of what a base would give
            if name == "dataclass":
                options = _constant_keywords(getattr(decorator, "keywords", ()), _DATACLASS_OPTIONS)
                cls = dataclasses.dataclass(**options)(cls)
            elif name == "runtime_checkable":
                cls = typing.runtime_checkable(cls)
            elif name == "total_ordering":
                cls = functools.total_ordering(cls)
            elif name == "deprecated":
                type.__setattr__(cls, "__deprecated__", "")
    assert is_class(cls)
    return cls
