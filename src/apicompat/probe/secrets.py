"""Keeping out the words that the package takes from variables and secret files."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from ..model.api import Api, Function, Hints, Member, NamespaceT
from ..model.paths import name_of
from .inputs.files import is_secret, read_source, text_of
from .inputs.watching import RECORD, depend_on_file, read_unwatched
from .objects import file_of, loaded_modules

_PIECE = re.compile(r"[^\W_]{4,}")
_NO_ACCIDENT = 6  # a shorter piece may well lie inside another by chance
_WORD = re.compile(r"\w+")
_LONG_WORD = re.compile(r"\b(?!\d+\b)\w{8,}")
_ESCAPE = re.compile(r"\\[nrt]")
_MOST_BYTES = 2**20  # of a secret file; a larger one is data, and no list of names

if TYPE_CHECKING:
    from ..model.docstrings import Docstring, Docstrings


class Secrets:
    """A word is secret if the package has read it from outside, and no source has it."""

    def __init__(self, files_parsed: Collection[str]) -> None:
        self._files_parsed = files_parsed  # which grow in number as the package is described
        self._data_files: set[str] = set()  # those that were opened, and are no secret
        self._counts = 0, 0  # of the values and the files that have been taken in
        self._paths: set[str] = set()  # the values that are ones
        self._words: set[str] = set()  # of all the other values, and of the secret files
        self._pieces: set[str] = set()  # of those words, in lower case
        self._all_pieces = ""
        self._by_start: dict[str, set[str]] = {}  # the pieces, by their first letters
        self._verdicts: dict[str, bool] = {}
        self._written_words: set[str] = set()  # of the files that have been split so far
        self._split_files: set[str] = set()

    @property
    def exist(self) -> bool:
        if self._counts != (len(RECORD.values), len(RECORD.opened)):
            self._take_in_news()
        return bool(self._words or self._paths)

    def gave(self, text: str) -> bool:
        """Whether any of its words is secret, or has a secret piece in it."""
        if not self.exist or not self._words or self._verdicts.get(text) is False:
            return False
        return any(map(self._gave_word, _WORD.findall(text)))

    def may_have_made(self, text: str) -> bool:
        """Stricter, for a computed value: that may be a number, a path, or a token's digest."""
        if not self.exist:
            return False
        if self.gave(text) or any(path in text and not self._has(path) for path in self._paths):
            return True
        if not all(map(self._has_whole, self._words.intersection(_WORD.findall(text)))):
            return True
        return not all(map(self._is_spelled_anywhere, _LONG_WORD.findall(text)))

    def named(self, path: str) -> bool:
        """Whether a secret may have led to this file. Where the project itself lies is none."""
        if not self.exist:
            return False
        known = [os.getcwd(), os.path.expanduser("~"), *sys.path]
        for value in self._paths:
            if path.startswith(value) and not any(each.startswith(value) for each in known):
                return True
        new_words = set(_WORD.findall(path)).difference(_WORD.findall(" ".join(known)))
        return any(map(self._gave_word, new_words))

    def withheld_from(self, text: str) -> str:
        if not self.gave(text):
            return text
        return _WORD.sub(lambda word: "withheld" if self._gave_word(word[0]) else word[0], text)

    def kept(self, names: Iterable[str]) -> tuple[str, ...]:
        if not self.exist or not self._words:
            return tuple(names)
        return tuple(name for name in names if not self.gave(name))

    def as_written(self, text: str) -> str:
        """The text with `...` for each word that is nowhere in the package's source."""
        if self._written_words.issuperset(_WORD.findall(text)):
            return text
        return _WORD.sub(lambda word: word[0] if self._is_written(word[0]) else "...", text)

    def is_written(self, text: str) -> bool:
        return self.as_written(text) == text

    def has_literal(self, text: str, other_files: Collection[str]) -> bool:
        """Whether the package's source or one of these files holds it as a string."""
        sources = map(text_of, (*other_files, *RECORD.own_files))
        return any(f'"{text}"' in source or f"'{text}'" in source for source in sources)

    def _is_written(self, word: str) -> bool:
        """Splitting a large package into words is slow, so only files that may have it are."""
        for file in list(RECORD.own_files):
            if word in self._written_words:
                return True
            if file not in self._split_files and word in text_of(file):
                self._split_files.add(file)
                source = text_of(file)
                self._written_words.update(_WORD.findall(f"{source} {_ESCAPE.sub(' ', source)}"))
        return word in self._written_words

    def _take_in_news(self) -> None:
        values, files = RECORD.values[self._counts[0] :], RECORD.opened[self._counts[1] :]
        self._counts = self._counts[0] + len(values), self._counts[1] + len(files)
        texts = []
        for value in set(values):
            if os.path.isabs(value) and os.path.exists(value.partition(os.pathsep)[0]):
                self._paths.add(value)
            else:
                texts.append(value)
        for file in set(files) - self._data_files:
            if is_secret(file):
                texts.append(read_unwatched(file, _MOST_BYTES).decode(errors="replace"))
            else:
                self._data_files.add(file)
        if new_words := set(_WORD.findall(" ".join(texts))) - self._words:
            self._words.update(new_words)
            self._pieces.update(_PIECE.findall(" ".join(new_words).lower()))
            self._all_pieces = " ".join(self._pieces)
            for piece in self._pieces:
                self._by_start.setdefault(piece[:_NO_ACCIDENT], set()).add(piece)
            self._verdicts.clear()

    def _gave_word(self, word: str) -> bool:
        """One that a dependency spells may well come from there, as `model_fields` does."""
        if word not in self._verdicts:
            is_whole = word in self._words and len(word) > 2 and not word.isdigit()
            is_suspect = is_whole or not all(map(self._has, self._shared_pieces(word)))
            self._verdicts[word] = is_suspect and not self._is_spelled_anywhere(word)
        return self._verdicts[word]

    def _shared_pieces(self, word: str) -> Iterable[str]:
        for piece in _PIECE.findall(word.lower()):
            if piece in self._pieces or (len(piece) >= _NO_ACCIDENT and piece in self._all_pieces):
                yield piece
            else:
                for start in range(len(piece) - _NO_ACCIDENT + 1):
                    candidates = self._by_start.get(piece[start : start + _NO_ACCIDENT], ())
                    yield from (each for each in candidates if each in piece)

    def _is_spelled_anywhere(self, word: str) -> bool:
        if self._has_whole(word):
            return True
        files = filter(None, map(file_of, loaded_modules().values()))
        return _first_with(word, [each for each in files if each.endswith(".py")], True) is not None

    def _has_whole(self, word: str) -> bool:
        return self._has(word, is_whole=True)

    def _has(self, text: str, is_whole: bool = False) -> bool:
        """Whether it is in the package's code, or in data that is no secret."""
        files = sorted({*RECORD.own_files, *self._files_parsed, *self._data_files})
        found = _first_with(text, files, is_whole)
        for file in [found] if found else files:
            depend_on_file(file)
        return found is not None


