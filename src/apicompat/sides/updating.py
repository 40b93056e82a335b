"""Rewriting a project's goldens from its live code."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from apicompat.golden.dialects import manifest_to_write, require_dialect
from apicompat.golden.folder import read_folder
from apicompat.golden.manifest import DamagedManifestError
from apicompat.golden.writing import FileChanges, apply_changes, write_lock
from apicompat.project.config import Config
from apicompat.project.config_loading import is_a_new_default, safe_place
from apicompat.project.packages import choose_packages, still_there
from apicompat.sides.drift import Drift, drift_to_update
from apicompat.sides.loading import load_live_code
from apicompat.sides.notices import note_broken_modules, note_idle_settings, note_ignored_modules
from apicompat.sides.working_tree import WorkingTree
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


@dataclass(frozen=True)
class GoldensUpdate:
    tree: WorkingTree  # with the goldens as they were before
    drift: Drift
    wrote_manifest: bool

    @property
    def wrote_anything(self) -> bool:
        return self.wrote_manifest or bool(self.drift.changes.names())


def update_goldens(
    config: Config, progress: Progress, *, dry_run: bool = False, dropping: Sequence[str] = ()
) -> GoldensUpdate:
    """Nothing is written unless every package imported. A dry run only tells what would be.

    The goldens of the `dropping` packages are deleted.
    """
    _mind_the_wheel(config, progress)
    folder = read_folder(config.goldens)
    with contextlib.suppress(DamagedManifestError):
        require_dialect(folder, config.dialect)
    import_names = [name for name in choose_packages(config, folder) if name not in dropping]
    code = load_live_code(still_there(import_names, config), config, progress)
    for notice in code.snapshot.notices:
        progress.note(notice)
    note_idle_settings(code.snapshot, config.published(import_names), folder, progress)
    note_ignored_modules(config, code.import_names, progress)
    with write_lock(config.real_root):
        folder = read_folder(config.goldens)  # another run may have written meanwhile
        tree = WorkingTree(config, config.published(import_names), code, folder)
        drift = _also_deleting(folder.of_packages(dropping), drift_to_update(tree, progress))
        note_broken_modules(code.snapshot, progress)
        manifest = manifest_to_write(folder, config.dialect)
        if not dry_run:
            apply_changes(config.goldens, drift.changes, manifest)
    return GoldensUpdate(tree, drift, wrote_manifest=manifest is not None)


def _mind_the_wheel(config: Config, progress: Progress) -> None:
    place = (
        safe_place(config.root, config.pyproject) if is_a_new_default(config) else config.goldens
    )
    if place is None:
        raise ApicompatError(
            "the build's settings would put the goldens in the wheel, wherever they were written; "
            f"exclude {config.goldens.name}/ there, or name a folder with --goldens"
        )
    if place != config.goldens:
        progress.note(
            "the project declares no build, and setuptools would take "
            f"{config.goldens.name}/ for a package; to build it, rename that to {place.name}/"
        )


def _also_deleting(file_names: Iterable[str], drift: Drift) -> Drift:
    changes = FileChanges(drift.changes.write, [*drift.changes.delete, *file_names])
    return dataclasses.replace(drift, changes=changes)
