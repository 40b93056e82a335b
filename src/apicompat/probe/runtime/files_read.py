"""The files and folders that this run's result depends on, for the tool's cache."""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Iterable

from ...model.paths import within
from ..result import FilesRead
from .modules import file_of, folders_of, loaded_modules
from .objects import top_level


def find_files_read(package: str, files_run: set[str], sources: set[str]) -> FilesRead:
    modules = loaded_modules()
    folders = _absolute([*sys.path, *sys.path_importer_cache, site.USER_SITE])
    environment = os.path.join(sys.prefix, "pyvenv.cfg")
    possible_files = _absolute({*map(file_of, modules.values()), *sources, environment})
    files = set(filter(os.path.isfile, [*possible_files, *folders]))  # a "folder" may be a zip
    files.update(_absolute(files_run))  # one that was run and has gone since must count
    trees = set()
    for name, module in modules.items():
        if within(name, top_level(package)):
            trees.update(_absolute(folders_of(module)))
    return FilesRead(sys.executable, sorted(files), folders, sorted(trees))


def _absolute(paths: Iterable[object]) -> list[str]:
    return [os.path.abspath(path) for path in paths if type(path) is str]
