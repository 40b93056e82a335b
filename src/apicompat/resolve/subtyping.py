"""Whether one type fits where another is expected: yes, no, or None for "can't tell"."""

from __future__ import annotations

import ast
import functools
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from apicompat.model.api import Attribute
from apicompat.resolve import stdlib
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View

Answer = bool | None
_DEEPEST = 40
_PROMOTIONS = {"float": ("bool", "int"), "complex": ("bool", "int", "float")}
# How each type argument varies: + with the type, - against it, = not at all.
_VARIANCE = {
    name: signs
    for signs, names in {
        "+": "AsyncIterable AsyncIterator Awaitable Collection Container Iterable Iterator "
        "KeysView Reversible Sequence Set ValuesView frozenset type os.PathLike TypeGuard",
        "++": "ItemsView contextlib.AbstractAsyncContextManager contextlib.AbstractContextManager",
        "=+": "Mapping types.MappingProxyType",
        "+-": "AsyncGenerator",
        "+-+": "Coroutine Generator",
    }.items()
    for name in names.split()
}
_ITEMS_OF = {"str": "str", "bytes": "int", "bytearray": "int", "range": "int"}


class Type(NamedTuple):
    name: str  # a dotted name; "|" for a union, "[]" for a list of types, "Literal" for one value
    arguments: tuple[Type, ...] = ()


ANY, ELLIPSIS = Type("Any"), Type("...")


