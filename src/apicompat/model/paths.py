"""Dotted paths, and the globs that settings use for them."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator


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


def nearest_of(paths: Container[str], path: str) -> str | None:
    """Of those that are the path, or that hold it."""
    return next((each for each in upwards_from(path) if each in paths), None)


def within(path: str, parent: str) -> bool:
    return path == parent or path.startswith(parent + ".")


def within_any(path: str, parents: Iterable[str]) -> bool:
    return any(within(path, parent) for parent in parents)


def outermost(names: Collection[str]) -> list[str]:
    """The names that lie inside none of the others."""
    unique = set(names)
    return sorted(name for name in unique if unique.isdisjoint(upwards_from(parent_of(name))))


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def is_public_path(dotted: str) -> bool:
    return not any(part.startswith("_") for part in dotted.split("."))


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test for dotted paths that match one of the globs, or lie below a path that does."""
    patterns = [fnmatch.translate(glob + below) for glob in globs for below in ("", ".*")]
    if not patterns:
        return lambda path: False
    pattern = re.compile("|".join(patterns))
    return lambda path: pattern.match(path) is not None


def naming_matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test for paths that a glob names itself, rather than by naming something above them."""
    tests = [matcher([glob]) for glob in globs]
    return lambda path: any(covers(path) and not covers(parent_of(path)) for covers in tests)


def fixed_start(glob: str) -> str:
    """What comes before the first wildcard."""
    return re.split(r"[*?\[]", glob, maxsplit=1)[0]


def may_match_below(glob: str, path: str) -> bool:
    """Whether something below the path could match, whatever lies there."""
    start = fixed_start(glob)
    return start.startswith(path + ".") or (start != glob and (path + ".").startswith(start))
