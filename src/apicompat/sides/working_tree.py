"""The two sides that a project has of itself: its live code, and its goldens."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from apicompat.golden.folder import Folder, read_folder
from apicompat.model.paths import within
from apicompat.project.config import Config
from apicompat.project.packages import choose_packages, still_there
from apicompat.sides import matches
from apicompat.sides.loading import LiveSide, load_live_code
from apicompat.sides.notices import note_idle_settings
from apicompat.system.errors import ApicompatError, nearest_word
from apicompat.system.progress import Progress

if TYPE_CHECKING:
    from apicompat.model.api import Api


@dataclass(frozen=True)
class WorkingTree:
    config: Config
    packages: Sequence[str]  # as the goldens name them
    code: LiveSide
    folder: Folder
    has_older_format: bool = False

    def loader(self, progress: Progress) -> Callable[[Config], Api]:
        """It gives the code's API under other settings."""

        def load(settings: Config) -> Api:
            return load_live_code(self.code.import_names, settings, progress).api

        return load


class Guarded(NamedTuple):
    """What the gate holds today's code to, which is all that the baseline guarded too."""

    packages: Sequence[str]
    api: Api
    config: Config  # under which the code has that API; its root may lie in a staged copy


def read_working_tree(config: Config, progress: Progress, update_command: str) -> WorkingTree:
    """For checking: goldens that are missing are refused before anything is imported."""
    folder = read_folder(config.goldens)
    if folder.manifest is None or config.dialect != "apicompat":
        _vet_format(folder, config)  # or else goldens of another dialect would seem to be missing
    import_names = choose_packages(config, folder)
    packages = config.published(import_names)
    for package in packages:
        if not _has_joined_a_namespace(package, folder, config):
            _require_goldens_of(package, folder, update_command)
    code = load_live_code(still_there(import_names, config), config, progress)
    note_idle_settings(code.snapshot, packages, folder, progress)
    # Only now, since it needs the model, which has been imported while the probe ran.
    has_older_format = _vet_format(folder, config)
    return WorkingTree(config, packages, code, folder, has_older_format)


def _vet_format(folder: Folder, config: Config) -> bool:
    """Refuse another dialect or a newer format, and tell whether the format is an older one."""
    # Only the model knows the newest format, and it is slow to import: so the answer is kept.
    if matches.is_known_newest_format(folder, config):
        return False
    from apicompat.golden.dialects import format_of, newest_format_in, require_dialect

    require_dialect(folder, config.dialect)
    if format_of(folder) < newest_format_in(config.dialect):
        return True
    if folder.files:  # a run in the wrong place should leave no cache there
        matches.keep_newest_format(folder, config)
    return False


def _has_joined_a_namespace(package: str, folder: Folder, config: Config) -> bool:
    """Then it is an addition like any new subpackage, and no sign of a run in the wrong place."""
    if config.packages or "." not in package or folder.has_package(package):
        return False
    return any(within(each, package.partition(".")[0]) for each in folder.packages())


def _require_goldens_of(package: str, folder: Folder, update_command: str) -> None:
    if folder.has_package(package):
        return
    message = f"no goldens of {package} in {folder.label}; run `{update_command}` to write them"
    if nearest := nearest_word(package, folder.packages()):
        message += f", or did you mean {nearest!r}?"
    raise ApicompatError(message)
