"""The values of a dry run: which are known, and its changes to them, which can be undone."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import types
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from ..objects import MISSING, class_attribute, is_a

CONTAINERS = (list, dict, set, OrderedDict)
_VIEWS: tuple[type, ...] = (
    type({}.keys()),
    type({}.values()),
    type({}.items()),
    types.MappingProxyType,
)
_COLLECTIONS = (*CONTAINERS, *_VIEWS, tuple, frozenset, range)
DATA = (*_COLLECTIONS, str, int, float, bool, slice, type(None))


class _Unknown:
    """It fails whatever is done with it, which makes the result unknown too."""

    def _fail(self, *others: object) -> NoReturn:
        raise TypeError

    __bool__ = __eq__ = __repr__ = _fail
    __hash__ = object.__hash__


UNKNOWN: Any = _Unknown()


def is_vague(value: Any) -> bool:
    """Whether it is a collection of which some items are unknown."""
    return type(value) in _COLLECTIONS[:-1] and any(each is UNKNOWN for each in value)


def is_data(value: object) -> bool:
    is_named_tuple = is_a(value, tuple) and class_attribute(type(value), "_fields") is not None
    return type(value) in DATA or is_named_tuple or is_a(value, (enum.Enum, enum.EnumMeta))


def tried(function: Callable[[], Any]) -> Any:
    try:
        return function()
    except Exception:
        return UNKNOWN


@dataclasses.dataclass(eq=False)
class Doubt:
    """What follows may not happen."""

    until: str = "return"  # the jump that may have passed it by
    is_settled: bool = False  # every other way ended the program


class Effects:
    """What the run has made and changed, and the doubts under which it has."""

    def __init__(self) -> None:
        self.doubts: tuple[Doubt, ...] = ()
        self._births: dict[int, tuple[object, tuple[Doubt, ...]]] = {}  # so no `__del__` runs
        self._originals: dict[int, tuple[Any, Any]] = {}

    def note_birth(self, value: Any) -> Any:
        self._births.setdefault(id(value), (value, self.doubts))
        return value

    def has_made(self, value: object) -> bool:
        return id(value) in self._births

    def doubts_at_birth(self, value: object) -> tuple[Doubt, ...]:
        return self._births.get(id(value), (value, ()))[1]

    def _may_not_happen_to(self, value: object) -> bool:
        return any(not each.is_settled for each in {*self.doubts} - {*self.doubts_at_birth(value)})

    def will_change(self, container: Any) -> None:
        if type(container) in CONTAINERS and id(container) not in self._originals:
            self._originals[id(container)] = container, container.copy()

    def undo(self) -> list[tuple[Any, Any, Any]]:
        """Leave the package's objects as they were. Gives each, with its contents then and now."""
        changes = [
            (each, old, self.note_birth(each.copy())) for each, old in self._originals.values()
        ]
        for container, original, _ in changes:
            _fill(container, original)
        self._originals.clear()
        return changes

    @contextlib.contextmanager
    def _set_aside(self) -> Iterator[None]:
        """An import really runs, so it must not see what the run has done. It may add to that."""
        changes = self.undo()
        try:
            yield
        finally:
            for container, original, changed in changes:
                self.will_change(container)
                if type(container) is list:
                    _fill(container, changed + container[len(original) :])
                elif type(container) is set:
                    _fill(container, changed | (container - original))
                else:
                    news = {
                        key: each
                        for key, each in container.items()
                        if original.get(key, MISSING) is not each
                    }
                    _fill(container, changed | news)

    def _spoil(self, container: Any) -> None:
        """It may now hold more."""
        self.will_change(container)
        if type(container) is list:
            container.append(UNKNOWN)
        elif type(container) in CONTAINERS:
            container.update({UNKNOWN: UNKNOWN})


def _fill(container: Any, contents: Any) -> None:
    container.clear()
    (container.extend if type(container) is list else container.update)(contents)
