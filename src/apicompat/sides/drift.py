"""How the code has drifted from its goldens. `check` reports this, and `update` removes it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from apicompat.golden.dialects import format_of
from apicompat.golden.manifest import DamagedManifestError
from apicompat.golden.store import load_expecting
from apicompat.golden.writing import FileChanges, plan_changes
from apicompat.model.api import Api, in_format
from apicompat.model.paths import matcher
from apicompat.progress import Progress
from apicompat.sides.left_out import leave_out, left_out_paths
from apicompat.sides.working_tree import WorkingTree


@dataclass(frozen=True)
class Drift:
    """`check` passes exactly when there are no changes."""

    old: Api  # the goldens'
    new: Api  # the code's, with whatever is left out as the goldens have it
    changes: FileChanges
    malformed: Sequence[str]
    other_files: Sequence[str]  # named like goldens, but not goldens


def drift_to_check(tree: WorkingTree, progress: Progress) -> Drift:
    """In the folder's own format, where a newer fact is no drift. A malformed golden is refused."""
    format = format_of(tree.folder)
    code = in_format(tree.code.api, format)
    return _find_drift(tree, code, format, lambda path: False, progress)


def drift_to_update(tree: WorkingTree, progress: Progress) -> Drift:
    """In the newest format. A malformed golden is rewritten, if the code can say what it holds."""
    code = tree.code.api
    try:
        format = format_of(tree.folder)
    except DamagedManifestError:
        format = code.format
    is_left_out = matcher(left_out_paths(tree.config.exclude, code))
    return _find_drift(tree, code, format, lambda path: not is_left_out(path), progress)


def _find_drift(
    tree: WorkingTree,
    code: Api,
    goldens_format: int,
    may_repair: Callable[[str], bool],
    progress: Progress,
) -> Drift:
    stored = load_expecting(code, tree.folder, tree.packages, goldens_format, may_repair)
    new = leave_out(stored.api, code, tree.config.exclude)
    changes = plan_changes(stored, new, tree.folder.label)
    for name in stored.other_files:
        progress.note(f"{tree.folder.label}/{name} is not a golden, and is left alone")
    return Drift(stored.api, new, changes, stored.malformed, stored.other_files)
