"""What is said about an object, rather than what it does: deprecated, unstable, unlisted."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import ApiObject, Class, Member
from apicompat.model.findings import COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.paths import name_of
from apicompat.rules.backstop import DETAIL_CHANGED
from apicompat.rules.pair import Pair
from apicompat.rules.presence import ABSTRACT_MEMBER_ADDED, NAME_UNEXPORTED

DEPRECATION_ADDED = Rule("deprecation-added", COMPATIBLE, "It still works, and now warns.")
STABILITY_LOWERED = Rule(
    "stability-lowered",
    WARNING,
    "Something that users could rely on is now marked unstable, so later breaks of it will pass.",
    "Mark only new API as unstable.",
)


def compare_deprecation(pair: Pair[ApiObject], name: str | None = None) -> Iterator[Finding]:
    name = name or name_of(pair.path)
    subject = Subject("deprecation", (name,))
    pair.claim("deprecated")
    if pair.new.deprecated and not pair.old.deprecated:
        yield DEPRECATION_ADDED.finding(pair.path, f"{name!r} is now deprecated", subject)
    elif pair.old.deprecated and not pair.new.deprecated:
        yield DETAIL_CHANGED.finding(pair.path, f"{name!r} is no longer deprecated", subject)


def compare_stability(pair: Pair[Class | Member]) -> Iterator[Finding]:
    name = name_of(pair.path)
    subject = Subject("stability", (name,))
    pair.claim("unstable")
    if pair.new.unstable and not pair.old.unstable:
        yield STABILITY_LOWERED.finding(pair.path, f"{name!r} is now marked unstable", subject)
    elif pair.old.unstable and not pair.new.unstable:
        yield DETAIL_CHANGED.finding(pair.path, f"{name!r} is no longer marked unstable", subject)


def _compare_listing(pair: Pair[Member]) -> Iterator[Finding]:
    name = name_of(pair.path)
    pair.claim("unlisted")
    if pair.old.unlisted and not pair.new.unlisted:
        pair.excuse(f"{name!r} is no longer left out of __all__")
    elif pair.new.unlisted and not pair.old.unlisted:
        message = f"the module still serves {name!r}, but `import *` no longer gives it"
        if pair.new.deprecated:  # that is how a name is retired
            pair.excuse(message)
        else:
            yield NAME_UNEXPORTED.finding(pair.path, message, Subject("listing", (name,)))


def _compare_export(pair: Pair[Member]) -> Iterator[Finding]:
    if pair.old.implicit_export != pair.new.implicit_export:
        pair.excuse(f"{pair.old.name!r} is exported in another way", "implicit_export")
    yield from ()


def _compare_abstractness(pair: Pair[Member]) -> Iterator[Finding]:
    name = pair.new.name
    pair.claim("is_abstract")
    if pair.new.is_abstract and not pair.old.is_abstract:
        message = f"subclasses must now define {name!r}"
        yield ABSTRACT_MEMBER_ADDED.finding(pair.path, message, Subject("member", (name,)))
    elif pair.old.is_abstract and not pair.new.is_abstract:
        pair.excuse(f"subclasses no longer have to define {name!r}")


MARK_CHECKS = (
    compare_deprecation,
    compare_stability,
    _compare_listing,
    _compare_export,
    _compare_abstractness,
)
MARKS = ("deprecated", "unstable", "unlisted", "implicit_export", "is_abstract")
