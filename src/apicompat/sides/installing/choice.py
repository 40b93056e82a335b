"""The installer that goes by the user's settings."""

from __future__ import annotations

from pathlib import Path

from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python
from apicompat.sides.indexes import pip, uv
from apicompat.sides.indexes.choice import choose_settings
from apicompat.sides.indexes.declared import declared_settings
from apicompat.sides.installing.base_python import ask_python
from apicompat.sides.installing.installer import Installer
from apicompat.sides.installing.with_pip import PipInstaller
from apicompat.sides.installing.with_uv import UvInstaller, find_uv


def choose_installer(config: Config, progress: Progress) -> Installer:
    python = ask_python(find_python(config))
    project = config.project.absolute()
    options = pip.read_options(Path(python.prefix))
    layers = uv.read_layers(project)
    settings = choose_settings(
        pip.index_settings(options), uv.index_settings(layers, project), declared_settings(project)
    )
    if settings.tool == "uv" and find_uv():
        return UvInstaller(settings, python, progress, project, layers)
    return PipInstaller(settings, python, progress, options)
