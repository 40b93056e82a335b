"""The commands. Each imports its work only when it runs, to keep `check` quick to start."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import Any

import click

from apicompat.cli.options import (
    command_line,
    configured,
    format_option,
    hook_option,
    package_option,
    packages_argument,
    project_options,
)
from apicompat.cli.terminal import TerminalProgress, emit
from apicompat.errors import ApicompatError
from apicompat.outcome import Outcome, from_repository_top
from apicompat.project.config import Config, suggestion
from apicompat.report import render


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="apicompat", message="%(prog)s %(version)s")
def apicompat() -> None:
    """Guard a library's public API with golden files.

    \b
    Examples:
      apicompat init                               set up, and record the API in goldens/
      apicompat check                              fail if the code and goldens/ differ
      apicompat update                             record an intended change
      apicompat diff httpx==0.27.2 httpx==0.28.0   compare two releases

    Exit codes: 0 nothing to act on, 1 findings, 2 could not run.
    """


def _finish(outcome: Outcome, format_name: str) -> int:
    if format_name in ("github", "sarif"):
        outcome = from_repository_top(outcome)
    emit(render(outcome, format_name), is_document=format_name != "text")
    if format_name == "github" and (summary_file := os.environ.get("GITHUB_STEP_SUMMARY")):
        from apicompat.report.github import job_summary

        with open(summary_file, "a", encoding="utf-8") as summary:
            summary.write(job_summary(outcome))
    return int(bool(outcome.failing))


@apicompat.command()
@packages_argument
@project_options
def init(**options: Any) -> None:
    """Configure a project, write its first goldens, and print the hook and CI snippets.

    \b
    Examples:
      apicompat init
      apicompat init mylib --search-path lib
    """
    from apicompat.commands.init import init

    emit(init(configured(options), options["config"], TerminalProgress()))


@apicompat.command()
@packages_argument
@format_option
@hook_option
@project_options
def update(format_name: str, hook: bool, **options: Any) -> int:
    """Write the goldens from the code, and say what changed.

    \b
    Examples:
      apicompat update
      apicompat update mylib --optional 'mylib.contrib.*'
    """
    from apicompat.commands import goldens

    return _finish(
        goldens.update(configured(options), TerminalProgress(), in_hook=hook), format_name
    )


@apicompat.command()
@packages_argument
@click.option(
    "--against", metavar="REF", help="Also fail on a break since this git ref, or `latest-tag`."
)
@click.option(
    "--release-version", metavar="VERSION", help="The version being released, if it is dynamic."
)
@format_option
@hook_option
@project_options
def check(
    against: str | None, release_version: str | None, format_name: str, hook: bool, **options: Any
) -> int:
    """Fail if the code and the goldens differ in any way.

    With --against, also fail on a breaking change since the goldens committed at REF, unless the
    version has been bumped enough or the break is accepted.

    \b
    Examples:
      apicompat check
      apicompat check --against latest-tag --format github
    """
    config, progress = configured(options), TerminalProgress()
    if against is not None:
        from apicompat.commands.gate import check_against

        outcome = check_against(
            config,
            against,
            release_version,
            progress,
            lambda verb: command_line(verb, options),
            in_hook=hook,
        )
    elif release_version is not None:
        raise ApicompatError("--release-version has a meaning only with --against")
    else:
        from apicompat.commands import goldens

        outcome = goldens.check(config, progress, command_line("update", options), in_hook=hook)
    return _finish(outcome, format_name)


@apicompat.command()
@packages_argument
@click.option("--against", metavar="REF", required=True, help="A git ref, or `latest-tag`.")
@click.option("--reason", metavar="TEXT", required=True, help="Why these breaks are intended.")
@format_option
@project_options
def accept(against: str, reason: str, format_name: str, **options: Any) -> int:
    """Record today's breaks as intended, so that `check --against` passes.

    \b
    Example:
      apicompat accept --against latest-tag --reason "proxies= never worked"
    """
    from apicompat.commands import gate

    outcome = gate.accept(
        configured(options), against, reason, TerminalProgress(), command_line("update", options)
    )
    return _finish(outcome, format_name)


def _for_sides(options: dict[str, Any]) -> Config:
    """OLD and NEW may be any library, so the current project's packages don't narrow them."""
    return dataclasses.replace(configured(options), packages=options["packages"])


@apicompat.command()
@click.argument("old")
@click.argument("new")
@package_option
@format_option
@project_options
def diff(old: str, new: str, format_name: str, **options: Any) -> int:
    """Compare two versions of an API; fail on a breaking change.

    OLD and NEW are each a goldens directory, git:REF, a wheel or name==version. A wheel or a
    release is installed into an environment of its own and then imported, which runs its code.

    \b
    Examples:
      apicompat diff git:v1.2.0 goldens
      apicompat diff click==8.1.7 click==8.2.0 --format markdown
    """
    from apicompat.commands.diff import diff

    return _finish(diff(old, new, _for_sides(options), TerminalProgress()), format_name)


@apicompat.command()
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
@project_options
def impact(
    old: str,
    new: str,
    paths: tuple[Path, ...],
    fix: bool,
    preview: bool,
    format_name: str,
    **options: Any,
) -> int:
    """Show which lines of a codebase an API change breaks; fail on a broken use.

    OLD and NEW are what `diff` takes. The code in PATH is read, never imported or run.

    \b
    Examples:
      apicompat impact httpx==0.27.2 httpx==0.28.0 src/
      apicompat impact git:v1.2.0 goldens examples/ --fix --diff
    """
    from apicompat.commands.impact import Mode, impact
    from apicompat.report.text import closing_lines

    mode: Mode = "preview" if preview else "fix" if fix else "report"
    progress = TerminalProgress()
    outcome = impact(old, new, paths, mode, _for_sides(options), progress)
    if outcome.patch is None or format_name != "text":
        return _finish(outcome, format_name)
    emit(outcome.patch)  # alone on stdout, for `git apply`
    for line in closing_lines(outcome):
        progress.note(line)
    return int(bool(outcome.failing))


@apicompat.command()
@packages_argument
@click.option(
    "--listing",
    metavar="PATH",
    multiple=True,
    help="The API reference: a file or a folder. Repeats.",
)
@click.option(
    "--docstring-style",
    metavar="NAME",
    help="google, numpy, sphinx or huggingface.  [default: detected]",
)
@click.option(
    "--update-baseline", is_flag=True, help="Record today's findings, so that only new ones show."
)
@click.option(
    "--print-listing", metavar="MODULE", help="Print a Sphinx page that lists this module."
)
@format_option
@project_options
def docs(update_baseline: bool, print_listing: str | None, format_name: str, **options: Any) -> int:
    """Check docstrings and the API reference against the API; fail on an error.

    \b
    Examples:
      apicompat docs --listing docs/
      apicompat docs --print-listing mylib.io > docs/io.rst
    """
    from apicompat.commands.docs import check_docs, listing_page

    config, progress = configured(options), TerminalProgress()
    if print_listing is not None:
        emit(listing_page(config, print_listing, progress), is_document=True)
        return 0
    return _finish(check_docs(config, progress, update_baseline=update_baseline), format_name)


@apicompat.command()
@click.argument("rule", required=False)
@click.option("--page", is_flag=True, help="Print every rule in full, as Markdown.")
def rules(rule: str | None, page: bool) -> None:
    """List the rules, or explain one.

    \b
    Example:
      apicompat rules parameter-removed
    """
    from apicompat.report import rules as report
    from apicompat.rulebook import RULES, SECTIONS

    if rule is None:
        emit(report.page(SECTIONS) if page else report.listing(RULES.values()))
    elif rule in RULES:
        emit(report.explanation(RULES[rule]))
    else:
        raise ApicompatError(f"unknown rule {rule!r}{suggestion(rule, RULES)}")
