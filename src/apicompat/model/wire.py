"""Dataclasses as one line of text, for the way from the probe to the tool and for the cache.

The line is a table, in pieces of JSON with tabs between them. Each row is a string, an integer, or
a class's name followed by the numbers of earlier rows. Equal parts share a row, so a type that is
used a thousand times is sent and built once, and equal APIs give equal bytes.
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

from .identity import address

_SINGLETONS = (None, False, True)  # they have the first three numbers, and need no rows
_BUILDERS: dict[str, Callable[..., object]] = {
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    "bytes": bytes.fromhex,
    "str": str,
}
_PARTS: dict[type, Callable[[Any], Iterable[object]]] = {
    tuple: iter,
    frozenset: sorted,
    dict: lambda mapping: itertools.chain.from_iterable(mapping.items()),
    bytes: lambda data: [data.hex()],
}
_ROWS_IN_A_PIECE = 2000  # `json` takes many times the size of its text, in either direction
_MOST_REMEMBERED = 20_000  # objects, by identity; to remember all takes more room than the table


def encode(root: object, respell: Callable[[str], str] | None = None) -> bytes:
    """`root` is made of dataclasses, tuples, dicts, frozensets, bytes, str, int, bool and None.

    Each string goes through `respell`.
    """
    rows = _Table().rows_of(root)
    if respell:
        of_bytes = {row[1] for row in rows if type(row) is tuple and row[0] == "bytes"}
        for number, row in enumerate(rows, len(_SINGLETONS)):
            if type(row) is str and number not in of_bytes:
                rows[number - len(_SINGLETONS)] = respell(row)
    encoder = json.JSONEncoder(check_circular=False, separators=(",", ":"))
    pieces = []
    for start in range(0, len(rows), _ROWS_IN_A_PIECE):
        pieces.append(encoder.encode(rows[start : start + _ROWS_IN_A_PIECE]).encode())
    return b"\t".join(pieces)


def decode(line: bytes, *modules: ModuleType) -> Any:
    """Nothing is built but the dataclasses that these modules hold."""
    builders = dict(_BUILDERS)
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, type) and dataclasses.is_dataclass(value):
                builders[name] = value
    built: list[Any] = [*_SINGLETONS]
    part = built.__getitem__
    for piece in line.split(b"\t"):
        for row in json.loads(piece):
            built.append(builders[row[0]](*map(part, row[1:])) if type(row) is list else row)
    (root,) = built[-1]
    return root


class _Table:
    def __init__(self) -> None:
        # Of each row, in order. No singleton is its own key, since True equals 1.
        self._numbers: dict[object, int] = {object(): each for each in range(len(_SINGLETONS))}
        self._numbers_by_identity: dict[int, int] = {}  # the root keeps all these objects alive

    def rows_of(self, root: object) -> list[object]:
        self._add((root,))  # in a tuple, so that it is the last row's only part whatever it is
        return list(self._numbers)[len(_SINGLETONS) :]

    def _add(self, value: object) -> int:
        """Give a container or a dataclass a row, after its parts. This loop is a hot one."""
        numbers = self._numbers
        known = self._numbers_by_identity
        cls: type = type(value)
        name, parts_of = _layout(cls)
        row: list[object] = [name]
        for part in parts_of(value):
            if part is None:  # as most fields are, unless they are False
                row.append(0)
            elif part is False:
                row.append(1)
            elif type(part) is str or type(part) is int:
                row.append(numbers.setdefault(part, len(numbers)))
            elif part is True:
                row.append(2)
            else:
                row.append(known.get(address(part)) or self._add(part))
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        number = known[address(value)] = numbers.setdefault(tuple(row), len(numbers))
        return number


@functools.cache
def _layout(cls: type) -> tuple[str, Callable[[Any], Iterable[object]]]:
    """The name that starts the row, and how to get the parts."""
    if cls in _PARTS:
        return cls.__name__, _PARTS[cls]
    if str in cls.__mro__:  # a package may name a field by an enum's member
        return "str", lambda text: [str.__str__(text)]
    names = [field.name for field in dataclasses.fields(cls)]
    if len(names) > 1:
        return cls.__name__, operator.attrgetter(*names)
    return cls.__name__, lambda value: [getattr(value, name) for name in names]
