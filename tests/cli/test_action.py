"""The action's comment and label, against a stand-in for GitHub's API on loopback."""

import http.server
import json
import os
import sys
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from apicompat.cli.github import UnavailableError, keep_comment
from tests.support.platforms import posix_only
from tests.support.projects import REPOSITORY, make_wheel
from tests.support.releases import CLIENT, FETCH, change

BOT = {"login": "github-actions[bot]", "type": "Bot"}


class GitHub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.startswith("/repos/owner/pkg/pulls/"):
            labels = self.server.labels.get(int(url.path.rpartition("/")[2]))
            if labels is None:
                return self.answer(404, {})
            return self.answer(200, {"labels": [{"name": each} for each in labels]})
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
        headers = {}
        if (self.command, urlsplit(self.path).path.rpartition("/")[2]) == self.server.failing:
            status, headers = self.server.failure  # after the work is done, as can happen
            self.server.failing = None
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def github():
    with http.server.HTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.comments, server.labels, server.failing = [], {}, None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def variables(github):
    return {
        "ACTION_TOKEN": "write",
        "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
        "GITHUB_REPOSITORY": "owner/pkg",
        "no_proxy": "127.0.0.1",
    }


@pytest.fixture
def action(released, variables, tmp_path):
    def run(code, labels=(), event=None, **inputs):
        pull_request = {"number": 7, "labels": [{"name": each} for each in labels]}
        (tmp_path / "event.json").write_text(json.dumps(event or {"pull_request": pull_request}))
        (tmp_path / "summary.md").write_text("")
        usual = {
            "AGAINST": "latest-tag",
            "WAIVE_LABEL": "breaking-ok",
            "COMMENT": "true",
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        }
        command = sys.executable, "-m", "apicompat.cli.action"
        done = released.call(*command, code=code, **variables | usual | inputs)
        return done.stdout + done.stderr, (tmp_path / "summary.md").read_text()

    return run


@pytest.fixture
def in_process(variables, monkeypatch):
    """For calling the API's client itself. It gives the pauses, which are not waited for."""
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    return pauses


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
    said, summary = action(1, ACTION_TOKEN="read")
    assert github.comments == [] and "see the job summary" in said and "pkg.Client" in summary


def test_the_label_waives_the_gate_and_never_drift(action, released, github):
    released.module(FETCH)
    assert "but not that the goldens differ" in action(1, ["Breaking-OK"])[1]
    released.run("update")
    action(1, ["other"])
    action(0, ["Breaking-OK"])
    assert "waives the release gate." in github.comments[0]["body"]


def test_the_package_never_sees_the_token(action, released):
    released.module(FETCH + CLIENT + "import os\nassert 'ACTION_TOKEN' not in os.environ")
    assert "No change" in action(0)[0]


def test_each_use_has_its_own_comment(action, released, github):
    first = released.git("rev-parse", "HEAD").stdout
    released.commit()
    second = released.git("rev-parse", "HEAD").stdout
    change(released, FETCH)
    action(1, AGAINST=first, GITHUB_JOB="gate")
    action(1, AGAINST=second, GITHUB_JOB="gate")
    assert len(github.comments) == 1
    action(0, AGAINST="", GITHUB_JOB="gate")
    action(1, AGAINST=second, GITHUB_JOB="gate", MATRIX='{"os": "macos"}')
    assert ["pkg.Client" in each["body"] for each in github.comments] == [True, True]
    assert 'From the job `gate {"os": "macos"}`.' in github.comments[1]["body"]


def test_the_old_tests_are_replayed_on_request(action, released):
    released.write({"tests/test_fetch.py": "import pkg\ndef test_it(): pkg.fetch(None)"})
    released.commit("v1.0.1")
    released.module(released.read("src/pkg/__init__.py").replace("...", "len(url)", 1))
    released.commit()
    summary = action(1, REPLAY="true", PYTEST_ARGS="-k 'it or other'")[1]
    assert "shown by `tests/test_fetch.py::test_it`" in summary


def test_minimums_are_checked_on_request(action, released):
    released.write({"pyproject.toml": released.read("pyproject.toml") + 'dependencies = ["click"]'})
    released.run("update")
    assert "No lower bound" in action(2, MINIMUMS="true")[1]
    assert "goldens" not in action(2, MINIMUMS="only")[1]
    assert "`no-import` forbids" in action(2, MINIMUMS="only", NO_IMPORT="true")[0]


