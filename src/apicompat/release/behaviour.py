"""Replaying the old side's tests on the new: which runs are made, and what they add up to.

The whole suite runs once on each side, the new one first. Only what fails there is then traced.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from apicompat.cache.store import Cache, digest, key_of
from apicompat.model.api import Api, Attribute
from apicompat.model.findings import COMPATIBLE, Finding
from apicompat.project.checkout import Checkout
from apicompat.release.promises import Promises
from apicompat.replay.comparison import Change
from apicompat.replay.records import Failure, Plan, Result, file_of, is_a_doctest
from apicompat.replay.sources import internal_names, spelling_test
from apicompat.replay.verdicts import Context, Suspect, Verdict, findings_of, judge_all, shown_id
from apicompat.resolve.view import View
from apicompat.rules.comparison import with_location
from apicompat.sides.suite_environments import Version
from apicompat.sides.suite_process import Run, run_suite
from apicompat.sides.suites import Suite, laid_out
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress

_SHARE_FOR_REPEATS = 0.1  # of the time that the suite takes
_LEAST_FOR_REPEATS = 0.5  # seconds
_PASSED, _OTHER = b"+", b"-"

Runner = Callable[[Suite, Plan], Run]


@dataclass(frozen=True)
class Replayed:
    findings: Sequence[Finding]
    compared: int  # the tests that pass on the old code, and have been run on the new
    excused: Counter[str]  # how many tests give no finding, for each reason
    unexplained: Mapping[str, Sequence[str]]  # the tests, by how they fail
    lacking: Sequence[str]  # the modules for want of which tests fail on the old code
    has_tests: bool  # other than doctests


def replay(
    old: Version,
    new: Version,
    reported: Sequence[Finding],
    promises: Promises,
    checkout: Checkout,
    progress: Progress,
) -> Replayed:
    """`reported` is what the rules have found between the two."""
    public = [*_names_in(old.side.api), *promises.documented_outside_all]

    def run(suite: Suite, plan: Plan) -> Run:
        named = plan._replace(public=public) if plan.traced else plan
        return run_suite(suite, named, checkout.settings, progress)

    with laid_out(old, new, checkout, progress) as (on_old, on_new, sources):
        first = run(on_new, Plan())
        source = digest([*sources.code.values(), *sources.tests.values()])
        python = on_old.environment.interpreter.version
        key = key_of("replay", python, on_old.content, source, checkout.settings.pytest_arguments)
        before = _run_old(on_old, first, run, checkout.cache, key)
        suspects = _suspects(on_old, on_new, first, before, run)
    view = View(old.side.api)
    context = Context(
        old=view,
        versions=[(old.number, new.number), (before.version, first.version)],
        reported=[each for each in reported if each.severity is not COMPATIBLE],
        internal_names=internal_names(sources, view, public),
        is_spelled=spelling_test(sources),
    )
    verdicts = judge_all(suspects, context)
    changes = {test: each for test, each in verdicts.items() if isinstance(each, Change)}
    findings = [with_location(each, View(new.side.api)) for each in findings_of(changes, context)]
    compared, excused = _counts(verdicts, first, before)
    found = before.having("passed", "failed", "skipped", "stopped")
    replayed = Replayed(
        findings=findings,
        compared=compared,
        excused=excused,
        unexplained=_unexplained(verdicts, first, context),
        lacking=_lacking(before, context),
        has_tests=bool(before.failure) or not all(map(is_a_doctest, found)),
    )
    if not (replayed.compared or replayed.findings):
        cause = _why_none(replayed, {on_old.label: before, on_new.label: first})
        raise ApicompatError(f"no test could be compared: {cause}")
    return replayed


def _names_in(api: Api) -> list[str]:
    """Those of the outermost modules first."""
    modules = sorted(api.modules.values(), key=lambda each: each.path.count("."))
    return [
        f"{module.path}.{name}"
        for module in modules
        for name, member in module.members.items()
        if not isinstance(member, Attribute) or member.kind != "module"
    ]


def _run_old(suite: Suite, first: Run, run: Runner, cache: Cache | None, key: str) -> Run:
    """The cache has which tests pass, by digests of their ids. A trace might hold a secret.

    So a test that fails on the new side is always run on the old side again, with its file.
    """
    failed = first.having("failed", "stopped")
    kept = {line[1:]: line[:1] for line in (cache and cache.read(key)) or ()}
    if kept and first.results:
        before = run(suite, Plan(_files_of(failed), failed)) if failed else Run()
        for test in first.having("passed", "skipped"):
            if mark := kept.get(_hashed(test)):
                result = Result(test, "passed" if mark == _PASSED else "failed")
                before.results.setdefault(test, result)
        # One that passed in the whole suite may need another file.
        if not any(kept.get(_hashed(test)) == _PASSED for test in before.having("failed")):
            return before
    before = run(suite, Plan(traced=failed))
    if cache and before.having("passed") and cache.start() is not None:
        lines = [_PASSED + _hashed(test) for test in before.having("passed")]
        cache.write(key, lines + [_OTHER + _hashed(test) for test in before.having("failed")])
        cache.drop_oldest("replay")
    return before


def _hashed(test: str) -> bytes:
    return digest([test.encode(errors="replace")])[:16].encode()


def _files_of(tests: Sequence[str]) -> list[str]:
    return sorted(set(map(file_of, tests)))


def _suspects(on_old: Suite, on_new: Suite, first: Run, before: Run, run: Runner) -> list[Suspect]:
    failed = first.having("failed", "stopped")
    pairs = []
    for test in failed:
        was, now = before.result_of(test), first.result_of(test)
        if was and now and was.outcome == "passed":
            pairs.append((now, was))
    retried = again = Run()
    if traced := [now.id for now, _ in pairs if now.outcome == "failed"]:
        seconds = max(first.seconds * _SHARE_FOR_REPEATS, _LEAST_FOR_REPEATS)
        retried = run(on_new, Plan(_files_of(traced), traced, seconds_to_repeat=seconds))
        again = _run_apart(on_old, traced, run)
    return [
        Suspect(
            first=now,
            old=was,
            new=retried.result_of(now.id),
            again=again.result_of(now.id),
            has_passed_later=now.id in retried.passed_later,
            follows_a_failure=index > 0,
        )
        for index, (now, was) in enumerate(pairs)
    ]


def _run_apart(suite: Suite, tests: Sequence[str], run: Runner) -> Run:
    """Each test without the earlier ones among these, which may have failed it on the new side.

    They run alone and last first. Those that need other tests then get the rest of their files.
    """
    alone = run(suite, Plan(_files_of(tests), tests, backwards=True))
    if needy := [each.id for each in alone.results.values() if each.outcome == "failed"]:
        others = [each for each in tests if each not in needy]
        alone.results |= run(suite, Plan(_files_of(needy), needy, passed_over=others)).results
    return alone


def _counts(verdicts: Mapping[str, Verdict], first: Run, before: Run) -> tuple[int, Counter[str]]:
    """A file that no longer imports stands for all of its tests.

    A test is not compared if its fixture fails for a reason that gives no finding.
    """
    run = set(first.having("passed", "failed", "stopped"))
    uncollected = [each for each in verdicts if each in first.collected]
    excused = Counter(old=len(before.having("failed", "stopped")))
    compared = 0
    for test in before.having("passed"):
        holders = [each for each in uncollected if test.startswith((f"{each}::", f"{each}/"))]
        verdict = verdicts.get(holders[0] if holders else test)
        failure = first.results[test].failure if test in run else None
        has_begun = not (failure and failure.is_in_setup and isinstance(verdict, str))
        compared += test in run and has_begun
        if isinstance(verdict, str):
            excused[verdict] += 1
        elif test not in run and not holders:
            excused["unmatched"] += 1
    return compared, excused


def _unexplained(
    verdicts: Mapping[str, Verdict], first: Run, context: Context
) -> dict[str, list[str]]:
    tests: dict[str, list[str]] = {}
    for test, verdict in verdicts.items():
        if verdict is None and (result := first.result_of(test)):
            tests.setdefault(_how(result.failure), []).append(shown_id(test, context))
    return tests


def _how(failure: Failure | None) -> str:
    if failure is None:
        return "a crash, or more time than --timeout allows"
    is_in_a_file = failure.place and not failure.place.startswith("example:")
    return f"{failure.exception} at {failure.place}" if is_in_a_file else failure.exception


def _failures(run: Run) -> list[Failure]:
    results = filter(None, map(run.result_of, run.having("failed")))
    return list(filter(None, [run.failure, *(each.failure for each in results)]))


def _lacking(before: Run, context: Context) -> list[str]:
    failures = [each for each in _failures(before) if each.exception == "ModuleNotFoundError"]
    names = {name.partition(".")[0] for each in failures for name in each.names[:1]}
    names -= {*context.old.packages, *sys.stdlib_module_names, "test", "tests"}
    return sorted(filter(context.is_spelled, names))


def _why_none(replayed: Replayed, runs: Mapping[str, Run]) -> str:
    """The runs go by the labels of their sides, and the old one is first."""
    if replayed.lacking and not next(iter(runs.values())).having("passed"):
        return lacking_advice(replayed.lacking)
    if not replayed.has_tests:
        return (
            f"{next(iter(runs))} has none; a wheel has no tests and an sdist may have none, so "
            "name a git ref, or give pytest their files after `--`"
        )
    earlier: list[Failure] = []
    for label, run in runs.items():
        failures = [each for each in _failures(run) if each not in earlier]
        if failures and not run.having("passed"):
            return f"none passes on {label}, and the first fails with {_how(failures[0])}"
        earlier = failures
    return "each is skipped on one of the sides, or doesn't end"


def lacking_advice(modules: Sequence[str]) -> str:
    return f"tests import {some_of(modules)}, which is not there; --with adds a dependency"
