"""The one way from the description of a side to its API.

Each kind imports its work only when it is loaded, to keep `check` quick to start.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.golden.folder import Folder, read_folder
from apicompat.probe.result import Skip
from apicompat.project.config import Config
from apicompat.project.installed_copy import staleness_notice
from apicompat.project.metadata_files import files_in
from apicompat.project.packages import PackageChoice, choose_packages
from apicompat.project.versions import StatedVersion
from apicompat.sides.live.snapshot import Snapshot, take_snapshot
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress

if TYPE_CHECKING:
    from apicompat.golden.store import ParsedGoldens
    from apicompat.model.api import Api
    from apicompat.sides.descriptions import (
        GitRef,
        ProjectFolder,
        PublishedRelease,
        SideDescription,
        Wheel,
    )
    from apicompat.sides.release_import import ReadRelease


@dataclass(frozen=True)
class Side:
    label: str  # what was read, as a report says it
    home: Path | None  # where its files lie, if that is not in the project
    build_api: Callable[[], Api]
    find_version: Callable[[], StatedVersion | None]
    skips: Mapping[str, Skip] = field(
        default_factory=dict, kw_only=True
    )  # of a release or a commit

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


def load_side(
    side: SideDescription,
    choose: PackageChoice,
    config: Config,
    progress: Progress,
    parsed: ParsedGoldens | None = None,
) -> Side:
    """The side's API of the packages that `choose` picks from those that it has."""
    from apicompat.sides import descriptions

    if parsed is None:
        parsed = {}
    match side:
        case descriptions.GoldensFolder():
            folder = read_folder(side.path)
            api = _load_goldens(folder, choose, parsed)
            return Side(f"the goldens in {folder.label}", None, lambda: api, lambda: None)
        case descriptions.ProjectFolder():
            return _load_project(side, choose, config, progress)
        case descriptions.GitRef():
            return _load_ref(side, choose, config, progress, parsed)
        case descriptions.Wheel() | descriptions.PublishedRelease():
            return _load_release(side, choose, config, progress)


def load_live_code(packages: Sequence[str], config: Config, progress: Progress) -> LiveSide:
    """The project's packages, as they are now."""
    _delete_cache_in_project(config)
    snapshot = take_snapshot(config, packages, progress)
    for result in snapshot.results:
        if notice := staleness_notice(result.package, result.origin, config):
            progress.note(notice)
    label = snapshot.origins()
    return LiveSide(
        label,
        None,
        lambda: _api_in(snapshot),
        lambda: _declared_version(config),
        snapshot,
        packages,
    )


def _delete_cache_in_project(config: Config) -> None:
    """One that an earlier release made has copies of ignored files, which an sdist may take."""
    if (folder := config.real_root / ".apicompat_cache").is_dir():
        import shutil

        shutil.rmtree(folder, ignore_errors=True)


def _load_goldens(folder: Folder, choose: PackageChoice, parsed: ParsedGoldens) -> Api:
    from apicompat.golden import store

    recorded = folder.packages()
    packages = choose(recorded)
    if recorded and not packages:
        raise ApicompatError(f"{folder.label} has goldens of {', '.join(recorded)} only")
    return store.load(folder, () if packages == recorded else packages, parsed)


def _load_project(
    side: ProjectFolder, choose: PackageChoice, config: Config, progress: Progress
) -> Side:
    from apicompat.project.config_loading import Flags, config_at

    own = config_at(side.path.resolve(), Flags(no_cache=config.cache is None))
    # What is compared is for this run's settings to say, and how to import it for the project's.
    layout = {
        name: getattr(own, name)
        for name in (
            "root",
            "pyproject",
            "packages",
            "search_paths",
            "python",
            "setup",
            "workspace",
        )
        if name not in config.from_flags
    }
    config = dataclasses.replace(config, **layout)
    snapshot = take_snapshot(
        config, choose(choose_packages(config)), progress, skip_any=not config.no_skip
    )
    version = _declared_version(config)
    label = f"the code of {snapshot.origins()}"
    return Side(label, Path.cwd(), lambda: _api_in(snapshot), lambda: version)


def _load_ref(
    side: GitRef, choose: PackageChoice, config: Config, progress: Progress, parsed: ParsedGoldens
) -> Side:
    """Its goldens may be stale, so they stand in only for what can't be imported."""
    from apicompat.sides.committed import committed_goldens
    from apicompat.sides.old_code import AbsentProjectError, UnimportableCommitError, import_commit

    name = side.revision.name
    place = _with_reason(name, side.reason)
    folder = committed_goldens(side.revision, config, side.folder)
    try:
        old = import_commit(side, choose, config, progress)
    except (AbsentProjectError, UnimportableCommitError) as error:
        if folder is None and isinstance(error, AbsentProjectError):
            raise
        if folder is None:
            raise ApicompatError(
                f"{name} has no goldens, and its code can't be read: {error}; add what it lacks "
                "with --with, or compare with its wheel or name==version instead"
            ) from None
        progress.note(f"the code at {name} can't be imported, so its goldens stand in: {error}")
        goldens = _load_goldens(folder, choose, parsed)
        return Side(f"the goldens at {place}", None, lambda: goldens, lambda: side.version)
    api, label = _api_in(old.snapshot), f"the code at {place}"
    if folder and (api.skipped or old.generated or "_pb2" in "".join(folder.files)):
        from apicompat.sides.left_out import filled_in

        api, paths = filled_in(api, _load_goldens(folder, list, parsed), old.generated)
        label += f", with its goldens for {some_of(paths, 3)}" if paths else ""
    return Side(label, old.home, lambda: api, lambda: side.version, skips=old.snapshot.skips)


def _load_release(
    side: Wheel | PublishedRelease, choose: PackageChoice, config: Config, progress: Progress
) -> Side:
    from apicompat.sides.releases import read_beside_project

    return release_side(read_beside_project(side, config, choose, config, progress))


def release_side(release: ReadRelease) -> Side:
    version = StatedVersion(release.version, "its metadata")
    label = _with_reason(release.side.name, release.side.reason)

    def build_api() -> Api:
        api = _api_in(release.snapshot)
        return dataclasses.replace(api, skipped={**api.skipped, **release.skipped_packages})

    return Side(label, release.site, build_api, lambda: version, skips=release.snapshot.skips)


def _with_reason(name: str, reason: str | None) -> str:
    return f"{name} ({reason})" if reason else name


def _declared_version(config: Config) -> StatedVersion | None:
    from apicompat.project.versions import declared_version

    return declared_version(files_in(config.project))


def _api_in(snapshot: Snapshot) -> Api:
    from apicompat.golden.dialects import newest_format_in
    from apicompat.model.api import in_format

    return in_format(snapshot.api, newest_format_in(snapshot.api.dialect))
