"""A project's settings: `[tool.apicompat]` with the command line's flags laid over it."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from apicompat.project.metadata_files import MetadataFiles, files_in, has_metadata
from apicompat.system.errors import ApicompatError

if TYPE_CHECKING:
    from apicompat.model.api import Dialect
    from apicompat.probe.request import Redirect

PUBLIC_CHOICES = ("modules", "top-level", "listing")
GLOB_KEYS = ("exclude", "include", "optional", "unstable")


@dataclass(frozen=True)
class TensorFlowSettings:
    publish_as: str | None = None
    owned: tuple[str, ...] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    type_names: str = "python2"


class Workspace(NamedTuple):
    root: Path
    pyproject: Mapping[str, Any]  # the root's
    members: tuple[str, ...]  # globs of folders
    excluded: tuple[str, ...]


@dataclass(frozen=True)
class Config:
    root: Path  # the folder that relative paths start from
    goldens: Path
    pyproject: Mapping[str, Any] = field(default_factory=dict)
    packages: tuple[str, ...] = ()
    python: str | None = None
    search_paths: tuple[Path, ...] | None = None
    public: str = "modules"
    listed: tuple[str, ...] | None = None  # in place of what `listing` has today
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    no_skip: bool = False
    setup: tuple[str, ...] = ()
    timeout: float = 120.0
    dialect: Dialect = "apicompat"
    unstable_decorators: tuple[str, ...] = ()
    unstable: tuple[str, ...] = ()
    severity: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # rule, glob, level
    require_deprecation: bool = False
    remove_deprecated: str = "major"  # the smallest release in which that may happen
    require_bump: bool = False
    tag_pattern: str | None = None
    accepted: Path = Path("apicompat-accepted.toml")
    listing: tuple[Path, ...] = ()
    docstring_style: str = "auto"
    docs_baseline: Path = Path("apicompat-docs-baseline.toml")
    renames: Mapping[str, str] = field(default_factory=dict)
    tensorflow: TensorFlowSettings = field(default_factory=TensorFlowSettings)
    with_requirements: tuple[str, ...] = ()  # these two are for installing a release
    exclude_newer: str | None = None
    workspace: Workspace | None = None  # of which it is the root or a member
    cache: Path | None = None
    redirect: Redirect | None = None  # set when the root lies in a copy of the repository
    reads_install_records: bool = True  # they tell of today's code, and not of an old commit's
    reads_insides: bool = False  # what the code shows beyond its API, for `impact`
    file_name: str = "pyproject.toml"  # of the file in `root` that holds the settings
    from_flags: frozenset[str] = frozenset()  # the fields that the command line has overridden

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

    @property
    def real_root(self) -> Path:
        return self.in_working_tree(self.root)

    def in_working_tree(self, path: Path) -> Path:
        """The original of a path in the staged copy, if that is what is being judged."""
        if self.redirect and path.is_relative_to(self.redirect["target"]):
            return self.redirect["source"] / path.relative_to(self.redirect["target"])
        return path

    def published(self, packages: Sequence[str]) -> list[str]:
        """The names under which these packages appear in the goldens."""
        name = self.tensorflow.publish_as
        if self.dialect != "tensorflow" or not name:
            return list(packages)
        if len(packages) > 1:
            raise ApicompatError(f"publish-as names one package, but there are {len(packages)}")
        return [name]


def is_in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")
