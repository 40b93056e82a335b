"""The class of what a member without an annotation gives, where its source constructs one."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import NamedTuple

from ....model.api import Attribute, Member
from ....model.paths import parent_of
from ....model.types import Named, Type
from ....source.definitions import Caller, callee_of, caller_in, origin_of
from ....source.scopes import AnyDefinition, Definition, FunctionDefinition, defines_function
from ....source.statements import Assignment, assigned_pairs, local_imports
from ....source.syntax import FunctionNode, dotted_parts, statements_in
from ...inputs.files import definition_at, statement_at
from ..described import DescribedMembers
from ..inventory import Inventory

_SELF = Named("Self")
_DEEPEST = 8  # steps from one expression to another
_PLAIN_DECORATORS = frozenset(
    "asynccontextmanager cache cached_property classmethod contextmanager lru_cache override "
    "property staticmethod".split()
)


class _Body(NamedTuple):
    """Where an expression stands."""

    caller: Caller
    statements: list[ast.stmt]
    depth: int

    def deeper(self) -> _Body:
        return self._replace(depth=self.depth + 1)


class Results:
    def __init__(self, inventory: Inventory, members: DescribedMembers) -> None:
        self._source = inventory.source
        self._catalogue = inventory.catalogue
        self._members = members
        self._known: dict[AnyDefinition, Type | None] = {}
        for described in members.values():
            if described.definition and (declared := _declared(described.member)):
                self._known[described.definition] = declared

    def of_members(self) -> dict[str, Type]:
        results = {}
        for path, (member, _, definition, _) in self._members.items():
            if definition is None or _declared(member):
                continue
            result = None
            if defines_function(definition):
                result = self._of_function(definition, depth=0)
            elif isinstance(member, Attribute) and member.kind == "instance":
                result = self._of_instance_attribute(definition, depth=0)
            if result and (result != _SELF or parent_of(path) in self._catalogue.classes):
                results[path] = result
        return results

    def _of_function(self, function: FunctionDefinition, depth: int) -> Type | None:
        if function not in self._known:
            self._known[function] = None  # it may call itself
            node = definition_at(function.file.path, function.binding.line)
            is_plain = _PLAIN_DECORATORS.issuperset(function.binding.decorators)
            if is_plain and isinstance(node, FunctionNode):
                self._known[function] = self._returned(node, caller_in(function), depth)
        return self._known[function]

    def _of_instance_attribute(self, definition: AnyDefinition, depth: int) -> Type | None:
        if not isinstance(definition.binding, Assignment):
            return None
        body = _Body(Caller(definition.scope.outside_class()), [], depth + 1)
        match statement_at(definition.file.path, definition.binding.line):
            case ast.Assign([ast.Attribute()], value):
                return self._of(value, body)
        return None

    def _returned(self, function: FunctionNode, caller: Caller, depth: int) -> Type | None:
        body = _Body(caller, statements_in(function.body), depth)
        returned = []
        yielded = []
        for statement in body.statements:
            match statement:
                case ast.Return(ast.expr() as value):
                    returned.append(value)
                case ast.Expr(ast.Yield(ast.expr() as value)):
                    yielded.append(value)
        if yielded:
            return _holding("Iterator", self._of_any(yielded, body))
        return self._of_any(returned, body)

    def _of_any(self, nodes: Iterable[ast.expr], body: _Body) -> Type | None:
        """Those whose class is unknown don't count: one way through the code gives the other."""
        types = {self._of(each, body) for each in nodes} - {None}
        if len(types) != 1:
            return None
        return types.pop()

    def _of(self, node: ast.expr, body: _Body) -> Type | None:
        if body.depth > _DEEPEST:
            return None
        match node:
            case ast.Name("self") if body.caller.receiver == "self":
                return _SELF
            case ast.Name(name):
                return self._of_any(_assigned_to(name, body), body.deeper())
            case ast.Attribute(ast.Name("self"), name):
                return self._of_own_attribute(name, body)
            case ast.Call(callee):
                return self._of_call(callee, body.deeper())
            case ast.IfExp(_, first, second):
                return self._of_any([first, second], body)
            case ast.List(elements):
                return _holding("list", self._of_any(elements, body))
            case ast.ListComp(element):
                return _holding("list", self._of(element, body))
            case ast.Constant(value) if value is not None:
                return Named(type(value).__name__)
        return None

    def _of_own_attribute(self, name: str, body: _Body) -> Type | None:
        cls = body.caller.cls
        if cls is None or name not in cls.binding.instance_attributes:
            return None
        assignment = Definition(cls.file, cls.binding.instance_attributes[name])
        return self._of_instance_attribute(assignment, body.depth)

    def _of_call(self, callee: ast.expr, body: _Body) -> Type | None:
        if _names_own_class(callee, body.caller):
            return _SELF
        for node in body.statements:
            if isinstance(node, ast.FunctionDef) and _is_name(callee, node.name):
                return self._returned(node, body.caller, body.depth)
        imports = local_imports((dotted_parts(callee) or [])[:1], body.statements)
        origin = origin_of(self._source, callee, body.caller, imports)
        if origin and not origin.attributes:
            path = self._catalogue.path_of_origin(origin)
            if path and path in self._catalogue.classes:
                return Named(path)
        called = callee_of(self._source, callee, body.caller, imports)
        if called is None or called.definition.binding.is_async:
            return None
        result = self._of_function(called.definition, body.depth)
        if result == _SELF and origin is not None:
            return None  # the `Self` of another class
        return result


def _declared(member: Member) -> Type | None:
    if isinstance(member, Attribute):
        return member.annotation
    if member.signature:
        return member.signature.returns
    return None


def _assigned_to(name: str, body: _Body) -> list[ast.expr]:
    values = []
    for statement in body.statements:
        values += [value for target, value in assigned_pairs(statement) if _is_name(target, name)]
    return values


def _is_name(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _names_own_class(callee: ast.expr, caller: Caller) -> bool:
    match callee:
        case ast.Name("cls"):
            return caller.receiver == "cls"
        case ast.Attribute(ast.Name(name), "__class__"):
            return name == caller.receiver
        case ast.Call(ast.Name("type"), [ast.Name(name)]):
            return name == caller.receiver
    return False


def _holding(container: str, element: Type | None) -> Type | None:
    if element is None:
        return None
    return Named(container, (element,))
