"""Which names a module's `__getattr__` answers to, going by what its code mentions."""

from __future__ import annotations

import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ...model.paths import name_of
from ...source.bodies import SOUNDS_LIKE_A_WARNING
from ..inputs.watching import depend_on_body, module_of_frame
from ..loading.failures import causes
from ..objects import attempt, identifiers_in, instance_dict, is_a

NOBODYS_NAME = "no_such_name_in_any_module"  # a `__getattr__` that serves it serves any
_FARTHEST_HELPER = 3

_LOOKUPS_BY_NAME = {"getattr", "import_module", "__import__"}


class Answer(NamedTuple):
    is_served: bool
    message: str  # of the warning or of the refusal, unless any name gets the same


Answers = dict[str, Answer]


def mentioned_names(getter: object) -> list[str]:
    """The strings that a function holds, or finds in the tables and helpers that it refers to."""
    return identifiers_in(_names_near(getter, set(), _FARTHEST_HELPER))


def may_warn(getter: object) -> bool:
    """Going by the names that it and its helpers use."""
    if type(getter) is not types.FunctionType:
        return True
    helpers = [each for each in _used_by(getter) if type(each) is types.FunctionType]
    for helper in helpers:
        depend_on_body(helper)
    used = [name for each in (getter, *helpers) for name in each.__code__.co_names]
    return any(map(SOUNDS_LIKE_A_WARNING.search, used))


def forwarded_to(getter: object, modules: Mapping[str, Any]) -> list[str]:
    """Those of the modules to which the function may hand its question, with `getattr`."""
    if type(getter) is not types.FunctionType:
        return []
    depend_on_body(getter)
    used = getter.__code__.co_names
    if "getattr" not in used:
        return []
    held = {id(getter.__globals__.get(name)) for name in used}
    mentioned = {*map(name_of, used), *_names_near(getter.__code__, set(), 0)}
    return [
        path for path, module in modules.items() if name_of(path) in mentioned or id(module) in held
    ]


def failed_imports(error: BaseException, name: str) -> list[str]:
    """The modules that failed to import on the way to the error that asking for a name raised."""
    modules = []
    for cause in causes(error):
        for frame, _ in traceback.walk_tb(cause.__traceback__):
            if frame.f_code.co_name == "<module>":
                modules.append(module_of_frame(frame))
        if isinstance(cause, SyntaxError):
            modules.append(name)
        elif isinstance(cause, ModuleNotFoundError) and cause.name:
            if name_of(cause.name) != name:  # else it only tried the name as a module
                modules.append(cause.name)
    return modules


def _names_near(value: object, seen: set[int], reach: int) -> Iterator[str]:
    if type(value) is str:
        yield name_of(value.rpartition(":")[2])  # a table may hold "module:name" or a path
        return
    if id(value) in seen or reach < 0:
        return
    seen.add(id(value))
    if type(value) is not types.CodeType:  # a function and its code count as one step
        reach -= 1
    for neighbour in _neighbours(value):
        yield from _names_near(neighbour, seen, reach)


def _neighbours(value: Any) -> list[object]:
    if type(value) is types.CodeType:
        return list(value.co_consts)
    if type(value) is types.FunctionType:
        return _used_by(value)
    if is_a(value, (dict, list, tuple, set, frozenset)) and value is not sys.modules:
        return [each for each in list(value) if type(each) in (str, tuple)]
    if type(value).__name__ == "partial":
        return [attempt(value, "func"), *attempt(value, "args", ())]
    return []


def _used_by(function: types.FunctionType) -> list[object]:
    depend_on_body(function)
    used: list[object] = [function.__code__, *(function.__defaults__ or ())]
    used += [attempt(cell, "cell_contents") for cell in function.__closure__ or ()]
    used += [function.__globals__.get(name) for name in function.__code__.co_names]
    return used


def ask_for_names(module: object) -> Answers:
    names = instance_dict(module)
    getter = names.get("__getattr__")
    if getter is None:
        return {}
    usual = _ask(getter, NOBODYS_NAME)
    if usual.is_served:
        return {}
    answers = {}
    for name in mentioned_names(getter):
        if name in names:
            continue
        answer = _ask(getter, name)
        if answer.is_served or answer.message != usual.message.replace(NOBODYS_NAME, name):
            answers[name] = answer
    return answers


def may_serve_unmentioned_names(module: object) -> bool:
    """Whether it has a `__getattr__` that takes any name, or looks names up somewhere else."""
    getter = instance_dict(module).get("__getattr__")
    if getter is None:
        return hasattr(type(module), "__getattr__")
    code = attempt(getter, "__code__")
    if code is None or not _LOOKUPS_BY_NAME.isdisjoint(code.co_names):
        return True
    return _ask(getter, NOBODYS_NAME).is_served


def _ask(getter: Callable[[str], object], name: str) -> Answer:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            getter(name)
        except BaseException as error:
            if failed_imports(error, name):
                return Answer(True, "")  # it knows the name, and lacks a dependency here
            return Answer(False, str(error))
    if not caught:
        return Answer(True, "")
    return Answer(True, str(caught[-1].message))
