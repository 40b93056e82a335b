"""Which modules the project has files for, whether or not they could be imported."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ...model.paths import name_of, parent_of, upwards_from
from ...source.modules import is_spelled_as_on_disk
from ...source.names import Source
from ...source.scopes import SourceFile
from ...source.unbuilt import has_generated_name, sign_of_build
from .modules import file_of, folders_of
from .objects import top_level


class OwnFiles:
    """It adds to `files_used` what its answers rest on."""

    def __init__(
        self, source: Source, search_paths: Sequence[str], project_folder: str, files_used: set[str]
    ) -> None:
        self._source = source
        self._search_paths = [os.path.realpath(path) for path in search_paths]
        self._project_folder = project_folder
        self._files_used = files_used

    def owns(self, module: str) -> bool:
        """The project's other packages count too, but not a `_pkg` that may be installed apart."""
        top = sys.modules.get(top_level(module))
        if top is None or self._source.owns(module):
            return top is not None
        file = file_of(top)
        if file is None:
            return False
        home = os.path.dirname(folders_of(top)[0] if folders_of(top) else file)
        return os.path.realpath(home) in self._search_paths

    def file(self, module: str) -> SourceFile | None:
        if not self._source.owns(module) and self.owns(module):
            path = file_of(sys.modules.get(module))
            return self._source.file(path, module) if path else None
        return self._source.module(module)

    def has_source(self, module: str) -> bool:
        stems = [os.path.join(each, name_of(module)) for each in self.folders_of(parent_of(module))]
        return any(_is_module(stem + ".py") or _holds_code(stem) for stem in stems)

    def folders_of(self, package: str) -> list[str]:
        """Even if it isn't imported."""
        if package in sys.modules:
            return folders_of(sys.modules[package])
        file = self._source.module(package)
        if file is None or not file.is_package:
            return []
        return [file.path if os.path.isdir(file.path) else os.path.dirname(file.path)]

    def is_deleted(self, module: str) -> bool:
        """Whether one of the package's modules is absent, and no build would make it."""
        for path in reversed(list(upwards_from(module))):
            if not self.owns(path) or path in sys.modules or self.has_source(path):
                continue
            if has_generated_name(path):
                return False
            sign = sign_of_build(path, self.folders_of(parent_of(path)), self._project_folder)
            if sign is not None:
                self._files_used.add(sign)
            return sign is None
        return False


def _is_module(file: str) -> bool:
    return os.path.isfile(file) and is_spelled_as_on_disk(file)


def _holds_code(folder: str) -> bool:
    """Deleting a package's files leaves its folder behind, with bytecode in it."""
    if not os.path.isdir(folder) or not is_spelled_as_on_disk(folder):
        return False
    return any(name != "__pycache__" for name in os.listdir(folder))
