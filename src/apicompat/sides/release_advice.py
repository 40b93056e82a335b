"""What to try when a release doesn't install or doesn't import."""

from __future__ import annotations

import re
from collections.abc import Iterable

from apicompat.install.installer import Installer
from apicompat.install.options import ReleaseOptions
from apicompat.install.uv import InstallError
from apicompat.probe.result import Skip
from apicompat.system import quoting

_UNDATED = re.compile(r"missing an upload date|no publish time")
# Every environment used to have these, so old releases import them without requiring anything.
_ONCE_EVERYWHERE = {"pkg_resources": "setuptools<81", "distutils": "setuptools<81"}


def install_advice(
    error: InstallError, name: str, options: ReleaseOptions, installer: Installer
) -> str:
    if options.exclude_newer and _UNDATED.search(error.output):
        return "--exclude-newer needs an index that gives upload times; use --with instead"
    if error.is_from_a_build:
        return (
            f"there is no wheel for Python {installer.interpreter.version}, and the source doesn't "
            f"build: try {_older_dependencies(options)}, or an older --python"
        )
    advice = f"uv looked in {installer.sources_of(name)}"
    if options.exclude_newer:
        advice += "; --exclude-newer may need a later date"
    return advice


def import_advice(cause: Skip, options: ReleaseOptions) -> str:
    older = _older_dependencies(options)
    module = cause.missing_module
    if requirement := _ONCE_EVERYWHERE.get(module.partition(".")[0]):
        return f"add --with {quoting.quote(requirement)}, which has {module}"
    if module and "." not in module:
        return (
            f"add --with REQUIREMENT for the distribution that has {module}, or try {older}, "
            "or an older --python"
        )
    return (
        f"its dependencies or its Python may be too new for it: try {older}, "
        "or --with 'NAME<VERSION', or an older --python"
    )


def skips_advice(skips: Iterable[Skip], options: ReleaseOptions) -> str | None:
    """For modules that were skipped for their age. Those that need an extra are as expected."""
    for skip in skips:
        if skip.has_outgrown_dependency or skip.missing_module in _ONCE_EVERYWHERE:
            return import_advice(skip, options)
    return None


def _older_dependencies(options: ReleaseOptions) -> str:
    if options.exclude_newer:
        return "an earlier date for --exclude-newer"
    if options.refused_date:
        return "a later date for --exclude-newer, such as the day of this release"
    return "--exclude-newer YYYY-MM-DD with the day of its release"
