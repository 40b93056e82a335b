"""The listing against the API, in both directions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from apicompat.docs import rules
from apicompat.docs.listing.names import ListedName
from apicompat.docs.visibility import listable, shortest_first
from apicompat.model.api import ApiObject, Module
from apicompat.model.docstrings import Docstrings
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import name_of, parent_of, within
from apicompat.resolve.view import Target, View
from apicompat.resolve.wording import noun


def check_listing(
    listing: Iterable[ListedName],
    view: View,
    docstrings: Docstrings,
    packages: Sequence[str],
    is_ignored: Callable[[str], bool],
) -> Iterator[Finding]:
    coverage = _Coverage(view, docstrings)
    for listed in listing:
        candidates = [each for each in listed.candidates if _is_in(each, packages)]
        if path := next(filter(coverage.exists, candidates), None):
            coverage.add(listed, path)
        elif _should_exist(listed, candidates, packages) and not any(map(is_ignored, candidates)):
            yield _unresolved(listed, candidates, packages)
    yield from coverage.missing(is_ignored)


def _is_in(path: str, packages: Sequence[str]) -> bool:
    return any(within(path, package) for package in packages)


def _should_exist(listed: ListedName, candidates: list[str], packages: Sequence[str]) -> bool:
    """Not if it stands on another package's page."""
    if not listed.is_required:
        return False
    return bool(candidates) or listed.module is None or _is_in(listed.module, packages)


def _unresolved(listed: ListedName, candidates: list[str], packages: Sequence[str]) -> Finding:
    path = (candidates or listed.candidates)[0]
    searched = ", ".join(packages)
    message = f"the listing has {listed.name!r}, which is not in {searched}"
    subject = Subject("listed name", (listed.name,), new=searched)
    return _at(listed, rules.LISTING_ENTRY_UNRESOLVED.finding(path, message, subject))


def _missing(path: str, api_object: ApiObject) -> Finding:
    name = name_of(path)
    message = f"{noun(api_object)} {name!r} is not in the listing"
    return rules.LISTING_ENTRY_MISSING.finding(path, message, Subject(noun(api_object), (name,)))


def _at(listed: ListedName, finding: Finding) -> Finding:
    return replace(finding, file=str(listed.file), line=listed.line)


class _Coverage:
    """The objects that a listing has, and the modules that it sets out to cover."""

    def __init__(self, view: View, docstrings: Docstrings) -> None:
        self._view = view
        self._docstrings = docstrings
        self._listed: set[str] = set()  # each object by the path at which it is written
        self._covered: dict[str, ListedName] = {}  # each module with its first name in the listing

    def exists(self, path: str) -> bool:
        return path in self._docstrings.resolved or self._view.resolve(path) is not None

    def add(self, listed: ListedName, path: str) -> None:
        """`path` is the candidate that exists."""
        target = self._view.resolve(path) or self._view.resolve(self._docstrings.resolved[path])
        self._listed.add(target.path if target else path)
        module = self._named_module(listed, path, target)
        if module is None:
            self._covered.setdefault(_home_of(listed, path), listed)
            return
        self._add_members(listed, module)
        if listed.is_page:
            self._covered.setdefault(module.path, listed)

    def _named_module(self, listed: ListedName, path: str, target: Target | None) -> Module | None:
        if listed.is_page:
            return self._view.api.modules.get(path)  # even where a function shadows it
        if target and isinstance(target.object, Module):
            return target.object
        return None

    def _add_members(self, listed: ListedName, module: Module) -> None:
        for name, member in module.members.items():
            if listed.has_all_members or name in listed.excused:
                self._listed.add(self._view.follow(module.path, member).path)

    def missing(self, is_ignored: Callable[[str], bool]) -> Iterator[Finding]:
        accounted_for = set(self._listed)
        modules = self._view.api.modules
        for home in shortest_first(self._covered.keys() & modules.keys()):
            for name, target in listable(self._view, self._docstrings, modules[home]).items():
                path = f"{home}.{name}"
                if target.path not in accounted_for and not is_ignored(path):
                    accounted_for.add(target.path)
                    yield _at(self._covered[home], _missing(path, target.object))


def _home_of(listed: ListedName, path: str) -> str:
    """A dotted name on one module's page doesn't make that page another module's."""
    if listed.module is not None and path != listed.name:
        return listed.module
    return parent_of(path)
