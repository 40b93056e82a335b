"""A side that has been read, and the plainest of them: a project's code as it is now."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.probe.result import Skip
from apicompat.project.checkout import Checkout
from apicompat.project.installed_copy import staleness_notice
from apicompat.project.metadata_files import files_in
from apicompat.project.versions import StatedVersion
from apicompat.sides.snapshots import Snapshot, take_snapshot
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # a run in which nothing has changed never loads the model
    from apicompat.model.api import Api


@dataclass(frozen=True)
class Side:
    label: str  # what was read, as a report says it
    home: Path | None  # where its files lie, if that is not in the project
    build_api: Callable[[], Api]
    find_version: Callable[[], StatedVersion | None]
    _: dataclasses.KW_ONLY
    skips: Mapping[str, Skip] = field(default_factory=dict)  # of a release or a commit

    @functools.cached_property
    def api(self) -> Api:
        """Built on first use, since `check` often needs only to know that nothing changed."""
        return self.build_api()

    @functools.cached_property
    def version(self) -> StatedVersion | None:
        return self.find_version()


@dataclass(frozen=True)
class LiveSide(Side):
    snapshot: Snapshot
    import_names: Sequence[str]


def load_live_code(packages: Sequence[str], checkout: Checkout, progress: Progress) -> LiveSide:
    """The project's packages, as they are now."""
    _delete_cache_in_project(checkout)
    snapshot = take_snapshot(checkout, packages, progress)
    for result in snapshot.results:
        if notice := staleness_notice(result.package, result.origin, checkout):
            progress.note(notice)
    label = snapshot.origins()
    return LiveSide(
        label,
        None,
        lambda: api_in(snapshot),
        lambda: version_of_checkout(checkout),
        snapshot,
        packages,
    )


def _delete_cache_in_project(checkout: Checkout) -> None:
    """One that an earlier release made has copies of ignored files, which an sdist may take."""
    if (folder := checkout.real_root / ".apicompat_cache").is_dir():
        import shutil

        shutil.rmtree(folder, ignore_errors=True)


def version_of_checkout(checkout: Checkout) -> StatedVersion | None:
    from apicompat.project.versions import declared_version

    return declared_version(files_in(checkout.project))


def api_in(snapshot: Snapshot) -> Api:
    from apicompat.golden.manifest import newest_format_in
    from apicompat.model.api import in_format

    return in_format(snapshot.api, newest_format_in(snapshot.api.dialect))
