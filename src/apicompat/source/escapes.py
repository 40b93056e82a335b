"""What source may hand to its callers, by simple names alone.

It is an upper bound, from source that need not import: two methods of one name count as one.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .imports import bound_name
from .syntax import FunctionNode, decorator_name, last_name, parse_module

_WRAPPERS = frozenset((*vars(builtins), "cast", "partial", "closing"))
_IMPORTED = re.compile(rb"^[ \t]*from +\S+ +import +(\([^)]*|(?:.*\\\r?\n)*.*)", re.MULTILINE)
_FEWEST_USED = 6
_MOST = 0.8
SUBCLASSES = "__subclasses__"  # among the names behind something, it stands for those of the others
_CONTAINERS = "dict frozenset generator iterable iterator list mapping sequence set tuple".split()
# No name is spelled like these.
_RAISED = "<raised>"
_ITSELF = "<itself>"
_ANY_OWNER = "<any>"


def imported_in(source: bytes) -> set[str]:
    """The words of its import statements, without the cost of parsing it."""
    return set(re.findall(r"\w+", b" ".join(_IMPORTED.findall(source)).decode(errors="replace")))


def imported_for_own_use(source: bytes) -> set[str]:
    """Of an `__init__.py` that is a module like any other, and uses most of what it imports.

    One that is there to offer names may use a few of them too, and withholds none.
    """
    nodes = list(ast.walk(parse_module(source)))
    aliases = [alias for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    imported = set(map(bound_name, aliases))
    used = {node.id for node in nodes if isinstance(node, ast.Name)} & imported
    used -= {alias.name for alias in aliases if alias.asname == alias.name}
    has_code = any(isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) for node in nodes)
    return (
        used
        if has_code and len(used) >= _FEWEST_USED and len(used) > _MOST * len(imported)
        else set()
    )


def docstring_in(source: bytes) -> str:
    return ast.get_docstring(parse_module(source), clean=False) or ""


class Escapes:
    """The names behind results and attributes, and behind what is passed to callers' own code."""

    def __init__(self, sources: Iterable[bytes]) -> None:
        # By function, attribute or variable: the names whose values it may give.
        self._gives: dict[str, set[str]] = defaultdict(set)
        self._docstrings: dict[str, list[str]] = defaultdict(list)
        self._methods: set[str] = set()
        self._passed: list[tuple[str, str, set[str]]] = []  # a class, a callee and its arguments
        for source in sources:
            with contextlib.suppress(RecursionError):
                self._read(parse_module(source), "", None)
        for owner, callee, arguments in self._passed:
            if callee not in self._methods or not callee.startswith("_"):  # a callback, or a hook
                self._gives[f"{owner}.{_ITSELF}"] |= arguments
        self._raised = self._followed(self._gives[_RAISED], set())

    def reached_from(self, owner: str, members: Iterable[str]) -> set[str]:
        """The names behind these members of the class with this name, or else behind namesakes."""
        names = set(self._gives[f"{owner}.{_ITSELF}"])
        for member in members:
            names |= self._gives.get(f"{owner}.{member}", self._gives[member])
            names |= self._gives[f"{_ANY_OWNER}.{member}"]
        return self._followed(names, self._raised)

    def _followed(self, names: set[str], followed: set[str]) -> set[str]:
        """With all that they give in turn, and with those that have been followed already."""
        found = names | followed
        pending = list(names - followed)
        for each in pending:  # which grows
            more = self._gives.get(each, set()) - found
            pending += more
            found |= more
        return found

    def docstrings_of(self, owner: str, members: Iterable[str]) -> list[str]:
        keys = [f".{owner}", *(f"{owner}.{member}" for member in members)]
        return [text for key in keys for text in self._docstrings.get(key, ())]

    def _read(self, node: ast.AST, owner: str, function: FunctionNode | None) -> None:
        match node:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                self._note_definition(node, owner, function)
                owner, function = (
                    (node.name, None) if isinstance(node, ast.ClassDef) else (owner, node)
                )
            case ast.Return(value) | ast.Yield(value) | ast.YieldFrom(value) if function and value:
                if _has_untold_result(function):
                    self._note(owner, function.name, _names_behind(value, function))
            case ast.Raise(ast.Call() as call):
                self._gives[_RAISED].update(_names_behind(_arguments_of(call), function))
            case ast.alias(name, str() as alias):
                self._gives[alias].add(name.rpartition(".")[2])
            case ast.Call():
                self._note_call(node, owner, function)
        for target, source in _bindings_in(node):
            self._note_target(target, source, owner, function)
        for child in ast.iter_child_nodes(node):
            self._read(child, owner, function)

    def _note_definition(
        self, node: ast.ClassDef | FunctionNode, owner: str, outer: FunctionNode | None
    ) -> None:
        """A decorator is given what it decorates, as a registry is."""
        self._docstrings[f"{owner}.{node.name}"].append(ast.get_docstring(node, clean=False) or "")
        for decorator in node.decorator_list:
            self._gives[_given_to(decorator_name(decorator))].add(node.name)
        if isinstance(node, ast.ClassDef):
            return
        self._methods.add(node.name)
        self._note(owner, node.name, ())
        given = {_given_to(each.name) for each in (node, outer) if each}
        if node.name == "__init_subclass__":
            given = {SUBCLASSES, owner}
        for parameter in _parameters(node):
            if parameter.arg != "self":
                self._gives[_local(parameter.arg, node)] |= given

    def _note_call(self, call: ast.Call, owner: str, function: FunctionNode | None) -> None:
        """Its arguments may go into a collection or a registry, or to a callback or an override."""
        arguments = _arguments_of(call)
        match call.func:
            case ast.Attribute(target, "append" | "add" | "extend" | "insert" | "setdefault"):
                self._note_item(target, arguments, owner, function)
            case _ if function is None:
                self._gives[_given_to(last_name(call.func))].update(_names_behind(arguments, None))
            case ast.Name(name) if function and _local(name, function) in self._gives:
                self._note(
                    owner, _ITSELF if owner else function.name, _names_behind(arguments, function)
                )
            case ast.Attribute(ast.Name("self"), name):
                self._passed.append((owner, name, set(_names_behind(arguments, function))))

    def _note_target(
        self, target: ast.expr, value: ast.expr, owner: str, function: FunctionNode | None
    ) -> None:
        match target:
            case ast.Name(name) if function:
                self._gives[_local(name, function)].update(_names_behind(value, function))
            case ast.Name(name) | ast.Attribute(ast.Name("self" | "cls"), name):
                self._note(owner, name, _names_behind(value, function))
            case ast.Attribute(_, name):
                self._note(_ANY_OWNER, name, _names_behind(value, function))
            case ast.Subscript(inner):
                self._note_item(inner, value, owner, function)
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._note_target(part, value, owner, function)

    def _note_item(
        self, holder: ast.expr, value: ast.expr, owner: str, function: FunctionNode | None
    ) -> None:
        """A collection that the function has not bound itself is the module's."""
        if (
            isinstance(holder, ast.Name)
            and function
            and _local(holder.id, function) not in self._gives
        ):
            self._note("", holder.id, _names_behind(value, function))
        else:
            self._note_target(holder, value, owner, function)

    def _note(self, owner: str, name: str, values: Iterable[str]) -> None:
        names = set(values)
        self._gives[name] |= names
        self._gives[f"{owner}.{name}"] |= names


