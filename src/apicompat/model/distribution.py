"""What users rely on besides the names that they import: the metadata, and the command lines."""

from dataclasses import dataclass
from typing import Literal

# These are for working on the project, so what they hold is not recorded.
DEVELOPMENT_EXTRAS = frozenset(
    "benchmark benchmarks coverage dev develop development doc docs documentation lint release "
    "test tests".split()
)

Part = Literal["requires_python", "dependencies", "extras", "entry_points"]


@dataclass(frozen=True, slots=True)
class CommandParameter:
    """An option, or an argument, which has no name that users type."""

    names: tuple[str, ...] = ()  # such as `--port` and `-p`
    takes: int = 1  # how many values: none for a flag, and -1 for any number
    required: bool = False
    repeats: bool = False
    hidden: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Command:
    name: str  # the words that lead to it; none for the script itself
    options: tuple[CommandParameter, ...] = ()
    arguments: tuple[CommandParameter, ...] = ()
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    commands: tuple[Command, ...] = ()  # if click or typer makes its command line
    unverified: bool = False  # it could not be imported, and may have a command line


@dataclass(frozen=True, slots=True)
class Extra:
    name: str
    dependencies: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Distribution:
    path: str  # of the package among whose goldens it stands
    name: str
    requires_python: str = ""
    dependencies: tuple[str, ...] = ()
    extras: tuple[Extra, ...] = ()
    scripts: tuple[Script, ...] = ()
    entry_points: tuple[str, ...] = ()  # each as `group:name`
    unread: tuple[Part, ...] = ()  # what only a build can tell; scripts count as entry points
