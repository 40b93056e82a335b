"""The commands that help to make a release. Each imports its work only when it runs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from apicompat.cli.options import (
    BASELINES,
    Replaying,
    formats_option,
    package_option,
    packages_argument,
    project_options,
    release_options,
    replay_option,
)
from apicompat.cli.terminal import TerminalProgress, complain, emit, exit_code, print_report
from apicompat.commands.workspace import on_checkout, run_everywhere
from apicompat.project.checkout import load_checkout
from apicompat.project.settings import Flags
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.system.files import shown

_against_option = click.option(
    "--against",
    metavar="BASELINE",
    default="latest-tag",
    help=f"Since when: {BASELINES}.  [default: latest-tag]",
)


@click.command("next-version", cls=Replaying)
@packages_argument
@_against_option
@replay_option
@formats_option("text", "json")
@release_options
@project_options
def next_version(against: str, format_name: str, flags: Flags) -> int:
    """Print the lowest version that the changes since the last release allow.

    The reasons go to stderr. In a workspace, each line has a member and its version.

    \b
    Example:
      git tag "v$(apicompat next-version)"
    """
    from apicompat.commands.next_version import first_version, next_version, reason_lines
    from apicompat.commands.workspace_gate import gate_everywhere

    run = functools.partial(on_checkout(next_version), against=against)
    first, progress = on_checkout(first_version), TerminalProgress()
    outcome = gate_everywhere("next-version", against, run, flags, progress, run_if_new=first)

    def text(label: str, own: Outcome) -> str:
        return f"{label} {own.answer['version']}\n".lstrip()

    return _print_answer(outcome, format_name, text, reason_lines)


@click.command(cls=Replaying)
@packages_argument
@_against_option
@replay_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["markdown", "rst", "json"]),
    help="[default: markdown, or for fragments that of towncrier's file]",
)
@click.option(
    "--fragments",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a towncrier fragment for each note into this folder.",
)
@release_options
@project_options
def notes(against: str, format_name: str | None, fragments: Path | None, flags: Flags) -> int:
    """Print release notes for the changes since the last release.

    \b
    Examples:
      apicompat notes
      apicompat notes --fragments changelog.d
    """
    from apicompat.commands.notes import notes
    from apicompat.commands.workspace_gate import gate_everywhere
    from apicompat.report.notes import render, write_fragments

    run = functools.partial(on_checkout(notes), against=against)
    progress = TerminalProgress()
    outcome = gate_everywhere("notes", against, run, flags, progress)
    if fragments and not outcome.errors:
        markup = None if format_name == "json" else format_name
        project = load_checkout(flags).project
        count = write_fragments(outcome.answer.get("notes", ()), markup, fragments, project)
        progress.note(f"{shown(fragments)} has {counted(count, 'fragment')} for these changes")

    def text(label: str, own: Outcome) -> str:
        written = () if fragments else own.answer.get("notes", ())
        return render(written, format_name or "markdown", label) + "\n" * bool(label and written)

    return _print_answer(outcome, format_name or "text", text)


@click.command()
@packages_argument
@formats_option("text", "json")
@release_options
@project_options
def deprecations(format_name: str, flags: Flags) -> int:
    """List what is deprecated, with its replacement, its age and whether it is due.

    The releases are imported, from the last one back to the oldest deprecation.
    """
    from apicompat.commands.deprecations import as_text, deprecations

    outcome = run_everywhere("deprecations", on_checkout(deprecations), flags, TerminalProgress())

    def text(label: str, own: Outcome) -> str:
        return "".join(f"{as_text(each)}\n" for each in own.answer["deprecations"])

    return _print_answer(outcome, format_name, text)


@click.command()
@click.argument("path")
@click.option(
    "--of",
    metavar="NAME",
    help="Read this distribution's releases from the index; it may have bounds.",
)
@package_option
@formats_option("text", "json")
@release_options
@project_options
def history(path: str, of: str | None, format_name: str, flags: Flags) -> int:
    """Say in which releases a name or a parameter came, changed, was deprecated and went.

    Each tagged release is imported once, and what was read is kept.

    \b
    Examples:
      apicompat history mylib.fetch
      apicompat history 'httpx.Client(proxies)' --of 'httpx>=0.20'
    """
    from apicompat.commands.history import as_text, history

    outcome = history(path, of, flags, TerminalProgress())
    return _print_answer(
        outcome, format_name, lambda _, own: "".join(map(as_text, own.answer["events"]))
    )


def _print_answer(
    outcome: Outcome,
    format_name: str,
    text: Callable[[str, Outcome], str],
    remarks: Callable[[Outcome], Iterable[str]] = lambda own: own.summary,
) -> int:
    """The answer stands alone on stdout. `text` gives it, for a member's label and its outcome."""
    if format_name == "json":
        return print_report(outcome, format_name)
    parts = [(label, own) for label, own, error in outcome.members if not error]
    for label, own in parts if outcome.members else [("", outcome)]:
        emit(text(label, own), is_document=True)
        for line in remarks(own):
            click.echo(visible(f"{label}: {line}" if label else line), err=True)
    for error in outcome.errors:
        complain(error)
    return exit_code(outcome)
