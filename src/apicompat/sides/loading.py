"""The one way from the description of a side to its API.

Each kind imports its work only when it is loaded, to keep `check` quick to start.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, overload

from apicompat.golden.folder import Folder, read_folder
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.pyproject import declared_version
from apicompat.sides.descriptions import (
    GitRef,
    GoldensFolder,
    LiveCode,
    PublishedRelease,
    SideDescription,
    Wheel,
)
from apicompat.sides.live.snapshot import Snapshot, take_snapshot

if TYPE_CHECKING:
    from apicompat.golden.store import ParsedGoldens
    from apicompat.model.api import Api


@dataclass(frozen=True)
class Side:
    label: str  # how a report names it
    version: str | None
    home: Path | None  # where its files lie, if that is not in the project
    build_api: Callable[[], Api]

    @functools.cached_property
    def api(self) -> Api:
        """Built on first use, since `check` often needs only to know that nothing changed."""
        return self.build_api()


@dataclass(frozen=True)
class LiveSide(Side):
    snapshot: Snapshot


@overload
def load_side(
    side: LiveCode, packages: Sequence[str], config: Config, progress: Progress
) -> LiveSide: ...


@overload
def load_side(
    side: SideDescription,
    packages: Sequence[str],
    config: Config,
    progress: Progress,
    parsed: ParsedGoldens | None = None,
) -> Side: ...


def load_side(
    side: SideDescription,
    packages: Sequence[str],
    config: Config,
    progress: Progress,
    parsed: ParsedGoldens | None = None,
) -> Side:
    """The side's API of these packages. Any side but live code gives all of its own for none."""
    if parsed is None:
        parsed = {}
    match side:
        case LiveCode():
            return _load_live_code(packages, config, progress)
        case GoldensFolder():
            return _load_goldens(read_folder(side.path), None, packages, parsed)
        case GitRef():
            from apicompat.sides.committed import committed_goldens

            return _load_goldens(committed_goldens(side, config), side.version, packages, parsed)
        case Wheel() | PublishedRelease():
            return _load_release(side, packages, config, progress)


def _load_live_code(packages: Sequence[str], config: Config, progress: Progress) -> LiveSide:
    snapshot = take_snapshot(config, packages, progress)
    version = declared_version(config.pyproject)
    return LiveSide(snapshot.origins(), version, None, lambda: _api_in(snapshot), snapshot)


def _load_goldens(
    folder: Folder, version: str | None, packages: Sequence[str], parsed: ParsedGoldens
) -> Side:
    from apicompat.golden import store

    api = store.load(folder, packages, parsed)
    return Side(folder.label, version, None, lambda: api)


def _load_release(
    side: Wheel | PublishedRelease, packages: Sequence[str], config: Config, progress: Progress
) -> Side:
    from apicompat.sides.installed import installed

    with installed(side, config, progress) as release:
        # Nothing of the current project may stand in for the release.
        isolated = dataclasses.replace(
            config, root=release.environment, python=release.python, search_paths=()
        )
        if config.cache:
            isolated = dataclasses.replace(isolated, cache=release.environment / "apicompat-cache")
        snapshot = take_snapshot(
            isolated,
            packages or release.public_packages(),
            progress,
            skip_any=not config.no_skip,
            isolated=True,
        )
    return Side(release.label, release.version, release.site, lambda: _api_in(snapshot))


def _api_in(snapshot: Snapshot) -> Api:
    from apicompat.golden.dialects import newest_format_in
    from apicompat.model.api import in_format

    return in_format(snapshot.api, newest_format_in(snapshot.api.dialect))
