"""The one exception that users are meant to see, and help with wording it."""

from collections.abc import Iterable, Sequence


class ApicompatError(Exception):
    """The run can't go on. The message names the cause and, where there is one, the fix."""


def nearest_word(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one may be a slip for."""
    import difflib

    matches = difflib.get_close_matches(word, list(known), n=1, cutoff=0.5)
    return next(iter(matches), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    """An ending for a message about an unknown word."""
    nearest = nearest_word(word, known)
    if nearest is None:
        return ""
    return f"; did you mean {nearest!r}?"


def some_of(texts: Sequence[str], most: int = 10) -> str:
    named = ", ".join(texts[:most])
    if len(texts) > most:
        return f"{named} and {len(texts) - most:,} more"
    return named
