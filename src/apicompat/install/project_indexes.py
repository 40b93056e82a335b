"""The indexes that a project declares for Poetry, PDM or Pipenv, or in requirements.txt."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from click import get_app_dir

from apicompat.git.repository import up_to_the_top
from apicompat.install.indexes import (
    PYPI,
    Index,
    IndexSettings,
    SettingsLevel,
    is_a_missing_folder,
    is_true,
    located,
    present_links,
    tables_in,
    with_login,
    with_login_from_variables,
)
from apicompat.project.metadata_files import read_pyproject
from apicompat.project.tables import as_list, lookup, table_at
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, read_toml_if_any, shown, text_of

_POETRY_PRIORITIES = ("default", "primary", "secondary", "supplemental")
_PDM_VARIABLES = ("url", "username", "password", "verify_ssl")
_REPEATED_OPTIONS = (
    ["--extra-index-url"],
    ["--find-links", "-f"],
    ["--trusted-host"],
    ["--requirement", "-r", "--constraint", "-c"],
)
_COMMENT = re.compile(r"(^|[ \t])#.*", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{[A-Z0-9_]+\}")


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
    named = {}
    by_priority = defaultdict(list)
    for source in tables_in(lookup(table, "source")):
        name = str(source.get("name")).lower()
        url = _index_url(source.get("url", PYPI), folder)
        url = with_login_from_variables(url, "POETRY_HTTP_BASIC_", name)
        named[name] = Index(url, is_flat=url.endswith((".htm", ".html")))
        older = next(filter(source.get, ("default", "secondary")), "primary")
        by_priority[str(source.get("priority", older)).lower()].append(named[name])
    indexes = [index for priority in _POETRY_PRIORITIES for index in by_priority[priority]]
    if not (by_priority["default"] or by_priority["primary"] or "pypi" in named):
        indexes.append(Index(PYPI))
    groups = [table, *table_at(table, "group").values()]
    dependencies = [lookup(group, "dependencies") for group in groups]
    pinned = _pinned([*dependencies, lookup(table, "dev-dependencies")], "source", named)
    return _settings("Poetry", indexes, pinned)


def _pdm(table: Any, folder: Path) -> IndexSettings:
    indexes, pinned = [], {}
    sources = _pdm_sources(table, folder)
    if not lookup(table, "resolution", "respect-source-order"):
        sources["pypi"] = sources.pop("pypi")
    for name, source in sources.items():
        if "url" not in source:
            raise ApicompatError(
                f"PDM's source {name!r} has no `url`; run `pdm config pypi.{name}.url URL`"
            )
        url = _index_url(source["url"], folder)
        url = with_login(url, _expanded(source.get("username")), _expanded(source.get("password")))
        index = Index(url, source.get("type") == "find_links", _is_trusted(source))
        included = list(map(str, as_list(source.get("include_packages"))))
        pinned.update(dict.fromkeys(included, index))
        # uv can't be told of a glob, so such a source must be asked for every name.
        has_a_glob = any("*" in each for each in included)
        if has_a_glob or name == "pypi" or "*" not in as_list(source.get("exclude_packages")):
            indexes.append(index)
    return _settings("PDM", indexes, pinned)


def _pdm_sources(table: Any, folder: Path) -> dict[str, dict[str, Any]]:
    """By name. `pdm config` writes files whose [pypi] has the default index and named ones."""
    sources = {str(each.get("name")): dict(each) for each in tables_in(lookup(table, "source"))}
    files = [folder / "pdm.toml"]
    if (folder / "pdm.lock").exists() or sources:
        home = Path(get_app_dir("pdm", roaming=False), "pdm" if sys.platform == "win32" else "")
        files.append(Path(os.environ.get("PDM_CONFIG_FILE") or home / "config.toml"))
    variables = {key: os.environ.get(f"PDM_PYPI_{key.upper()}") for key in _PDM_VARIABLES}
    layers = [{key: value for key, value in variables.items() if value}]
    layers += [table_at(read_toml_if_any(file), "pypi") for file in files]
    for layer in layers:
        for name, source in {"pypi": layer, **layer}.items():
            if isinstance(source, Mapping):
                sources[name] = {**source, **sources.get(name, {})}
    sources["pypi"].setdefault("url", PYPI)
    return sources


def _is_trusted(source: Mapping[str, Any]) -> bool:
    return not is_true(source.get("verify_ssl", True))


def _pipenv(pipfile: Mapping[str, Any], folder: Path) -> IndexSettings:
    named = {}
    for source in tables_in(pipfile.get("source")):
        url = _index_url(source.get("url", PYPI), folder)
        named[str(source.get("name")).lower()] = Index(url, is_trusted=_is_trusted(source))
    pinned = _pinned(list(pipfile.values()), "index", named)
    return _settings("Pipenv", list(named.values()), pinned)


def _requirements(folder: Path) -> IndexSettings:
    file = folder / "requirements.txt"
    main, extra, links, hosts, no_index = PYPI, [], [], [], False
    for options, home in _option_lines(file, set()) if file.is_file() else ():
        main = options.index_url or main
        extra += options.extra_index_url
        hosts += options.trusted_host
        no_index = no_index or options.no_index
        for link in options.find_links:
            links.append(located(link, home if os.path.exists(home / link) else folder))
    indexes = []
    for text in () if no_index else (*extra, main):
        url = urlsplit(_index_url(text, folder))
        is_trusted = url.hostname in hosts or url.netloc.rpartition("@")[2] in hosts
        indexes.append(Index(url.geturl(), is_trusted=is_trusted))
    return replace(_settings(file.name, indexes, {}), no_index=no_index, links=present_links(links))


def _option_lines(file: Path, seen: set[Path]) -> Iterator[tuple[argparse.Namespace, Path]]:
    """Of a requirements file and of those that it includes, each with its file's folder."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--index-url", "-i", "--pypi-url")
    parser.add_argument("--no-index", action="store_true")
    for names in _REPEATED_OPTIONS:
        parser.add_argument(*names, action="append", default=[])
    seen.add(file.resolve())
    text = "\n".join(text_of(read_bytes(file)).splitlines())
    for written in _COMMENT.sub("", text).replace("\\\n", "").splitlines():
        line = _VARIABLE.sub(lambda variable: _expanded(variable[0]), written).strip()
        if not line.startswith("-"):
            continue
        try:
            options, _ = parser.parse_known_args(shlex.split(line))
        except (argparse.ArgumentError, ValueError):  # the line may hold a password
            raise ApicompatError(f"{shown(file)} has an option that pip can't read") from None
        yield options, file.parent
        for name in options.requirement:
            if "://" not in name and (file.parent / name).resolve() not in seen:
                yield from _option_lines(file.parent / name, seen)


