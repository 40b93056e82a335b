"""What is in a list, a dict or a tuple, and in the library's own containers."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from apicompat.impact.inference.meanings import (
    Container,
    Meaning,
    Row,
    agreed,
    is_class,
    is_instance,
    mapping_of,
    row_of,
    sequence_of,
)
from apicompat.impact.inference.types import of_library_type
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Attribute

if TYPE_CHECKING:
    from apicompat.impact.inference.names import Names

_KEEP_THE_ELEMENTS = ("frozenset", "iter", "list", "reversed", "set", "sorted", "tuple")
_PICK_AN_ELEMENT = ("max", "min", "next")


def of_expression(names: Names, node: ast.expr) -> Meaning:
    match node:
        case ast.Subscript(holder, index, ast.Load()):
            return _subscripted(names, names.meaning(holder), index)
        case ast.List(elements) | ast.Set(elements):
            return sequence_of(names.either(elements))
        case ast.Tuple(elements) if ast.Starred not in map(type, elements):
            return row_of(map(names.meaning, elements))
        case ast.ListComp(element) | ast.SetComp(element) | ast.GeneratorExp(element):
            return sequence_of(names.meaning(element))
        case ast.Dict(keys, values) if None not in keys:
            return mapping_of(None, names.either(values))
        case ast.DictComp(key, value):
            return mapping_of(names.meaning(key), names.meaning(value))
    return None


def value_of(names: Names, meaning: Meaning) -> Meaning:
    """For one of the library's attributes, what it holds."""
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Attribute):
        return of_library_type(names.library, names.library.held(meaning))
    return meaning


def element_of(names: Names, source: Meaning) -> Meaning:
    """What a loop gives."""
    source = value_of(names, source)
    if is_instance(source):
        source = _result_of(names, source, "__iter__") or _result_of(names, source, "__aiter__")
    if is_instance(source):
        return _result_of(names, source, "__next__")
    if isinstance(source, Row):
        return agreed(source.places)
    if isinstance(source, Container):
        return source.element
    return None


def item_at(names: Names, source: Meaning, index: int) -> Meaning:
    """What unpacking gives at this position."""
    source = value_of(names, source)
    if not isinstance(source, Row):
        return element_of(names, source)
    if index < len(source.places):
        return source.places[index]
    return None


def _subscripted(names: Names, holder: Meaning, index: ast.expr) -> Meaning:
    if is_class(holder):
        return holder
    holder = value_of(names, holder)
    match holder, index:
        case Container(), ast.Slice():
            return holder
        case Container(item=item), _:
            return item
        case Row(), ast.Constant(int(position)):
            return item_at(names, holder, position)
    if is_instance(holder):
        return _result_of(names, holder, "__getitem__")
    return None


def _result_of(names: Names, instance: Meaning, name: str) -> Meaning:
    method = names.member(instance, name)
    if not isinstance(method, LibraryObject):
        return None
    return of_library_type(names.library, names.library.returned(method, "called"))


def of_method_call(container: Container, method: str) -> Meaning:
    if method in ("get", "pop", "popleft", "setdefault"):
        return container.item
    if method == "copy":
        return container
    if not container.is_mapping:
        return None
    if method == "keys":
        return sequence_of(container.element)
    if method == "values":
        return sequence_of(container.item)
    if method == "items":
        return sequence_of(Row((container.element, container.item)))
    return None


def of_builtin_call(names: Names, function: str, arguments: list[ast.expr]) -> Meaning:
    def element(argument: ast.expr) -> Meaning:
        return element_of(names, names.meaning(argument))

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