def test_args_take_line_breaks_and_quotes(action, released):
    (released.root / "goldens").rename(released.root / "the #1 goldens")
    args = "--no-cache \\\n  --goldens\r\n'the #1 goldens'\n"
    assert "goldens in the #1 goldens/" in action(0, AGAINST="", ARGS=args)[0]
    assert "not closed" in action(2, ARGS="--goldens 'the")[0]
    assert "must be true or false" in action(2, NO_IMPORT="yes")[0]


@pytest.mark.parametrize(
    ("failing", "failure", "pause"),
    [
        (("GET", "comments"), (502, {}), 1),
        (("POST", "comments"), (504, {}), 1),
        (("GET", "user"), (403, {"Retry-After": "7"}), 7),
        (("GET", "comments"), (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}), 1),
        (("POST", "comments"), (429, {}), 60),
    ],
)
def test_a_passing_failure_leaves_one_comment(github, in_process, failing, failure, pause):
    github.failing, github.failure = failing, failure
    keep_comment(7, "key", "report", is_news=True)
    assert len(github.comments) == 1 and in_process == [pause]


def test_a_long_rate_limit_is_not_waited_for(github, in_process):
    github.failing, github.failure = ("GET", "comments"), (403, {"Retry-After": "3000"})
    with pytest.raises(UnavailableError, match="rate limit"):
        keep_comment(7, "key", "report", is_news=True)
    assert not in_process


@pytest.mark.parametrize("members", [0, 9000])
def test_a_long_comment_keeps_the_verdict(github, in_process, members):
    findings = "- `pkg.größe`: removed\n  - also in `pkg.all`\n" * 9000
    verdict = "Since v1: 9000 breaking.\n\n" + "member: passed.\n\n" * members + "Bump it.\n"
    keep_comment(7, "key", f"## check\n\n### Removed\n\n{findings}\n{verdict}", is_news=True)
    body = github.comments[0]["body"]
    assert 30_000 < len(body) < 65_536 and "größe" in body and body.endswith("\n\nBump it.\n")
    assert "job's log.\n\n\nSince v1: 9000 breaking." in body


def test_a_label_in_a_merge_queue_waives_only_its_own_breaks(action, released, github):
    def enqueue(number, source):
        parent = released.git("rev-parse", "HEAD").stdout.strip()
        branch = f"gh-readonly-queue/main/pr-{number}-{parent}"
        released.git("checkout", "-q", "--detach")
        change(released, source)
        released.commit()
        released.git("update-ref", f"refs/remotes/origin/{branch}", "HEAD")
        return {"merge_group": {"head_ref": f"refs/heads/{branch}"}}

    def run(code, event, labelled, no_import="true"):
        github.labels = {each: ["breaking-ok"] * (each in labelled) for each in (1, 2, 3)}
        return action(code, event=event, AGAINST="main", NO_IMPORT=no_import)[1]

    first = enqueue(1, FETCH)
    assert "GET repos/owner/pkg/pulls/1 with 404" in action(2, event=first)[0]
    assert "waives the release gate." in run(0, first, {1})
    run(0, enqueue(2, FETCH + "def more(): ..."), {1}, no_import="false")
    third = enqueue(3, "def more(): ...")
    run(0, third, {1, 3})
    assert "doesn't waive the breaks of pull request 1" in run(1, third, {3})
    assert "doesn't waive the breaks of pull request 3" in run(1, third, {1})
    ahead = first["merge_group"]["head_ref"].replace("heads", "remotes/origin")
    released.git("update-ref", "-d", ahead)
    assert "a pull request ahead in the queue" in run(1, third, {1, 3})
    assert not github.comments


@posix_only
def test_no_import_runs_nothing_of_the_checkout(released, tmp_path):
    change(released, FETCH)
    telltale = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    released.module(telltale)
    released.write({f"{name}.py": telltale for name in ("venv", "pip", "click", "sitecustomize")})
    step = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())["runs"]["steps"][-1]
    # pip is given a small wheel, and the apicompat under test is found through PYTHONPATH.
    variables = {
        "GITHUB_ACTION_PATH": make_wheel(tmp_path / "wheels", "small", "1", {"small.py": ""}),
        "PIP_NO_INDEX": "1",
        "PYTHONPATH": os.pathsep.join([".", str(released.root), *sys.path]),
        "RUNNER_TEMP": str(tmp_path),
        "TOOL_PYTHON": sys.executable,
        "AGAINST": "latest-tag",
        "NO_IMPORT": "true",
    }
    said = released.call("bash", "-eo", "pipefail", "-c", step["run"], code=1, **variables).stdout
    assert "pkg.Client" in said and not (tmp_path / "ran").exists()
