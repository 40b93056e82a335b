"""Finding the project's root, and making its `Config` from its file and the flags."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from apicompat.errors import ApicompatError
from apicompat.files import read_toml, shown
from apicompat.golden.folder import MANIFEST
from apicompat.project.config import Config
from apicompat.project.config_keys import read_keys
from apicompat.project.pyproject import lookup

_ROOT_MARKS = ("pyproject.toml", "setup.cfg", ".git", f"goldens/{MANIFEST}")
_FLAGS_WITHOUT_A_KEY = ("config", "no_skip", "no_cache", "with_requirements", "exclude_newer")


@dataclass(frozen=True)
class Flags:
    """What the caller says on top of the file. Each overrides the key of the same name."""

    packages: tuple[str, ...] = ()
    goldens: str | None = None
    python: str | None = None
    search_paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    timeout: float | None = None
    dialect: str | None = None
    listing: tuple[str, ...] = ()
    docstring_style: str | None = None
    config: Path | None = None
    no_skip: bool = False
    no_cache: bool = False
    with_requirements: tuple[str, ...] = ()
    exclude_newer: str | None = None

    def as_keys(self) -> dict[str, Any]:
        """The flags that were given, as `[tool.apicompat]` would hold them."""
        table = {}
        for name, value in dataclasses.asdict(self).items():
            if name in _FLAGS_WITHOUT_A_KEY or value in (None, ()):
                continue
            if isinstance(value, tuple):
                value = list(value)
            table[name.replace("_", "-")] = value
        return table


def load_config(
    flags: Flags, start: Path | None = None, *, read_from: Callable[[Path], Path] = Path
) -> Config:
    """The configuration of the project at or above `start`, or else the current folder.

    `read_from` gives the file to read in place of a settings file, such as its staged copy.
    """
    return config_at(find_root(start or Path.cwd()), flags, read_from)


def config_at(top: Path, flags: Flags, read_from: Callable[[Path], Path] = Path) -> Config:
    """The configuration of the project whose top is this folder."""
    root = project_root(flags, top) if flags.config else top
    pyproject_file = read_from(root / "pyproject.toml")
    pyproject = {}
    if pyproject_file.exists():
        pyproject = read_toml(pyproject_file)
    if flags.config:
        values = _values_in(read_toml(read_from(flags.config)), flags.config, root)
        values["file_name"] = flags.config.name
    else:
        values = _values_in(pyproject, root / "pyproject.toml", root)
    overrides = read_keys(flags.as_keys(), Path.cwd())
    values |= {**overrides, "from_flags": frozenset(overrides)}
    if not flags.no_cache:
        values["cache"] = top / ".apicompat_cache"
    defaults = Config(
        root,
        root / "goldens",
        pyproject,
        no_skip=flags.no_skip,
        with_requirements=flags.with_requirements,
        exclude_newer=flags.exclude_newer,
    )
    return dataclasses.replace(defaults, **values)


def project_root(flags: Flags, start: Path) -> Path:
    if flags.config:
        return Path(os.path.abspath(flags.config)).parent
    return find_root(start)


def settings_files(flags: Flags) -> list[Path]:
    """The files that `load_config` reads here, if they exist."""
    files = [project_root(flags, Path.cwd()) / "pyproject.toml"]
    if flags.config:
        files.append(flags.config)
    return [file.resolve() for file in files]


def _values_in(document: Mapping[str, Any], file: Path, root: Path) -> dict[str, Any]:
    table = lookup(document, "tool", "apicompat")
    if table is None:
        _refuse_misspelled_table(document, file)
        if file.name != "pyproject.toml":
            raise ApicompatError(f"{shown(file)} has no [tool.apicompat] table")
        return {}
    try:
        return read_keys(table, root)
    except ApicompatError as error:
        raise ApicompatError(f"{shown(file)}: {error}") from None


def _refuse_misspelled_table(document: Mapping[str, Any], file: Path) -> None:
    tools = document.get("tool")
    if not isinstance(tools, dict):
        return
    for name in tools:
        if name.lower().replace("-", "").replace("_", "") == "apicompat":
            raise ApicompatError(f"{shown(file)}: [tool.{name}] should be [tool.apicompat]")


def find_root(start: Path) -> Path:
    """The nearest folder at or above `start` that looks like a project's top."""
    for folder in (start, *start.parents):
        if any((folder / mark).exists() for mark in _ROOT_MARKS):
            return folder
        if (folder / "setup.py").exists() and not (folder / "__init__.py").exists():
            return folder
    return start
