"""What users rely on besides the names that they import: the metadata, and the command lines."""

import dataclasses
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from .formats import Format2, Format3

_CHORES = (
    r"bench(marks?|marking)?|ci|cov(er|erage)?|dev(el|elop|elopment|elopers?|tools)?|docs?"
    r"|documentation|lint(ers?|ing)?|maint(ainers?|enance)?|pep8|pre-?commit|qa|quality|release|rtd"
    r"|readthedocs|(code-?)?style|(doc|docs|pep8|unit)?test(s|ing)?|type-?check(s|ing)?"
)
_QUALIFIERS = r"all|base|build|code|core|deps|extras?|full|min(imal)?|requirements|tools"
_FOR_DEVELOPMENT = re.compile(
    rf"(({_QUALIFIERS})-)?({_CHORES})(-({_CHORES}|{_QUALIFIERS}))*"
    r"|(dev|lint|tests?|testing)-(?!(client|fixtures|helpers|plugin|server|support|utils)$).+"
    r"|checks?|enabler|type|typing"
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
    optional_value: Format3[bool] = False  # the option may be given with none
    takes_options: Format3[bool] = False  # its values are the rest of the line, whatever that has
    unlisted_choices: Format3[bool] = False  # it has some, which may differ between hosts
    conditional: Format3[bool] = False  # only some hosts or runs have it


@dataclass(frozen=True, slots=True)
class Exclusion:
    """Parameters of which no two may be given together."""

    members: Format3[tuple[str, ...]] = ()  # an option's first name, or an argument's number
    required: Format3[bool] = False


@dataclass(frozen=True, slots=True)
class Command:
    name: Format2[str]  # the words that lead to it; none for the script itself
    options: Format2[tuple[CommandParameter, ...]] = ()
    arguments: Format2[tuple[CommandParameter, ...]] = ()
    hidden: Format2[bool] = False
    aliases: Format3[tuple[str, ...]] = ()  # of its last word
    exclusions: Format3[tuple[Exclusion, ...]] = ()
    needs_subcommand: Format3[bool] = False
    exact_names: Format3[bool] = False  # no option may be abbreviated
    ignores_unknown: Format3[bool] = False  # it refuses no option
    conditional: Format3[bool] = False
    partial: Format3[bool] = False  # it may take more than is recorded


@dataclass(frozen=True, slots=True)
class Script:
    name: Format2[str]
    commands: Format2[tuple[Command, ...]] = ()  # if click or typer makes its command line
    unverified: Format2[bool] = False  # it could not be imported, and may have a command line
    argparse_commands: Format3[tuple[Command, ...]] = ()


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


def is_for_development(extra: str, package: str, modules: Container[str]) -> bool:
    """Whether an extra is for working on the project. Users' tests may need `pkg.testing`'s."""
    if extra == "testing" and f"{package}.testing" in modules:
        return False
    return _FOR_DEVELOPMENT.fullmatch(extra) is not None


def is_umbrella(extra: str) -> bool:
    """Whether its name says that it gathers the other extras."""
    return extra in ("all", "all-extras", "complete", "everything", "full")


def for_users(distribution: Distribution, modules: Container[str]) -> Distribution:
    """Less the extras for working on the project, which format 2 recorded."""
    extras = extras_for_users(distribution.extras, distribution.path, modules)
    return dataclasses.replace(distribution, extras=extras)


def extras_for_users(
    extras: Sequence[Extra], package: str, modules: Container[str]
) -> tuple[Extra, ...]:
    """One such as `all` also loses the packages that it has only for working on the project."""
    offered = [each for each in extras if not is_for_development(each.name, package, modules)]
    used = {name for each in offered if not is_umbrella(each.name) for name in each.dependencies}
    kept = []
    for extra in offered:
        names = set(extra.dependencies)
        for other in extras if is_umbrella(extra.name) else ():
            if other not in offered and set(other.dependencies) <= set(extra.dependencies):
                names -= set(other.dependencies) - used
        kept.append(Extra(extra.name, tuple(sorted(names))))
    return tuple(kept)
