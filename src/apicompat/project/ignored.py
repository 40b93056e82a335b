"""The files that git ignores: those that a build has made, and those that may hold secrets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from apicompat.model.paths import matcher
from apicompat.probe.source.unbuilt import has_generated_name
from apicompat.project import git, layout
from apicompat.project.config import Config
from apicompat.project.packages import search_paths, source_paths
from apicompat.project.pyproject import back_end_of, lookup, strings

_OUTPUT_FOLDERS = (
    "build",
    "_build",
    "_skbuild",
    "dist",
    "target",
    ".eggs",
    ".nox",
    ".pixi",
    ".tox",
)
_BUILD_SCRIPTS = "build.py CMakeLists.txt hatch_build.py meson.build pdm_build.py setup.py".split()
_BUILD_TOOLS = "flit hatch maturin pdm poetry scikit-build setuptools setuptools_scm".split()
_SAYS_GENERATED = re.compile(rb"\A(.*\n){0,9}.*(generated|do not edit)", re.IGNORECASE)
_DEFINES = re.compile(rb"^(def|class) ", re.MULTILINE)


class Ignored(NamedTuple):
    generated: Sequence[Path]  # files in the packages, which are API like any other
    private: Sequence[Path]  # files and folders, anywhere in the repository


def find_ignored(config: Config, packages: Sequence[str]) -> Ignored:
    """In the working tree, of which the project may be a staged copy."""
    top = git.repository_top(config.real_root)
    if not (top / ".git").exists():
        return Ignored([], [])
    trees = [config.in_working_tree(path) for path in source_paths(config, packages)]
    starts = [config.in_working_tree(path) for path in search_paths(config)]
    in_packages: list[Path] = []
    private = []
    for path in sorted(git.ignored(top)):
        if path.name == "__pycache__" or path.suffix == ".pyc":
            continue
        if any(each.is_relative_to(path) for each in (config.real_root, *starts, *trees)):
            continue  # the package as a whole is a build's
        if any(map(path.is_relative_to, trees)):
            in_packages += _files_at(path)
        elif not _is_installed_or_built(path):
            private.append(path)
    generated = _generated_among(in_packages, starts, config)
    return Ignored(sorted(generated), [*private, *sorted(set(in_packages) - generated)])


def _generated_among(files: Sequence[Path], starts: Sequence[Path], config: Config) -> set[Path]:
    """With what `include` names, and the `__init__.py` of each folder that holds any of them."""
    is_included = matcher(config.include)
    generated = set()
    for file in files:
        module = module_at(file, starts)
        if (module and is_included(module)) or _is_generated(file, config):
            generated.add(file)
    markers = {folder / "__init__.py" for file in generated for folder in file.parents}
    return generated | markers.intersection(files)


def module_at(file: Path, search_paths: Sequence[Path]) -> str:
    """Empty if the file is none."""
    for folder in search_paths:
        if file.is_relative_to(folder) and file.suffix in (".py", ".so", ".pyd"):
            parts = (*file.parent.relative_to(folder).parts, file.name.partition(".")[0])
            return ".".join(parts).removesuffix(".__init__")
    return ""


def _is_installed_or_built(path: Path) -> bool:
    if path.name in _OUTPUT_FOLDERS or path.suffix in (".egg-info", ".dist-info"):
        return True
    return layout.is_environment(path)


def _files_at(path: Path) -> list[Path]:
    files = path.rglob("*") if path.is_dir() else [path]
    return [file for file in files if file.suffix != ".pyc" and file.is_file()]


def _is_generated(file: Path, config: Config) -> bool:
    if file.suffix in (".so", ".pyd") or has_generated_name(file.name.partition(".")[0]):
        return True
    if _is_named_by_the_build(file, config):
        return True
    if file.suffix not in (".py", ".pyi"):
        return False
    source = file.read_bytes()  # settings are sometimes generated too, but define no code
    return bool(_SAYS_GENERATED.match(source) and _DEFINES.search(source))


def _is_named_by_the_build(file: Path, config: Config) -> bool:
    path = Path(os.path.relpath(file, config.real_root)).as_posix()
    tools = config.pyproject.get("tool", {})
    texts = list(_strings_in([tools.get(name) for name in _BUILD_TOOLS]))
    for pattern in (text.strip("/") for text in texts):
        is_a_catch_all = PurePosixPath(pattern).stem in ("", "*", "**")
        if "." in pattern and not is_a_catch_all and fnmatchcase(f"/{path}", f"*/{pattern}"):
            return True
    scripts = [
        *_BUILD_SCRIPTS,
        *(text for text in texts if text.endswith(".py") and "*" not in text),
    ]
    for folder in strings(lookup(config.pyproject, "build-system", "backend-path")):
        scripts.append(f"{folder}/{back_end_of(config.pyproject)}.py")
    mention = re.compile(rb"""["'/ ]%s["' )]""" % re.escape(os.fsencode(file.name)))
    files = filter(Path.is_file, (config.root / name for name in scripts))
    return any(mention.search(script.read_bytes()) for script in files)


def _strings_in(values: Iterable[Any]) -> Iterator[str]:
    """At any depth, less those that say what to leave out."""
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            yield from _strings_in(value)
        elif isinstance(value, Mapping):
            kept = {key: each for key, each in value.items() if "exclude" not in key}
            yield from _strings_in([*kept, *kept.values()])
