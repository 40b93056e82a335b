"""setup.cfg, as sections of keys."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

Sections = Mapping[str, Mapping[str, str]]


def read_setup_cfg(folder: Path) -> Sections:
    file = folder / "setup.cfg"
    if not file.is_file():
        return {}
    return parse_setup_cfg(file.read_text(encoding="utf-8-sig", errors="replace"))


@functools.cache  # finding a project's packages asks many times
def parse_setup_cfg(text: str) -> Sections:
    """Nothing, if setuptools couldn't read it either."""
    import configparser  # most projects have no such file

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    return {name: dict(parser[name]) for name in parser.sections()}
