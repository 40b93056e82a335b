"""The probe's answer about one package, decoded a line at a time as it is needed."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from apicompat.probe.result import Header, ResultLines, Skip
from apicompat.sides.live.edits import Moves

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api, Class, Hints
    from apicompat.model.docstrings import Docstrings


class Result:
    """`moves` are those of the edits that were made since the probe answered, by file."""

    def __init__(
        self,
        package: str,
        lines: ResultLines,
        moves: Mapping[str, Moves],
        how_to_see: Callable[[str], str],
    ) -> None:
        header = Header(**json.loads(lines.header))
        self.package = package
        self.origin: Sequence[str] = header.origin  # its folder, its file, or a namespace's folders
        self.skips = {path: Skip(*fields) for path, fields in header.skips.items()}
        self.skipped_contents: Mapping[str, Sequence[str]] = header.skipped_contents
        self.unmatched: Sequence[str] = header.unmatched
        self.has_excluded: bool = header.has_excluded
        self.tests: Sequence[str] = header.tests
        self.notices: Sequence[str] = header.notices
        self.failed_scripts = header.failed_scripts
        self.lines = lines
        self._moves = moves
        self._how_to_see = how_to_see

    @property
    def skipped(self) -> dict[str, str]:
        """Each reason, with the command that shows the rest where there is more."""
        reasons = {}
        for path, skip in self.skips.items():
            reasons[path] = skip.reason
            if skip.statement is not None:
                reasons[path] += self._how_to_see(skip.statement)
        return reasons

    @functools.cached_property
    def api(self) -> Api:
        """Without its hints."""
        api: Api = _decode(self.lines.api)
        classes = {path: _with_canonical_descriptor(cls) for path, cls in api.classes.items()}
        return dataclasses.replace(api, classes=classes)

    @functools.cached_property
    def hints(self) -> Hints:
        from apicompat.model import insides

        hints: Hints = _decode(self.lines.hints, insides)
        if not self._moves:
            return hints
        locations = {}
        for path, (file, line) in hints.locations.items():
            locations[path] = file, self._moves.get(os.path.abspath(file), {}).get(line, line)
        return dataclasses.replace(hints, locations=locations)

    @functools.cached_property
    def docstrings(self) -> Docstrings:
        """Empty unless the probe was asked for them."""
        from apicompat.model import docstrings, wire

        return wire.decode(self.lines.docstrings, docstrings) or docstrings.Docstrings()


def _decode(line: bytes, *other_modules: ModuleType) -> Any:
    from apicompat.model import api, conditions, distribution, types, values, wire

    return wire.decode(line, api, conditions, distribution, types, values, *other_modules)


def _with_canonical_descriptor(cls: Class) -> Class:
    """The project's protobuf may serialise a descriptor in another way than the tool's."""
    if cls.descriptor is None:
        return cls
    from apicompat.golden.codec import canonical_descriptor

    return dataclasses.replace(cls, descriptor=canonical_descriptor(cls.descriptor))
