"""The members, and the facts about them, that format 1 missed."""

from __future__ import annotations

from apicompat.model.api import Api


def without_additions(newer: Api, older: Api) -> Api:
    return newer
