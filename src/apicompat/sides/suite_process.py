"""Running the old tests on one side, so that no test can hang the tool or outlive it."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from apicompat.probe.request import ENTRY
from apicompat.project.settings import Settings
from apicompat.project.suite import pytest_arguments
from apicompat.replay.records import Failure, Plan, Request, Result, is_a_doctest, result_from
from apicompat.sides.probe_process import DROPPED_VARIABLES, Process, contained
from apicompat.sides.suites import Suite
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

_MOST_STOPS = 20
_SECONDS_FOR_EXAMPLES = 10  # one that nobody runs may start a server, or wait for input
# Each would lead a test to the user's own environment, repository or files.
_LEADING_OUT = ("PYTHONPATH", "PYTHONHOME", "PYTEST_", "COV_CORE_", "GIT_", "GITHUB_", "XDG_")
_ALWAYS = "--continue-on-collection-errors --tb=no --doctest-glob=test*.txt -p no:randomly".split()


@dataclass
class Run:
    results: dict[str, Result] = field(default_factory=dict)  # of the tests
    collected: dict[str, Result] = field(default_factory=dict)  # of their files and classes
    passed_later: set[str] = field(default_factory=set)  # when they were repeated
    failure: Failure | None = None  # what kept pytest from starting, such as a conftest.py
    seconds: float = 0
    version: str = ""  # the package's `__version__`

    def result_of(self, test: str) -> Result | None:
        return self.results.get(test) or self.collected.get(test)

    def having(self, *outcomes: str) -> list[str]:
        """Files count only if they have failed, since their tests stand for them otherwise."""
        files = [each for each in self.collected.values() if each.outcome != "passed"]
        return [each.id for each in (*files, *self.results.values()) if each.outcome in outcomes]


def run_suite(suite: Suite, plan: Plan, settings: Settings, progress: Progress) -> Run:
    """After a test that crashes or hangs, a new process takes up the rest."""
    run, started = Run(), time.monotonic()
    try:
        for _ in range(_MOST_STOPS):
            rest = plan._replace(
                passed_over=[*plan.passed_over, *run.results, *run.having("stopped")]
            )
            if _run_once(suite, _request(suite, rest, settings), run, settings.timeout, progress):
                run.seconds = time.monotonic() - started
                return run
    finally:
        progress.done()
    raise ApicompatError(
        f"{_MOST_STOPS} tests have crashed or hung on {suite.label}; leave them out with pytest's "
        "arguments after `--`, or raise --timeout"
    )


def _request(suite: Suite, plan: Plan, settings: Settings) -> Request:
    home = suite.top.parent
    folders = [f"--rootdir={suite.project}", f"--confcutdir={suite.top}"]
    folders.append(f"--basetemp={home / 'temp/pytest'}")
    return Request(
        plan=plan,
        arguments=[
            *_ALWAYS,
            *folders,
            *pytest_arguments(suite.project),
            *settings.pytest_arguments,
        ],
        log=str(home / "log"),
        home=str(home),
        tree=str(suite.top),
        places={name: str(place) for name, place in suite.places.items()},
        tests_inside=list(map(str, suite.tests_inside)),
        doctests={str(file): module for file, module in suite.doctests.items()},
    )


def _variables(suite: Suite, plan: Plan) -> dict[str, str]:
    """Each run starts with an empty home and an empty temporary folder."""
    dropped = (*DROPPED_VARIABLES, *_LEADING_OUT, "PYTHONDONTWRITEBYTECODE")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    for name, names in ("user", ["HOME", "USERPROFILE"]), ("temp", ["TMPDIR", "TMP", "TEMP"]):
        folder = suite.top.with_name(name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        variables |= dict.fromkeys(names, str(folder))
    scripts = Path(suite.environment.python).parent
    return variables | {
        "PATH": os.pathsep.join([str(scripts), *os.get_exec_path()]),
        "VIRTUAL_ENV": str(scripts.parent),
        # Another seed shows which values depend on the order of a set.
        "PYTHONHASHSEED": "1" if plan.backwards else "0",
    }


def _run_once(suite: Suite, request: Request, run: Run, timeout: float, progress: Progress) -> bool:
    """Whether it has come to its end."""
    file = suite.top.with_name("request")
    file.write_text(json.dumps(request._asdict()), "utf-8")
    Path(request.log).write_bytes(b"")
    command = [suite.environment.python, ENTRY, "replay.runner", str(file)]
    variables, mark = _variables(suite, request.plan), suite.top.parents[1].name
    current, total = "", 0
    with contained(command, suite.project, variables, mark) as process:
        for event, content in _events(process, Path(request.log), timeout):
            if event == "end" and not current:  # or else a test has made pytest give up
                return True
            if event == "end":
                break
            current = content if event == "start" else ""
            if event == "total":
                total = len(run.results) + content
            elif event == "start":
                count = f": {len(run.results):,} of {total:,}" if total else ""
                progress.working(f"running the old tests on {suite.label}{count}")
            else:
                _take_in(event, content, suite, run)
    if total and len(run.results) >= total:  # it was only repeating one, or shutting down
        return True
    if not current:
        raise ApicompatError(f"pytest has crashed or hung on {suite.label}, outside of any test")
    (run.results if total else run.collected)[current] = Result(current, "stopped")
    return False


def _events(process: Process, log: Path, timeout: float) -> Iterator[tuple[str, Any]]:
    """Until the process ends, or one step takes too long."""
    deadline, text = time.monotonic() + timeout, b""
    with log.open("rb") as stream:
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            has_ended = process.poll() is not None
            *lines, text = (text + stream.read()).split(b"\n")
            for event, content in map(json.loads, lines):
                is_brief = event == "start" and is_a_doctest(content)
                limit = min(timeout, _SECONDS_FOR_EXAMPLES) if is_brief else timeout
                deadline = time.monotonic() + limit
                yield event, content
            if has_ended:
                return


def _take_in(event: str, content: Any, suite: Suite, run: Run) -> None:
    def from_the_top(text: str) -> str:
        return text.replace(f"{suite.top}{os.sep}", "")

    if event == "refusal":
        raise ApicompatError(f"pytest refuses to run: {from_the_top(content)}")
    if event == "imported":
        name, file, version = content
        run.version = run.version or version
        if not any(map(Path(file).resolve().is_relative_to, suite.places.values())):
            raise ApicompatError(
                f"the tests import {name} from {from_the_top(file)}, and not from {suite.label}"
            )
    elif event == "failure":
        run.failure = Failure(*content)
    elif event == "repeated":
        if (result := result_from(content)).outcome == "passed":
            run.passed_later.add(result.id)
    else:
        (run.results if event == "result" else run.collected)[content[0]] = result_from(content)
