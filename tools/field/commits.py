"""Consecutive commits of real projects: at each, `check` against the goldens of the one before.

FIELD_MIRROR is a template for where to clone from, with {owner} and {name} in it.
"""

import os
import shutil
import subprocess
import tomllib

from environments import WORK, environment
from field.stored import HERE, apicompat, as_line, compare_with_stored, findings_of

MIRROR = os.environ.get("FIELD_MIRROR", "https://github.com/{owner}/{name}")
COMMITS = 40


def run(names, store):
    """Yields each commit that could not be checked."""
    for history in tomllib.loads((HERE / "commits.toml").read_text(encoding="utf-8"))["history"]:
        owner, name = history["repository"].split("/")
        if names and f"{name}-commits" not in names:
            continue
        folder = WORK / "field" / name
        if not folder.exists():
            git(WORK, "clone", "-q", MIRROR.format(owner=owner, name=name), str(folder))
        lines = list(replay(history, folder))
        compare_with_stored(f"{name}-commits", lines, store=store)
        yield from (f"{name}: {line}" for line in lines if line.startswith("error"))


def git(folder, *words):
    folder.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(
        ["git", *words], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    )
    return done.stdout


def replay(history, folder):
    python = environment("3.12", history["requirements"])
    options = ["--python", str(python), "--goldens", ".goldens", *history.get("options", ())]
    log = git(folder, "log", "--first-parent", f"-{COMMITS + 1}", "--format=%h", history["last"])
    first, *others = reversed(log.split())
    git(folder, "checkout", "-qf", first)
    for file, text in history.get("generated", {}).items():
        (folder / file).write_text(text, encoding="utf-8")
    shutil.rmtree(folder / ".goldens", ignore_errors=True)
    apicompat("update", *options, folder=folder)
    for commit in others:
        git(folder, "checkout", "-qf", commit)
        result = apicompat("check", "--format", "json", *options, folder=folder)
        if result.returncode > 1:
            yield f"error at {commit[:7]}: {result.stderr.splitlines()[-1]}"
        elif result.returncode:
            yield f"commit {commit[:7]}"
            yield from (f"    {as_line(each)}" for each in findings_of(result))
            apicompat("update", *options, folder=folder)
