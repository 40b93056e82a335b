"""Running the probe so that nothing the package does can hang the tool or outlive it."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from apicompat import probe
from apicompat.errors import ApicompatError
from apicompat.files import replace_files
from apicompat.probe import ending
from apicompat.probe.request import Request
from apicompat.probe.result import CANNOT_WRITE, TOO_OLD, Failure, FilesRead, ResultLines
from apicompat.progress import Progress
from apicompat.sides.live.commands import how_to_see

_ENTRY = os.path.join(os.path.dirname(probe.__file__), "__main__.py")
# Each would change what an import does, or keep the interpreter from ending.
_DROPPED = ("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONINSPECT", "PYTHON_LAZY_IMPORTS")


class MissingModuleError(ApicompatError):
    """The package imports something that the interpreter doesn't have."""


def run_probe(
    request: Request, python: str, cwd: Path, timeout: float, progress: Progress
) -> tuple[ResultLines, FilesRead]:
    with tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        has_cache = bool(request.facts_folder)
        request = request._replace(
            facts_folder=request.facts_folder or name,
            status_file=str(scratch / "status"),
            result_file=str(scratch / "result"),
        )
        replace_files({scratch / "request": json.dumps(request._asdict()).encode()})
        try:
            with _started(request, python, cwd, scratch) as worker:
                if not has_cache:  # then the goldens' codec is needed next, and this time is idle
                    importlib.import_module("apicompat.golden.codec")
                code = _wait(worker, scratch, timeout, progress)
        except OSError as error:
            raise ApicompatError(f"can't run {python}: {error.strerror}") from None
        finally:
            progress.done()
        return _read_result(scratch, code, request, python, timeout)


def _read_result(
    scratch: Path, code: int | None, request: Request, python: str, timeout: float
) -> tuple[ResultLines, FilesRead]:
    if code == CANNOT_WRITE:
        raise ApicompatError(f"can't write a temporary file in {scratch.parent}; is it full?")
    lines = _contents(scratch / "result").split(b"\n")[:-1]  # whole lines only
    if code == 0 and len(lines) == 1:
        failure = Failure(**json.loads(lines[0]))
        message = f"{failure.message} [{python}]"
        if failure.statement is not None:
            message = failure.message + how_to_see(failure.statement, request, python)
        if failure.lacks_module:
            raise MissingModuleError(message)
        raise ApicompatError(message)
    if code != 0 or len(lines) != len(ResultLines._fields) + 1:
        raise ApicompatError(f"{_explain_death(code, scratch, timeout)} [{python}]")
    return ResultLines(*lines[:-1]), FilesRead(**json.loads(lines[-1]))


def _environment(request: Request, scratch: Path) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    if request.isolated:
        environment.pop("PYTHONPATH", None)
    return environment | {"PYTHONHASHSEED": "0", ending.RUN_MARK: scratch.name}


@contextlib.contextmanager
def _started(
    request: Request, python: str, cwd: Path, scratch: Path
) -> Iterator[subprocess.Popen[bytes]]:
    environment = _environment(request, scratch)

    def start(arguments: list[str], group: int, stdin: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [python, *arguments],
            cwd=cwd,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # what the package prints may hold a secret
            process_group=None if sys.platform == "win32" else group,
            stdin=stdin,
        )

    request_file = str(scratch / "request")
    companion = ["-I", "-S", ending.__file__]  # it only ends the probe if the tool is killed
    if request.read_ahead and request.tensorflow is None:
        companion = [_ENTRY, "read", request_file]
    processes = [start(companion, 0, stdin=subprocess.PIPE)]
    try:
        worker = start(
            [_ENTRY, "snapshot", request_file], processes[0].pid, stdin=subprocess.DEVNULL
        )
        processes.append(worker)
        yield worker
    finally:
        _end(processes, scratch.name)


def _wait(
    worker: subprocess.Popen[bytes], scratch: Path, timeout: float, progress: Progress
) -> int | None:
    """The probe's exit code, or None if it was stuck on one step for too long."""
    waiter = threading.Thread(target=worker.wait, daemon=True)  # `wait(timeout)` would poll
    waiter.start()
    last_status = None
    since = time.monotonic()
    while True:
        waiter.join(min(0.2, timeout))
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


def _end(processes: list[subprocess.Popen[bytes]], mark: str) -> None:
    if sys.platform == "win32":
        for process in processes:
            if process.poll() is None:
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True
                )
    else:
        ending.end_all(processes[0].pid, mark)
    for process in processes:
        process.kill()
        process.wait()
        if process.stdin:
            process.stdin.close()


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
    return f"{activity} made the interpreter exit with code {code}"


def _activity(scratch: Path) -> str:
    return _contents(scratch / "status").partition(b"\n")[0].decode(errors="replace")


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""
