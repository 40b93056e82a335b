"""What the GitHub action runs: the check, and then its one comment on the pull request.

The action's inputs arrive as variables.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from apicompat.cli import github
from apicompat.cli.terminal import CANNOT_RUN, complain, write_as_other_systems_do
from apicompat.git.merge_queue import queue_entries
from apicompat.report import visible
from apicompat.report.markdown import code
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder

_TOOL = (sys.executable, "-P", "-m", "apicompat")
# What tells one use of the action from another on the same pull request.
_USE = "GITHUB_WORKFLOW GITHUB_JOB MATRIX FOLDER AGAINST PROJECT_PYTHON ARGS NO_IMPORT".split()


def main() -> int:
    write_as_other_systems_do()
    file = os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(file).read_bytes()) if file else {}
    report = ""
    try:
        exit_code, report = _run_all(event)
    except ApicompatError as error:
        complain(str(error))
        exit_code = CANNOT_RUN
    if exit_code not in (0, 1):
        report += "\napicompat could not run; the job's log says why.\n"
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as stream:
            stream.write(report)
    if _input("COMMENT").lower() == "true" and event.get("pull_request"):
        is_news = exit_code != 0 or "\n### " in report
        _comment(event["pull_request"]["number"], report, is_news=is_news)
    return exit_code


def _run_all(event: dict[str, Any]) -> tuple[int, str]:
    """The exit code and the report."""
    arguments = _arguments()
    if _input("MINIMUMS").lower() == "only":
        return _minimums(arguments)
    gate = _options({"--against": "AGAINST", "--release-version": "RELEASE_VERSION"})
    has_minimums = _is_on("MINIMUMS")
    exit_code, report = _check([*arguments, *gate, *_replay()])
    if exit_code == 1 and gate and _input("WAIVE_LABEL"):
        exit_code, note = _waive(event, arguments)
        if note:
            print(f"apicompat: {note}")
            report += f"\n{note}\n"
    if not has_minimums:
        return exit_code, report
    # `args` are for `check`, and may name its packages.
    own = _options({"--python": "PROJECT_PYTHON"})
    own += [each for each in arguments if each == "--no-import"]
    other_code, other_report = _minimums(own)
    if other_code and exit_code in (0, 1):
        exit_code = other_code
    return exit_code, f"{report}\n{other_report}"


def _minimums(arguments: list[str]) -> tuple[int, str]:
    if "--no-import" in arguments:
        raise ApicompatError(
            "`minimums` installs what the checkout names, which `no-import` forbids"
        )
    return _check(arguments, "minimums")


def _input(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _options(variables: dict[str, str]) -> list[str]:
    return [f"{option}={_input(name)}" for option, name in variables.items() if _input(name)]


def _arguments() -> list[str]:
    """Those of `apicompat check`, less the gate's."""
    arguments = [*_options({"--python": "PROJECT_PYTHON"}), *_words("ARGS")]
    return ["--no-import", *arguments] if _is_on("NO_IMPORT") else arguments


def _replay() -> list[str]:
    return ["--replay", "--", *_words("PYTEST_ARGS")] if _is_on("REPLAY") else []


def _words(variable: str) -> list[str]:
    words = shlex.shlex(re.sub(r"\\\r?\n", " ", _input(variable)), posix=True)
    words.whitespace_split = True
    words.commenters = words.escape = ""  # a backslash is part of a path on Windows
    try:
        return list(words)
    except ValueError:
        raise ApicompatError(
            f"{_named(variable)} has a quotation mark that is not closed"
        ) from None


def _named(variable: str) -> str:
    return f"the input `{variable.lower().replace('_', '-')}`"


def _is_on(variable: str) -> bool:
    """A slip must neither run a stranger's code nor pass without checking."""
    value = _input(variable).lower()
    if value not in ("true", "false", ""):
        raise ApicompatError(f"{_named(variable)} must be true or false, not {value!r}")
    return value == "true"


def _check(arguments: list[str], verb: str = "check") -> tuple[int, str]:
    """The exit code and the report."""
    with scratch_folder() as folder:
        report = folder / "report.md"
        report.touch()
        variables = _without_token() | {"GITHUB_STEP_SUMMARY": str(report)}
        command = [*_TOOL, verb, "--format", "github", *arguments]
        done = processes.run(command, variables=variables, capture=False)
        return done.returncode, report.read_text(encoding="utf-8")


def _without_token() -> dict[str, str]:
    """The variables for a check, which runs the package's code."""
    return {name: value for name, value in os.environ.items() if name != "ACTION_TOKEN"}


def _waive(event: dict[str, Any], arguments: list[str]) -> tuple[int, str]:
    """For a check that has failed: the exit code once the label is heeded, and a note on it."""
    label = f"The label {code(_input('WAIVE_LABEL'))}"
    if group := event.get("merge_group"):
        entries = queue_entries(Path.cwd(), group["head_ref"])
        numbers = filter(None, (entry.number for entry in entries))
        labelled = {number for number in numbers if _has_label(github.pull_request(number))}
        if not labelled:
            return 1, ""
        heads = [None, *(entry.parent for entry in entries)]
        for (number, parent), head in zip(entries, heads, strict=False):
            if number not in labelled and _breaks(parent, arguments) - _breaks(head, arguments):
                other = f"pull request {number}" if number else "a pull request ahead in the queue"
                return 1, f"{label} doesn't waive the breaks of {other}."
    elif not _has_label(event.get("pull_request") or {}):
        return 1, ""
    # Without an import there is only the gate. With one, the goldens must match all the same.
    exit_code = 0 if "--no-import" in arguments else _check(arguments)[0]
    if exit_code == 1:
        return 1, f"{label} waives the release gate, but not that the goldens differ from the code."
    return exit_code, f"{label} waives the release gate."


def _has_label(pull_request: dict[str, Any]) -> bool:
    """GitHub ignores the case of a label's name."""
    names = [each["name"].casefold() for each in pull_request.get("labels", ())]
    return _input("WAIVE_LABEL").casefold() in names


def _breaks(since: str | None, arguments: list[str]) -> set[str]:
    """The fingerprints of those that are not accepted, from that commit on. None is HEAD."""
    if since is None:
        return set()
    command = [*_TOOL, "check", *arguments, f"--against={since}", "--format=sarif", *_replay()]
    done = processes.run(command, variables=_without_token())
    if done.returncode not in (0, 1):
        sys.stderr.buffer.write(done.stderr)
        raise ApicompatError(f"the merge queue can't be compared with its commit {since}")
    results = json.loads(done.stdout)["runs"][0]["results"]
    errors = [each for each in results if each["level"] == "error"]
    return {each["partialFingerprints"]["apicompat/v2"] for each in errors}


def _comment(number: int, report: str, *, is_news: bool) -> None:
    # A commit, such as the base's, differs from one push to the next.
    key = re.sub(r"\b[0-9a-f]{40,64}\b", "commit", repr([_input(name) for name in _USE]))
    job = _input("GITHUB_JOB")
    if matrix := json.loads(_input("MATRIX") or "null"):
        job += f" {json.dumps(matrix)}"
    try:
        github.keep_comment(number, key, f"{report}\nFrom the job {code(job)}.\n", is_news=is_news)
    except ApicompatError as error:
        # A fork's token is always refused, which is no news. An outage may leave a wrong comment.
        prefix = "" if isinstance(error, github.RefusedError) else "::warning::"
        print(f"{prefix}apicompat: can't comment ({visible(str(error))}); see the job summary.")


if __name__ == "__main__":
    sys.exit(main())
