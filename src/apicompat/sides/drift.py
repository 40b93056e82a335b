"""How the code has drifted from its goldens. `check` reports this, and `update` removes it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from apicompat.golden.dialects import format_of
from apicompat.golden.manifest import DamagedManifestError
from apicompat.golden.store import load_expecting
from apicompat.golden.writing import FileChanges, plan_changes
from apicompat.model.api import Api, Attribute, in_format
from apicompat.model.formats import are_alike
from apicompat.model.paths import matcher
from apicompat.sides.left_out import leave_out, left_out_paths
from apicompat.sides.working_tree import WorkingTree
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


@dataclass(frozen=True)
class Drift:
    """`check` passes exactly when there are no changes."""

    old: Api  # the goldens'
    new: Api  # the code's, with whatever is left out as the goldens have it
    changes: FileChanges
    malformed: Sequence[str]
    other_files: Sequence[str]  # named like goldens, but not goldens
    may_be_the_formats: bool = False  # the changes may come from the goldens' format alone


def drift_to_check(tree: WorkingTree, progress: Progress) -> Drift:
    """In the folder's own format, where a newer fact is no drift. A malformed golden is refused."""
    format = format_of(tree.folder)
    code = in_format(tree.code.api, format)
    drift = _find_drift(
        tree, code, format, lambda path: False, progress, keep_verified=tree.config.no_skip
    )
    is_alike = are_alike(format, tree.code.api.format)
    return dataclasses.replace(drift, may_be_the_formats=not is_alike)


def drift_to_update(tree: WorkingTree, progress: Progress) -> Drift:
    """In the newest format. A malformed golden is rewritten, if the code can say what it holds."""
    code = tree.code.api
    try:
        format = format_of(tree.folder)
    except DamagedManifestError:
        format = code.format
    is_left_out = matcher(left_out_paths(tree.config.exclude, code))
    return _find_drift(
        tree, code, format, lambda path: not is_left_out(path), progress, keep_verified=True
    )


def _find_drift(
    tree: WorkingTree,
    code: Api,
    goldens_format: int,
    may_repair: Callable[[str], bool],
    progress: Progress,
    *,
    keep_verified: bool,
) -> Drift:
    stored = load_expecting(code, tree.folder, tree.packages, goldens_format, may_repair)
    _require_something_to_check(tree, stored.api, code)
    new = leave_out(stored.api, code, tree.config.exclude, keep_verified=keep_verified)
    changes = plan_changes(stored, new, tree.folder.label)
    for name in stored.other_files:
        progress.note(f"{tree.folder.label}/{name} is not a golden, and is left alone")
    return Drift(stored.api, new, changes, stored.malformed, stored.other_files)


def _require_something_to_check(tree: WorkingTree, goldens: Api, code: Api) -> None:
    """A package may be empty, but not because of `exclude`."""
    is_excluded = matcher(tree.config.exclude)
    has_excluded = any(result.has_excluded for result in tree.code.snapshot.results)
    for path in _names_in(code, goldens):
        if not is_excluded(path):
            return
        has_excluded = True
    if has_excluded and not code.skipped:
        globs = ", ".join(map(repr, tree.config.exclude))
        raise ApicompatError(
            f"`exclude` leaves nothing to check in {', '.join(tree.packages)}: it has {globs}, "
            "where `*` crosses dots and each glob covers all that lies below it"
        )


def _names_in(*apis: Api) -> Iterator[str]:
    """The paths of what modules offer, other than modules and names such as `__version__`."""
    for api in apis:
        for module in api.modules.values():
            for name, member in module.members.items():
                is_module = isinstance(member, Attribute) and member.kind == "module"
                if not is_module and not name.startswith("__"):
                    yield f"{module.path}.{name}"
