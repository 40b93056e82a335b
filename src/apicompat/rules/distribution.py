"""The distribution: its Pythons, dependencies, extras, entry points and `py.typed`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from apicompat.model.api import Api, Module
from apicompat.model.distribution import Distribution, Part, for_users
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.paths import upwards_from
from apicompat.resolve.view import pythons_of
from apicompat.resolve.wording import quoted
from apicompat.rules.command_lines import compare_scripts
from apicompat.rules.pair import DETAIL_CHANGED, Pair

ENTRY_POINT_REMOVED = Rule(
    "entry-point-removed",
    BREAKING,
    "The script is no longer installed, or the program that loads the plugin no longer finds it.",
    "Keep it for a release, and let it warn.",
)
EXTRA_REMOVED = Rule(
    "extra-removed",
    BREAKING,
    "An installer only warns of an extra that it doesn't know, and leaves out what that held.",
    "Keep the extra, even if it is empty or only requires its successor.",
)
EXTRA_NARROWED = Rule(
    "extra-narrowed",
    BREAKING,
    "Those who ask for the extra no longer get the packages of one that it included.",
    "Keep including the other extra, and give the smaller set a new name.",
)
PY_TYPED_REMOVED = Rule(
    "py-typed-removed",
    BREAKING,
    "Type checkers no longer read the package, so to them all of it is `Any`.",
    "Keep `py.typed`, and make sure that the build puts it into the wheel.",
)
REQUIRES_PYTHON_RAISED = Rule(
    "requires-python-raised",
    WARNING,
    "On a Python that was dropped, installers silently stay with an older release.",
    "Drop a Python in a minor release, and say so in the changelog.",
)
PYTHON_LOST = Rule(
    "python-lost",
    BREAKING,
    "Installers still give this release to users of that Python, and there it fails.",
    "Guard what needs another Python, or drop that Python from `requires-python`.",
)
PYTHON_CLASSIFIER_REMOVED = Rule(
    "python-classifier-removed",
    WARNING,
    "Installers don't read classifiers, so a Python that is no longer supported still gets this.",
    "Raise `requires-python` along with it.",
)
DEPENDENCY_NARROWED = Rule(
    "dependency-narrowed",
    WARNING,
    "Users who need a version that is now ruled out get a conflict, or stay with an older release.",
    "Rule out only the versions that don't work, and say so in the changelog.",
)
DEPENDENCY_MADE_OPTIONAL = Rule(
    "dependency-made-optional",
    WARNING,
    "What needs it now fails, until users ask for the extra.",
    "Add the extra a release earlier, so that users can ask for it in time.",
)
METADATA_UNDECIDED = Rule(
    "metadata-undecided",
    WARNING,
    "Only a build can now tell this part of the metadata, so nothing guards it.",
    "Declare it in `[project]`, or compare wheels.",
)
METADATA_CHANGED = Rule(
    "metadata-changed",
    COMPATIBLE,
    "The distribution offers more, or has other dependencies, and installs wherever it did.",
)


def compare_marker(pair: Pair[Module]) -> Iterator[Finding]:
    pair.claim("py_typed")
    subject = Subject("marker", ("py.typed",))
    if pair.old.py_typed and not _is_typed(pair.new.path, pair.versions.new.api):
        yield PY_TYPED_REMOVED.finding(pair.path, "its py.typed is gone", subject)
    elif pair.new.py_typed and not pair.old.py_typed:
        yield METADATA_CHANGED.finding(pair.path, "it now has a py.typed", subject)


def _is_typed(module: str, api: Api) -> bool:
    return any(path in api.modules and api.modules[path].py_typed for path in upwards_from(module))


def compare_distributions(old: Api, new: Api) -> Iterator[Finding]:
    unmatched = dict(new.distributions)
    for path, before in old.distributions.items():
        namesakes = [key for key, each in unmatched.items() if each.name == before.name]
        after = unmatched.pop(next(iter(namesakes), path), None) or _left_out(new, before)
        if after is None:
            message = f"only the old version has the metadata of {before.name}"
            yield METADATA_UNDECIDED.finding(path, message, Subject("metadata", (before.name,)))
        else:
            yield from _compare(for_users(before, old.modules), for_users(after, new.modules))
    for path, after in unmatched.items():
        if bare := _left_out(old, after):
            yield from _compare(bare, for_users(after, new.modules))
        else:
            message = f"only the new version has the metadata of {after.name}"
            yield METADATA_CHANGED.finding(path, message, Subject("metadata", (after.name,)))


def _left_out(api: Api, other: Distribution) -> Distribution | None:
    """A distribution with nothing but a name is not recorded. Live code may have no metadata."""
    is_live = bool(api.hints.module_files)
    has_metadata = other.path in (api.hints.bare_distributions if is_live else api.modules)
    return Distribution(other.path, other.name) if has_metadata else None


def _compare(old: Distribution, new: Distribution) -> list[Finding]:
    if old == new:
        return []
    findings: list[Finding] = []
    for part, compare in _PARTS.items():
        if part not in (*old.unread, *new.unread):
            findings += compare(old, new)
        elif part not in old.unread:
            message = f"only a build can now tell its {part.replace('_', ' ')}"
            subject = Subject("metadata", (part,))
            findings.append(METADATA_UNDECIDED.finding(new.path, message, subject))
    message = f"the metadata of {new.name} is recorded differently"
    return findings or [DETAIL_CHANGED.finding(new.path, message, Subject("metadata", (new.name,)))]


def _compare_pythons(old: Distribution, new: Distribution) -> Iterator[Finding]:
    if old.requires_python == new.requires_python:
        return
    before, after = pythons_of(old.requires_python), pythons_of(new.requires_python)
    subject = Subject("requires-python", old=old.requires_python, new=new.requires_python)
    message = f"requires-python changed from {subject.old or 'any'} to {subject.new or 'any'}"
    rule = REQUIRES_PYTHON_RAISED if before - after else METADATA_CHANGED
    yield rule.finding(new.path, message, subject)


def _compare_dependencies(old: Distribution, new: Distribution) -> Iterator[Finding]:
    for name in sorted({*old.dependencies} ^ {*new.dependencies}):
        subject = Subject("dependency", (name,))
        extras = [each.name for each in new.extras if name in each.dependencies]
        if name in new.dependencies:
            yield METADATA_CHANGED.finding(new.path, f"it now requires {name}", subject)
        elif extras:
            message = (
                f"{name} is no longer required, and comes only with the extra {quoted(extras)}"
            )
            yield DEPENDENCY_MADE_OPTIONAL.finding(new.path, message, subject)
        else:
            yield METADATA_CHANGED.finding(new.path, f"it no longer requires {name}", subject)


def _compare_extras(old: Distribution, new: Distribution) -> Iterator[Finding]:
    before = {each.name: each.dependencies for each in old.extras}
    after = {each.name: each.dependencies for each in new.extras}
    for name in sorted(before.keys() | after.keys()):
        subject = Subject("extra", (name,))
        if name not in before:
            subject = Subject("new extra", (name,))
            yield METADATA_CHANGED.finding(new.path, f"extra {name!r} was added", subject)
        elif name not in after:
            yield EXTRA_REMOVED.finding(new.path, f"extra {name!r} was removed", subject)
        elif before[name] != after[name]:
            message = f"extra {name!r} now installs {', '.join(after[name]) or 'nothing'}"
            yield METADATA_CHANGED.finding(new.path, message, subject)


def _compare_entry_points(old: Distribution, new: Distribution) -> Iterator[Finding]:
    before = {each.name: each for each in old.scripts}
    after = {each.name: each for each in new.scripts}
    yield from _came_or_went(new.path, "script", {*before}, {*after})
    yield from _came_or_went(new.path, "entry point", {*old.entry_points}, {*new.entry_points})
    for name in sorted(before.keys() & after.keys()):
        yield from compare_scripts(new.path, before[name], after[name])


def _came_or_went(path: str, noun: str, before: set[str], after: set[str]) -> Iterator[Finding]:
    for name in sorted(before ^ after):
        subject = Subject(noun, (name,))
        if name in before:
            yield ENTRY_POINT_REMOVED.finding(path, f"{noun} {name!r} was removed", subject)
        else:
            yield METADATA_CHANGED.finding(path, f"{noun} {name!r} was added", subject)


_PARTS: dict[Part, Callable[[Distribution, Distribution], Iterator[Finding]]] = {
    "requires_python": _compare_pythons,
    "dependencies": _compare_dependencies,
    "extras": _compare_extras,
    "entry_points": _compare_entry_points,
}
