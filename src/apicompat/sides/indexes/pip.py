"""pip's settings, from its files and variables. They are read here since there may be no pip."""

from __future__ import annotations

import configparser
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.sides.indexes.settings import (
    PYPI,
    Index,
    IndexSettings,
    SettingsLevel,
    is_true,
    located,
)

_FILE_NAME = "pip.ini" if sys.platform == "win32" else "pip.conf"
_OTHER_SPELLINGS = {"pypi-url": "index-url", "default-timeout": "timeout"}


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

    defaults = [Index(url) for url in urls("index-url") if url.rstrip("/") != PYPI]
    keys = options.keys() & {"index-url", "extra-index-url", "no-index"}
    return IndexSettings(
        tool="pip",
        scope=max((options[key].scope for key in keys), default=SettingsLevel.SYSTEM),
        default=next(iter(defaults), None),
        no_index="no-index" in options and is_true(options["no-index"].value),
        extra=tuple(map(Index, urls("extra-index-url"))),
        links=tuple(urls("find-links")),
    )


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
