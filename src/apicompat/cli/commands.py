"""The `apicompat` command. Each verb imports its work only when it runs, to start quickly."""

from __future__ import annotations

import click

from apicompat.cli.comparing import diff, impact
from apicompat.cli.documenting import docs, rules, show
from apicompat.cli.guarding import accept, check, init, update


@click.group(
    commands=[init, update, check, accept, diff, impact, docs, show, rules],
    context_settings={"help_option_names": ["-h", "--help"]},
)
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
