"""What a project has promised its users: what it offers or documents, and what they reach by that.

Nothing is taken for unpromised without evidence.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from apicompat.docs.mentions import (
    Documentation,
    Mentions,
    mentions_in,
    read_documentation,
    site_of_docs,
)
from apicompat.model.api import (
    Api,
    Attribute,
    Class,
    Function,
    Hints,
    Member,
    Module,
    definitions_of,
)
from apicompat.model.findings import Finding
from apicompat.model.mentions import mentions_by
from apicompat.model.mentions import mentions_in as types_named_by
from apicompat.model.paths import (
    matcher,
    name_of,
    outermost,
    parent_of,
    upwards_from,
    within,
    within_any,
)
from apicompat.model.trees import nodes_of
from apicompat.model.values import Reference
from apicompat.project.checkout import Checkout
from apicompat.project.metadata import entry_point_targets
from apicompat.project.metadata_files import MetadataFiles
from apicompat.project.settings import Settings
from apicompat.resolve.view import View
from apicompat.rules import presence
from apicompat.rules.comparison import start_of
from apicompat.sides.kinds import SideDescription
from apicompat.sides.side_files import Files, files_of, in_working_tree
from apicompat.source.escapes import Escapes
from apicompat.system.progress import Progress

_ABOUT_A_NAME = {
    presence.NAME_REMOVED.id,
    presence.NAME_LEFT_ALL.id,
    presence.NAME_UNEXPORTED.id,
}
# Promised code may import such a module when it is called.
_NEVER_EXCUSED = {presence.MODULE_UNIMPORTABLE.id, presence.WHEEL_UNIMPORTABLE.id}
_EXCEPTION = re.compile(r"(Error|Exception|Warning)$")
_ABOUT_THE_RELEASE = re.compile(r"__\w+__|.*(version|release).*", re.IGNORECASE)


def promises_of(
    side: SideDescription, api: Api, later: Api, checkout: Checkout, progress: Progress
) -> Promises:
    return Promises(api, lambda: files_of(side, checkout, progress), checkout.settings, later)


def todays_promises(api: Api, checkout: Checkout) -> Promises:
    """By the docs as they are in the working tree."""
    return Promises(api, lambda: in_working_tree(checkout), checkout.settings)


class Promises:
    """Of one side. Its files are read only for what its API alone doesn't settle."""

    def __init__(
        self,
        api: Api,
        read_files: Callable[[], Files],
        settings: Settings,
        later: Api | None = None,
    ) -> None:
        """`later` is the other side, whose live code may tell what goldens don't."""
        self._api = api
        self._view = View(api)
        self._read_files = read_files
        self._hints = [each.hints for each in (api, later) if each]
        self._is_included = matcher(settings.include)
        self._why_off = ""
        if settings.promised == "everything":
            self._why_off = '`promised` is "everything"'
        elif api.dialect != "apicompat" or start_of(api) != "modules":
            self._why_off = "the settings say what the API is"
        self._reasons: dict[str, str] = {}
        self._packages = outermost(api.modules)

    def covers(self, finding: Finding) -> bool:
        if finding.rule in _NEVER_EXCUSED:
            return True
        is_about_a_name = finding.rule in _ABOUT_A_NAME
        return self.has([finding.path, *finding.also], as_names=is_about_a_name)

    def has(self, paths: list[str], *, as_names: bool = False) -> bool:
        """Whether any is promised: as a name, or as the object that some promised name gives."""
        if self._why_off or any(map(self._is_included, paths)):
            return True

        def is_in(promised: _Promised) -> bool:
            return any(promised.has(path, as_names) for path in paths)

        if is_in(self._offered) or any(map(self.why_everything, self._packages_of(paths))):
            return True
        return is_in(self._named) or is_in(self._reached)

    def names(self) -> Iterator[tuple[str, bool]]:
        """Each class, function and value of a module, once, and whether it is promised."""
        for module in self._api.modules.values():
            for name, member in module.members.items():
                if not (
                    isinstance(member, Attribute) and (member.alias_of or member.kind == "module")
                ):
                    yield f"{module.path}.{name}", self.has([f"{module.path}.{name}"])

    def share(self) -> str:
        """A sentence on how much is promised."""
        reasons = list(map(self.why_everything, self._packages))
        if all(reasons):
            return f"All of the API counts as promised, since {reasons[0]}."
        promised = [is_promised for _, is_promised in self.names()]
        if all(promised):
            return "All of the API is promised: it is exported or documented."
        return (
            f"{sum(promised):,} of {len(promised):,} names are promised, by being exported or "
            "documented. A break of the others is a warning; `apicompat docs --print-unpromised` "
            "lists them."
        )

    def why_everything(self, package: str) -> str:
        """Why all of this package counts; empty if only what is promised does."""
        if package not in self._reasons:
            self._reasons[package] = self._why_off or self._find_reason(package)
        return self._reasons[package]

    def _find_reason(self, package: str) -> str:
        members = self._api.modules[package].members
        if all(map(_ABOUT_THE_RELEASE.fullmatch, members)):
            return f"{package} itself exports nothing"
        if self._documentation.is_generated:
            return "the docs are generated from the code"
        if not self._names_any(self._documentation.everywhere, package):
            return "no README or docs name the API"
        if not self._names_any(self._documentation.in_pages, package):
            if site := site_of_docs(self._files, package):
                return f"the docs at {site} are not among its files"
        return ""

    def _names_any(self, mentions: Mentions, package: str) -> bool:
        paths = (path for path in self._paths_in(mentions) if within(parent_of(path), package))
        return not all(_ABOUT_THE_RELEASE.fullmatch(name_of(path)) for path in paths)

    def _packages_of(self, paths: list[str]) -> list[str]:
        return [each for each in self._packages if any(within(path, each) for path in paths)]

    @functools.cached_property
    def _files(self) -> Files:
        return self._read_files()

    @functools.cached_property
    def _documentation(self) -> Documentation:
        return read_documentation(self._files)

    @functools.cached_property
    def _offered(self) -> _Promised:
        """What the API alone shows to be meant for users."""
        promised = _Promised(self._view)
        parents = set(map(parent_of, self._api.modules))
        for path, module in self._api.modules.items():
            is_a_front = path in parents or path in self._packages
            if is_a_front or any(_is_a_front(module, hints) for hints in self._hints):
                promised.add(path)
            for name, member in module.members.items():
                is_listed = module.has_all and not member.unlisted
                if is_listed or member.implicit_export:
                    promised.add(f"{path}.{name}")
        for path, cls in self._api.classes.items():  # users catch them, wherever they are raised
            if any(map(_EXCEPTION.search, cls.bases)):
                promised.add(path)
        return promised

    @functools.cached_property
    def _named(self) -> _Promised:
        promised = self._offered.copy()
        files = self._files
        targets = entry_point_targets(MetadataFiles(files.get))
        targets += [
            data.decode(errors="replace")
            for name, data in files.items()
            if name.endswith("entry_points.txt")
        ]
        for mentions in (self._documentation.everywhere, mentions_in("\n".join(targets))):
            for path in self._paths_in(mentions):
                promised.add(path)
        for path in self._api.modules:  # goldens don't tell a package from a module
            if any(
                f"/{name}".endswith(f"/{path.replace('.', '/')}/__init__.py")
                for name in self._inits
            ):
                promised.add(path)
        return promised

    @functools.cached_property
    def _inits(self) -> list[str]:
        return [name for name in self._files if name.endswith("__init__.py")]

    @functools.cached_property
    def _reached(self) -> _Promised:
        """With the classes that code without annotations gives out."""
        promised = self._named.copy()
        escapes = Escapes(data for name, data in self._files.items() if self._is_source(name))
        classes = defaultdict(list)
        for path in self._api.classes:
            classes[name_of(path)].append(path)
        for path in promised.objects:  # which grows
            cls = self._api.classes.get(path)
            owner, members = (name_of(path), list(cls.members)) if cls else ("", [name_of(path)])
            for name in {
                each for member in members for each in escapes.reached_from(owner, member)
            }:
                for reached in classes.pop(name, ()):
                    promised.add(reached)
        return promised

    def _is_source(self, file: str) -> bool:
        parts = file.removesuffix(".py").split("/")
        return file.endswith(".py") and any(each.split(".")[0] in parts for each in self._packages)

    def _paths_in(self, mentions: Mentions) -> Iterator[str]:
        """A short name means what is offered under it, or else all that have it."""
        short = set(mentions.bare)
        for dotted in mentions.dotted:
            if path := self._longest_known(dotted):
                yield path
                continue
            parts = dotted.split(".")  # it may start with an alias, or in the middle of a path
            short.update(map(".".join, itertools.pairwise(parts)))
            if within_any(dotted, self._packages):  # a path that imports, and is no API
                short.update(parts[1:])
        in_passing = filter(None, map(self._longest_known, mentions.in_passing))
        yield from (path for path in in_passing if path not in self._api.modules)
        for name in short:
            paths = self._by_short_name.get(name, [])
            yield from [each for each in paths if each in self._offered.names] or paths
        for path in self._api.modules:
            last_two = ".".join(path.split(".")[-2:])
            if name_of(path) in mentions.modules or last_two in mentions.dotted:
                yield path

    def _longest_known(self, dotted: str) -> str | None:
        """Less what is inside a class. A name that a module lacks says nothing of the module."""
        if dotted in self._api.modules:
            return dotted
        for path in upwards_from(dotted):
            module = self._api.modules.get(parent_of(path))
            if module:
                return path if name_of(path) in module.members else None
        return None

    @functools.cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        """Such as `slug` and `tools.slug`, for `pkg.tools.slug`."""
        paths = defaultdict(list)
        for module in self._api.modules.values():
            for name in module.members:
                for short in (name, f"{name_of(module.path)}.{name}"):
                    paths[short].append(f"{module.path}.{name}")
        return paths


