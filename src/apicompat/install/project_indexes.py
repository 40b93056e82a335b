"""The indexes that a project declares for Poetry, PDM or Pipenv, or in requirements.txt."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from apicompat.git.repository import up_to_the_top
from apicompat.install.indexes import (
    PYPI,
    Index,
    IndexSettings,
    SettingsLevel,
    located,
    tables_in,
    with_login,
    with_login_from_variables,
)
from apicompat.project.metadata_files import read_pyproject
from apicompat.project.tables import as_list, lookup
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, read_toml_if_any

_INDEX_LINE = re.compile(
    r"^\s*(-i|--index-url|--extra-index-url|-f|--find-links)[ =]+['\"]?([^\s'\"]+)", re.MULTILINE
)


def declared_settings(project: Path) -> list[IndexSettings]:
    """For each tool, from the project's folder or else the nearest above it in the repository."""
    for folder in up_to_the_top(project):
        pyproject = read_pyproject(folder)
        found = [
            _poetry(lookup(pyproject, "tool", "poetry"), folder),
            _pdm(lookup(pyproject, "tool", "pdm"), folder),
            _pipenv(read_toml_if_any(folder / "Pipfile"), folder),
            _requirements(folder),
        ]
        found = [settings for settings in found if settings.is_configured or settings.pinned]
        if found:
            return found
    return []


def _poetry(table: Any, folder: Path) -> IndexSettings:
    named, primary, supplemental = {}, [], []
    for source in tables_in(lookup(table, "source")):
        name = str(source.get("name")).lower()
        url = _url(source.get("url", PYPI), folder)
        named[name] = Index(with_login_from_variables(url, "POETRY_HTTP_BASIC_", name))
        if source.get("priority") in ("supplemental", "secondary") or source.get("secondary"):
            supplemental.append(named[name])
        elif source.get("priority") != "explicit":
            primary.append(named[name])
    groups = [table]
    for by_name in tables_in(lookup(table, "group")):
        groups += by_name.values()
    dependencies = [lookup(group, "dependencies") for group in groups]
    pinned = _pinned(dependencies, "source", named)
    if primary:  # and only then does Poetry leave PyPI out, and ask the others after those
        return _settings("Poetry", [*primary, *supplemental], [], pinned)
    return _settings("Poetry", [], supplemental, pinned)


def _pdm(table: Any, folder: Path) -> IndexSettings:
    sources = {str(each.get("name")): dict(each) for each in tables_in(lookup(table, "source"))}
    # `pdm config --local` writes pdm.toml, whose [pypi] has the default index and named ones.
    for local in tables_in(read_toml_if_any(folder / "pdm.toml").get("pypi")):
        for name, source in {"pypi": local, **local}.items():
            if isinstance(source, Mapping):
                sources[name] = {**source, **sources.get(name, {})}
    if url := os.environ.get("PDM_PYPI_URL"):
        sources["pypi"] = {"url": url, **sources.get("pypi", {})}
    primary, extra, pinned = [], [], {}
    for name, source in sources.items():
        url = _url(_pdm_url(name, source), folder)
        url = with_login(url, _expanded(source.get("username")), _expanded(source.get("password")))
        index = Index(url, is_flat=source.get("type") == "find_links")
        pinned.update(dict.fromkeys(map(str, as_list(source.get("include_packages"))), index))
        if name == "pypi":
            primary.append(index)
        elif "*" not in as_list(source.get("exclude_packages")) or _has_a_glob(source):
            extra.append(index)
    return _settings("PDM", primary, extra, pinned)


def _has_a_glob(source: Mapping[str, Any]) -> bool:
    """uv can't be told of one, so the source must be asked first for every name."""
    return any("*" in str(each) for each in as_list(source.get("include_packages")))


def _pdm_url(name: str, source: Mapping[str, Any]) -> Any:
    if "url" not in source and name != "pypi":
        raise ApicompatError(
            f"PDM's source {name!r} has no `url` in this project; "
            f"run `pdm config --local pypi.{name}.url URL`"
        )
    return source.get("url", PYPI)


def _pipenv(pipfile: Mapping[str, Any], folder: Path) -> IndexSettings:
    named = {}
    for source in tables_in(pipfile.get("source")):
        named[str(source.get("name")).lower()] = Index(_url(source.get("url", PYPI), folder))
    indexes = list(named.values())
    pinned = _pinned(list(pipfile.values()), "index", named)
    return _settings("Pipenv", indexes[:1], indexes[1:], pinned)


def _requirements(folder: Path) -> IndexSettings:
    file = folder / "requirements.txt"
    text = read_bytes(file).decode(errors="replace") if os.path.isfile(file) else ""
    primary, extra = [], []
    for option, url in _INDEX_LINE.findall(text):
        index = Index(_url(url, folder), is_flat=option in ("-f", "--find-links"))
        if option in ("-i", "--index-url"):
            primary = [index]
        else:
            extra.append(index)
    return _settings("requirements.txt", primary, extra, {})


def _settings(
    tool: str, primary: Sequence[Index], extra: Sequence[Index], pinned: Mapping[str, Index]
) -> IndexSettings:
    """The primary indexes stand in for PyPI, unless it is one of them."""
    own = [index for index in primary if not index.is_pypi]
    default = None
    if own and len(own) == len(primary):
        default = own.pop()
    others = [*own, *(index for index in extra if default or not index.is_pypi)]
    pinned = {name: index for name, index in pinned.items() if default or not index.is_pypi}
    return IndexSettings(tool, SettingsLevel.PROJECT, default, extra=tuple(others), pinned=pinned)


def _pinned(tables: list[Any], key: str, named: Mapping[str, Index]) -> dict[str, Index]:
    pinned = {}
    for name, dependency in _dependencies(tables):
        if index := named.get(str(dependency.get(key)).lower()):
            pinned[name] = index
    return pinned


def _dependencies(tables: list[Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for table in tables_in(tables):
        for name, value in table.items():
            for dependency in tables_in(value):
                yield name, dependency


def _url(value: object, folder: Path) -> str:
    text = str(value).replace("file:///${PROJECT_ROOT}", folder.as_uri())
    return located(_expanded(text), folder)


def _expanded(value: object) -> str:
    return os.path.expandvars(str(value or ""))
