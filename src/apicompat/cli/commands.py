"""The `apicompat` command. Each verb imports its work only when it runs, to start quickly."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from apicompat.cli.options import (
    BASELINES,
    Replaying,
    accept_command,
    command_line,
    forbid_imports,
    format_option,
    formats_option,
    hook_option,
    no_import_option,
    package_option,
    packages_argument,
    project_options,
    release_options,
    replay_option,
    update_command_in_hook,
)
from apicompat.cli.terminal import TerminalProgress, emit, finish, print_report
from apicompat.commands.workspace import Run, on_checkout, run_everywhere
from apicompat.project.checkout import Checkout, load_checkout
from apicompat.project.settings import Flags
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress


@click.command()
@packages_argument
@project_options
def init(flags: Flags) -> int:
    """Configure a project, write its first goldens, and print the hook and CI snippets.

    \b
    Examples:
      apicompat init
      apicompat init mylib --search-path lib
    """
    from apicompat.commands.init import init, integration_snippets

    code = print_report(run_everywhere("init", init, flags, TerminalProgress()), "text")
    if code == 0:
        emit(integration_snippets())
    return code


@click.command()
@packages_argument
@format_option
@click.option(
    "--staged", is_flag=True, help="Write them from the code that is staged in git's index."
)
@hook_option
@project_options
def update(format_name: str, staged: bool, hook: bool, flags: Flags) -> int:
    """Write the goldens from the code, and say what changed.

    \b
    Examples:
      apicompat update
      apicompat update --staged
      apicompat update mylib --optional 'mylib.contrib.*'
    """
    progress = TerminalProgress()
    if hook or staged:
        from apicompat.commands.hook import staged_members
        from apicompat.commands.update_staged import update_in_hook, update_staged

        run: Run = update_staged
        if hook:
            run = functools.partial(update_in_hook, update_command=update_command_in_hook(flags))
        outcome = run_everywhere("update", run, flags, progress, staged_members(flags, progress))
    else:
        from apicompat.commands.update import update

        outcome = run_everywhere("update", on_checkout(update), flags, progress)
    return print_report(outcome, format_name)


@click.command(cls=Replaying)
@packages_argument
@replay_option
@click.option("--against", metavar="BASELINE", help=f"Also fail on a break since {BASELINES}.")
@click.option(
    "--release-version", metavar="VERSION", help="The version being released, if it is dynamic."
)
@no_import_option
@format_option
@hook_option
@release_options
def check(
    against: str | None,
    release_version: str | None,
    no_import: bool,
    format_name: str,
    hook: bool,
    flags: Flags,
) -> int:
    """Fail if the code and the goldens differ in any way.

    With --against, also fail on a breaking change since BASELINE, unless the version has been
    bumped enough or the break is accepted. A branch means its merge base with HEAD. The baseline
    is imported, which runs the old code, unless --no-import is given.

    \b
    Examples:
      apicompat check
      apicompat check --against latest-tag --format github
      apicompat check --against main --no-import
    """
    if against is None and release_version is not None:
        raise ApicompatError("--release-version has a meaning only with --against")
    if flags.replay and (against is None or no_import):
        raise ApicompatError(
            "--replay runs a baseline's tests: it needs --against, and no --no-import"
        )
    if no_import and against is None:
        raise ApicompatError(
            "--no-import compares goldens with earlier ones, so it needs --against"
        )
    if no_import:
        forbid_imports(flags)
    from apicompat.commands.advice import CheckOptions
    from apicompat.commands.check import check

    progress = TerminalProgress()
    members = None
    check_one: Callable[..., Outcome] = on_checkout(check)
    update_command = command_line("update", flags)
    if hook:
        from apicompat.commands.check_staged import check_in_hook
        from apicompat.commands.hook import staged_members

        members = staged_members(flags, progress)
        check_one = check_in_hook
        update_command = update_command_in_hook(flags)
    run = functools.partial(check_one, options=CheckOptions(update_command))
    if against is None:
        return print_report(run_everywhere("check", run, flags, progress, members), format_name)

    from apicompat.commands.workspace_gate import gate_everywhere

    def gate(member: Flags, progress: Progress) -> Outcome:
        accept = functools.partial(accept_command, flags, member, in_hook=hook)
        options = CheckOptions(update_command, accept, against, release_version)
        return check_one(member, progress, options=options)

    outcome = gate_everywhere("check", against, gate, flags, progress, members, run_if_new=run)
    return print_report(outcome, format_name)


@click.command(cls=Replaying)
@packages_argument
@replay_option
@click.option("--against", metavar="BASELINE", required=True, help=f"Since when: {BASELINES}.")
@click.option("--reason", metavar="TEXT", required=True, help="Why these breaks are intended.")
@format_option
@release_options
def accept(against: str, reason: str, format_name: str, flags: Flags) -> int:
    """Record today's breaks as intended, so that `check --against` passes.

    The baseline is imported, which runs the old code.

    \b
    Example:
      apicompat accept --against latest-tag --reason "proxies= never worked"
    """
    from apicompat.commands.accept import accept
    from apicompat.commands.workspace_gate import gate_everywhere

    options = {
        "against": against,
        "reason": reason,
        "update_command": command_line("update", flags),
    }
    run = functools.partial(on_checkout(accept), **options)
    outcome = gate_everywhere("accept", against, run, flags, TerminalProgress())
    return print_report(outcome, format_name)


@click.command()
@click.argument("old")
@click.argument("new")
@package_option
@no_import_option
@format_option
@release_options
def diff(old: str, new: str, no_import: bool, format_name: str, flags: Flags) -> int:
    """Compare two versions of an API; fail on a breaking change.

    OLD and NEW are each a goldens directory, a project's folder, a git ref (or git:REF),
    latest-tag, a wheel, an sdist, name==version or latest-release. All but goldens are imported,
    which runs their code; an archive or a release is first installed into a separate environment.

    \b
    Examples:
      apicompat diff v1.2.0 .
      apicompat diff click==8.1.7 click==8.2.0 --format markdown
    """
    from apicompat.commands.diff import diff

    if no_import:
        forbid_imports(flags, old, new)
    outcome = diff(old, new, _checkout_for_sides(flags), TerminalProgress())
    return print_report(outcome, format_name)


@click.command()
@click.argument("old")
@click.argument("new")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--dependent",
    "dependents",
    metavar="NAME[==VERSION]",
    multiple=True,
    help="Fetch this distribution from the index, and read it as a caller. Repeats.",
)
@click.option("--fix", is_flag=True, help="Rewrite the uses whose fix is certain.")
@click.option(
    "--diff", "preview", is_flag=True, help="Print what --fix would change; write nothing."
)
@package_option
@format_option
@release_options
def impact(
    old: str,
    new: str,
    paths: tuple[Path, ...],
    fix: bool,
    preview: bool,
    format_name: str,
    flags: Flags,
) -> int:
    """Show which lines of a codebase an API change breaks; fail on a broken use.

    OLD and NEW are what `diff` takes, which may run the old code. The code in PATH, and that of
    each dependent, is read, and never built, imported or run.

    \b
    Examples:
      apicompat impact httpx==0.27.2 httpx==0.28.0 src/
      apicompat impact git:v1.2.0 goldens examples/ --fix --diff
      apicompat impact click==8.1.7 click==8.2.0 --dependent typer==0.15.1
    """
    from apicompat.commands.impact import impact
    from apicompat.impact.survey import Mode
    from apicompat.report.text import closing_lines

    mode: Mode = "report"
    if preview:
        mode = "preview"
    elif fix:
        mode = "fix"
    progress = TerminalProgress()
    outcome = impact(old, new, paths, mode, _checkout_for_sides(flags), progress)
    if outcome.patch is None or format_name != "text":
        return print_report(outcome, format_name)
    emit(outcome.patch)  # alone on stdout, for `git apply`
    for line in closing_lines(outcome):
        progress.note(line)
    return finish(outcome)


@click.command(cls=Replaying)
@click.argument("old")
@click.argument("new", required=False)
@package_option
@format_option
@release_options
def replay(old: str, new: str | None, format_name: str, flags: Flags) -> int:
    """Run the old version's tests on the new one; fail on a call that now raises.

    OLD and NEW are what `diff` takes, other than goldens; NEW is the working tree by default. Both
    are installed into separate environments. A release's tests come from its sdist. Arguments
    after `--` go to pytest.

    \b
    Examples:
      apicompat replay latest-tag
      apicompat replay sqlparse==0.5.0 sqlparse==0.5.1 -- -k format
    """
    from apicompat.commands.replay import replay

    outcome = replay(old, new, _checkout_for_sides(flags), TerminalProgress())
    return print_report(outcome, format_name)


@click.command()
@click.argument("names", metavar="[DEPENDENCY]...", nargs=-1)
@format_option
@release_options
def minimums(names: tuple[str, ...], format_name: str, flags: Flags) -> int:
    """Fail if the code uses something that a dependency's lowest allowed release lacks.

    That release is installed into a separate environment and imported, and so are those that it
    takes to find one that would do. The project's own code is only read.

    \b
    Examples:
      apicompat minimums
      apicompat minimums click
    """
    from apicompat.commands.minimums import minimums, require_checked

    run = functools.partial(on_checkout(minimums), names=names)
    outcome = run_everywhere("minimums", run, flags, TerminalProgress())
    return print_report(require_checked(names, outcome), format_name)


def _checkout_for_sides(flags: Flags) -> Checkout:
    """OLD and NEW may be any library, so the current project's packages don't narrow them."""
    return load_checkout(flags).with_settings(packages=flags.packages)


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
@click.option(
    "--print-unpromised",
    is_flag=True,
    help="List what is public, but neither exported nor documented.",
)
@format_option
@project_options
def docs(
    update_baseline: bool,
    print_listing: str | None,
    print_unpromised: bool,
    format_name: str,
    flags: Flags,
) -> int:
    """Check docstrings and the API reference against the API; fail on an error.

    \b
    Examples:
      apicompat docs --listing docs/
      apicompat docs --print-listing mylib.io > docs/io.rst
    """
    from apicompat.commands.docs import check_docs, listing_page, unpromised_names

    checkout = load_checkout(flags)
    progress = TerminalProgress()
    if print_listing is not None:
        emit(listing_page(checkout, print_listing, progress), is_document=True)
        return 0
    if print_unpromised:
        emit(unpromised_names(checkout, progress), is_document=True)
        return 0
    outcome = check_docs(checkout, progress, update_baseline=update_baseline)
    return print_report(outcome, format_name)


@click.command()
@click.argument("path", required=False)
@click.option("--at", metavar="SIDE", help="Of anything that `diff` takes, such as a tag.")
@package_option
@formats_option("text", "json")
@release_options
def show(path: str | None, at: str | None, format_name: str, flags: Flags) -> int:
    """Print goldens as Python-like stubs. Without --at, nothing is imported.

    PATH is a dotted name, a golden file or a folder of goldens; by default, all of the project's.

    \b
    Examples:
      apicompat show mylib.Client
      apicompat show mylib.Client --at v1.2.0
      git config diff.apicompat.textconv 'apicompat show'
    """
    from apicompat.commands.show import show

    shown = show(path, at, flags, TerminalProgress())
    if format_name == "json":
        stubs = [{"path": path, "stub": stub} for path, stub in shown.stubs]
        return print_report(Outcome("show", summary=[shown.remark], answer={"api": stubs}), "json")
    emit(str(shown), is_document=True)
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
    from apicompat.report import rules

    if rule is not None:
        emit(rules.explanation(rule))
    else:
        emit(rules.page() if page else rules.listing())
    return 0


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
    return finish(outcome)


# What `--help` lists: each job, with its commands and a line on each.
_JOBS: dict[str, dict[click.Command, str]] = {
    "Guard your API": {
        init: "Set a project up, and record its API in goldens.",
        check: "Fail on a change that the goldens lack, or on a break.",
        update: "Record an intended change in the goldens.",
        docs: "Check docstrings and the API reference against the API.",
    },
    "Make a release": {
        next_version: "Print the lowest version that the changes allow.",
        notes: "Print release notes.",
        accept: "Record breaks as intended, so that the release gate passes.",
        deprecations: "List what is deprecated, and when it may go.",
        replay: "Run the old version's tests on the new one.",
    },
    "Depend on other libraries": {
        diff: "Compare two versions of any library.",
        impact: "Show which lines of a codebase an upgrade breaks.",
        minimums: "Check the lowest versions that your dependencies may have.",
    },
    "Look something up": {
        show: "Print an API as Python-like stubs.",
        history: "Say in which releases a name came, changed and went.",
        rules: "List the rules, or explain one.",
    },
}


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, lines in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{each.name:{width}}", line) for each, line in lines.items()])


@click.group(
    cls=_ByJob,
    commands=[command for lines in _JOBS.values() for command in lines],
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
