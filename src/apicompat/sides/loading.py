"""The one way from the description of a side to its API.

The code for commits and for releases is imported only when one is loaded.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.golden import store
from apicompat.golden.folder import Folder, read_folder
from apicompat.model.api import Api
from apicompat.probe.result import Skip
from apicompat.project.checkout import Checkout, checkout_at
from apicompat.project.packages import choose_packages
from apicompat.project.past import committed_goldens
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.sides.contents import Contents, contents_of_checkout
from apicompat.sides.exclusions import filled_in, leave_out, with_deleted_modules
from apicompat.sides.kinds import (
    GitRef,
    GoldensFolder,
    ProjectFolder,
    PublishedRelease,
    Release,
    SideDescription,
    Wanted,
    Wheel,
)
from apicompat.sides.snapshots import Snapshot, take_snapshot
from apicompat.system import trust
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress
from apicompat.system.threads import at_once

if TYPE_CHECKING:
    from apicompat.sides.wheels import ReadRelease

NOT_IMPORTED = "Nothing was imported, so the goldens were not checked against the code."


@dataclass(frozen=True)
class Side:
    label: str  # what was read, as a report says it
    api: Api
    version: StatedVersion | None = None
    home: Path | None = None  # where its files lie, if that is not in the project
    skips: Mapping[str, Skip] = field(default_factory=dict)  # of a release or a commit
    contents: Contents | None = None  # goldens have none
    borrowers: Sequence[str] = ()  # a release's modules that need more than it requires


def load_pair(
    old: SideDescription,
    new: SideDescription,
    checkout: Checkout,
    progress: Progress,
    *,
    insides: bool = False,
) -> tuple[Side, Side]:
    """Both sides, less what is excluded and what either could not import."""
    wanted = Wanted(lambda packages: checkout.settings.packages or packages, insides)
    before, after = _load_both(old, new, wanted, checkout, progress)
    old_api = with_deleted_modules(before.api, after.api)
    new_api = leave_out(old_api, after.api, checkout.settings.exclude)
    return dataclasses.replace(before, api=old_api), dataclasses.replace(after, api=new_api)


def _load_both(
    old: SideDescription,
    new: SideDescription,
    wanted: Wanted,
    checkout: Checkout,
    progress: Progress,
) -> tuple[Side, Side]:
    """A release gets the other side's versions of the dependencies that they share."""
    if not trust.may_import():
        return _load_recorded(old, wanted, checkout), _load_recorded(new, wanted, checkout)
    if isinstance(old, Release) and isinstance(new, Release):
        from apicompat.sides.releases import read_pair

        before, after = read_pair(old, new, wanted, checkout, progress)
        return _release_side(before), _release_side(after)

    parsed: store.ParsedGoldens = {}

    def load(side: SideDescription, progress: Progress) -> Side:
        other = new if side is old else old
        of_side = wanted._replace(parsed=parsed, may_borrow=side is old)
        if isinstance(side, Release) and isinstance(other, ProjectFolder):
            return _load_release(side, _checkout_of(other, checkout), of_side, checkout, progress)
        return load_side(side, of_side, checkout, progress)

    if isinstance(new, ProjectFolder):  # which is only imported, and so can be stopped at any time
        sides = at_once(partial(load, new), partial(load, old), progress)
        return sides[1], sides[0]
    return load(old, progress), load(new, progress)


def _checkout_of(project: ProjectFolder, checkout: Checkout) -> Checkout:
    """The one that says which interpreter imports it."""
    if "python" in checkout.settings.from_flags:
        return checkout
    return checkout_at(project.path.resolve())


def load_side(
    side: SideDescription, wanted: Wanted, checkout: Checkout, progress: Progress
) -> Side:
    """The side's API of the packages that are wanted."""
    if not trust.may_import():
        return _load_recorded(side, wanted, checkout)
    match side:
        case GoldensFolder():
            return _load_folder(side.path, wanted)
        case ProjectFolder():
            return _load_project(side, wanted, checkout, progress)
        case GitRef():
            return _load_ref(side, wanted, checkout, progress)
        case Wheel() | PublishedRelease():
            return _load_release(side, checkout, wanted, checkout, progress)


