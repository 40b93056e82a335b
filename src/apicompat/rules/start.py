"""Two APIs that were recorded with different values of `public`."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, WARNING, Finding, Rule, Subject
from apicompat.model.paths import parent_of
from apicompat.resolve.view import View
from apicompat.rules import presence
from apicompat.rules.bases import BASE_REMOVED

START_CHANGED = Rule(
    "start-changed",
    WARNING,
    "The two sides were recorded with different values of `public`, so only breaks in what both "
    "hold are reported.",
    "Change `public` in a commit that changes no code.",
)


def start_of(api: Api) -> str:
    return next((each.public for each in api.modules.values() if each.public), "modules")


def across_starts(old: Api, new: Api, findings: list[Finding]) -> Iterator[Finding]:
    """In place of the findings, most of which only tell that one side records more."""
    before, after = start_of(old), start_of(new)
    follow_from_it = {presence.MODULE_REMOVED.id, BASE_REMOVED.id}
    if "listing" in (before, after):
        follow_from_it |= {presence.NAME_REMOVED.id, presence.NAME_LEFT_ALL.id}
    view = View(new)
    for finding in findings:
        is_held = not parent_of(finding.path) or view.resolve(parent_of(finding.path))
        if finding.severity is BREAKING and finding.rule not in follow_from_it and is_held:
            yield finding
    message = f'`public` was "{before}" and is now "{after}"'
    modules = [*new.modules.values(), *old.modules.values()]
    package = next(each.path for each in modules if each.public)
    yield START_CHANGED.finding(package, message, Subject("public", old=before, new=after))
