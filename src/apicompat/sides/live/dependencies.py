"""Refusing an interpreter that lacks what the project requires.

With the wrong one, most of a package may fail to import, and would look optional.
"""

from __future__ import annotations

import json
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from apicompat.probe.request import ENTRY
from apicompat.project.config import Config
from apicompat.project.install_records import install_records
from apicompat.project.interpreter import is_own_python
from apicompat.project.packages import search_paths
from apicompat.project.pyproject import declared_name
from apicompat.project.requirements import Dependency
from apicompat.system.errors import ApicompatError


def require_dependencies(dependencies: Sequence[Dependency], python: str, config: Config) -> None:
    if missing := missing_dependencies(dependencies, python, config):
        raise ApicompatError(_message(missing, python, config))


def missing_dependencies(
    dependencies: Sequence[Dependency], python: str, config: Config
) -> list[Dependency]:
    recorded = install_records(python)
    required = [each for each in dependencies if "extra" not in each.marker]
    unsure = [each for each in required if each.name not in recorded]
    if not unsure:
        return []
    request = [[each.name for each in unsure], list(map(str, search_paths(config)))]
    answer = _survey(python, json.dumps(request), config.timeout)
    absent = [each for each in unsure if each.name in answer.get("missing", ())]
    return [each for each in absent if _applies(each.marker, answer["markers"])]


def _survey(python: str, request: str, timeout: float) -> dict[str, Any]:
    """Nothing, if the interpreter doesn't work: the probe's main job will say why."""
    try:
        result = subprocess.run(
            [python, ENTRY, "survey", request],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
        return dict(json.loads(result.stdout.splitlines()[-1]))
    except (OSError, IndexError, TypeError, ValueError, subprocess.TimeoutExpired):
        return {}


def _applies(marker: str, values: Mapping[str, str]) -> bool:
    if not marker:
        return True
    from packaging.markers import Marker

    try:
        return Marker(marker).evaluate(dict(values))
    except ValueError:
        return False  # no installer would take it either


def _message(missing: Sequence[Dependency], python: str, config: Config) -> str:
    project = declared_name(config.pyproject) or "the project"
    names = ", ".join(dict.fromkeys(each.name for each in missing))
    problem = f"{python} lacks {names}, which {project} requires"
    if missing[0].is_as_installed:
        return f"{problem}, going by its last install there; install it again"
    if is_own_python(python, config):
        return (
            f"{problem}; that is apicompat's own interpreter, since no other was found: activate "
            "the project's environment, or name it with --python"
        )
    return f"{problem}; install the project's dependencies there, or name another with --python"