def _arguments_of(call: ast.Call) -> ast.expr:
    return ast.List([*call.args, *(each.value for each in call.keywords)])


def _given_to(function: str) -> str:
    return f"{function}()"


def _bindings_in(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """Each target, with what its value comes from."""
    match node:
        case ast.Assign(targets, value):
            return [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            return [(target, value)]
        case ast.For(target, value) | ast.comprehension(target, value):
            return [(target, value)]
        case ast.withitem(value, ast.expr() as target):
            return [(target, value)]
    return []


def _names_behind(node: ast.AST, function: FunctionNode | None) -> Iterator[str]:
    match node:
        case ast.Name(name):
            yield name
            if function:
                yield _local(name, function)
        case ast.Attribute(holder, name):
            yield name
            if last_name(holder)[:1].isupper():  # as in `Colour.RED`, or `Reply.parse(text)`
                yield last_name(holder)
        case ast.Call(callee, arguments):
            yield from _names_behind(callee, function)
            for argument in arguments if last_name(callee) in _WRAPPERS else ():
                yield from _names_behind(argument, function)
        case ast.Compare() | ast.JoinedStr():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names_behind(child, function)


def _local(name: str, function: FunctionNode) -> str:
    return f"{function.name}:{function.lineno}:{name}"


def _parameters(function: FunctionNode) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _has_untold_result(function: FunctionNode) -> bool:
    """Where the annotation names a class, that is all that callers may count on."""
    if function.returns is None or last_name(function.returns).lower() in _CONTAINERS:
        return True
    return not {"Any", "object"}.isdisjoint(map(last_name, ast.walk(function.returns)))
