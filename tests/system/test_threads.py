"""The gate reads its two sides at once, and they never get in each other's way."""

import os
import signal
import subprocess

from tests.support.platforms import linux_only, posix_only
from tests.support.projects import COMMAND
from tests.support.releases import FETCH, GATE

# Its priority is a sign that needs no file, which would make it wait for its turn.
WAITS_FOR_THE_OTHER = """
import contextlib, os, time
def _siblings():
    tasks = f"/proc/{os.getppid()}/task"
    for task in os.listdir(tasks):
        with contextlib.suppress(OSError):
            for pid in open(f"{tasks}/{task}/children").read().split():
                yield os.getpriority(os.PRIO_PROCESS, int(pid))
if "WAIT" in os.environ:
    _sign = os.nice(1)
    while list(_siblings()).count(_sign) < 2:
        time.sleep(0.01)
    time.sleep(0.5)
"""
HOLDS_A_LOCK = """
import fcntl, os, time
_file = open(os.path.join(os.environ["FOLDER"], "lock"), "w")
fcntl.flock(_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
time.sleep(0.7)
"""
HANGS = "import time\ntime.sleep(600)\n"


def release(project, source, **variables):
    project.module(source + FETCH)
    project.run("update", **variables)
    project.commit("v1.0.0")


@linux_only
def test_both_sides_are_imported_at_the_same_time(project):
    release(project, WAITS_FOR_THE_OTHER)
    result = project.run(*GATE, "--no-cache", "--timeout=20", WAIT="1")
    assert "No change" in result.stdout and not result.stderr  # which would tell of a failed import


@posix_only
def test_imports_that_act_outside_their_process_take_turns(project, tmp_path):
    release(project, HOLDS_A_LOCK, FOLDER=str(tmp_path))
    result = project.run(*GATE, "--no-cache", FOLDER=str(tmp_path))
    assert "No change" in result.stdout and not result.stderr  # which would tell of a failed import


def test_todays_failure_does_not_wait_for_the_baseline(project):
    release(project, "")
    project.module(HANGS)
    project.commit("v1.0.1")
    project.module("raise KeyError")
    assert "importing pkg failed: KeyError" in project.error(*GATE, "--timeout=1000")


@posix_only
def test_an_interrupt_stops_both_sides_and_leaves_nothing(project, tmp_path):
    release(project, "")
    os.mkfifo(tmp_path / "started")
    project.module(f"open({str(tmp_path / 'started')!r}, 'w').close()\n{HANGS}")
    (temporary := tmp_path / "temporary").mkdir()
    variables = project.environment | {"TMPDIR": str(temporary)}
    with subprocess.Popen([*COMMAND, *GATE, "--no-cache"], cwd=project.root, env=variables) as run:
        (tmp_path / "started").read_bytes()
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 130 and not list(temporary.iterdir())
