"""The command that shows a failure in full. The probe itself never quotes an exception's text."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

from apicompat.probe.request import Request
from apicompat.sides.live.copies import Copy
from apicompat.system import quoting
from apicompat.system.files import shown


def how_to_see(statement: str, request: Request, python: str, copy: Copy | None) -> str:
    """An ending for a message. The statement runs after the setup, as it does in the probe."""
    steps = [*map(_running, request.setup), statement]
    code = "; ".join(filter(None, steps))
    if copy:
        return f"; for the full error, run `{quoting.join(['python', '-c', code])}` {copy.place}"
    paths = [shown(Path(path)) for path in request.search_paths]
    if sys.platform == "win32":  # where each shell has its own way to set a variable
        code = f"import sys; sys.path[:0] = {paths}; {code}"
        # Git Bash drops bare backslashes, and PowerShell doesn't run a quoted name.
        command = quoting.join([Path(python).as_posix(), "-c", code])
        return f"; for the full error, run `{command}`"
    command = shlex.join([python, "-c", code])
    if paths:
        inherited = ":$PYTHONPATH" if os.environ.get("PYTHONPATH") else ""
        command = f"PYTHONPATH={shlex.quote(os.pathsep.join(paths))}{inherited} {command}"
    return f"; for the full error, run `{command}`"


def _running(setup: str) -> str:
    module, _, function = setup.partition(":")
    if not function:
        return f"import {module}"
    return f"import {module}; {module}.{function}()"
