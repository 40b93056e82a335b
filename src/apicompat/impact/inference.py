"""What callers' expressions stand for, as far as their code makes it plain.

A variable may hold a call's result, which depends on a member of a class, whose base is a variable
again. So every function here comes back to `meaning_of` for the parts.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from apicompat.impact.callers import Callers, bindings_in, imported_by, star_source
from apicompat.impact.declared_types import (
    Invocation,
    held_instance,
    of_annotation,
    passed_to,
    returned_by,
    value_of,
)
from apicompat.impact.flow import member_bindings, reaching, tested_class
from apicompat.impact.index import decorator_names, imported_path, is_none
from apicompat.impact.library import LibraryObject
from apicompat.impact.meanings import (
    Ancestor,
    Container,
    Meaning,
    OwnClass,
    OwnFunction,
    OwnModule,
    Row,
    agreed,
    class_of,
    instance_of,
    is_class,
    is_instance,
    is_plain_object,
    mapping_of,
    one_of,
    result_of_method,
    row_of,
    sequence_of,
)
from apicompat.model.api import Function
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.source.lineage import EMPTY_BASES, lineage
from apicompat.source.syntax import FunctionNode, first_parameter, last_name, unsubscripted

_DEEPEST = 60  # steps from one expression to another, which Python's stack has room for
_MOST_MODULES = 5  # through which a variable is followed
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_PROPERTIES = {"property", "cached_property"}
_HARMLESS_DECORATORS = {"cache", "classmethod", "lru_cache", "override", "staticmethod"}
_NEVER_CALLED = {"overload", "setter", "deleter"}
_KEEP_THE_ELEMENTS = ("frozenset", "iter", "list", "reversed", "set", "sorted", "tuple")
_PICK_AN_ELEMENT = ("max", "min", "next")


def meaning_of(callers: Callers, node: ast.AST | None) -> Meaning:
    """Of an expression, or of what a binding binds."""
    if node is None:
        return None
    if node in callers.meanings:
        return callers.meanings[node]
    if len(callers.under_way) > _DEEPEST:
        callers.cut_short.update(callers.under_way)
        return None
    callers.meanings[node] = None  # a name may be defined in terms of itself
    callers.under_way.append(node)
    try:
        meaning = callers.meanings[node] = _evaluate(callers, node)
    finally:
        callers.under_way.pop()
    while callers.cut_short and not callers.under_way:
        del callers.meanings[callers.cut_short.pop()]  # from nearer its start, it can be told
    return meaning


def _evaluate(callers: Callers, node: ast.AST) -> Meaning:
    match node:
        case ast.Name(ctx=ast.Load()):
            return _variable(callers, node)
        case ast.Attribute(holder, name, ast.Load()):
            return member_of(callers, meaning_of(callers, holder), name)
        case ast.Call():
            return _of_call(callers, node)
        case ast.Await(ast.Call() as call):
            return _of_invocation(callers, call, "awaited")
        case ast.NamedExpr(value=value):
            return meaning_of(callers, value)
        case ast.BoolOp(ast.Or(), values):
            return _either(callers, values)
        case ast.IfExp(_, first, second):
            return _either(callers, [first, second])
        case ast.Name() | ast.Attribute():
            return _of_target(callers, node)
        case ast.expr():
            return _of_container(callers, node)
    return _of_definition(callers, node)


def _either(callers: Callers, nodes: list[ast.expr]) -> Meaning:
    """`None` says nothing against the others: it has no member to get wrong."""
    meanings = [meaning_of(callers, each) for each in nodes if not is_none(each)]
    return one_of(callers.library, meanings)


def _annotated(callers: Callers, annotation: ast.expr | None) -> Meaning:
    if annotation is None:
        return None

    def look_up(parts: list[str]) -> Meaning:
        first, *rest = parts
        meaning = _bound(callers, first, reaching(callers.code, first, annotation), annotation)
        for name in rest:
            meaning = member_of(callers, meaning, name)
        return meaning

    return of_annotation(callers.library, annotation, look_up)


# Variables


def definitions_of(callers: Callers, node: ast.AST) -> list[ast.AST]:
    """The bindings of a variable, which may be in another of the callers' modules."""
    bindings = []
    if isinstance(node, ast.Name):
        bindings = reaching(callers.code, node.id, node)
    elif isinstance(node, ast.Attribute):
        bindings = bindings_in(callers, meaning_of(callers, node.value), node.attr)
    for _ in range(_MOST_MODULES):
        match bindings:
            case [ast.alias() as alias]:
                module, attribute = imported_by(callers, alias)
                if attribute:
                    bindings = bindings_in(callers, module, attribute) or bindings
    return bindings


