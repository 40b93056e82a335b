"""What `init` says of `public`: how large the API is under each choice, and what goes unguarded."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence

from apicompat.docs.listing.reading import read_listing
from apicompat.model.api import Api
from apicompat.model.paths import matcher, name_of, parent_of
from apicompat.outcome import counted
from apicompat.project.config import PUBLIC_CHOICES, Config
from apicompat.resolve.view import View
from apicompat.sides.live.snapshot import take_snapshot
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress

_USUAL_DOCS = ("docs", "doc")


def with_usual_listing(config: Config, packages: Sequence[str]) -> Config:
    """Unless it has one: the docs' usual folder, if that lists anything."""
    if config.listing:
        return config
    for folder in _USUAL_DOCS:
        with contextlib.suppress(ApicompatError):
            read_listing([config.root / folder], packages)
            return dataclasses.replace(config, listing=(config.root / folder,))
    return config


def describe_choices(config: Config, packages: Sequence[str], progress: Progress) -> list[str]:
    """Nothing, if the choice makes no difference."""
    apis = {}
    for choice in PUBLIC_CHOICES:
        if choice != "listing" or config.listing:
            chosen = dataclasses.replace(config, public=choice)
            apis[choice] = take_snapshot(chosen, packages, progress, {}, skip_any=True).api
    documented = _documented(config, packages, apis["listing"]) if config.listing else []
    lines = {choice: _line(api, documented) for choice, api in apis.items()}
    if len(set(lines.values())) == 1:
        return []
    return [
        f'The API starts where `public` says, which is "{config.public}". The choices:',
        *(f"  {choice}: {line}" for choice, line in lines.items()),
    ]


def _documented(config: Config, packages: Sequence[str], listed: Api) -> list[str]:
    """The classes, functions and values that the docs list, and that exist."""
    view, is_excluded = View(listed), matcher(config.exclude)
    paths = {path for entry in read_listing(config.listing, packages) for path in entry.candidates}
    in_modules = [path for path in paths if parent_of(path) in listed.modules]
    return sorted(path for path in in_modules if view.resolve(path) and not is_excluded(path))


def _line(api: Api, documented: Sequence[str]) -> str:
    members = sum(len(each.members) for each in api.namespaces())
    classes = f"{len(api.classes):,} class{'es' * (len(api.classes) != 1)}"
    size = f"{counted(len(api.modules), 'module')}, {classes}, {counted(members, 'name')}"
    view = View(api)
    # The docs often name a thing where it is defined, and not where it is exported.
    elsewhere = {name_of(path) for path in api.classes}
    elsewhere.update(name for module in api.modules.values() for name in module.members)
    unguarded = [
        path for path in documented if not view.resolve(path) and name_of(path) not in elsewhere
    ]
    if unguarded:
        return f"{size}; documented but unguarded: {some_of(unguarded)}"
    return size
