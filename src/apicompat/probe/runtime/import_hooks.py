"""Changes to Python's import machinery, which last as long as the probe's process."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from importlib.util import source_from_cache
from types import CodeType
from typing import Any, NamedTuple

from ...model.paths import within
from ..change_times import change_time
from ..inputs.files import is_ignored
from ..inputs.watching import RECORD, depend_on_file
from .status import Status

_LoadingMethod = Callable[[Any, Any], Any]


class ImportRecord(NamedTuple):
    files_run: set[str]  # even by an import that failed
    own_files: set[str]  # those of them that are the package's
    code: dict[str, CodeType]  # by file: what the compiler made of each of the package's
    failures: dict[str, BaseException]  # by the package's module, even if its importer went on


def watch_imports(package: str, status: Status, record: ImportRecord) -> None:
    """Note each file that runs, and announce the package's: private modules can hang too."""

    def watching(load: _LoadingMethod) -> _LoadingMethod:
        def watched(loader: Any, module: Any) -> Any:
            record.files_run.add(loader.path)
            if is_ignored(loader.path):
                depend_on_file(loader.path)
                RECORD.opened.append(loader.path)
            elif type(loader) is not SourceFileLoader:  # it may rewrite the source
                depend_on_file(loader.path)
            if not within(loader.name, package):
                return load(loader, module)
            record.own_files.add(loader.path)
            outer_activity = status.activity
            status.announce(f"importing {loader.name}")
            try:
                return load(loader, module)
            except BaseException as error:
                record.failures.setdefault(loader.name, error)
                raise
            finally:
                status.announce(outer_activity)

        # warnings.warn(stacklevel=...) passes over frames of the import machinery by name.
        watched.__code__ = watched.__code__.replace(co_filename="<frozen importlib._bootstrap>")
        return watched

    for cls, method in (
        (SourceFileLoader, "exec_module"),
        (ExtensionFileLoader, "create_module"),
        (ExtensionFileLoader, "exec_module"),
    ):
        setattr(cls, method, watching(getattr(cls, method)))
    _watch_code(record)


def _watch_code(record: ImportRecord) -> None:
    """Some is run without an import, as by `runpy`."""
    get_code = SourceFileLoader.get_code

    def watched(self: SourceFileLoader, name: str) -> CodeType | None:
        if self.path not in record.files_run:
            depend_on_file(self.path)
        code = get_code(self, name)
        if code and self.path in record.own_files:
            record.code[self.path] = code
        return code

    SourceFileLoader.get_code = watched  # type: ignore[method-assign,assignment]


def distrust_stale_bytecode() -> None:
    """Python accepts bytecode whose source kept its size and its second; demand a newer one."""
    read = SourceFileLoader.get_data

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        if str(path).endswith(".pyc") and _is_stale(str(path)):
            raise OSError("stale bytecode")
        return read(self, path)

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign,assignment]


def write_no_bytecode_in(folders: Sequence[str]) -> None:
    """A build may ship whatever lies in the project's folders. An environment there is none."""
    write = SourceFileLoader.set_data
    starts = tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)

    def set_data(self: SourceFileLoader, path: str, *data: Any, **options: Any) -> None:
        if not str(path).startswith(starts) or "site-packages" in str(path).split(os.sep):
            write(self, path, *data, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign]


def _is_stale(bytecode: str) -> bool:
    try:
        file = source_from_cache(bytecode)
    except ValueError:
        return False
    source = os.stat(file)
    compiled = os.stat(bytecode)
    changed = change_time(file, source)
    if "site-packages" not in file.split(os.sep):
        return compiled.st_mtime_ns <= max(changed, source.st_mtime_ns)
    if changed <= change_time(bytecode, compiled):
        return False
    # An unpacked image has its files in any order, so only a change after its folder's counts.
    folder = os.path.dirname(file)
    return changed > change_time(folder, os.stat(folder))
