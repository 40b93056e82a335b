"""Which of a project's dependents use a name of its API."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from apicompat.model.api import Api
from apicompat.model.paths import upwards_from
from apicompat.project.checkout import Checkout
from apicompat.system import trust
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress


class Dependents:
    """They are fetched and read when they are first asked about. `--no-import` fetches nothing."""

    def __init__(self, api: Api, checkout: Checkout, progress: Progress) -> None:
        self._api = api
        self._checkout = checkout
        self._progress = progress
        self.skipped: dict[str, str] = {}  # the reason for each that can't be read

    @property
    def are_read(self) -> bool:
        return bool(self._checkout.settings.dependents) and trust.may_import()

    def using(self, paths: Iterable[str]) -> list[str]:
        """Those that use one of these, or something in it. A parameter is `path(name)`."""
        wanted = set(paths)
        if not self.are_read:
            return []
        return [name for name, used in self._names.items() if not wanted.isdisjoint(used)]

    @functools.cached_property
    def _names(self) -> dict[str, set[str]]:
        from apicompat.impact.survey import names_used
        from apicompat.sides.callers import fetch_dependents

        names: dict[str, set[str]] = {}
        with scratch_folder() as scratch:
            dependents, failures = fetch_dependents(scratch, self._checkout, self._progress)
            for each in dependents:
                self._progress.working(f"reading {each.label}")
                used = names_used(each.files, self._api)
                holders = {holder for path in used for holder in upwards_from(path)}
                names.setdefault(each.name, set()).update(holders)
        self._progress.done()
        self.skipped = {name: f"it can't be read: {why}" for name, why in failures.items()}
        return names
