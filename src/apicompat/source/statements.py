"""What one statement binds, and what decides whether it runs. `facts.py` adds `def` and `class`.

Expressions are kept as source text, and parsed again only if they turn out to matter.
"""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import decode_source
from typing import TYPE_CHECKING, Literal, NamedTuple

from .imports import ImportNode, ModuleName, bound_name, bound_object
from .syntax import (
    assigned_names,
    blocks_of,
    called_name,
    gives_up,
    is_type_checking,
    leaves_of,
    parameters_in,
    statements_in,
)

if TYPE_CHECKING:  # the process that only reads source has no use for the model
    from ..model.api import ParameterKind

_STARS: dict[str, Literal["", "*", "**"]] = {"TypeVarTuple": "*", "ParamSpec": "**"}


class Guard(NamedTuple):
    """An `if` or a `try` that decides whether a statement runs."""

    line: int
    test: str | None  # of an `if`
    imports: tuple[tuple[ModuleName, str | None], ...] = ()  # of a `try`: each module and name
    attempt: str | None = None  # of a `try` without imports: what it works out first
    holds: bool = True  # False under `else` and `except`
    only_imports: bool = False  # nothing else in the `try` can fail


class Nesting(NamedTuple):
    """What a statement stands inside."""

    is_conditional: bool = False
    is_typing_only: bool = False  # under `if TYPE_CHECKING:`
    is_in_loop: bool = False
    class_line: int = 0  # of the class whose body holds the statement, if one does
    local_names: tuple[str, ...] = ()  # of the functions around it
    guards: tuple[Guard, ...] = ()  # in its own scope, outermost first


class Import(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    module: ModuleName
    attribute: str | None  # None if the module itself is bound
    is_explicit: bool  # `import x as x`


class Assignment(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    expression: str | None = None  # None if no one expression gives the value, as for `x += 1`
    annotation: str | None = None
    position: int | None = None  # the name's place in `a, b = expression`
    is_temporary: bool = False  # bound by `for` or `with`, or inside a loop


class Declaration(NamedTuple):
    """An annotation with no value: `x: int`."""

    name: str
    line: int
    nesting: Nesting
    annotation: str


class WrittenTypeParameter(NamedTuple):
    """The `T: int` of `def f[T: int]()`."""

    name: str
    stars: Literal["", "*", "**"]
    bound: str | None
    default: str | None


class TypeStatement(NamedTuple):
    """`type X = ...`"""

    name: str
    line: int
    nesting: Nesting
    expression: str
    type_parameters: tuple[WrittenTypeParameter, ...]


class WrittenParameter(NamedTuple):
    name: str
    kind: ParameterKind
    annotation: str | None
    default: str | None


SimpleBinding = Import | Assignment | Declaration | TypeStatement
# Most parameters are like many others, and one that is shared is stored and loaded once.
_shared_parameter = functools.cache(WrittenParameter)


_Branch = tuple[list[ast.stmt], Nesting]


def decoded(source: bytes) -> str:
    """Line ends go first, as in the compiler: they say where a `coding` comment may stand."""
    return decode_source(source.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))


class SourceText:
    def __init__(self, source: str) -> None:
        self.lines = source.encode("utf-8", "surrogatepass").split(b"\n")  # columns count bytes

    def of(self, node: ast.expr) -> str:
        first = node.lineno - 1
        last = (node.end_lineno or node.lineno) - 1
        if first == last:
            return sys.intern(self.lines[first][node.col_offset : node.end_col_offset].decode())
        lines = self.lines[first : last + 1]
        lines[0] = lines[0][node.col_offset :]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines).decode()

    def of_optional(self, node: ast.expr | None) -> str | None:
        return None if node is None else self.of(node)

    def lines_with(self, name: str, node: ast.stmt) -> list[int]:
        """Those of the statement that may have the name. Unicode has several spellings."""
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        word, numbered = name.encode(), enumerate(lines, node.lineno)
        return [number for number, line in numbered if word in line or not line.isascii()]

    def parameters(self, args: ast.arguments) -> tuple[WrittenParameter, ...]:
        parameters = []
        for arg, kind, default in parameters_in(args):
            annotation = self.of_optional(arg.annotation)
            parameters.append(
                _shared_parameter(arg.arg, kind, annotation, self.of_optional(default))
            )
        return tuple(parameters)

    def type_parameters(self, node: ast.stmt) -> tuple[WrittenTypeParameter, ...]:
        """Through `getattr`, because Python has had them only since 3.12."""
        parameters = []
        for each in getattr(node, "type_params", ()):
            stars = _STARS.get(type(each).__name__, "")
            bound = self.of_optional(getattr(each, "bound", None))
            default = self.of_optional(getattr(each, "default_value", None))
            parameters.append(WrittenTypeParameter(each.name, stars, bound, default))
        return tuple(parameters)


