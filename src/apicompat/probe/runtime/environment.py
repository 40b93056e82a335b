"""Keeping out the words that the package takes from its environment, which may be secrets."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any

from ..source.reading import text_of

_PLUMBING = ("os", "collections.abc", "_collections_abc")
_PIECE = re.compile(r"[^\W_]{4,}")
_NO_ACCIDENT = 6  # a shorter piece may well lie inside another by chance
_GENERATED_WORDS = {"self", "other", "args", "kwargs"}  # in signatures that no source has
_WORD = re.compile(r"\w+")
_ESCAPE = re.compile(r"\\[nrt]")


class Environment:
    """`own_files` grows as the package is imported."""

    def __init__(self, owns: Callable[[str], bool], own_files: Collection[str]) -> None:
        self._owns = owns
        self._own_files = own_files
        self._pieces: set[str] = set()  # of the variables that the package's code has read
        self._verdicts: dict[str, bool] = {}
        self._words: set[str] = set()  # of the files that have been split so far
        self._split_files: set[str] = set()

    @property
    def was_read(self) -> bool:
        return bool(self._pieces)

    def watch(self) -> None:
        cls: Any = type(os.environ)
        read = cls.__getitem__

        def watched(environ: Any, key: Any) -> Any:
            value = read(environ, key)
            if self._owns(_reader(sys._getframe(1))):
                self._remember(os.fsdecode(value))
            return value

        cls.__getitem__ = watched

    def gave(self, name: str) -> bool:
        """Whether a name has a piece of a variable in it, which the source doesn't have."""
        if not self._pieces:
            return False
        if name not in self._verdicts:
            self._verdicts[name] = any(map(self._gave_piece, _PIECE.findall(name.casefold())))
        return self._verdicts[name]

    def as_written(self, text: str) -> str:
        """The text with `...` for each word that is nowhere in the package's source."""
        if self._words.issuperset(_WORD.findall(text)):
            return text
        return _WORD.sub(lambda word: word[0] if self._has_word(word[0]) else "...", text)

    def is_written(self, text: str) -> bool:
        return self.as_written(text) == text

    def has_literal(self, text: str, other_files: Collection[str]) -> bool:
        """Whether the package's source or one of these files holds it as a string."""
        sources = map(text_of, (*other_files, *self._own_files))
        return any(f'"{text}"' in source or f"'{text}'" in source for source in sources)

    def _has_word(self, word: str) -> bool:
        """Splitting a large package into words is slow, so only files that may have it are."""
        for file in list(self._own_files):
            if word in self._words:
                return True
            if file not in self._split_files and word in text_of(file):
                self._split_files.add(file)
                source = text_of(file)
                self._words.update(_WORD.findall(source), _WORD.findall(_ESCAPE.sub(" ", source)))
        return word in self._words

    def _remember(self, value: str) -> None:
        pieces = set(_PIECE.findall(value.casefold())) - _GENERATED_WORDS
        is_path = os.path.isabs(value) and os.path.exists(value.partition(os.pathsep)[0])
        if not is_path and not self._pieces.issuperset(pieces):
            self._pieces.update(pieces)
            self._verdicts.clear()

    def _gave_piece(self, piece: str) -> bool:
        for known in list(self._pieces):
            shorter, longer = sorted((piece, known), key=len)
            is_shared = shorter == longer or (len(shorter) >= _NO_ACCIDENT and shorter in longer)
            if is_shared and not self._is_in_source(shorter):
                return True
        return False

    def _is_in_source(self, piece: str) -> bool:
        return any(piece in _folded_text_of(file) for file in list(self._own_files))


@functools.cache
def _folded_text_of(file: str) -> str:
    return text_of(file).casefold()


def _reader(frame: FrameType | None) -> str:
    """The module that asked, through `os.getenv` or a method of the mapping."""
    while frame is not None and frame.f_globals.get("__name__") in _PLUMBING:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")) if frame else ""
