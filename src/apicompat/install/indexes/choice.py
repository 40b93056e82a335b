"""Whose settings hold, when several tools have some."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.install.indexes.settings import Index, IndexSettings, SettingsLevel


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
    for other in others:
        chosen = _filled_in(chosen, other)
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
    if not chosen.replaces_pypi or chosen.scope is not SettingsLevel.PROJECT:
        # Or a name that is only on the user's own index would be taken from a public one.
        chosen = dataclasses.replace(chosen, extra=(*chosen.extra, *other.extra))
    if not chosen.replaces_pypi:
        chosen = dataclasses.replace(chosen, default=other.default)
        takes_links = takes_links or other.no_index
    if takes_links:
        return dataclasses.replace(chosen, links=(*chosen.links, *other.links))
    return chosen