class _Promised:
    """Names, and the objects that they give or that the types of those mention."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.names: set[str] = set()
        self._holders: set[str] = set()  # the modules that have any of those
        self.objects: list[str] = []  # each by the path at which it is written
        self._homes: set[str] = set()

    def copy(self) -> _Promised:
        other = _Promised(self._view)
        other.names, other._holders = set(self.names), set(self._holders)
        other.objects, other._homes = list(self.objects), set(self._homes)
        return other

    def has(self, path: str, as_name: bool) -> bool:
        modules = self._view.api.modules
        if path in self.names or path in self._holders:
            return True
        if as_name and parent_of(path) in modules:
            return False
        if self._is_an_override(path):
            return True
        for each in upwards_from(path):
            if target := self._view.resolve(each):
                if target.path in self._homes or each in self._homes:
                    return True
                if isinstance(target.object, Module):  # for a new name, its module decides
                    return each != path and not self._view.resolve(path) and each in self.names
        return True

    def _is_an_override(self, path: str) -> bool:
        """Users may be given any subclass where its base is promised, and use it as one."""
        cls = self._view.api.classes.get(parent_of(path))
        bases = [base for base in cls.bases if base in self._homes] if cls else []
        return any(self._view.resolve(f"{base}.{name_of(path)}") for base in bases)

    def add(self, path: str) -> None:
        pending = [path]
        while pending:
            path = pending.pop()
            if path not in self.names:
                self.names.add(path)
                self._holders.update(upwards_from(parent_of(path)))
                pending += self._enter(path)

    def _enter(self, path: str) -> Iterator[str]:
        """The names that come with this one."""
        if module := self._view.api.modules.get(path):
            yield from (f"{path}.{name}" for name in module.members)
        if parent_of(path) in self._view.api.classes:
            yield parent_of(path)
        target = self._view.resolve(path)
        if target is None or target.path in self._homes:
            return
        if isinstance(target.object, Module):
            yield target.path
            return
        self._homes.add(target.path)
        self.objects.append(target.path)
        if isinstance(target.object, Class):
            for base in target.object.bases:  # whose members users meet, and not its name
                yield from self._enter(base)
            yield from (each.name for _, each in mentions_by(target.object))
            for name, member in target.object.members.items():
                yield from _values_named_by(member)
                if f"{target.path}.{name}" in self._view.api.classes:
                    yield f"{target.path}.{name}"
        else:
            yield from (each.name for each in types_named_by(target.object))
            yield from _values_named_by(target.object)


def _values_named_by(member: Member) -> Iterator[str]:
    """Its class, what it is another name of, and what its value or its defaults refer to."""
    for definition in definitions_of(member):
        if isinstance(definition, Function):
            values = [each.default for form in definition.forms for each in form.parameters]
        else:
            values = [definition.value, *definition.items]
            yield definition.alias_of or ""
        yield definition.mtype or ""
        for value in filter(None, values):
            yield from (node.path for node in nodes_of(value) if isinstance(node, Reference))


def _is_a_front(module: Module, hints: Hints) -> bool:
    """Whether it is a package, or is there to give out what a private module defines."""
    file = hints.module_files.get(module.path)
    if file is None:
        return False
    places = (hints.locations.get(f"{module.path}.{name}") for name in module.members)
    return file.endswith("__init__.py") or any(place[0] != file for place in filter(None, places))
