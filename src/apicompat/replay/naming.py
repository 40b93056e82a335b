"""The public names of the live functions and classes that a test has met.

The names are those of the old API on both sides, so that a move between modules changes none.
"""

from __future__ import annotations

import functools
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.paths import is_private, name_of, parent_of
from .records import UNNAMED, Form
from .values import enclosed_by, own_attributes

_MOST_WRAPPERS = 10


class Callee(NamedTuple):
    """All that a frame tells of the function that it runs."""

    code: types.CodeType
    enclosed: Mapping[str, int]  # by their ids, which tell apart the wrappers of one decorator
    first: type | None  # the class of its first argument, or that argument if it is a class


class Named(NamedTuple):
    path: str
    function: Any
    form: Form = "function"
    owner: type | None = None


class Names:
    def __init__(self, public: Sequence[str], is_own: Callable[[type], bool]) -> None:
        self._unread: dict[str, list[str]] = {}  # by module
        for path in public:
            self._unread.setdefault(parent_of(path), []).append(name_of(path))
        self._is_own = is_own
        self._classes: dict[int, str] = {}  # by id, since a metaclass may not hash
        self._functions: dict[int, list[Named]] = {}  # by the id of their code

    def refresh(self) -> None:
        """Take in the modules that have been imported since. None is imported for its names."""
        for module in [each for each in self._unread if each in sys.modules]:
            for name in self._unread.pop(module):
                try:
                    with warnings.catch_warnings():
                        warnings.simplefilter("ignore")
                        thing = getattr(sys.modules[module], name)
                except Exception:  # it has gone, or needs something that is not installed
                    continue
                self._add(f"{module}.{name}", thing)

    def _add(self, path: str, thing: Any) -> None:
        if not issubclass(type(thing), type):
            for function in _functions_in(thing):
                is_bound = type(thing) is types.MethodType
                self._list(Named(path, function, "class method" if is_bound else "function"))
            for function in _functions_in(_public_members(type(thing)).get("__call__")):
                self._list(Named(path, function, "class method"))
        elif self._is_own(thing) and id(thing) not in self._classes:
            self._classes[id(thing)] = path
            for name, member in _public_members(thing).items():
                for function in _functions_in(member):
                    self._list(Named(f"{path}.{name}", function, _form_of(name, member), thing))
            for name, member in vars(thing).items():
                if issubclass(type(member), type) and not name.startswith("_"):
                    if member.__qualname__ == f"{thing.__qualname__}.{name}":
                        self._add(f"{path}.{name}", member)

    def _list(self, named: Named) -> None:
        self._functions.setdefault(id(named.function.__code__), []).append(named)

    def of_callee(self, callee: Callee) -> Named | None:
        """A method is named for the nearest public class of the object that it was called on."""
        lineage = list(map(id, callee.first.__mro__)) if callee.first else []

        def distance(named: Named) -> int:
            if id(named.owner) in lineage:
                return lineage.index(id(named.owner))
            return len(lineage) + (named.owner is not None)

        candidates = self._functions.get(id(callee.code), [])
        if len({each.function for each in candidates}) > 1:
            candidates = [each for each in candidates if _runs(each.function, callee)]
        return min(candidates, key=distance, default=None)

    def ancestors(self, cls: type) -> list[str]:
        """Itself first."""
        names = []
        for base in cls.__mro__:
            module = str(base.__module__).partition(".")[0].lstrip("_")
            if id(base) in self._classes:
                names.append(self._classes[id(base)])
            elif self._is_own(base):
                names.append(UNNAMED + base.__name__)
            else:
                names.append(base.__name__ if module == "builtins" else f"{module}.{base.__name__}")
        return names


def _runs(function: types.FunctionType, callee: Callee) -> bool:
    enclosed = enclosed_by(function)
    return all(callee.enclosed.get(name) == id(each) for name, each in enclosed.items())


def _public_members(cls: type) -> dict[str, Any]:
    members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
    return {name: each for name, each in members.items() if not is_private(str(name))}


def _form_of(name: str, member: object) -> Form:
    if name == "__new__" or issubclass(type(member), classmethod):
        return "class method"
    if issubclass(type(member), staticmethod):
        return "function"
    return "method" if callable(member) else "property"


def _functions_in(thing: Any, depth: int = 0) -> Iterator[types.FunctionType]:
    """Those that start when it is used: itself, and whatever it wraps."""
    cls = type(thing)
    attributes = own_attributes(thing)
    inner = [attributes.get(name) for name in ("__wrapped__", "func", "fget")]
    if cls is types.FunctionType:
        yield thing
        if type(attributes.get("registry")) is types.MappingProxyType:  # of `singledispatch`
            inner += attributes["registry"].values()
    elif issubclass(cls, classmethod | staticmethod | types.MethodType):
        inner.append(thing.__func__)
    elif issubclass(cls, property):
        inner += [thing.fget, thing.fset]
    elif cls is functools.partial:
        inner.append(thing.func)
    for each in inner:
        if each is not None and depth < _MOST_WRAPPERS:
            yield from _functions_in(each, depth + 1)