def _variable(callers: Callers, use: ast.Name) -> Meaning:
    bindings = reaching(callers.code, use.id, use)
    meaning = _bound(callers, use.id, bindings, use)
    tested = tested_class(callers.code, use, bindings)
    if tested is None:
        return meaning
    classes = tested.elts if isinstance(tested, ast.Tuple) else [tested]
    narrowed = one_of(callers.library, [instance_of(meaning_of(callers, each)) for each in classes])
    if isinstance(meaning, OwnClass) and not isinstance(narrowed, OwnClass):
        return meaning  # which tells more than one of its bases does
    return narrowed


def _bound(callers: Callers, name: str, bindings: list[ast.AST], place: ast.AST) -> Meaning:
    """A name without bindings may come from an `import *` in the file of `place`."""
    if bindings:
        return _of_bindings(callers, bindings)
    source = star_source(callers, callers.code.module_of(place), name)
    if isinstance(source, ast.AST):
        return meaning_of(callers, source)
    return source


def _of_bindings(callers: Callers, bindings: list[ast.AST]) -> Meaning:
    telling = [each for each in bindings if _tells(callers, each)]
    meanings = [meaning_of(callers, each) for each in telling]
    if len(meanings) == 1:
        return meanings[0]
    return one_of(callers.library, meanings) or _imported_two_ways(callers, telling)


def _tells(callers: Callers, binding: ast.AST) -> bool:
    """`x = None` says nothing against the other bindings: None has no member to get wrong."""
    if isinstance(binding, FunctionNode):
        return decorator_names(binding).isdisjoint(_NEVER_CALLED)
    statement = callers.code.parents[binding]
    return not (isinstance(statement, ast.Assign) and is_none(statement.value))


def _imported_two_ways(callers: Callers, bindings: list[ast.AST]) -> Meaning:
    """The library's object, if the other bindings are for machines that lack the library."""
    ours = []
    for binding in bindings:
        meaning = meaning_of(callers, binding)
        if isinstance(binding, ast.alias) and isinstance(meaning, LibraryObject):
            ours.append(meaning)
        elif not _stands_in(callers, binding):
            return None
    if any(each.is_gone for each in ours):
        return None  # then it is one of the others that counts
    return agreed(ours)


def _stands_in(callers: Callers, binding: ast.AST) -> bool:
    if callers.library.owns(imported_path(callers.code, binding)):
        return False  # a name that only the new version has
    handler = callers.code.enclosing(binding, ast.ExceptHandler)
    return isinstance(binding, ast.alias) or handler is not None


def _of_definition(callers: Callers, binding: ast.AST) -> Meaning:
    """For a binding that is no expression."""
    match binding:
        case ast.alias():
            module, attribute = imported_by(callers, binding)
            return member_of(callers, module, attribute) if attribute else module
        case ast.ClassDef():
            return OwnClass(binding)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _of_function(callers, binding)
        case ast.arg():
            return _of_parameter(callers, binding)
        case ast.ExceptHandler(cls) | ast.MatchAs(ast.MatchClass(cls)):
            return instance_of(meaning_of(callers, cls))
    return None


