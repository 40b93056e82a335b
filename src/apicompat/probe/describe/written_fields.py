"""The fields of a dataclass, a named tuple or the like, as the source declares them."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...source.facts import Binding, expression_of, is_temporary
from ...source.scopes import AnyDefinition, ClassDefinition, Definition, Scope, body_of
from ...source.statements import Assignment, Declaration
from ...source.syntax import called_name, keywords_of, parse_optional
from ..runtime.catalogue import Catalogue
from ..runtime.class_sources import ClassSources, Creation
from ..runtime.objects import class_dict, per_class
from ..runtime.statements import ClassStatements

_FIELD_MAKERS = ("field", "Field", "ib", "attrib", "attr")


class WrittenField(NamedTuple):
    scope: Scope
    annotation: ast.expr | None
    value: ast.expr | None  # its default, or a call such as `field(default=1)`
    definition: AnyDefinition


class WrittenFields:
    def __init__(
        self, catalogue: Catalogue, statements: ClassStatements, class_sources: ClassSources
    ) -> None:
        self._catalogue = catalogue
        self._statements = statements
        self._class_sources = class_sources

    def of(self, classes: Sequence[type]) -> dict[str, WrittenField]:
        """The fields of a class and its bases, which are given nearest first."""
        fields: dict[str, WrittenField] = {}
        for cls in reversed(classes):
            fields.update(self._own(cls))
        return fields

    @per_class
    def _own(self, cls: type) -> dict[str, WrittenField]:
        if definition := self._statements.find(cls):
            return _in_body(definition)
        if self._catalogue.owns(cls) and (creation := self._class_sources.creation(cls)):
            return _in_call(creation) | _named_tuple_defaults(cls, creation)
        return {}


def default_of(field: WrittenField) -> ast.expr | None:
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
            fields[name] = WrittenField(body_of(cls), annotation, value, definition)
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
            fields[name.value] = WrittenField(definition.scope, annotation, default, definition)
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
        fields[name] = WrittenField(definition.scope, None, default, definition)
    return fields
