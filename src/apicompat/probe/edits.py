"""The probe's job that judges edits. It runs none of the project's code.

It is the project's Python that does this, unless the tool's is the very same build, since another
may accept other syntax.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from types import CodeType

from ..source.changes import less_lines
from ..source.extraction import extract
from ..source.facts import Facts
from ..source.outline import differ_in_idle_bodies
from ..source.statements import decoded
from .inputs.fact_cache import FactCache

_IS_FUNCTION = 0x1  # `inspect.CO_OPTIMIZED`; that module is slow to import


def main(facts_folder: str) -> None:
    """Each line of input is an edit, and each that is harmless gets a line. Any doubt ends that."""
    for _ in itertools.takewhile(bool, verdicts(facts_folder, sys.stdin.buffer)):
        print("harmless")


def verdicts(facts_folder: str, edits: Iterable[bytes]) -> Iterator[bool]:
    cache = FactCache(facts_folder)
    for line in edits:
        (digest, kinds, lines_run, _), source = json.loads(line)
        old = cache.stored(digest)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                text = decoded(bytes.fromhex(source))
                verdict = old is not None and is_harmless(old, kinds, lines_run, text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            verdict = False
        yield verdict


def is_harmless(old: Facts, old_kinds: str, lines_run: Collection[int], source: str) -> bool:
    """Whether only comments and idle bodies have changed.

    A function is idle if it has none of the `lines_run`.
    """
    new = extract(source)
    # The compiler finds errors that the parser lets by, and knows which is a generator.
    if kinds_in(compile(source, "", "exec", dont_inherit=True)) != old_kinds:
        return False
    if less_lines(_less_local_names(old)) != less_lines(_less_local_names(new)):
        return False
    return differ_in_idle_bodies(old.outline, new.outline, lines_run)


def _less_local_names(facts: Facts) -> Facts:
    """That a function appends to a list of its own is nobody's concern."""
    return facts._replace(mutated=facts.mutated & {*facts.names, "__all__"})


def kinds_in(module: CodeType) -> str:
    return hashlib.sha256(repr(list(_kinds(module))).encode()).hexdigest()[:24]


def _kinds(code: CodeType) -> Iterator[tuple[str, int, bool]]:
    """Of each class and each function that is not inside a function.

    A class gets a cell if a method calls `super()`, and some metaclasses can't bear that.
    """
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner.co_name, inner.co_flags, "__class__" in inner.co_cellvars
            if not inner.co_flags & _IS_FUNCTION or inner.co_name.startswith("<generic"):
                yield from _kinds(inner)