def _of_function(callers: Callers, node: FunctionNode) -> Meaning:
    decorators = decorator_names(node)
    if decorators & _PROPERTIES:
        return _of_own_function(callers, node)
    if decorators <= _HARMLESS_DECORATORS:
        return OwnFunction(node)
    return None


def _of_parameter(callers: Callers, node: ast.arg) -> Meaning:
    if callers.code.fields[node] in ("vararg", "kwarg"):
        return None
    method = callers.code.binding_scope(node)
    cls = callers.code.scopes[method]
    if not isinstance(method, FunctionNode) or not isinstance(cls, ast.ClassDef):
        return _annotated(callers, node.annotation)
    decorators = decorator_names(method)
    if first_parameter(method) is node and "staticmethod" not in decorators:
        takes_class = "classmethod" in decorators or method.name in _IMPLICIT_CLASS_METHODS
        return OwnClass(cls, is_instance=not takes_class)
    if node.annotation or method.name in CONSTRUCTORS:
        return _annotated(callers, node.annotation)
    overridden = member_of(callers, OwnClass(cls, is_instance=True, is_super=True), method.name)
    if isinstance(overridden, LibraryObject):
        return passed_to(callers.library, overridden, node.arg)
    return None


def _of_target(callers: Callers, target: ast.AST) -> Meaning:
    """What an assignment, a loop or an `as` puts in it."""
    parent = callers.code.parents[target]
    match parent:
        case ast.Assign(value=value) | ast.NamedExpr(value=value):
            return meaning_of(callers, value)
        case ast.AnnAssign(annotation=annotation, value=value):
            return meaning_of(callers, value) or _annotated(callers, annotation)
        case ast.For(iter=source) | ast.AsyncFor(iter=source) | ast.comprehension(iter=source):
            return _element_of(callers, meaning_of(callers, source))
        case ast.withitem():
            return _of_entering(callers, parent)
        case ast.Tuple(targets) | ast.List(targets) if ast.Starred not in map(type, targets):
            assert isinstance(target, ast.expr)
            return _item_at(callers, _of_target(callers, parent), targets.index(target))
    return None


# Members, and the callers' own classes


def member_of(callers: Callers, holder: Meaning, name: str) -> Meaning:
    if name == "__class__" and is_instance(holder):
        return class_of(holder)
    match holder:
        case LibraryObject():
            return callers.library.member(held_instance(callers.library, holder) or holder, name)
        case OwnClass():
            return _own_member(callers, holder, name)
        case OwnModule():
            return _in_own_module(callers, holder, name)
    return None


def _in_own_module(callers: Callers, module: OwnModule, name: str) -> Meaning:
    meaning = None
    if tree := callers.modules.tree_of(module.stem):
        meaning = _bound(callers, name, bindings_in(callers, module, name), tree)
    if meaning is None and callers.modules.exists(module.stem / name):
        return OwnModule(module.stem / name)
    return meaning


def _own_member(callers: Callers, own: OwnClass, name: str) -> Meaning:
    for base in lineage_of(callers, own):
        if base is None:
            return None  # a class that can't be seen may define it
        if isinstance(base, LibraryObject):
            inherited = callers.library.member(replace(base, is_instance=own.is_instance), name)
            if inherited and not (inherited.is_gone and defines(callers, own, name)):
                return inherited
        elif bindings := member_bindings(callers.code, base, name):
            return _of_member(callers, bindings)
    return None


def _of_member(callers: Callers, bindings: list[ast.AST]) -> Meaning:
    """An annotation speaks for an attribute wherever it is assigned."""
    if meaning := _of_bindings(callers, bindings):
        return meaning
    for binding in bindings:
        statement = callers.code.parents[binding]
        if isinstance(statement, ast.AnnAssign):
            return _annotated(callers, statement.annotation)
    return None


def defines(callers: Callers, own: OwnClass, name: str) -> bool:
    """Whether the class, or one of the callers' own among its bases, has the member."""
    for ancestor in lineage_of(callers, own):
        if isinstance(ancestor, ast.ClassDef) and member_bindings(callers.code, ancestor, name):
            return True
    return False


