"""A fixed file, and the patch that shows the fix."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from apicompat.system.files import shown


@dataclass(frozen=True)
class FixedFile:
    path: Path
    before: bytes
    after: bytes


def patch_of(files: Iterable[FixedFile]) -> bytes:
    """In the form that `git apply` takes."""
    lines: list[bytes] = []
    for file in files:
        lines += _diff_lines(file)
    return b"".join(lines)


def _diff_lines(file: FixedFile) -> Iterator[bytes]:
    lines = difflib.diff_bytes(
        difflib.unified_diff,
        file.before.splitlines(keepends=True),
        file.after.splitlines(keepends=True),
        os.fsencode(f"a/{shown(file.path)}"),
        os.fsencode(f"b/{shown(file.path)}"),
    )
    for line in lines:
        yield line
        if not line.endswith((b"\n", b"\r")):
            yield b"\n\\ No newline at end of file\n"
