"""Reading types and values back from a golden's text. Nothing else looks inside that text.

Whatever is read prints as it was written: text that doesn't is kept verbatim.
"""

from __future__ import annotations

import ast
import functools
import re
import warnings
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from . import types, values
from .conditions import Condition, Test, test_of
from .trees import Tree
from .types import Type, TypeParameter, TypeParameterPrefix, Variable
from .values import ABRIDGED_LENGTH, DIGEST_LENGTH, Value

T = TypeVar("T", bound=Tree)

# It may end inside a string or a bracket, so it is set aside before anything is parsed.
_ABRIDGED = re.compile(rf"(.{{{ABRIDGED_LENGTH}}})\.\.\. #([0-9a-f]{{{DIGEST_LENGTH}}})")
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){}]| = """)
_VARIABLE = re.compile(r"([TU])([1-9]\d{0,5})(?:\.(\w+))?")
_DECLARED_VARIABLE = re.compile(r"(\*\*|[-+*]?)([TU])([1-9]\d{0,5})")


@functools.lru_cache(maxsize=65536)
def parse_type(text: str) -> Type:
    return _parse(text, _Parser.type) or types.Computed(values.verbatim(text))


@functools.lru_cache(maxsize=65536)
def parse_value(text: str) -> Value:
    return _parse(text, _Parser.value) or values.verbatim(text)


def parse_item(text: str) -> Value:
    """Of a collection: a value, or a dict's key with its value."""
    match parse_value(f"{{{text}}}"):
        case values.Collection(_, (item,)):
            return item
    return parse_value(text)


@functools.lru_cache(maxsize=4096)
def parse_condition(text: str) -> Condition:
    return _parse(text, _Parser.condition) or Condition(((Test(text, f"not ({text})"),),))


def parse_type_parameter(text: str) -> TypeParameter:
    """Raises ValueError unless it is like `+T1: bound = default`."""
    name, bound, default = split_declaration(text)
    match = _DECLARED_VARIABLE.fullmatch(name)
    if match is None:
        raise ValueError(f"{text!r} does not declare a type variable such as T1")
    return TypeParameter(
        Variable(int(match[3]), of_class=match[2] == "T"),
        cast(TypeParameterPrefix, match[1]),
        parse_type(bound) if bound else None,
        parse_type(default) if default else None,
    )


def split_declaration(text: str) -> tuple[str, str | None, str | None]:
    """The three parts of `name: annotation = default`, of which the last two may be absent."""
    position = _place_of_equals_sign(_replace_abridged(text, lambda match: "x" * len(match[0])))
    default = None
    if position is not None:
        text, default = text[:position], text[position + len(" = ") :]
    name, _, annotation = text.partition(":")
    return name.strip(), annotation.strip() or None, default


def _replace_abridged(text: str, replacement: Callable[[re.Match[str]], str]) -> str:
    return _ABRIDGED.sub(replacement, text) if "... #" in text else text  # the search is slow


def _place_of_equals_sign(text: str) -> int | None:
    """The first that is outside all strings and brackets."""
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        elif token[0] == " = " and depth == 0:
            return token.start()
    return None


def _parse(text: str, read: Callable[[_Parser, ast.expr], T]) -> T | None:
    parser = _Parser(text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of an invalid escape
            tree = read(parser, ast.parse(parser.source, mode="eval").body)
        return tree if str(tree) == text else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Parser:
    def __init__(self, text: str) -> None:
        self._abridged: dict[str, values.Abridged] = {}
        text = _replace_abridged(text, self._set_aside)
        self.source = text.encode(errors="backslashreplace")  # ast counts columns in bytes

    def _set_aside(self, match: re.Match[str]) -> str:
        name = f"abridged_{len(self._abridged)}_{match[2]}"
        self._abridged[name] = values.Abridged(match[1], match[2])
        return name

    def type(self, node: ast.expr) -> Type:
        if (name := _dotted_name(node)) and name not in self._abridged:
            return _named(name, ())
        match node:
            case ast.Constant(None):
                return types.NONE_TYPE
            case ast.Constant(value) if value is ...:
                return types.ANY_NUMBER
            case ast.BinOp(op=ast.BitOr()):
                return types.union_of(map(self.type, _union_operands(node)))
            case ast.Subscript(ast.Name("Literal"), index):
                items = map(self.value, _subscripts(index))
                return types.union_of(map(types.LiteralType, items))
            case ast.Subscript(base, index) if name := _dotted_name(base):
                return _named(name, tuple(map(self.type, _subscripts(index))))
            case ast.List(items):
                return types.TypeList(tuple(map(self.type, items)))
            case ast.Tuple(items):
                return types.TypeTuple(tuple(map(self.type, items)))
        return types.Computed(self.value(node))

    def value(self, node: ast.expr) -> Value:
        if name := _dotted_name(node):
            return self._reference(name)
        match node:
            case ast.Constant(value) if value is ...:
                return values.UNKNOWN
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return values.Constant(self._text(node.col_offset, node.end_col_offset))
            case ast.Call(ast.Name("one_of"), choices, []):
                return values.OneOf(tuple(map(self.value, choices)))
        return self._collection(node) or self._formula(node)

    def condition(self, node: ast.expr) -> Condition:
        alternatives = [_joined(each, ast.And) for each in _joined(node, ast.Or)]
        return Condition(tuple(tuple(map(test_of, each)) for each in alternatives))

    def _reference(self, name: str) -> Value:
        if name == "_private":
            return values.PrivateName()
        return self._abridged.get(name) or values.Reference(name)

    def _collection(self, node: ast.expr) -> values.Collection | None:
        match node:
            case ast.Tuple() if not self._text(node.col_offset, None).startswith("("):
                return None  # several subscripts
            case ast.Call(ast.Name("set" | "frozenset" as kind), [], []):
                return values.Collection(kind)
            case ast.Call(ast.Name("frozenset"), [ast.Set(items)], []):
                return values.Collection("frozenset", tuple(map(self.value, items)))
        return values.collection_of(node, self.value)

    def _formula(self, node: ast.expr) -> values.Formula:
        operands = sorted(_operands(node), key=lambda each: each.col_offset)
        starts = [node.col_offset, *(each.end_col_offset for each in operands)]
        ends = [*(each.col_offset for each in operands), node.end_col_offset]
        return values.Formula(
            tuple(map(self._text, starts, ends)), tuple(map(self.value, operands))
        )

    def _text(self, start: int | None, end: int | None) -> str:
        return self.source[start:end].decode()


def _named(name: str, arguments: tuple[Type, ...]) -> Type:
    if name == "_Private":
        return types.PrivateClass(arguments)
    if name == "NewType" and len(arguments) == 1:
        return types.NewType(arguments[0])
    if not arguments and (variable := _VARIABLE.fullmatch(name)):
        return Variable(int(variable[2]), variable[1] == "T", variable[3])
    return types.Named(name, arguments)


def _dotted_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (parent := _dotted_name(node.value)):
        return f"{parent}.{node.attr}"
    return None


def _joined(node: ast.expr, operator: type[ast.boolop]) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, operator):
        return node.values
    return [node]


def _subscripts(index: ast.expr) -> list[ast.expr]:
    return index.elts if isinstance(index, ast.Tuple) and index.elts else [index]


def _union_operands(node: ast.expr) -> list[ast.expr]:
    """Without recursion, since a union may have hundreds."""
    operands = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        operands.append(node.right)
        node = node.left
    return [node, *reversed(operands)]


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
        else:  # a keyword argument, or a comprehension's clause
            yield from _operands(child)
