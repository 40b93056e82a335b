"""Running the probe so that nothing the package does can hang the tool or outlive it."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from apicompat.probe import ending
from apicompat.probe.request import ENTRY, Request
from apicompat.probe.result import CANNOT_WRITE, TOO_OLD, Failure, Footprint, ResultLines, Skip
from apicompat.sides.results import Earlier
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import delete_file, replace_files, scratch_folder
from apicompat.system.progress import Progress

# Each would change what an import does, or keep the interpreter from ending.
DROPPED_VARIABLES = ("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONINSPECT", "PYTHON_LAZY_IMPORTS")
_FIRST_WINDOWS_EXCEPTION = 0x80000000  # a process that crashes there exits with such a code
_TO_COMPARE = ("model.api", "model.wire", "golden.codec", "sides.drift")
_TO_JUDGE = ("rules.functions", "rules.classes", "rules.comparison", "release.changes")
_LINES_OF_A_RESULT = 6
_RUNNING: list[str] = []

Process = subprocess.Popen[bytes]
_Start = Callable[..., Process]


class FailedImportError(ApicompatError):
    """The package's own code raised as it was imported."""

    def __init__(self, message: str, package: str, cause: Skip) -> None:
        super().__init__(message)
        self.package = package
        self.cause = cause


class MissingModuleError(FailedImportError):
    """The package imports something that the interpreter doesn't have."""


def run_probe(
    request: Request,
    python: str,
    cwd: Path,
    timeout: float,
    how_to_see: Callable[[str], str],
    progress: Progress,
    earlier: Earlier | None = None,
) -> tuple[ResultLines, Footprint | None]:
    """The classes that are as they were in the `earlier` run need not be described."""
    with scratch_folder() as scratch, _in_line(scratch / "running") as earlier_runs:
        request = request._replace(
            read_ahead=request.read_ahead and request.tensorflow is None,
            earlier_runs=earlier_runs,
            parsed_file=str(scratch / "parsed"),
            basis_file=str(scratch / "basis"),
            status_file=str(scratch / "status"),
            result_file=str(scratch / "result"),
        )
        replace_files({scratch / "request": json.dumps(request._asdict()).encode()})
        if earlier:
            replace_files({scratch / "basis": earlier.basis})
        try:
            with _started(request, python, cwd, scratch) as worker:
                code = _wait(worker, request, _meanwhile(request, earlier), timeout, progress)
        except OSError as error:
            raise ApicompatError(f"can't run {python}: {error.strerror}") from None
        finally:
            progress.done()
        return _read_result(scratch, code, request, python, timeout, how_to_see)


@contextlib.contextmanager
def _in_line(file: Path) -> Iterator[list[str]]:
    """The files of the probes that other threads have running. This one's is there till the end."""
    replace_files({file: b""})
    _RUNNING.append(str(file))
    try:
        running = list(_RUNNING)
        yield running[: running.index(str(file))]
    finally:
        _RUNNING.remove(str(file))
        delete_file(file)


def _meanwhile(request: Request, earlier: Earlier | None) -> list[Callable[[], object]]:
    """What the tool can do while it waits. After a small edit there is likely a finding."""
    names = _TO_COMPARE if request.read_ahead else (*_TO_COMPARE, *_TO_JUDGE)
    steps: list[Callable[[], object]] = []
    steps += [partial(importlib.import_module, f"apicompat.{name}") for name in names]
    if earlier:
        steps += [lambda: earlier.api, lambda: earlier.hints]
    return steps


def _has_a_core_free(request: Request) -> bool:
    return not request.read_ahead or os.path.exists(request.parsed_file)


def _read_result(
    scratch: Path,
    code: int | None,
    request: Request,
    python: str,
    timeout: float,
    how_to_see: Callable[[str], str],
) -> tuple[ResultLines, Footprint | None]:
    if code == CANNOT_WRITE:
        raise ApicompatError(f"can't write a temporary file in {scratch.parent}; is it full?")
    lines = _contents(scratch / "result").split(b"\n")[:-1]  # whole lines only
    if code == 0 and len(lines) == 1:
        failure = Failure(**json.loads(lines[0]))
        message = f"{failure.message} [{python}]"
        if failure.statement is not None:
            message = failure.message + how_to_see(failure.statement)
        if failure.cause is None:
            raise ApicompatError(message)
        kind = MissingModuleError if failure.lacks_module else FailedImportError
        raise kind(message, request.package, Skip(*failure.cause))
    if code != 0 or len(lines) != _LINES_OF_A_RESULT:
        raise ApicompatError(f"{_explain_death(code, scratch, timeout)} [{python}]")
    *result, footprint = lines
    return ResultLines(*result), Footprint(**json.loads(footprint)) if footprint else None


