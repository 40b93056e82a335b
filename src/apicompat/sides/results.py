"""The probe's answers, decoded as they are needed, and those for several packages as one."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from apicompat.model.paths import nearest_of
from apicompat.probe.result import Header, ResultLines, Skip

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api, Arguments, Class, Dialect, Hints, Location
    from apicompat.model.docstrings import Docstrings


_Value = TypeVar("_Value")
_HINTS_OF_CLASSES = ("locations", "unexplained", "changeable", "restated")  # by class or member


class Earlier:
    """The last run that described everything, from which a later one may take classes."""

    def __init__(self, lines: ResultLines) -> None:
        """The lines are that run's, or a later one's."""
        self.basis = lines.basis
        self._api = lines.earlier_api or lines.api
        self._hints = lines.earlier_hints or lines.hints

    @functools.cached_property
    def api(self) -> Api:
        return _api_in(self._api)

    @functools.cached_property
    def hints(self) -> Hints:
        return _hints_in(self._hints)

    def completing(self, lines: ResultLines) -> ResultLines:
        """A later run's lines, with all that is needed to read them."""
        if not json.loads(lines.header)["reused"]:
            return lines
        return lines._replace(basis=self.basis, earlier_api=self._api, earlier_hints=self._hints)


class Result:
    """The probe's answer about one package, decoded a line at a time as it is needed."""

    def __init__(
        self,
        package: str,
        lines: ResultLines,
        how_to_see: Callable[[str], str],
        edited: Collection[str] = (),
        ask_again: Callable[[bool], Result] | None = None,
        earlier: Earlier | None = None,
    ) -> None:
        """`edited` are the files that have changed since, in ways that leave the API as it was.

        `ask_again` runs the probe, and is told whether that may pass over unchanged classes.
        """
        self.package = package
        self.header = Header(**json.loads(lines.header))
        self.skips = {path: Skip(*fields) for path, fields in self.header.skips.items()}
        self.lines = lines
        self._reused = set(self.header.reused)
        self._earlier = earlier if earlier and self._reused else Earlier(lines)
        self._edited = edited
        self._ask_again = functools.cache(ask_again) if ask_again else None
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
        api = _api_in(self.lines.api)
        if not self._reused:
            return api
        earlier = self._earlier.api.classes
        classes = {**api.classes, **{path: earlier[path] for path in self._reused}}
        return dataclasses.replace(api, classes=classes)

    @functools.cached_property
    def hints(self) -> Hints:
        hints = _hints_in(self.lines.hints)
        if not self._reused:
            return hints
        merged = {}
        for field in _HINTS_OF_CLASSES:
            entries = getattr(self._earlier.hints, field).items()
            kept = {path: entry for path, entry in entries if self._is_reused(path)}
            merged[field] = kept | getattr(hints, field)
        return dataclasses.replace(hints, **merged)

    @functools.cached_property
    def _namespaces(self) -> set[str]:
        return {*self.api.modules, *self.api.classes}

    def _is_reused(self, path: str) -> bool:
        """For a class or a member."""
        return bool(self._reused) and nearest_of(self._namespaces, path) in self._reused

    def location_of(self, path: str) -> Location:
        """An edit may have moved it, and only a finding is worth an import to learn where."""
        file, line = self.hints.locations[path]
        if self._ask_again and os.path.abspath(file) in self._edited:
            return self._ask_again(True).hints.locations.get(path, (file, line))
        return file, line

    def may_be_a_hook(self, path: str) -> bool:
        return path in self.hints.hook_calls or self._is_reused(path)

    def calls_of(self, hook: str) -> tuple[Arguments, ...]:
        """An edit to any body may have changed them."""
        is_stale = self._edited or self._is_reused(hook)
        result = self._ask_again(False) if self._ask_again and is_stale else self
        return result.hints.hook_calls.get(hook, ())

    @functools.cached_property
    def docstrings(self) -> Docstrings:
        """Empty unless the probe was asked for them."""
        from apicompat.model import docstrings, wire

        return wire.decode(self.lines.docstrings, docstrings) or docstrings.Docstrings()


