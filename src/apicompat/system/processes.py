"""Starting other programs, and what has started this one."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apicompat.system import trust

if TYPE_CHECKING:  # the import is slow, and a run with nothing to do may start no process
    from subprocess import CompletedProcess, Popen


def is_in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def run(
    command: Sequence[str],
    *,
    cwd: Path | None = None,
    variables: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    timeout: float | None = None,
    capture: bool = True,
) -> CompletedProcess[bytes]:
    """To its end. `variables` are all that it gets. Raises OSError if it can't start or hangs."""
    import subprocess

    trust.require_startable(command)
    try:
        return subprocess.run(
            command, cwd=cwd, env=variables, input=stdin, timeout=timeout, capture_output=capture
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"{command[0]} took too long") from None


def lines_from(command: Sequence[str], **options: Any) -> list[bytes]:
    """What a program prints, or nothing if it fails in any way. The options are those of `run`."""
    try:
        result = run(command, **options)
    except OSError:
        return []
    return [] if result.returncode else result.stdout.splitlines()


def start(
    command: Sequence[str],
    cwd: Path,
    variables: Mapping[str, str],
    *,
    holding_stdin: bool = False,
    **options: Any,
) -> Popen[bytes]:
    """In the background. What it prints is dropped, since that may hold a secret."""
    import subprocess

    trust.require_startable(command)
    nowhere = subprocess.DEVNULL
    stdin = subprocess.PIPE if holding_stdin else nowhere
    return subprocess.Popen(
        command, cwd=cwd, env=variables, stdin=stdin, stdout=nowhere, stderr=nowhere, **options
    )
