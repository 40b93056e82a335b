"""Defaults as prose states them, and whether they contradict the real one.

Only a plain literal, stated without a condition, can contradict: the rest is a human's to judge.
"""

from __future__ import annotations

import ast
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from apicompat.docs.lines import indent_of
from apicompat.model.values import Collection, Constant, Item, Value

NO_LITERAL = object()  # None is a literal, so it can't say this

_LOWER_CASE = {"true": "True", "false": "False"}

# The words that come before a stated default.
_LEAD = re.compile(
    r"\b(?:defaults?(?: value)?(?: (?:to|is)\b(?: ?: )?|\s*[:=]"
    r"|(?= +[-`'\"\d]| +(?:True|False|None)\b))"
    r"|by default,?(?: (?:it is|this is|is|set to))?)\s*",
    re.IGNORECASE,
)
# A value in backticks, or a bare literal.
_VALUE = re.compile(
    r"""(?::\w+:)?(?:``(.+?)``|`(.+?)`)|("[^"]*"|'[^']*'|\([^()]*\)|\[[^][]*\]|{[^{}]*}"""
    r"""|[-+]?(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|True|False|None|true|false)"""
)
_TRAILING = re.compile(r"(^|\. )(\S+) by default(?=\.|$)")
# What may follow a value that is the whole of the statement.
_END = re.compile(
    r"\s*($|[);]|\.(\s|$|\))|,(?!\d| *(?:or|and|if|unless|except|but|otherwise)\b)"
    r"|\((?!\s*(?:if|when|for)\b)|(?:which|meaning)\b)"
)
_CONDITION = re.compile(r"\b(if|when|unless|otherwise|for|whose|which|with)\b", re.IGNORECASE)
_BULLET = re.compile(r"^\s*([-*+]|\d+\.) |^\s*[`'\"]*\w+[`'\"]*( \(.*\))? ?: ")
# What may stand between a clause's start and its lead. Other words may name something else.
_ABOUT_THE_PARAMETER = re.compile(
    r"((and|the|it|its|this|will|current|\W*optional\W*|argument|parameter|option)\s*)*",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.;]\s|[()]")
# Such a default usually stands for one that is worked out later, which the docs then give.
_STAND_INS: list[object] = [None, "", b"", (), [], {}, "auto", "default", "deprecated", "warn"]


@dataclass(frozen=True)
class _StatedDefault:
    text: str
    literal: object
    is_firm: bool  # it holds without a condition, and is about the parameter itself


def contradiction(description: str, default: Value | None) -> str | None:
    """The stated default, if it is wrong. `default` is None for a required parameter."""
    statements = list(_statements(description))
    firm = [each for each in statements if each.is_firm]
    if not firm:
        return None
    if default is not None and _may_be_meant(default, statements):
        return None
    return firm[0].text


def _may_be_meant(default: Value, statements: list[_StatedDefault]) -> bool:
    actual = literal_of(default)
    if actual is NO_LITERAL or actual in _STAND_INS:
        return True
    return any(agree(each.literal, actual) for each in statements)


def _statements(description: str) -> Iterator[_StatedDefault]:
    for paragraph, is_nested in _paragraphs(description):
        paragraph = _TRAILING.sub(r"\1Defaults to \2", paragraph)
        for lead in _LEAD.finditer(paragraph):
            value = _VALUE.match(paragraph, lead.end())
            if value is None:
                continue
            text = next(filter(None, value.groups()))
            literal = _stated_literal(text, description)
            if literal is not NO_LITERAL:
                is_firm = not is_nested and _is_unconditional(paragraph, lead, value)
                yield _StatedDefault(text, literal, is_firm)


def _stated_literal(text: str, description: str) -> object:
    """A bare word may name a variable, unless the description also offers it as a quoted choice."""
    if text.isidentifier() and re.search(f"[\"']{text}[\"']", description):
        return text
    return read_literal(text)


