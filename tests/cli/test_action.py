"""The action's comment and label, against a stand-in for GitHub's API on loopback."""

import http.server
import json
import sys
import threading
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.releases import CLIENT, FETCH, change

BOT = {"login": "github-actions[bot]", "type": "Bot"}


class GitHub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != "/repos/owner/pkg/issues/7/comments":
            return self.answer(403, {})
        start = (int(parse_qs(url.query)["page"][0]) - 1) * 100
        return self.answer(200, self.server.comments[start : start + 100])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != "Bearer write":
            return self.answer(403, {})
        comments = self.server.comments
        if self.command == "POST":
            comments.append({"id": len(comments), "user": BOT, "body": body})
        else:
            comments[int(self.path.rpartition("/")[2])]["body"] = body
        return self.answer(200, {})

    do_PATCH = do_POST

    def answer(self, status, content):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def github():
    with http.server.HTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.comments = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def action(released, github, tmp_path):
    def run(code, labels=(), token="write"):
        event = {"pull_request": {"number": 7, "labels": [{"name": each} for each in labels]}}
        (tmp_path / "event.json").write_text(json.dumps(event))
        (tmp_path / "summary.md").write_text("")
        variables = {
            "AGAINST": "latest-tag",
            "WAIVE_LABEL": "breaking-ok",
            "COMMENT": "true",
            "COMMENT_TOKEN": token,
            "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
            "GITHUB_REPOSITORY": "owner/pkg",
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "no_proxy": "127.0.0.1",
        }
        done = released.call(sys.executable, "-m", "apicompat.cli.action", code=code, **variables)
        return done.stdout, (tmp_path / "summary.md").read_text()

    return run


def test_one_comment_is_kept_up_to_date(action, released, github):
    action(0)
    assert github.comments == []
    change(released, FETCH)
    action(1)
    (comment,) = github.comments
    assert "**Breaking:** `pkg.Client`" in comment["body"]

    copied = {"user": {"login": "visitor", "type": "User"}, "body": comment["body"]}
    github.comments[:] = [*(copied | {"id": each} for each in range(100)), comment | {"id": 100}]
    change(released, FETCH + CLIENT)
    action(0)
    assert len(github.comments) == 101 and "Breaking" in github.comments[0]["body"]
    assert "No change since v1.0.0." in github.comments[100]["body"]


def test_a_read_only_token_leaves_the_job_summary(action, released, github):
    change(released, FETCH)
    said, summary = action(1, token="read")
    assert github.comments == [] and "see the job summary" in said and "pkg.Client" in summary


def test_the_label_waives_the_gate_and_never_drift(action, released, github):
    released.module(FETCH)
    assert "but not that the goldens differ" in action(1, ["Breaking-OK"])[1]
    released.run("update")
    action(1, ["other"])
    action(0, ["Breaking-OK"])
    assert "waives the release gate." in github.comments[0]["body"]


def test_the_package_never_sees_the_token(action, released):
    released.module(FETCH + CLIENT + "import os\nassert 'COMMENT_TOKEN' not in os.environ")
    assert "No change" in action(0)[0]
