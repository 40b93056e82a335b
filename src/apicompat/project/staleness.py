"""Noticing that the installed copy, which a compiled package is checked as, is out of date."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.files import shown
from apicompat.project import layout
from apicompat.project.config import Config
from apicompat.project.shipped import find_shipped, install_record

_COMPILED = (".c", ".cc", ".cpp", ".cu", ".cxx", ".f", ".f90", ".h", ".hpp", ".pxd", ".pyx", ".rs")
_NOT_SOURCE = {"_skbuild", "target", "wheelhouse"}


def staleness_notice(package: str, origins: Sequence[str], config: Config) -> str | None:
    """If the project's own package came from site-packages, and has been edited since."""
    if not all({"site-packages", "dist-packages"} & set(Path(each).parts) for each in origins):
        return None
    sources = [each for each in find_shipped(config).packages if each.name == package]
    record = install_record(config)
    if not sources or record is None:
        return None
    for file in _source_files(config.root, sources[0].path):
        if file.stat().st_mtime > record.time:
            return (
                f"the installed {package} is older than {shown(file)}, and it is the installed "
                "copy that is checked: install it again"
            )
    return None


def _source_files(root: Path, package: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        here = Path(folder)
        is_inside = here.is_relative_to(package)
        folders[:] = sorted(name for name in folders if is_inside or _may_hold_source(here / name))
        for name in sorted(files):
            is_python = name.endswith((".py", ".pyi")) and is_inside
            if (is_python or name.endswith(_COMPILED)) and (here / name).exists():
                yield here / name


def _may_hold_source(folder: Path) -> bool:
    if folder.name in _NOT_SOURCE or layout.is_environment(folder):
        return False
    return layout.could_be_library(folder.name.replace("-", "_"))
