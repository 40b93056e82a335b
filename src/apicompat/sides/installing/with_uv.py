"""Installing with uv, which reads the user's settings itself and is handed the project's."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from packaging.requirements import Requirement

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.sides.indexes import uv
from apicompat.sides.indexes.settings import Index, IndexSettings
from apicompat.sides.installing.base_python import BasePython
from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.installer import (
    Installer,
    Order,
    activity_of,
    constraints_file,
    scratch_folder,
)

_RESOLUTION_SETTING = re.compile("constraint|override|exclude|resolution|prerelease", re.IGNORECASE)
# The user's settings for `uv pip` may say otherwise, of their own environments.
_PLAINLY = ("--no-system", "--no-require-hashes")


def find_uv() -> str | None:
    """`uv run` and `uvx` say where they are in the variable UV."""
    return shutil.which("uv") or shutil.which(os.environ.get("UV") or "uv")


class UvInstaller(Installer):
    name = "uv"

    def __init__(
        self,
        settings: IndexSettings,
        python: BasePython,
        progress: Progress,
        project: Path,
        layers: Sequence[uv.Layer],
    ) -> None:
        super().__init__(settings, python, progress)
        self._program = str(find_uv())
        self._project = project
        self._layers = layers

    def create(self, folder: Path) -> VirtualEnvironment:
        command = [self._program, "venv", "--no-project", "--no-config", "--python"]
        self._runner.make_environment([*command, self.python.path, str(folder)], self.python.path)
        return VirtualEnvironment(folder, self.python.version)

    def install(self, order: Order, environment: VirtualEnvironment) -> None:
        for key in ("target", "prefix"):
            if uv.value_of(key, self._layers):
                raise ApicompatError(
                    f"uv's setting `{key}` would put a release among your own files; "
                    "set UV_CONFIG_FILE to a file without it"
                )
        command = [self._program, "pip", "install", *_PLAINLY]
        command += ["--python", environment.python, *order.options]
        if order.exclude_newer:
            command += ["--exclude-newer", order.exclude_newer]
        variables = {**os.environ, **self._borrowed_settings(), **order.variables}
        with scratch_folder() as scratch:
            (scratch / "uv.toml").write_text(tomlkit.dumps(uv.project_table(self._layers)), "utf-8")
            command += ["--project", str(scratch)]
            if order.versions:
                command += ["--constraint", constraints_file(order, scratch)]
            if order.only_from:
                variables.pop("UV_NO_SOURCES", None)
                command += ["-r", _pinning_project(order.requirements, order.only_from, scratch)]
            else:
                command += order.requirements
            self._runner.run(command, activity_of(order), variables)

    def _borrowed_settings(self) -> dict[str, str]:
        """The variables that tell uv what was taken from another tool's settings."""
        own = uv.index_settings(self._layers, self._project)
        variables = {}
        if self.settings.default and not own.default:
            variables["UV_DEFAULT_INDEX"] = self.settings.default.url
        links = [link for link in self.settings.links if not _is_a_missing_folder(link)]
        if not set(links) <= set(own.links):
            variables["UV_FIND_LINKS"] = ",".join(links)
        return variables

    def _other_inputs(self) -> object:
        variables = [item for item in sorted(os.environ.items()) if item[0].startswith("UV_")]
        keys = [item for layer in self._layers for item in layer.table.items()]
        return [item for item in (*variables, *keys) if _RESOLUTION_SETTING.search(item[0])]


def _is_a_missing_folder(url: str) -> bool:
    """pip passes over one, and uv would stop."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    return url.startswith("file:") and not os.path.exists(url2pathname(urlsplit(url).path))


def _pinning_project(requirements: Sequence[str], index: Index, scratch: Path) -> str:
    """Only a project's file can tie a name to one index."""
    entry = {"name": "apicompat-pinned", "url": index.url, "explicit": True}
    if index.is_flat:
        entry["format"] = "flat"
    sources = {Requirement(each).name: {"index": entry["name"]} for each in requirements}
    pyproject = {
        "project": {"name": "apicompat-side", "version": "0", "dependencies": list(requirements)},
        "tool": {"uv": {"index": [entry], "sources": sources}},
    }
    file = scratch / "pinned" / "pyproject.toml"
    file.parent.mkdir()
    file.write_text(tomlkit.dumps(pyproject), encoding="utf-8")
    return str(file)
