"""Recording the calls that test code makes into the package.

Only the few tests that fail on the new code are traced, so `sys.settrace` is cheap enough, and it
is the same on every Python.
"""

from __future__ import annotations

import dis
import functools
import gc
import inspect
import linecache
import os
import re
import sys
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..model.paths import is_private
from .naming import Callee, Named, Names
from .records import Argument, Call, Ending, Passed, Request, Trace
from .values import UNKNOWN, Value, describe, own_attributes

Region = Literal["package", "test", "other"]

_MOST_CALLS = 2000  # of one test
_MOST_CHECKS = 50  # of the bindings, in one test
_MOST_NODES = 1500  # of one value
_FEWEST_NODES = 40  # of one value, once the test has had its share
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_BOUND_BY_NAME = (types.FunctionType, types.BuiltinFunctionType, types.ModuleType, type)
_WORD = re.compile(r"[^\W\d]\w*")
# Any version meets what these are replaced with, so that doesn't depend on how it is written.
_SURROUNDINGS = {"sys", "os.environ", "socket", "builtins"}
_PATCHERS = {("_patch", "__enter__"), ("MonkeyPatch", "setattr"), ("MonkeyPatch", "delattr")}


@dataclass
class _Entry:
    """A call that has begun."""

    callee: Callee
    live: dict[str, Any]  # its arguments, until it ends. Those in `*args` have their index as name
    ids: dict[str, int]
    before: dict[str, Value]
    output: str
    is_direct: bool  # rather than through another library
    after: dict[str, Value] | None = None
    ending: Ending = "raised"
    result: Value = UNKNOWN
    printed: Value = UNKNOWN
    made: int = 0
    made_of: tuple[int, ...] = ()  # the ids of the result's class or code
    exception: BaseException | None = None
    raised_at: int = -1


