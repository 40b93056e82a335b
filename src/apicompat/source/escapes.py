"""What source may hand to its callers, by simple names alone.

It is an upper bound, from source that need not import: two methods of one name count as one.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .imports import bound_name
from .syntax import FunctionNode, last_name

_WRAPPERS = frozenset((*vars(builtins), "cast", "partial", "closing"))
_IMPORTED = re.compile(rb"^[ \t]*from +\S+ +import +(\([^)]*|(?:.*\\\r?\n)*.*)", re.MULTILINE)
_FEWEST_USED = 6
_MOST = 0.8
_UNTELLING = frozenset(("Any", "object"))


def imported_in(source: bytes) -> set[str]:
    """The words of its import statements, without the cost of parsing it."""
    return set(re.findall(r"\w+", b" ".join(_IMPORTED.findall(source)).decode(errors="replace")))


def imported_for_own_use(source: bytes) -> set[str]:
    """Of an `__init__.py` that is a module like any other, and uses most of what it imports.

    One that is there to offer names may use a few of them too, and withholds none.
    """
    nodes = list(ast.walk(_parsed(source)))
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


def _parsed(source: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


class Escapes:
    """The names behind the results and the attributes that no annotation describes."""

    def __init__(self, sources: Iterable[bytes]) -> None:
        # By function, attribute or variable: the names whose values it may give.
        self._gives: dict[str, set[str]] = defaultdict(set)
        for source in sources:
            with contextlib.suppress(RecursionError):
                self._read(_parsed(source), "", None)

    def reached_from(self, owner: str, members: Iterable[str]) -> set[str]:
        """The names behind these members of the class with this name, or else behind namesakes."""
        names: set[str] = set()
        for member in members:
            names.update(self._gives.get(f"{owner}.{member}", self._gives.get(member, ())))
        pending = list(names)
        for each in pending:  # which grows
            more = self._gives.get(each, set()) - names
            pending += more
            names |= more
        return names

    def _read(self, node: ast.AST, owner: str, function: FunctionNode | None) -> None:
        match node:
            case ast.ClassDef():
                owner, function = node.name, None
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                function = node
                self._note(owner, node.name, ())
            case ast.Return(value) | ast.Yield(value) | ast.YieldFrom(value) if function and value:
                if _has_untold_result(function):
                    self._note(owner, function.name, _names_behind(value, function))
            case ast.Call() if function:
                self._note_call(node, owner, function)
        for target, source in _bindings_in(node):
            self._note_target(target, source, owner, function)
        for child in ast.iter_child_nodes(node):
            self._read(child, owner, function)

    def _note_call(self, call: ast.Call, owner: str, function: FunctionNode) -> None:
        """Its arguments may go to a caller's callback or override, or into a collection."""
        arguments = ast.List([*call.args, *(each.value for each in call.keywords)])
        match call.func:
            case ast.Name(name) if any(each.arg == name for each in _parameters(function)):
                self._note(owner, function.name, _names_behind(arguments, function))
            case ast.Attribute(target, "append" | "add" | "extend" | "insert" | "setdefault"):
                self._note_target(target, arguments, owner, function)
            case ast.Attribute(ast.Name("self"), name) if not name.startswith("_"):
                self._note(owner, name, _names_behind(arguments, function))

    def _note_target(
        self, target: ast.expr, value: ast.expr, owner: str, function: FunctionNode | None
    ) -> None:
        match target:
            case ast.Name(name) if function:
                self._gives[_local(name, function)].update(_names_behind(value, function))
            case ast.Name(name) | ast.Attribute(_, name):
                self._note(owner, name, _names_behind(value, function))
            case ast.Subscript(inner) | ast.Starred(inner):
                self._note_target(inner, value, owner, function)
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._note_target(part, value, owner, function)

    def _note(self, owner: str, name: str, values: Iterable[str]) -> None:
        names = set(values)
        self._gives[name] |= names
        self._gives[f"{owner}.{name}"] |= names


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
    if function.returns is None:
        return True
    nodes = (each for each in ast.walk(function.returns) if isinstance(each, ast.expr))
    return not _UNTELLING.isdisjoint(map(last_name, nodes))
