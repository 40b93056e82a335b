"""The fields of a dataclass, a named tuple or the like, as the source declares them."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.types import Type
from ...model.values import UNKNOWN, Value
from ...source.evaluation import NotConstantError
from ...source.facts import Binding, expression_of, is_temporary
from ...source.scopes import AnyDefinition, ClassDefinition, Definition
from ...source.statements import Assignment, Declaration
from ...source.syntax import called_name, keywords_of, parse_optional
from ..expressions.annotations import type_of_node, type_of_text
from ..expressions.constants import evaluate
from ..expressions.values import value_of_node
from ..forms import model_settings
from ..members.described import Described
from ..members.parameters import shared_parameter
from ..objects import attempt, by_identity, class_dict, files_of_class, mro
from ..package import Package
from .bases import Creation, creation_of

_FIELD_MAKERS = ("field", "Field", "ib", "attrib", "attr")

_ALIAS_KEYWORDS = ("alias", "validation_alias")


class WrittenField(NamedTuple):
    annotation: ast.expr | None
    value: ast.expr | None  # its default, or a call such as `field(default=1)`
    definition: AnyDefinition
    annotation_text: str | None = None  # if it stands in a class's body


def written_fields(package: Package, classes: Sequence[type]) -> dict[str, WrittenField]:
    """The fields of a class and its bases, which are given nearest first."""
    fields: dict[str, WrittenField] = {}
    for cls in reversed(classes):
        fields.update(_own_fields(package, cls))
    return fields


@by_identity
def _own_fields(package: Package, cls: type) -> dict[str, WrittenField]:
    if definition := package.statements.find(cls):
        return _in_body(definition)
    if package.owns(cls) and (creation := creation_of(package, cls)):
        return _in_call(creation) | _named_tuple_defaults(cls, creation)
    return {}


def _default_of(field: WrittenField) -> ast.expr | None:
    """The expression that gives the field's default, if the source shows one."""
    node = field.value or _field_call_in(field.annotation)
    if isinstance(node, ast.Call) and _is_field_call(node):
        node = _default_in(node)
    if isinstance(node, ast.Call) and node.args and called_name(node) == "Factory":
        return _result_of(node.args[0])
    return node


def _field_call_in(annotation: ast.expr | None) -> ast.expr | None:
    """As in `Annotated[int, Field(default=1)]`."""
    last = None
    if annotation is not None:
        for node in ast.walk(annotation):
            if isinstance(node, ast.Call) and _is_field_call(node):
                last = node
    return last


def _default_in(call: ast.Call) -> ast.expr | None:
    options = keywords_of(call)
    if factory := options.get("default_factory") or options.get("factory"):
        return _result_of(factory)
    return options.get("default") or next(iter(call.args), None)


def _result_of(factory: ast.expr) -> ast.expr:
    return factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])


def _is_field_call(node: ast.expr | None) -> bool:
    return called_name(node).lstrip("_") in _FIELD_MAKERS


def _in_body(cls: ClassDefinition) -> dict[str, WrittenField]:
    fields = {}
    for name, bindings in cls.binding.names.items():
        binding = _first_variable(bindings)
        if binding is None:
            continue
        value = expression_of(binding)
        if binding.annotation or _is_field_call(value):
            annotation = parse_optional(binding.annotation)
            definition = Definition(cls.file, binding)
            fields[name] = WrittenField(annotation, value, definition, binding.annotation)
    return fields


def _first_variable(bindings: list[Binding]) -> Assignment | Declaration | None:
    for binding in bindings:
        if isinstance(binding, (Assignment, Declaration)) and not is_temporary(binding):
            return binding
    return None


def _in_call(creation: Creation) -> dict[str, WrittenField]:
    definition = creation.definition
    fields = {}
    for name, annotation, default in _rows(creation.call):
        if isinstance(name, ast.Constant) and isinstance(name.value, str):
            fields[name.value] = WrittenField(annotation, default, definition)
    return fields


