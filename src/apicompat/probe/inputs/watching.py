"""Watching what this process reads and which functions it runs, for the cache and for secrecy.

Python's hooks belong to the whole process and can't be taken off, so their record is global too.
"""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

_PROBE = __name__.partition(".")[0]
_MONITOR = 4  # Python sets 0, 1, 2 and 5 aside, for debuggers and the like
_OF_THE_MACHINE = ("/proc/", "/sys/", "/dev/")  # no stat tells when one of these changes
_OF_NO_ACCOUNT = ("/dev/null", "/dev/random", "/dev/urandom", "/dev/tty", "/proc/self/")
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
    "sys.addaudithook sys.monitoring.register_callback sys.setprofile sys.settrace"
).split()
# These hand the work to another process or another machine.
_DELEGATING_EVENTS = (
    "os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system subprocess.Popen "
    "_posixsubprocess.fork_exec _winapi.CreateProcess socket.connect socket.sendto"
).split()
# These read from outside where no hook sees what.
_UNWATCHABLE_EVENTS = (
    "ctypes.dlsym socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.gethostname "
    "winreg.OpenKey"
).split()
_CHANGING_EVENTS = (
    "os.chmod os.chown os.link os.mkdir os.symlink os.utime socket.bind "
    "_thread.start_joinable_thread _thread.start_new_thread"
).split()
_DESTROYING_EVENTS = "os.kill os.remove os.rename os.rmdir os.truncate shutil.rmtree".split()
# Python raises no event for the functions that test a path.
_PATH_TESTS = ("access", "lstat", "readlink", "stat")
_WINDOWS_PATH_TESTS = ("exists", "isdir", "isfile", "islink", "lexists")


class Record:
    def __init__(self) -> None:
        self.files_run: set[str] = set()  # even by an import that failed
        self.own_files: set[str] = set()  # those of them that are the package's
        self.code: dict[str, CodeType] = {}  # by file: what the compiler made of each of those
        self.failures: dict[str, BaseException] = {}  # by own module, even if its importer went on
        self.files: set[str] = set()  # of which any byte may matter
        self.written_files: set[str] = set()  # from the start, so nothing in them is from outside
        self.opened: list[str] = []  # those files that the package or its dependencies opened
        self.tested: set[str] = set()  # files and folders of which only the status was asked
        self.listed_folders: set[str] = set()
        self.searched_folders: set[str] = set()  # for modules or for distributions
        self.variables: set[str] = set()
        self.values: list[str] = []  # of those that the package or its dependencies asked for
        self.has_listed_variables = False
        self.bodies: list[CodeType] = []  # those that ran, or whose bytecode was read
        self.lines: dict[str, set[int]] = {}  # by file: those of the definitions that were read
        self.may_miss_bodies = False
        self.may_miss_inputs = False
        # It is told, and may raise, before anything changes outside this process: who asks, and
        # whether that destroys something.
        self.before_acting: Callable[[FrameType, bool], None] = lambda caller, destroys: None
        self.take_turn: Callable[[], None] = lambda: None  # then this, if the package is acting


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


@contextlib.contextmanager
def files_relied_on() -> Iterator[set[str]]:
    """In the end it has those that were read meanwhile, or of which a function was read or run."""
    relied_on: set[str] = set()
    files, lines, count = RECORD.files, RECORD.lines, len(RECORD.bodies)
    RECORD.files, RECORD.lines = set(), {}
    try:
        yield relied_on
    finally:
        run = [os.path.abspath(code.co_filename) for code in RECORD.bodies[count:]]
        relied_on.update(RECORD.files, RECORD.lines, RECORD.own_files.intersection(run))
        RECORD.files |= files
        for file, numbers in lines.items():
            RECORD.lines.setdefault(file, set()).update(numbers)


