"""A workspace member's old code may need its siblings as they were then."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import history
from apicompat.project.checkout import export_commit
from apicompat.project.config import Config
from apicompat.project.history import Revision
from apicompat.sides.kept_folders import filled_folder, kept_folder
from apicompat.sides.live.snapshot import Snapshot


def with_fitting_siblings(
    take: Callable[..., Snapshot], siblings: Sequence[Path], revision: Revision, config: Config
) -> Snapshot:
    """Today's, unless more of it imports with the old ones. `take` takes a request's fields."""
    try:
        with_todays = take()
    except ApicompatError:
        return _with_old_siblings(take, siblings, revision, config)
    if with_todays.skips:
        with contextlib.suppress(ApicompatError):  # an old sibling may have to be compiled
            with_old = _with_old_siblings(take, siblings, revision, config)
            if len(with_old.skips) < len(with_todays.skips):
                return with_old
    return with_todays


def _with_old_siblings(
    take: Callable[..., Snapshot], siblings: Sequence[Path], revision: Revision, config: Config
) -> Snapshot:
    def export(copy: Path) -> None:
        copy.mkdir()
        export_commit(revision, revision.top, copy)

    kept_as = kept_folder("commits", f"{revision.commit[:12]}-whole") if config.cache else None
    inside = [each for each in siblings if each.resolve().is_relative_to(revision.top.resolve())]
    with filled_folder(kept_as, export) as copy:
        paths = [str(copy / history.path_in_repository(revision.top, each)) for each in inside]
        return take(leading_paths=paths)
