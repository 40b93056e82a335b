"""uv's settings, from its files and variables. They are read to be merged with others'."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from packaging.markers import Marker

from apicompat.install.indexes import (
    Index,
    IndexSettings,
    SettingsLevel,
    is_true,
    located,
    tables_in,
    with_login_from_variables,
)
from apicompat.project.metadata_files import declared_name, read_pyproject
from apicompat.project.tables import as_list, lookup, table_at
from apicompat.project.workspace import has_member, uv_workspace_at
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_toml

_NAMED_URL = re.compile(r"(?:(?P<name>[\w.-]+)=)?(?P<url>.+)")
# The other settings, such as constraints, are about the user's own environments.
_WAYS_TO_AN_INDEX = (
    "allow-insecure-host cache-dir http-proxy https-proxy index-strategy keyring-provider "
    "link-mode native-tls no-cache no-proxy offline system-certs"
).split()
_KEYS_OF_AN_INDEX = ("authenticate", "cache-control", "ignore-error-codes")


class Layer(NamedTuple):
    table: Mapping[str, Any]
    folder: Path  # that its relative paths start from
    scope: SettingsLevel


def read_layers(project: Path) -> list[Layer]:
    """What `uv pip install` would go by in this project. Each overrides those after it."""
    layers = [Layer(_variables(), Path.cwd(), SettingsLevel.VARIABLE)]
    for layer in _files(project):
        for table in (*tables_in(layer.table.get("pip")), layer.table):
            layers.append(layer._replace(table=table))
    return layers


def other_settings(layers: Sequence[Layer]) -> dict[str, Any]:
    """Those that don't name an index, as a uv.toml that could lie anywhere."""
    table: dict[str, Any] = {}
    for layer in reversed(layers):
        keys = _WAYS_TO_AN_INDEX
        if layer.scope is not SettingsLevel.PROJECT:  # the user's own caution holds everywhere
            keys = [*keys, "exclude-newer", "no-build"]
        table |= {key: layer.table[key] for key in keys if layer.table.get(key) is not None}
        if "cache-dir" in layer.table:
            table["cache-dir"] = os.path.join(layer.folder, str(layer.table["cache-dir"]))
    return table


def index_settings(layers: Sequence[Layer], project: Path) -> IndexSettings:
    defaults, extra, links, scopes = [], [], [], []
    for layer in layers:
        for entry in _entries(layer.table):
            index = _index(entry, layer.folder)
            if entry.get("explicit") or (entry.get("default") and index.is_pypi):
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
        no_index=any(layer.table.get("no-index") for layer in layers),
        extra=tuple(extra),
        links=tuple(links),
        pinned=_pinned(layers, project),
    )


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
    keys = tuple((key, entry[key]) for key in _KEYS_OF_AN_INDEX if key in entry)
    return Index(url, entry.get("format") == "flat", uv_keys=keys)


def _pinned(layers: Sequence[Layer], project: Path) -> dict[str, Index]:
    """`uv pip install NAME` ignores [tool.uv.sources], though `uv sync` goes by it."""
    own = [_pyproject_layer(folder) for folder in (project, _workspace_root(project))]
    pinned: dict[str, Index] = {}
    for layer in own:
        for table in tables_in(layer.table.get("sources")):
            for name, sources in table.items():
                if index_name := _index_name(tables_in(sources)):
                    pinned.setdefault(name, _named_index(index_name, [layers[0], *own, *layers]))
    if name := declared_name(read_pyproject(project)):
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


def _pyproject_layer(folder: Path) -> Layer:
    return Layer(table_at(read_pyproject(folder), "tool", "uv"), folder, SettingsLevel.PROJECT)


def _workspace_root(project: Path) -> Path:
    """To uv, only the nearest workspace counts. A project that is not in that is its own root."""
    for folder in (project, *project.parents):
        pyproject = read_pyproject(folder)
        if lookup(pyproject, "tool", "uv", "workspace") is not None:
            return folder if has_member(uv_workspace_at(folder, pyproject), project) else project
    return project
