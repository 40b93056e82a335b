"""From a folder of goldens to an `Api`, and back."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.golden import codec, names
from apicompat.golden.folder import MANIFEST, Folder, check_limits
from apicompat.golden.manifest import dialect_of, format_of
from apicompat.model.api import Api, Class, Dialect, Golden, Module
from apicompat.model.distribution import Distribution
from apicompat.system.errors import ApicompatError
from apicompat.system.files import delete_file, delete_leftovers, replace_files

# Loads that share one of these parse a golden once, though both folders hold it.
ParsedGoldens = dict[tuple[bytes, Dialect], Golden]


@dataclass(frozen=True)
class StoredGoldens:
    """What a folder holds of some packages, file by file."""

    api: Api
    by_file: Mapping[str, Golden]
    malformed: Sequence[str]
    other_files: Sequence[str]  # named like the packages' goldens, but not goldens


def load(folder: Folder, packages: Sequence[str] = (), parsed: ParsedGoldens | None = None) -> Api:
    """The API that the folder records of these packages, or of all if none is named."""
    dialect = dialect_of(folder)
    format = format_of(folder)
    files = folder.of_packages(packages) if packages else folder.files
    parsed = {} if parsed is None else parsed
    strays, goldens = [], []
    for name, data in files.items():
        golden = _parse_once(data, f"{folder.label}/{name}", dialect or "apicompat", parsed)
        if names.is_named_for(name, golden.path):
            goldens.append(golden)
        else:
            strays.append(golden)
    if dialect is None or not files:
        raise ApicompatError(_nothing_to_load(folder, packages))
    if dialect == "apicompat" and goldens:
        return _api_of(goldens, dialect, format)  # as for `check`, a stray copy is no golden
    # Strays go first, so that none takes the place of the real one.
    return _api_of([*strays, *goldens], dialect, format)


def _parse_once(data: bytes, label: str, dialect: Dialect, parsed: ParsedGoldens) -> Golden:
    if (data, dialect) not in parsed:
        parsed[data, dialect] = codec.parse(data, label, dialect)
    return parsed[data, dialect]


def _nothing_to_load(folder: Folder, packages: Sequence[str]) -> str:
    if packages:
        return f"no goldens of {', '.join(packages)} in {folder.label}"
    return f"no goldens in {folder.label}"


def load_expecting(
    expected: Api,
    folder: Folder,
    packages: Sequence[str],
    format: int,
    may_repair: Callable[[str], bool],
) -> StoredGoldens:
    """Load goldens that probably record this API. Those whose bytes are right are not parsed.

    A malformed golden is an error, unless `may_repair` says yes to its path.
    """
    expected_by_file = _by_file_name(expected)
    by_file: dict[str, Golden] = {}
    malformed, other_files = [], []
    for name, data in folder.of_packages(packages).items():
        golden = expected_by_file.get(name)
        if golden and codec.is_rendering(data, golden, expected.dialect):
            by_file[name] = golden
            continue
        path = golden.path if golden else folder.claimed_path(name)
        if path is None:
            other_files.append(name)
            continue
        try:
            by_file[name] = _parse_as(path, data, f"{folder.label}/{name}", expected.dialect)
        except ApicompatError as error:
            if not may_repair(path):
                raise ApicompatError(f"{error}; `apicompat update` rewrites it") from None
            malformed.append(name)
    # What a malformed golden held is unknown, so it is taken to be as expected: no change.
    assumed = filter(None, map(expected_by_file.get, malformed))
    api = _api_of([*by_file.values(), *assumed], expected.dialect, format)
    return StoredGoldens(api, by_file, malformed, other_files)


def _parse_as(path: str, data: bytes, label: str, dialect: Dialect) -> Golden:
    golden = codec.parse(data, label, dialect)
    if golden.path != path:
        raise ApicompatError(f"{label}:1: malformed golden: its path should be {path!r}")
    return golden


def _by_file_name(api: Api) -> dict[str, Golden]:
    """Each module, class and distribution, under the name of its golden."""
    by_file: dict[str, Golden] = {}
    for path, module in api.modules.items():
        by_file[names.file_name(path)] = module
    for path, cls in api.classes.items():
        if path in api.modules:
            by_file[names.class_file_name(path)] = cls
        else:
            by_file[names.file_name(path)] = cls
    for path, distribution in api.distributions.items():
        by_file[names.distribution_file_name(path)] = distribution
    return by_file


def _api_of(goldens: Iterable[Golden], dialect: Dialect, format: int) -> Api:
    modules: dict[str, Module] = {}
    classes: dict[str, Class] = {}
    distributions: dict[str, Distribution] = {}
    for golden in goldens:
        if isinstance(golden, Module):
            modules[golden.path] = golden
        elif isinstance(golden, Class):
            classes[golden.path] = golden
        else:
            distributions[golden.path] = golden
    return Api(modules, classes, dialect, format=format, distributions=distributions)


@dataclass(frozen=True)
class FileChanges:
    write: Mapping[str, bytes]
    delete: Sequence[str]

    def names(self) -> list[str]:
        return [*self.write, *self.delete]


def plan_changes(stored: StoredGoldens, api: Api, label: str) -> FileChanges:
    """What would make the goldens record this API. One that already means the same is kept."""
    wanted = _by_file_name(api)
    write = {}
    for name, golden in wanted.items():
        current = stored.by_file.get(name)
        if current is not golden and current != golden:  # `is` spares a deep comparison
            write[name] = codec.render(golden, api.dialect)
    check_limits(label, {name: len(write.get(name, b"")) for name in wanted})
    present = {*stored.by_file, *stored.malformed}
    return FileChanges(write, sorted(present - wanted.keys()))


def apply_changes(folder: Path, changes: FileChanges, manifest: bytes | None) -> None:
    """Call this under `write_lock`."""
    delete_leftovers(folder)  # even if there is nothing to write
    contents = {}
    if manifest is not None:  # it goes first, to mark a half-filled folder as ours
        contents[folder / MANIFEST] = manifest
    for name, data in changes.write.items():
        contents[folder / name] = data
    replace_files(contents)
    for name in changes.delete:
        delete_file(folder / name)


@contextlib.contextmanager
def write_lock(project: Path) -> Iterator[None]:
    """One writer at a time. It leaves no file behind."""
    if sys.platform == "win32":  # which can't lock a folder, but deletes a lock file after use
        import hashlib
        import tempfile

        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:16]
        with FileLock(Path(tempfile.gettempdir(), f"apicompat-{name}.lock")):
            yield
    else:
        import fcntl

        descriptor = os.open(project, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):  # some network file systems have no such lock
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