def _is_unconditional(paragraph: str, lead: re.Match[str], value: re.Match[str]) -> bool:
    clause = _CLAUSE_BREAK.split(paragraph[: lead.start()])[-1]
    continues_clause = lead[0][0].islower()
    if continues_clause and _CONDITION.search(clause):
        return False
    last_words = re.split("[,:]| - ", clause)[-1].strip()
    if continues_clause and not _ABOUT_THE_PARAMETER.fullmatch(last_words):
        return False
    return _END.match(paragraph, value.end()) is not None


def _paragraphs(description: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is an item of an inner list, which has defaults of its own."""
    words: list[str] = []
    item_indent = None
    for number, line in enumerate(description.splitlines()):
        opens_item = number > 0 and _opens_item(line)
        if opens_item or _closes_item(line, item_indent):
            yield " ".join(words), item_indent is not None
            words = []
            item_indent = None
        if opens_item:
            item_indent = indent_of(line)
        words += line.split()
    yield " ".join(words), item_indent is not None


def _opens_item(line: str) -> bool:
    return _BULLET.match(line) is not None and not _LEAD.match(line.strip())


def _closes_item(line: str, item_indent: int | None) -> bool:
    if item_indent is None or not line.strip():
        return False
    return indent_of(line) <= item_indent


# Plain values, from prose and from the model


def read_literal(text: str) -> object:
    """What a docstring's author wrote."""
    text = _LOWER_CASE.get(text, text)
    try:
        with warnings.catch_warnings(action="ignore"):
            literal = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return NO_LITERAL
    if literal is ...:
        return NO_LITERAL
    return literal


def literal_of(value: Value) -> object:
    """The real default, if all of it is written out."""
    if isinstance(value, Constant):
        return value.value
    if isinstance(value, Item):
        return _collected("tuple", (value.key, value.value))
    if isinstance(value, Collection):
        return _collected(value.kind, value.items)
    return NO_LITERAL


def _collected(kind: str, items: tuple[Value, ...]) -> object:
    builders = {"tuple": tuple, "list": list, "set": set, "dict": dict}  # these have a literal
    literals = list(map(literal_of, items))
    if kind not in builders or NO_LITERAL in literals:
        return NO_LITERAL
    try:
        return builders[kind](literals)
    except TypeError:  # a stub's `{[]}`, which never ran
        return NO_LITERAL


def agree(stated: object, actual: object) -> bool:
    """As loosely as a reader would take them."""
    if isinstance(actual, str):
        return _loosely(str(stated)) in (_loosely(actual), _loosely(repr(actual)[1:-1]))
    if stated is None:
        return actual in (None, (), [], {})
    if isinstance(actual, list | tuple) and (actual or isinstance(stated, list | tuple)):
        return _agrees_with_items(stated, actual)
    if isinstance(stated, str):
        return _agrees_in_quotes(stated, actual)
    return stated == actual or _is_rounded(stated, actual)


def _loosely(text: str) -> str:
    """A docstring doubles a backslash for each tool that would take it for an escape."""
    text = re.sub(r"\\+", r"\\", text)
    return "".join(text.lower().split()).rstrip("/")


def _agrees_with_items(stated: object, actual: list[object] | tuple[object, ...]) -> bool:
    if isinstance(stated, list | tuple):
        return len(stated) == len(actual) and all(map(agree, stated, actual))
    return all(agree(stated, item) for item in actual)  # 1 for (1, 1)


def _agrees_in_quotes(stated: str, actual: object) -> bool:
    """Such as "10" for 10."""
    if stated == str(actual):
        return True
    if isinstance(actual, bytes) and stated.encode() == actual:
        return True
    inner = read_literal(stated)
    return inner is not NO_LITERAL and not isinstance(inner, str) and agree(inner, actual)


def _is_rounded(stated: object, actual: object) -> bool:
    if not isinstance(stated, int | float) or not isinstance(actual, int | float):
        return False
    if isinstance(stated, int) and isinstance(actual, int):
        return False
    fits_a_float = max(abs(stated), abs(actual)) < 1e300
    return fits_a_float and math.isclose(stated, actual, rel_tol=1e-3)
