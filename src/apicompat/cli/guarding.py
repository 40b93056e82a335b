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
from apicompat.commands.workspace import run_everywhere
from apicompat.outcome import Outcome
from apicompat.project.config_loading import Flags, load_config
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

_BASELINES = "a git ref, `latest-tag`, a wheel, an sdist, name==version or `latest-release`"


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
    from apicompat.project.snippets import integration_snippets

    code = print_report(run_everywhere("init", init, flags, TerminalProgress()), "text")
    if code == 0:
        emit(integration_snippets())
    return code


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
    if hook or staged:
        from apicompat.cli.hook_commands import update_from_index

        return print_report(update_from_index(flags, is_hook=hook), format_name)
    from apicompat.commands.update import update

    def run(flags: Flags, progress: Progress) -> Outcome:
        return update(load_config(flags), progress)

    return print_report(run_everywhere("update", run, flags, TerminalProgress()), format_name)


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
    bumped enough or the break is accepted. A branch means its merge base with HEAD. The baseline
    is imported, which runs the old code.

    \b
    Examples:
      apicompat check
      apicompat check --against latest-tag --format github
    """
    if against is None and release_version is not None:
        raise ApicompatError("--release-version has a meaning only with --against")
    if hook:
        from apicompat.cli.hook_commands import check_index

        return print_report(check_index(against, release_version, flags), format_name)
    from apicompat.commands.check import check

    update_command = command_line("update", flags)
    accept_command = command_line("accept", flags)

    def run(flags: Flags, progress: Progress) -> Outcome:
        return check(load_config(flags), progress, update_command)

    if against is None:
        return print_report(run_everywhere("check", run, flags, TerminalProgress()), format_name)

    from apicompat.commands.check_against import check_against
    from apicompat.commands.workspace_gate import gate_everywhere

    def run_gate(flags: Flags, progress: Progress) -> Outcome:
        return check_against(
            against,
            release_version,
            load_config(flags),
            progress,
            update_command=update_command,
            accept_command=accept_command,
        )

    outcome = gate_everywhere("check", against, run_gate, run, flags, TerminalProgress())
    return print_report(outcome, format_name)


@click.command()
@packages_argument
@click.option("--against", metavar="BASELINE", required=True, help=f"Since when: {_BASELINES}.")
@click.option("--reason", metavar="TEXT", required=True, help="Why these breaks are intended.")
@format_option
@release_options
@project_options
def accept(against: str, reason: str, format_name: str, flags: Flags) -> int:
    """Record today's breaks as intended, so that `check --against` passes.

    The baseline is imported, which runs the old code.

    \b
    Example:
      apicompat accept --against latest-tag --reason "proxies= never worked"
    """
    from apicompat.commands.accept import accept
    from apicompat.commands.workspace_gate import gate_everywhere

    update_command = command_line("update", flags)

    def run(flags: Flags, progress: Progress) -> Outcome:
        return accept(against, reason, load_config(flags), progress, update_command)

    def run_if_new(flags: Flags, progress: Progress) -> Outcome:
        return Outcome("accept")

    outcome = gate_everywhere("accept", against, run, run_if_new, flags, TerminalProgress())
    return print_report(outcome, format_name)
