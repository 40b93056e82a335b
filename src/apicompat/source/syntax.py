"""Parsing an expression, and small questions about a syntax tree."""

from __future__ import annotations

import ast
import functools
import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the process that only reads source has no use for the model
    from ..model.api import ParameterKind

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_TRY_STAR = getattr(ast, "TryStar", ast.Try)  # Python has had it only since 3.11
_COMPOUND = frozenset(
    {
        ast.AsyncFor,
        ast.AsyncWith,
        ast.For,
        ast.If,
        ast.Match,
        ast.Try,
        _TRY_STAR,
        ast.While,
        ast.With,
    }
)
_MUTATORS = frozenset(
    (
        "add append clear discard extend insert pop popitem remove reverse setdefault sort update"
    ).split()
)
_GAP = "..."  # stands for a part of a message that is computed


@functools.lru_cache(maxsize=512)  # trees are large, and few are wanted again much later
def parse(text: str) -> ast.expr:
    """An expression's tree, which callers share and must not change; `...` if it isn't one."""
    if text.isidentifier() and text not in ("None", "True", "False"):  # the commonest case
        return ast.Name(text)
    try:
        tree = _parse_quietly(f"[{text}\n]")  # in brackets it may span lines, or be starred
    except (SyntaxError, ValueError, RecursionError):
        return ast.Constant(...)
    if not isinstance(tree, ast.List) or not tree.elts:
        return ast.Constant(...)
    if len(tree.elts) > 1 or text.rstrip().endswith(","):
        return ast.Tuple(tree.elts)
    return tree.elts[0]


def _parse_quietly(text: str) -> ast.expr:
    if "\\" not in text:  # nothing to warn of, and catching warnings is slow
        return ast.parse(text, mode="eval").body
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text, mode="eval").body


def parse_optional(text: str | None) -> ast.expr | None:
    return None if text is None else parse(text)


def unquoted(annotation: ast.expr) -> ast.expr | None:
    """What an annotation says inside any quotes. None if that is prose, not a type."""
    while isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        annotation = parse(annotation.value.strip())
        if isinstance(annotation, ast.Constant) and annotation.value is ...:
            return None
    return annotation


def names_in(annotation: ast.AST) -> Iterator[ast.expr]:
    """Each name and dotted name in an annotation, in the order written, quoted or not."""
    node = unquoted(annotation) if isinstance(annotation, ast.expr) else annotation
    if node is None:
        return
    if isinstance(node, ast.expr) and dotted_parts(node):
        yield node
        return
    for child in ast.iter_child_nodes(node):
        yield from names_in(child)


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`; empty if the expression doesn't end in a name."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return ""


def dotted_parts(node: ast.expr) -> list[str] | None:
    """The names of `a.b.c`; None for any other kind of expression."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute) and (parts := dotted_parts(node.value)):
        return [*parts, node.attr]
    return None


def first_name(node: ast.AST) -> ast.Name | None:
    """`a` in `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node if isinstance(node, ast.Name) else None


def called_name(node: ast.expr | None) -> str:
    """`c` for `a.b.c(...)`; empty for anything but the call of a dotted name."""
    if isinstance(node, ast.Call) and dotted_parts(node.func):
        return last_name(node.func)
    return ""


def is_type_checking(test: ast.expr) -> bool:
    return last_name(test).lstrip("_") == "TYPE_CHECKING"


def keywords_of(call: ast.Call) -> dict[str | None, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords}


def unsubscripted(node: ast.expr) -> ast.expr:
    """`Box` for `Box[int]`."""
    return node.value if isinstance(node, ast.Subscript) else node


