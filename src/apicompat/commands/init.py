"""`init`: from nothing to committed goldens in one step."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

from apicompat.commands.update import update
from apicompat.files import read_bytes, replace_files, shown
from apicompat.golden.folder import read_folder
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.config_writing import settings_to_save, with_settings
from apicompat.project.packages import choose_packages
from apicompat.project.pyproject import lookup
from apicompat.project.snippets import integration_snippets
from apicompat.report.escaping import visible
from apicompat.sides.live.snapshot import take_snapshot

_LONGEST_COMMENT = 100


def init(config: Config, file: Path | None, progress: Progress) -> str:
    """What to tell the user. Goldens that exist are left alone: only `update` changes them."""
    file = file or config.root / "pyproject.toml"
    folder = read_folder(config.goldens)
    packages = choose_packages(config, folder)
    has_goldens = all(map(folder.has_package, config.published(packages)))
    unimportable = {}
    if not has_goldens:
        unimportable = _unimportable_modules(config, packages, progress)
    optional = config.optional or tuple(unimportable)
    config = dataclasses.replace(config, packages=tuple(packages), optional=optional)
    # Worked out before any golden is written, so that a file that can't be edited changes nothing.
    edited = _edited_file(file, config, unimportable)

    to_commit = []
    if has_goldens:
        lines = [
            f"{folder.label}/ already has goldens; `apicompat check` compares them with the code."
        ]
    else:
        lines = list(update(config, progress).summary)
        to_commit.append(f"{folder.label}/")
    if edited is not None:
        replace_files({file: edited})
        lines.append(f"Added the settings to [tool.apicompat] in {shown(file)}.")
        to_commit.append(shown(file))
    lines += _caveats(config, unimportable)
    if to_commit:
        lines.append(f"Commit {' and '.join(to_commit)}.")
    return "\n".join(map(visible, lines)) + "\n" + integration_snippets()


def _unimportable_modules(
    config: Config, packages: Sequence[str], progress: Progress
) -> dict[str, str]:
    """Each with the reason why."""
    strict = dataclasses.replace(config, optional=())
    return take_snapshot(strict, packages, progress, skip_any=True).skipped


def _edited_file(file: Path, config: Config, unimportable: Mapping[str, str]) -> bytes | None:
    data = b""
    if file.exists():
        data = read_bytes(file)
    comments = {path: visible(why)[:_LONGEST_COMMENT] for path, why in unimportable.items()}
    return with_settings(data, settings_to_save(config), comments, shown(file))


def _caveats(config: Config, unimportable: Mapping[str, str]) -> list[str]:
    lines = []
    if unimportable:
        lines.append(
            "These can't be imported here, so they are `optional`, and unguarded until they can:"
        )
    for path, reason in unimportable.items():
        lines.append(f"  {path}: {reason}")
    if config.python and not lookup(config.pyproject, "tool", "apicompat", "python"):
        lines.append("--python is not saved, since it differs by machine: pass it to each command.")
    return lines