def lineage_of(callers: Callers, own: OwnClass) -> list[Ancestor | None]:
    """The class and its bases in the order of lookup, with None for one that can't be seen."""
    cls: Ancestor = own.node
    if own.node not in callers.lineages:
        callers.lineages[own.node] = [cls, None]  # a base may be one of its own members
        callers.lineages[own.node] = lineage(cls, partial(_bases_of, callers), _identity)
    ancestors = callers.lineages[own.node]
    return ancestors[1:] if own.is_super else ancestors


def _bases_of(callers: Callers, cls: Ancestor) -> Iterator[Ancestor | None]:
    if isinstance(cls, LibraryObject):
        return  # its members include those that it inherits
    for node in map(unsubscripted, cls.bases):
        base = meaning_of(callers, node)
        if isinstance(base, OwnClass):
            yield base.node
        elif isinstance(base, LibraryObject) and is_class(base):
            yield base if base.new else None  # its removal is told once, where it is named
        elif last_name(node) not in EMPTY_BASES:
            yield None


def _identity(ancestor: Ancestor) -> Hashable:
    if isinstance(ancestor, LibraryObject):
        return id(ancestor.old)
    return ancestor


# What a call gives


def _of_call(callers: Callers, call: ast.Call) -> Meaning:
    callee = meaning_of(callers, call.func)
    if isinstance(callee, LibraryObject) and callee.new is None:
        return None
    if is_class(callee):
        return instance_of(callee)
    if callee is None:
        return _of_standard_call(callers, call)
    return _of_invocation(callers, call, "called")


def _of_entering(callers: Callers, item: ast.withitem) -> Meaning:
    """What `with` binds. An `__enter__` that doesn't say is taken to return `self`."""
    if isinstance(item.context_expr, ast.Call):
        if yielded := _of_invocation(callers, item.context_expr, "entered"):
            return yielded
    manager = meaning_of(callers, item.context_expr)
    is_async = isinstance(callers.code.parents[item], ast.AsyncWith)
    method = member_of(callers, manager, "__aenter__" if is_async else "__enter__")
    if isinstance(method, OwnFunction):
        return _of_own_function(callers, method.node)
    if not isinstance(method, LibraryObject) or not isinstance(method.old, Function):
        return None
    result = returned_by(callers.library, method, "awaited" if is_async else "called", manager)
    if result is None and method.old.signature and method.old.signature.returns is None:
        return manager
    return result


def _of_invocation(callers: Callers, call: ast.Call, invocation: Invocation) -> Meaning:
    callee = meaning_of(callers, call.func)
    receiver = None
    if is_plain_object(callee):
        receiver, callee = callee, member_of(callers, callee, "__call__")
    elif isinstance(call.func, ast.Attribute):
        receiver = meaning_of(callers, call.func.value)
    if isinstance(callee, LibraryObject):
        return returned_by(callers.library, callee, invocation, receiver)
    if isinstance(callee, OwnFunction):
        is_async = isinstance(callee.node, ast.AsyncFunctionDef)
        if invocation == ("awaited" if is_async else "called"):
            return _of_own_function(callers, callee.node)
    return None


def _of_own_function(callers: Callers, function: FunctionNode) -> Meaning:
    if declared := _annotated(callers, function.returns):
        return declared
    if yields := callers.code.in_scope(function, ast.Yield):
        return sequence_of(_either(callers, [each.value for each in yields if each.value]))
    returns = callers.code.in_scope(function, ast.Return)
    return _either(callers, [each.value for each in returns if each.value])


def _of_standard_call(callers: Callers, call: ast.Call) -> Meaning:
    match call:
        case ast.Call(callee, [annotation, _]) if last_name(callee) == "cast":
            return _annotated(callers, annotation)
        case ast.Call(callee, [original]) if last_name(callee) == "deepcopy":
            return meaning_of(callers, original)
        case ast.Call(ast.Attribute(receiver, method)):
            container = value_of(callers.library, meaning_of(callers, receiver))
            if isinstance(container, Container):
                return result_of_method(container, method)
        case ast.Call(ast.Name(function)) if not reaching(callers.code, function, call):
            return _of_builtin_call(callers, function, call)
    return None


