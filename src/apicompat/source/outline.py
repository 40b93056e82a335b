"""Dividing a file's text into the bodies of its functions and all the rest."""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Collection
from typing import NamedTuple

from .syntax import FunctionNode, docstring_line, first_line, statements_in

_DIGEST_SIZE = 12


class Outline(NamedTuple):
    """Digests of a file's text, which tell what an edit has touched with no copy of the file."""

    outside_bodies: bytes = b""
    bodies: tuple[tuple[int, int, bytes], ...] = ()  # with each function's first and last lines


def outline_of(module: ast.Module, lines: list[bytes]) -> Outline:
    """The comments and blank lines between statements are no part of it."""
    outside = [line + b"\n" for line in (*lines, b"")]  # an empty one has been taken out
    _blank_comments_above(len(outside), outside)
    bodies = []
    statements = statements_in(module.body)
    for statement in statements:  # which grows
        _blank_comments_above(first_line(statement), outside)
        if isinstance(statement, ast.ClassDef):
            statements += statements_in(statement.body)
        elif isinstance(statement, FunctionNode) and (start := _start_of_body(statement, lines)):
            end = statement.end_lineno or start
            bodies.append((first_line(statement), end, _digest(lines[start - 1 : end])))
            _blank_comments_above(start, outside)
            outside[start - 1 : end] = [b""] * (end - start + 1)
    return Outline(_digest([line for line in outside if line]), tuple(bodies))


def _start_of_body(function: FunctionNode, lines: list[bytes]) -> int | None:
    """The line after its docstring. None unless the body has its lines to itself."""
    body = function.body[1:] if docstring_line(function.body) else function.body
    if not body or lines[body[0].lineno - 1][: body[0].col_offset].strip():
        return None
    return first_line(body[0])


def _blank_comments_above(line: int, lines: list[bytes]) -> None:
    for index in reversed(range(line - 1)):
        text = lines[index].strip()
        may_end_a_string = b'"""' in text or b"'''" in text
        if text and (may_end_a_string or not text.startswith(b"#")):
            return
        lines[index] = b""


def _digest(lines: list[bytes]) -> bytes:
    return hashlib.sha256(b"\n".join(lines)).digest()[:_DIGEST_SIZE]


def differ_in_idle_bodies(old: Outline, new: Outline, lines_run: Collection[int]) -> bool:
    """Or not at all."""
    if old.outside_bodies != new.outside_bodies or len(old.bodies) != len(new.bodies):
        return False
    for (first, last, before), (_, _, after) in zip(old.bodies, new.bodies, strict=True):
        if before != after and any(first <= line <= last for line in lines_run):
            return False
    return True