def subscripts_of(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def decorator_name(node: ast.expr) -> str:
    while isinstance(node, ast.Call):
        node = node.func
    return last_name(node)


def parameters_in(args: ast.arguments) -> Iterator[tuple[ast.arg, ParameterKind, ast.expr | None]]:
    """Each parameter of a `def` or a lambda, with its kind and its default."""
    positional = args.posonlyargs + args.args
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults
    for index, arg in enumerate(positional):
        is_before_slash = index < len(args.posonlyargs)
        yield arg, "positional_only" if is_before_slash else "positional", defaults[index]
    if args.vararg:
        yield args.vararg, "var_positional", None
    for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
        yield arg, "keyword_only", default
    if args.kwarg:
        yield args.kwarg, "var_keyword", None


def first_parameter(function: FunctionNode) -> ast.arg | None:
    return next(iter(function.args.posonlyargs + function.args.args), None)


def first_line(node: ast.stmt) -> int:
    """With its decorators, as a function's code object counts it."""
    if isinstance(node, DEFINITIONS) and node.decorator_list:
        return node.decorator_list[0].lineno
    return node.lineno


def docstring_line(body: list[ast.stmt]) -> int | None:
    match body[0]:
        case ast.Expr(ast.Constant(str())):
            return body[0].lineno
    return None


def blocks_of(node: ast.stmt) -> list[list[ast.stmt]]:
    """The blocks of an `if`, a `try` or the like. A `def` or a `class` has none in its scope."""
    if type(node) not in _COMPOUND:
        return []
    blocks = [getattr(node, field, []) for field in ("body", "orelse", "finalbody")]
    for clause in getattr(node, "handlers", None) or getattr(node, "cases", ()):
        blocks.append(clause.body)
    return blocks


def statements_in(body: list[ast.stmt]) -> list[ast.stmt]:
    """Every statement of one scope, at any depth."""
    statements = []
    for node in body:
        statements.append(node)
        if type(node) in _COMPOUND:  # most are not, and this loop is a hot one
            for block in filter(None, blocks_of(node)):
                statements += statements_in(block)
    return statements


def leaves_of(target: ast.expr) -> list[ast.expr]:
    """`a`, `b` and `c` for the target `a, (b, *c)`."""
    if isinstance(target, ast.Starred):
        return [target.value]
    if not isinstance(target, (ast.Tuple, ast.List)):
        return [target]
    leaves = []
    for element in target.elts:
        leaves += leaves_of(element)
    return leaves


def targets_of(node: ast.stmt) -> list[ast.expr]:
    """All that the statement assigns to."""
    leaves = []
    if isinstance(node, ast.Assign):
        for target in node.targets:
            leaves += leaves_of(target)
    elif isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.For, ast.AsyncFor)):
        leaves += leaves_of(node.target)
    elif isinstance(node, (ast.With, ast.AsyncWith)):
        for item in node.items:
            if item.optional_vars:
                leaves += leaves_of(item.optional_vars)
    return leaves


def assigned_names(node: ast.stmt) -> list[str]:
    return [target.id for target in targets_of(node) if isinstance(target, ast.Name)]


def local_names(statements: list[ast.stmt]) -> set[str]:
    """What a function's statements assign or define. Its imports are left out."""
    names = {each.name for each in statements if isinstance(each, DEFINITIONS)}
    return names.union(*map(assigned_names, statements))


def mutated_names(node: ast.stmt) -> list[str]:
    """Names that the statement declares `global`, or whose value it changes in place."""
    if isinstance(node, ast.Global):
        return node.names
    names = []
    for container in _changed_containers(node):
        while isinstance(container, ast.Subscript):
            container = container.value
        if isinstance(container, ast.Name):
            names.append(container.id)
    return names


def _changed_containers(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Expr):
        match node.value:
            case ast.Call(ast.Attribute(receiver, method)) if method in _MUTATORS:
                return [receiver]
        return []
    targets = node.targets if isinstance(node, ast.Delete) else targets_of(node)
    return [target for target in targets if isinstance(target, ast.Subscript)]


def gives_up(block: list[ast.stmt]) -> bool:
    """Whether it ends by raising or by exiting."""
    match block:
        case [*_, ast.Raise()]:
            return True
        case [*_, ast.Expr(ast.Call(callee))]:
            return last_name(callee) == "exit"
    return False


def template_of(node: ast.expr | None) -> str:
    """The text of a string expression, with a gap for each computed part."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(template_of, parts))
        case ast.BinOp(left, ast.Add(), right):
            return template_of(left) + template_of(right)
        case ast.BinOp(form, ast.Mod()):
            return re.sub(r"%(\(\w+\))?[dirs]", _GAP, template_of(form))
        case ast.Call(ast.Attribute(form, "format")):
            return re.sub(r"\{[\w.!:]*\}", _GAP, template_of(form))
    return _GAP


def parse_module(source: str | bytes) -> ast.Module:
    """Empty if it is no Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])
