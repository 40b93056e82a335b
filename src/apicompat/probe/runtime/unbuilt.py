"""Telling that an import failed because the project has not been built."""

from __future__ import annotations

import os

from ...model.paths import within
from ...source.unbuilt import has_generated_name, sign_of_build
from .failures import causes, missing_name, places_of
from .objects import top_level

_COMPILERS_FILES = ("Cargo.toml", "CMakeLists.txt", "meson.build")


def needs_a_build(error: BaseException, package: str, project_folder: str) -> bool:
    top = top_level(package)
    for cause in causes(error):
        module = _missing_module(cause)
        if not within(module, top) and not module.startswith("_"):
            continue
        folders = _folders_for(module, cause, top)
        if has_generated_name(module) or sign_of_build(module, folders, project_folder):
            return True
    return False


def has_compiled_code(project_folder: str) -> bool:
    return any(os.path.exists(os.path.join(project_folder, name)) for name in _COMPILERS_FILES)


def _missing_module(error: BaseException) -> str:
    if not isinstance(error, ImportError) or type(error.name) is not str:
        return ""
    if isinstance(error, ModuleNotFoundError):
        return error.name
    name = missing_name(error)
    return f"{error.name}.{name}" if name else ""


def _folders_for(module: str, error: BaseException, top: str) -> list[str]:
    """Where it would lie. A package that failed has left `sys.modules`, but not the traceback."""
    for place in places_of(error):
        if within(place.module, top):
            depth = str(place.names.get("__package__")).count(".")
            steps = [os.pardir] * depth + module.split(".")[1:-1]
            return [os.path.normpath(os.path.join(os.path.dirname(place.file), *steps))]
    return []
