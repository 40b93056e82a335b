"""Which of the working tree's differences from the index could change a verdict."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path

from apicompat.git.index import Staging
from apicompat.golden.folder import MANIFEST, read_folder
from apicompat.golden.names import SUFFIX
from apicompat.project import layout
from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, load_config, settings_files
from apicompat.project.packages import choose_packages, search_paths, source_paths
from apicompat.system.errors import ApicompatError

MODULE_SUFFIXES = (".py", ".pyi", ".so", ".pyd")
_PROSE_SUFFIXES = (".md", ".rst")
_NEVER_IMPORTED = frozenset({"benchmarks", "doc", "docs", "examples", "test", "tests"})


def is_all_staged(staging: Staging, flags: Flags) -> bool:
    """Whether judging the working tree is as good as judging the index. In doubt, it is not."""
    if unstaged_settings(staging, flags):
        return False
    config = load_config(flags)
    if unstaged_goldens(staging, config) or unstaged_ledger(staging, config):
        return False
    try:
        return not unstaged_sources(staging, config)
    except ApicompatError:  # the working tree has no package, but the index may
        return False


def unstaged_settings(staging: Staging, flags: Flags) -> list[Path]:
    differing = {*staging.changed, *staging.untracked, *staging.unmerged}
    return sorted(differing.intersection(settings_files(flags)))


def unstaged_goldens(staging: Staging, config: Config) -> list[Path]:
    """Those that git ignores too: unlike a generated module, they must be committed."""
    folder = config.goldens.resolve()
    files = {file for file in (*staging.changed, *staging.unmerged) if file.parent == folder}
    with contextlib.suppress(OSError):
        files.update(file for file in folder.iterdir() if _is_left_out(staging, file))
    return sorted(file for file in files if file.name == MANIFEST or file.suffix == SUFFIX)


def unstaged_ledger(staging: Staging, config: Config) -> list[Path]:
    file = (config.root / config.accepted).resolve()
    if file in staging.changed or (file.exists() and _is_left_out(staging, file)):
        return [file]
    return []


def _is_left_out(staging: Staging, file: Path) -> bool:
    """Of the files that a commit to this repository could hold."""
    if staging.holds(file) or not file.is_relative_to(staging.top):
        return False
    return not any(map(staging.holds, file.parents))  # a folder in the index is a submodule


def unstaged_sources(staging: Staging, config: Config) -> list[Path]:
    files = [*staging.changed, *staging.unmerged, *staging.untracked]
    return relevant_files(staging, config, files)


def relevant_files(staging: Staging, config: Config, files: Sequence[Path]) -> list[Path]:
    """Those that importing the packages, or reading their version, may depend on."""
    if not files:
        return []
    root = config.root.resolve()
    folders = [folder.resolve() for folder in search_paths(config)]
    packages = _package_paths(config)
    relevant = []
    for file in files:
        if _is_in_any(packages, file):
            relevant.append(file)
        elif staging.holds(file) or _may_be_imported(file, folders):
            if _may_be_read(file, root, staging.top):
                relevant.append(file)
    return relevant


def _package_paths(config: Config) -> list[Path]:
    packages = choose_packages(config, read_folder(config.goldens))
    return [path.resolve() for path in source_paths(config, packages)]


def _is_in_any(folders: Sequence[Path], file: Path) -> bool:
    return any(file.is_relative_to(folder) for folder in folders)


def _may_be_read(file: Path, root: Path, top: Path) -> bool:
    """For a file outside the packages, such as VERSION or a module of a sibling project."""
    if file.is_relative_to(root):
        is_candidate = file.suffix not in _PROSE_SUFFIXES
        parts = file.relative_to(root).parts
    else:
        is_candidate = file.suffix in MODULE_SUFFIXES
        parts = file.relative_to(top).parts
    return is_candidate and _NEVER_IMPORTED.isdisjoint(parts)


def _may_be_imported(file: Path, folders: Sequence[Path]) -> bool:
    if file.suffix not in MODULE_SUFFIXES or "site-packages" in file.parts:
        return False
    return _is_in_any(folders, file) or layout.is_regular_package(file.parent)
