"""Walking two APIs side by side, so that each change is met once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from apicompat.model.api import Api, Class, Member, Module
from apicompat.model.findings import Finding, Subject, worst_first
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve.binding import Parameters
from apicompat.resolve.subtyping import Subtyping
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View
from apicompat.rules import presence, signatures
from apicompat.rules.backstop import or_excuses
from apicompat.rules.classes import compare_classes
from apicompat.rules.conditions import READ_FROM_SOURCE
from apicompat.rules.display import with_location, with_module
from apicompat.rules.distribution import compare_distributions
from apicompat.rules.members import golden_missing
from apicompat.rules.merging import Merger, add_from_class, add_from_module
from apicompat.rules.modules import compare_module_lists, compare_modules
from apicompat.rules.pair import Comparison, Pair, Setting
from apicompat.rules.unexported import as_users_meet_it, unexported_on_one_side

CompareParameters = Callable[[Pair[Parameters]], Iterator[Finding]]


def compare_apis(
    old: Api, new: Api, compare_parameters: CompareParameters = signatures.compare_parameters
) -> list[Finding]:
    """Every difference, worst first. Goldens that record parameters otherwise bring their rule."""
    versions = Versions(old, new)
    comparison = Comparison(versions, compare_parameters, _compare_namespaces)
    types = TypeJudge(versions, Subtyping(versions))
    merger = Merger()
    for finding in (*compare_module_lists(old, new), *_classes_on_one_side(versions)):
        merger.add(finding, finding.path)
    for path in _changed_modules(old, new):
        modules = Pair(old.modules[path], new.modules[path], Setting(path, types), comparison)
        _excuse_provenance(modules)
        for finding in or_excuses(modules, list(compare_modules(modules))):
            add_from_module(merger, finding, versions)
    for cls, successor in _changed_classes(versions):
        path = cls.path if versions.new.resolve(cls.path) else successor.path
        classes = Pair(cls, successor, Setting(path, types), comparison)
        _excuse_provenance(classes)
        for finding in compare_classes(classes):
            add_from_class(merger, as_users_meet_it(finding, classes), cls, versions)
    findings = merger.findings() or list(unexported_on_one_side(old, new))
    located = [with_module(with_location(each, versions.new), versions) for each in findings]
    return worst_first([*located, *compare_distributions(old, new)])


def _excuse_provenance(pair: Pair[Any]) -> None:
    if pair.old.unverified != pair.new.unverified:
        pair.excuse(READ_FROM_SOURCE, "unverified")
    if isinstance(pair.old, Class) and pair.old.unexported != pair.new.unexported:
        pair.excuse("only one version exports this class", "unexported")


def _compare_namespaces(pair: Pair[Any]) -> Iterator[Finding]:
    if isinstance(pair.old, Module):
        return compare_modules(pair)
    return iter(compare_classes(pair))


def _changed_modules(old: Api, new: Api) -> list[str]:
    """Outermost first, so that a finding is told at its most prominent path."""
    shared = old.modules.keys() & new.modules.keys()
    changed = (path for path in shared if old.modules[path] != new.modules[path])
    return sorted(changed, key=lambda path: (path.count("."), path))


def _changed_classes(versions: Versions) -> Iterator[tuple[Class, Class]]:
    """Each with its successor, and bases first. A class changes when any of its bases does."""
    old, new = versions.old.api.classes, versions.new.api.classes
    changed = {path for path, cls in old.items() if new.get(path) != cls}
    for cls in sorted(old.values(), key=lambda c: (len(c.bases), c.path.count("."), c.path)):
        successor = versions.successors.get(cls.path)
        if successor and not changed.isdisjoint([cls.path, *cls.bases]):
            yield cls, successor


def _classes_on_one_side(versions: Versions) -> Iterator[Finding]:
    """A class's golden came or went, and no change to the name that holds it tells of that."""
    old, new = versions.old, versions.new
    continued = {cls.path for cls in versions.successors.values()}
    gone = old.api.classes.keys() - versions.successors.keys()
    come = new.api.classes.keys() - continued
    for path in sorted(gone | come):
        here, there = (old, new) if path in gone else (new, old)
        name = name_of(path)
        if here.api.classes[path].unexported:
            continue  # the type that names it tells of that
        if not _has_holder(here, path):
            member = None
        elif _has_holder(there, path) and _member_at(here, path) == _member_at(there, path):
            member = _member_at(here, path)
        else:
            continue
        if member:
            yield golden_missing(path, "class")
        elif path in gone:
            subject = Subject("class", (name,))
            yield presence.NAME_REMOVED.finding(path, f"class {name!r} was removed", subject)
        else:
            yield presence.added_name(path, new.api.classes[path])


def _has_holder(view: View, path: str) -> bool:
    return parent_of(path) in view.api.modules or parent_of(path) in view.api.classes


def _member_at(view: View, path: str) -> Member | None:
    """The member of a module or class that has this path."""
    parent, _, name = path.rpartition(".")
    if parent in view.api.modules and name in view.api.modules[parent].members:
        return view.api.modules[parent].members[name]
    if parent in view.api.classes and name in view.members(view.api.classes[parent]):
        return view.members(view.api.classes[parent])[name].member
    return None
