"""The options that commands share, and the command lines that advice repeats them in."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from apicompat.git.repository import repository_top, where_git_was_run, work_tree_top
from apicompat.golden.folder import read_folder
from apicompat.project.checkout import Checkout, find_root, project_root
from apicompat.project.settings import PUBLIC_CHOICES, Flags
from apicompat.project.tables import as_list
from apicompat.report import FORMATS
from apicompat.system import quoting, trust
from apicompat.system.files import shown

BASELINES = "a git ref, `latest-tag`, a wheel, an sdist, name==version or `latest-release`"
_FLAG_NAMES = {field.name for field in dataclasses.fields(Flags)}
_OPTION_OF_KEY = {"search-paths": "--search-path"}  # the others have the same name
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
        "--public",
        type=click.Choice(PUBLIC_CHOICES),
        help="Where the API starts.  [default: modules]",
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
        help="The time limit for one import, or one replayed test.  [default: 120]",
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
hook_option = click.option(
    "--hook", is_flag=True, help="For git hooks: judge what is being committed, and nothing else."
)
no_import_option = click.option(
    "--no-import",
    is_flag=True,
    help="Compare goldens with goldens, and run no code: for a branch that you don't trust.",
)
_with_option = click.option(
    "--with",
    "with_requirements",
    metavar="REQUIREMENT",
    multiple=True,
    help="Install this beside a wheel, a release or an old commit. Repeats.",
)
_exclude_newer_option = click.option(
    "--exclude-newer",
    metavar="DATE",
    help="Give a wheel or a release no dependency that was published after this date.",
)
replay_option = click.option(
    "--replay",
    is_flag=True,
    help="Also run the baseline's tests on the code. Arguments after `--` go to pytest.",
)


class Replaying(click.Command):
    """When it runs tests, the words after `--` are pytest's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" not in args or not (self.name == "replay" or "--replay" in args):
            return super().parse_args(ctx, args)
        end = args.index("--")
        rest = super().parse_args(ctx, args[:end])
        ctx.params["pytest_arguments"] = tuple(args[end + 1 :])
        return rest


def formats_option(*names: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """The first is the default."""
    return click.option(
        "--format",
        "format_name",
        type=click.Choice(names),
        default=names[0],
        help="The report's format.",
    )


format_option = formats_option(*FORMATS)


def release_options(command: Callable[..., int]) -> Callable[..., int]:
    """Those of `project_options` and two more, for a command that may install a release."""
    return _with_option(_exclude_newer_option(project_options(command)))


def project_options(command: Callable[..., int]) -> Callable[..., int]:
    """Add the shared options. The command gets them, and its packages, as one `flags` argument."""

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> int:
        names = arguments.keys() & _FLAG_NAMES
        flags = Flags(**{name: arguments.pop(name) for name in names})
        return command(flags=flags, **arguments)

    decorated: Callable[..., int] = with_flags
    for option in reversed(_PROJECT_OPTIONS):
        decorated = option(decorated)
    return decorated


def forbid_imports(flags: Flags, *named: str) -> None:
    """Only the repository is read, and what the command line names."""
    given = filter(None, (flags.config, flags.goldens, *named))
    trust.forbid_imports([repository_top(project_root(flags)), *map(Path, given)])


def command_line(verb: str, flags: Flags) -> str:
    """Another command with the options that this one was given, for advice that can be pasted."""
    keys = flags.as_keys()
    words = ["apicompat", verb, *keys.pop("packages", ())]
    for key, values in keys.items():
        option = _OPTION_OF_KEY.get(key, f"--{key}")
        for value in as_list(values):
            words += [option, str(value)]
    if flags.config:
        words += ["--config", str(flags.config)]
    if verb == "accept":  # it installs the baseline again
        for requirement in flags.with_requirements:
            words += ["--with", requirement]
        if flags.exclude_newer:
            words += ["--exclude-newer", flags.exclude_newer]
        words += ["--replay"] * flags.replay
    return quoting.join(words)


def accept_command(flags: Flags, member: Flags, checkout: Checkout, *, in_hook: bool) -> str:
    """For one member of a workspace, it accepts no other's breaks.

    Its settings file is the better way to name one, since its packages leave out any that has gone.
    A hook's advice is spelled for the folder in which git was run.
    """
    if member.folder:
        file = member.folder / "pyproject.toml"
        if file.exists() and not checkout.own_workspace and not member.packages:
            flags = dataclasses.replace(flags, config=Path(shown(file)))
        else:
            packages = member.packages or read_folder(checkout.goldens).packages()
            flags = dataclasses.replace(flags, packages=tuple(packages))
    return command_line("accept", _flags_for_the_user(flags) if in_hook else flags)


def update_command_in_hook(flags: Flags) -> str:
    """Outside a repository nothing is staged, so there it is a plain `update`."""
    root = project_root(flags)
    if work_tree_top(root) is None:
        return command_line("update", flags)
    users_folder = where_git_was_run()
    users_flags = _flags_for_the_user(flags)
    if users_flags.config or find_root(users_folder) == root:
        return f"{command_line('update', users_flags)} --staged"
    here = quoting.quote(shown(Path.cwd(), start=users_folder))
    return f"(cd {here} && {command_line('update', flags)} --staged)"


def _flags_for_the_user(flags: Flags) -> Flags:
    """The flags that mean the same project and the same files in the user's folder."""
    users_folder = where_git_was_run()
    if users_folder == Path.cwd():
        return flags

    def respelled(path: str | Path) -> str:
        return shown(os.path.abspath(os.path.expanduser(path)), start=users_folder)

    flags = dataclasses.replace(flags, search_paths=tuple(map(respelled, flags.search_paths)))
    if flags.goldens:
        flags = dataclasses.replace(flags, goldens=respelled(flags.goldens))
    if flags.python and os.path.exists(flags.python):
        flags = dataclasses.replace(flags, python=respelled(flags.python))
    if file := flags.config or _pyproject_not_found_from(users_folder):
        flags = dataclasses.replace(flags, config=Path(respelled(file)))
    return flags


def _pyproject_not_found_from(folder: Path) -> Path | None:
    root = find_root(Path.cwd())
    if find_root(folder) == root or not (root / "pyproject.toml").exists():
        return None
    return root / "pyproject.toml"
