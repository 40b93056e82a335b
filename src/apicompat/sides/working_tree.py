"""The two sides that a project has of itself: its live code, and its goldens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apicompat.cache.store import key_of
from apicompat.golden.folder import Folder, read_folder
from apicompat.model.paths import within
from apicompat.project.checkout import Checkout
from apicompat.project.packages import choose_packages, still_there
from apicompat.project.settings import Settings
from apicompat.sides.notices import note_idle_settings
from apicompat.sides.snapshots import Snapshot, load_live_code
from apicompat.system.errors import ApicompatError, nearest_word
from apicompat.system.progress import Progress


@dataclass(frozen=True)
class WorkingTree:
    checkout: Checkout
    packages: Sequence[str]  # as the goldens name them
    code: Snapshot
    folder: Folder

    def recall_match(self) -> bool | None:
        """None unless these goldens were found to agree with this API.

        Otherwise, whether they are in an older format, which only the model could tell.
        """
        cache = self.checkout.cache
        answer = cache.recall(self._match_key(), self._match_state()) if cache else None
        return None if answer is None else bool(answer)

    def remember_match(self, *, has_older_format: bool) -> None:
        if cache := self.checkout.cache:
            answer = b"older" if has_older_format else b""
            cache.remember(self._match_key(), self._match_state(), answer)

    def _match_key(self) -> str:
        return key_of("match", self.checkout.goldens, self.packages)

    def _match_state(self) -> list[bytes]:
        files, settings = self.folder.of_packages(self.packages), self.checkout.settings
        inputs = (settings.dialect, settings.exclude, settings.no_skip, self.folder.manifest)
        return [repr((self.code.digest(), inputs, list(files))).encode(), *files.values()]


class Guarded(NamedTuple):
    """What is known of the working tree before any import."""

    checkout: Checkout
    packages: Sequence[str]  # as the goldens name them
    import_names: Sequence[str]  # of those that are still there
    folder: Folder


def read_working_tree(guarded: Guarded, progress: Progress) -> WorkingTree:
    checkout, packages, import_names, folder = guarded
    code = load_live_code(import_names, checkout, progress)
    note_idle_settings(code, packages, folder, progress)
    return WorkingTree(checkout, packages, code, folder)


def find_guarded(checkout: Checkout, update_command: str | None) -> Guarded:
    """Given the command that writes them, missing goldens are refused."""
    folder = read_folder(checkout.goldens)
    dialect = checkout.settings.dialect
    if folder.manifest is None or dialect != "apicompat":
        from apicompat.golden.manifest import require_dialect  # which imports the model

        require_dialect(folder, dialect)  # or else another's would seem to be missing
    import_names = choose_packages(checkout, folder)
    packages = checkout.settings.published(import_names)
    for package in packages:
        if update_command and not _has_joined_a_namespace(package, folder, checkout.settings):
            _require_goldens_of(package, folder, update_command)
    return Guarded(checkout, packages, still_there(import_names, checkout), folder)


def _has_joined_a_namespace(package: str, folder: Folder, settings: Settings) -> bool:
    """Then it is an addition like any new subpackage, and no sign of a run in the wrong place."""
    if settings.packages or "." not in package or folder.has_package(package):
        return False
    return any(within(each, package.partition(".")[0]) for each in folder.packages())


def _require_goldens_of(package: str, folder: Folder, update_command: str) -> None:
    if folder.has_package(package):
        return
    message = f"no goldens of {package} in {folder.label}; run `{update_command}` to write them"
    if nearest := nearest_word(package, folder.packages()):
        message += f", or did you mean {nearest!r}?"
    raise ApicompatError(message)
