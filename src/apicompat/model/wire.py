"""Dataclasses as one line of JSON, for the way from the probe to the tool and for the cache.

The line is a table. Each row is a JSON scalar, or a class's name followed by the numbers of earlier
rows. Equal parts share a row, so a type that is used a thousand times is sent and built once, and
equal APIs give equal bytes.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
import operator
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

_SCALARS = (str, int, bool, type(None))
_BUILDERS: dict[str, Callable[..., object]] = {
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    "bytes": bytes.fromhex,
}
_PARTS: dict[type, Callable[[Any], Iterable[object]]] = {
    tuple: iter,
    frozenset: sorted,
    dict: lambda mapping: itertools.chain.from_iterable(mapping.items()),
    bytes: lambda data: [data.hex()],
}


def encode(root: object) -> str:
    """`root` is made of dataclasses, tuples, dicts, frozensets, bytes and JSON's scalars."""
    table = _Table()
    table.add(root)
    return json.dumps(table.rows, separators=(",", ":"))


def decode(line: str | bytes, *modules: ModuleType) -> Any:
    """Nothing is built but the dataclasses that these modules hold."""
    builders = dict(_BUILDERS)
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, type) and dataclasses.is_dataclass(value):
                builders[name] = value
    built: list[object] = []
    for row in json.loads(line):
        if type(row) is list:
            built.append(builders[row[0]](*[built[number] for number in row[1:]]))
        else:
            built.append(row)
    return built[-1]


class _Table:
    def __init__(self) -> None:
        self.rows: list[object] = []
        self._numbers: dict[object, int] = {}
        self._numbers_by_identity: dict[int, int] = {}
        self._seen: list[object] = []  # kept alive, so that no identity is reused

    def add(self, value: object) -> int:
        number = self._numbers_by_identity.get(id(value))
        if number is None:
            number = self._numbers_by_identity[id(value)] = self._add_by_content(value)
            self._seen.append(value)
        return number

    def _add_by_content(self, value: object) -> int:
        cls: type = type(value)
        if cls in _SCALARS:
            row = value
            key: object = (cls, value)  # True is not 1
        else:
            row = key = (cls.__name__, *map(self.add, _parts_getter(cls)(value)))
        number = self._numbers.setdefault(key, len(self.rows))
        if number == len(self.rows):
            self.rows.append(row)
        return number


@functools.cache
def _parts_getter(cls: type) -> Callable[[Any], Iterable[object]]:
    if cls in _PARTS:
        return _PARTS[cls]
    names = [field.name for field in dataclasses.fields(cls)]
    if len(names) > 1:
        return operator.attrgetter(*names)
    return lambda value: [getattr(value, name) for name in names]
