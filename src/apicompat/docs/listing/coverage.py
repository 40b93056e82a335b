"""The listing against the API, in both directions, and a Sphinx page to start one from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from apicompat.docs import rules
from apicompat.docs.docstrings import is_hidden, shortest_first
from apicompat.docs.listing.names import NO_DOCSTRING, ListedName
from apicompat.model.api import ApiObject, Attribute, Class, Function, Member, Module
from apicompat.model.docstrings import Docstrings
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import name_of, parent_of, upwards_from, within, within_any
from apicompat.resolve.view import Target, View
from apicompat.resolve.wording import exact_noun, noun
from apicompat.system.errors import ApicompatError


class Coverage:
    """The objects that a listing has, and the modules that it sets out to cover."""

    def __init__(self, view: View, docstrings: Docstrings, packages: Sequence[str]) -> None:
        self._view = view
        self._docstrings = docstrings
        self._packages = packages
        self._unresolved: list[tuple[ListedName, list[str]]] = []  # with what each may mean
        # Each object is known by the path at which it is written.
        self._listed: set[str] = set()
        self._meant: set[str] = set()  # those that have an entry of their own
        self._whole: set[str] = set()  # those that are meant with all their members
        self._excused: set[str] = set()
        self._reasons: dict[str, str] = {}  # why an entry for a whole module leaves it out
        self._covered: dict[str, ListedName] = {}  # each module with its first name in the listing

    def add(self, listed: ListedName) -> None:
        candidates = [each for each in listed.candidates if within_any(each, self._packages)]
        if path := next(filter(self._exists, candidates), None):
            self._add_existing(listed, path)
        elif listed.is_required and not self._is_foreign(listed, candidates):
            self._unresolved.append((listed, candidates))

    def covers(self, path: str) -> bool:
        """Whether the reference is meant to show this object's docstring."""
        if path in self._excused:
            return False
        return path in self._meant or not self._whole.isdisjoint(upwards_from(path))

    def findings(self, is_ignored: Callable[[str], bool]) -> Iterator[Finding]:
        for listed, candidates in self._unresolved:
            if not any(map(is_ignored, candidates)):
                yield _unresolved(listed, candidates, self._packages)
        accounted_for = set(self._listed)
        modules = self._view.api.modules
        for home in shortest_first(self._covered.keys() & modules.keys()):
            for name, target in listable(self._view, self._docstrings, modules[home]).items():
                path = f"{home}.{name}"
                if target.path not in accounted_for and not is_ignored(path):
                    accounted_for.add(target.path)
                    finding = _missing(path, target.object, self._reasons.get(target.path))
                    yield _at(self._covered[home], finding)

    def _exists(self, path: str) -> bool:
        return path in self._docstrings.resolved or self._view.resolve(path) is not None

    def _is_foreign(self, listed: ListedName, candidates: list[str]) -> bool:
        """It names another package, or stands on another package's page."""
        if within_any(listed.name, self._packages):
            return False
        if "." in listed.name and listed.name in self._docstrings.resolved:
            return True
        if candidates:
            return False
        first, dot, _ = listed.name.partition(".")
        return listed.module is not None or (bool(dot) and first.islower())

    def _add_existing(self, listed: ListedName, path: str) -> None:
        target = self._view.resolve(path) or self._view.resolve(self._docstrings.resolved[path])
        home = target.path if target else path
        self._listed.add(home)
        self._meant.add(home)
        module = self._named_module(listed, path, target)
        if module is not None:
            self._add_module(listed, module)
            return
        if listed.has_all_members:
            self._whole.add(home)
        self._excused.update(f"{home}.{name}" for name in listed.excused)
        if holder := self._view.resolve_class(parent_of(path)):
            self._listed.add(holder.path)  # it has a page, if its members do
        else:
            self._covered.setdefault(_home_of(listed, path), listed)

    def _named_module(self, listed: ListedName, path: str, target: Target | None) -> Module | None:
        if listed.is_page and path in self._view.api.modules:
            return self._view.api.modules[path]  # even where a function shadows it
        if target and isinstance(target.object, Module):
            return target.object
        return None

    def _add_module(self, listed: ListedName, module: Module) -> None:
        modules = [module]
        if listed.has_submodules:
            modules = [
                each for each in self._view.api.modules.values() if within(each.path, module.path)
            ]
        for each in modules:
            if listed.is_page or listed.selection:
                self._covered.setdefault(each.path, listed)
            for member in each.members.values():
                self._add_member(listed, each, member)

    def _add_member(self, listed: ListedName, module: Module, member: Member) -> None:
        home = self._view.follow(module.path, member).path
        selection = listed.selection
        if member.name in listed.excused or (selection and selection.excludes(member.name)):
            self._listed.add(home)
            return
        if not listed.has_all_members or home in self._view.api.modules:
            return
        exported = self._docstrings.exports.get(f"{module.path}.{member.name}")
        reason = None
        if selection and exported:
            is_in_all = module.has_all and not member.unlisted
            reason = selection.why_left_out(exported, is_in_all=is_in_all)
        if reason in (None, NO_DOCSTRING):
            self._whole.add(home)
        if reason is None:
            self._listed.add(home)
        else:
            self._reasons[home] = reason