def read_unwatched(file: str, size: int = -1) -> bytes:
    """For whoever depends on less than the whole of a file. Empty if it can't be read."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read(size)
    except OSError:
        return b""


def start_watching(*, bodies_too: bool) -> None:
    _watch_variables()
    _watch_path_tests()
    handlers: dict[str, Callable[..., None]] = {
        "open": _note_open,
        "sqlite3.connect": _note_database,
        "os.listdir": _note_listing,
        "os.scandir": _note_scan,
        "ctypes.dlopen": _note_library,
        **dict.fromkeys(_CHANGING_EVENTS, _note_change),
        **dict.fromkeys(_DESTROYING_EVENTS, _note_destruction),
        **dict.fromkeys(_DELEGATING_EVENTS, _note_delegation),
        **dict.fromkeys(_UNWATCHABLE_EVENTS, _note_unwatchable),
    }
    if bodies_too:
        _watch_bodies()
        handlers["object.__getattr__"] = _note_attribute
        handlers.update(dict.fromkeys(_BLINDING_EVENTS, _note_blindness))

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
    _give_way_to_other_monitors()


def _give_way_to_other_monitors() -> None:
    """No id is set aside for the probe, so whoever asks for this one gets it."""
    monitoring: Any = vars(sys)["monitoring"]
    use_tool_id, get_tool = monitoring.use_tool_id, monitoring.get_tool

    def use(tool_id: int, name: str, /) -> None:
        if tool_id == _MONITOR and get_tool(_MONITOR) == _PROBE:
            monitoring.set_events(_MONITOR, 0)
            monitoring.register_callback(_MONITOR, monitoring.events.PY_START, None)
            monitoring.free_tool_id(_MONITOR)
        use_tool_id(tool_id, name)

    monitoring.use_tool_id = use


def _watch_variables() -> None:
    """All the other ways to read `os.environ` and `os.environb` go through these two methods."""
    cls: Any = type(os.environ)
    read, iterate = cls.__getitem__, cls.__iter__

    def watched_read(environ: Any, key: Any) -> Any:
        if isinstance(key, (str, bytes)):
            RECORD.variables.add(os.fsdecode(key))
        value = read(environ, key)
        if not _is_for_the_probe(sys._getframe(1)):
            RECORD.values.append(os.fsdecode(value))
        return value

    def watched_iterate(environ: Any) -> Any:
        RECORD.has_listed_variables = True
        return iterate(environ)

    cls.__getitem__ = watched_read
    cls.__iter__ = watched_iterate


class _WatchedTest:
    """It stands in for a built-in function. A plain function would become a method in a class."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__ = function

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        """For `os.stat in os.supports_fd`, and the like."""
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __call__(self, path: Any, *arguments: Any, **options: Any) -> Any:
        if not _is_for_the_probe(sys._getframe(1)):
            with contextlib.suppress(TypeError, ValueError):  # such as a file descriptor
                _note_path(_absolute(path), RECORD.tested)
        return self.__wrapped__(path, *arguments, **options)


def _watch_path_tests() -> None:
    for name in _PATH_TESTS:
        setattr(os, name, _WatchedTest(getattr(os, name)))
    if sys.platform == "win32":  # where these go straight to the system
        for name in _WINDOWS_PATH_TESTS:
            setattr(os.path, name, _WatchedTest(getattr(os.path, name)))
    if accessor := getattr(sys.modules.get("pathlib"), "_NormalAccessor", None):  # Python 3.10
        accessor.stat = os.stat


def _is_for_the_probe(caller: FrameType) -> bool:
    """Going by the nearest code that is not the standard library's."""
    for frame in frames_outwards_from(caller):
        top = module_of_frame(frame).partition(".")[0]
        if top not in sys.stdlib_module_names:
            return top == _PROBE
    return False


def _note_open(caller: FrameType, path: Any, mode: object, flags: int) -> None:
    file = _absolute(path)
    if flags & (os.O_WRONLY | os.O_RDWR) and not file.startswith(_OF_THE_MACHINE):
        _note_act(caller, bool(flags & os.O_TRUNC))
    if flags & (os.O_TRUNC | os.O_EXCL):
        RECORD.written_files.add(file)
    elif (
        not flags & os.O_WRONLY
        and module_of_frame(caller) != __name__
        and not _is_importing(caller)
    ):
        _note_read(file)


