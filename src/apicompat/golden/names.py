"""File names that stay distinct on a file system that ignores case or normalises accents."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Container

from apicompat.model.api import Class, Namespace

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
    return f"-{char.lower()}" if "A" <= char <= "Z" else f"+{ord(char):x}+"


def file_name(namespace: Namespace, modules: Container[str]) -> str:
    """A class that shares its path with a module gives way to it."""
    clashes = isinstance(namespace, Class) and namespace.path in modules
    return stem(namespace.path) + (".class" if clashes else "") + SUFFIX


def names_for(path: str) -> tuple[str, str]:
    return stem(path) + SUFFIX, f"{stem(path)}.class{SUFFIX}"


def prefix(package: str) -> str:
    """How the name of each of the package's goldens starts."""
    return (stem(package) + ".")[: _LONGEST_STEM - 17]
