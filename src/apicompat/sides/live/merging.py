"""The results for several packages as one."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from apicompat.model.api import Api, Class, Dialect, Hints, Module
from apicompat.model.distribution import Distribution
from apicompat.sides.live.results import Result

if TYPE_CHECKING:  # `check` has no use for them
    from apicompat.model.docstrings import Docstring, Docstrings, Exported


def merged_api(results: Sequence[Result], dialect: Dialect, broken: Mapping[str, str]) -> Api:
    modules: dict[str, Module] = {}
    classes: dict[str, Class] = {}
    distributions: dict[str, Distribution] = {}
    skipped: dict[str, str] = {}
    contents: dict[str, Sequence[str]] = {}
    for result in results:
        skipped.update({path: skip.reason for path, skip in result.skips.items()})
        contents.update(result.skipped_contents)
        modules.update(result.api.modules)
        classes.update(result.api.classes)
        distributions.update(result.api.distributions)
    hints = Hints(
        locations=_DeferredHint(results, "locations"),
        module_files=_DeferredHint(results, "module_files"),
        unexported=_DeferredHint(results, "unexported"),
        imported=_DeferredHint(results, "imported"),
        foreign=_DeferredHint(results, "foreign"),
        unexplained=_DeferredHint(results, "unexplained"),
        bare_distributions=_DeferredHint(results, "bare_distributions"),
        insides=_DeferredHint(results, "insides"),
        broken=broken,
        scripts=tuple(
            path for each in results for path, skip in each.skips.items() if skip.may_import
        ),
        skipped_contents=contents,
    )
    return Api(modules, classes, dialect, skipped, hints, distributions=distributions)


def merged_docstrings(results: Sequence[Result]) -> Docstrings:
    from apicompat.model.docstrings import Docstrings

    modules: dict[str, Docstring] = {}
    objects: dict[str, Docstring] = {}
    resolved: dict[str, str] = {}
    exports: dict[str, Exported] = {}
    for result in results:
        exports.update(result.docstrings.exports)
        modules.update(result.docstrings.modules)
        objects.update(result.docstrings.objects)
        resolved.update(result.docstrings.resolved)
    return Docstrings(modules, objects, resolved, exports)


class _DeferredHint(Mapping[str, Any]):
    """One field of the hints, decoded when it is first read. A check that passes reads none."""

    def __init__(self, results: Sequence[Result], field: str) -> None:
        self._results = results
        self._field = field

    @functools.cached_property
    def _merged(self) -> dict[str, Any]:
        merged = {}
        for result in self._results:
            merged.update(getattr(result.hints, self._field))
        return merged

    def __getitem__(self, key: str) -> Any:
        return self._merged[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._merged)

    def __len__(self) -> int:
        return len(self._merged)
