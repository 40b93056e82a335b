"""OLD and NEW: a goldens directory, `git:REF`, a wheel or `name==version`."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.golden.folder import read_folder
from apicompat.golden.store import Parsed, carry_over, load
from apicompat.model.api import Api
from apicompat.model.paths import matcher
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.history import Revision


class Side(NamedTuple):
    api: Api
    version: str | None = None
    home: Path | None = None  # where a release's files lie


def load_sides(old: str, new: str, config: Config, progress: Progress) -> tuple[Side, Side]:
    """Both sides, less what is excluded and what either could not import."""
    for name in (old, new):
        _kind(name)  # a slip in the second shouldn't wait for the first to install
    known: Parsed = {}
    before, after = (_load(name, config, progress, known) for name in (old, new))
    ignored = matcher([*config.exclude, *before.api.skipped, *after.api.skipped])
    return before, after._replace(api=carry_over(before.api, after.api, ignored))


def _kind(name: str) -> str:
    if Path(name).is_dir():
        return "folder"
    if name.startswith("git:"):
        return "git"
    if name.endswith(".whl") and Path(name).is_file():
        return "release"
    if re.fullmatch(r"\w[\w.-]*(\[[\w.,-]+\])?==\w[\w.!+-]*", name):
        return "release"
    raise ApicompatError(
        f"{name!r} is not a goldens directory, git:REF, a wheel file or name==version"
    )


def _load(name: str, config: Config, progress: Progress, known: Parsed) -> Side:
    kind = _kind(name)
    if kind == "folder":
        return Side(load(read_folder(Path(name)), config.packages, known))
    if kind == "git":
        revision = Revision(config, name)
        return Side(load(revision.goldens(), config.packages, known), revision.version())
    from apicompat.sides.live.snapshot import take_snapshot
    from apicompat.sides.releases import installed

    with installed(name, config, progress) as release:
        # Nothing of the current project may stand in for the release.
        isolated = dataclasses.replace(
            config,
            root=release.folder,
            python=release.python,
            search_paths=(),
            cache=config.cache and release.cache,
        )
        packages = config.packages or release.packages
        snapshot = take_snapshot(
            isolated, packages, progress, skip_any=not config.no_skip, isolated=True
        )
        return Side(snapshot.api, release.version, release.site)
