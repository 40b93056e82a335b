"""uv's settings, from its files and variables. They are read here since there may be no uv."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from packaging.markers import Marker

from apicompat.errors import ApicompatError
from apicompat.files import read_toml, read_toml_if_any
from apicompat.project.pyproject import as_list, declared_name, lookup
from apicompat.sides.indexes.settings import (
    PYPI,
    Index,
    IndexSettings,
    SettingsLevel,
    is_true,
    located,
    tables_in,
    with_login_from_variables,
)

_NAMED_URL = re.compile(r"(?:(?P<name>[\w.-]+)=)?(?P<url>.+)")
# The rest of a project's settings, such as its constraints, are about its own environment.
_WAYS_TO_AN_INDEX = (
    "allow-insecure-host extra-index-url find-links http-proxy https-proxy index index-strategy "
    "index-url keyring-provider native-tls no-index no-proxy offline system-certs trusted-host"
).split()


class Layer(NamedTuple):
    table: Mapping[str, Any]
    folder: Path  # that its relative paths start from
    scope: SettingsLevel


def read_layers(project: Path) -> list[Layer]:
    """What `uv pip install` would go by in this project. Each overrides those after it."""
    layers = [Layer(_variables(), Path.cwd(), SettingsLevel.VARIABLE)]
    for layer in _files(project):
        for table in (*tables_in(layer.table.get("pip")), layer.table):
            if layer.scope is SettingsLevel.PROJECT:
                table = {key: table[key] for key in _WAYS_TO_AN_INDEX if key in table}
            layers.append(layer._replace(table=table))
    return layers


def project_table(layers: Sequence[Layer]) -> dict[str, Any]:
    """The project's settings, as a uv.toml that could lie anywhere."""
    table: dict[str, Any] = {}
    for layer in reversed(layers):
        if layer.scope is SettingsLevel.PROJECT:
            for key, value in layer.table.items():
                if key in ("index", "index-url", "extra-index-url", "find-links"):
                    value = _with_full_paths(value, layer.folder)
                if isinstance(value, list):
                    value = [*value, *as_list(table.get(key))]
                table[key] = value
    return table


def _with_full_paths(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_with_full_paths(each, folder) for each in value]
    if isinstance(value, Mapping):
        return {**value, "url": located(str(value.get("url")), folder)}
    return located(str(value), folder)


def index_settings(layers: Sequence[Layer], project: Path) -> IndexSettings:
    defaults, extra, links, scopes = [], [], [], []
    for layer in layers:
        for entry in _entries(layer.table):
            index = _index(entry, layer.folder)
            if entry.get("explicit") or (entry.get("default") and index.url.rstrip("/") == PYPI):
                continue
            scopes.append(layer.scope)
            if entry.get("default"):
                defaults.append(index)
            else:
                extra.append(index)
        for link in as_list(layer.table.get("find-links")):
            scopes.append(layer.scope)
            links.append(located(str(link), layer.folder))
    return IndexSettings(
        tool="uv",
        scope=max(scopes, default=SettingsLevel.SYSTEM),
        default=next(iter(defaults), None),
        no_index=bool(value_of("no-index", layers)),
        extra=tuple(extra),
        links=tuple(links),
        is_ordered=value_of("index-strategy", layers) in (None, "first-index"),
        pinned=_pinned(layers, project),
    )


def value_of(key: str, layers: Sequence[Layer]) -> Any:
    for layer in layers:
        if layer.table.get(key) is not None:
            return layer.table[key]
    return None


