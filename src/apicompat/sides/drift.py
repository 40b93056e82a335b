"""How the code has drifted from its goldens. `check` reports this, and `update` removes it."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from apicompat.golden.folder import read_folder
from apicompat.golden.manifest import (
    DamagedManifestError,
    format_of,
    manifest_to_write,
    require_dialect,
)
from apicompat.golden.store import (
    FileChanges,
    apply_changes,
    load_expecting,
    plan_changes,
    write_lock,
)
from apicompat.model.api import Api, Attribute, in_format
from apicompat.model.formats import are_alike
from apicompat.model.paths import matcher
from apicompat.project.checkout import Checkout, is_a_new_default, safe_place
from apicompat.project.packages import choose_packages, still_there
from apicompat.sides.exclusions import leave_out, left_out_paths, recorded_otherwise
from apicompat.sides.notices import note_broken_modules, note_idle_settings, note_ignored_modules
from apicompat.sides.snapshots import load_live_code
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
    newest_format: int  # of the dialect

    @property
    def has_older_format(self) -> bool:
        return self.old.format < self.newest_format

    @property
    def may_be_the_formats(self) -> bool:
        """Whether the changes may come from the goldens' format alone."""
        return not are_alike(self.new.format, self.newest_format)


def drift_to_check(tree: WorkingTree, progress: Progress) -> Drift:
    """In the folder's own format, where a newer fact is no drift. A malformed golden is refused."""
    format = format_of(tree.folder)
    code = in_format(tree.code.api, format)
    no_skip = tree.checkout.settings.no_skip
    return _find_drift(tree, code, format, lambda path: False, progress, keep_verified=no_skip)


def _drift_to_update(tree: WorkingTree, progress: Progress) -> Drift:
    """In the newest format. A malformed golden is rewritten, if the code can say what it holds."""
    code = tree.code.api
    try:
        format = format_of(tree.folder)
    except DamagedManifestError:
        format = code.format
    is_left_out = matcher(left_out_paths(tree.checkout.settings.exclude, code))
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
    exclude = [*tree.checkout.settings.exclude]
    if code.format == 2:  # as it is only for `check`, which asks for no update on their account
        exclude += recorded_otherwise(stored.api, code)
    new = leave_out(stored.api, code, exclude, keep_verified=keep_verified)
    changes = plan_changes(stored, new, tree.folder.label)
    for name in stored.other_files:
        progress.note(f"{tree.folder.label}/{name} is not a golden, and is left alone")
    return Drift(
        stored.api, new, changes, stored.malformed, stored.other_files, tree.code.api.format
    )


def _require_something_to_check(tree: WorkingTree, goldens: Api, code: Api) -> None:
    """A package may be empty, but not because of `exclude`."""
    is_excluded = matcher(tree.checkout.settings.exclude)
    has_excluded = any(result.header.has_excluded for result in tree.code.results)
    for path in _names_in(code, goldens):
        if not is_excluded(path):
            return
        has_excluded = True
    if has_excluded and not code.skipped:
        globs = ", ".join(map(repr, tree.checkout.settings.exclude))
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


@dataclass(frozen=True)
class GoldensUpdate:
    tree: WorkingTree  # with the goldens as they were before
    drift: Drift
    wrote_manifest: bool

    @property
    def wrote_anything(self) -> bool:
        return self.wrote_manifest or bool(self.drift.changes.names())


def update_goldens(
    checkout: Checkout, progress: Progress, *, dry_run: bool = False, dropping: Sequence[str] = ()
) -> GoldensUpdate:
    """Nothing is written unless every package imported. A dry run only tells what would be.

    The goldens of the `dropping` packages are deleted.
    """
    _mind_the_wheel(checkout, progress)
    folder = read_folder(checkout.goldens)
    with contextlib.suppress(DamagedManifestError):
        require_dialect(folder, checkout.settings.dialect)
    import_names = [name for name in choose_packages(checkout, folder) if name not in dropping]
    code = load_live_code(still_there(import_names, checkout), checkout, progress)
    for result in code.results:
        for notice in result.header.notices:
            progress.note(notice)
    packages = checkout.settings.published(import_names)
    note_idle_settings(code, packages, folder, progress)
    note_ignored_modules(checkout, code.packages, progress)
    with write_lock(checkout.real_root):
        folder = read_folder(checkout.goldens)  # another run may have written meanwhile
        tree = WorkingTree(checkout, packages, code, folder)
        drift = _also_deleting(folder.of_packages(dropping), _drift_to_update(tree, progress))
        note_broken_modules(code, progress)
        manifest = manifest_to_write(folder, checkout.settings.dialect)
        if not dry_run:
            apply_changes(checkout.goldens, drift.changes, manifest)
    return GoldensUpdate(tree, drift, wrote_manifest=manifest is not None)


def _mind_the_wheel(checkout: Checkout, progress: Progress) -> None:
    if not is_a_new_default(checkout):
        return
    place = safe_place(checkout.root, checkout.pyproject)
    if place is None:
        raise ApicompatError(
            "the build's settings would put the goldens in the wheel, wherever they were written; "
            f"exclude {checkout.goldens.name}/ there, or name a folder with --goldens"
        )
    if place != checkout.goldens:
        progress.note(
            "the project declares no build, and setuptools would take "
            f"{checkout.goldens.name}/ for a package; to build it, rename that to {place.name}/"
        )


def _also_deleting(file_names: Iterable[str], drift: Drift) -> Drift:
    changes = FileChanges(drift.changes.write, [*drift.changes.delete, *file_names])
    return dataclasses.replace(drift, changes=changes)