def _is_importing(caller: FrameType) -> bool:
    for frame in frames_outwards_from(caller):
        if frame.f_code.co_name != "get_data":
            return (
                frame.f_code.co_name == "get_code" and module_of_frame(frame) in _IMPORT_MACHINERY
            )
    return False


def _note_read(file: str) -> None:
    if file.startswith(_OF_THE_MACHINE):
        RECORD.may_miss_inputs |= not file.startswith(_OF_NO_ACCOUNT)
    elif file not in RECORD.written_files:
        _note_path(file, RECORD.files)
        RECORD.opened.append(file)


def _note_path(path: str, if_it_exists: set[str]) -> None:
    if path in RECORD.written_files:
        return
    if os.path.exists(path):
        if_it_exists.add(path)
    else:
        RECORD.listed_folders.update(map(_nearest_folder, (path, os.path.realpath(path))))


def _note_database(caller: FrameType, path: Any) -> None:
    """SQLite opens its files itself, and may keep the latest data in a second one."""
    if os.fsdecode(path) not in (":memory:", ""):
        _note_delegation(caller)
        RECORD.opened.append(_absolute(path))


def _note_library(caller: FrameType, name: object) -> None:
    RECORD.may_miss_inputs |= name is not None  # ctypes itself opens the interpreter


def _note_act(caller: FrameType, destroys: bool) -> None:
    RECORD.before_acting(caller, destroys)
    if not _is_for_the_probe(caller):
        RECORD.take_turn()


def _note_change(caller: FrameType, *arguments: object) -> None:
    _note_act(caller, False)


def _note_destruction(caller: FrameType, *arguments: object) -> None:
    _note_act(caller, True)


def _note_delegation(caller: FrameType, *arguments: object) -> None:
    """A command may print the files and the variables that it names."""
    _note_act(caller, False)
    RECORD.may_miss_inputs = True
    for word in re.findall(r"[\w./~-]+", repr(arguments[:2])):
        if word in os.environ:
            RECORD.values.append(os.environ[word])
        file = _absolute(os.path.expanduser(word))
        if os.path.isfile(file) and not os.access(file, os.X_OK):
            RECORD.opened.append(file)


def _note_unwatchable(caller: FrameType, *arguments: object) -> None:
    RECORD.may_miss_inputs |= not _is_for_the_probe(caller)  # which uses ctypes on Windows


def _note_listing(caller: FrameType, path: Any) -> None:
    folder, module = _absolute(path or os.curdir), module_of_frame(caller)
    if module.startswith(_IMPORT_MACHINERY):
        RECORD.searched_folders.add(_nearest_folder(folder))
    elif not module.startswith(_PROBE):
        RECORD.listed_folders.add(_nearest_folder(folder))


def _note_scan(caller: FrameType, path: Any) -> None:
    """Its entries give their status with no further call. The standard library asks for none."""
    _note_listing(caller, path)
    top = module_of_frame(caller).partition(".")[0]
    if top != _PROBE and top not in sys.stdlib_module_names:
        folder = _absolute(path or os.curdir)
        RECORD.tested.update(os.path.join(folder, name) for name in os.listdir(folder))


def _nearest_folder(path: str) -> str:
    """A path that doesn't exist may be a secret. It can't appear unless this folder changes."""
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _note_attribute(caller: FrameType, holder: object, name: str) -> None:
    if name != "__code__" or type(holder) is not FunctionType:
        return
    is_for_signature = module_of_frame(caller).partition(".")[0] in _SIGNATURE_READERS
    if not is_for_signature or caller.f_code.co_name == "getclosurevars":
        depend_on_body(holder)


def _note_blindness(caller: FrameType, *arguments: object) -> None:
    RECORD.may_miss_bodies = True


def frames_outwards_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def module_of_frame(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))