def _api_in(line: bytes) -> Api:
    """Without its hints."""
    api: Api = decode_api(line)
    classes = {path: _with_canonical_descriptor(cls) for path, cls in api.classes.items()}
    return dataclasses.replace(api, classes=classes)


def _hints_in(line: bytes) -> Hints:
    from apicompat.model import insides

    hints: Hints = decode_api(line, insides)
    return hints


def decode_api(line: bytes, *other_modules: ModuleType) -> Any:
    from apicompat.model import api, conditions, distribution, types, values, wire

    return wire.decode(line, api, conditions, distribution, types, values, *other_modules)


def _with_canonical_descriptor(cls: Class) -> Class:
    """The project's protobuf may serialise a descriptor in another way than the tool's."""
    if cls.descriptor is None:
        return cls
    from apicompat.golden.codec import canonical_descriptor

    return dataclasses.replace(cls, descriptor=canonical_descriptor(cls.descriptor))


def merged_api(results: Sequence[Result], dialect: Dialect, broken: Mapping[str, str]) -> Api:
    """In the newest format that the dialect has."""
    from apicompat.golden.manifest import newest_format_in
    from apicompat.model.api import Api, Hints, in_format

    skips = united(each.skips for each in results)
    hints = Hints(
        locations=_DeferredLocations(results, "locations"),
        module_files=_DeferredHint(results, "module_files"),
        unexported=_DeferredHint(results, "unexported"),
        imported=_DeferredHint(results, "imported"),
        foreign=_DeferredHint(results, "foreign"),
        unexplained=_DeferredHint(results, "unexplained"),
        bare_distributions=_DeferredHint(results, "bare_distributions"),
        insides=_DeferredHint(results, "insides"),
        restated=_DeferredHint(results, "restated"),
        hook_calls=_DeferredCalls(results, "hook_calls"),
        changeable=_DeferredHint(results, "changeable"),
        import_paths=_DeferredHint(results, "import_paths"),
        broken=broken,
        scripts=tuple(path for path, skip in skips.items() if skip.may_import),
        skipped_contents=united(each.header.skipped_contents for each in results),
    )
    api = Api(
        modules=united(each.api.modules for each in results),
        classes=united(each.api.classes for each in results),
        distributions=united(each.api.distributions for each in results),
        dialect=dialect,
        skipped={path: skip.reason for path, skip in skips.items()},
        hints=hints,
    )
    return in_format(api, newest_format_in(dialect))


def merged_docstrings(results: Sequence[Result]) -> Docstrings:
    from apicompat.model.docstrings import Docstrings

    return Docstrings(
        modules=united(each.docstrings.modules for each in results),
        objects=united(each.docstrings.objects for each in results),
        resolved=united(each.docstrings.resolved for each in results),
        exports=united(each.docstrings.exports for each in results),
    )


def united(tables: Iterable[Mapping[str, _Value]]) -> dict[str, _Value]:
    return {key: value for table in tables for key, value in table.items()}


class _DeferredHint(Mapping[str, Any]):
    """One field of the hints, decoded when it is first read. A check that passes reads none."""

    def __init__(self, results: Sequence[Result], field: str) -> None:
        self._results = results
        self._field = field

    @functools.cached_property
    def _merged(self) -> dict[str, Any]:
        return united(getattr(each.hints, self._field) for each in self._results)

    def __getitem__(self, key: str) -> Any:
        return self._merged[key]

    def __contains__(self, key: object) -> bool:
        return key in self._merged

    def __iter__(self) -> Iterator[str]:
        return iter(self._merged)

    def __len__(self) -> int:
        return len(self._merged)


class _DeferredLocations(_DeferredHint):
    def __getitem__(self, key: str) -> Any:
        for result in reversed(self._results):
            if key in result.hints.locations:
                return result.location_of(key)
        raise KeyError(key)


class _DeferredCalls(_DeferredHint):
    def __getitem__(self, key: str) -> Any:
        for result in self._results:
            if result.may_be_a_hook(key):
                return result.calls_of(key)
        raise KeyError(key)
