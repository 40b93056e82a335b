"""pip's settings, from its files and variables. uv reads neither."""

from __future__ import annotations

import configparser
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.install.indexes import (
    Index,
    IndexSettings,
    SettingsLevel,
    is_true,
    located,
    present_links,
)
from apicompat.system.errors import ApicompatError

_FILE_NAME = "pip.ini" if sys.platform == "win32" else "pip.conf"
_OTHER_SPELLINGS = {"pypi-url": "index-url", "default-timeout": "timeout"}
_VARIABLES = {
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "retries": "UV_HTTP_RETRIES",
    "timeout": "UV_HTTP_TIMEOUT",
}


class Option(NamedTuple):
    value: str
    scope: SettingsLevel


def read_options(prefix: Path) -> dict[str, Option]:
    """What `pip install` would go by in the environment at `prefix`."""
    sections: dict[str, dict[str, Option]] = {"global": {}, "install": {}, "variables": {}}
    for scope, file in _files(prefix):
        parser = _parse(file)
        for section in {"global", "install"}.intersection(parser.sections()):
            for key, value in parser.items(section):
                sections[section][_option_name(key)] = Option(value, scope)
    for name, value in os.environ.items():
        if name.startswith("PIP_") and name != "PIP_CONFIG_FILE":
            key = _option_name(name.removeprefix("PIP_"))
            sections["variables"][key] = Option(value, SettingsLevel.VARIABLE)
    options = {}
    for found in sections.values():
        options.update({key: option for key, option in found.items() if option.value})
    return options


def index_settings(options: Mapping[str, Option]) -> IndexSettings:
    def urls(key: str) -> list[str]:
        words = options[key].value.split() if key in options else []
        return [located(word, Path.cwd()) for word in words]

    defaults = [index for index in map(Index, urls("index-url")) if not index.is_pypi]
    keys = options.keys() & {"index-url", "extra-index-url", "no-index"}
    return IndexSettings(
        tool="pip",
        scope=max((options[key].scope for key in keys), default=SettingsLevel.SYSTEM),
        default=next(iter(defaults), None),
        no_index="no-index" in options and is_true(options["no-index"].value),
        extra=tuple(map(Index, urls("extra-index-url"))),
        links=present_links(urls("find-links")),
    )


def as_uv_settings(options: Mapping[str, Option]) -> dict[str, Any]:
    """How pip reaches an index, and what it may build, as uv.toml would say it."""
    values = {key: option.value for key, option in options.items()}
    table: dict[str, Any] = {}
    if "trusted-host" in values:
        table["allow-insecure-host"] = values["trusted-host"].split()
    if "proxy" in values:
        table["http-proxy"] = table["https-proxy"] = values["proxy"]
    if values.get("keyring-provider") in ("import", "subprocess"):
        table["keyring-provider"] = "subprocess"
    if "only-binary" in values:
        table["pip"] = {"only-binary": values["only-binary"].replace(",", " ").split()}
    return table


def as_uv_variables(options: Mapping[str, Option]) -> dict[str, str]:
    """The rest of that, which uv takes only from variables."""
    values = {name: options[key].value for key, name in _VARIABLES.items() if key in options}
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):
        values.setdefault("SSL_CERT_FILE", bundle)
    if "UV_HTTP_TIMEOUT" in values:  # in whole seconds
        values["UV_HTTP_TIMEOUT"] = values["UV_HTTP_TIMEOUT"].partition(".")[0]
    return {name: os.path.expanduser(value) for name, value in values.items()}


def _option_name(key: str) -> str:
    name = key.lower().replace("_", "-").removeprefix("--")
    return _OTHER_SPELLINGS.get(name, name)


def _parse(file: Path) -> configparser.RawConfigParser:
    parser = configparser.RawConfigParser()
    try:
        parser.read(file, encoding="locale")
    except (configparser.Error, UnicodeDecodeError):  # their text quotes a line, with any password
        raise ApicompatError(f"{file} is not a valid configuration file for pip") from None
    return parser


def _files(prefix: Path) -> Iterator[tuple[SettingsLevel, Path]]:
    """Each overrides those before it."""
    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return
    for folder in _system_folders():
        yield SettingsLevel.SYSTEM, folder / _FILE_NAME
    if not (named and os.path.exists(named)):
        for folder in _user_folders():
            yield SettingsLevel.USER, folder / _FILE_NAME
    yield SettingsLevel.ENVIRONMENT, prefix / _FILE_NAME
    if named:
        yield SettingsLevel.VARIABLE, Path(named)


def _system_folders() -> list[Path]:
    if sys.platform == "win32":
        return [Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "pip")]
    if sys.platform == "darwin":
        shared = ["/opt/homebrew/share", "/Library/Application Support"]
        return [Path(folder, "pip") for folder in shared]
    shared = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    return [*(Path(folder, "pip") for folder in shared), Path("/etc")]


def _user_folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        return [home / "pip", Path(os.environ.get("APPDATA", home), "pip")]
    if sys.platform == "darwin":
        native = home / "Library/Application Support/pip"
        return [home / ".pip", native if native.is_dir() else home / ".config/pip"]
    return [home / ".pip", Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "pip")]
