"""Defaults as prose states them, and whether they contradict the real one.

Only a plain literal, stated without a condition, can contradict: the rest is a human's to judge.
"""

from __future__ import annotations

import ast
import math
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

_LEAD = re.compile(
    r"\b(?:defaults?(?: value)?(?: (?:to|is)\b(?: ?: )?|\s*[:=]"
    r"|(?= +[-`'\"\d]| +(?:True|False|None)\b))"
    r"|by default,?(?: (?:it is|this is|is|set to))?)\s*",
    re.IGNORECASE,
)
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
_BULLET = re.compile(r"^\s*([-*+]|\d+\.) |^\s*[`'\"]*\w+[`'\"]*( \(.*\))?: ")
_UNKNOWN: Any = object()


class Stated(NamedTuple):
    text: str
    value: Any
    is_firm: bool


def contradiction(description: str, actual: str | None) -> str | None:
    """The stated default, if it is wrong. `actual` is None for a required parameter."""
    stated = list(_statements(description))
    firm = [each for each in stated if each.is_firm]
    if not firm or actual is None:
        return firm[0].text if firm else None
    value = _literal(actual)
    # A default of None usually stands for one that is worked out later, which the docs then give.
    if value is _UNKNOWN or value is None or any(_agree(each.value, value) for each in stated):
        return None
    return firm[0].text


def _statements(description: str) -> Iterator[Stated]:
    for paragraph, is_nested in _paragraphs(description):
        paragraph = _TRAILING.sub(r"\1Defaults to \2", paragraph)
        for lead in _LEAD.finditer(paragraph):
            match = _VALUE.match(paragraph, lead.end())
            text = next(filter(None, match.groups())) if match else ""
            # A bare word may name a variable, unless the text also offers it as a quoted choice.
            is_choice = text.isidentifier() and re.search(f"[\"']{text}[\"']", description)
            if match and (value := text if is_choice else _literal(text)) is not _UNKNOWN:
                clause = re.split(r"[.;]\s|[()]", paragraph[: lead.start()])[-1]
                is_conditional = _CONDITION.search(clause) and lead[0][0].islower()
                is_whole = _END.match(paragraph, match.end())
                yield Stated(text, value, bool(is_whole and not is_conditional and not is_nested))


def _paragraphs(description: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is an item of an inner list, which has defaults of its own."""
    lines: list[str] = []
    bullet = None
    for number, line in enumerate(description.splitlines()):
        indent = len(line) - len(line.lstrip())
        opens = number > 0 and _BULLET.match(line) and not _LEAD.match(line.strip())
        if opens or (bullet is not None and line.strip() and indent <= bullet):
            yield " ".join(lines), bullet is not None
            lines, bullet = [], indent if opens else None
        lines += line.split()
    yield " ".join(lines), bullet is not None


def _literal(text: str) -> Any:
    text = {"true": "True", "false": "False"}.get(text, text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _UNKNOWN
    return _UNKNOWN if value is ... else value


def _agree(stated: Any, actual: Any) -> bool:
    if isinstance(stated, list | tuple) and isinstance(actual, list | tuple):
        return len(stated) == len(actual) and all(map(_agree, stated, actual))
    if isinstance(actual, list | tuple) and actual and stated is not None:
        return all(_agree(stated, each) for each in actual)  # 1 for (1, 1)
    if isinstance(stated, float) or isinstance(actual, float):
        if isinstance(stated, int | float) and isinstance(actual, int | float):
            return stated == actual or (
                max(abs(stated), abs(actual)) < 1e300 and math.isclose(stated, actual, rel_tol=1e-3)
            )
    if isinstance(stated, str) and not isinstance(actual, str):
        inner = _literal(stated)  # a value in quotation marks
        return (
            stated == str(actual)
            or (inner is not _UNKNOWN and not isinstance(inner, str) and _agree(inner, actual))
            or (isinstance(actual, bytes) and stated.encode() == actual)
        )
    if isinstance(actual, str):
        return str(stated).lower().strip().rstrip("/") == actual.lower().strip().rstrip("/")
    return bool(stated == actual) or (stated is None and actual in ((), [], {}))
