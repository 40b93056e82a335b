"""The commands about documentation: docs and show for the project's, rules for apicompat's own."""

from __future__ import annotations

from pathlib import Path

import click

from apicompat.cli.options import (
    config_option,
    format_option,
    goldens_option,
    packages_argument,
    project_options,
)
from apicompat.cli.reporting import print_report
from apicompat.cli.terminal import TerminalProgress, emit
from apicompat.project.config_loading import Flags, load_config


@click.command()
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
def docs(update_baseline: bool, print_listing: str | None, format_name: str, flags: Flags) -> int:
    """Check docstrings and the API reference against the API; fail on an error.

    \b
    Examples:
      apicompat docs --listing docs/
      apicompat docs --print-listing mylib.io > docs/io.rst
    """
    from apicompat.commands.docs import check_docs, listing_page

    config = load_config(flags)
    progress = TerminalProgress()
    if print_listing is not None:
        emit(listing_page(config, print_listing, progress), is_document=True)
        return 0
    outcome = check_docs(config, progress, update_baseline=update_baseline)
    return print_report(outcome, format_name)


@click.command()
@click.argument("path", required=False)
@goldens_option
@config_option
def show(path: str | None, goldens: str | None, config: Path | None) -> int:
    """Print goldens as Python-like stubs. Nothing is imported.

    PATH is a dotted name, a golden file or a folder of goldens; by default, all of the project's.

    \b
    Examples:
      apicompat show mylib.Client
      git config diff.apicompat.textconv 'apicompat show'
    """
    from apicompat.commands.show import show

    emit(show(path, Flags(goldens=goldens, config=config)), is_document=True)
    return 0


@click.command()
@click.argument("rule", required=False)
@click.option("--page", is_flag=True, help="Print every rule in full, as Markdown.")
def rules(rule: str | None, page: bool) -> int:
    """List the rules, or explain one.

    \b
    Example:
      apicompat rules parameter-removed
    """
    from apicompat.commands.rules import rules

    emit(rules(rule, as_page=page))
    return 0
