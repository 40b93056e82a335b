"""What classes pass for, through `register` or a metaclass's `__subclasscheck__`."""

from __future__ import annotations

import abc
import collections.abc
import numbers
from collections.abc import Callable, Collection

from .objects import class_dict, is_a, is_stdlib, module_of, mro

_STANDARD_REGISTRIES: tuple[type, ...] = (
    collections.abc.Mapping,
    collections.abc.MutableMapping,
    collections.abc.MutableSequence,
    collections.abc.MutableSet,
    collections.abc.Sequence,
    collections.abc.Set,
    numbers.Complex,
    numbers.Integral,
    numbers.Number,
    numbers.Rational,
    numbers.Real,
)


def find_virtual_bases(
    classes: Collection[type], owns: Callable[[type], bool]
) -> dict[int, list[type]]:
    """By the id of each of these classes: those of them, or of the standard ABCs, it passes for."""
    virtual_bases: dict[int, list[type]] = {}
    ancestries = [set(map(id, mro(cls))) for cls in classes]
    for base in (*_STANDARD_REGISTRIES, *classes):
        can_be_asked = _has_own_subclass_check(base, owns)
        registered = _registered(base)
        if not can_be_asked and not registered:
            continue
        for cls, ancestry in zip(classes, ancestries, strict=True):
            if id(base) in ancestry:
                continue
            if ancestry & registered or (can_be_asked and _passes_for(cls, base)):
                virtual_bases.setdefault(id(cls), []).append(base)
    return virtual_bases


def _has_own_subclass_check(cls: type, owns: Callable[[type], bool]) -> bool:
    for metaclass in mro(type(cls)):
        if "__subclasscheck__" in class_dict(metaclass) and owns(metaclass):
            return True
    return False


def _registered(base: type) -> set[int]:
    """The ids of the classes that `register` was given, less the standard library's."""
    if not is_a(base, abc.ABCMeta) or not hasattr(abc, "_get_dump"):
        return set()
    registered = set()
    for reference in abc._get_dump(base)[0]:
        cls = reference()
        if cls is not None and not is_stdlib(module_of(cls)):
            registered.add(id(cls))
    return registered


def _passes_for(cls: type, base: type) -> bool:
    try:
        return issubclass(cls, base)
    except Exception:
        return False
