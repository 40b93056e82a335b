"""What the package's code shows beyond its API. It parses the package again."""

from __future__ import annotations

import ast
import pkgutil
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..model.api import Attribute, Member
from ..model.insides import Insides, MethodCall, ModuleContents, Notice
from ..model.paths import name_of, parent_of
from ..model.types import Named, Type
from ..source.definitions import Caller, callee_of, caller_in, origin_of
from ..source.facts import expression_of, names_bound
from ..source.names import Source
from ..source.scopes import (
    AnyDefinition,
    Definition,
    FunctionDefinition,
    Origin,
    SourceFile,
    defines_function,
    definition_of,
    is_variable,
)
from ..source.statements import Assignment, assigned_pairs, local_imports
from ..source.syntax import FunctionNode, called_name, dotted_parts, statements_in
from ..source.test_files import may_be_test
from .deprecations import gather_notices
from .exports.lazy import Answers, ask_for_names, may_serve_unmentioned_names
from .exports.public_names import Export
from .inputs.files import definition_at, statement_at, tree_of
from .members.described import DescribedMembers
from .objects import attempt, folders_of, identifiers_in, instance_dict, mro
from .package import Package
from .secrets import Secrets

ModuleFiles = Mapping[str, SourceFile | None]  # None for a module that has no source to read

_LONGEST_CHAIN = 20

_SELF = Named("Self")
_MOST_STEPS = 8  # steps from one expression to another
_PLAIN_DECORATORS = frozenset(
    "asynccontextmanager cache cached_property classmethod contextmanager lru_cache override "
    "property staticmethod".split()
)


class _Place(NamedTuple):
    """Where an expression stands."""

    caller: Caller
    statements: list[ast.stmt]
    depth: int

    def deeper(self) -> _Place:
        return self._replace(depth=self.depth + 1)


def gather_insides(package: Package, members: DescribedMembers) -> Insides:
    secrets = package.loader.secrets
    imported = package.loader.own_modules()
    answers = {path: ask_for_names(module) for path, module in imported.items()}
    files = _module_files(package.source, imported)
    method_calls, assigned_attributes = _read_statements(files.values())
    notices = gather_notices(package, members)
    for module, answered in answers.items():
        for name, answer in answered.items():
            if answer.message:
                notices[f"{module}.{name}"] = Notice(answer.message)
    return Insides(
        modules=_module_contents(files, imported, answers, secrets),
        private_members=_private_members(package),
        assigned_attributes=assigned_attributes,
        method_calls=method_calls,
        results=_Results(package, members).of_members(),
        roots=_roots_of(package, notices),
        notices={
            path: replace(each, message=secrets.as_written(each.message))
            for path, each in notices.items()
        },
    )


def _module_files(source: Source, imported: Mapping[str, Any]) -> ModuleFiles:
    """Of the imported modules, and of those on disk that aren't."""
    paths = set(imported)
    pending = [(path, folders_of(module)) for path, module in imported.items()]
    for package, folders in pending:  # which grows
        for _, name, is_package in pkgutil.iter_modules(folders):
            path = f"{package}.{name}"
            if is_package and path not in paths and not may_be_test(name):
                pending.append((path, [f"{folder}/{name}" for folder in folders]))
            paths.add(path)
    files = {}
    for path in sorted(paths):
        files[path] = None if may_be_test(name_of(path)) else source.module(path)
    return files


def _module_contents(
    files: ModuleFiles,
    imported: Mapping[str, Any],
    answers: Mapping[str, Answers],
    secrets: Secrets,
) -> dict[str, ModuleContents]:
    """The names in every module, whether or not they are API. Callers use those too."""
    submodules: dict[str, list[str]] = {}
    for path in files:
        submodules.setdefault(parent_of(path), []).append(name_of(path))
    contents = {}
    for path, file in files.items():
        names = list(submodules.get(path, ()))
        if file:
            names += names_bound(file.facts)  # another host may define more of them than this one
        if path in imported:
            names += identifiers_in(instance_dict(imported[path]))
            names += [name for name, answer in answers[path].items() if answer.is_served]
            is_complete = not may_serve_unmentioned_names(imported[path])
        else:
            is_complete = file is not None and file.shows_all_its_names
        contents[path] = ModuleContents(frozenset(secrets.kept(names)), is_complete)
    return contents


def _private_members(package: Package) -> dict[str, frozenset[str]]:
    members = {}
    for path, cls in package.classes.items():
        private = [name for name in package.statements.names_in(mro(cls)) if name.startswith("_")]
        members[path] = frozenset(package.loader.secrets.kept(private))
    return members


def _read_statements(
    files: Iterable[SourceFile | None],
) -> tuple[dict[str, tuple[MethodCall, ...]], frozenset[str]]:
    """What the package does anywhere to objects that callers may have made: calls, assignments."""
    calls: dict[str, dict[MethodCall, None]] = {}
    assigned = set()
    for file in filter(None, files):
        for node in ast.walk(tree_of(file.path)):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    assigned.add(name)
                case ast.Call(ast.Attribute(receiver, name)) if _may_be_callers(receiver, file):
                    if call := _arguments_of(node):
                        calls.setdefault(name, {})[call] = None
    return {name: tuple(each) for name, each in calls.items()}, frozenset(assigned)


