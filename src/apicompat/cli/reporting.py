"""How a command ends: its report, and its exit code."""

from __future__ import annotations

import os

from apicompat.cli import CANNOT_RUN
from apicompat.cli.terminal import complain, emit
from apicompat.outcome import Outcome, from_repository_top
from apicompat.report import render


def print_report(outcome: Outcome, format_name: str) -> int:
    """Returns the exit code."""
    if format_name in ("gitlab", "sarif"):
        from apicompat.report.placing import with_files

        outcome = with_files(outcome)
    if format_name in ("github", "gitlab", "sarif"):
        outcome = from_repository_top(outcome)
    emit(render(outcome, format_name), is_document=format_name != "text")
    if format_name == "github":
        _add_to_job_summary(outcome)
    for error in outcome.errors:
        complain(error)
    return exit_code(outcome)


def exit_code(outcome: Outcome) -> int:
    if outcome.errors:
        return CANNOT_RUN
    return 1 if outcome.failing else 0


def _add_to_job_summary(outcome: Outcome) -> None:
    from apicompat.report.github import job_summary

    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(file, "a", encoding="utf-8") as summary:
            summary.write(job_summary(outcome))
