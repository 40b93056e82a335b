"""The modules that other distributions put into a namespace which they share with this project."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence

from ..inputs.files import text_of
from ..inputs.layout import stems_in
from .modules import folders_of

_SHARING_CALLS = ("extend_path(", "declare_namespace(")


def find_neighbours(top: str, search_paths: Sequence[str]) -> list[str]:
    """Their outermost paths. An installed copy has none, since all its files lie together."""
    own_places = {os.path.realpath(os.path.join(path, top)) for path in search_paths}
    folders = {os.path.realpath(folder) for folder in folders_of(sys.modules.get(top))}
    own = sorted(folders & own_places)
    return list(_neighbours_in(top, own, sorted(folders - own_places)))


def _neighbours_in(package: str, own: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    if not own or not others or not all(map(_is_shared, own)):
        return
    own_names = stems_in(own)
    for name in sorted(stems_in(others)):
        path = f"{package}.{name}"
        if name not in own_names or _is_only_left_over(name, own):
            yield path
        else:
            yield from _neighbours_in(path, _below(own, name), _below(others, name))


def _is_shared(folder: str) -> bool:
    file = os.path.join(folder, "__init__.py")
    return not os.path.exists(file) or any(call in text_of(file) for call in _SHARING_CALLS)


def _is_only_left_over(name: str, folders: Sequence[str]) -> bool:
    """A package that moves to another distribution leaves its bytecode behind."""
    below = _below(folders, name)
    return bool(below) and stems_in(below) <= {"__pycache__"}


def _below(folders: Sequence[str], name: str) -> list[str]:
    return list(filter(os.path.isdir, (os.path.join(folder, name) for folder in folders)))
