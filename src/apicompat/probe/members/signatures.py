"""What the source says of a function's signature."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable
from typing import Any

from ...model.api import Parameter, Signature
from ...model.types import Named, PrivateClass
from ...model.values import UNKNOWN, Value
from ...source.definitions import typed_bases
from ...source.evaluation import NotConstantError
from ...source.facts import annotation_of, call_of
from ...source.lineage import lineage
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    FunctionDefinition,
    body_of,
    defines_class,
)
from ...source.statements import WrittenParameter
from ...source.syntax import parse
from ..describe.live_signatures import code_signature, defaults_of
from ..expressions.annotations import (
    is_required_key,
    qualifiers_of,
    type_of_text,
    types_of_function,
    unpacked,
)
from ..expressions.constants import evaluate, stored_value
from ..expressions.values import KEYWORDS, value_of_node, value_of_text
from ..package import Package
from .parameters import (
    by_convention,
    filled,
    shared_parameter,
    with_defaults,
    with_keywords,
    with_parameters,
)

_SCALARS = (str, bytes, int, float, bool, type(None))


def written_signature(package: Package, definition: FunctionDefinition) -> Signature:
    """As the `def` alone has it."""
    function = definition.binding
    if function.returns is None and (plain := _plain_signature(function.parameters)):
        return plain
    scope = definition.scope
    types, type_parameters = types_of_function(package, function, scope)
    parameters = []
    for name, kind, annotation, default in function.parameters:
        value = None
        if default is not None:
            value = value_of_text(package, default, scope, function.line)
        parameters.append(shared_parameter(name, kind, value, types.get(annotation)))
    return Signature(by_convention(parameters), types.get(function.returns), type_parameters)


def function_signature(
    package: Package, function: Any, definition: FunctionDefinition, made_by: AnyDefinition | None
) -> Signature:
    """The live function's parameters, with all that the source adds to them."""
    signature = filled(code_signature(function), written_signature(package, definition))
    if keys := _unpacked_keys(package, definition):
        signature = with_keywords(_without_their_class(signature), keys)
    if made_by is not None:
        signature = _with_factory_defaults(package, signature, function, made_by)
    return signature


def given_keywords(
    package: Package, names: Iterable[str], made_by: AnyDefinition | None
) -> dict[str, Value]:
    """The values of a partial's keywords, as far as the statement that made it shows them."""
    keywords: dict[str, Value] = dict.fromkeys(names, UNKNOWN)
    if made_by is None or (call := call_of(made_by.binding)) is None:
        return keywords
    for keyword in call.keywords:
        if keyword.arg is not None and keyword.arg in keywords:
            line = made_by.binding.line
            keywords[keyword.arg] = value_of_node(package, keyword.value, made_by.scope, line)
    return keywords


def _without_their_class(signature: Signature) -> Signature:
    """The keys become parameters: a golden of their TypedDict would tell each change twice."""
    *named, rest = signature.parameters
    rest = dataclasses.replace(rest, annotation=Named("Unpack", (PrivateClass(),)))
    return with_parameters(signature, [*named, rest])


def _unpacked_keys(package: Package, definition: FunctionDefinition) -> list[Parameter]:
    """`**options: Unpack[_Options]` names keywords that no golden of a class would show."""
    parameters = definition.binding.parameters
    if not parameters or parameters[-1].kind != "var_keyword" or not parameters[-1].annotation:
        return []
    scope = definition.scope
    origin = unpacked(package.source, parse(parameters[-1].annotation), scope)
    if origin is None or package.catalogue.path_of_origin(origin):
        return []
    return _keys(package, origin.definition) if defines_class(origin.definition) else []


def _keys(package: Package, typed_dict: ClassDefinition) -> list[Parameter]:
    """From its source, since it may exist for type checkers only. The inherited come first."""
    classes = lineage(typed_dict, lambda cls: reversed(typed_bases(package.source, cls)))
    keys = {}
    for cls in filter(None, reversed(classes)):
        for name, bindings in cls.binding.names.items():
            if annotation := annotation_of(bindings[0]):
                key_type = type_of_text(package, annotation, body_of(cls))
                default = None if _is_required(package, annotation, cls) else UNKNOWN
                keys[name] = Parameter(name, "keyword_only", default, key_type)
    return list(keys.values())


def _is_required(package: Package, annotation: str, typed_dict: ClassDefinition) -> bool:
    qualifiers = qualifiers_of(package.source, parse(annotation), body_of(typed_dict))
    is_total = typed_dict.binding.keywords.get("total") != "False"
    return is_required_key(qualifiers, is_total)


def _with_factory_defaults(
    package: Package, signature: Signature, function: Any, made_by: AnyDefinition
) -> Signature:
    """A default that a factory took from one of its constant arguments."""
    arguments = _constant_arguments(package, made_by)
    unknown = {each.name for each in signature.parameters if each.default == UNKNOWN}
    defaults = {}
    for name, value in defaults_of(function).items():
        for argument in arguments:
            if name in unknown and type(argument) is type(value) and argument == value:
                defaults[name] = stored_value(argument)
    return with_defaults(signature, defaults)


def _constant_arguments(package: Package, made_by: AnyDefinition) -> list[object]:
    """Empty unless all are constant, since any other might be where a default came from."""
    call = call_of(made_by.binding)
    if call is None:
        return []
    nodes = call.args + [keyword.value for keyword in call.keywords]
    try:
        arguments = [evaluate(package, node, made_by.scope) for node in nodes]
    except NotConstantError:
        return []
    return [each for each in arguments if type(each) in _SCALARS]


@functools.cache
def _plain_signature(written: tuple[WrittenParameter, ...]) -> Signature | None:
    """For parameters that name nothing, and so mean the same in every function that has them."""
    parameters = []
    for name, kind, annotation, default in written:
        if annotation is not None or (default is not None and default not in KEYWORDS):
            return None
        parameters.append(shared_parameter(name, kind, KEYWORDS.get(default or ""), None))
    return Signature(by_convention(parameters))
