"""All that this run's result depends on, for the tool's cache."""

from __future__ import annotations

import os
import re
import site
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES

from ...model.paths import within
from ..edits import kinds_in
from ..inputs.watching import RECORD, has_seen_all_bodies, read_unwatched
from ..objects import file_of, folders_of, is_stdlib, loaded_modules, top_level
from ..result import Editable, Footprint
from .loader import Loader

_EXTENSIONS = tuple(EXTENSION_SUFFIXES)
_NEAR_AN_END = 2**17  # bytes; an ELF file names what it imports near one of its ends
# The system's functions through which compiled code reads from outside, as a binary names them.
_READS_FROM_OUTSIDE = re.compile(
    rb"_{0,2}(w?f?open(at)?|l?x?statx?|f?access(at)?|opendir|(secure_|w)?getenv|dlopen|socket"
    rb"|popen|system|v?fork|posix_spawnp?|syscall|CreateFile[AW]|GetEnvironmentVariable[AW])(64)?"
)


def find_footprint(loader: Loader) -> Footprint | None:
    """None if the result may depend on what can't be watched, or can't be written down."""
    if RECORD.may_miss_inputs:
        return None
    extensions = [file for file in RECORD.own_files if file.endswith(_EXTENSIONS)]
    if any(map(_can_read_from_outside, extensions)):
        return None
    if any(map(loader.secrets.named, [*RECORD.opened, *RECORD.tested, *RECORD.listed_folders])):
        return None
    modules = loaded_modules()
    folders = _absolute([*sys.path, *sys.path_importer_cache, site.USER_SITE])
    folders += sorted(RECORD.searched_folders.difference(folders))
    environment = os.path.join(sys.prefix, "pyvenv.cfg")
    others = [each for name, each in modules.items() if top_level(name) != top_level(__name__)]
    imported = _beyond_the_interpreter(map(file_of, others))
    possible_files = {*imported, *_absolute([*loader.cache.loaded, environment, os.__file__])}
    files = set(filter(os.path.isfile, [*possible_files, *folders]))  # a "folder" may be a zip
    files.update(_beyond_the_interpreter(RECORD.files_run))  # one that has gone since must count
    trees = _trees(loader.package, modules)
    if _has_compiled_code(modules):  # it may have been handed a file, and opened that unseen
        files.update(file for tree in trees for file in _data_below(tree))
    return Footprint(
        python=sys.executable,
        files=sorted(files | RECORD.files | RECORD.tested),
        folders=folders,
        listed_folders=sorted(RECORD.listed_folders),
        trees=sorted(trees),
        variables=None if RECORD.has_listed_variables else sorted(RECORD.variables),
        editable=_editable(loader) if has_seen_all_bodies() else {},
    )


def _beyond_the_interpreter(files: Iterable[object]) -> Iterator[str]:
    """The standard library changes as a whole, so the interpreter and `os` stand for all of it."""
    library = os.path.join(os.path.dirname(os.__file__), "")
    for file in _absolute(files):
        if not file.startswith(library) or "-packages" in file.removeprefix(library):
            yield file


def _can_read_from_outside(extension: str) -> bool:
    data = read_unwatched(extension)
    if data.startswith(b"\x7fELF"):  # whose bulk is often for debugging, and slow to search
        data = data[:_NEAR_AN_END] + data[-_NEAR_AN_END:]
    return any(map(_READS_FROM_OUTSIDE.fullmatch, set(data.split(b"\0"))))


def _trees(package: str, modules: dict[str, object]) -> set[str]:
    trees = set()
    for name, module in modules.items():
        if within(name, top_level(package)):
            trees.update(_absolute(folders_of(module)))
    return trees or set(_absolute([file_of(modules.get(package))]))


def _has_compiled_code(modules: dict[str, object]) -> bool:
    others = [module for name, module in modules.items() if not is_stdlib(name)]
    return any((file_of(module) or "").endswith(_EXTENSIONS) for module in others)


def _data_below(tree: str) -> Iterator[str]:
    """Not inside a subpackage: one that is imported is a tree of its own."""
    for folder, folders, names in os.walk(tree):
        if folder != tree and ("__init__.py" in names or folder.endswith("__pycache__")):
            folders.clear()
        else:
            data = (name for name in names if not name.endswith((".py", ".swp", "~")))
            yield from (os.path.join(folder, name) for name in data)


def _editable(loader: Loader) -> dict[str, Editable]:
    """The package's modules that were seen to run, less those that were read as text."""
    lines = {file: list(each) for file, each in RECORD.lines.items()}
    for code in list(RECORD.bodies):
        # A lambda or the like in a function runs only after it, and annotations are not its body.
        if not code.co_name.startswith("<") and code.co_name != "__annotate__":
            lines.setdefault(os.path.abspath(code.co_filename), []).append(code.co_firstlineno)
    editable = {}
    for file, code in RECORD.code.items():
        if os.path.isabs(file) and file not in RECORD.files:
            digest = loader.cache.prepare(file)
            editable[file] = Editable(digest, kinds_in(code), lines.get(file, []), sys.version)
    return editable


def _absolute(paths: Iterable[object]) -> list[str]:
    return [os.path.abspath(path) for path in paths if type(path) is str]
