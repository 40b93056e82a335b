"""The probe's answer about one package, decoded a line at a time as it is needed."""

from __future__ import annotations

import dataclasses
import functools
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from apicompat.probe.result import Header, ResultLines

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api, Class, Hints
    from apicompat.model.docstrings import Docstrings


class Result:
    def __init__(self, package: str, lines: ResultLines) -> None:
        header = Header(**json.loads(lines.header))
        self.package = package
        self.origin: Sequence[str] = header.origin  # its folder, its file, or a namespace's folders
        self.skipped: Mapping[str, str] = header.skipped
        self.notices: Sequence[str] = header.notices
        self.lines = lines

    @functools.cached_property
    def api(self) -> Api:
        """Without its hints."""
        api: Api = _decode(self.lines.api)
        classes = {path: _with_canonical_descriptor(cls) for path, cls in api.classes.items()}
        return dataclasses.replace(api, classes=classes)

    @functools.cached_property
    def hints(self) -> Hints:
        hints: Hints = _decode(self.lines.hints)
        return hints

    @functools.cached_property
    def docstrings(self) -> Docstrings:
        """Empty unless the probe was asked for them."""
        from apicompat.model import docstrings, wire

        return wire.decode(self.lines.docstrings, docstrings) or docstrings.Docstrings()


def _decode(line: bytes) -> Any:
    from apicompat.model import api, types, values, wire

    return wire.decode(line, api, types, values)


def _with_canonical_descriptor(cls: Class) -> Class:
    """The project's protobuf may serialise a descriptor in another way than the tool's."""
    if cls.descriptor is None:
        return cls
    from apicompat.golden.codec import canonical_descriptor

    return dataclasses.replace(cls, descriptor=canonical_descriptor(cls.descriptor))
