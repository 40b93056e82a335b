"""`history`: the releases in which a name or a parameter came, changed, was deprecated and went."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from apicompat.git.history import require_repository
from apicompat.model.api import Class, Module
from apicompat.model.findings import Finding, is_about_types, paths_of
from apicompat.model.paths import name_of, parent_of, within, within_any
from apicompat.project.checkout import Checkout, load_checkout
from apicompat.project.members import choose_members
from apicompat.project.packages import choose_packages
from apicompat.project.settings import Flags
from apicompat.release.deprecations import Use, is_deprecated, parameters_at
from apicompat.release.latest import latest_release
from apicompat.release.past_releases import (
    PastRelease,
    published_releases,
    read_releases,
    tagged_releases,
)
from apicompat.release.timeline import Timeline
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.resolve.view import View, paths_in
from apicompat.resolve.wording import exact_noun
from apicompat.sides.verdicts import compare
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress

_PATH = re.compile(r"(?P<path>[^\W\d][\w.]*)(?:\(\**(?P<parameter>\w*)=?\))?")
_COMINGS_AND_GOINGS = ("name-added", "name-removed", "member-removed", "module-removed")
_UNNOTICED = ("detail-changed", "member-inherited", "name-moved")


def history(text: str, of: str | None, flags: Flags, progress: Progress) -> Outcome:
    asked = _PATH.fullmatch(text.strip())
    if asked is None:
        raise ApicompatError(f"{text!r} is no dotted name, nor one with a parameter: `a.f(x)`")
    checkout = load_checkout(flags)
    if of:  # which may be any library
        checkout = checkout.with_settings(packages=flags.packages, exclude=flags.exclude)
    else:
        checkout = _owner_of(asked["path"], checkout, flags, progress)
    releases = published_releases(of, checkout, progress) if of else _tagged(checkout)
    views: dict[str, View] = {}
    unread = {}
    for release, api, problem in read_releases(releases, checkout, progress):
        view = View(api) if api else None
        if view and view.resolve(asked["path"]) is None:
            skipped = view.api.skipped.items()
            problem = next((why for path, why in skipped if within(asked["path"], path)), "")
        if view and not problem:
            views[str(release.version)] = view
        else:
            unread[str(release.version)] = problem
    if not views:
        version, problem = unread.popitem()
        raise ApicompatError(f"no release can be read; of {version}: {problem}")
    use = _use_meant(asked["path"], asked["parameter"], list(views.values()), len(unread))
    events = list(_events(use, [str(each.version) for each in releases], views))
    summary = [f"{counted(len(views), 'release')} read, from {next(iter(views))}."]
    if unread:
        summary.append(f"Not read: {', '.join(unread)}. Of the last: {[*unread.values()][-1]}")
    return Outcome("history", summary=summary, answer={"events": events, "unread": unread})


def _owner_of(path: str, root: Checkout, flags: Flags, progress: Progress) -> Checkout:
    """In a workspace, the member that has the package."""
    members = [each.checkout for each in choose_members(root, flags, progress)]
    owners = (each for each in members if within_any(path, choose_packages(each)))
    return next(owners, root)


def _tagged(checkout: Checkout) -> list[PastRelease]:
    timeline = Timeline(checkout, require_repository(checkout.root, "the project's tags"))
    releases = tagged_releases(timeline)
    if not releases:
        try:
            latest_release(timeline)
        except ApicompatError as error:
            raise ApicompatError(f"{error}; or read the index's releases, with --of NAME") from None
    return releases


def _use_meant(path: str, parameter: str | None, views: Sequence[View], unread: int) -> Use:
    """`a.f.x` is a parameter too, unless some release has a member of that name."""
    uses = [Use(path), Use(parent_of(path), "parameter", name_of(path))]
    if parameter:
        uses = [Use(path, "parameter", parameter)]
    for use in uses:
        if any(_noun_of(use, view) for view in views):
            return use
    import difflib

    known = {name for view in views for name in _names_near(uses[-1], view)}
    namesakes = sorted((each for each in known if name_of(each) == name_of(path)), key=len)
    nearest = [*namesakes[:2], *difflib.get_close_matches(str(uses[0]), known)]
    message = f"no release {'that can be read ' if unread else ''}has {uses[0]}"
    if nearest:
        message += f"; did you mean {' or '.join(list(dict.fromkeys(nearest))[:3])}?"
    raise ApicompatError(message)


def _names_near(use: Use, view: View) -> Iterator[str]:
    yield from paths_in(view.api)
    yield from (f"{use.path}({each.name})" for each in parameters_at(use.path, view))


def _noun_of(use: Use, view: View) -> str | None:
    """None if the API doesn't have it."""
    if use.kind:
        names = [each.name for each in parameters_at(use.path, view)]
        return "parameter" if use.name in names else None
    target = view.resolve(use.path)
    if target is None:
        return None
    return exact_noun(target.object, in_class=parent_of(target.path) in view.api.classes)


