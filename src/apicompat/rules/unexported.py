"""A class that users meet only through other API harms them in fewer ways than an exported one."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Api, Class
from apicompat.model.findings import Finding, Subject
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.rules import presence
from apicompat.rules.backstop import DETAIL_CHANGED
from apicompat.rules.class_members import IMPLEMENTERS_OUTDATED
from apicompat.rules.pair import Pair

_HARM_TO_SUPPLIERS = {
    presence.ABSTRACT_MEMBER_ADDED.id,
    presence.PROTOCOL_MEMBER_ADDED.id,
    presence.REQUIRED_KEY_ADDED.id,
    IMPLEMENTERS_OUTDATED.id,
}


def as_users_meet_it(finding: Finding, classes: Pair[Class]) -> Finding:
    if reason := _why_harmless(finding, classes):
        message = f"{finding.message}, but {reason}"
        return DETAIL_CHANGED.finding(finding.path, message, finding.subject)
    return finding


def _why_harmless(finding: Finding, classes: Pair[Class]) -> str | None:
    old, view = classes.old, classes.versions.old
    is_about_calling_it = finding.path == classes.path and finding.old_signature is not None
    if is_about_calling_it and not (_is_made_by_users(old) and _is_made_by_users(classes.new)):
        return "only one version shows how the class is called"
    if not old.unexported:
        return None
    if finding.rule in _HARM_TO_SUPPLIERS and old.path not in view.taken_in:
        return "users only receive this class"
    if finding.rule == presence.MEMBER_REMOVED.id and old.form == "protocol":
        return None if old.path in view.given_out else "users only supply this class"
    return None


def _is_made_by_users(cls: Class) -> bool:
    """Otherwise its golden leaves out the constructor."""
    return not cls.unexported or not cls.members.keys().isdisjoint(CONSTRUCTORS)


def unexported_on_one_side(old: Api, new: Api) -> Iterator[Finding]:
    """For when nothing else tells why a golden has come or gone."""
    for path in sorted(old.classes.keys() ^ new.classes.keys()):
        message = "only one version has a golden of this class"
        yield DETAIL_CHANGED.finding(path, message, Subject("golden", (path,)))
