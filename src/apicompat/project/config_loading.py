"""Finding the project's root, and making its `Config` from its file and the flags."""

from __future__ import annotations

import dataclasses
import hashlib
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.git.repository import repository_top
from apicompat.golden.folder import MANIFEST, USUAL_PLACES, usual_folder_in
from apicompat.golden.names import SUFFIX
from apicompat.project.backends.reading import would_change_the_wheel
from apicompat.project.config import Config
from apicompat.project.config_keys import read_keys
from apicompat.project.metadata_files import has_a_build, likely_import_names
from apicompat.project.tables import lookup
from apicompat.project.workspace import inherited_keys, workspace_around, workspace_at
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, read_toml, read_toml_if_any, shown

_ROOT_MARKS = ("pyproject.toml", "setup.cfg", ".git", f"goldens/{MANIFEST}")
_FLAGS_WITHOUT_A_KEY = (
    "config",
    "folder",
    "no_skip",
    "no_cache",
    "with_requirements",
    "exclude_newer",
)


@dataclass(frozen=True)
class Flags:
    """What the caller says on top of the file. Each overrides the key of the same name."""

    packages: tuple[str, ...] = ()
    goldens: str | None = None
    python: str | None = None
    search_paths: tuple[str, ...] = ()
    public: str | None = None
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    timeout: float | None = None
    dialect: str | None = None
    listing: tuple[str, ...] = ()
    docstring_style: str | None = None
    config: Path | None = None
    folder: Path | None = None  # the project's root, if not found from the current folder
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


def load_config(flags: Flags, *, read_from: Callable[[Path], Path] = Path) -> Config:
    """The configuration of the project at or above the current folder, or in the flags'.

    `read_from` gives the file to read in place of a settings file, such as its staged copy.
    """
    return config_at(flags.folder or find_root(Path.cwd()), flags, read_from)


def config_at(top: Path, flags: Flags, read_from: Callable[[Path], Path] = Path) -> Config:
    """The configuration of the project whose top is this folder."""
    root = project_root(flags) if flags.config else top
    pyproject = read_toml_if_any(read_from(root / "pyproject.toml"))
    if flags.config and flags.config.name != "pyproject.toml":
        document = read_toml(read_from(flags.config))
        values = _values_in(document, flags.config, root)
        values["file_name"] = flags.config.name
        if lookup(document, "tool", "apicompat", "members"):
            raise ApicompatError(f"{shown(flags.config)}: `members` belongs in pyproject.toml")
    else:
        if flags.config:
            read_bytes(read_from(flags.config))  # it was asked for by name, so it must exist
        values = _inherited_values(root, pyproject, read_from)
        values |= _values_in(pyproject, flags.config or root / "pyproject.toml", root)
    overrides = read_keys(flags.as_keys(), Path.cwd())
    values |= {**overrides, "from_flags": frozenset(overrides)}
    if not flags.no_cache:
        values["cache"] = _cache_of(top)
    defaults = Config(
        root,
        values.get("goldens") or default_goldens(root, pyproject),
        pyproject,
        no_skip=flags.no_skip,
        with_requirements=flags.with_requirements,
        exclude_newer=flags.exclude_newer,
    )
    return dataclasses.replace(defaults, **values)


def _cache_of(project: Path) -> Path:
    """Outside it, where no build and no commit can take it along."""
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):
        native = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
        home = native or os.path.expanduser("~/.cache")
    digest = hashlib.sha256(os.fsencode(project.absolute())).hexdigest()[:12]
    return Path(home, "apicompat", f"{project.name[:40]}-{digest}")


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


def is_a_new_default(config: Config) -> bool:
    """Whether its goldens are about to be written to the first place, which nobody has chosen."""
    is_chosen = "goldens" in config.from_flags or lookup(
        config.pyproject, "tool", "apicompat", "goldens"
    )
    is_first = config.goldens == config.root / USUAL_PLACES[0]
    return is_first and not is_chosen and not config.goldens.exists()


def _would_ship(goldens: Path, root: Path, pyproject: Mapping[str, Any]) -> bool:
    """Or stop the build."""
    folder = PurePosixPath(goldens.relative_to(root).as_posix())
    names = [MANIFEST, *(name + SUFFIX for name in ("any", *likely_import_names(pyproject)))]
    return any(would_change_the_wheel(folder / name, root, pyproject) for name in names)


def _inherited_values(
    root: Path, pyproject: Mapping[str, Any], read_from: Callable[[Path], Path]
) -> dict[str, Any]:
    """The project's workspace, and if it is a member, what the root's settings give it."""
    if workspace := workspace_at(root, pyproject):
        return {"workspace": workspace}
    workspace = workspace_around(root, lambda file: read_toml_if_any(read_from(file)))
    if workspace is None:
        return {}
    of_root = _values_in(workspace.pyproject, workspace.root / "pyproject.toml", workspace.root)
    values = read_keys(inherited_keys(workspace), root)
    if usual_folder_in(root):  # it was set up on its own, and stays so
        values.pop("goldens", None)
    if (root / Config.accepted).exists():
        values.pop("accepted", None)
    if "python" in of_root:
        values["python"] = of_root["python"]
    return {**values, "workspace": workspace}


def project_root(flags: Flags) -> Path:
    if flags.config:
        return Path(os.path.abspath(flags.config)).parent
    return flags.folder or find_root(Path.cwd())


def settings_files(flags: Flags) -> list[Path]:
    """The files that `load_config` reads here, if they exist."""
    root = project_root(flags)
    top = repository_top(root)
    # Any above it may make it a member of a workspace.
    files = [each / "pyproject.toml" for each in (root, *root.parents) if each.is_relative_to(top)]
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
