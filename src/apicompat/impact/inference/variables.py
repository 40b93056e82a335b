"""What a binding puts in a variable, and what several bindings agree on."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from apicompat.impact.code.syntax import FunctionNode, decorator_names, is_none
from apicompat.impact.inference import containers, imports, results
from apicompat.impact.inference.meanings import (
    Meaning,
    OwnClass,
    OwnFunction,
    agreed,
    instance_of,
    one_of,
)
from apicompat.impact.inference.types import of_library_type
from apicompat.impact.library.objects import LibraryObject
from apicompat.resolve.binding import CONSTRUCTORS

if TYPE_CHECKING:
    from apicompat.impact.inference.names import Names

_PROPERTIES = {"property", "cached_property"}
_HARMLESS_DECORATORS = {"cache", "classmethod", "lru_cache", "override", "staticmethod"}
_NEVER_CALLED = {"overload", "setter", "deleter"}


def of_bindings(names: Names, bindings: list[ast.AST]) -> Meaning:
    telling = [each for each in bindings if _tells(names, each)]
    if len(telling) == 1:
        return names.meaning(telling[0])
    return one_of(names.library, map(names.meaning, telling)) or _imported_two_ways(names, telling)


def of_member(names: Names, bindings: list[ast.AST]) -> Meaning:
    """An annotation speaks for an attribute wherever it is assigned."""
    if meaning := of_bindings(names, bindings):
        return meaning
    for binding in bindings:
        statement = names.code.parents[binding]
        if isinstance(statement, ast.AnnAssign):
            return names.annotated(statement.annotation)
    return None


def _tells(names: Names, binding: ast.AST) -> bool:
    """`x = None` says nothing against the other bindings: None has no member to get wrong."""
    if isinstance(binding, FunctionNode):
        return decorator_names(binding).isdisjoint(_NEVER_CALLED)
    statement = names.code.parents[binding]
    return not (isinstance(statement, ast.Assign) and is_none(statement.value))


def _imported_two_ways(names: Names, bindings: list[ast.AST]) -> Meaning:
    """The library's object, if the other bindings are for machines that lack the library."""
    ours = []
    for binding in bindings:
        meaning = names.meaning(binding)
        if isinstance(binding, ast.alias) and isinstance(meaning, LibraryObject):
            ours.append(meaning)
        elif not _stands_in(names, binding):
            return None
    if any(each.is_gone for each in ours):
        return None  # then it is one of the others that counts
    return agreed(ours)


def _stands_in(names: Names, binding: ast.AST) -> bool:
    if names.library.owns(imports.imported_path(names, binding)):
        return False  # a name that only the new version has
    return isinstance(binding, ast.alias) or bool(names.code.enclosing(binding, ast.ExceptHandler))


def of_definition(names: Names, binding: ast.AST) -> Meaning:
    """For a binding that is no expression."""
    match binding:
        case ast.alias():
            return imports.of_alias(names, binding)
        case ast.ClassDef():
            return OwnClass(binding)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _of_function(names, binding)
        case ast.arg():
            return _of_parameter(names, binding)
        case ast.ExceptHandler(caught):
            return instance_of(names.meaning(caught))
        case ast.MatchAs(ast.MatchClass(cls)):
            return instance_of(names.meaning(cls))
    return None


def _of_function(names: Names, node: FunctionNode) -> Meaning:
    decorators = decorator_names(node)
    if decorators & _PROPERTIES:
        return results.of_own_function(names, node)
    if decorators <= _HARMLESS_DECORATORS:
        return OwnFunction(node)
    return None


def _of_parameter(names: Names, node: ast.arg) -> Meaning:
    if names.code.fields[node] in ("vararg", "kwarg"):
        return None
    if node.annotation is None:
        return names.classes.receiver(node) or _of_overriding_parameter(names, node)
    return names.classes.receiver(node) or names.annotated(node.annotation)


def _of_overriding_parameter(names: Names, node: ast.arg) -> Meaning:
    """It gets what the library's method of that name declares."""
    method = names.code.binding_scope(node)
    cls = names.code.scopes[method]
    if not isinstance(method, FunctionNode) or not isinstance(cls, ast.ClassDef):
        return None
    if method.name in CONSTRUCTORS:
        return None
    overridden = names.member(OwnClass(cls, is_instance=True, is_super=True), method.name)
    if not isinstance(overridden, LibraryObject):
        return None
    return of_library_type(names.library, names.library.passed(overridden, node.arg))


def of_target(names: Names, target: ast.AST) -> Meaning:
    """What an assignment, a loop or an `as` puts in it."""
    parent = names.code.parents[target]
    match parent:
        case ast.Assign(value=value) | ast.NamedExpr(value=value):
            return names.meaning(value)
        case ast.AnnAssign(annotation=annotation, value=value):
            return names.meaning(value) or names.annotated(annotation)
        case ast.For(iter=source) | ast.AsyncFor(iter=source) | ast.comprehension(iter=source):
            return containers.element_of(names, names.meaning(source))
        case ast.withitem():
            return results.of_entering(names, parent)
        case ast.Tuple(targets) | ast.List(targets) if ast.Starred not in map(type, targets):
            assert isinstance(target, ast.expr)
            return containers.item_at(names, of_target(names, parent), targets.index(target))
    return None
