"""Starting the probe's processes so that they, and all that they start, end with the run."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from apicompat.probe import ending
from apicompat.probe.request import ENTRY, Request

# Each would change what an import does, or keep the interpreter from ending.
_DROPPED = ("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONINSPECT", "PYTHON_LAZY_IMPORTS")

Process = subprocess.Popen[bytes]
_Start = Callable[..., Process]


def started(
    request: Request, python: str, cwd: Path, scratch: Path
) -> contextlib.AbstractContextManager[Process]:
    """The process that takes the snapshot. The request must be in the scratch folder."""
    environment = _environment(request, scratch)

    def start(command: list[str], stdin: int = subprocess.DEVNULL, **options: Any) -> Process:
        return subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # what the package prints may hold a secret
            **options,
        )

    snapshot = [python, ENTRY, "snapshot", str(scratch / "request")]
    reader = None
    if request.read_ahead:
        reader = [python, ENTRY, "read", str(scratch / "request")]
    if sys.platform == "win32":
        return _in_a_job(start, snapshot, reader)
    companion = reader or [python, "-I", "-S", ending.__file__]
    return _in_a_group(start, snapshot, companion, scratch.name)


def _environment(request: Request, scratch: Path) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    if request.isolated:
        environment.pop("PYTHONPATH", None)
    return environment | {"PYTHONHASHSEED": "0", ending.RUN_MARK: scratch.name}


@contextlib.contextmanager
def _in_a_group(
    start: _Start, snapshot: list[str], companion: list[str], mark: str
) -> Iterator[Process]:
    """The companion leads the process group, and ends it if the tool is killed."""
    leader = start(companion, process_group=0, stdin=subprocess.PIPE)
    processes = [leader]
    try:
        processes.append(start(snapshot, process_group=leader.pid))
        yield processes[-1]
    finally:
        ending.end_all(leader.pid, mark)
        _reap(processes)


if sys.platform == "win32":

    @contextlib.contextmanager
    def _in_a_job(
        start: _Start, snapshot: list[str], reader: list[str] | None
    ) -> Iterator[Process]:
        from apicompat.system import windows_job

        job = windows_job.Job()
        processes = []
        try:
            for command in filter(None, (reader, snapshot)):
                processes.append(start(command, creationflags=windows_job.CREATION_FLAGS))
                job.adopt(processes[-1].pid)
            yield processes[-1]
        finally:
            job.end()
            _reap(processes)


def _reap(processes: list[Process]) -> None:
    for process in processes:
        process.kill()
        process.wait()
        if process.stdin:
            process.stdin.close()
