"""Rewriting a project's goldens from its live code."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from apicompat.golden.dialects import manifest_to_write, require_dialect
from apicompat.golden.folder import read_folder
from apicompat.golden.manifest import DamagedManifestError
from apicompat.golden.writing import apply_changes, write_lock
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.packages import choose_packages
from apicompat.sides.descriptions import LiveCode
from apicompat.sides.drift import Drift, drift_to_update
from apicompat.sides.loading import load_side
from apicompat.sides.working_tree import WorkingTree


@dataclass(frozen=True)
class GoldensUpdate:
    tree: WorkingTree  # with the goldens as they were before
    drift: Drift
    wrote_manifest: bool

    @property
    def wrote_anything(self) -> bool:
        return self.wrote_manifest or bool(self.drift.changes.names())


def update_goldens(config: Config, progress: Progress) -> GoldensUpdate:
    """Nothing is written unless every package imported."""
    folder = read_folder(config.goldens)
    with contextlib.suppress(DamagedManifestError):
        require_dialect(folder, config.dialect)
    import_names = choose_packages(config, folder)
    code = load_side(LiveCode(), import_names, config, progress)
    for notice in code.snapshot.notices:
        progress.note(notice)
    with write_lock(config.goldens):
        folder = read_folder(config.goldens)  # another run may have written meanwhile
        tree = WorkingTree(config, config.published(import_names), code, folder)
        drift = drift_to_update(tree, progress)
        manifest = manifest_to_write(folder, config.dialect)
        apply_changes(config.goldens, drift.changes, manifest)
    return GoldensUpdate(tree, drift, wrote_manifest=manifest is not None)
