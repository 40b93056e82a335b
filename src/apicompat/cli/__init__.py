"""The command line: parse, call, print."""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import NoReturn

from apicompat.cli.terminal import CANNOT_RUN
from apicompat.system.errors import ApicompatError

INTERRUPTED = 130


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the probe is cleaned up
    gc.set_threshold(200_000)  # an API is many small objects, and all of them stay
    try:
        code = _run()
    except KeyboardInterrupt:
        code = INTERRUPTED
    gc.freeze()  # spares the exit a last collection
    sys.exit(code)


def _run() -> int:
    import click

    from apicompat.cli.commands import apicompat
    from apicompat.cli.terminal import complain, write_as_other_systems_do

    write_as_other_systems_do()
    try:
        return int(apicompat.main(_words(), prog_name="apicompat", standalone_mode=False) or 0)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        error.show()
    except ApicompatError as error:
        complain(str(error))
    except OSError as error:
        complain(_describe(error))
    except Exception as error:
        if os.environ.get("APICOMPAT_DEBUG"):
            raise
        # Exit code 1 means findings, so a bug must not end the usual way.
        complain(f"internal error, {type(error).__name__}: {error}; APICOMPAT_DEBUG=1 shows where")
    return CANNOT_RUN


def _words() -> list[str]:
    """Left to itself on Windows, click would expand every word, be it a path or not."""
    if sys.platform == "win32":
        from apicompat.cli.windows import expand

        return expand(sys.argv[1:])
    return sys.argv[1:]


def _describe(error: OSError) -> str:
    reason = error.strerror or str(error)
    if error.filename:
        return f"{reason}: {error.filename}"
    return reason
