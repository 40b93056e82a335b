"""Finding a project: its root, its settings, its workspace and the place of its goldens."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from apicompat.cache.store import Cache, FactStore, cache_home, cache_of
from apicompat.git.repository import up_to_the_top
from apicompat.golden.folder import MANIFEST, USUAL_PLACES, usual_folder_in
from apicompat.golden.names import SUFFIX
from apicompat.project.backends import would_change_the_wheel
from apicompat.project.build_settings import has_a_build
from apicompat.project.metadata_files import (
    MetadataFiles,
    files_in,
    has_metadata,
    likely_import_names,
)
from apicompat.project.settings import Flags, Settings, read_keys, values_in, with_flags
from apicompat.project.tables import lookup
from apicompat.project.workspace import Workspace, inherited_keys, workspace_around, workspace_at
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, read_toml, read_toml_if_any, shown

if TYPE_CHECKING:
    from apicompat.probe.request import Redirect


_ROOT_MARKS = ("pyproject.toml", "setup.cfg", ".git", f"goldens/{MANIFEST}")


@dataclass(frozen=True, eq=False)  # so what is worked out from one can be remembered by it
class Checkout:
    """A project where it lies: the working tree, a copy of what is staged, or an old commit."""

    root: Path  # the folder that relative paths start from
    goldens: Path
    settings: Settings = field(default_factory=Settings)
    pyproject: Mapping[str, Any] = field(default_factory=dict)
    settings_file: str = "pyproject.toml"  # in `root`
    workspace: Workspace | None = None  # of which it is the root or a member
    cache: Cache | None = None
    redirect: Redirect | None = None  # set when the root lies in a copy of the repository
    is_todays: bool = True  # install records tell of today's code, and not of an old commit's
    listed: tuple[str, ...] | None = None  # the names in its docs, if not those of `listing` today
    facts: FactStore = field(default_factory=FactStore)

    def with_settings(self, **changes: Any) -> Checkout:
        return dataclasses.replace(self, settings=dataclasses.replace(self.settings, **changes))

    @functools.cached_property
    def files(self) -> MetadataFiles:
        return files_in(self.root, self.pyproject)

    @property
    def project(self) -> Path:
        """The folder that describes the distribution. A settings file may lie below it."""
        for folder in (self.root, *self.root.parents):
            if has_metadata(folder) or (folder / ".git").exists():
                return folder
        return self.root

    @functools.cached_property
    def project_files(self) -> MetadataFiles:
        return files_in(self.project)

    @property
    def own_workspace(self) -> Workspace | None:
        """The one of which it is the root."""
        return self.workspace if self.workspace and self.workspace.root == self.root else None

    @property
    def accepted(self) -> Path:
        """The file of accepted breaks."""
        return self.root / self.settings.accepted

    @property
    def real_root(self) -> Path:
        return self.in_working_tree(self.root)

    def in_working_tree(self, path: Path) -> Path:
        """The original of a path in the staged copy, if that is what is being judged."""
        if self.redirect and path.is_relative_to(self.redirect["target"]):
            return self.redirect["source"] / path.relative_to(self.redirect["target"])
        return path

    def in_staged_copy(self, path: Path) -> Path:
        """The other way round."""
        if self.redirect and path.is_relative_to(self.redirect["source"]):
            return self.redirect["target"] / path.relative_to(self.redirect["source"])
        return path


def load_checkout(flags: Flags, *, read_from: Callable[[Path], Path] = Path) -> Checkout:
    """The project at or above the current folder, or in the flags'.

    `read_from` gives the file to read in place of a settings file, such as its staged copy.
    """
    top = flags.folder or find_root(Path.cwd())
    root = project_root(flags) if flags.config else top
    file = flags.config or root / "pyproject.toml"
    pyproject = read_toml_if_any(read_from(root / "pyproject.toml"))
    workspace = None
    if file.name != "pyproject.toml":
        document = read_toml(read_from(file))
        values = values_in(document, file, root)
        if lookup(document, "tool", "apicompat", "members"):
            raise ApicompatError(f"{shown(file)}: `members` belongs in pyproject.toml")
    else:
        if flags.config:
            read_bytes(read_from(file))  # it was asked for by name, so it must exist
        workspace = workspace_at(root, pyproject) or workspace_around(
            root, lambda file: read_toml_if_any(read_from(file))
        )
        values = _inherited_values(root, workspace) | values_in(pyproject, file, root)
    settings = with_flags(values, flags)
    goldens = settings.goldens or default_goldens(root, pyproject)
    cache = None if flags.no_cache else cache_of(top)
    facts = FactStore(None if flags.no_cache else cache_home() / "facts")
    return Checkout(root, goldens, settings, pyproject, file.name, workspace, cache, facts=facts)


def checkout_at(folder: Path) -> Checkout:
    """Another project than the one that the command line is about."""
    return load_checkout(Flags(folder=folder))


def default_goldens(root: Path, pyproject: Mapping[str, Any]) -> Path:
    if folder := usual_folder_in(root):
        return folder
    first = root / USUAL_PLACES[0]
    if first.exists() or not has_a_build(root, pyproject):
        return first
    return safe_place(root, pyproject) or first


def safe_place(root: Path, pyproject: Mapping[str, Any]) -> Path | None:
    """The first of the usual places for goldens that a build leaves alone."""
    folders = (root / place for place in USUAL_PLACES)
    return next((each for each in folders if not _would_ship(each, root, pyproject)), None)


def is_a_new_default(checkout: Checkout) -> bool:
    """Whether its goldens are about to be written to the first place, which nobody has chosen."""
    is_first = checkout.goldens == checkout.root / USUAL_PLACES[0]
    return is_first and checkout.settings.goldens is None and not checkout.goldens.exists()


def _would_ship(goldens: Path, root: Path, pyproject: Mapping[str, Any]) -> bool:
    """Or stop the build."""
    folder = PurePosixPath(goldens.relative_to(root).as_posix())
    names = [MANIFEST, *(name + SUFFIX for name in ("any", *likely_import_names(pyproject)))]
    return any(would_change_the_wheel(folder / name, root, pyproject) for name in names)


def _inherited_values(root: Path, workspace: Workspace | None) -> dict[str, Any]:
    """What the root's settings give a member."""
    if workspace is None or workspace.root == root:
        return {}
    of_root = values_in(workspace.pyproject, workspace.root / "pyproject.toml", workspace.root)
    values = read_keys(inherited_keys(workspace), root)
    if usual_folder_in(root):  # it was set up on its own, and stays so
        values.pop("goldens", None)
    if (root / Settings.accepted).exists():
        values.pop("accepted", None)
    if "python" in of_root:
        values["python"] = of_root["python"]
    return values


def project_root(flags: Flags) -> Path:
    if flags.config:
        return Path(os.path.abspath(flags.config)).parent
    return flags.folder or find_root(Path.cwd())


def settings_files(flags: Flags) -> list[Path]:
    """The files that `load_checkout` reads here, if they exist."""
    # Any above it may make it a member of a workspace.
    files = [folder / "pyproject.toml" for folder in up_to_the_top(project_root(flags))]
    if flags.config:
        files.append(flags.config)
    return [file.resolve() for file in files]


def find_root(start: Path) -> Path:
    """The nearest folder at or above `start` that looks like a project's top."""
    for folder in (start, *start.parents):
        if any((folder / mark).exists() for mark in _ROOT_MARKS):
            return folder
        if (folder / "setup.py").exists() and not (folder / "__init__.py").exists():
            return folder
    return start
