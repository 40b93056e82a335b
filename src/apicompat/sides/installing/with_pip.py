"""Installing with pip, which is told the settings of whichever tool the user has."""

from __future__ import annotations

import dataclasses
import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.sides.indexes.pip import Option
from apicompat.sides.indexes.settings import PYPI, Index, IndexSettings
from apicompat.sides.installing.base_python import BasePython
from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.installer import (
    Installer,
    Order,
    activity_of,
    constraints_file,
    scratch_folder,
)
from apicompat.sides.installing.pip_program import (
    FILLS_ANOTHER_ENVIRONMENT,
    KNOWS_UPLOAD_TIMES,
    find_pip,
)
from apicompat.sides.installing.process import InstallError, is_unreachable

# These are about the user's own environment, and would keep a release out of this one.
_DROPPED_OPTIONS = frozenset(
    "dry-run editable no-dependencies no-deps prefix python quiet require-hashes requirement root "
    "target upgrade user".split()
)
_RESOLUTION_OPTIONS = ("constraint", "no-binary", "only-binary", "pre", "uploaded-prior-to")


class PipInstaller(Installer):
    name = "pip"

    def __init__(
        self,
        settings: IndexSettings,
        python: BasePython,
        progress: Progress,
        options: Mapping[str, Option],
    ) -> None:
        super().__init__(settings, python, progress)
        self._options = {key: option.value for key, option in options.items()}

    def create(self, folder: Path) -> VirtualEnvironment:
        has_pip = find_pip(self.python, None, FILLS_ANOTHER_ENVIRONMENT) is not None
        command = [self.python.path, "-I", "-m", "venv", str(folder)]
        environment = VirtualEnvironment(folder, self.python.version)
        if not has_pip:
            self._runner.make_environment(command, self.python.path)
            return environment
        self._runner.make_environment([*command, "--without-pip"], self.python.path)
        for seed in self.python.seeds:
            with zipfile.ZipFile(seed) as wheel:
                wheel.extractall(environment.site)
        return environment

    def install(self, order: Order, environment: VirtualEnvironment) -> None:
        settings = self.settings
        if order.only_from:
            settings = IndexSettings(settings.tool, default=order.only_from)
        dated = tuple(index for index in settings.extra if not index.url.startswith("file:"))
        if order.exclude_newer and dated != settings.extra:
            # pip takes whatever a local index has, however new, so those come last.
            try:
                return self._install(order, dataclasses.replace(settings, extra=dated), environment)
            except InstallError:
                pass
        return self._install(order, settings, environment)

    @property
    def needs_steering(self) -> bool:
        return super().needs_steering or bool(self._preferred())

    def install_if_preferred(
        self, requirement: str, order: Order, environment: VirtualEnvironment
    ) -> bool:
        options = [*order.options, "-vv"]  # only then does pip tell a missing name from a refusal
        for index in self._preferred():
            alone = dataclasses.replace(
                order, requirements=[requirement], options=options, only_from=index
            )
            try:
                self.install(alone, environment)
            except InstallError as error:
                if not _may_look_further(error.output, self.settings.is_ordered):
                    raise
            else:
                return True
        return False

    def _preferred(self) -> Sequence[Index]:
        """To pip all indexes are equal, which is right only if the settings are its own."""
        if self.settings.tool == "pip" or self.settings.no_index:
            return ()
        return self.settings.extra

    def _install(
        self, order: Order, settings: IndexSettings, environment: VirtualEnvironment
    ) -> None:
        command = [*self._pip(order, environment), "install", "--no-input", "--no-user"]
        command += ["--no-compile", "--disable-pip-version-check", *order.options]
        if order.exclude_newer:
            command += ["--uploaded-prior-to", order.exclude_newer]
        variables = {**self._variables(settings), **order.variables}
        with scratch_folder() as scratch:
            if order.versions:
                command += ["--constraint", constraints_file(order, scratch)]
            self._runner.run([*command, *order.requirements], activity_of(order), variables)

    def _pip(self, order: Order, environment: VirtualEnvironment) -> list[str]:
        own = [environment.python, "-I", "-m", "pip"]
        if not order.exclude_newer:
            return find_pip(self.python, environment, FILLS_ANOTHER_ENVIRONMENT) or own
        if command := find_pip(self.python, environment, KNOWS_UPLOAD_TIMES):
            return command
        try:
            self.install(Order([f"pip>={KNOWS_UPLOAD_TIMES[0]}"]), environment)
        except InstallError:
            raise ApicompatError(
                f"--exclude-newer needs pip {KNOWS_UPLOAD_TIMES[0]} or later, and the index has "
                f"none; install one for {self.python.path}"
            ) from None
        return own

    def _variables(self, settings: IndexSettings) -> dict[str, str]:
        """They override pip's files, reach its builds, and keep a login off the command line."""
        variables = {key: value for key, value in os.environ.items() if not key.startswith("PIP_")}
        for key, value in {**self._options, **_index_options(settings)}.items():
            if key not in _DROPPED_OPTIONS:
                variables["PIP_" + key.upper().replace("-", "_")] = value
        if _DROPPED_OPTIONS & self._options.keys():  # no variable can unset what a file has set
            variables["PIP_CONFIG_FILE"] = os.devnull
        elif named := os.environ.get("PIP_CONFIG_FILE"):
            variables["PIP_CONFIG_FILE"] = named
        return variables

    def _other_inputs(self) -> object:
        return [self._options.get(key) for key in _RESOLUTION_OPTIONS]


def _index_options(settings: IndexSettings) -> dict[str, str]:
    indexes = [] if settings.no_index else [settings.default or Index(PYPI), *settings.extra]
    simple = [index.url for index in indexes if not index.is_flat]
    flat = [index.url for index in indexes if index.is_flat]
    return {  # pip ignores an empty variable, but takes a blank one for an empty list
        "no-index": str(not simple),
        "index-url": simple[0] if simple else "",
        "extra-index-url": " ".join(simple[1:]) or " ",
        "find-links": " ".join([*flat, *settings.links]) or " ",
    }


def _may_look_further(output: Sequence[str], is_ordered: bool) -> bool:
    """Not if the index is down or wants a login: the next may have a stranger's package."""
    if any(map(is_unreachable, output)):
        return False
    if not any("No matching distribution found" in line for line in output):
        return False
    has_the_name = not any("(from versions: none)" in line for line in output)
    has_the_name |= any("Ignored the following" in line for line in output)
    has_the_name |= any("none of the wheel's tags" in line for line in output)
    return not (is_ordered and has_the_name)
