"""Which of a project's dependents use a name of its API."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

from apicompat.model.api import Api
from apicompat.model.paths import upwards_from
from apicompat.project.checkout import Checkout
from apicompat.system import trust
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress


class Dependents:
    """They are fetched and read when they are first asked about. `--no-import` fetches nothing."""

    def __init__(
        self, api: Api, checkout: Checkout, progress: Progress, earlier: Sequence[str] = ()
    ) -> None:
        """`earlier` are the baseline's, which count too, though all of them may be gone."""
        self._api = api
        self._are_required = bool(checkout.settings.dependents)
        self._checkout = checkout.with_settings(
            dependents=(*checkout.settings.dependents, *earlier)
        )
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
            dependents, self.skipped = fetch_dependents(
                scratch, self._checkout, self._progress, self._are_required
            )
            for each in dependents:
                self._progress.working(f"reading {each.label}")
                used = names_used(each.files, self._api)
                holders = {holder for path in used for holder in upwards_from(path)}
                names.setdefault(each.name, set()).update(holders)
        self._progress.done()
        return names
