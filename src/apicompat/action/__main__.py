"""The action's inputs arrive as variables, and the arguments are those of `apicompat check`."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

from apicompat.action.comments import CommentError, PullRequest, keep_comment
from apicompat.report.escaping import visible
from apicompat.report.markdown import code
from apicompat.system import processes
from apicompat.system.files import scratch_folder


def main(arguments: list[str]) -> int:
    pull_request = _pull_request()
    gate = _gate_options()
    exit_code, report = _check([*arguments, *gate])
    label = os.environ.get("WAIVE_LABEL", "")
    if exit_code == 1 and gate and _has_label(pull_request, label):
        exit_code, report = _waived(arguments, report, label)
    if exit_code > 1:
        report += "\napicompat could not run; the job's log says why.\n"
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as stream:
            stream.write(report)
    if os.environ.get("COMMENT", "").lower() == "true" and pull_request:
        _comment(pull_request["number"], report, is_news=exit_code != 0 or "\n### " in report)
    return exit_code


def _pull_request() -> dict[str, Any]:
    """Empty for any other event."""
    file = os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(file).read_bytes()) if file else {}
    return event.get("pull_request") or {}


def _gate_options() -> list[str]:
    options = {"--against": "AGAINST", "--release-version": "RELEASE_VERSION"}
    given = {option: os.environ.get(variable) for option, variable in options.items()}
    return [f"{option}={value}" for option, value in given.items() if value]


def _has_label(pull_request: dict[str, Any], label: str) -> bool:
    """GitHub ignores the case of a label's name."""
    names = [each["name"].casefold() for each in pull_request.get("labels", ())]
    return label.strip().casefold() in names


def _check(arguments: list[str]) -> tuple[int, str]:
    """The exit code and the report. The package's code is run, so it gets no token."""
    with scratch_folder() as folder:
        report = folder / "report.md"
        report.touch()
        variables = os.environ | {"GITHUB_STEP_SUMMARY": str(report)}
        variables.pop("COMMENT_TOKEN", None)
        command = [sys.executable, "-P", "-m", "apicompat", "check", "--format", "github"]
        done = processes.run([*command, *arguments], variables=variables, capture=False)
        return done.returncode, report.read_text(encoding="utf-8")


def _waived(arguments: list[str], report: str, label: str) -> tuple[int, str]:
    """The goldens must match the code all the same."""
    exit_code, _ = _check(arguments)
    note = f"The label {code(label)} waives the release gate"
    note += "." if exit_code == 0 else ", but not that the goldens differ from the code."
    print(f"apicompat: {note}")
    return exit_code, f"{report}\n{note}\n"


def _comment(number: int, report: str, *, is_news: bool) -> None:
    variables = os.environ
    pull_request = PullRequest(
        variables["GITHUB_API_URL"],
        variables["GITHUB_REPOSITORY"],
        number,
        variables.get("COMMENT_TOKEN", ""),
    )
    try:
        keep_comment(pull_request, variables.get("COMMENT_KEY", ""), report, is_news=is_news)
    except CommentError as error:
        print(f"apicompat: can't comment ({visible(str(error))}); see the job summary instead.")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