def _may_be_callers(receiver: ast.expr, file: SourceFile) -> bool:
    """`super()`, a module and a class by its name never lead to a caller's override."""
    if called_name(receiver) == "super":
        return False
    parts = dotted_parts(receiver)
    return parts is None or parts[0] not in file.facts.names


def _arguments_of(call: ast.Call) -> MethodCall | None:
    """None if it has starred arguments."""
    keywords = [each.arg for each in call.keywords if each.arg]
    if len(keywords) < len(call.keywords) or ast.Starred in map(type, call.args):
        return None
    return MethodCall(len(call.args), tuple(keywords))


def _roots_of(package: Package, notices: Mapping[str, Notice]) -> dict[str, str]:
    """Which names are aliases because the source says so, and not just on this machine."""
    roots = {}
    served = {}
    for parent, module in package.modules.items():
        getter = instance_dict(module.module).get("__getattr__")
        for name, export in module.exports.items():
            path = f"{parent}.{name}"
            # As it is written: the export's own origin is the one that this host chose.
            if origin := package.source.lookup(module.file, name):
                roots[path] = _root(package.source, origin, path)
            elif getter:
                served[path] = export, getter
    for path, (export, getter) in served.items():
        message = notices.get(path, Notice()).message
        other = _served_in_place_of(package, path, export, message, getter)
        if other:
            roots[path] = roots.setdefault(other, other)
    return roots


def _root(source: Source, origin: Origin | None, path: str) -> str:
    """Follows `old = new` for as long as no condition chooses among several objects."""
    for _ in range(_LONGEST_CHAIN):
        if origin is None or not _is_the_only_choice(origin, path):
            break
        path = origin.full_name
        origin = _assigned_name(source, origin)
    return path


def _is_the_only_choice(origin: Origin, path: str) -> bool:
    """An import under a condition may give another object elsewhere, unless its name stays."""
    return origin.is_certain or origin.name == name_of(path)


def _assigned_name(source: Source, origin: Origin) -> Origin | None:
    definition = definition_of(origin)
    if definition is None or not origin.is_certain or not is_variable(definition):
        return None
    node = expression_of(definition.binding)
    return source.resolve_node(definition.scope, node) if node else None


def _served_in_place_of(
    package: Package, path: str, export: Export, message: str, getter: object
) -> str | None:
    """Another name of the same object, which the warning or the code of `__getattr__` gives."""
    others = [each for each in package.aliases_of_export(export, path) if each != path]
    in_code = attempt(attempt(getter, "__code__"), "co_names", ())
    for word in (*re.findall(r"\w+", message), *in_code):
        for other in others:
            if name_of(other) == word:
                return other
    return None


class _Results:
    """The class of what a member without an annotation gives, where its source constructs one."""

    def __init__(self, package: Package, members: DescribedMembers) -> None:
        self._package = package
        self._members = members
        self._known: dict[AnyDefinition, Type | None] = {}
        for described in members.values():
            if described.definition and (declared := _declared(described.member)):
                self._known[described.definition] = declared

    def of_members(self) -> dict[str, Type]:
        results = {}
        for path, described in self._members.items():
            member, definition = described.member, described.definition
            if definition is None or _declared(member):
                continue
            result = None
            if defines_function(definition):
                result = self._of_function(definition, depth=0)
            elif isinstance(member, Attribute) and member.kind == "instance":
                result = self._of_instance_attribute(definition, depth=0)
            if result and (result != _SELF or parent_of(path) in self._package.classes):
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
        body = _Place(Caller(definition.scope.outside_class()), [], depth + 1)
        match statement_at(definition.file.path, definition.binding.line):
            case ast.Assign([ast.Attribute()], value):
                return self._of(value, body)
        return None

    def _returned(self, function: FunctionNode, caller: Caller, depth: int) -> Type | None:
        body = _Place(caller, statements_in(function.body), depth)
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

    def _of_any(self, nodes: Iterable[ast.expr], body: _Place) -> Type | None:
        """Those whose class is unknown don't count: one way through the code gives the other."""
        types = {self._of(each, body) for each in nodes} - {None}
        if len(types) != 1:
            return None
        return types.pop()

    def _of(self, node: ast.expr, body: _Place) -> Type | None:
        if body.depth > _MOST_STEPS:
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

    def _of_own_attribute(self, name: str, body: _Place) -> Type | None:
        cls = body.caller.cls
        if cls is None or name not in cls.binding.instance_attributes:
            return None
        assignment = Definition(cls.file, cls.binding.instance_attributes[name])
        return self._of_instance_attribute(assignment, body.depth)

    def _of_call(self, callee: ast.expr, body: _Place) -> Type | None:
        if _names_own_class(callee, body.caller):
            return _SELF
        for node in body.statements:
            if isinstance(node, ast.FunctionDef) and _is_name(callee, node.name):
                return self._returned(node, body.caller, body.depth)
        imports = local_imports((dotted_parts(callee) or [])[:1], body.statements)
        origin = origin_of(self._package.source, callee, body.caller, imports)
        if origin and not origin.attributes:
            path = self._package.path_of_origin(origin)
            if path and path in self._package.classes:
                return Named(path)
        called = callee_of(self._package.source, callee, body.caller, imports)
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


def _assigned_to(name: str, body: _Place) -> list[ast.expr]:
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