def _first_with(text: str, files: Iterable[str], is_whole: bool) -> str | None:
    """Whatever the case of its letters."""
    wanted = os.fsencode(text).lower()
    as_a_word = re.compile(rb"%s(?!\w)(?<!\w%s)" % (re.escape(wanted), re.escape(wanted)))
    for file in files:
        if wanted in _folded(file) and (not is_whole or as_a_word.search(_folded(file))):
            return file
    return None


@functools.cache
def _folded(file: str) -> bytes:
    """With its name, which is a module's too."""
    source = read_source(file)
    return source and (os.fsencode(os.path.basename(file)) + b" " + source).lower()


def withhold_from_api(api: Api, secrets: Secrets) -> Api:
    """A member with a secret name is never described. These are the other places for a name."""
    modules = {path: _namespace(each, secrets) for path, each in api.modules.items()}
    classes = {}
    for path, cls in api.classes.items():
        classes[path] = _namespace(cls, secrets)
        if any(map(secrets.gave, cls.match_args)):
            match_args = tuple("_" if secrets.gave(name) else name for name in cls.match_args)
            classes[path] = dataclasses.replace(classes[path], match_args=match_args)
    return dataclasses.replace(api, modules=modules, classes=classes)


def withhold_from_hints(hints: Hints, secrets: Secrets) -> Hints:
    unexported = {path: secrets.kept(names) for path, names in hints.unexported.items()}
    unexplained = {path: secrets.kept(names) for path, names in hints.unexplained.items()}
    imported = {
        path: home for path, home in hints.imported.items() if not secrets.gave(name_of(path))
    }
    return dataclasses.replace(
        hints, unexported=unexported, unexplained=unexplained, imported=imported
    )


def withhold_from_docstrings(docstrings: Docstrings, secrets: Secrets) -> Docstrings:
    return dataclasses.replace(
        docstrings,
        modules=_as_written(docstrings.modules, secrets),
        objects=_as_written(docstrings.objects, secrets),
    )


def _as_written(docstrings: Mapping[str, Docstring], secrets: Secrets) -> dict[str, Docstring]:
    written = dict(docstrings)
    for path, each in docstrings.items():
        if each.text is None:
            continue
        has_source = each.file is not None and each.file.endswith(".py")
        if has_source or secrets.gave(each.text):
            text = secrets.as_written(each.text)
            source_text = text if each.written_text == each.text else each.written_text
            written[path] = dataclasses.replace(each, text=text, written_text=source_text)
    return written


def _namespace(namespace: NamespaceT, secrets: Secrets) -> NamespaceT:
    members = {name: _member(each, secrets) for name, each in namespace.members.items()}
    return dataclasses.replace(namespace, members=members)


def _member(member: Member, secrets: Secrets) -> Member:
    if any(map(secrets.gave, member.attributes)):
        member = dataclasses.replace(member, attributes=secrets.kept(member.attributes))
    if isinstance(member, Function) and member.signature:
        if any(secrets.gave(each.name) for each in member.signature.parameters):
            return dataclasses.replace(member, signature=None, forwarded=None, deprecated_args=())
        if any(secrets.gave(each.name) for each in member.forwarded or ()):
            return dataclasses.replace(member, forwarded=None, deprecated_args=())
    return member
