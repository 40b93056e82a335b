"""Building a project's source."""

from __future__ import annotations

from pathlib import Path

from apicompat.sides.installing.installer import Installer, Order, scratch_folder

# How each back end that reads its version from git is told it instead.
_VERSION_VARIABLES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION PDM_BUILD_SCM_VERSION PBR_VERSION "
    "POETRY_DYNAMIC_VERSIONING_BYPASS UV_DYNAMIC_VERSIONING_BYPASS"
).split()


def build(source: Path, version: str, site: Path, installer: Installer) -> None:
    """Build a project's source, which lies outside git, and unpack its wheel alone into `site`."""
    options = ["--no-deps", "--target", str(site)]
    order = Order([str(source)], options, variables=dict.fromkeys(_VERSION_VARIABLES, version))
    with scratch_folder() as scratch:
        installer.install(order, installer.create(scratch / "env"))
