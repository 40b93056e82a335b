"""The commands that guard a project with its goldens: init, update, check and accept."""

from __future__ import annotations

import click

from apicompat.cli.options import (
    command_line,
    format_option,
    hook_option,
    packages_argument,
    project_options,
    release_options,
)
from apicompat.cli.reporting import print_report
from apicompat.cli.terminal import TerminalProgress, emit
from apicompat.errors import ApicompatError
from apicompat.outcome import Outcome
from apicompat.project.config_loading import Flags, load_config

_BASELINES = "a git ref, `latest-tag`, a wheel, name==version or `latest-release`"


@click.command()
@packages_argument
@project_options
def init(flags: Flags) -> int:
    """Configure a project, write its first goldens, and print the hook and CI snippets.

    \b
    Examples:
      apicompat init
      apicompat init mylib --search-path lib
    """
    from apicompat.commands.init import init

    emit(init(load_config(flags), flags.config, TerminalProgress()))
    return 0


@click.command()
@packages_argument
@format_option
@click.option(
    "--staged", is_flag=True, help="Write them from the code that is staged in git's index."
)
@hook_option
@project_options
def update(format_name: str, staged: bool, hook: bool, flags: Flags) -> int:
    """Write the goldens from the code, and say what changed.

    \b
    Examples:
      apicompat update
      apicompat update --staged
      apicompat update mylib --optional 'mylib.contrib.*'
    """
    progress = TerminalProgress()
    if hook:
        from apicompat.cli.hook_commands import staged_update_command
        from apicompat.commands.update_staged import update_in_hook

        outcome = update_in_hook(flags, progress, staged_update_command(flags))
    elif staged:
        from apicompat.commands.update_staged import update_staged

        outcome = update_staged(flags, progress)
    else:
        from apicompat.commands.update import update

        outcome = update(load_config(flags), progress)
    return print_report(outcome, format_name)


@click.command()
@packages_argument
@click.option("--against", metavar="BASELINE", help=f"Also fail on a break since {_BASELINES}.")
@click.option(
    "--release-version", metavar="VERSION", help="The version being released, if it is dynamic."
)
@format_option
@hook_option
@release_options
@project_options
def check(
    against: str | None, release_version: str | None, format_name: str, hook: bool, flags: Flags
) -> int:
    """Fail if the code and the goldens differ in any way.

    With --against, also fail on a breaking change since BASELINE, unless the version has been
    bumped enough or the break is accepted. A branch means its merge base with HEAD. A wheel, a
    release, or a ref that has no goldens is imported, which runs the old code.

    \b
    Examples:
      apicompat check
      apicompat check --against latest-tag --format github
    """
    if against is None and release_version is not None:
        raise ApicompatError("--release-version has a meaning only with --against")
    if hook:
        return print_report(_check_in_hook(against, release_version, flags), format_name)
    config = load_config(flags)
    progress = TerminalProgress()
    update_command = command_line("update", flags)
    if against is None:
        from apicompat.commands.check import check

        return print_report(check(config, progress, update_command), format_name)

    from apicompat.commands.check_against import check_against

    outcome = check_against(
        against,
        release_version,
        config,
        progress,
        update_command=update_command,
        accept_command=command_line("accept", flags),
    )
    return print_report(outcome, format_name)


def _check_in_hook(against: str | None, release_version: str | None, flags: Flags) -> Outcome:
    from apicompat.cli.hook_commands import flags_for_the_user, staged_update_command
    from apicompat.commands.check_staged import Gate, check_in_hook

    gate = None
    if against is not None:
        gate = Gate(against, release_version, command_line("accept", flags_for_the_user(flags)))
    return check_in_hook(flags, gate, TerminalProgress(), staged_update_command(flags))


@click.command()
@packages_argument
@click.option("--against", metavar="BASELINE", required=True, help=f"Since when: {_BASELINES}.")
@click.option("--reason", metavar="TEXT", required=True, help="Why these breaks are intended.")
@format_option
@release_options
@project_options
def accept(against: str, reason: str, format_name: str, flags: Flags) -> int:
    """Record today's breaks as intended, so that `check --against` passes.

    A wheel, a release, or a ref that has no goldens is imported, which runs the old code.

    \b
    Example:
      apicompat accept --against latest-tag --reason "proxies= never worked"
    """
    from apicompat.commands.accept import accept

    update_command = command_line("update", flags)
    outcome = accept(against, reason, load_config(flags), TerminalProgress(), update_command)
    return print_report(outcome, format_name)
