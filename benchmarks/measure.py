"""Timing whole processes, and adding up their memory."""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from environments import WORK

APICOMPAT = [Path(sys.executable).with_name("apicompat")]
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "CI")}
ENVIRONMENT["XDG_CACHE_HOME"] = str(WORK / "bench" / "cache")


def run(command, cwd, code=0, **variables):
    """The seconds that the command takes."""
    environment = ENVIRONMENT | variables
    started = time.perf_counter()
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if result.returncode != code:
        sys.exit(f"{command} exited {result.returncode}\n{result.stdout[-2000:]}{result.stderr}")
    return seconds


def median_times(*timers):
    """They take turns, so that a busy spell slows them all: three rounds, or twenty seconds."""
    rounds = []
    while len(rounds) < 3 or sum(map(sum, rounds)) < 20:
        rounds.append([timer() for timer in timers])
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def peak_memory(command, cwd):
    """In MiB: the largest sum over the command and all its children. It needs Linux's /proc."""
    peak = 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, **quiet) as process:
        while process.poll() is None:
            peak = max(peak, _resident(process.pid))
            time.sleep(0.005)
    return peak / 2**20


def _resident(pid):
    total = 0
    with contextlib.suppress(OSError):
        # The proportional set size, which counts a page that several processes share just once.
        sizes = re.findall(r"^Pss: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
        total += sum(map(int, sizes)) * 1024
        total += sum(map(_resident, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    return total


def generated_project(make, size):
    """`make` gives its modules, before a change for the goldens `old` and after it for `new`."""
    root = WORK / "bench" / f"{make.__name__}-{size}"
    shutil.rmtree(root, ignore_errors=True)
    (root / "pkg").mkdir(parents=True)
    (root / "pyproject.toml").touch()
    for goldens in ("old", "new"):
        for name, lines in make(size, goldens == "new").items():
            (root / "pkg" / f"{name}.py").write_text("\n".join(lines))
        run([*APICOMPAT, "update", "--goldens", goldens, "--python", sys.executable], root)
    run([sys.executable, "-m", "compileall", "-q", "pkg"], root)  # apicompat writes no bytecode
    return root


def table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
