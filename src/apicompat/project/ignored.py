"""The files that git ignores: those that a build has made, and those that may hold secrets."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from apicompat.git.repository import ignored_in_project, repository_top
from apicompat.model.paths import matcher
from apicompat.project.checkout import Checkout
from apicompat.project.layout import EXTENSIONS, module_at
from apicompat.project.metadata_files import back_end_of
from apicompat.project.packages import search_paths, source_paths
from apicompat.project.tables import lookup, strings, tool_tables
from apicompat.source.unbuilt import has_generated_name
from apicompat.system.files import is_environment, read_bytes, read_toml_if_any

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
_BUILD_TABLES = (
    "flit hatch.build hatch.version maturin pdm.build pdm.version poetry.build poetry.include "
    "scikit-build setuptools setuptools_scm"
).split()
_SHIPPING_KEYS = ("artifacts", "force-include")  # they say that even an ignored file is shipped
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
    settings = _build_settings(checkout)
    generated = set()
    for file in files:
        module = module_at(file, starts)
        if (module and is_included(module)) or _is_generated(file, settings, checkout):
            generated.add(file)
    markers = {folder / "__init__.py" for file in generated for folder in file.parents}
    return generated | markers.intersection(files)


def _is_installed_or_built(path: Path) -> bool:
    if path.name in _OUTPUT_FOLDERS or path.suffix in (".egg-info", ".dist-info"):
        return True
    return is_environment(path)


def _files_at(path: Path) -> list[Path]:
    files = [path] if path.is_file() else []
    for folder, folders, names in os.walk(path):
        folders[:] = set(folders) - {"__pycache__", "node_modules"}
        files += [Path(folder, name) for name in names]
    return files


def _is_generated(file: Path, settings: Sequence[tuple[str, str]], checkout: Checkout) -> bool:
    if file.suffix in EXTENSIONS or has_generated_name(file.name.partition(".")[0]):
        return True
    path = PurePosixPath(Path(os.path.relpath(file, checkout.real_root)).as_posix())
    if any(_covers(key, text, path) for key, text in settings):
        return True
    if file.suffix not in (".py", ".pyi"):
        return False
    source = read_bytes(file)
    if _SETS_A_SECRET.search(source):  # the signs that are left may be found in settings too
        return False
    if _SAYS_GENERATED.match(source) and _DEFINES.search(source):
        return True
    scripts = [
        *_BUILD_SCRIPTS,
        *(text for _, text in settings if re.fullmatch(r"[\w./-]+\.py", text)),
    ]
    for folder in strings(lookup(checkout.pyproject, "build-system", "backend-path")):
        scripts.append(f"{folder}/{back_end_of(checkout.pyproject)}.py")
    mention = rb"""^[^#\n]*["'/]%s["']""" % re.escape(os.fsencode(file.name))
    files = filter(Path.is_file, (checkout.root / name for name in scripts))
    return any(re.search(mention, script.read_bytes(), re.MULTILINE) for script in files)


def _covers(key: str, text: str, file: PurePosixPath) -> bool:
    """A folder or a catch-all, as in `packages`, says nothing of an ignored file below it."""
    pattern = text.strip("/")
    if key in _SHIPPING_KEYS:
        return any(fnmatchcase(f"/{each}", f"*/{pattern}") for each in (file, *file.parents))
    is_a_catch_all = PurePosixPath(pattern).stem in ("", "*", "**")
    return "." in pattern and not is_a_catch_all and fnmatchcase(f"/{file}", f"*/{pattern}")


def _build_settings(checkout: Checkout) -> list[tuple[str, str]]:
    tables = tool_tables(checkout.pyproject, _BUILD_TABLES)
    tables.append(lookup(read_toml_if_any(checkout.root / "hatch.toml"), "build"))
    return list(_strings_in(tables, ""))


def _strings_in(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """At any depth, each with its key; less those that say what to leave out."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list) or (key in _SHIPPING_KEYS and isinstance(value, Mapping)):
        for each in value:
            yield from _strings_in(each, key)
    elif isinstance(value, Mapping):
        for inner, each in value.items():
            if "exclude" not in inner:
                yield from _strings_in(each, inner)
