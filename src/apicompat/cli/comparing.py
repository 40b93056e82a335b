"""The commands that compare any two versions: diff and impact."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import click

from apicompat.cli.options import (
    format_option,
    package_option,
    project_options,
    release_options,
)
from apicompat.cli.reporting import exit_code, print_report
from apicompat.cli.terminal import TerminalProgress, complain, emit
from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, load_config


@click.command()
@click.argument("old")
@click.argument("new")
@package_option
@format_option
@release_options
@project_options
def diff(old: str, new: str, format_name: str, flags: Flags) -> int:
    """Compare two versions of an API; fail on a breaking change.

    OLD and NEW are each a goldens directory, a project's folder, a git ref (or git:REF),
    latest-tag, a wheel, an sdist, name==version or latest-release. All but goldens are imported,
    which runs their code; an archive or a release is first installed into a separate environment.

    \b
    Examples:
      apicompat diff v1.2.0 .
      apicompat diff click==8.1.7 click==8.2.0 --format markdown
    """
    from apicompat.commands.diff import diff

    outcome = diff(old, new, _config_for_sides(flags), TerminalProgress())
    return print_report(outcome, format_name)


@click.command()
@click.argument("old")
@click.argument("new")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--fix", is_flag=True, help="Rewrite the uses whose fix is certain.")
@click.option(
    "--diff", "preview", is_flag=True, help="Print what --fix would change; write nothing."
)
@package_option
@format_option
@release_options
@project_options
def impact(
    old: str,
    new: str,
    paths: tuple[Path, ...],
    fix: bool,
    preview: bool,
    format_name: str,
    flags: Flags,
) -> int:
    """Show which lines of a codebase an API change breaks; fail on a broken use.

    OLD and NEW are what `diff` takes, which may run the old code. The code in PATH is read, never
    imported or run.

    \b
    Examples:
      apicompat impact httpx==0.27.2 httpx==0.28.0 src/
      apicompat impact git:v1.2.0 goldens examples/ --fix --diff
    """
    from apicompat.commands.impact import impact
    from apicompat.impact.survey import Mode
    from apicompat.report.text import closing_lines

    mode: Mode = "report"
    if preview:
        mode = "preview"
    elif fix:
        mode = "fix"
    progress = TerminalProgress()
    outcome = impact(old, new, paths, mode, _config_for_sides(flags), progress)
    if outcome.patch is None or format_name != "text":
        return print_report(outcome, format_name)
    emit(outcome.patch)  # alone on stdout, for `git apply`
    for line in closing_lines(outcome):
        progress.note(line)
    for error in outcome.errors:
        complain(error)
    return exit_code(outcome)


def _config_for_sides(flags: Flags) -> Config:
    """OLD and NEW may be any library, so the current project's packages don't narrow them."""
    return dataclasses.replace(load_config(flags), packages=flags.packages)
