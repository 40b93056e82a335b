"""Watching what this process reads and which functions it runs, for the tool's cache.

Python's hooks belong to the whole process and can't be taken off, so their record is global too.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

_PROBE = __name__.partition(".")[0]
_MONITOR = 4  # Python sets 0, 1, 2 and 5 aside, for debuggers and the like
_OF_THE_MACHINE = ("/proc/", "/sys/", "/dev/")
_IMPORT_MACHINERY = (
    "_frozen_importlib_external",
    "importlib._bootstrap_external",
    "importlib.metadata",
    "importlib_metadata",
)
# They take a function's code object for its parameters and its flags alone.
_SIGNATURE_READERS = (_PROBE, "inspect", "typing", "annotationlib", "types", "asyncio")
# After one of these, a function may run where `sys.monitoring` doesn't tell of it.
_BLINDING_EVENTS = (
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
    "subprocess.Popen",
    "_posixsubprocess.fork_exec",
    "_winapi.CreateProcess",
    "sys.addaudithook",
    "sys.monitoring.register_callback",
    "sys.setprofile",
    "sys.settrace",
)


class Record:
    def __init__(self) -> None:
        self.files: set[str] = set()  # of which any byte may matter
        self.written_files: set[str] = set()  # from the start, so nothing in them is from outside
        self.listed_folders: set[str] = set()
        self.variables: set[str] = set()
        self.has_listed_variables = False
        self.bodies: list[CodeType] = []  # those that ran, or whose bytecode was read
        self.lines: dict[str, set[int]] = {}  # by file: those of the definitions that were read
        self.may_miss_bodies = False


RECORD = Record()


def depend_on_body(function: FunctionType) -> None:
    """For whoever reads the names or the constants in a function's bytecode."""
    RECORD.bodies.append(function.__code__)


def depend_on_file(file: str) -> None:
    """For an answer that any edit to the file may change, such as one with a line's number."""
    if file not in RECORD.files and os.path.isfile(file):
        RECORD.files.add(os.path.abspath(file))


def depend_on_lines(file: str, lines: range) -> None:
    """For whoever reads a definition's source."""
    RECORD.lines.setdefault(os.path.abspath(file), set()).update(lines)


def read_unwatched(file: str, size: int = -1) -> bytes:
    """For whoever depends on less than the whole of a file. Empty if it can't be read."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read(size)
    except OSError:
        return b""


def start_watching(*, bodies_too: bool) -> None:
    _watch_variables()
    if bodies_too:
        _watch_bodies()
    handlers: dict[str, Callable[..., None]] = {
        "open": _note_open,
        "sqlite3.connect": _note_read,
        "os.listdir": _note_listing,
        "os.scandir": _note_listing,
        "object.__getattr__": _note_attribute,
        **dict.fromkeys(_BLINDING_EVENTS, _note_blindness),
    }

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in handlers:
            with contextlib.suppress(OSError, TypeError, ValueError):  # the call itself will say
                handlers[event](sys._getframe(1), *arguments)

    sys.addaudithook(hook)


def has_seen_all_bodies() -> bool:
    if sys.version_info < (3, 12) or RECORD.may_miss_bodies:
        return False
    is_still_ours = sys.monitoring.get_tool(_MONITOR) == _PROBE
    return is_still_ours and sys.monitoring.get_events(_MONITOR) == sys.monitoring.events.PY_START


def _watch_bodies() -> None:
    if sys.version_info < (3, 12) or sys.monitoring.get_tool(_MONITOR):
        return
    disable = sys.monitoring.DISABLE

    def note_start(code: CodeType, offset: int) -> object:
        RECORD.bodies.append(code)
        return disable  # so each function costs one call, however often it runs

    sys.monitoring.use_tool_id(_MONITOR, _PROBE)
    sys.monitoring.register_callback(_MONITOR, sys.monitoring.events.PY_START, note_start)
    sys.monitoring.set_events(_MONITOR, sys.monitoring.events.PY_START)


def _watch_variables() -> None:
    """All the other ways to read `os.environ` and `os.environb` go through these two methods."""
    cls: Any = type(os.environ)
    read, iterate = cls.__getitem__, cls.__iter__

    def watched_read(environ: Any, key: Any) -> Any:
        if isinstance(key, (str, bytes)):
            RECORD.variables.add(os.fsdecode(key))
        return read(environ, key)

    def watched_iterate(environ: Any) -> Any:
        RECORD.has_listed_variables = True
        return iterate(environ)

    cls.__getitem__ = watched_read
    cls.__iter__ = watched_iterate


def _note_open(caller: FrameType, path: Any, mode: object, flags: int) -> None:
    if flags & (os.O_TRUNC | os.O_EXCL):
        RECORD.written_files.add(_absolute(path))
    elif not flags & os.O_WRONLY and _module_of(caller) != __name__ and not _is_importing(caller):
        _note_read(caller, path)


def _is_importing(caller: FrameType) -> bool:
    for frame in _outwards_from(caller):
        if frame.f_code.co_name != "get_data":
            return frame.f_code.co_name == "get_code" and _module_of(frame) in _IMPORT_MACHINERY
    return False


def _note_read(caller: FrameType, path: Any) -> None:
    file = _absolute(path)
    if file in RECORD.written_files or file.startswith(_OF_THE_MACHINE):
        return
    if os.path.isfile(file):
        RECORD.files.add(file)
    elif not os.path.exists(file):
        RECORD.listed_folders.add(_nearest_folder(file))


def _note_listing(caller: FrameType, path: Any) -> None:
    """Those who look only for modules are left out, since those are watched in any case."""
    folder = _absolute(path or os.curdir)
    is_for_modules = _module_of(caller).startswith((_PROBE, *_IMPORT_MACHINERY))
    if not is_for_modules and not (folder + "/").startswith(_OF_THE_MACHINE):
        RECORD.listed_folders.add(_nearest_folder(folder))


def _nearest_folder(path: str) -> str:
    """A path that doesn't exist may be a secret. It can't appear unless this folder changes."""
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _note_attribute(caller: FrameType, holder: object, name: str) -> None:
    if name != "__code__" or type(holder) is not FunctionType:
        return
    is_for_signature = _module_of(caller).partition(".")[0] in _SIGNATURE_READERS
    if not is_for_signature or caller.f_code.co_name == "getclosurevars":
        depend_on_body(holder)


def _note_blindness(caller: FrameType, *arguments: object) -> None:
    RECORD.may_miss_bodies = True


def _outwards_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))
