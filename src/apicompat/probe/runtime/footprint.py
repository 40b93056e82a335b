"""All that this run's result depends on, for the tool's cache."""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Iterable

from ...model.paths import within
from ..request import Request
from ..result import Footprint
from ..watching import RECORD, has_seen_all_bodies
from .loading import Loader
from .modules import file_of, folders_of, loaded_modules
from .objects import top_level


def find_footprint(request: Request, loader: Loader, sources: set[str]) -> Footprint:
    """`sources` are the files whose facts were read."""
    modules = loaded_modules()
    folders = _absolute([*sys.path, *sys.path_importer_cache, site.USER_SITE])
    environment = os.path.join(sys.prefix, "pyvenv.cfg")
    imported = _absolute(map(file_of, modules.values()))
    files_run = _absolute(loader.record.files_run)
    possible_files = {*imported, *_absolute([*sources, environment])}
    files = set(filter(os.path.isfile, [*possible_files, *folders]))  # a "folder" may be a zip
    files.update(files_run)  # one that has gone since must count
    trees = set()
    for name, module in modules.items():
        if within(name, top_level(request.package)):
            trees.update(_absolute(folders_of(module)))
    if not trees:
        trees.update(_absolute([file_of(modules.get(request.package))]))
    return Footprint(
        python=sys.executable,
        files=sorted(files | RECORD.files),
        folders=folders,
        listed_folders=sorted(RECORD.listed_folders),
        trees=sorted(trees),
        variables=None if RECORD.has_listed_variables else sorted(RECORD.variables),
        # A module that is there without having been seen to run may have run anything.
        read_whole=sorted(RECORD.files | (set(imported) - set(files_run))),
        lines_run=_lines_run(),
    )


def _lines_run() -> dict[str, list[int]] | None:
    if not has_seen_all_bodies():
        return None
    lines = {file: list(each) for file, each in RECORD.lines.items()}
    for code in list(RECORD.bodies):
        # A lambda or the like in a function runs only after it, and annotations are not its body.
        if not code.co_name.startswith("<") and code.co_name != "__annotate__":
            lines.setdefault(os.path.abspath(code.co_filename), []).append(code.co_firstlineno)
    return lines


def _absolute(paths: Iterable[object]) -> list[str]:
    return [os.path.abspath(path) for path in paths if type(path) is str]