def _entries(table: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Its indexes, with the older keys restated as entries of `index`."""
    yield from tables_in(table.get("index"))
    for url in as_list(table.get("extra-index-url")):
        yield {"url": url}
    if table.get("index-url"):
        yield {"url": table["index-url"], "default": True}


def _index(entry: Mapping[str, Any], folder: Path) -> Index:
    if not isinstance(entry.get("url"), str):
        raise ApicompatError(f"an index in uv's settings in {folder} has no `url`")
    url = with_login_from_variables(located(entry["url"], folder), "UV_INDEX_", entry.get("name"))
    return Index(url, is_flat=entry.get("format") == "flat")


def _pinned(layers: Sequence[Layer], project: Path) -> dict[str, Index]:
    """`uv pip install NAME` ignores [tool.uv.sources], though `uv sync` goes by it."""
    own = [_pyproject_layer(folder) for folder in (project, _workspace_root(project))]
    pinned: dict[str, Index] = {}
    for layer in own:
        for table in tables_in(layer.table.get("sources")):
            for name, sources in table.items():
                if index_name := _index_name(tables_in(sources)):
                    pinned.setdefault(name, _named_index(index_name, [layers[0], *own, *layers]))
    if name := declared_name(_pyproject(project)):
        if home := _published_to(layers):
            pinned.setdefault(name, home)
    return pinned


def _published_to(layers: Sequence[Layer]) -> Index | None:
    """The project's one index that `uv publish` uploads to, other than PyPI's own."""
    indexes = []
    for layer in layers:
        for entry in _entries(layer.table):
            url = str(entry.get("publish-url", ""))
            if layer.scope is SettingsLevel.PROJECT and url and ".pypi.org/" not in url:
                indexes.append(_index(entry, layer.folder))
    return indexes[0] if len(indexes) == 1 else None


def _index_name(sources: Sequence[Mapping[str, Any]]) -> str | None:
    for source in sources:
        try:
            applies = "marker" not in source or Marker(str(source["marker"])).evaluate()
        except (ValueError, KeyError):
            applies = True
        if applies and "index" in source:
            return str(source["index"])
    return None


def _named_index(name: str, layers: Sequence[Layer]) -> Index:
    for layer in layers:
        for entry in _entries(layer.table):
            if entry.get("name") == name:
                return _index(entry, layer.folder)
    raise ApicompatError(f"[tool.uv.sources] names the index {name!r}, which is not declared")


def _variables() -> dict[str, Any]:
    """As the table that would say the same."""
    indexes = []
    for variable, is_default in (("UV_INDEX", False), ("UV_DEFAULT_INDEX", True)):
        for word in os.environ.get(variable, "").split():
            if named := _NAMED_URL.fullmatch(word):
                indexes.append({**named.groupdict(), "default": is_default})
    return {
        "index": indexes,
        "index-url": os.environ.get("UV_INDEX_URL"),
        "extra-index-url": os.environ.get("UV_EXTRA_INDEX_URL", "").split(),
        "find-links": list(filter(None, os.environ.get("UV_FIND_LINKS", "").split(","))),
        "index-strategy": os.environ.get("UV_INDEX_STRATEGY") or None,
    }


def _files(project: Path) -> Iterator[Layer]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        yield Layer(read_toml(Path(named)), Path(named).absolute().parent, SettingsLevel.VARIABLE)
        return
    if is_true(os.environ.get("UV_NO_CONFIG")):
        return
    root = _workspace_root(project)
    for folder in (root, *root.parents):
        layer = _pyproject_layer(folder)
        if os.path.isfile(folder / "uv.toml"):
            layer = layer._replace(table=read_toml(folder / "uv.toml"))
        if layer.table:
            yield layer
            break
    for scope, folders in _shared_folders().items():
        files = filter(os.path.isfile, (Path(folder, "uv", "uv.toml") for folder in folders))
        if file := next(files, None):
            yield Layer(read_toml(file), file.parent, scope)


def _shared_folders() -> dict[SettingsLevel, list[str]]:
    if sys.platform == "win32":
        system = os.environ.get("SYSTEMDRIVE", "C:") + "/ProgramData"
        return {SettingsLevel.USER: [os.environ.get("APPDATA", "")], SettingsLevel.SYSTEM: [system]}
    user = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    shared = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    return {SettingsLevel.USER: [user], SettingsLevel.SYSTEM: [*shared, "/etc"]}


def _pyproject(folder: Path) -> dict[str, Any]:
    return read_toml_if_any(folder / "pyproject.toml")


def _pyproject_layer(folder: Path) -> Layer:
    table = lookup(_pyproject(folder), "tool", "uv")
    return Layer(table if isinstance(table, Mapping) else {}, folder, SettingsLevel.PROJECT)


def _workspace_root(project: Path) -> Path:
    """The project's own folder, if it is a member of none."""
    for folder in (project, *project.parents):
        workspace = _pyproject_layer(folder).table.get("workspace")
        if workspace is None:
            continue
        is_listed = _matches(project, folder, lookup(workspace, "members"))
        if is_listed and not _matches(project, folder, lookup(workspace, "exclude")):
            return folder
        break
    return project


def _matches(project: Path, root: Path, globs: Any) -> bool:
    for pattern in as_list(globs):
        for found in glob.glob(str(pattern), root_dir=root, recursive=True):
            if (root / found).resolve() == project.resolve():
                return True
    return False
