"""What users rely on besides the names that they import: the metadata, and the command lines."""

from dataclasses import dataclass
from typing import Literal

from .formats import Format2

# These are for working on the project, so what they hold is not recorded.
DEVELOPMENT_EXTRAS = frozenset(
    "benchmark benchmarks coverage dev develop development doc docs documentation lint release "
    "test tests".split()
)

Part = Literal["requires_python", "dependencies", "extras", "entry_points"]


@dataclass(frozen=True, slots=True)
class CommandParameter:
    """An option, or an argument, which has no name that users type."""

    names: Format2[tuple[str, ...]] = ()  # such as `--port` and `-p`
    takes: Format2[int] = 1  # how many values: none for a flag, and -1 for any number
    required: Format2[bool] = False
    repeats: Format2[bool] = False
    hidden: Format2[bool] = False
    choices: Format2[tuple[str, ...]] = ()


@dataclass(frozen=True, slots=True)
class Command:
    name: Format2[str]  # the words that lead to it; none for the script itself
    options: Format2[tuple[CommandParameter, ...]] = ()
    arguments: Format2[tuple[CommandParameter, ...]] = ()
    hidden: Format2[bool] = False


@dataclass(frozen=True, slots=True)
class Script:
    name: Format2[str]
    commands: Format2[tuple[Command, ...]] = ()  # if click or typer makes its command line
    unverified: Format2[bool] = False  # it could not be imported, and may have a command line


@dataclass(frozen=True, slots=True)
class Extra:
    name: Format2[str]
    dependencies: Format2[tuple[str, ...]] = ()


@dataclass(frozen=True, slots=True)
class Distribution:
    path: Format2[str]  # of the package among whose goldens it stands
    name: Format2[str]
    requires_python: Format2[str] = ""
    dependencies: Format2[tuple[str, ...]] = ()
    extras: Format2[tuple[Extra, ...]] = ()
    scripts: Format2[tuple[Script, ...]] = ()
    entry_points: Format2[tuple[str, ...]] = ()  # each as `group:name`
    unread: Format2[
        tuple[Part, ...]
    ] = ()  # what only a build can tell; scripts count as entry points
