"""Dividing a file's text into the bodies of its functions and all the rest."""

from __future__ import annotations

import ast
import hashlib
import re
import struct
from collections.abc import Collection
from typing import NamedTuple

from .syntax import FunctionNode, docstring_line, first_line, statements_in

_DIGEST_SIZE = 12
_BODY = struct.Struct(f"<II{_DIGEST_SIZE}s")  # a function's first and last lines, and a digest
_ONLY_A_COMMENT = re.compile(rb"\s*($|#(?!.*(\"{3}|'{3})))")  # with those, it may end a string


class Outline(NamedTuple):
    """Digests of a file's text, which tell what an edit has touched with no copy of the file."""

    outside_bodies: bytes = b""
    bodies: bytes = b""  # packed, since every run loads them and few read them


def outline_of(module: ast.Module, lines: list[bytes]) -> Outline:
    """The comments and blank lines between statements are no part of it."""
    outside: list[bytes | None] = [*lines, b""]  # None for a line that has been taken out
    _take_out_comments_above(len(outside), outside)
    bodies = []
    statements = statements_in(module.body)
    for statement in statements:  # which grows
        first = first_line(statement)
        _take_out_comments_above(first, outside)
        if isinstance(statement, ast.ClassDef):
            statements += statements_in(statement.body)
        elif isinstance(statement, FunctionNode) and (start := _start_of_body(statement, lines)):
            end = statement.end_lineno or start
            bodies.append(_BODY.pack(first, end, _digest(lines[start - 1 : end])))
            _take_out_comments_above(start, outside)
            outside[start - 1 : end] = [None] * (end - start + 1)
    return Outline(_digest([line for line in outside if line is not None]), b"".join(bodies))


def _start_of_body(function: FunctionNode, lines: list[bytes]) -> int | None:
    """The line after its docstring. None unless the body has its lines to itself."""
    body = function.body[1:] if docstring_line(function.body) else function.body
    if not body or lines[body[0].lineno - 1][: body[0].col_offset].strip():
        return None
    return first_line(body[0])


def _take_out_comments_above(line: int, lines: list[bytes | None]) -> None:
    """As far as one that is out already, above which this has been done."""
    index = line - 2
    while index >= 0 and (text := lines[index]) is not None and _ONLY_A_COMMENT.match(text):
        lines[index] = None
        index -= 1


def _digest(lines: list[bytes]) -> bytes:
    return hashlib.sha256(b"\n".join(lines)).digest()[:_DIGEST_SIZE]


def differ_in_idle_bodies(old: Outline, new: Outline, lines_run: Collection[int]) -> bool:
    """Or not at all."""
    if old.outside_bodies != new.outside_bodies or len(old.bodies) != len(new.bodies):
        return False
    pairs = zip(_BODY.iter_unpack(old.bodies), _BODY.iter_unpack(new.bodies), strict=True)
    for (first, last, before), (_, _, after) in pairs:
        if before != after and any(first <= line <= last for line in lines_run):
            return False
    return True