@functools.lru_cache(maxsize=65536)
def parse_type(text: str) -> Type:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _type(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Type(text)


def _type(node: ast.expr) -> Type:
    match node:
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([_type(left), _type(right)])
        case ast.Subscript(value, index):
            name = ast.unparse(value)
            items = index.elts if isinstance(index, ast.Tuple) and index.elts else [index]
            if name == "Literal":
                return _union(Type(name, (Type(ast.unparse(each)),)) for each in items)
            return Type(name, tuple(map(_type, items)))
        case ast.List(elts):
            return Type("[]", tuple(map(_type, elts)))
    return Type(ast.unparse(node))


def _union(types: Iterable[Type]) -> Type:
    parts = tuple(
        part for each in types for part in (each.arguments if each.name == "|" else (each,))
    )
    return parts[0] if len(parts) == 1 else Type("|", parts)


def bounds_of(declarations: Iterable[str]) -> dict[str, Type]:
    """What each type variable stands for at most."""
    found = {}
    for declaration in declarations:
        name, _, bound = declaration.partition(" = ")[0].partition(": ")
        if bound.startswith("("):
            found[name.lstrip("+-*")] = _union(parse_type(f"[{bound[1:-1]}]").arguments or (ANY,))
        else:
            found[name.lstrip("+-*")] = parse_type(bound) if bound else ANY
    return found


def _every(answers: Iterable[Answer]) -> Answer:
    found = set(answers)
    return False if False in found else None if None in found else True


def _some(answers: Iterable[Answer]) -> Answer:
    found = set(answers)
    return True if True in found else None if None in found else False


class Subtyping:
    def __init__(self, versions: Versions) -> None:
        self.versions, self.view = versions, versions.new
        self._answers: dict[tuple[Type, Type], Answer] = {}

    def old(self, text: str, variables: Mapping[str, Type]) -> Type:
        return self.translated(self._expanded(parse_type(text), self.versions.old, variables, ()))

    def new(self, text: str, variables: Mapping[str, Type]) -> Type:
        return self._expanded(parse_type(text), self.versions.new, variables, ())

    def translated(self, type_: Type) -> Type:
        return Type(
            self.versions.translate(type_.name), tuple(map(self.translated, type_.arguments))
        )

    def _expanded(
        self, type_: Type, view: View, variables: Mapping[str, Type], inside: tuple[str, ...]
    ) -> Type:
        """With public aliases replaced by their values, and type variables by their bounds."""
        name = type_.name
        if name == "Literal":
            return type_
        if name in inside or len(inside) > 5:
            return ANY
        if name == "AnyStr":
            return parse_type("bytes | str")
        if name in variables:
            return self._expanded(variables[name], view, variables, (*inside, name))
        if re.fullmatch(r"[TU]\d+(\.args|\.kwargs)?", name):
            return ANY
        arguments = tuple(self._expanded(each, view, variables, inside) for each in type_.arguments)
        alias = _alias_value(view, name)
        if alias and not alias.startswith("NewType["):
            given = {f"U{index}": each for index, each in enumerate(arguments, 1)}
            return self._expanded(parse_type(alias), view, given, (*inside, name))
        return _union(arguments) if name == "|" else Type(name, arguments)

    def fits(self, found: Type, expected: Type, depth: int = 0) -> Answer:
        if found == expected or expected.name in ("Any", "object") or found.name == "Never":
            return True
        if depth > _DEEPEST:
            return None
        if (found, expected) not in self._answers:
            self._answers[found, expected] = self._fits(found, expected, depth + 1)
        return self._answers[found, expected]

    def _fits(self, found: Type, expected: Type, depth: int) -> Answer:
        if found.name == "|":
            return _every(self.fits(each, expected, depth) for each in found.arguments)
        if found.name == "bool" and expected.name == "|":
            if {parse_type("Literal[True]"), parse_type("Literal[False]")} <= set(
                expected.arguments
            ):
                return True
        if expected.name == "|":
            return _some(self.fits(found, each, depth) for each in expected.arguments)
        if wider := self._widened(found):
            return expected.name != "Literal" and self.fits(wider, expected, depth)
        if found.name in ("Any", "object") or expected.name in ("Literal", "None", "Never"):
            return False
        if found.name == "None":
            return expected.name == "Hashable"
        if found.name in _PROMOTIONS.get(expected.name, ()):
            return True
        if expected.name == "Callable":
            return self._fits_callable(found, expected, depth)
        related = self._is_subclass(found.name, expected.name)
        if not related or not expected.arguments:
            return related
        return self._fits_arguments(found, expected, depth)

    def _widened(self, type_: Type) -> Type | None:
        """The class of a literal, or what a NewType or a private class is made from."""
        if type_.name == "Literal" and type_.arguments:
            text = type_.arguments[0].name
            try:
                return Type(type(ast.literal_eval(text)).__name__)
            except (SyntaxError, ValueError, TypeError):
                return Type(text.rpartition(".")[0])  # an enum's member
        if type_.name == "LiteralString":
            return Type("str")
        if type_.name in ("TypeGuard", "TypeIs"):
            return Type("bool")
        alias = _alias_value(self.view, type_.name)
        made_from = parse_type(alias) if alias else type_
        is_derived = made_from.name in ("NewType", "_Private") and made_from.arguments
        return made_from.arguments[0] if is_derived else None

    def _is_subclass(self, name: str, base: str) -> Answer:
        if name == base or _same_class_respelled(name, base):
            return True
        classes = self.view.api.classes
        if base in classes and classes[base].form == "protocol":
            if name in classes:
                offered = set(self.view.members(classes[name]))
            elif known := self.view.foreign(name):
                offered = set(known.members)
            else:
                return None
            return self.view.members(classes[base]).keys() <= offered
        is_known = [each in classes or stdlib.stdlib_class(each) for each in (name, base)]
        answer = self.view.is_subclass(name, base)
        return answer if answer or all(is_known) else None

    def _fits_arguments(self, found: Type, expected: Type, depth: int) -> Answer:
        given, wanted = found.arguments, expected.arguments
        if found.name == "tuple":
            is_open = given[-1:] in ((), (ELLIPSIS,))
            items = (
                [each for each in given if each not in (ELLIPSIS, Type("()"))] if given else [ANY]
            )
            if expected.name != "tuple" or wanted[-1] == ELLIPSIS:
                return _every(self.fits(each, wanted[0], depth) for each in items)
            if is_open or len(given) != len(wanted):
                return False
            return _every(self.fits(*pair, depth) for pair in zip(given, wanted, strict=True))
        if all(each in (ANY, ELLIPSIS) for each in wanted):
            return True
        if found.name in _ITEMS_OF:
            given = (Type(_ITEMS_OF[found.name]),)
        elif found.name == "Coroutine" and expected.name == "Awaitable":
            given = given[-1:]
        elif found.name != expected.name and not stdlib.stdlib_class(found.name):
            return None  # goldens don't hold the arguments that a class gives its bases
        signs = _VARIANCE.get(expected.name, "")
        if cls := self.view.api.classes.get(expected.name):
            signs = "".join(each[0] if each[0] in "+-" else "=" for each in cls.type_parameters)
        answers = []
        for index, want in enumerate(wanted):
            have, sign = (
                given[index] if index < len(given) else ANY,
                signs[index : index + 1] or "=",
            )
            if want != ANY:
                answers += [self.fits(have, want, depth)] if sign != "-" else []
                answers += [self.fits(want, have, depth)] if sign != "+" else []
        return _every(answers)

    def _fits_callable(self, found: Type, expected: Type, depth: int) -> Answer:
        takes, returns = expected.arguments if len(expected.arguments) == 2 else (ELLIPSIS, ANY)
        if found.name != "Callable":
            is_callable = self._is_subclass(found.name, "Callable")
            return is_callable and (True if (takes, returns) == (ELLIPSIS, ANY) else None)
        own_takes, own_returns = found.arguments if len(found.arguments) == 2 else (ELLIPSIS, ANY)
        accepts: Answer = None
        if takes in (ELLIPSIS, ANY, own_takes):
            accepts = True
        elif own_takes in (ELLIPSIS, ANY):
            accepts = False
        elif takes.name == own_takes.name == "[]":
            pairs = zip(takes.arguments, own_takes.arguments, strict=False)
            same_count = len(takes.arguments) == len(own_takes.arguments)
            accepts = same_count and _every(self.fits(*pair, depth) for pair in pairs)
        return _every([accepts, self.fits(own_returns, returns, depth)])


def _alias_value(view: View, name: str) -> str | None:
    target = view.resolve(name) if "." in name and name.count(".") < 100 else None
    thing = target.thing if target else None
    return thing.value if isinstance(thing, Attribute) and thing.kind == "type_alias" else None


def _same_class_respelled(one: str, other: str) -> bool:
    """A class that became public, or a foreign one imported from another of its modules."""
    first, second = one.split("."), other.split(".")
    if first[-1] != second[-1]:
        return False
    if len(first) > 1 and len(second) > 1:
        return first[0] == second[0] and (
            first[:-1] == second[: len(first) - 1] or second[:-1] == first[: len(second) - 1]
        )
    return stdlib.stdlib_class(first[-1]) is None
