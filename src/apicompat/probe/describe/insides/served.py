"""What a module's `__getattr__` says to the names that its code mentions."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import NamedTuple

from ...runtime import lazy
from ...runtime.objects import attempt, instance_dict

_LOOKUPS_BY_NAME = {"getattr", "import_module", "__import__"}


class Answer(NamedTuple):
    is_served: bool
    message: str  # of the warning or of the refusal, unless any name gets the same


Answers = dict[str, Answer]


def ask_for_names(module: object) -> Answers:
    names = instance_dict(module)
    getter = names.get("__getattr__")
    if getter is None:
        return {}
    usual = _ask(getter, lazy.NOBODYS_NAME)
    if usual.is_served:
        return {}
    answers = {}
    for name in lazy.mentioned_names(getter):
        if name in names:
            continue
        answer = _ask(getter, name)
        if answer.is_served or answer.message != usual.message.replace(lazy.NOBODYS_NAME, name):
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
    return _ask(getter, lazy.NOBODYS_NAME).is_served


def _ask(getter: Callable[[str], object], name: str) -> Answer:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            getter(name)
        except BaseException as error:
            if lazy.failed_imports(error, name):
                return Answer(True, "")  # it knows the name, and lacks a dependency here
            return Answer(False, str(error))
    if not caught:
        return Answer(True, "")
    return Answer(True, str(caught[-1].message))
