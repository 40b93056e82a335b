"""File names that stay distinct on a file system that ignores case or normalises accents."""

from __future__ import annotations

import hashlib
import re

SUFFIX = ".pbtxt"
_LONGEST_STEM = 180
_SPECIAL = re.compile(r"[^a-z0-9_.]")


def stem(path: str) -> str:
    text = _SPECIAL.sub(_escape, path)
    if len(text) <= _LONGEST_STEM:
        return text
    return f"{text[: _LONGEST_STEM - 17]}~{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if "A" <= char <= "Z":
        return f"-{char.lower()}"
    return f"+{ord(char):x}+"


def file_name(path: str) -> str:
    return stem(path) + SUFFIX


def class_file_name(path: str) -> str:
    """For a class that shares its path with a module, and so gives way to it."""
    return f"{stem(path)}.class{SUFFIX}"


def distribution_file_name(package: str) -> str:
    """No path has this name, since an escape ends as it starts."""
    return f"{stem(package)}.+distribution{SUFFIX}"


def is_named_for(name: str, path: str) -> bool:
    return name in (file_name(path), class_file_name(path), distribution_file_name(path))


def prefix(package: str) -> str:
    """How the name of each of the package's goldens starts."""
    return (stem(package) + ".")[: _LONGEST_STEM - 17]
