"""The environments that Poetry, PDM, Hatch, Pipenv and pixi keep for a project."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from apicompat.project.pyproject import back_end_of, lookup

_PATIENCE = 60  # seconds
# With one of these set, a manager answers with that environment, which under a hook is the hook's.
_ACTIVATION = ("VIRTUAL_ENV", "CONDA_PREFIX")


def chosen_by_pdm(folder: Path) -> Path | None:
    """The interpreter that `pdm use` or `pdm install` settled on."""
    file = folder / ".pdm-python"
    if not file.is_file():
        return None
    return folder / file.read_text(encoding="utf-8", errors="replace").strip()


def managed_environments(folder: Path, pyproject: Mapping[str, Any]) -> Iterator[Path]:
    """They need not exist. A manager is asked only if the project shows signs of using it."""
    pixi = folder / ".pixi/envs"
    yield pixi / "default"
    if len(others := list(pixi.glob("*"))) == 1:
        yield others[0]
    if (folder / "poetry.lock").exists() or lookup(pyproject, "tool", "poetry") is not None:
        yield from _answer(folder, "poetry", "env", "info", "--path")
    if (folder / "Pipfile").exists():
        yield from _answer(folder, "pipenv", "--venv")
    has_hatch_settings = (folder / "hatch.toml").exists() or lookup(pyproject, "tool", "hatch")
    if has_hatch_settings or back_end_of(pyproject) == "hatchling":
        yield from _answer(folder, "hatch", "env", "find")


@functools.cache
def _answer(folder: Path, program: str, *arguments: str) -> list[Path]:
    """Each has many settings that move its environments, so only it can tell where they are."""
    import shutil
    import subprocess

    command = shutil.which(program)
    if command is None:
        return []
    variables = {name: value for name, value in os.environ.items() if name not in _ACTIVATION}
    try:
        result = subprocess.run(
            [command, *arguments],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    lines = map(str.strip, os.fsdecode(result.stdout).splitlines())
    return [Path(line) for line in lines if os.path.isabs(line)]
