"""OLD and NEW, loaded and ready to compare."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.golden.store import ParsedGoldens
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.sides.descriptions import SideDescription
from apicompat.sides.left_out import leave_out, with_deleted_modules
from apicompat.sides.loading import Side, load_side


def load_pair(
    old: SideDescription, new: SideDescription, config: Config, progress: Progress
) -> tuple[Side, Side]:
    """Both sides, less what is excluded and what either could not import."""

    def choose(packages: Sequence[str]) -> Sequence[str]:
        return config.packages or packages

    parsed: ParsedGoldens = {}
    before = load_side(old, choose, config, progress, parsed)
    after = load_side(new, choose, config, progress, parsed)
    old_api = with_deleted_modules(before.api, after.api)
    new_api = leave_out(old_api, after.api, config.exclude)
    return (
        dataclasses.replace(before, build_api=lambda: old_api),
        dataclasses.replace(after, build_api=lambda: new_api),
    )
