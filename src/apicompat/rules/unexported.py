"""A class that users meet only through other API harms them in fewer ways than an exported one."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Api, Class
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import name_of
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.rules import calls, presence
from apicompat.rules.backstop import DETAIL_CHANGED
from apicompat.rules.class_members import IMPLEMENTERS_OUTDATED
from apicompat.rules.class_options import MATCH_ARGS_CHANGED
from apicompat.rules.functions import SIGNATURE_UNDECIDED
from apicompat.rules.pair import Pair

_HARM_TO_SUPPLIERS = {
    presence.ABSTRACT_MEMBER_ADDED.id,
    presence.PROTOCOL_MEMBER_ADDED.id,
    presence.REQUIRED_KEY_ADDED.id,
    IMPLEMENTERS_OUTDATED.id,
}
_HARM_TO_RECEIVERS = {
    presence.MEMBER_REMOVED.id,
    calls.PARAMETER_MADE_POSITIONAL_ONLY.id,
    calls.PARAMETER_MADE_KEYWORD_ONLY.id,
}
_FEWEST_TELLING_MEMBERS = 3


def as_users_meet_it(finding: Finding, classes: Pair[Class]) -> Finding:
    if reason := _why_harmless(finding, classes):
        message = f"{finding.message}, but {reason}"
        return DETAIL_CHANGED.finding(finding.path, message, finding.subject)
    return finding


def _why_harmless(finding: Finding, classes: Pair[Class]) -> str | None:
    old, view = classes.old, classes.versions.old
    has_signature = finding.old_signature is not None or finding.rule == SIGNATURE_UNDECIDED.id
    is_about_calling_it = finding.path == classes.path and has_signature
    if is_about_calling_it and not (_is_made_by_users(old) and _is_made_by_users(classes.new)):
        return "only one version shows how the class is called"
    if not old.unexported:
        return None
    if finding.rule in _HARM_TO_SUPPLIERS and old.path not in view.taken_in:
        return "users only receive this class"
    if finding.rule == MATCH_ARGS_CHANGED.id:
        return "users can't name this class in a pattern"
    if finding.rule in _HARM_TO_RECEIVERS and old.form == "protocol":
        return None if old.path in view.given_out else "users only supply this class"
    if finding.rule == presence.MEMBER_REMOVED.id and _has_moved_down(
        classes, finding.subject.names[0]
    ):
        return "each public class of its kind still has that"
    return None


def _has_moved_down(classes: Pair[Class], name: str) -> bool:
    """From a private base. No golden lists one, so its heirs are known by their members."""
    versions = classes.versions
    names = classes.old.members.keys()
    if not name_of(classes.old.path).startswith("_") or len(names) < _FEWEST_TELLING_MEMBERS:
        return False
    heirs = [
        versions.successors.get(path)
        for path, cls in versions.old.api.classes.items()
        if not cls.unexported and names <= versions.old.members(cls).keys()
    ]
    return bool(heirs) and all(heir and name in versions.new.members(heir) for heir in heirs)


def _is_made_by_users(cls: Class) -> bool:
    """Otherwise its golden leaves out the constructor."""
    return not cls.unexported or not cls.members.keys().isdisjoint(CONSTRUCTORS)


def unexported_on_one_side(old: Api, new: Api) -> Iterator[Finding]:
    """For when nothing else tells why a golden has come or gone."""
    for path in sorted(old.classes.keys() ^ new.classes.keys()):
        message = "only one version has a golden of this class"
        yield DETAIL_CHANGED.finding(path, message, Subject("golden", (path,)))