class Tracer:
    def __init__(self, request: Request) -> None:
        self._request = request
        self.region_of = functools.cache(self._region_of)
        self.names = Names(request.plan.public, self._is_own)
        self._bindings: list[tuple[dict[str, Any], str, object]] = []
        self._begin(0)

    def _region_of(self, file: str) -> Region:
        def is_in(place: str) -> bool:
            return f"{file}{os.sep}".startswith(f"{place}{os.sep}")

        file = os.path.abspath(file) if file else ""
        if any(map(is_in, self._request.places.values())):
            return "test" if any(map(is_in, self._request.tests_inside)) else "package"
        return "test" if is_in(self._request.tree) else "other"

    def region(self, frame: types.FrameType) -> Region:
        """Generated code, such as a dataclass's, goes with its module."""
        file = frame.f_code.co_filename
        if file.startswith("<doctest"):
            return "test"
        return self.region_of(str(frame.f_globals.get("__file__", "")) if file[:1] == "<" else file)

    def _is_own(self, cls: type) -> bool:
        module = sys.modules.get(str(cls.__module__))
        return self.region_of(str(getattr(module, "__file__", ""))) == "package"

    def remember_bindings(self) -> None:
        """The package's definitions and imports, to tell if a test or a fixture replaces one."""
        for module in list(sys.modules.values()):
            if self.region_of(str(own_attributes(module).get("__file__") or "")) != "package":
                continue
            for name, each in vars(module).items():
                if type(each) in _BOUND_BY_NAME and each.__name__ == name:
                    self._bindings.append((vars(module), name, each))

    def start(self, nodes: int) -> None:
        """`nodes` is this test's share of all that is recorded."""
        self._begin(nodes)
        sys.settrace(self._on_call)

    def _begin(self, nodes: int) -> None:
        self._nodes = nodes
        self._open: dict[types.FrameType, _Entry] = {}
        self._ended: list[_Entry] = []
        self._lines: set[tuple[str, int]] = set()
        self._words: dict[str, int] = {}
        self._patched_at: int | None = None

    def stop(self) -> Trace:
        sys.settrace(None)
        self._open.clear()
        self.names.refresh()
        origins: dict[int, Call] = {}
        calls = []
        for entry in self._ended:
            calls.append(self._call_of(entry, origins))
            if calls[-1].path:
                origins.update(dict.fromkeys(entry.made_of, calls[-1]))
        return Trace(calls, self._words, self._patched_at, {})

    def _on_call(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        region = self.region(frame)
        if region == "test":
            self._note_override(frame)
            return self._on_line
        if region == "other":
            if frame.f_code.co_name in ("__enter__", "setattr", "delattr"):
                self._note_patch(frame)
            return None
        if frame in self._open:
            return self._on_event
        caller = frame.f_back
        while caller and self.region(caller) == "other":
            caller = caller.f_back
        if caller is None or self.region(caller) != "test" or len(self._ended) >= _MOST_CALLS:
            return None
        # The body of a module is no call, and `__del__` comes whenever memory is collected.
        if not frame.f_code.co_flags & inspect.CO_OPTIMIZED or frame.f_code.co_name == "__del__":
            return None
        self._note_replacement()
        self._open[frame] = self._entry(frame, is_direct=caller is frame.f_back)
        frame.f_trace_lines = False
        return self._on_event

    def _on_line(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno
        if event == "line" and place not in self._lines:
            self._lines.add(place)
            for word in words_at(*place):
                self._words.setdefault(word, len(self._ended))
        return self._on_line

    def _note_replacement(self) -> None:
        if self._patched_at is None and len(self._ended) < _MOST_CHECKS:
            if any(names.get(name) is not each for names, name, each in self._bindings):
                self._patched_at = len(self._ended)

    def _note_override(self, frame: types.FrameType) -> None:
        """A subclass's own version of a private method is a patch too."""
        is_a_method = frame.f_code.co_varnames[:1] in (("self",), ("cls",))
        if is_a_method and is_private(frame.f_code.co_name) and self._patched_at is None:
            if frame.f_back and self.region(frame.f_back) == "package":
                self._patched_at = len(self._ended)

    def _note_patch(self, frame: types.FrameType) -> None:
        arguments = frame.f_locals
        patcher = arguments.get("self")
        if (type(patcher).__name__, frame.f_code.co_name) not in _PATCHERS:
            return
        if frame.f_back and frame.f_back.f_globals.get("__name__", "").startswith("_pytest."):
            return
        target = arguments.get("target")
        if frame.f_code.co_name == "__enter__":
            getter = patcher.getter  # type: ignore[union-attr]
            target = getter.args[0] if isinstance(getter, functools.partial) else getter()
        name = target if isinstance(target, str) else getattr(target, "__name__", "")
        if self._patched_at is None and not _SURROUNDINGS & {name, str(name).partition(".")[0]}:
            self._patched_at = len(self._ended)

    def _entry(self, frame: types.FrameType, is_direct: bool) -> _Entry:
        code, variables = frame.f_code, frame.f_locals
        names, star, double_star, _ = inspect.getargvalues(frame)
        live = {name: variables[name] for name in names if name in variables}
        if star and isinstance(variables.get(star), tuple):
            live.update({str(index): each for index, each in enumerate(variables[star])})
        if double_star and isinstance(variables.get(double_star), dict):
            live.update(variables[double_star])
        first = next(iter(live.values()), None)
        enclosed = {name: id(variables[name]) for name in code.co_freevars if name in variables}
        callee = Callee(code, enclosed, first if issubclass(type(first), type) else type(first))
        ids = {name: id(each) for name, each in live.items()}
        return _Entry(callee, live, ids, self._values(live), _output(), is_direct)

    def _on_event(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        entry = self._open.get(frame)
        if entry and event == "exception":
            entry.exception, entry.raised_at = argument[1], frame.f_lasti
        elif entry and event == "return":
            ending = _ending(frame, entry, argument)
            if ending in ("yielded", None):
                entry.raised_at = -1
            else:
                del self._open[frame]
            result = entry.exception if ending == "raised" else argument
            if ending and len(self._ended) < _MOST_CALLS:
                self._end(replace(entry), ending, result)  # a copy, since a generator goes on
        return self._on_event

    def _end(self, entry: _Entry, ending: Ending, result: Any) -> None:
        if entry.callee.code.co_flags & inspect.CO_ASYNC_GENERATOR and ending == "yielded":
            result = _unwrapped(result)
        entry.ending, entry.result = ending, self._value(result)
        if ending == "raised":
            entry.result = UNKNOWN if self._is_the_tests(result) else Value("object", type(result))
        entry.after = self._values(entry.live)
        output = _output()
        if output.startswith(entry.output):
            entry.printed = self._value(output[len(entry.output) :])
        if ending != "raised":
            is_a_constructor = entry.callee.code.co_name == "__init__"
            entry.made = next(iter(entry.ids.values()), 0) if is_a_constructor else id(result)
            entry.made_of = _made_of(result)
        entry.live, entry.exception = {}, None  # a test may expect them to be collected
        self._ended.append(entry)

    def _is_the_tests(self, error: BaseException | None) -> bool:
        """Whether it is a callback's own, which only passes through the package."""
        if not isinstance(error, AssertionError | NameError):
            return error is None or type(error).__name__ in ("Failed", "Skipped", "XFailed")
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        return not frames or self.region(frames[-1]) != "package"

    def _values(self, live: dict[str, Any]) -> dict[str, Value]:
        return {name: self._value(each) for name, each in live.items()}

    def _value(self, thing: object) -> Value:
        most = max(_FEWEST_NODES, min(_MOST_NODES, self._nodes // 8))
        value, size = describe(thing, most, self._request.home, self._is_own)
        self._nodes -= size
        return value

    def _call_of(self, entry: _Entry, origins: dict[int, Call]) -> Call:
        named = self.names.of_callee(entry.callee)
        code = entry.callee.code
        arguments = _arguments(entry, named)
        receiver = next(iter(entry.ids.values()), 0)
        call = Call("", arguments, entry.ending, entry.result, entry.printed, "method", receiver)
        call = call._replace(made=entry.made)
        if named:
            return call._replace(path=named.path, form=named.form)
        if origin := origins.get(id(code)):  # a closure or a generator that a public call gave
            if code.co_flags & _RESUMABLE and not code.co_flags & inspect.CO_COROUTINE:
                return origin._replace(ending=call.ending, result=call.result, printed=UNKNOWN)
            return call._replace(path=origin.path, form="function", of_result="()")
        origin = origins.get(id(entry.callee.first))
        if origin and "self" in entry.ids and not is_private(code.co_name):
            return call._replace(path=origin.path, of_result=f".{code.co_name}")
        is_incidental = code.co_flags & inspect.CO_NESTED or code.co_name.startswith(("<", "__"))
        # A metaclass is called by a `class` statement, which doesn't name it.
        is_made = code.co_name == "__init__" and receiver != id(entry.callee.first)
        is_by_name = is_made or not (is_incidental or {"self", "cls"} & entry.ids.keys())
        return call._replace(is_private=entry.is_direct and is_by_name)


def words_at(file: str, line: int) -> list[str]:
    return _WORD.findall(linecache.getline(file, line).partition("  # ")[0])


def _ending(frame: types.FrameType, entry: _Entry, result: object) -> Ending | None:
    """The trace function is told of a return in every case. None while a coroutine waits."""
    code = frame.f_code
    operation = dis.opname[code.co_code[frame.f_lasti]]
    if operation.startswith("RETURN_"):
        is_a_generator = code.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR)
        return "ended" if is_a_generator else "returned"
    is_suspended = code.co_flags & _RESUMABLE and entry.raised_at != frame.f_lasti
    if not is_suspended or operation in ("RERAISE", "RAISE_VARARGS"):
        return "raised"
    is_wrapped = type(result).__name__ == "async_generator_wrapped_value"
    return "yielded" if is_wrapped or code.co_flags & inspect.CO_GENERATOR else None


def _unwrapped(wrapped: object) -> object:
    return next(iter(gc.get_referents(wrapped)), None)


def _made_of(result: Any) -> tuple[int, ...]:
    if type(result) is types.FunctionType:
        return (id(result.__code__),)
    if type(result) is types.GeneratorType:
        return (id(result.gi_code),)
    return (id(type(result)),)


def _output() -> str:
    """All that has been printed, if the test is catching that."""
    read: Callable[[], object] | None = getattr(type(sys.stdout), "getvalue", None)
    try:
        return str(read(sys.stdout)) if read else ""  # type: ignore[call-arg]
    except (ValueError, AttributeError):
        return ""


def _arguments(entry: _Entry, named: Named | None) -> list[Argument]:
    """A frame doesn't show how each was passed, so this is one way in which it can have been."""
    code = entry.callee.code
    positional = code.co_varnames[: code.co_argcount]
    defaults: dict[str, object] = {}
    if named:
        defaults.update(
            zip(positional[::-1], (named.function.__defaults__ or ())[::-1], strict=False)
        )
        defaults.update(named.function.__kwdefaults__ or {})
    has_more = "0" in entry.ids
    arguments = []
    for name, before in entry.before.items():
        passed: Passed = "keyword"
        if name.isdigit() or (name in positional and (has_more or name not in defaults)):
            passed = "positional"
        elif name in defaults and id(defaults[name]) == entry.ids[name]:
            passed = "default"
        elif name in positional[: code.co_posonlyargcount]:
            passed = "positional"
        arguments.append(Argument(name, passed, before, (entry.after or {})[name]))
    return arguments
