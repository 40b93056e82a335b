"""What the GitHub action runs: the check, and then its one comment on the pull request."""

from __future__ import annotations

import contextlib
import hashlib
import http.client
import itertools
import json
import os
import sys
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.report import visible
from apicompat.report.github import cut_to
from apicompat.report.markdown import code
from apicompat.system import processes
from apicompat.system.files import scratch_folder

_LONGEST_COMMENT = 65_000  # GitHub refuses over 65,536 characters
_PAGE_SIZE = 100
_TIMEOUT = 30


def main(arguments: list[str]) -> int:
    """The action's inputs arrive as variables. The arguments are those of `apicompat check`."""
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
        _keep_comment(pull_request, variables.get("COMMENT_KEY", ""), report, is_news=is_news)
    except CommentError as error:
        print(f"apicompat: can't comment ({visible(str(error))}); see the job summary instead.")


class CommentError(Exception):
    """As with a read-only token, which is what a pull request from a fork gets."""


class PullRequest(NamedTuple):
    api: str
    repository: str
    number: int
    token: str

    @property
    def issues(self) -> str:
        return f"repos/{self.repository}/issues"

    def call(self, method: str, path: str, body: str | None = None) -> Any:
        data = None if body is None else json.dumps({"body": body}).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.api}/{path}", data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT) as response:
                return json.load(response)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise CommentError(error) from None


def _keep_comment(pull_request: PullRequest, key: str, report: str, *, is_news: bool) -> None:
    """Each `key` has a comment of its own. Without news, one is corrected but none is started."""
    marker = f"<!-- apicompat {hashlib.sha256(key.encode()).hexdigest()[:12]} -->"
    body = f"{marker}\n{cut_to(_LONGEST_COMMENT, report)}"
    for comment in _own_comments(pull_request):
        if comment["body"].startswith(marker):
            if comment["body"].strip() != body.strip():
                pull_request.call("PATCH", f"{pull_request.issues}/comments/{comment['id']}", body)
            return
    if is_news:
        pull_request.call("POST", f"{pull_request.issues}/{pull_request.number}/comments", body)


def _own_comments(pull_request: PullRequest) -> Iterator[dict[str, Any]]:
    """Anyone may copy the marker, so the author counts too."""
    login = None
    with contextlib.suppress(CommentError):  # a workflow's token belongs to no user
        login = pull_request.call("GET", "user")["login"]
    path = f"{pull_request.issues}/{pull_request.number}/comments?per_page={_PAGE_SIZE}"
    for page in itertools.count(1):
        comments = pull_request.call("GET", f"{path}&page={page}")
        for comment in comments:
            author = comment["user"] or {}
            is_own = author.get("login") == login if login else author.get("type") == "Bot"
            if is_own:
                yield comment
        if len(comments) < _PAGE_SIZE:
            return


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
