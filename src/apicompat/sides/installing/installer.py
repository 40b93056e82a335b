"""What pip and uv are both asked to do."""

from __future__ import annotations

import abc
import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from apicompat.progress import Progress
from apicompat.sides.indexes.redaction import redacted, without_login
from apicompat.sides.indexes.settings import Index, IndexSettings
from apicompat.sides.installing.base_python import BasePython
from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.process import Runner


@dataclass(frozen=True)
class Order:
    """One run of an installer."""

    requirements: Sequence[str]
    options: Sequence[str] = ()  # which both installers must understand
    only_from: Index | None = None
    exclude_newer: str | None = None
    versions: Mapping[str, str] = field(default_factory=dict)  # of whichever are needed
    variables: Mapping[str, str] = field(default_factory=dict)


class Installer(abc.ABC):
    name: str

    def __init__(self, settings: IndexSettings, python: BasePython, progress: Progress) -> None:
        self.settings = settings
        self.python = python
        pinned = [index.url for index in settings.pinned.values()]
        self._runner = Runner(progress, [*settings.urls(), *pinned])

    @abc.abstractmethod
    def create(self, folder: Path) -> VirtualEnvironment:
        """A new environment."""

    @abc.abstractmethod
    def install(self, order: Order, environment: VirtualEnvironment) -> None:
        """If the requirements can't be met, it raises `InstallError` and changes nothing."""

    @abc.abstractmethod
    def _other_inputs(self) -> object:
        """The settings, beyond those of the indexes, that bear on what is installed."""

    def install_if_preferred(
        self, requirement: str, order: Order, environment: VirtualEnvironment
    ) -> bool:
        """Install it alone, if it is on an index that the installer would not know to ask first."""
        return False

    @property
    def needs_steering(self) -> bool:
        """Whether it might take a name from the wrong index, if left to itself."""
        return bool(self.settings.pinned)

    def key(self) -> str:
        """For a kept folder. A login is no part of it, since a token may change every day."""
        return without_login(repr((self.name, self.settings, self._other_inputs())))

    def sources_of(self, name: str) -> str:
        """Where it would look, for a message."""
        index = self.settings.pinned_index(name)
        urls = [index.url] if index else self.settings.urls()
        return ", ".join(dict.fromkeys(map(redacted, urls))) or "no index"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def constraints_file(order: Order, scratch: Path) -> str:
    """Its URL, since both installers split a path at its spaces."""
    file = scratch / "constraints.txt"
    lines = [f"{name}=={version}\n" for name, version in order.versions.items()]
    file.write_text("".join(lines), encoding="utf-8")
    return file.as_uri()


def activity_of(order: Order) -> str:
    first, *others = order.requirements
    if os.path.isabs(first):
        first = os.path.basename(first)
    if others:
        return f"installing {first} and {len(others)} more"
    return f"installing {first}"