def _unresolved(listed: ListedName, candidates: list[str], packages: Sequence[str]) -> Finding:
    path = (candidates or listed.candidates)[0]
    searched = ", ".join(packages)
    message = f"the listing has {listed.name!r}, which is not in {searched}"
    subject = Subject("listed name", (listed.name,), new=searched)
    return _at(listed, rules.LISTING_ENTRY_UNRESOLVED.finding(path, message, subject))


def _missing(path: str, api_object: ApiObject, reason: str | None) -> Finding:
    name = name_of(path)
    message = f"{exact_noun(api_object)} {name!r} is not in the listing"
    if reason:
        message += f": {reason}"
    return rules.LISTING_ENTRY_MISSING.finding(path, message, Subject(noun(api_object), (name,)))


def _at(listed: ListedName, finding: Finding) -> Finding:
    return replace(finding, file=str(listed.file), line=listed.line)


def _home_of(listed: ListedName, path: str) -> str:
    """A dotted name on one module's page doesn't make that page another module's."""
    if listed.module is not None and path != listed.name:
        return listed.module
    return parent_of(path)


def listable(view: View, docstrings: Docstrings, module: Module) -> dict[str, Target]:
    """The names that a module's page should have."""
    targets = {}
    for name, member in module.members.items():
        if name.startswith("_") or member.deprecated:
            continue
        target = view.follow(module.path, member)
        if _is_worth_listing(target.object) and not is_hidden(docstrings, target.path):
            targets[name] = target
    return targets


def _is_worth_listing(api_object: ApiObject) -> bool:
    if isinstance(api_object, Module) or api_object.deprecated:
        return False
    if isinstance(api_object, Attribute):
        return api_object.kind not in ("module", "type_variable")
    return True


_TITLES: dict[type, str] = {Class: "Classes", Function: "Functions"}


def sphinx_page(view: View, docstrings: Docstrings, module: str) -> str:
    if module not in view.api.modules:
        raise ApicompatError(f"{module} is not a public module")
    groups: dict[str, list[str]] = {"Classes": [], "Functions": [], "Data": []}
    for name, target in listable(view, docstrings, view.api.modules[module]).items():
        groups[_TITLES.get(type(target.object), "Data")].append(name)
    lines = [*_heading(f"``{module}``", "="), f".. automodule:: {module}"]
    for title, names in groups.items():
        if names:
            lines += ["", *_heading(title, "-"), *_autosummary(names)]
    return "\n".join(lines) + "\n"


def _heading(title: str, underline: str) -> list[str]:
    return [title, underline * len(title), ""]


def _autosummary(names: list[str]) -> list[str]:
    rows = [f"   {name}" for name in sorted(names)]
    return [".. autosummary::", "   :toctree: _autosummary", "", *rows]
