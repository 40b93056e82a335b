"""A function's signature: what the live object gives, and what the source adds."""

from __future__ import annotations

import ast
import dataclasses
import functools
import inspect
import re
from collections.abc import Iterable
from typing import Any

from ...model.api import Parameter, ParameterKind, Signature
from ...model.types import Named, PrivateClass
from ...model.values import UNKNOWN, Reference, Value, verbatim
from ...source.definitions import typed_bases
from ...source.evaluation import NotConstantError
from ...source.extraction import extract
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
from ...source.syntax import dotted_parts, parse
from ..expressions.annotations import (
    is_required_key,
    qualifiers_of,
    type_of_text,
    types_of_function,
    unpacked,
)
from ..expressions.constants import evaluate, stored_value, value_of
from ..expressions.values import KEYWORDS, value_of_node, value_of_text
from ..objects import attempt, class_attribute, instance_dict, module_of
from ..package import Package
from .parameters import (
    KINDS,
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
    if origin is None or package.path_of_origin(origin):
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
    for name, value in _defaults_of(function).items():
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


_MODULE_PARAMETER = re.compile(r"^\(\$module(, /)?(, )?")
_VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


def _defaults_of(function: Any) -> dict[str, Any]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    return defaults | (function.__kwdefaults__ or {})


def parameters_of(function: Any) -> tuple[Parameter, ...]:
    return code_signature(function).parameters


def code_signature(function: Any) -> Signature:
    """From the code object: unlike `inspect.signature`, it evaluates no annotation."""
    code = function.__code__
    variadic = code.co_flags & _VARIADIC
    count = code.co_argcount + code.co_kwonlyargcount + variadic.bit_count()
    optional: tuple[str, ...] = ()
    if function.__defaults__ or function.__kwdefaults__:
        optional = tuple(_defaults_of(function))
    counts = code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount
    return _signature(code.co_varnames[:count], counts, variadic, optional)


@functools.cache
def _signature(
    names: tuple[str, ...], counts: tuple[int, int, int], variadic: int, optional: tuple[str, ...]
) -> Signature:
    """A code object names its positional parameters, its keyword-only ones, then the starred."""
    positional_only, positional, keyword_only = counts
    defaults = dict.fromkeys(optional, UNKNOWN)

    def of_kind(kind: ParameterKind, *some: str) -> list[Parameter]:
        return [shared_parameter(name, kind, defaults.get(name), None) for name in some]

    starred = iter(names[positional + keyword_only :])  # Cython's may leave them out
    parameters = of_kind("positional_only", *names[:positional_only])
    parameters += of_kind("positional", *names[positional_only:positional])
    if variadic & inspect.CO_VARARGS:
        parameters += of_kind("var_positional", next(starred, "args"))
    parameters += of_kind("keyword_only", *names[positional : positional + keyword_only])
    if variadic & inspect.CO_VARKEYWORDS:
        parameters += of_kind("var_keyword", next(starred, "kwargs"))
    return Signature(tuple(parameters))


def declared_signature(value: object) -> Signature | None:
    """From an object's `__signature__`."""
    stated: Any = instance_dict(value).get("__signature__")
    if class_attribute(type(value), "__signature__") is not None:
        stated = attempt(value, "__signature__")
    if module_of(type(stated)) != "inspect":
        return None
    parameters = []
    for each in stated.parameters.values():
        default = None if each.default is each.empty else UNKNOWN
        parameters.append(Parameter(each.name, KINDS[each.kind], default))
    return Signature(tuple(parameters))


def text_signature(text: object) -> Signature | None:
    """From the `__text_signature__` of compiled code, such as `($self, /, size=-1)`."""
    if type(text) is not str:
        return None
    text = _MODULE_PARAMETER.sub("(", text).replace("$", "").replace("<unrepresentable>", "...")
    try:
        (function,) = extract(f"def f{text}: pass").functions.values()
    except (SyntaxError, ValueError):
        return None
    parameters = []
    for each in function.parameters:
        parameters.append(Parameter(each.name, each.kind, _as_written(each.default)))
    return Signature(tuple(parameters))


def _as_written(default: str | None) -> Value | None:
    """There is no source in which to look its names up."""
    if default is None:
        return None
    node = parse(default)
    if dotted_parts(node):
        return Reference(default)
    try:
        value = value_of(ast.literal_eval(node))
    except (ValueError, TypeError):
        return verbatim(default)
    return value if str(value) == default else verbatim(default)
