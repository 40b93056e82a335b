"""The commands about documentation: docs for the project's, and rules for apicompat's own."""

from __future__ import annotations

import click

from apicompat.cli.options import (
    format_option,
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