def _load_recorded(side: SideDescription, wanted: Wanted, checkout: Checkout) -> Side:
    """From its goldens alone."""
    match side:
        case GoldensFolder():
            return _load_folder(side.path, wanted)
        case ProjectFolder():
            own = checkout_at(side.path.resolve())
            is_this_one = own.root == checkout.root
            recorded = _load_folder((checkout if is_this_one else own).goldens, wanted)
            return dataclasses.replace(recorded, version=declared_version(own.project_files))
        case GitRef():
            folder = committed_goldens(side.revision, checkout, side.folder)
            if folder is None:
                raise no_goldens_error(side.revision.name)
            place = _with_reason(side.revision.name, side.reason)
            return Side(f"the goldens at {place}", _load_goldens(folder, wanted), side.version)
        case Wheel() | PublishedRelease():
            raise no_goldens_error(side.name)


def no_goldens_error(name: str) -> ApicompatError:
    return ApicompatError(
        f"{name} has no goldens, and --no-import reads nothing else; name a git ref that has them"
    )


def _load_folder(path: Path, wanted: Wanted) -> Side:
    folder = read_folder(path)
    return Side(f"the goldens in {folder.label}", _load_goldens(folder, wanted))


def _load_goldens(folder: Folder, wanted: Wanted) -> Api:
    recorded = folder.packages()
    packages = wanted.choose(recorded)
    if recorded and not packages:
        raise ApicompatError(f"{folder.label} has goldens of {', '.join(recorded)} only")
    return store.load(folder, () if packages == recorded else packages, wanted.parsed)


def _load_project(
    side: ProjectFolder, wanted: Wanted, checkout: Checkout, progress: Progress
) -> Side:
    own = checkout_at(side.path.resolve())
    # What is compared is for this run's settings to say, and how to import it for the project's.
    names = {"packages", "search_paths", "python", "setup"} - checkout.settings.from_flags
    checkout = dataclasses.replace(
        checkout.with_settings(**{name: getattr(own.settings, name) for name in names}),
        root=own.root,
        pyproject=own.pyproject,
        workspace=own.workspace,
    )
    snapshot = take_snapshot(
        checkout,
        wanted.choose(choose_packages(checkout)),
        progress,
        skip_any=not checkout.settings.no_skip,
        insides=wanted.insides,
    )
    return side_of(snapshot)


def side_of(code: Snapshot) -> Side:
    """For a project as it is now."""
    contents = contents_of_checkout(code.checkout, code)
    return Side(f"the code of {code.label}", code.api, code.version, Path.cwd(), contents=contents)


def _load_ref(side: GitRef, wanted: Wanted, checkout: Checkout, progress: Progress) -> Side:
    """Its goldens may be stale, so they stand in only for what can't be imported."""
    from apicompat.sides.commits import AbsentProjectError, UnimportableCommitError, import_commit

    name = side.revision.name
    place = _with_reason(name, side.reason)
    folder = committed_goldens(side.revision, checkout, side.folder)
    try:
        old = import_commit(side, wanted, checkout, progress)
    except (AbsentProjectError, UnimportableCommitError) as error:
        if folder is None and isinstance(error, AbsentProjectError):
            raise
        if folder is None:
            raise ApicompatError(
                f"{name} has no goldens, and its code can't be read: {error}; add what it lacks "
                "with --with, or compare with its wheel or name==version instead"
            ) from None
        progress.note(f"the code at {name} can't be imported, so its goldens stand in: {error}")
        return Side(f"the goldens at {place}", _load_goldens(folder, wanted), side.version)
    api, label = old.snapshot.api, f"the code at {place}"
    if folder and (api.skipped or old.generated or "_pb2" in "".join(folder.files)):
        goldens = _load_goldens(folder, Wanted(parsed=wanted.parsed))
        api, paths = filled_in(api, goldens, old.generated)
        label += f", with its goldens for {some_of(paths, 3)}" if paths else ""
    return Side(label, api, side.version, old.home, old.snapshot.skips, old.contents)


def _load_release(
    side: Release, project: Checkout, wanted: Wanted, checkout: Checkout, progress: Progress
) -> Side:
    """With the versions of its dependencies that this project has."""
    from apicompat.sides.releases import read_beside_project

    return _release_side(read_beside_project(side, project, wanted, checkout, progress))


def _release_side(release: ReadRelease) -> Side:
    version = StatedVersion(release.version, "its metadata")
    label = _with_reason(release.side.name, release.side.reason)
    api = release.snapshot.api
    api = dataclasses.replace(api, skipped={**api.skipped, **release.skipped_packages})
    skips = release.snapshot.skips
    return Side(label, api, version, release.site, skips, release.contents, release.borrowers)


def _with_reason(name: str, reason: str | None) -> str:
    return f"{name} ({reason})" if reason else name
