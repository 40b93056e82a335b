"""Commands for the user to paste, quoted for this system's shells."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./-]+")
_BACKSLASHES_BEFORE_A_QUOTE = re.compile(r'(\\*)("|\Z)')


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def quote(word: str) -> str:
    if sys.platform == "win32":
        return quote_for_windows(word)
    return shlex.quote(word)


def quote_for_windows(word: str) -> str:
    """In double quotes, the only kind that cmd, PowerShell and Git Bash have in common."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + _BACKSLASHES_BEFORE_A_QUOTE.sub(_escape, word) + '"'


def _escape(match: re.Match[str]) -> str:
    backslashes, quote_mark = match.groups()
    return backslashes * 2 + quote_mark.replace('"', '\\"')