def bindings_of(node: ast.stmt, nesting: Nesting, text: SourceText) -> Sequence[SimpleBinding]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return imports_of(node, nesting)
    if isinstance(node, ast.Assign):
        return _assignments(node, nesting, text)
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return [_annotated(node.target.id, node, nesting, text)]
    if type(node).__name__ == "TypeAlias":  # a class that Python has had only since 3.12
        return [_type_statement(node, nesting, text)]
    is_temporary = nesting.is_in_loop or not isinstance(node, ast.AugAssign)
    return [
        Assignment(name, node.lineno, nesting, is_temporary=is_temporary)
        for name in assigned_names(node)
    ]


def imports_of(node: ImportNode, nesting: Nesting) -> list[Import]:
    """`import *` gives one, whose name is `*`."""
    imports = []
    for alias in node.names:
        module, attribute = bound_object(node, alias)
        is_explicit = alias.asname == alias.name
        imports.append(
            Import(bound_name(alias), node.lineno, nesting, module, attribute, is_explicit)
        )
    return imports


def local_imports(texts: Iterable[str], statements: list[ast.stmt]) -> tuple[Import, ...]:
    """Those among a function's statements that bind the start of one of these dotted names."""
    starts = {text.partition(".")[0] for text in texts}
    imports: list[Import] = []
    for node in statements:
        if isinstance(node, ImportNode):
            imports += [each for each in imports_of(node, Nesting()) if each.name in starts]
    return tuple(imports)


