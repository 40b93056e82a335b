"""Dotted paths, and the globs that settings use for them."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator


def parent_of(path: str) -> str:
    """Empty for a top-level name."""
    return path.rpartition(".")[0]


def name_of(path: str) -> str:
    return path.rpartition(".")[2]


def upwards_from(path: str) -> Iterator[str]:
    """`a.b.c`, then `a.b`, then `a`."""
    while path:
        yield path
        path = parent_of(path)


def within(path: str, parent: str) -> bool:
    return path == parent or path.startswith(parent + ".")


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test for dotted paths that match one of the globs, or lie below a path that does."""
    patterns = [fnmatch.translate(glob + below) for glob in globs for below in ("", ".*")]
    if not patterns:
        return lambda path: False
    pattern = re.compile("|".join(patterns))
    return lambda path: pattern.match(path) is not None
