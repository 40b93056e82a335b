"""Writing to a terminal, a pipe or a log, each as it prefers."""

from __future__ import annotations

import errno
import io
import os
import sys
import time

import click

from apicompat.report import render, visible
from apicompat.report.outcome import Outcome, from_repository_top, without_cells
from apicompat.system import trust
from apicompat.system.progress import Progress

CANNOT_RUN = 2  # the exit code
_QUIET_SECONDS = 1.0
_LOG_INTERVAL = 5.0


def write_as_other_systems_do() -> None:
    """On Windows a pipe gets the code page, though git, pre-commit and CI all read UTF-8."""
    if sys.platform != "win32" or os.environ.get("PYTHONIOENCODING"):
        return
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def emit(text: str | bytes, *, is_document: bool = False) -> None:
    """A document, such as JSON or XML, is UTF-8 whatever the terminal's encoding."""
    try:
        if isinstance(text, bytes):
            click.echo(text, nl=False)
        elif is_document:
            click.echo(text.encode(errors="backslashreplace"), nl=False)
        else:
            encoding = sys.stdout.encoding or "utf-8"
            printable = text.encode(encoding, "backslashreplace").decode(encoding)
            click.echo(printable, nl=False, color=_wants_colour())
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader has seen enough. Keep the exit code, and spare the last flush its complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return True
    return isinstance(error, BrokenPipeError)


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32" and sys.stdout.isatty():
        from apicompat.cli.windows import enable_colour

        return enable_colour(sys.stdout.fileno())
    return sys.stdout.isatty()


def _terminal_width() -> int | None:
    """None unless stderr is a terminal. `isatty` would take Windows's NUL for one."""
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    except (OSError, ValueError):
        return None


def complain(message: str) -> None:
    if not os.environ.get("APICOMPAT_DEBUG"):  # a traceback needs its line breaks
        message = visible(message)
    click.echo(f"apicompat: error: {message}", err=True)


class TerminalProgress(Progress):
    """One changing line on a terminal; a line now and then in a log."""

    def __init__(self) -> None:
        self._is_terminal = _terminal_width() is not None
        delay = _QUIET_SECONDS if self._is_terminal else _LOG_INTERVAL
        self._quiet_until = time.monotonic() + delay
        self._shown = ""

    def working(self, activity: str) -> None:
        if time.monotonic() < self._quiet_until or not activity or activity == self._shown:
            return
        if self._is_terminal:
            self.done()
            width = _terminal_width() or 80
            self._shown = visible(activity)[: width - 1]
            click.echo(self._shown, err=True, nl=False)
        else:
            self._shown = activity
            self._quiet_until = time.monotonic() + _LOG_INTERVAL
            self.note(activity)

    def note(self, text: str) -> None:
        self.done()
        click.echo(f"apicompat: {visible(text)}", err=True)

    def done(self) -> None:
        if self._is_terminal and self._shown:
            click.echo(f"\r{' ' * len(self._shown)}\r", err=True, nl=False)
            self._shown = ""


def print_report(outcome: Outcome, format_name: str) -> int:
    """Returns the exit code."""
    if format_name in ("gitlab", "sarif") or (format_name == "github" and not trust.may_import()):
        from apicompat.report.code_scanning import with_files

        outcome = with_files(outcome)
    if format_name in ("github", "gitlab", "sarif"):
        outcome = from_repository_top(outcome)
    if format_name in ("github", "gitlab", "junit", "sarif"):
        outcome = without_cells(outcome)
    emit(render(outcome, format_name), is_document=format_name != "text")
    if format_name == "github":
        _add_to_job_summary(outcome)
    return finish(outcome)


def finish(outcome: Outcome) -> int:
    """Tell of what could not be done, and give the exit code."""
    for error in outcome.errors:
        complain(error)
    if outcome.errors:
        return CANNOT_RUN
    return 1 if outcome.failing else 0


def _add_to_job_summary(outcome: Outcome) -> None:
    from apicompat.report.github import job_summary

    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(file, "a", encoding="utf-8") as summary:
            summary.write(job_summary(outcome))
