"""The API reference against the API, in both directions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from apicompat.docs import rules
from apicompat.docs.listing import Entry
from apicompat.errors import ApicompatError
from apicompat.model.api import Attribute, Class, Function, Module
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import within
from apicompat.resolve.view import Target, View
from apicompat.resolve.wording import noun


class Reference:
    def __init__(self, view: View, is_hidden: Callable[[str], bool]) -> None:
        self.view, self.is_hidden = view, is_hidden

    def listable(self, module: Module) -> Iterator[tuple[str, Target]]:
        """The names that a module's page should have."""
        for name, member in module.members.items():
            target = self.view.follow(module.path, member)
            thing = target.object
            is_noise = isinstance(thing, Module) or (
                isinstance(thing, Attribute) and thing.kind in ("module", "type_variable")
            )
            if not (
                is_noise
                or name.startswith("_")
                or member.deprecated
                or thing.deprecated
                or self.is_hidden(target.path)
            ):
                yield name, target

    def check(
        self,
        entries: Sequence[Entry],
        packages: Sequence[str],
        existing: Mapping[str, str],
        is_ignored: Callable[[str], bool],
    ) -> Iterator[Finding]:
        """`existing` has the names that the probe found, each with its public path if any."""
        listed: set[str] = set()
        covered: dict[str, Entry] = {}
        modules = self.view.api.modules
        for entry in entries:
            inside = [
                each
                for each in entry.candidates
                if any(within(each, package) for package in packages)
            ]
            name = next((each for each in inside if each in existing or self._resolve(each)), None)
            if name is None:
                is_elsewhere = (
                    entry.module is not None
                    and not inside
                    and not any(within(entry.module, each) for each in packages)
                )
                if entry.is_required and not is_elsewhere and not any(map(is_ignored, inside)):
                    message = (
                        f"the listing has {entry.name!r}, which is not in {', '.join(packages)}"
                    )
                    rule = rules.LISTING_ENTRY_UNRESOLVED
                    yield Finding(
                        rule.id,
                        rule.severity,
                        (inside or entry.candidates)[0],
                        message,
                        subject=Subject("listed name", (entry.name,), new=", ".join(packages)),
                        file=str(entry.file),
                        line=entry.line,
                    )
                continue
            target = self._resolve(name) or self._resolve(existing[name])
            listed.add(target.path if target else name)
            module = modules.get(name) if entry.is_page else target.object if target else None
            if isinstance(module, Module):
                chosen = module.members if entry.has_all_members else entry.excused
                listed.update(
                    self.view.follow(module.path, module.members[each]).path
                    for each in chosen
                    if each in module.members
                )
                home = module.path if entry.is_page else None
            else:
                # A dotted entry on one module's page doesn't make that page another module's.
                is_under_page = entry.module is not None and name != entry.name
                home = entry.module if is_under_page else name.rpartition(".")[0]
            if home and home in modules:
                covered.setdefault(home, entry)
        for path in sorted(covered, key=lambda each: (each.count("."), each)):
            for name, target in self.listable(modules[path]):
                if target.path not in listed and not is_ignored(f"{path}.{name}"):
                    listed.add(target.path)
                    rule, message = (
                        rules.LISTING_ENTRY_MISSING,
                        f"{noun(target.object)} {name!r} is not in the listing",
                    )
                    yield Finding(
                        rule.id,
                        rule.severity,
                        f"{path}.{name}",
                        message,
                        subject=Subject(noun(target.object), (name,)),
                        file=str(covered[path].file),
                        line=covered[path].line,
                    )

    def _resolve(self, name: str) -> Target | None:
        return self.view.resolve(name) if name.count(".") < 100 else None

    def page(self, path: str) -> str:
        """A Sphinx page that lists a module, to start from."""
        if path not in self.view.api.modules:
            raise ApicompatError(f"{path} is not a public module")
        titles: dict[type, str] = {Class: "Classes", Function: "Functions"}
        groups: dict[str, list[str]] = {"Classes": [], "Functions": [], "Data": []}
        for name, target in self.listable(self.view.api.modules[path]):
            title = titles.get(type(target.object), "Data")
            groups[title].append(name)
        lines = [f"``{path}``", "=" * (len(path) + 4), "", f".. automodule:: {path}"]
        for title, names in groups.items():
            if names:
                lines += [
                    "",
                    title,
                    "-" * len(title),
                    "",
                    ".. autosummary::",
                    "   :toctree: _autosummary",
                    "",
                ]
                lines += [f"   {name}" for name in sorted(names)]
        return "\n".join(lines) + "\n"
