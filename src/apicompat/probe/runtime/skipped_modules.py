"""The public modules that could not be imported here, and whose source is read instead."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.paths import name_of
from ...source.names import Source
from ...source.scopes import SourceFile
from ..inputs.layout import submodules
from .loading import Loader


def skipped_files(loader: Loader, source: Source) -> dict[str, SourceFile]:
    """With those below them. One that is broken by its own fault imports nowhere."""
    files: dict[str, SourceFile] = {}
    for path in loader.skipped_modules:
        if not loader.skipped[path].is_broken:
            files.update(_at_and_below(path, loader, source))
    return files


def _at_and_below(path: str, loader: Loader, source: Source) -> Iterator[tuple[str, SourceFile]]:
    file = source.module(path)
    if file is None:
        return
    yield path, file
    for module in submodules(path, loader.files.folders_of(path)):
        is_public = not module.is_test and not name_of(module.path).startswith("_")
        is_public = is_public and loader.start.has_module(module.path)
        if (is_public or loader.is_included(module.path)) and not loader.is_excluded(module.path):
            yield from _at_and_below(module.path, loader, source)
