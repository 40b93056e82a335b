"""Computing a value from the source alone.

Nothing here reads a run-time value, so nothing that came from the environment can be stored.
"""

from __future__ import annotations

import ast
import enum
import hashlib
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .catalogue import Catalogue
from .objects import class_dict, is_a, is_class, is_function
from .source import Definition, Origin, Scope, dotted_parts, parse

LONGEST_TEXT = 160
_VERSION_NAME = re.compile(
    r"((package|lib|library|full|short|git|release)_)?(version|revision)"
    r"(_(info|tuple|string|str|short|major|minor|micro|patch))?|commit_id",
    re.IGNORECASE,
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
_ORDERLESS: tuple[Any, ...] = (frozenset, set, sorted, len, min, max)
_ORDERED: tuple[Any, ...] = (abs, bool, bytes, chr, dict, float, int, list, ord, range, str, tuple)
_BUILTINS = {f"builtins.{each.__name__}": each for each in (*_ORDERLESS, *_ORDERED)}
_METHODS = frozenset("copy encode format get join lower replace split strip union upper".split())
_LARGEST_OPERAND = 100_000


class NotConstantError(Exception):
    pass


class Symbol(NamedTuple):
    """A class, function or enum member, known by name."""

    name: str

    def __repr__(self) -> str:
        raise NotConstantError  # its real text is not ours to compute


class Constants:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.source = catalogue, catalogue.source
        self._known: dict[int, Any] = {}

    def of(self, origin: Origin) -> Any:
        """The value that a name is proved to have; raises NotConstantError otherwise."""
        definition = origin.definition
        if not origin.certain:
            raise NotConstantError
        if definition is None or definition.binding["kind"] in ("def", "class"):
            return self._definition(origin)
        if origin.rest or is_version(definition) or "expression" not in definition.binding:
            raise NotConstantError
        binding = definition.binding
        if id(binding) not in self._known:
            self._known[id(binding)] = NotConstantError  # stays if it fails, and ends a cycle
            tree = parse(binding["expression"])
            self._known[id(binding)] = self.evaluate(tree, definition.scope, binding["line"])
        if self._known[id(binding)] is NotConstantError:
            raise NotConstantError
        return self._known[id(binding)]

    def _definition(self, origin: Origin) -> Any:
        path = self.catalogue.path_of(origin)
        value = origin._replace(rest=()).runtime()
        if not origin.rest:
            if path and (is_class(value) or is_function(value)):
                return Symbol(path)
            if origin.dotted.startswith("builtins.") and callable(value):
                return Symbol(origin.dotted.removeprefix("builtins."))
        elif is_a(value, enum.EnumMeta):
            if (
                path
                and len(origin.rest) == 1
                and origin.rest[0] in class_dict(value)["_member_map_"]
            ):
                return Symbol(f"{path}.{origin.rest[0]}")
        elif origin.definition and origin.rest[0] in origin.definition.binding.get("names", ()):
            inner = self.source.resolve(origin.definition.body, origin.rest)
            if "decorators" not in origin.definition.binding:  # a dataclass's may be a field
                return self.of(inner)
        raise NotConstantError

    def evaluate(
        self, node: ast.expr, scope: Scope, line: int = 0, given: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return _Evaluation(self, scope, line, given or {}).value(node)
        except (
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            RecursionError,
        ):
            raise NotConstantError from None


class _Evaluation(NamedTuple):
    constants: Constants
    scope: Scope
    line: int
    given: Mapping[str, Any]

    def origin(self, parts: list[str]) -> Origin:
        return self.constants.source.resolve(self.scope, parts, before=self.line)

    def value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if parts := dotted_parts(node):
            if parts[0] in self.given:
                return self.given[".".join(parts)]
            return self.constants.of(self.origin(parts))
        match node:
            case ast.Tuple(elts):
                return tuple(self.items(elts))
            case ast.List(elts):
                return self.items(elts)
            case ast.Set(elts):
                return set(self.items(elts))
            case ast.Dict(keys, values):
                merged: dict[Any, Any] = {}
                for key, value in zip(keys, map(self.value, values), strict=True):
                    merged.update(value if key is None else {self.value(key): value})
                return merged
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self.plain(operand))
            case ast.BinOp(left, op, right):
                return _arithmetic(op, self.plain(left), self.plain(right))
            case ast.Subscript(container, index):
                return self.plain(container)[self.value(index)]
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.value(part) for part in (lower, upper, step)))
            case ast.JoinedStr(pieces):
                return "".join(map(self.value, pieces))
            case ast.FormattedValue(inner, conversion, spec):
                convert: Any = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(conversion)
                value = self.ordered(inner)
                return format(
                    convert(value) if convert else value, self.value(spec) if spec else ""
                )
            case ast.Call():
                return self.call(node)
        raise NotConstantError

    def plain(self, node: ast.expr) -> Any:
        if isinstance(value := self.value(node), Symbol):
            raise NotConstantError
        return value

    def ordered(self, node: ast.expr) -> Any:
        if isinstance(value := self.plain(node), (set, frozenset)):
            raise NotConstantError  # the result would depend on the order of a set
        return value

    def items(self, nodes: list[ast.expr]) -> list[Any]:
        found: list[Any] = []
        for node in nodes:
            found += (
                self.ordered(node.value) if isinstance(node, ast.Starred) else [self.value(node)]
            )
        return found

    def call(self, node: ast.Call) -> Any:
        parts = dotted_parts(node.func)
        name = self.origin(parts).dotted if parts else ""
        if name in ("typing.cast", "typing_extensions.cast"):
            return self.value(node.args[1])
        if name in _BUILTINS:
            function = _BUILTINS[name]
        elif isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
            function = getattr(self.plain(node.func.value), node.func.attr)
        else:
            raise NotConstantError
        read = (
            self.plain if function in _ORDERLESS or function.__name__ == "union" else self.ordered
        )
        if any(each.arg is None for each in node.keywords):
            raise NotConstantError
        arguments = [read(each) for each in node.args]
        if function in (range, bytes) and any(_is_large(each) for each in arguments):
            raise NotConstantError
        return function(
            *arguments, **{each.arg or "": self.plain(each.value) for each in node.keywords}
        )


