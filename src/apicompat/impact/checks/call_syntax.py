"""Reading which arguments a call passes, and which parameters a definition takes."""

from __future__ import annotations

import ast

from apicompat.impact.library.rebinding import Arguments
from apicompat.model.api import Parameter, ParameterKind
from apicompat.model.values import UNKNOWN


def arguments_of(call: ast.Call) -> Arguments:
    """What a starred literal holds counts as if it were written out."""
    count, has_args = _count_positional(call)
    keywords = []
    has_kwargs = False
    for keyword in call.keywords:
        if keyword.arg:
            keywords.append(keyword.arg)
        elif (keys := _literal_keys(keyword.value)) is not None:
            keywords += keys
        else:
            has_kwargs = True
    return Arguments(count, tuple(keywords), has_args, has_kwargs)


def _count_positional(call: ast.Call) -> tuple[int, bool]:
    """How many have a known position, and whether an unknown number follow them."""
    count = 0
    for argument in call.args:
        if not isinstance(argument, ast.Starred):
            count += 1
        elif (length := _literal_length(argument.value)) is not None:
            count += length
        else:
            return count, True
    return count, False


def unpacks_a_literal(call: ast.Call) -> bool:
    """Then some arguments are not written on their own, where a fix could reach them."""
    starred = [each.value for each in call.args if isinstance(each, ast.Starred)]
    if starred and isinstance(starred[0], ast.List | ast.Tuple):
        return True  # after any other star, no position is known anyway
    mappings = [each.value for each in call.keywords if each.arg is None]
    return any(_literal_keys(each) is not None for each in mappings)


def _literal_length(node: ast.expr) -> int | None:
    if not isinstance(node, ast.List | ast.Tuple) or ast.Starred in map(type, node.elts):
        return None
    return len(node.elts)


def _literal_keys(node: ast.expr) -> list[str] | None:
    """The keys of `{"a": 1}` or `dict(a=1)`; None unless all are plain to see."""
    keys: list[object]
    match node:
        case ast.Dict(written):
            keys = [getattr(each, "value", None) for each in written]
        case ast.Call(ast.Name("dict"), [], keywords):
            keys = [each.arg for each in keywords]
        case _:
            return None
    names = [each for each in keys if isinstance(each, str)]
    if len(names) < len(keys):
        return None
    return names


def parameters_of(written: ast.arguments) -> list[Parameter]:
    """Of a default they tell only that there is one."""
    places = [*written.posonlyargs, *written.args]
    optional = places[len(places) - len(written.defaults) :]
    for node, default in zip(written.kwonlyargs, written.kw_defaults, strict=True):
        if default:
            optional.append(node)
    kinds: dict[ParameterKind, list[ast.arg]] = {
        "positional_only": written.posonlyargs,
        "positional": written.args,
        "var_positional": list(filter(None, [written.vararg])),
        "keyword_only": written.kwonlyargs,
        "var_keyword": list(filter(None, [written.kwarg])),
    }
    parameters = []
    for kind, nodes in kinds.items():
        for node in nodes:
            parameters.append(Parameter(node.arg, kind, UNKNOWN if node in optional else None))
    return parameters
