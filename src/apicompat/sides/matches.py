"""What `check` remembers of its last run, so that an unchanged project is not worked out again."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from apicompat.golden.folder import Folder
from apicompat.project.config import Config
from apicompat.sides.live.cache import digest, open_cache
from apicompat.sides.live.snapshot import Snapshot


def is_known_match(folder: Folder, packages: Sequence[str], snapshot: Snapshot) -> bool:
    """Whether these very goldens were found to agree with this very API."""
    config = snapshot.config
    return _is_known(config, packages, lambda: _match_state(folder, packages, snapshot))


def keep_match(folder: Folder, packages: Sequence[str], snapshot: Snapshot) -> None:
    _keep(snapshot.config, packages, lambda: _match_state(folder, packages, snapshot))


def is_known_newest_format(folder: Folder, config: Config) -> bool:
    """Whether this very folder was found to be in the configured dialect's newest format."""
    return _is_known(config, "format", lambda: _format_state(folder, config))


def keep_newest_format(folder: Folder, config: Config) -> None:
    _keep(config, "format", lambda: _format_state(folder, config))


def _match_state(folder: Folder, packages: Sequence[str], snapshot: Snapshot) -> str:
    files = folder.of_packages(packages)
    settings = (
        snapshot.digest(),
        snapshot.config.dialect,
        snapshot.config.exclude,
        snapshot.config.no_skip,
        folder.manifest,
        list(files),
    )
    return digest([repr(settings).encode(), *files.values()])


def _format_state(folder: Folder, config: Config) -> str:
    parts = [repr((config.dialect, folder.manifest)).encode()]
    if folder.manifest is None:  # then only the goldens themselves can tell
        parts += [repr(list(folder.files)).encode(), *folder.files.values()]
    return digest(parts)


# A state is worked out only if there is a cache, since it hashes every golden.
def _is_known(config: Config, topic: object, state: Callable[[], str]) -> bool:
    cache = open_cache(config.cache)
    return cache is not None and cache.read(_key(config, topic)) == [state().encode()]


def _keep(config: Config, topic: object, state: Callable[[], str]) -> None:
    cache = open_cache(config.cache)
    if cache is not None and cache.start() is not None:
        cache.write(_key(config, topic), [state().encode()])


def _key(config: Config, topic: object) -> str:
    return "match-" + digest([repr((config.goldens, topic)).encode()])[:32]