def _settings(tool: str, indexes: Sequence[Index], pinned: Mapping[str, Index]) -> IndexSettings:
    """Unless PyPI is among these, the last stands in for it."""
    own = [index for index in indexes if not index.is_pypi]
    default = own.pop() if own and len(own) == len(indexes) else None
    if not (own or default):  # then every name comes from PyPI anyway
        pinned = {name: index for name, index in pinned.items() if not index.is_pypi}
    return IndexSettings(tool, SettingsLevel.PROJECT, default, extra=tuple(own), pinned=pinned)


def _pinned(tables: list[Any], key: str, named: Mapping[str, Index]) -> dict[str, Index]:
    pinned = {}
    for table in tables_in(tables):
        for name, value in table.items():
            for dependency in tables_in(value):
                if index := named.get(str(dependency.get(key)).lower()):
                    pinned[name] = index
    return pinned


def _index_url(value: object, folder: Path) -> str:
    text = _expanded(str(value).replace("file:///${PROJECT_ROOT}", folder.as_uri()))
    url = located(text, folder)
    if is_a_missing_folder(url):  # uv would take it for an empty index, and go on to a public one
        shown_part = str(value).rpartition("@")[2]
        raise ApicompatError(
            f"the project's index {shown_part} is neither a URL nor a folder; is a variable unset?"
        )
    return url


def _expanded(value: object) -> str:
    return os.path.expandvars(str(value or ""))