def assigned_pairs(node: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target of an assignment with its value. `a, b = 1, 2` is taken as two assignments."""
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value:
        yield node.target, node.value
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            names = _unpacked_names(target)
            if names and isinstance(node.value, ast.Tuple) and len(node.value.elts) == len(names):
                yield from zip(names, node.value.elts, strict=True)
            else:
                yield target, node.value


def _unpacked_names(target: ast.expr) -> list[ast.Name]:
    """The names of a target like `a, b`; none if it is starred or nested."""
    if not isinstance(target, (ast.Tuple, ast.List)):
        return []
    names = [each for each in target.elts if isinstance(each, ast.Name)]
    return names if len(names) == len(target.elts) else []


def _assignments(node: ast.Assign, nesting: Nesting, text: SourceText) -> list[Assignment]:
    def assignment(name: ast.Name, value: ast.expr | None, position: int | None) -> Assignment:
        expression = text.of_optional(value)
        return Assignment(
            name.id, node.lineno, nesting, expression, None, position, nesting.is_in_loop
        )

    assignments = []
    for target, value in assigned_pairs(node):
        if isinstance(target, ast.Name):
            assignments.append(assignment(target, value, None))
        elif names := _unpacked_names(target):
            for position, name in enumerate(names):
                assignments.append(assignment(name, value, position))
        else:
            for leaf in leaves_of(target):
                if isinstance(leaf, ast.Name):
                    assignments.append(assignment(leaf, None, None))
    return assignments


def _annotated(name: str, node: ast.AnnAssign, nesting: Nesting, text: SourceText) -> SimpleBinding:
    annotation = text.of(node.annotation)
    if node.value is None:
        return Declaration(name, node.lineno, nesting, annotation)
    expression = text.of(node.value)
    return Assignment(
        name, node.lineno, nesting, expression, annotation, is_temporary=nesting.is_in_loop
    )


def _type_statement(node: ast.stmt, nesting: Nesting, text: SourceText) -> TypeStatement:
    fields = vars(node)
    expression = text.of(fields["value"])
    return TypeStatement(
        fields["name"].id, node.lineno, nesting, expression, text.type_parameters(node)
    )


def nested_statements(
    body: list[ast.stmt], nesting: Nesting, text_of: Callable[[ast.expr], str]
) -> Iterator[tuple[ast.stmt, Nesting]]:
    """Every statement of one scope, with what it stands inside."""
    for node in body:
        yield node, nesting
        for block, inner in _branches(node, nesting, text_of):
            yield from nested_statements(block, inner, text_of)


def _branches(
    node: ast.stmt, nesting: Nesting, text_of: Callable[[ast.expr], str]
) -> list[_Branch]:
    """Each block, with the nesting of what it holds."""
    blocks = blocks_of(node)
    if not blocks:
        return []
    conditional = nesting._replace(is_conditional=True)
    match node:
        case ast.If():
            return _of_if(node, nesting, text_of)
        case ast.Try(handlers=[_, *_]):
            return _of_try(node, conditional, text_of)
        case ast.With(items=[item]) if called_name(item.context_expr).endswith("suppress"):
            return [(node.body, _under(nesting, _attempt(node, node.body, text_of)))]
        case ast.With():
            return [(node.body, nesting)]
        case ast.For() | ast.While():
            return [(block, conditional._replace(is_in_loop=True)) for block in blocks]
    return [(block, conditional) for block in blocks]


def _of_if(node: ast.If, nesting: Nesting, text_of: Callable[[ast.expr], str]) -> list[_Branch]:
    typing_only = nesting._replace(is_typing_only=True)
    match node.test:
        case test if is_type_checking(test):
            return [(node.body, typing_only), (node.orelse, nesting)]
        case ast.UnaryOp(ast.Not(), test) if is_type_checking(test):
            return [(node.orelse, typing_only), (node.body, nesting)]
    conditional = nesting._replace(is_conditional=True)
    if _is_for_checkers_too(node.test) and not node.orelse:
        return [(node.body, conditional)]
    # Where a block gives up there is no module, so the other branch needs no condition.
    if gives_up(node.body) or gives_up(node.orelse):
        return [(node.body, conditional), (node.orelse, conditional)]
    guard = Guard(node.lineno, text_of(node.test))
    otherwise = guard._replace(holds=False)
    return [(node.body, _under(conditional, guard)), (node.orelse, _under(conditional, otherwise))]


def _is_for_checkers_too(test: ast.expr) -> bool:
    """`if TYPE_CHECKING or not lazily():` promises names that may be served on demand."""
    match test:
        case ast.BoolOp(ast.Or(), operands):
            is_of_the_host = "sys." in ast.unparse(test) or "os." in ast.unparse(test)
            has_call = any(isinstance(node, ast.Call) for node in ast.walk(test))
            return any(map(is_type_checking, operands)) and has_call and not is_of_the_host
    return False


def _of_try(node: ast.Try, nesting: Nesting, text_of: Callable[[ast.expr], str]) -> list[_Branch]:
    succeeded = failed = nesting
    if not all(gives_up(handler.body) for handler in node.handlers):
        guard = _attempt(node, node.body, text_of)
        succeeded = _under(nesting, guard)
        failed = _under(nesting, guard._replace(holds=False))
    blocks = [(node.body, succeeded), (node.orelse, succeeded), (node.finalbody, nesting)]
    return blocks + [(handler.body, failed) for handler in node.handlers]


def _under(nesting: Nesting, guard: Guard) -> Nesting:
    return nesting._replace(guards=(*nesting.guards, guard))


def _attempt(node: ast.stmt, body: list[ast.stmt], text_of: Callable[[ast.expr], str]) -> Guard:
    imports: list[tuple[ModuleName, str | None]] = []
    for statement in statements_in(body):
        if isinstance(statement, ast.Import):
            imports += [(ModuleName(alias.name), None) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            imports += [bound_object(statement, alias) for alias in statement.names]
    if imports:
        others = [getattr(each, "value", each) for each in body if not isinstance(each, ImportNode)]
        only_imports = all(isinstance(each, (ast.Constant, ast.Name)) for each in others)
        return Guard(node.lineno, None, tuple(imports), only_imports=only_imports)
    first = getattr(body[0], "value", None) or getattr(body[0], "test", None)
    return Guard(node.lineno, None, attempt=text_of(first) if first else None)
