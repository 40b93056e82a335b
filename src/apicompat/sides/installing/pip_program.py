"""Which pip fills an environment. One that is there already saves seconds on installing another."""

from __future__ import annotations

import contextlib
import importlib.metadata
import sys

from apicompat.sides.installing.base_python import BasePython, ask_python
from apicompat.sides.installing.environment import VirtualEnvironment

FILLS_ANOTHER_ENVIRONMENT = (22, 3)  # the first pip with --python
KNOWS_UPLOAD_TIMES = (26, 0)  # the first with --uploaded-prior-to


def find_pip(
    python: BasePython, environment: VirtualEnvironment | None, oldest: tuple[int, int]
) -> list[str] | None:
    """The command of the environment's own pip, or else the project's, or else apicompat's."""
    own = environment and environment.distribution("pip")
    if environment and own and _is_at_least(own.version, oldest):
        return [environment.python, "-I", "-m", "pip"]
    target = ["--python", environment.python] if environment else []
    if _is_at_least(python.installed.get("pip"), oldest):
        return [python.path, "-I", "-m", "pip", *target]
    if _is_at_least(ask_python(sys.executable).installed.get("pip"), oldest):
        if _own_pip_runs_on(python):
            return [sys.executable, "-I", "-m", "pip", *target]
    return None


def _is_at_least(version: str | None, oldest: tuple[int, int]) -> bool:
    with contextlib.suppress(ValueError):
        return tuple(map(int, (version or "0").split(".")[:2])) >= oldest
    return False


def _own_pip_runs_on(python: BasePython) -> bool:
    """With --python, it is run by the environment's interpreter."""
    from packaging.specifiers import SpecifierSet

    supported = importlib.metadata.metadata("pip").json.get("requires_python", "")
    return SpecifierSet(str(supported)).contains(python.version.rstrip("+"), prereleases=True)
