"""Building a copy of the project, and unpacking its wheel."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.git.copies import make_repository
from apicompat.system.files import scratch_folder

if TYPE_CHECKING:  # most runs build nothing, and the gate should start quickly
    from apicompat.install.installer import Installer


def build_into(
    site: Path,
    copy: Path,
    folder: str,
    version: str,
    installer: Installer,
    *,
    generated: Mapping[Path, Path] | None = None,
    sdist_first: bool = False,
) -> None:
    """`copy` stands for the whole repository, which has the project in `folder`.

    `generated` has files that a release would be made with, though git lacks them, by their place.
    """
    make_repository(copy, version)
    for place, file in (generated or {}).items():
        if not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, place)
    with scratch_folder() as output:
        wheel = installer.build(copy / folder, output, version, sdist_first)
        shutil.unpack_archive(wheel, site, "zip")
    for part in site.glob("*.data/p*lib"):
        shutil.copytree(part, site, dirs_exist_ok=True)
