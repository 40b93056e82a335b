"""Ending every process that a run has started on a POSIX system. Both sides import this module.

Every run starts it as a script too, which nearly always only waits. So it imports little.
"""

from __future__ import annotations

import os
import sys

RUN_MARK = "APICOMPAT_RUN"  # a variable that every process of the run inherits
_SIGKILL = 9  # on every POSIX system


def end_all(group: int, run: str) -> None:
    """Kill the process group, and on Linux each child that has left it."""
    if sys.platform == "linux":
        _end_marked(run)
    if sys.platform != "win32":
        try:  # noqa: SIM105
            os.killpg(group, _SIGKILL)
        except OSError:
            pass


def _end_marked(run: str) -> None:
    mark = f"{RUN_MARK}={run}".encode()
    for name in os.listdir("/proc"):
        if name.isdigit() and int(name) != os.getpid():
            try:
                with open(f"/proc/{name}/environ", "rb") as environ:
                    if mark in environ.read().split(b"\0"):
                        os.kill(int(name), _SIGKILL)
            except OSError:
                pass


def main() -> None:
    """Wait until the tool has gone, and take its processes along."""
    os.read(0, 1)  # the tool holds the other end of this pipe and never writes
    end_all(0, os.environ[RUN_MARK])
    os._exit(0)


if __name__ == "__main__":
    main()
