"""The manual's task pages, run as they are written, and the links between all its pages.

A `console` block is run. In its output `...` stands for lines or words that are left out, and a
command must exit 0 unless it ends in a comment such as `# exits 1`. Another block that starts with
a file's name in a comment is written to that file, or in the case of TOML merged into it.
"""

import os
import re
import shlex
import tomllib

import pytest
import tomlkit
import yaml
from markdown_it import MarkdownIt
from uv import find_uv_bin

from tests.support.projects import REPOSITORY, make_environment

TASKS = sorted(REPOSITORY.glob("docs/tasks/*.md"))
PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")])
BUILD = '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n'  # it is part of uv
FETCH = "def fetch(url, timeout=10): ...\n"


def metadata(name, version="1.0.0", more=""):
    return f'[project]\nname = "{name}"\nversion = "{version}"\n{more}\n{BUILD}'


def unguarded_library(project, indexes):
    project.write(
        {
            "pyproject.toml": metadata("mylib", more='optional-dependencies.s3 = ["boto3"]'),
            "src/mylib/__init__.py": FETCH,
            "src/mylib/s3.py": "import boto3\ndef upload(path): ...",
            "src/mylib/vendored.py": "def parse(text): ...",
            "README.md": "Call `mylib.fetch` or `mylib.s3.upload`.",
        }
    )
    project.commit("v1.0.0")


def released_library(project, indexes):
    project.write({"pyproject.toml": metadata("mylib"), "src/mylib/__init__.py": FETCH})
    project.run("init")
    project.commit("v1.0.0")


def library_with_an_internal_module(project, indexes):
    project.write({"src/mylib/parser.py": "def split(text): ...", "README.md": "Call `fetch`."})
    released_library(project, indexes)


def user_of_a_dependency(project, indexes):
    old = "def paint(text, colour=None): ...\ndef get(url, proxies=None): ...\ndef dump(data): ..."
    new = "def paint(text, color=None): ...\ndef get(url, proxy=None): ...\ndef save(data, indent=0): ..."
    indexes.publish("public", "acme", "1.0", old)
    indexes.publish("public", "acme", "2.0", new)
    project.write({"pyproject.toml": metadata("mylib", more='dependencies = ["acme>=1.0"]')})


def released_workspace(project, indexes):
    project.write(
        {
            "pyproject.toml": "",
            "libs/core/pyproject.toml": metadata("core", "1.4.0"),
            "libs/core/src/core/__init__.py": FETCH,
            "libs/web/pyproject.toml": metadata("web", "0.3.0", 'dependencies = ["core"]'),
            "libs/web/src/web/__init__.py": "import core\ndef serve(port=80): ...",
        }
    )
    project.commit("core-v1.4.0")
    project.git("tag", "web-v0.3.0")


STARTS = {
    "adopt": unguarded_library,
    "pull-requests": released_library,
    "release": released_library,
    "deprecate": released_library,
    "upgrade": user_of_a_dependency,
    "monorepo": released_workspace,
    "troubleshooting": library_with_an_internal_module,
}


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page):
    return [(each.info, each.content) for each in parse(page) if each.type == "fence"]


def merged(old, new):
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return old | {key: merged(old.get(key), value) for key, value in new.items()}


def write_as_shown(project, name, text):
    if name.endswith(".toml"):
        text = tomlkit.dumps(merged(tomllib.loads(project.read(name)), tomllib.loads(text)))
    project.write({name: text})


def run(project, line, code, cwd):
    program, *words = shlex.split(line, comments=True)
    if program == "uv":
        return project.call(find_uv_bin(), *words, code=code, cwd=cwd)
    return {"git": project.git, "apicompat": project.run}[program](*words, code=code, cwd=cwd)


def run_as_shown(project, line, shown, cwd):
    result = run(project, line, int(line.partition("# exits ")[2] or 0), cwd)
    pattern = "".join(
        r"(.*\n)*" if each == "...\n" else ".*".join(map(re.escape, each.split("...")))
        for each in shown.splitlines(keepends=True)
    )
    # Progress and errors come before a report, and the reasons for an answer come after it.
    outputs = [result.stderr + result.stdout, result.stdout + result.stderr]
    assert any(re.fullmatch(pattern, each) for each in outputs), f"$ {line}\n{outputs[0]}"


@pytest.mark.parametrize("page", TASKS, ids=lambda page: page.stem)
def test_each_command_prints_what_the_page_shows(page, indexes, project):
    kept = [name for name in project.environment if not name.startswith(("PIP_", "UV_"))]
    project.environment = {name: project.environment[name] for name in kept} | {
        "PIP_CONFIG_FILE": os.devnull,
        "UV_DEFAULT_INDEX": indexes.url("public"),
    }
    make_environment(project.root / ".venv")
    STARTS[page.stem](project, indexes)
    assert "console" in dict(blocks_of(page))
    for language, text in blocks_of(page):
        if language == "console":
            cwd = "."
            for command in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, _, shown = command.partition("\n")
                if line.startswith("cd "):  # for the rest of this block
                    cwd = line.removeprefix("cd ")
                else:
                    run_as_shown(project, line, shown, cwd)
        elif name := re.match(r"# (\S+\.\w+)\n", text):
            write_as_shown(project, name[1], text)


def tables_in(data):
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    for each in data if isinstance(data, list) else ():
        yield from tables_in(each)


def test_the_hooks_and_the_inputs_of_the_action_that_are_shown_exist():
    shown = [
        yaml.safe_load(text) for page in PAGES for kind, text in blocks_of(page) if kind == "yaml"
    ]
    steps = [each for each in tables_in(shown) if "apicompat@" in each.get("uses", "")]
    inputs = {name for step in steps for name in step.get("with", ())}
    hooks = {hook["id"] for each in tables_in(shown) for hook in each.get("hooks", ())}
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    manifest = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    assert inputs and inputs <= action["inputs"].keys()
    assert hooks and hooks <= {hook["id"] for hook in manifest}


def anchors_of(page):
    tokens = parse(page)
    titles = [
        tokens[at + 1].content for at, each in enumerate(tokens) if each.type == "heading_open"
    ]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_each_link_leads_to_a_file_and_a_heading():
    anchors = {page: anchors_of(page) for page in PAGES}
    broken = []
    for page in PAGES:
        for token in (child for each in parse(page) for child in each.children or ()):
            link = token.attrGet("href") or token.attrGet("src")
            if not link or "://" in link:
                continue
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors[target]):
                broken.append(f"{page.name}: {link}")
    assert broken == []
