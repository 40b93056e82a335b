"""One comment on a pull request, kept up to date through GitHub's REST API."""

from __future__ import annotations

import contextlib
import hashlib
import http.client
import itertools
import json
import urllib.request
from collections.abc import Iterator
from typing import Any, NamedTuple

from apicompat.report.github import cut_to

_LONGEST_COMMENT = 65_000  # GitHub refuses over 65,536 characters
_PAGE_SIZE = 100
_TIMEOUT = 30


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


def keep_comment(pull_request: PullRequest, key: str, report: str, *, is_news: bool) -> None:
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