def _is_large(value: object) -> bool:
    return isinstance(value, int) and abs(value) > _LARGEST_OPERAND


def _arithmetic(op: ast.operator, left: Any, right: Any) -> Any:
    if isinstance(op, (ast.Pow, ast.LShift)) and _is_large(right):
        raise NotConstantError
    if isinstance(op, ast.Mult) and hasattr(left, "__len__") and _is_large(right):
        raise NotConstantError
    return _OPERATORS[type(op)](left, right)


def is_version(definition: Definition) -> bool:
    """Whether it changes with every release, and so is stored by presence only."""
    name = definition.binding["name"]
    if "owner" in definition.binding:
        return False
    module = definition.module.name.rpartition(".")[2].strip("_")
    if module in ("version", "about") and name.lower() in (
        "major",
        "minor",
        "micro",
        "patch",
        "release",
    ):
        return True
    return (name.startswith("__") and name.endswith("__")) or bool(
        _VERSION_NAME.fullmatch(name.strip("_"))
    )


def spell(value: Any) -> str:
    """Like `repr`, but the same on every Python and under every hash seed."""
    if isinstance(value, Symbol):
        return value.name
    if isinstance(value, str):
        return repr(value) if value.isascii() else _spell_unicode(value)
    if isinstance(value, (set, frozenset)):
        items = "{" + ", ".join(sorted(map(spell, value))) + "}" if value else ""
        return f"frozenset({items})" if isinstance(value, frozenset) else items or "set()"
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{spell(k)}: {spell(v)}" for k, v in value.items())) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(spell, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(spell, value)) + ("," if len(value) == 1 else "") + ")"
    if isinstance(value, float) and value - value != 0:
        return f"float('{value}')"
    if isinstance(value, int) and value.bit_length() > 4096:
        return hex(value)
    return "..." if value is ... else repr(value)


def _spell_unicode(value: str) -> str:
    # Which characters `repr` escapes depends on the interpreter's Unicode tables.
    category = unicodedata.ucd_3_2_0.category
    return "'{}'".format(
        "".join(
            char
            if not char.isascii() and category(char)[0] not in "CZ"
            else ascii(char + '"')[1:-2]
            for char in value
        )
    )


def shorten(text: str) -> str:
    """Keep a line reviewable; the digest still changes with any part of the text."""
    if len(text) <= LONGEST_TEXT:
        return text
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text[: LONGEST_TEXT - 60]}... #{digest}"
