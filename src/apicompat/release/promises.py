"""What a project has promised its users: what it offers or documents, and what they reach by that.

Nothing is taken for unpromised without evidence.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from apicompat.docs.mentions import (
    Documentation,
    Mentions,
    dotted_names_in,
    mentions_in,
    read_documentation,
    site_of_docs,
)
from apicompat.model.api import Api, Attribute, Class, alias_of
from apicompat.model.findings import Finding, paths_of
from apicompat.model.paths import (
    is_public_path,
    matcher,
    name_of,
    outermost,
    parent_of,
    upwards_from,
    within,
    within_any,
)
from apicompat.project.checkout import Checkout
from apicompat.project.metadata import entry_point_targets, project_table
from apicompat.project.metadata_files import MetadataFiles, normalized
from apicompat.project.settings import Settings
from apicompat.release.dependents import Dependents
from apicompat.resolve.reach import Reach
from apicompat.resolve.view import View
from apicompat.rules import presence
from apicompat.rules.comparison import start_of
from apicompat.sides.kinds import Release, SideDescription
from apicompat.sides.side_files import Files, files_of, in_working_tree
from apicompat.source.escapes import (
    SUBCLASSES,
    Escapes,
    docstring_in,
    imported_for_own_use,
    imported_in,
)
from apicompat.system.progress import Progress

_ABOUT_A_NAME = {
    presence.NAME_REMOVED.id,
    presence.NAME_LEFT_ALL.id,
    presence.NAME_UNEXPORTED.id,
}
# Promised code may import such a module when it is called.
_NEVER_EXCUSED = {presence.MODULE_UNIMPORTABLE.id, presence.WHEEL_UNIMPORTABLE.id}
_ABOUT_THE_RELEASE = re.compile(r"__\w+__|.*(version|release).*", re.IGNORECASE)


def promises_of(
    side: SideDescription, api: Api, checkout: Checkout, progress: Progress
) -> Promises:
    """The project's dependents say nothing of another library's release."""
    own = normalized(checkout.project_files.name)
    is_another = isinstance(side, Release) and normalized(side.distribution) != own
    dependents = None if is_another else Dependents(api, checkout, progress)
    return Promises(api, lambda: files_of(side, checkout, progress), checkout.settings, dependents)


def todays_promises(api: Api, checkout: Checkout) -> Promises:
    """By the docs as they are in the working tree."""
    return Promises(api, lambda: in_working_tree(checkout), checkout.settings)


class Promises:
    """Of one side. Each kind of evidence is read only for what the cheaper ones don't settle."""

    def __init__(
        self,
        api: Api,
        read_files: Callable[[], Files],
        settings: Settings,
        dependents: Dependents | None = None,
    ) -> None:
        self.dependents = dependents
        self._api = api
        self._view = View(api)
        self._read_files = read_files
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
        return self.has(paths_of(finding), as_names=is_about_a_name)

    def has(self, paths: Sequence[str], *, as_names: bool = False) -> bool:
        """Whether any is promised: as a name, or as the object that some promised name gives."""
        if self._why_off or any(
            each in self._packages or self._is_included(each) for each in paths
        ):
            return True

        def is_in(promised: Reach) -> bool:
            return any(promised.has(path, as_names) for path in paths)

        if is_in(self._offered) or any(map(self.why_everything, self._packages_of(paths))):
            return True
        if is_in(self._named) or is_in(self._reached):
            return True
        if any(within_any(path, self.documented_outside_all) for path in paths):
            return True
        return bool(self.dependents and self.dependents.using(paths))

    @functools.cached_property
    def documented_outside_all(self) -> list[str]:
        """The names that no golden has for want of an export, and that the docs give in full."""
        unexported = () if start_of(self._api) != "modules" else self._api.hints.unexported.items()
        paths = [f"{module}.{name}" for module, names in unexported for name in names]
        paths = [each for each in paths if is_public_path(each) and not self._view.resolve(each)]
        return [each for each in paths if each in self._documentation.everywhere.dotted]

    def names(self) -> Iterator[tuple[str, bool]]:
        """Each class, function and value of a module, once, and whether it is promised."""
        for module in self._api.modules.values():
            for name, member in module.members.items():
                is_a_module = isinstance(member, Attribute) and member.kind == "module"
                if not is_a_module and not alias_of(member):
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
            f"{sum(promised):,} of {len(promised):,} classes, functions and values are promised, "
            "by being exported or documented. A break of the others is a warning; "
            "`apicompat docs --print-unpromised` lists them."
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

    def _packages_of(self, paths: Sequence[str]) -> list[str]:
        return [each for each in self._packages if any(within(path, each) for path in paths)]

    @functools.cached_property
    def _files(self) -> Files:
        return self._read_files()

    @functools.cached_property
    def _documentation(self) -> Documentation:
        return read_documentation(self._files)

    @functools.cached_property
    def _sources(self) -> dict[str, str]:
        """The file of each of the packages' modules, private ones too."""
        tops = {package.partition(".")[0] for package in self._packages}
        sources = {}
        for file in sorted(self._files, key=len, reverse=True):  # the nearest to the top wins
            parts = file.removesuffix(".py").removesuffix("/__init__").split("/")
            for index, part in enumerate(parts):
                if part in tops and file.endswith(".py"):
                    sources[".".join(parts[index:])] = file
        return sources

    @functools.cached_property
    def _offered(self) -> Reach:
        parents = set(map(parent_of, self._api.modules))
        offered = []
        withheld: set[str] = set()
        for path, module in self._api.modules.items():
            file = self._sources.get(path, "")
            source = self._files.get(file, b"")
            names = [name for name, member in module.members.items() if not member.unlisted]
            if path in parents or path in self._packages or file.endswith("__init__.py"):
                offered.append(path)
                own = set() if module.has_all else imported_for_own_use(source).intersection(names)
                withheld.update(f"{path}.{name}" for name in own)
            else:
                imported = set(names) if module.has_all else imported_in(source)
                for name in names:
                    if name in imported or module.members[name].implicit_export:
                        offered.append(f"{path}.{name}")
            # A project warns only of what it knows to be used.
            offered += [
                f"{path}.{name}" for name in names if self._view.is_deprecated(f"{path}.{name}")
            ]
        # Users catch an exception wherever it is raised.
        offered += [cls.path for cls in self._api.classes.values() if _is_an_exception(cls)]
        reach = Reach(self._view, withheld)
        for path in offered:
            reach.add(path)
        return reach

    @functools.cached_property
    def _named(self) -> Reach:
        targets = entry_point_targets(project_table(MetadataFiles(self._files.get)))
        for name, data in self._files.items():
            if name.endswith("entry_points.txt"):
                targets.append(data.decode(errors="replace"))
        reach = self._offered.copy()
        for mentions in (self._documentation.everywhere, mentions_in("\n".join(targets))):
            for path in self._paths_in(mentions):
                reach.add(path)
        return reach

    @functools.cached_property
    def _reached(self) -> Reach:
        """With the classes that the code gives out, and what the docstrings of all this name."""
        reach = self._named.copy()
        escapes = Escapes(self._files[file] for file in set(self._sources.values()))
        classes = defaultdict(list)
        for path in self._api.classes:
            classes[name_of(path)].append(path)
        for module in sorted(reach.names & self._sources.keys()):
            self._add_named_in([docstring_in(self._files[self._sources[module]])], reach)
        for path in reach.objects:  # which grows
            cls = self._api.classes.get(path)
            owner, members = (name_of(path), list(cls.members)) if cls else ("", [name_of(path)])
            self._add_named_in(escapes.docstrings_of(owner, members), reach)
            names = escapes.reached_from(owner, members)
            if SUBCLASSES in names:
                names |= self._subclasses_of({owner, *names})
            for name in classes.keys() & names:
                for reached in classes.pop(name):
                    reach.add(reached)
        return reach

    def _add_named_in(self, docstrings: list[str], reach: Reach) -> None:
        dotted = dotted_names_in("\n".join(docstrings))
        for path in self._paths_in(Mentions(in_passing=dotted)):
            reach.add(path)

    def _subclasses_of(self, names: set[str]) -> set[str]:
        classes = self._api.classes.values()
        return {
            name_of(cls.path) for cls in classes if names.intersection(map(name_of, cls.bases[:-1]))
        }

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
        for name in (*mentions.modules, *filter(parent_of, mentions.dotted)):
            yield from self._modules_by_short_name.get(name, ())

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

    @functools.cached_property
    def _modules_by_short_name(self) -> dict[str, list[str]]:
        """Such as `tools` and `pkg.tools`, for `ns.pkg.tools`."""
        paths = defaultdict(list)
        for path in self._api.modules:
            for short in {name_of(path), ".".join(path.split(".")[-2:])}:
                paths[short].append(path)
        return paths


def _is_an_exception(cls: Class) -> bool:
    return any(base.endswith(("Error", "Exception", "Warning")) for base in cls.bases)
