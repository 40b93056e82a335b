"""Telling a base's change once, and not again for each class that inherits it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Class
from apicompat.resolve.view import Inherited
from apicompat.rules.pair import Pair, Setting


def is_told_at_a_base(classes: Pair[Class], *names: str) -> bool:
    """Whether a base shows the very same change to these members."""
    changes = [_both_versions(classes, classes.old, classes.new, name) for name in names]
    owners = [side.owner for change in changes for side in change if side]
    for old, new in _shared_bases(classes, [*owners, *classes.old.bases[:1]]):
        if changes == [_both_versions(classes, old, new, name) for name in names]:
            return True
    return False


def _both_versions(
    classes: Pair[Class], old: Class, new: Class, name: str
) -> tuple[Inherited | None, Inherited | None]:
    return classes.versions.old.members(old).get(name), classes.versions.new.members(new).get(name)


def _shared_bases(classes: Pair[Class], paths: list[str]) -> Iterator[tuple[Class, Class]]:
    """Those of the paths that name a base in both versions."""
    versions = classes.versions
    for path in paths:
        successor = versions.successors.get(path)
        if successor and path in classes.old.bases and successor.path in classes.new.bases:
            yield versions.old.api.classes[path], successor


def setting_inside(classes: Pair[Class], path: str) -> Setting:
    """The setting of a member of these classes."""
    return dataclasses.replace(
        classes.setting,
        path=path,
        types=classes.setting.types.in_classes(classes.old, classes.new),
        old_class=classes.old,
        new_class=classes.new,
    )
