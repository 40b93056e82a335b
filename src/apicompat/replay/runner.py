"""Running pytest on a plan, in the tests' own interpreter, and writing down what comes of it."""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from ..model.paths import upwards_from
from .records import Failure, Plan, Request, Result, Trace, file_of
from .tracing import Tracer, words_at
from .values import HOME, own_attributes

_ALL_NODES = 1_000_000  # in the values of all traced tests
_MOST_REPEATS = 8
# In the message of an exception about a name.
_NAME = re.compile(r"'([\w.]+)'|([\w.]+)\(\)")
_ABOUT_A_NAME = (AttributeError, ImportError, ModuleNotFoundError, NameError, TypeError)


def main(file: str) -> None:
    gc.enable()
    fields = json.loads(Path(file).read_bytes())
    request = Request(**{**fields, "plan": Plan(*fields["plan"])})
    sys.path.insert(0, os.getcwd())  # as `python -m pytest` has it
    plugin = _Plugin(request)
    pytest.main(list(request.arguments), plugins=[plugin])
    plugin.write("end", None)
    os._exit(0)  # a thread that a test has left would keep it


class _Plugin:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._plan = request.plan
        self._traced = set(self._plan.traced)
        self._passed_over = set(self._plan.passed_over)
        self._log = open(request.log, "wb", buffering=0)  # noqa: SIM115 - tests may patch `open`
        self._process = os.getpid()
        self._is_narrowed = False  # to the files that the user has named
        self._tracer = Tracer(request)
        self._share = _ALL_NODES // max(len(self._traced), 10)
        self._outcomes: set[str] = set()  # of the phases of the test that is running
        self._failure: Failure | None = None

    def write(self, event: str, content: Any) -> None:
        if os.getpid() != self._process:  # a test has forked, and its child has come back here
            os._exit(0)
        ancestors: dict[str, list[str]] = {}

        def name(cls: type) -> str:
            names = self._tracer.names.ancestors(cls)
            ancestors[names[0]] = names
            return names[0]

        if isinstance(content, Result) and content.trace:
            calls = json.loads(json.dumps(content.trace.calls, default=name))
            content = content._replace(
                trace=content.trace._replace(calls=calls, ancestors=ancestors)
            )
        self._log.write(json.dumps([event, content]).encode() + b"\n")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any, None]:
        self._refusal((yield))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        config.option.numprocesses = 0  # xdist's workers would lack this plugin
        self._refusal((yield))

    def _refusal(self, outcome: Any) -> None:
        """Why pytest stops before any test. Only its own words are sure to hold no secret."""
        if outcome.excinfo and isinstance(error := outcome.excinfo[1], pytest.UsageError):
            self.write("refusal", str(error).rpartition("error: ")[2].splitlines()[0])
        elif outcome.excinfo:
            self.write("failure", self._failure_of(outcome.excinfo[1]))

    def pytest_configure(self, config: pytest.Config) -> None:
        self._is_narrowed = bool(config.option.file_or_dir)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        if not self._is_narrowed:
            session.config.args += sorted(set(map(os.path.dirname, self._request.doctests)))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A module of the package may be named like a test."""
        is_a_module = collection_path.suffix == ".py" and collection_path.name != "__init__.py"
        return (is_a_module and self._tracer.region_of(str(collection_path)) == "package") or None

    @pytest.hookimpl(tryfirst=True, specname="pytest_make_collect_report")
    def pytest_pass_over_file(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if isinstance(collector, pytest.File) and self._id(collector) in self._passed_over:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        if self._id(collector) in self._passed_over or isinstance(collector, pytest.Session):
            yield
            return
        self._begin(self._id(collector))
        report = (yield).get_result()
        if report.failed and getattr(report, "call", None):
            self._failure = self._failure_of(report.call.excinfo.value)
        trace = self._trace(self._id(collector))
        self.write("collected", Result(self._id(collector), report.outcome, self._failure, trace))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = self._chosen(session.items)
        self._tell_imports()
        self.write("total", len(items))
        if self._traced:
            self._tracer.remember_bindings()
        failed = [item for item, result in self._run(items) if result.outcome == "failed"]
        self._tell_imports()
        self._repeat([each for each in failed if self._id(each) in self._traced])
        return True

    def _chosen(self, items: Sequence[pytest.Item]) -> list[pytest.Item]:
        items = [each for each in items if self._id(each) not in self._passed_over]
        if self._plan.backwards:
            return [each for each in reversed(items) if self._id(each) in self._traced]
        if self._plan.files is None:
            return items
        tests = list(map(self._id, items))
        last = {file_of(test): at for at, test in enumerate(tests) if test in self._traced}
        return [items[at] for at, test in enumerate(tests) if at <= last.get(file_of(test), -1)]

    def _run(
        self, items: list[pytest.Item], event: str = "result"
    ) -> list[tuple[pytest.Item, Result]]:
        results = []
        for item, following in zip(items, [*items[1:], None], strict=False):
            self._begin(self._id(item))
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            outcomes = (each for each in ("failed", "skipped") if each in self._outcomes)
            result = Result(self._id(item), next(outcomes, "passed"), self._failure)
            self.write(event, result._replace(trace=self._trace(self._id(item))))
            results.append((item, result))
        return results

    def _repeat(self, items: list[pytest.Item]) -> None:
        self._traced.clear()
        deadline = time.monotonic() + self._plan.seconds_to_repeat
        for _ in range(_MOST_REPEATS):
            for item in list(items):
                if time.monotonic() >= deadline:
                    return
                if self._run([item], "repeated")[0][1].outcome == "passed":
                    items.remove(item)

    def _id(self, node: pytest.Item | pytest.Collector) -> str:
        """A parameter may be a file's path, which pytest escapes."""
        home = self._request.home
        return node.nodeid.replace(home, HOME).replace(ascii(home)[1:-1], HOME)

    def _begin(self, test: str) -> None:
        self.write("start", test)
        self._outcomes, self._failure = set(), None
        if test in self._traced:
            self._tracer.start(self._share)

    def _trace(self, test: str) -> Trace | None:
        return self._tracer.stop() if test in self._traced else None

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """An old docstring's examples get the names of this side's module, and of those above."""
        for module in reversed(list(upwards_from(self._request.doctests.get(str(item.path), "")))):
            with contextlib.suppress(ImportError):  # what it describes may have moved
                names = vars(importlib.import_module(module))
                item.dtest.globs.update(names)  # type: ignore[attr-defined]

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and self._failure is None:
            failure = self._failure_of(call.excinfo.value)
            self._failure = failure._replace(is_in_setup=call.when == "setup")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """An unexpected pass is no sign of a break, and an expected failure counts as skipped."""
        is_unexpected_pass = report.failed and isinstance(report.longrepr, str)
        if report.failed and not is_unexpected_pass:
            self._outcomes.add("failed")
        elif report.skipped or is_unexpected_pass:
            self._outcomes.add("skipped")

    def _failure_of(self, error: Any) -> Failure:
        place, words = "", []
        error = next(iter(vars(error).get("failures") or ()), error)  # of several in a doctest
        if example := vars(error).get("example"):
            place, words = f"example:{example.lineno}", re.findall(r"\w+", example.source)
            error = vars(error).get("exc_info", [None, AssertionError()])[1]
        while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
            error = error.__cause__
        for frame, line in traceback.walk_tb(None if place else error.__traceback__):
            if self._tracer.region(frame) == "test":
                file = frame.f_code.co_filename
                place = f"{Path(os.path.relpath(file, self._request.tree)).as_posix()}:{line}"
                words = words_at(file, line)
        names = _NAME.findall(str(error)) if type(error) in _ABOUT_A_NAME else []
        return Failure(
            "Warning" if isinstance(error, Warning) else type(error).__name__,
            place,
            words,
            [quoted or called for quoted, called in names],
        )

    def _tell_imports(self) -> None:
        for package in self._request.places:
            names = own_attributes(sys.modules.get(package))
            if file := names.get("__file__"):
                version = names.get("__version__")
                self.write("imported", [package, file, version if type(version) is str else ""])
