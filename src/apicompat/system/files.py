"""Reading text as people save it, and replacing files whole or not at all."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
import stat
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from apicompat.system import trust
from apicompat.system.errors import ApicompatError
from apicompat.system.windows import make_removable, patiently, unlimited

_TEMPORARY_SUFFIX = ".apicompat-tmp"
_CONFLICT = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)


def text_of(data: bytes, errors: str = "replace") -> str:
    """The text of a file with any BOM and any line ends."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # from PowerShell's `>`
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, label: str) -> str:
    """Like `text_of`, but it refuses another encoding, and an unfinished merge."""
    try:
        text = text_of(data, "strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ApicompatError(f"{label}:{line}: not UTF-8 text") from None
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise ApicompatError(f"{label}:{line}: merge-conflict markers")
    return text


def read_bytes(file: str | Path) -> bytes:
    def read() -> bytes:
        with open(unlimited(file), "rb", buffering=0) as stream:
            return stream.readall()

    trust.require_readable(file)
    try:
        return patiently(read, seconds=1)  # another run may be replacing it
    except OSError as error:
        raise ApicompatError(f"can't read {shown(file)}: {error.strerror}") from None


def parse_toml(data: bytes, label: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(data, label))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ApicompatError(f"{label}: not valid TOML: {error}") from None


def read_toml(file: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(file), shown(file))


def read_toml_if_any(file: Path) -> dict[str, Any]:
    return read_toml(file) if file.exists() else {}


def python_in(environment: Path) -> str | None:
    for name in ("bin/python", "Scripts/python.exe", "python.exe"):
        if os.path.isfile(environment / name):
            return str(environment / name)
    return None


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def shown(path: str | Path, start: str | Path = os.curdir) -> str:
    """A path as the user would type it from here, or from `start`."""
    try:
        relative = os.path.relpath(path, start)
    except ValueError:  # another drive
        return Path(path).as_posix()
    if relative.count("..") > 2:
        return Path(path).as_posix()
    return Path(relative).as_posix()


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        trust.add_own_folder(folder)
        yield folder


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file aside before replacing any, so that a full disk changes nothing."""
    staged: dict[Path, Path] = {}
    targets = {
        file.resolve() if file.is_symlink() else file: data for file, data in contents.items()
    }
    for folder in {file.parent for file in targets}:
        delete_leftovers(folder)
    try:
        for count, (file, data) in enumerate(targets.items()):
            staged[file] = file.with_name(f".{os.getpid()}-{count}{_TEMPORARY_SUFFIX}")
            _write_aside(file, staged[file], data)
        for file, aside in staged.items():
            _replace(aside, file)
    except BaseException as error:
        for aside in staged.values():
            with contextlib.suppress(OSError):
                delete_file(aside)
        if isinstance(error, OSError):
            raise ApicompatError(f"can't write {shown(file)}: {error.strerror}") from None
        raise


def delete_leftovers(folder: Path) -> None:
    """What a run that was killed had written aside."""
    for leftover in folder.glob(f".*{_TEMPORARY_SUFFIX}"):
        delete_file(leftover)


def delete_file(file: Path) -> None:
    """It need not exist."""
    make_removable(file)
    with contextlib.suppress(FileNotFoundError):
        patiently(lambda: os.unlink(unlimited(file)))


def _write_aside(file: Path, aside: Path, data: bytes) -> None:
    Path(unlimited(file.parent)).mkdir(parents=True, exist_ok=True)
    Path(unlimited(aside)).write_bytes(data)
    with contextlib.suppress(FileNotFoundError):
        os.chmod(unlimited(aside), stat.S_IMODE(os.stat(unlimited(file)).st_mode))


def _replace(aside: Path, file: Path) -> None:
    make_removable(file)
    patiently(lambda: os.replace(unlimited(aside), unlimited(file)))
