"""Running the probe so that nothing the package does can hang the tool or outlive it."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import threading
import time
from pathlib import Path

from apicompat.probe.request import Request
from apicompat.probe.result import CANNOT_WRITE, TOO_OLD, Failure, Footprint, ResultLines, Skip
from apicompat.sides.live.commands import how_to_see
from apicompat.sides.live.copies import Copy
from apicompat.sides.live.starting import Process, started
from apicompat.system.errors import ApicompatError
from apicompat.system.files import replace_files, scratch_folder
from apicompat.system.progress import Progress

_FIRST_WINDOWS_EXCEPTION = 0x80000000  # a process that crashes there exits with such a code
_TO_COMPARE = ("model.api", "model.wire", "golden.codec", "sides.drift")
_TO_JUDGE = ("rules.functions", "rules.classes", "rules.comparison")


class FailedImportError(ApicompatError):
    """The package's own code raised as it was imported."""

    def __init__(self, message: str, package: str, cause: Skip) -> None:
        super().__init__(message)
        self.package = package
        self.cause = cause


class MissingModuleError(FailedImportError):
    """The package imports something that the interpreter doesn't have."""


def run_probe(
    request: Request, python: str, cwd: Path, timeout: float, copy: Copy | None, progress: Progress
) -> tuple[ResultLines, Footprint | None]:
    with scratch_folder() as scratch:
        request = request._replace(
            facts_folder=request.facts_folder or str(scratch),
            read_ahead=request.read_ahead and request.tensorflow is None,
            parsed_file=str(scratch / "parsed"),
            status_file=str(scratch / "status"),
            result_file=str(scratch / "result"),
        )
        replace_files({scratch / "request": json.dumps(request._asdict()).encode()})
        try:
            with started(request, python, cwd, scratch) as worker:
                code = _wait(worker, request, scratch, timeout, progress)
        except OSError as error:
            raise ApicompatError(f"can't run {python}: {error.strerror}") from None
        finally:
            progress.done()
        return _read_result(scratch, code, request, python, timeout, copy)


def _needed_next(request: Request) -> list[str]:
    """The tool's modules to load while it waits. After a small edit there is likely a finding."""
    if request.read_ahead:
        return list(_TO_COMPARE)
    return [*_TO_COMPARE, *_TO_JUDGE]


def _has_a_core_free(request: Request) -> bool:
    return not request.read_ahead or os.path.exists(request.parsed_file)


def _read_result(
    scratch: Path,
    code: int | None,
    request: Request,
    python: str,
    timeout: float,
    copy: Copy | None,
) -> tuple[ResultLines, Footprint | None]:
    if code == CANNOT_WRITE:
        raise ApicompatError(f"can't write a temporary file in {scratch.parent}; is it full?")
    lines = _contents(scratch / "result").split(b"\n")[:-1]  # whole lines only
    if code == 0 and len(lines) == 1:
        failure = Failure(**json.loads(lines[0]))
        message = f"{failure.message} [{python}]"
        if failure.statement is not None:
            message = failure.message + how_to_see(failure.statement, request, python, copy)
        if failure.cause is None:
            raise ApicompatError(message)
        kind = MissingModuleError if failure.lacks_module else FailedImportError
        raise kind(message, request.package, Skip(*failure.cause))
    if code != 0 or len(lines) != len(ResultLines._fields) + 1:
        raise ApicompatError(f"{_explain_death(code, scratch, timeout)} [{python}]")
    footprint = Footprint(**json.loads(lines[-1])) if lines[-1] else None
    return ResultLines(*lines[:-1]), footprint


def _wait(
    worker: Process, request: Request, scratch: Path, timeout: float, progress: Progress
) -> int | None:
    """The probe's exit code, or None if it was stuck on one step for too long."""
    waiter = threading.Thread(target=worker.wait, daemon=True)  # `wait(timeout)` would poll
    waiter.start()
    last_status = None
    since = time.monotonic()
    to_load = _needed_next(request)
    while True:
        while to_load and waiter.is_alive() and _has_a_core_free(request):
            importlib.import_module(f"apicompat.{to_load.pop(0)}")
        waiter.join(min(0.01 if to_load else 0.2, timeout))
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
