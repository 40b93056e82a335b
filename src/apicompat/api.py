"""The functions that `apicompat` exports."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from apicompat.golden import store
from apicompat.golden.folder import read_folder
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.project.checkout import load_checkout
from apicompat.project.packages import choose_packages
from apicompat.project.settings import Flags
from apicompat.sides import verdicts
from apicompat.sides.exclusions import leave_out
from apicompat.sides.snapshots import load_live_code
from apicompat.system.progress import Progress


def snapshot(
    *packages: str,
    python: str | os.PathLike[str] | None = None,
    search_paths: Sequence[str | os.PathLike[str]] = (),
    config: str | os.PathLike[str] | None = None,
) -> Api:
    """Import packages in a child process, and describe their public API.

    Whatever is left out is found as the command line finds it, from the current directory.

    Args:
        *packages: Import names.
        python: The interpreter that has the packages' dependencies.
        search_paths: Folders to look in first.
        config: A TOML file with a `[tool.apicompat]` table.

    Raises:
        ApicompatError: If a package can't be imported, or the configuration is wrong.
    """
    if isinstance(search_paths, str):
        search_paths = [search_paths]
    flags = Flags(
        packages=packages,
        python=os.fspath(python) if python else None,
        search_paths=tuple(os.fspath(folder) for folder in search_paths),
        config=Path(config) if config else None,
        no_cache=True,
    )
    checkout = load_checkout(flags)
    return load_live_code(choose_packages(checkout), checkout, Progress()).api


def load(goldens: str | os.PathLike[str]) -> Api:
    """Read a folder of goldens, in either dialect.

    Args:
        goldens: The folder.

    Raises:
        ApicompatError: If it holds no goldens, or a malformed one.
    """
    return store.load(read_folder(Path(goldens)))


def compare(old: Api, new: Api) -> list[Finding]:
    """List every difference between two APIs, worst first, with the rules' own severities.

    Args:
        old: The API that callers were written against.
        new: The API that they will meet. A module that either side skipped is left out.

    Raises:
        ApicompatError: If the two are in different dialects.
    """
    return verdicts.compare(old, leave_out(old, new))
