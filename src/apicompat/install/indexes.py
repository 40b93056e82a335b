"""Package indexes, in one shape for every tool's settings; whose hold; and how one is shown."""

from __future__ import annotations

import dataclasses
import enum
import fnmatch
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from apicompat.project.metadata_files import normalized
from apicompat.project.tables import as_list

PYPI = "https://pypi.org/simple"
_URL = re.compile(
    r"(?P<scheme>\bhttps?://|\bssh://)(?:(?P<login>\S*)@)?(?P<host>[^\s/?#`'\"),]*)"
    r"(?P<rest>[^\s`'\")]*?)(?=,?(?:[\s`'\")]|$))",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4  # hiding every `x` would leave nothing to read


class SettingsLevel(enum.IntEnum):
    """Where a setting was made. The later ones say more about the project at hand."""

    SYSTEM = enum.auto()
    USER = enum.auto()
    ENVIRONMENT = enum.auto()  # the project's virtual one
    VARIABLE = enum.auto()
    PROJECT = enum.auto()


@dataclass(frozen=True)
class Index:
    url: str
    is_flat: bool = False  # a folder or a page of files, as for --find-links
    is_trusted: bool = False  # its certificate is not checked
    uv_keys: tuple[tuple[str, Any], ...] = ()  # what else uv's settings say of it

    @property
    def is_pypi(self) -> bool:
        return self.url.rstrip("/") in (PYPI, "https://pypi.python.org/simple")


@dataclass(frozen=True)
class IndexSettings:
    tool: str
    scope: SettingsLevel = SettingsLevel.SYSTEM
    default: Index | None = None  # in place of PyPI
    no_index: bool = False
    extra: tuple[Index, ...] = ()
    links: tuple[str, ...] = ()
    pinned: Mapping[str, Index] = field(default_factory=dict)  # by name, or by a glob of names

    @property
    def replaces_pypi(self) -> bool:
        return self.no_index or self.default is not None

    @property
    def has_index(self) -> bool:
        return self.replaces_pypi or bool(self.extra)

    @property
    def is_configured(self) -> bool:
        return self.has_index or bool(self.links)

    def pinned_index(self, name: str) -> Index | None:
        for pattern, index in self.pinned.items():
            if fnmatch.fnmatchcase(normalized(name), normalized(pattern)):
                return index
        return None

    def in_order(self) -> list[Index]:
        """A name that is not pinned comes from the first of these that has it. PyPI is last."""
        indexes = [Index(url, is_flat=True) for url in self.links]
        if not self.no_index:
            indexes += [*self.extra, self.default or Index(PYPI)]
        by_url = {index.url: index for index in indexes}
        return sorted(by_url.values(), key=lambda index: index.is_pypi)


def located(text: str, folder: Path) -> str:
    """A URL as it is, or the URL of a path that starts from this folder."""
    if "://" in text or text.startswith("file:"):
        return text
    return Path(os.path.abspath(folder / os.path.expanduser(text))).as_uri()


def is_a_missing_folder(url: str) -> bool:
    from urllib.request import url2pathname  # slow to import, and every gate imports this module

    return url.startswith("file:") and not os.path.exists(url2pathname(urlsplit(url).path))


def present_links(urls: Iterable[str]) -> tuple[str, ...]:
    """pip passes over a folder in --find-links that doesn't exist."""
    return tuple(url for url in urls if not is_a_missing_folder(url))


def with_login(url: str, username: object, password: object) -> str:
    scheme, _, rest = url.partition("://")
    if not (username or password) or not scheme.startswith("http") or "@" in rest:
        return url
    login = ":".join(quote(str(part or ""), safe="") for part in (username, password))
    return f"{scheme}://{login}@{rest}"


def with_login_from_variables(url: str, prefix: str, index_name: object) -> str:
    """uv and Poetry take an index's login from variables that are named after it."""
    stem = prefix + re.sub(r"[^A-Z0-9]", "_", str(index_name).upper())
    return with_login(url, os.environ.get(f"{stem}_USERNAME"), os.environ.get(f"{stem}_PASSWORD"))


def is_true(value: object) -> bool:
    return str(value).strip().lower() in ("1", "true", "yes", "on", "y", "t")


def tables_in(value: Any) -> list[Mapping[str, Any]]:
    return [each for each in as_list(value) if isinstance(each, Mapping)]


def choose_settings(
    pip: IndexSettings, uv: IndexSettings, declared: Sequence[IndexSettings]
) -> IndexSettings:
    if uv.scope is SettingsLevel.PROJECT:
        ranked = [uv, *declared, pip]
    elif _prefers_uv(pip, uv):
        ranked = [*declared, uv, pip]
    else:
        ranked = [*declared, pip, uv]
    pinned: dict[str, Index] = {}
    for settings in reversed(ranked):
        pinned.update(settings.pinned)
    chosen, *others = [settings for settings in ranked if settings.is_configured] or [uv]
    keeps_pypi = not chosen.replaces_pypi
    for other in others:
        chosen = _filled_in(chosen, other)
    if keeps_pypi and (mirror := chosen.default):
        pinned = {name: mirror if index.is_pypi else index for name, index in pinned.items()}
    return dataclasses.replace(chosen, pinned=pinned)


def _prefers_uv(pip: IndexSettings, uv: IndexSettings) -> bool:
    if not pip.has_index:
        return True
    if not uv.has_index:
        return not pip.replaces_pypi
    return (uv.scope, uv.replaces_pypi) >= (pip.scope, pip.replaces_pypi)


def _filled_in(chosen: IndexSettings, other: IndexSettings) -> IndexSettings:
    """What stands in for PyPI with one tool does so with the other, unless that has its own."""
    takes_links = not other.has_index and chosen.scope is not SettingsLevel.PROJECT
    takes_links = takes_links or (chosen.no_index and not chosen.links)
    if not chosen.has_index:
        chosen = dataclasses.replace(chosen, no_index=other.no_index)
        takes_links = takes_links or other.no_index
    if not chosen.replaces_pypi or chosen.scope is not SettingsLevel.PROJECT:
        # Or a name that is only on the user's own index would be taken from a public one.
        chosen = dataclasses.replace(chosen, extra=(*chosen.extra, *other.extra))
    if not chosen.replaces_pypi:
        chosen = dataclasses.replace(chosen, default=other.default)
        takes_links = takes_links or other.no_index
    if takes_links:
        return dataclasses.replace(chosen, links=(*chosen.links, *other.links))
    return chosen


def redacted(text: str, urls: Iterable[str] = ()) -> str:
    """With each URL cut down to its host, and the passwords of `urls` hidden wherever they are."""
    text = _URL.sub(r"\g<scheme>\g<host>", text)
    for url in urls:
        for secret in _secrets_in(url):
            text = text.replace(secret, "****")
    return text


def _secrets_in(url: str) -> list[str]:
    found = _URL.search(url)
    if found is None:
        return []
    username, _, password = (found["login"] or "").partition(":")
    secret = password or username
    words = [secret, unquote(secret), *re.split(r"[/?#@]", secret)]
    words += re.findall(r"=([^&]+)", found["rest"])
    words.append(found["rest"].rstrip("/").removesuffix("/simple"))
    return [word for word in words if len(word) >= _SHORTEST_SECRET]
