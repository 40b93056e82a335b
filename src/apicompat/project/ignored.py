"""The files that git ignores: those that a build has made, and those that may hold secrets."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from apicompat.git.repository import ignored_in_project, repository_top
from apicompat.model.paths import matcher
from apicompat.project.build_settings import BuildMentions
from apicompat.project.checkout import Checkout
from apicompat.project.layout import EXTENSIONS, module_at, walk
from apicompat.project.packages import search_paths, source_paths
from apicompat.source.unbuilt import has_generated_name
from apicompat.system.files import is_environment, read_bytes

_OUTPUT_FOLDERS = "build _build _skbuild dist target .eggs .nox .pixi .tox".split()
_SAYS_GENERATED = re.compile(
    rb"\A(.*\n){0,9}.*((@|auto-?|automatically )generated|generated (by|code|from)|do not edit)",
    re.IGNORECASE,
)
_DEFINES = re.compile(rb"^(def|class) ", re.MULTILINE)
_SETS_A_SECRET = re.compile(
    rb"""(token|secret|passw(or)?d|_key|credentials?|dsn)\b[^=\n(]*= *b?["']\S{6}""", re.IGNORECASE
)


class Ignored(NamedTuple):
    generated: Sequence[Path]  # files in the packages, which are API like any other
    private: Sequence[Path]  # files and folders, anywhere in the repository


def find_ignored(checkout: Checkout, packages: Sequence[str]) -> Ignored:
    """In the working tree, of which the project may be a staged copy."""
    return _find_ignored(checkout, tuple(packages))


@functools.lru_cache(maxsize=16)
def _find_ignored(checkout: Checkout, packages: tuple[str, ...]) -> Ignored:
    paths = ignored_in_project(repository_top(checkout.real_root))
    if any(map(checkout.real_root.is_relative_to, paths)):
        return Ignored([], [])  # the repository around it is another's
    paths = {each for each in paths if each.name != "__pycache__" and each.suffix != ".pyc"}
    if not paths:
        return Ignored([], [])
    trees = [checkout.in_working_tree(path) for path in source_paths(checkout, packages)]
    starts = [checkout.in_working_tree(path) for path in search_paths(checkout)]
    generated: list[Path] = []
    private = []
    for path in sorted(paths):
        if any(each.is_relative_to(path) for each in (*starts, *trees)):
            continue  # the package as a whole is a build's
        if any(map(path.is_relative_to, trees)):
            files = _files_at(path)
            made = _generated_among(files, starts, checkout)
            generated += sorted(made)
            private += sorted(set(files) - made) if made else [path]
        elif not _is_installed_or_built(path):
            private.append(path)
    return Ignored(generated, private)


def _generated_among(
    files: Sequence[Path], starts: Sequence[Path], checkout: Checkout
) -> set[Path]:
    """With what `include` names, and the `__init__.py` of each folder that holds any of them."""
    is_included = matcher(checkout.settings.include)
    mentions = BuildMentions(checkout.root, checkout.pyproject)
    generated = set()
    for file in files:
        module = module_at(file, starts)
        if (module and is_included(module)) or _is_generated(file, mentions, checkout.real_root):
            generated.add(file)
    markers = {folder / "__init__.py" for file in generated for folder in file.parents}
    return generated | markers.intersection(files)


def _is_installed_or_built(path: Path) -> bool:
    if path.name in _OUTPUT_FOLDERS or path.suffix in (".egg-info", ".dist-info"):
        return True
    return is_environment(path)


def _files_at(path: Path) -> list[Path]:
    files = [path] if path.is_file() else []
    for folder, names in walk(path, lambda each: each.name not in ("__pycache__", "node_modules")):
        files += [folder / name for name in names]
    return files


def _is_generated(file: Path, mentions: BuildMentions, root: Path) -> bool:
    if file.suffix in EXTENSIONS or has_generated_name(file.name.partition(".")[0]):
        return True
    if mentions.in_a_setting(PurePosixPath(Path(os.path.relpath(file, root)).as_posix())):
        return True
    if file.suffix not in (".py", ".pyi"):
        return False
    source = read_bytes(file)
    if _SETS_A_SECRET.search(source):  # the signs that are left may be found in settings too
        return False
    if _SAYS_GENERATED.match(source) and _DEFINES.search(source):
        return True
    return mentions.in_a_script(file.name)
