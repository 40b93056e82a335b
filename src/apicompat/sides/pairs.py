"""OLD and NEW, loaded and ready to compare."""

from __future__ import annotations

import dataclasses

from apicompat.golden.store import ParsedGoldens
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.sides.descriptions import SideDescription
from apicompat.sides.left_out import leave_out
from apicompat.sides.loading import Side, load_side


def load_pair(
    old: SideDescription, new: SideDescription, config: Config, progress: Progress
) -> tuple[Side, Side]:
    """Both sides, less what is excluded and what either could not import."""
    parsed: ParsedGoldens = {}
    before = load_side(old, config.packages, config, progress, parsed)
    after = load_side(new, config.packages, config, progress, parsed)
    comparable = leave_out(before.api, after.api, config.exclude)
    return before, dataclasses.replace(after, build_api=lambda: comparable)