def _rows(call: ast.Call) -> Iterator[tuple[ast.expr | None, ast.expr, ast.expr | None]]:
    """Each name, annotation and default of fields given as `{"x": int}` or `[("x", int, 0)]`."""
    match call.args:
        case [_, ast.Dict(keys, values), *_]:
            for key, value in zip(keys, values, strict=True):
                yield key, value, None
        case [_, ast.List(elements) | ast.Tuple(elements), *_]:
            for element in elements:
                match element:
                    case ast.Tuple([name, annotation, *rest]):
                        yield name, annotation, next(iter(rest), None)


def _named_tuple_defaults(cls: type, creation: Creation) -> dict[str, WrittenField]:
    """As in `namedtuple("Row", "x y", defaults=[0])`."""
    defaults = keywords_of(creation.call).get("defaults")
    if not isinstance(defaults, (ast.List, ast.Tuple)):
        return {}
    definition = creation.definition
    names = class_dict(cls).get("_fields", ())
    fields = {}
    for name, default in zip(reversed(names), reversed(defaults.elts), strict=False):
        fields[name] = WrittenField(None, default, definition)
    return fields


def field_parameter(package: Package, bare: Parameter, field: WrittenField | None) -> Parameter:
    """With the field's type, and its default if the parameter has one."""
    default = bare.default and _field_default(package, field)
    return shared_parameter(bare.name, bare.kind, default, _field_type(package, field))


def _field_type(package: Package, field: WrittenField | None) -> Type | None:
    if field is None or field.annotation is None:
        return None
    if field.annotation_text:  # many have the same, and then share one type
        return type_of_text(package, field.annotation_text, field.definition.scope)
    return type_of_node(package, field.annotation, field.definition.scope)


def _field_default(package: Package, field: WrittenField | None) -> Value:
    if field is None or (node := _default_of(field)) is None:
        return UNKNOWN
    return value_of_node(package, node, field.definition.scope, field.definition.binding.line)


def described_field(package: Package, bare: Attribute, field: WrittenField | None) -> Described:
    """With the field's type."""
    attribute = dataclasses.replace(bare, annotation=_field_type(package, field))
    return Described(attribute, None, field.definition if field else None)


def constructor_taking(parameters: list[Parameter], name: str) -> Function:
    receiver = "cls" if name == "__new__" else "self"
    if any(each.name == receiver for each in parameters):
        receiver = "_" + receiver
    return Function(name, Signature((Parameter(receiver), *parameters)))


def is_proved_alias(
    package: Package, cls: type, name: str, field: WrittenField | None, alias: str
) -> bool:
    """Whether the source proves a field's alias. Any other may have come from the environment."""
    if alias in (name, name.lstrip("_")):
        return True
    if field and (nodes := list(_written_aliases(field))):
        if alias in _constants_among(package, nodes, field):
            return True
    elif package.loader.secrets.has_literal(alias, files_of_class(cls)):  # given in some other way
        return True
    return alias in _generated_aliases(cls, name) and not package.loader.secrets.gave(alias)


def _constants_among(package: Package, nodes: list[ast.expr], field: WrittenField) -> list[object]:
    values = []
    for node in nodes:
        with contextlib.suppress(NotConstantError):
            line = field.definition.binding.line
            values.append(evaluate(package, node, field.definition.scope, line))
    return values


def _written_aliases(field: WrittenField) -> Iterator[ast.expr]:
    for tree in filter(None, (field.value, field.annotation)):
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg in _ALIAS_KEYWORDS:
                yield node.value
            elif isinstance(node, ast.Call) and called_name(node) == "AliasChoices":
                yield from node.args


def _generated_aliases(cls: type, name: str) -> list[object]:
    """What the alias generators of a model and its bases make of a field's name."""
    aliases: list[object] = []
    for base in mro(cls):
        generator = model_settings(base).get("alias_generator")
        parts = [attempt(generator, "alias"), attempt(generator, "validation_alias")]
        for function in filter(callable, (generator, *parts)):
            with contextlib.suppress(Exception):
                alias = function(name)
                aliases += attempt(alias, "choices", [alias])
    return aliases
