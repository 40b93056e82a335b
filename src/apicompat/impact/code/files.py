"""Reading a caller's file as Python would."""

from __future__ import annotations

import ast
import re
import tokenize
import warnings
from dataclasses import dataclass
from pathlib import Path

LINE_END = re.compile(r"\r\n?|\n")  # as Python's parser counts lines
TOO_DEEP = "it is nested too deeply"


class UnreadableError(Exception):
    """Its argument is the reason why the file can't be analysed."""


@dataclass(frozen=True)
class CallerFile:
    path: Path
    data: bytes
    encoding: str
    text: str  # with its own line ends

    def encode(self, text: str) -> bytes | None:
        """None where the encoding would change other bytes, or lacks a character of a new name."""
        try:
            if self.text.encode(self.encoding) != self.data:
                return None
            return text.encode(self.encoding)
        except UnicodeError:
            return None


def read_caller(path: Path) -> CallerFile:
    try:
        data = path.read_bytes()
        encoding, _ = tokenize.detect_encoding(iter(data.splitlines(True)).__next__)
        return CallerFile(path, data, encoding, data.decode(encoding))
    except OSError as error:
        raise UnreadableError(error.strerror) from None
    except (SyntaxError, ValueError, LookupError) as error:
        raise UnreadableError(f"wrong encoding: {error}") from None


def parse_caller(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _parse_any_version(text)
    except SyntaxError as error:
        raise UnreadableError(f"SyntaxError: {error.msg} (line {error.lineno or 1})") from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    except (RecursionError, MemoryError):
        raise UnreadableError(TOO_DEEP) from None


def _parse_any_version(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise UnreadableError(TOO_DEEP) from None  # libcst would overflow its stack
        from apicompat.impact.code.newer_syntax import in_older_syntax  # libcst is slow to import

        return ast.parse(in_older_syntax(text))