def _of_builtin_call(callers: Callers, function: str, call: ast.Call) -> Meaning:
    match function, call.args:
        case "super", [] if enclosing := callers.code.enclosing(call, ast.ClassDef):
            return OwnClass(enclosing, is_instance=True, is_super=True)
        case "super", [named, *_] if isinstance(cls := meaning_of(callers, named), OwnClass):
            return replace(cls, is_instance=True, is_super=True)
        case "type", [instance]:
            return class_of(meaning_of(callers, instance))
    return _of_iterating_call(callers, function, call.args)


def _of_iterating_call(callers: Callers, function: str, arguments: list[ast.expr]) -> Meaning:
    def element(argument: ast.expr) -> Meaning:
        return _element_of(callers, meaning_of(callers, argument))

    match function, arguments:
        case "enumerate", [source, *_]:
            return sequence_of(row_of([None, element(source)]))
        case "zip", _ if ast.Starred not in map(type, arguments):
            return sequence_of(row_of(map(element, arguments)))
        case "filter", [_, source]:
            return sequence_of(element(source))
        case _, [source] if function in _KEEP_THE_ELEMENTS:
            return sequence_of(element(source))
        case _, [source] | [source, ast.Constant(None)] if function in _PICK_AN_ELEMENT:
            return element(source)
    return None


# What is in a list, a dict or a tuple, and in the library's own containers


def _of_container(callers: Callers, node: ast.expr) -> Meaning:
    match node:
        case ast.Subscript(holder, index, ast.Load()):
            return _subscripted(callers, meaning_of(callers, holder), index)
        case ast.List(elements) | ast.Set(elements):
            return sequence_of(_either(callers, elements))
        case ast.Tuple(elements) if ast.Starred not in map(type, elements):
            return row_of(meaning_of(callers, each) for each in elements)
        case ast.ListComp(element) | ast.SetComp(element) | ast.GeneratorExp(element):
            return sequence_of(meaning_of(callers, element))
        case ast.Dict(keys, values) if None not in keys:
            return mapping_of(None, _either(callers, values))
        case ast.DictComp(key, value):
            return mapping_of(meaning_of(callers, key), meaning_of(callers, value))
    return None


def _element_of(callers: Callers, source: Meaning) -> Meaning:
    """What a loop gives."""
    source = value_of(callers.library, source)
    if is_instance(source):
        iterator = _of_special_method(callers, source, "__iter__")
        source = iterator or _of_special_method(callers, source, "__aiter__")
    if is_instance(source):
        return _of_special_method(callers, source, "__next__")
    if isinstance(source, Row):
        return agreed(source.places)
    if isinstance(source, Container):
        return source.element
    return None


def _item_at(callers: Callers, source: Meaning, index: int) -> Meaning:
    """What unpacking gives at this position."""
    source = value_of(callers.library, source)
    if not isinstance(source, Row):
        return _element_of(callers, source)
    if index < len(source.places):
        return source.places[index]
    return None


def _subscripted(callers: Callers, holder: Meaning, index: ast.expr) -> Meaning:
    if is_class(holder):
        return holder
    holder = value_of(callers.library, holder)
    match holder, index:
        case Container(), ast.Slice():
            return holder
        case Container(item=item), _:
            return item
        case Row(), ast.Constant(int(position)):
            return _item_at(callers, holder, position)
    if is_instance(holder):
        return _of_special_method(callers, holder, "__getitem__")
    return None


def _of_special_method(callers: Callers, instance: Meaning, name: str) -> Meaning:
    method = member_of(callers, instance, name)
    if not isinstance(method, LibraryObject):
        return None
    return returned_by(callers.library, method, "called")
