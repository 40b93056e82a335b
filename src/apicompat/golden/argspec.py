"""A signature as the lines of a golden: TensorFlow's argspec, and a line for all that it lacks."""

from __future__ import annotations

import ast
import dataclasses
import re
import warnings
from typing import Any

from apicompat.model.api import Parameter, ParameterKind, Signature

_ARGSPEC = re.compile(
    r"\s*args\s*=\s*(\[.*?\])\s*,\s*varargs\s*=\s*([^\s,]+)\s*,\s*keywords\s*=\s*([^\s,]+)\s*,"
    r"\s*defaults\s*=\s*(None|\[.*\])\s*,?\s*",
    re.DOTALL,
)
_TOKENS = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){}]| = """)


def write_signature(signature: Signature, message: Any) -> None:
    names, defaults, variadic = [], [], {}
    for parameter in signature.parameters:
        name, kind, annotation = parameter.name, parameter.kind, parameter.annotation
        if kind == "keyword_only":
            typed = name if annotation is None else f"{name}: {annotation}"
            message.kwonlyarg.append(
                typed if parameter.default is None else f"{typed} = {parameter.default}"
            )
            continue
        if annotation is not None:
            message.annotation.append(f"{name}: {annotation}")
        if parameter.is_variadic:
            variadic[kind] = name
            continue
        names.append(name)
        if parameter.default is not None:
            defaults.append(parameter.default)
        if kind == "positional_only":
            message.positional_only = len(names)
    message.argspec = (
        f"args={names}, varargs={variadic.get('var_positional')}, "
        f"keywords={variadic.get('var_keyword')}, defaults={f'{defaults}, ' if defaults else None}"
    )
    if signature.returns is not None:
        message.returns = signature.returns
    message.type_parameter.extend(signature.type_parameters)


def read_signature(message: Any) -> Signature:
    """Raises ValueError for lines that make no signature."""
    match = _ARGSPEC.fullmatch(message.argspec)
    if match is None:
        raise ValueError("the argspec is not 'args=[...], varargs=..., keywords=..., defaults=...'")
    names = _strings(match[1])
    defaults: list[str | None] = [] if match[4] == "None" else [*_strings(match[4])]
    if len(defaults) > len(names) or message.positional_only > len(names):
        raise ValueError("the argspec has fewer parameters than it describes")
    defaults[:0] = [None] * (len(names) - len(defaults))
    parameters = []
    for index, (name, default) in enumerate(zip(names, defaults, strict=True)):
        kind: ParameterKind = "positional_only" if index < message.positional_only else "positional"
        parameters.append(Parameter(name, kind, default))
    if match[2] != "None":
        parameters.append(Parameter(match[2], "var_positional"))
    parameters += map(_keyword_only, message.kwonlyarg)
    if match[3] != "None":
        parameters.append(Parameter(match[3], "var_keyword"))
    places = {parameter.name: index for index, parameter in enumerate(parameters)}
    if "" in places:
        raise ValueError("the argspec has a parameter with no name")
    for line in message.annotation:
        name, _, annotation = (part.strip() for part in line.partition(":"))
        if name not in places or not annotation:
            raise ValueError(f"annotation {line!r} is not 'parameter: type'")
        parameters[places[name]] = dataclasses.replace(
            parameters[places[name]], annotation=annotation
        )
    return Signature(tuple(parameters), message.returns or None, tuple(message.type_parameter))


def _strings(text: str) -> list[str]:
    if "\\" not in text and '"' not in text and re.fullmatch(r"\[('[^']*'(, '[^']*')*)?\]", text):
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


def _keyword_only(line: str) -> Parameter:
    typed, default, depth = line, None, 0
    for token in _TOKENS.finditer(line):
        depth += (token[0] in "[({") - (token[0] in "])}")
        if token[0] == " = " and depth == 0:
            typed, default = line[: token.start()], line[token.end() :]
            break
    name, _, annotation = (part.strip() for part in typed.partition(":"))
    if not name.isidentifier():
        raise ValueError(f"kwonlyarg {line!r} is not 'name: type = default'")
    return Parameter(name, "keyword_only", default, annotation or None)
