"""A signature as the lines of a golden: TensorFlow's argspec, and a line for all that it lacks."""

from __future__ import annotations

import ast
import dataclasses
import functools
import re
import warnings
from typing import Any

from apicompat.golden.lines import read_lines, write_lines
from apicompat.model.api import Parameter, ParameterKind, Signature
from apicompat.model.parsing import parse_type, parse_value, split_declaration

_ARGSPEC = re.compile(
    r"\s*args\s*=\s*(?P<args>\[.*?\])\s*,"
    r"\s*varargs\s*=\s*(?P<varargs>[^\s,]+)\s*,"
    r"\s*keywords\s*=\s*(?P<keywords>[^\s,]+)\s*,"
    r"\s*defaults\s*=\s*(?P<defaults>None|\[.*\])\s*,?\s*",
    re.DOTALL,
)
_FORWARDED_LINES = {
    "positional_only": "forwarded_positional",
    "positional": "forwarded_arg",
    "var_positional": "forwarded_arg",
    "keyword_only": "forwarded",
    "var_keyword": "forwarded",
}
_PLAIN_STRINGS = re.compile(r"""\[('[^'"\\]*'(, '[^'"\\]*')*)?\]""")


def write_signature(signature: Signature, message: Any) -> None:
    message.argspec = _argspec(signature.parameters)
    for index, parameter in enumerate(signature.parameters):
        if parameter.kind == "keyword_only":
            message.kwonlyarg.append(_declaration(parameter))
        elif parameter.annotation is not None:
            message.annotation.append(f"{parameter.name}: {parameter.annotation}")
        if parameter.kind == "positional_only":
            message.positional_only = index + 1
    write_lines(signature, message)


def _argspec(parameters: tuple[Parameter, ...]) -> str:
    names = []
    defaults = []
    variadic = {}
    for parameter in parameters:
        if parameter.is_positional:
            names.append(parameter.name)
            if parameter.default is not None:
                defaults.append(str(parameter.default))
        else:
            variadic[parameter.kind] = parameter.name
    return (
        f"args={names}, varargs={variadic.get('var_positional')}, "
        f"keywords={variadic.get('var_keyword')}, defaults={f'{defaults}, ' if defaults else None}"
    )


def _declaration(parameter: Parameter) -> str:
    text = parameter.name
    if parameter.annotation is not None:
        text += f": {parameter.annotation}"
    if parameter.default is not None:
        text += f" = {parameter.default}"
    return text


def read_signature(message: Any) -> Signature:
    """Raises ValueError for lines that make no signature."""
    declared = tuple(message.kwonlyarg), tuple(message.annotation)
    others = read_lines(Signature, message)
    return _signature(message.argspec, message.positional_only, *declared, **others)


@functools.lru_cache(maxsize=4096)  # many are like others, and like those on the other side
def _signature(
    text: str,
    positional_only: int,
    keyword_only: tuple[str, ...],
    annotations: tuple[str, ...],
    **others: Any,
) -> Signature:
    argspec = _ARGSPEC.fullmatch(text)
    if argspec is None:
        raise ValueError("the argspec is not 'args=[...], varargs=..., keywords=..., defaults=...'")
    parameters = _positional(argspec["args"], argspec["defaults"], positional_only)
    if argspec["varargs"] != "None":
        parameters.append(Parameter(argspec["varargs"], "var_positional"))
    parameters += [_declared(line, "keyword_only") for line in keyword_only]
    if argspec["keywords"] != "None":
        parameters.append(Parameter(argspec["keywords"], "var_keyword"))
    _annotate(parameters, annotations)
    return Signature(tuple(parameters), **others)


def _positional(args: str, defaults: str, positional_only: int) -> list[Parameter]:
    names = _strings(args)
    texts = [] if defaults == "None" else _strings(defaults)
    if len(texts) > len(names) or positional_only > len(names):
        raise ValueError("the argspec has fewer parameters than it describes")
    if "" in names:
        raise ValueError("the argspec has a parameter with no name")
    required = len(names) - len(texts)
    parameters = []
    for index, name in enumerate(names):
        kind: ParameterKind = "positional_only" if index < positional_only else "positional"
        default = None if index < required else parse_value(texts[index - required])
        parameters.append(Parameter(name, kind, default))
    return parameters


def _strings(text: str) -> list[str]:
    if _PLAIN_STRINGS.fullmatch(text):  # nearly all are, and this is much the quicker
        return text.split("'")[1::2]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            items = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        items = None
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("the argspec's args and defaults must be lists of strings")
    return items


@functools.cache
def _declared(line: str, kind: ParameterKind) -> Parameter:
    name, annotation, default = split_declaration(line)
    if not name.isidentifier():
        raise ValueError(f"parameter {line!r} is not 'name: type = default'")
    return Parameter(
        name,
        kind,
        None if default is None else parse_value(default),
        None if annotation is None else parse_type(annotation),
    )


def _annotate(parameters: list[Parameter], lines: tuple[str, ...]) -> None:
    places = {parameter.name: index for index, parameter in enumerate(parameters)}
    for line in lines:
        name, _, annotation = map(str.strip, line.partition(":"))
        if name not in places or not annotation:
            raise ValueError(f"annotation {line!r} is not 'parameter: type'")
        parameters[places[name]] = _annotated(parameters[places[name]], annotation)


@functools.cache
def _annotated(parameter: Parameter, annotation: str) -> Parameter:
    """Most parameters are like many others, and those that are shared compare at once."""
    return dataclasses.replace(parameter, annotation=parse_type(annotation))


def write_forwarded(parameters: tuple[Parameter, ...], message: Any) -> None:
    if not parameters:
        message.forwards_nothing = True
    for each in parameters:
        text = each.starred_name if each.is_variadic else _declaration(each)
        getattr(message, _FORWARDED_LINES[each.kind]).append(text)


def read_forwarded(message: Any) -> tuple[Parameter, ...] | None:
    """Raises ValueError for a line that is no parameter."""
    parameters = []
    for kind in ("positional_only", "positional", "keyword_only"):
        for line in getattr(message, _FORWARDED_LINES[kind]):
            if line.startswith("**"):
                parameters.append(Parameter(line[2:], "var_keyword"))
            elif line.startswith("*"):
                parameters.append(Parameter(line[1:], "var_positional"))
            else:
                parameters.append(_declared(line, kind))
    return tuple(parameters) if parameters or message.forwards_nothing else None
