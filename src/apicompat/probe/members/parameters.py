"""Parameter lists, and what wrappers and partial application make of them."""

from __future__ import annotations

import functools
import typing
from collections.abc import Iterable, Mapping

from ...model.api import Parameter, ParameterKind, Signature, call_pattern, in_order
from ...model.values import UNKNOWN, Value

KINDS: tuple[ParameterKind, ...] = typing.get_args(ParameterKind)  # in a signature's order

# Most parameters are like many others, and one that is shared is built and sent once.
shared_parameter = functools.cache(Parameter)


def with_parameters(signature: Signature, parameters: Iterable[Parameter]) -> Signature:
    return Signature(
        tuple(parameters), signature.returns, signature.type_parameters, signature.deprecated
    )


def with_kind(parameter: Parameter, kind: ParameterKind) -> Parameter:
    return shared_parameter(parameter.name, kind, parameter.default, parameter.annotation)


def with_defaults(signature: Signature, defaults: Mapping[str, Value]) -> Signature:
    parameters = []
    for each in signature.parameters:
        default = defaults.get(each.name, each.default)
        parameters.append(shared_parameter(each.name, each.kind, default, each.annotation))
    return with_parameters(signature, parameters)


def by_convention(parameters: list[Parameter]) -> tuple[Parameter, ...]:
    """`__x` is the older spelling of a positional-only parameter."""
    count = 0
    for number, each in enumerate(parameters, 1):
        if each.name[:2] == "__" and each.kind == "positional" and not each.name.endswith("__"):
            count = number
    leading = [with_kind(each, "positional_only") for each in parameters[:count]]
    return (*leading, *parameters[count:])


def filled(real: Signature, written: Signature | None) -> Signature:
    """The real parameters, with the defaults and types that the source gives those names."""
    if written is None:
        return real
    if call_pattern(real.parameters) == call_pattern(written.parameters):
        return written
    by_name = {each.name: each for each in written.parameters}
    parameters = []
    for each in real.parameters:
        unmangled = "__" + each.name.partition("__")[2]  # in a class, `__x` is `_Class__x`
        twin = by_name.get(each.name) or by_name.get(unmangled)
        parameters.append(_filled_parameter(each, twin))
    return with_parameters(written, by_convention(parameters))


def _filled_parameter(real: Parameter, written: Parameter | None) -> Parameter:
    if written is None:
        return real
    default = None
    if real.default is not None:
        default = written.default or UNKNOWN
    return shared_parameter(written.name, real.kind, default, written.annotation)


def with_types_of(stub: Signature, real: Signature) -> Signature:
    """The real parameters, with a stub's annotations."""
    annotations = {each.name: each.annotation for each in stub.parameters}
    parameters = []
    for each in real.parameters:
        annotation = annotations.get(each.name, each.annotation)
        parameters.append(shared_parameter(each.name, each.kind, each.default, annotation))
    return with_parameters(stub, parameters)


def is_open_ended(signature: Signature | None) -> bool:
    """Whether it takes any arguments at all, or may do."""
    if signature is None:
        return True
    kinds = {each.kind for each in signature.parameters}
    return kinds >= {"var_positional", "var_keyword"}


def passes_through(outer: Signature | None, inner: Signature | None) -> bool:
    """`(*args, **kwargs)`, perhaps after the wrapped function's own first parameters."""
    if outer is None:
        return True
    leading = [each.name for each in outer.parameters if each.is_positional]
    wrapped = [each.name for each in (inner or Signature()).parameters]
    return is_open_ended(outer) and leading == wrapped[: len(leading)]


def with_keywords(signature: Signature, others: Iterable[Parameter]) -> Signature:
    """With those of the others that are public, keyword-only and new."""
    parameters = list(signature.parameters)
    known = {each.name for each in parameters}
    for each in others:
        if each.kind == "keyword_only" and not each.name.startswith("_") and each.name not in known:
            parameters.append(each)
    return with_parameters(signature, in_order(parameters))


def with_args(signature: Signature) -> Signature:
    if any(each.kind == "var_positional" for each in signature.parameters):
        return signature
    args = Parameter("args", "var_positional")
    return with_parameters(signature, in_order([*signature.parameters, args]))


def forwarded_in(met: Signature, written: Signature) -> tuple[Parameter, ...]:
    """What stands in place of the starred parameters. No type checker sees its types."""
    named = {each.name for each in written.parameters if not each.is_variadic}
    others = [each for each in met.parameters if each.is_variadic or each.name not in named]
    return tuple(shared_parameter(each.name, each.kind, each.default, None) for each in others)


def without_first(signature: Signature) -> Signature:
    return without_positional(signature, 0, 1)


def without_positional(signature: Signature, start: int, count: int) -> Signature:
    """What is left to pass once some positional arguments are given."""
    parameters = []
    for index, each in enumerate(signature.parameters):
        if not (each.is_positional and start <= index < start + count):
            parameters.append(each)
    return with_parameters(signature, parameters)


def with_keywords_given(signature: Signature, keywords: Mapping[str, Value]) -> Signature:
    """What is given by keyword becomes a default, and nothing after it can go by position."""
    defaults = {}
    parameters = []
    is_past_keyword = False
    for each in signature.parameters:
        if each.name in keywords and each.is_keyword:
            defaults[each.name] = keywords[each.name]
            is_past_keyword |= each.kind == "positional"
        if not is_past_keyword or each.kind == "var_keyword":
            parameters.append(each)
        elif each.kind != "var_positional":
            parameters.append(with_kind(each, "keyword_only"))
    return with_defaults(with_parameters(signature, parameters), defaults)


def dispatching(signature: Signature, count: int) -> Signature:
    """`singledispatch` takes the argument that it dispatches on by position only."""
    parameters = list(signature.parameters)
    for index, each in enumerate(parameters[:count]):
        if each.kind == "positional":
            parameters[index] = with_kind(each, "positional_only")
    return with_parameters(signature, parameters)
