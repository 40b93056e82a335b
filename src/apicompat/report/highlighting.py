"""Two versions of a signature or a value as HTML, with the parts that differ marked."""

from __future__ import annotations

import difflib
import functools
import html
import re

from apicompat.report.escaping import visible

_TOKEN = re.compile(r"""[\w.]+|'[^']*'|\s+|.""")
_CONTEXT = 24  # tokens, on each side of a change
_MOST_COMPARED = 3000  # beyond that many tokens, finding the differences takes seconds
_LONGEST_CHANGE = 600


def escaped(text: str) -> str:
    return html.escape(visible(text))


@functools.lru_cache(maxsize=1)  # the findings about one function come in a row
def highlighted(old: str, new: str) -> tuple[str, str]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    old_parts, new_parts = [], []
    for is_same, was, now in _runs(before, after):
        if is_same:
            old_parts.append(_context(was))
            new_parts.append(old_parts[-1])
        else:
            old_parts.append(_marked("del", was))
            new_parts.append(_marked("ins", now))
    return "".join(old_parts), "".join(new_parts)


def _runs(before: list[str], after: list[str]) -> list[tuple[bool, list[str], list[str]]]:
    start = _shared_start(before, after)
    end = _shared_start(before[start:][::-1], after[start:][::-1])
    was, now = before[start : len(before) - end], after[start : len(after) - end]
    runs = [(True, before[:start], after[:start])]
    if len(was) + len(now) > _MOST_COMPARED:
        runs.append((False, was, now))
    else:
        matcher = difflib.SequenceMatcher(None, was, now, autojunk=False)
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            runs.append((kind == "equal", was[old_start:old_end], now[new_start:new_end]))
    return [*runs, (True, before[len(before) - end :], after[len(after) - end :])]


def _shared_start(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _context(tokens: list[str]) -> str:
    if len(tokens) > 3 * _CONTEXT:
        tokens = [*tokens[:_CONTEXT], " … ", *tokens[-_CONTEXT:]]
    return escaped("".join(tokens))


def _marked(tag: str, tokens: list[str]) -> str:
    text = "".join(tokens)
    if len(text) > _LONGEST_CHANGE:
        text = text[:_LONGEST_CHANGE] + " …"
    return f"<{tag}>{escaped(text)}</{tag}>" if text else ""
