"""Runs the real command line in a new process, forked from one that has imported apicompat.

Importing is a third of what a short run costs, and the tests make thousands of runs.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

TIMEOUT = 300  # a hang fails one test, not the suite
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "PROTOCOL_BUFFERS_")
_NOT_IMPORTED = ("__main__", "apicompat.probe.", "apicompat.pytest_plugin", "windows_job")
_LIBRARIES = ("deepdiff", "tomlkit", "packaging.markers", "multiprocessing.pool")
_FIRST_VARIABLES = dict(os.environ)


def can_fork(variables):
    """Not if the interpreter would have started in another way."""
    changed = {name for name, _ in variables.items() ^ _FIRST_VARIABLES.items()}
    return sys.platform == "linux" and not any(name.startswith(_READ_AT_START) for name in changed)


def run_forked(words, cwd, variables):
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        request = json.dumps([words, cwd, variables, outputs], default=str)
        print(request, file=_launcher().stdin, flush=True)
        code = int(_launcher().stdout.readline())
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in outputs]
    return subprocess.CompletedProcess(words, code, *texts)


@functools.cache
def _launcher():
    """It ends when this process closes the pipe."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", __file__]
    return subprocess.Popen(command, env=_FIRST_VARIABLES, stdin=pipe, stdout=pipe, text=True)


def _serve():
    import apicompat

    modules = pkgutil.walk_packages(apicompat.__path__, "apicompat.")
    for name in (*_LIBRARIES, *(each.name for each in modules)):
        if not any(part in name for part in _NOT_IMPORTED) and "fix" not in name:
            importlib.import_module(name)
    gc.freeze()
    for line in sys.stdin:
        child = os.fork()
        if not child:
            os._exit(_run(*json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _run(words, cwd, variables, outputs):
    from apicompat.cli import main

    signal.alarm(TIMEOUT)
    for descriptor, file in enumerate([os.devnull, *outputs]):
        os.dup2(os.open(file, os.O_RDWR | os.O_CREAT), descriptor)
    try:
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(variables)
        sys.argv[1:] = words
        main()
    except SystemExit as stop:
        return stop.code
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()


if __name__ == "__main__":
    _serve()
