"""What the tool asks of a run of the tests, and what the run writes back, a line at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from .values import Value, value_from

DOCTESTS = "apicompat-doctests"  # the folder that has a file for each old docstring with examples
UNNAMED = "_."  # starts the name of a class that the package has, and the old API has not

Form = Literal["function", "method", "property", "class method"]
Ending = Literal["returned", "yielded", "ended", "raised"]
Passed = Literal["positional", "keyword", "default"]


class Plan(NamedTuple):
    """Which tests to run, each by its id. A file's id stands for importing it."""

    files: Sequence[str] | None = None  # each up to its last traced test; None for the whole suite
    traced: Sequence[str] = ()
    public: Sequence[str] = ()  # the old modules' names. An object goes by the first that it has
    backwards: bool = False  # the traced ones alone, last first
    seconds_to_repeat: float = 0  # the traced ones that fail, to see whether they ever pass
    passed_over: Sequence[str] = ()


class Request(NamedTuple):
    plan: Plan
    arguments: Sequence[str]  # for pytest
    log: str
    home: str  # the folder of this side, whose name is no difference
    tree: str  # the copy of the old project
    places: Mapping[str, str]  # of each package: its folder or its file
    tests_inside: Sequence[str]  # the old tests that lie among the packages' files
    doctests: Mapping[str, str]  # the module of each file of examples


class Argument(NamedTuple):
    name: str
    passed: Passed
    before: Value
    after: Value


class Call(NamedTuple):
    """From test code into the package. Each item of a generator is a call of its own."""

    path: str  # empty if what was called is not public
    arguments: Sequence[Argument]
    ending: Ending
    result: Value
    printed: Value
    form: Form
    receiver: int = 0  # the id of the object that is called, or whose method is
    made: int = 0  # the id of the result, or of the object that it has set up
    of_result: str = ""  # such as `.match`, where that is called on what `path` has returned
    is_private: bool = False  # the test has reached for it by name


class Trace(NamedTuple):
    calls: Sequence[Call]  # in the order of their ends
    # The words in the lines of test code that ran, each with the number of calls before it.
    words: Mapping[str, int]
    patched_at: int | None  # how many calls came before the test patched something
    ancestors: Mapping[str, Sequence[str]]  # of each class that is named


class Failure(NamedTuple):
    exception: str  # the name of its class
    place: str = ""  # the innermost line of test code
    words: Sequence[str] = ()  # in that line
    names: Sequence[str] = ()  # that the exception is about, such as a missing attribute's
    is_in_setup: bool = False


class Result(NamedTuple):
    id: str
    outcome: Literal["passed", "failed", "skipped", "stopped"]  # the last for a crash or a hang
    failure: Failure | None = None
    trace: Trace | None = None


def result_from(fields: Sequence[Any]) -> Result:
    """For one that has been through JSON."""
    test, outcome, failure, trace = fields
    if trace:
        calls, *rest = trace
        trace = Trace([_call_from(each) for each in calls], *rest)
    return Result(test, outcome, failure and Failure(*failure), trace)


def _call_from(fields: Sequence[Any]) -> Call:
    path, listed, ending, result, printed, *rest = fields
    arguments = [
        Argument(name, passed, value_from(before), value_from(after))
        for name, passed, before, after in listed
    ]
    return Call(path, arguments, ending, value_from(result), value_from(printed), *rest)


def file_of(test: str) -> str:
    return test.partition("::")[0]


def is_a_doctest(test: str) -> bool:
    return f"{DOCTESTS}/" in file_of(test)