def _events(
    use: Use, versions: Sequence[str], views: Mapping[str, View]
) -> Iterator[dict[str, object]]:
    before = None
    gap: list[str] = []
    for version in versions:
        if version not in views:
            gap.append(version)
            continue
        for event, message in _steps(use, before, views[version]):
            yield {
                "version": version,
                "path": str(use),
                "event": event,
                "message": message,
                "or_in": gap,
            }
        before, gap = views[version], []


def _steps(use: Use, old: View | None, new: View) -> Iterator[tuple[str, str]]:
    """What happened from one release to the next."""
    was, now = _noun_of(use, old) if old else None, _noun_of(use, new)
    name = use.name or name_of(use.path)
    if old and was and not now:
        module = new.api.modules.get(parent_of(use.path))
        still_imports = not use.kind and module and name in new.unexported(module)
        yield "removed", f"{was} {name!r} was {'unexported' if still_imports else 'removed'}"
    elif now and not was:
        yield "added", f"{now} {name!r} {'was added' if old else 'is in the first release read'}"
    elif old and was:
        yield from _changes(use, old, new)
    if now and is_deprecated(use, new) and not (old and was and is_deprecated(use, old)):
        yield "deprecated", f"{now} {name!r} is now deprecated"


def _changes(use: Use, old: View, new: View) -> Iterator[tuple[str, str]]:
    """A module or a class also changes when a member comes or goes."""
    targets = list(filter(None, (old.resolve(use.path), new.resolve(use.path))))
    homes = {use.path, *(each.path for each in targets)}
    has_members = not use.kind and isinstance(targets[0].object, Class | Module)
    if targets[0] == targets[-1] and not isinstance(targets[0].object, Class):
        return

    def is_about_it(finding: Finding) -> bool:
        paths = set(paths_of(finding))
        if use.kind and use.name not in finding.subject.names:
            return False
        if has_members and finding.rule in _COMINGS_AND_GOINGS:
            paths.update(map(parent_of, list(paths)))
        is_its_own_deprecation = finding.rule == "deprecation-added" and (
            use.kind or finding.subject.kind == "deprecation"
        )
        return not (homes.isdisjoint(paths) or is_its_own_deprecation or finding.rule in _UNNOTICED)

    findings = list(filter(is_about_it, compare(old.api, new.api)))
    messages = [each.message for each in findings if not is_about_types(each)]
    typed = [each.message for each in findings if is_about_types(each)]
    messages += ["its type annotations changed"] if len(typed) > 1 else typed
    yield from (("changed", message) for message in dict.fromkeys(messages))


def as_text(event: Mapping[str, Any]) -> str:
    line = f"{event['version']:<9} {event['event']:<11} {event['message']}"
    if event["or_in"]:
        line += f" (or in {some_of(event['or_in'][::-1], 3)}, which can't be read)"
    return f"{visible(line)}\n"
