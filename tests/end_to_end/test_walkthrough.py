"""The manual's walk-through, run as it is written."""

import re
import shlex

from tests.support.projects import REPOSITORY

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_as_shown(project, line, shown):
    program, *words = shlex.split(line, comments=True)
    run = {"git": project.git, "apicompat": project.run}[program]
    output = run(*words, code=1 if line.endswith("# exits 1") else 0).stdout
    pattern = ".*".join(map(re.escape, shown.split("...\n")))
    assert re.fullmatch(pattern, output, re.DOTALL), f"{line}\n{output}"


def test_each_command_prints_what_the_page_shows(project):
    page = (REPOSITORY / "docs/walkthrough.md").read_text(encoding="utf-8")
    for language, text in BLOCK.findall(page):
        if language != "console":
            project.write({text.partition("\n")[0].removeprefix("# "): text})
            continue
        for command in text.split("$ ")[1:]:
            line, _, shown = command.partition("\n")
            run_as_shown(project, line, shown)
    assert project.git("tag").stdout.split() == ["v1.0.0", "v1.1.0"]