def _wait(
    worker: Process,
    request: Request,
    meanwhile: Sequence[Callable[[], object]],
    timeout: float,
    progress: Progress,
) -> int | None:
    """The probe's exit code, or None if it was stuck on one step for too long."""
    waiter = threading.Thread(target=worker.wait, daemon=True)  # `wait(timeout)` would poll
    waiter.start()
    last_status = None
    since = time.monotonic()
    scratch, to_do = Path(request.status_file).parent, list(meanwhile)
    while True:
        while to_do and waiter.is_alive() and _has_a_core_free(request):
            to_do.pop(0)()
        waiter.join(min(0.02 if to_do else 0.2, timeout))
        if not waiter.is_alive():
            return worker.returncode
        with contextlib.suppress(OSError):
            status = (scratch / "status").stat().st_mtime_ns
            if status != last_status:
                last_status = status
                since = time.monotonic()
        if time.monotonic() - since > timeout:
            return None
        progress.working(_activity(scratch))


def _explain_death(code: int | None, scratch: Path, timeout: float) -> str:
    activity = _activity(scratch)
    if code is None:
        doing = activity or "starting the interpreter"
        return f"{doing} took more than {timeout:g} s; if it needs longer, raise --timeout"
    if not activity and code == TOO_OLD:
        return "apicompat needs Python 3.10 or later in the project's environment; see --python"
    if not activity:
        advice = "run it with `-c pass` to see why"
        return f"the interpreter could not run the probe: exit code {code}; {advice}"
    if code < 0:
        return f"{activity} crashed the interpreter: {signal.strsignal(-code)} (signal {-code})"
    if code >= _FIRST_WINDOWS_EXCEPTION:
        return f"{activity} crashed the interpreter: Windows exception 0x{code:08X}"
    return f"{activity} made the interpreter exit with code {code}"


def _activity(scratch: Path) -> str:
    return _contents(scratch / "status").partition(b"\n")[0].decode(errors="replace")


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _started(
    request: Request, python: str, cwd: Path, scratch: Path
) -> contextlib.AbstractContextManager[Process]:
    """The process that takes the snapshot. The request must be in the scratch folder."""
    snapshot = [python, ENTRY, "probe.snapshot", str(scratch / "request")]
    reader = None
    if request.read_ahead:
        reader = [python, ENTRY, "probe.read", str(scratch / "request")]
    return contained(snapshot, cwd, _environment(request), scratch.name, reader)


def contained(
    command: list[str],
    cwd: Path,
    variables: Mapping[str, str],
    mark: str,
    reader: list[str] | None = None,
) -> contextlib.AbstractContextManager[Process]:
    """A Python process that is ended afterwards, with all that it has started.

    `mark` is a name that no other run has.
    """
    variables = {**variables, ending.RUN_MARK: mark}
    start = partial(processes.start, cwd=cwd, variables=variables)
    if sys.platform == "win32":
        return _in_a_job(start, command, reader)
    return _in_a_group(start, command, reader or [command[0], "-I", "-S", ending.__file__], mark)


def _environment(request: Request) -> dict[str, str]:
    environment = {
        name: value for name, value in os.environ.items() if name not in DROPPED_VARIABLES
    }
    if request.isolated:
        environment.pop("PYTHONPATH", None)
    return environment | {"PYTHONHASHSEED": "0"}


@contextlib.contextmanager
def _in_a_group(
    start: _Start, snapshot: list[str], companion: list[str], mark: str
) -> Iterator[Process]:
    """The companion leads the process group, and ends it if the tool is killed."""
    leader = start(companion, process_group=0, holding_stdin=True)
    running = [leader]
    try:
        running.append(start(snapshot, process_group=leader.pid))
        yield running[-1]
    finally:
        ending.end_all(leader.pid, mark)
        _reap(running)


if sys.platform == "win32":

    @contextlib.contextmanager
    def _in_a_job(
        start: _Start, snapshot: list[str], reader: list[str] | None
    ) -> Iterator[Process]:
        from apicompat.system import windows_job

        job = windows_job.Job()
        running = []
        try:
            for command in filter(None, (reader, snapshot)):
                running.append(start(command, creationflags=windows_job.CREATION_FLAGS))
                job.adopt(running[-1].pid)
            yield running[-1]
        finally:
            job.end()
            _reap(running)


def _reap(running: list[Process]) -> None:
    for process in running:
        process.kill()
        process.wait()
        if process.stdin:
            process.stdin.close()
