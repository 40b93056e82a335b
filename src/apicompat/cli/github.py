"""What the action asks of GitHub's REST API: a pull request's labels, and its one comment."""

from __future__ import annotations

import hashlib
import http.client
import itertools
import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from apicompat.report.github import cut_to
from apicompat.system.errors import ApicompatError

_Answer = TypeVar("_Answer")

_LONGEST_COMMENT = 65_000  # GitHub refuses over 65,536 characters
_PAGE_SIZE = 100
# In seconds.
_TIMEOUT = 30
_PAUSES = (1, 3, 9)
_RATE_LIMIT_PAUSE = 60  # what GitHub asks for where its answer names no time
_LONGEST_PAUSE = 120


class RefusedError(ApicompatError):
    """As with a read-only token, which is what a pull request from a fork gets."""


class UnavailableError(ApicompatError):
    """A later try may work."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = pause


def pull_request(number: int) -> Any:
    return _patiently(lambda: _call("GET", f"{_repository()}/pulls/{number}"))


def keep_comment(number: int, key: str, report: str, *, is_news: bool) -> None:
    """Each `key` has a comment of its own. Without news, one is corrected but none is started."""
    marker = f"<!-- apicompat {hashlib.sha256(key.encode()).hexdigest()[:12]} -->"
    body = f"{marker}\n{cut_to(_LONGEST_COMMENT, report)}"
    issues = f"{_repository()}/issues"

    # A POST that is answered with an error may have worked, so each try begins by looking.
    def attempt() -> None:
        for comment in _own_comments(f"{issues}/{number}/comments"):
            if comment["body"].startswith(marker):
                if comment["body"].strip() != body.strip():
                    _call("PATCH", f"{issues}/comments/{comment['id']}", body)
                return
        if is_news:
            _call("POST", f"{issues}/{number}/comments", body)

    _patiently(attempt)


def _own_comments(path: str) -> Iterator[dict[str, Any]]:
    """Anyone may copy the marker, so the author counts too."""
    try:
        login = _call("GET", "user")["login"]
    except RefusedError:  # a workflow's token belongs to no user
        login = None
    for page in itertools.count(1):
        comments = _call("GET", f"{path}?per_page={_PAGE_SIZE}&page={page}")
        for comment in comments:
            author = comment["user"] or {}
            is_own = author.get("login") == login if login else author.get("type") == "Bot"
            if is_own:
                yield comment
        if len(comments) < _PAGE_SIZE:
            return


def _repository() -> str:
    return f"repos/{os.environ['GITHUB_REPOSITORY']}"


def _patiently(attempt: Callable[[], _Answer]) -> _Answer:
    for pause in _PAUSES:
        try:
            return attempt()
        except UnavailableError as error:
            if error.pause > _LONGEST_PAUSE:
                raise
            time.sleep(max(pause, error.pause))
    return attempt()


def _call(method: str, path: str, body: str | None = None) -> Any:
    data = None if body is None else json.dumps({"body": body}).encode()
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    url = f"{os.environ['GITHUB_API_URL']}/{path}"
    request = urllib.request.Request(url, data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['ACTION_TOKEN']}")
    try:
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT) as response:
                return json.load(response)
        except urllib.error.HTTPError as answer:
            raise _error_for(f"{method} {path}", answer) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UnavailableError(f"GitHub didn't answer {method} {path}: {error}") from None


def _error_for(request: str, answer: urllib.error.HTTPError) -> ApicompatError:
    """A rate limit can have the status 403, as a missing permission does."""
    message = f"GitHub answered {request} with {answer.code} {answer.reason}"
    limited = f"{message}, over a rate limit"
    if answer.code in (403, 429):
        if seconds := answer.headers["Retry-After"]:
            return UnavailableError(limited, float(seconds))
        if answer.headers["X-RateLimit-Remaining"] == "0":
            reset = float(answer.headers.get("X-RateLimit-Reset", 0))
            return UnavailableError(limited, reset - time.time())
        if answer.code == 429 or b"rate limit" in answer.read():
            return UnavailableError(limited, _RATE_LIMIT_PAUSE)
    if answer.code >= 500:
        return UnavailableError(message)
    return RefusedError(f"{message}; check the job's `pull-requests` permission")
