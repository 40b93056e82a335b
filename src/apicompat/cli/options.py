"""The options that commands share."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from apicompat.project.config import Config, load_config
from apicompat.report import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])

_PROJECT_OPTIONS = [
    click.option("--goldens", metavar="DIR", help="The goldens folder.  [default: goldens]"),
    click.option(
        "--python",
        metavar="EXE",
        help="The interpreter that imports the package.  [default: the project's environment]",
    ),
    click.option(
        "--search-path",
        "search_paths",
        metavar="DIR",
        multiple=True,
        help="Look for the package here first. Repeats.",
    ),
    click.option(
        "--exclude", metavar="GLOB", multiple=True, help="Dotted paths that are not API. Repeats."
    ),
    click.option(
        "--include",
        metavar="GLOB",
        multiple=True,
        help="Private-looking paths that are API. Repeats.",
    ),
    click.option(
        "--optional",
        metavar="GLOB",
        multiple=True,
        help="Submodules that may fail to import. Repeats.",
    ),
    click.option(
        "--no-skip", is_flag=True, help="Fail if even an optional submodule can't import."
    ),
    click.option(
        "--setup",
        metavar="MODULE:FUNCTION",
        multiple=True,
        help="Call this before importing the package. Repeats.",
    ),
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=float,
        help="The time limit for one import.  [default: 120]",
    ),
    click.option(
        "--dialect", type=click.Choice(["apicompat", "tensorflow"]), help="The goldens' dialect."
    ),
    click.option(
        "--config",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="Read [tool.apicompat] from this file.",
    ),
    click.option("--no-cache", is_flag=True, help="Neither read nor write a cache."),
]

packages_argument = click.argument("packages", metavar="[PACKAGE]...", nargs=-1)
package_option = click.option(
    "--package", "packages", metavar="NAME", multiple=True, help="Only this import name. Repeats."
)
format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS),
    default="text",
    help="The report's format.",
)
hook_option = click.option(
    "--hook", is_flag=True, help="For git hooks: fail unless the goldens are ready to be committed."
)


def project_options(command: Command) -> Command:
    for option in reversed(_PROJECT_OPTIONS):
        command = option(command)
    return command


def configured(options: dict[str, Any]) -> Config:
    flags = {name: value for name, value in options.items() if name not in ("config", "no_cache")}
    return load_config(options["config"], cache=not options["no_cache"], **flags)


def command_line(name: str, options: dict[str, Any]) -> str:
    """Another command with the options that this one was given, for advice that can be pasted."""
    words = ["apicompat", name, *options["packages"]]
    for option, value in options.items():
        if option not in ("packages", "no_cache", "no_skip") and value:
            flag = "--search-path" if option == "search_paths" else f"--{option}"
            words += [
                word
                for each in (value if isinstance(value, tuple) else [value])
                for word in (flag, str(each))
            ]
    return shlex.join(words)
