"""`init`: from nothing to committed goldens in one step."""

from __future__ import annotations

import dataclasses
import importlib.metadata
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from apicompat.commands.goldens import choose_packages, update
from apicompat.errors import ApicompatError
from apicompat.files import decode, read_bytes, replace_files, shown
from apicompat.golden.folder import read_folder
from apicompat.progress import Progress
from apicompat.project import git
from apicompat.project.config import Config, lookup
from apicompat.report.escaping import visible
from apicompat.sides.live.snapshot import take_snapshot

_HEADER = re.compile(
    rb"^[ \t]*\[[ \t]*tool[ \t]*\.[ \t]*apicompat[ \t]*\][^\n]*(\n|\Z)", re.MULTILINE
)
_SNIPPETS = """
To check every commit, add this to .pre-commit-config.yaml:

  repos:
    - repo: {url}
      rev: {revision}
      hooks:
        - id: apicompat-check

To check in GitHub Actions, add this after the step that installs your project:

    - run: pipx install "git+{url}@{revision}"
    - run: apicompat check --format github --python python

Once a tagged release has goldens, add `--against latest-tag` there (and `fetch-depth: 0` to the
checkout), so that a break fails even after `apicompat update`.
"""


def init(config: Config, file: Path | None, progress: Progress) -> str:
    """What to tell the user. Goldens that exist are left alone: only `update` changes them."""
    file = file or config.root / "pyproject.toml"
    folder = read_folder(config.goldens)
    packages = choose_packages(config, folder)
    has_goldens = all(folder.of_packages([each]) for each in config.published(packages))
    failing = (
        {}
        if has_goldens
        else take_snapshot(
            dataclasses.replace(config, optional=()), packages, progress, skip_any=True
        ).skipped
    )
    config = dataclasses.replace(
        config, packages=tuple(packages), optional=config.optional or tuple(failing)
    )
    before = read_bytes(file) if file.exists() else b""
    after = _with_settings(before, _settings(config), failing, shown(file))
    lines = [f"{folder.label}/ already has goldens; `apicompat check` compares them with the code."]
    if not has_goldens:
        lines = list(update(config, progress).summary)
    if after != before:
        replace_files({file: after})
        lines.append(f"Added the settings to [tool.apicompat] in {shown(file)}.")
    if failing:
        lines.append(
            "These can't be imported here, so they are `optional`, and unguarded until they can:"
        )
        lines += [f"  {path}: {reason}" for path, reason in failing.items()]
    if config.python and not lookup(config.pyproject, "tool", "apicompat", "python"):
        lines.append("--python is not saved, since it differs by machine: pass it to each command.")
    changed = [f"{folder.label}/"] * (not has_goldens) + [shown(file)] * (after != before)
    if changed:
        lines.append(f"Commit {' and '.join(changed)}.")
    url, revision = _own_source()
    return "\n".join(map(visible, lines)) + "\n" + _SNIPPETS.format(url=url, revision=revision)


def _settings(config: Config) -> dict[str, Any]:
    """What later runs need in order to repeat this one. The interpreter is each machine's own."""

    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, config.root)).as_posix()

    return {
        "packages": config.packages,
        "goldens": relative(config.goldens) if config.goldens != config.root / "goldens" else None,
        "dialect": config.dialect if config.dialect != "apicompat" else None,
        "search-paths": tuple(map(relative, config.search_paths or ())),
        **{key: getattr(config, key) for key in ("setup", "exclude", "include", "optional")},
    }


def _with_settings(
    data: bytes, settings: Mapping[str, Any], reasons: Mapping[str, str], label: str
) -> bytes:
    """The file with the missing keys added as text, so that every other byte stays as it is."""
    table = lookup(tomllib.loads(decode(data, label)), "tool", "apicompat") or {}
    text = "".join(
        _assignment(key, value, reasons)
        for key, value in settings.items()
        if value and key not in table
    )
    if not text:
        return data
    header = _HEADER.search(data)
    head, tail = (data[: header.end()], data[header.end() :]) if header else (data, b"")
    opening = "" if head.endswith(b"\n") or not head else "\n"
    if header is None:
        opening += "\n[tool.apicompat]\n" if head else "[tool.apicompat]\n"
    result = (
        head + (opening + text).replace("\n", "\r\n" if b"\r\n" in data else "\n").encode() + tail
    )
    try:
        tomllib.loads(decode(result, label))
    except (tomllib.TOMLDecodeError, ApicompatError):
        raise ApicompatError(
            f"{label} is laid out so that [tool.apicompat] can't be added to; add this by hand: "
            f"{' '.join(text.split())}"
        ) from None
    return result


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _assignment(key: str, value: str | tuple[str, ...], reasons: Mapping[str, str]) -> str:
    if isinstance(value, str):
        return f"{key} = {toml_string(value)}\n"
    if key != "optional":
        return f"{key} = [{', '.join(map(toml_string, value))}]\n"
    comments = {
        path: f"  # {visible(reason.rpartition(' (in ')[0] or reason)[:100]}"
        for path, reason in reasons.items()
    }
    return (
        "optional = [\n"
        + "".join(f"  {toml_string(each)},{comments.get(each, '')}\n" for each in value)
        + "]\n"
    )


def _own_source() -> tuple[str, str]:
    """The repository that this copy was installed from, as far as the installer recorded it."""
    recorded = json.loads(
        importlib.metadata.distribution("apicompat").read_text("direct_url.json") or "{}"
    )
    if commit := lookup(recorded, "vcs_info", "commit_id"):
        return recorded["url"], commit
    checkout = Path(unquote(urlsplit(recorded.get("url", "")).path))
    if "dir_info" in recorded and (checkout / ".git").exists():
        if head := git.lines(checkout, "rev-parse", "HEAD"):
            return recorded["url"], head[0]
    return "<apicompat's git URL>", "<a tag or commit>"
