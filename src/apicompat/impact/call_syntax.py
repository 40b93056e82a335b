"""Reading which arguments a call passes."""

from __future__ import annotations

import libcst as cst

from apicompat.impact.rebinding import Arguments
from apicompat.impact.syntax import dotted


def arguments_of(call: cst.Call) -> Arguments:
    """What a starred literal holds counts as if it were written out."""
    count, has_args = _count_positional(call)
    keywords = []
    has_kwargs = False
    for argument in call.args:
        if argument.keyword:
            keywords.append(argument.keyword.value)
        elif argument.star == "**":
            keys = _literal_keys(argument.value)
            if keys is None:
                has_kwargs = True
            else:
                keywords += keys
    return Arguments(count, tuple(keywords), has_args, has_kwargs)


def _count_positional(call: cst.Call) -> tuple[int, bool]:
    """How many have a known position, and whether an unknown number follow them."""
    count = 0
    for argument in call.args:
        if argument.star == "*":
            length = _literal_length(argument.value)
            if length is None:
                return count, True
            count += length
        elif not argument.star and argument.keyword is None:
            count += 1
    return count, False


def unpacks_a_literal(call: cst.Call) -> bool:
    """Then some arguments are not written on their own, where a fix could reach them."""
    starred = [each.value for each in call.args if each.star == "*"]
    if starred and isinstance(starred[0], cst.List | cst.Tuple):
        return True  # after any other star, no position is known anyway
    return any(each.star == "**" and _literal_keys(each.value) is not None for each in call.args)


def _literal_length(node: cst.BaseExpression) -> int | None:
    if not isinstance(node, cst.List | cst.Tuple):
        return None
    if any(isinstance(each, cst.StarredElement) for each in node.elements):
        return None
    return len(node.elements)


def _literal_keys(node: cst.BaseExpression) -> list[str] | None:
    """The keys of `{"a": 1}` or `dict(a=1)`; None unless all are plain to see."""
    entries: list[cst.CSTNode]
    if isinstance(node, cst.Dict):
        entries = list(node.elements)
    elif isinstance(node, cst.Call) and dotted(node.func) == "dict":
        entries = list(node.args)
    else:
        return None
    keys = []
    for entry in entries:
        key = _literal_key(entry)
        if key is None:
            return None
        keys.append(key)
    return keys


def _literal_key(entry: cst.CSTNode) -> str | None:
    match entry:
        case cst.Arg(keyword=cst.Name(value=keyword)):
            return keyword
        case cst.DictElement(key=cst.SimpleString() | cst.ConcatenatedString() as key):
            if isinstance(key.evaluated_value, str):
                return key.evaluated_value
    return None
