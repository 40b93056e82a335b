"""The default dialect's walk: every public module and class, as `apicompat.model` reads them."""

from __future__ import annotations

from typing import Any

from . import protos
from .annotations import Annotations
from .catalogue import Catalogue, identity
from .classes import Classes
from .constants import Constants
from .exports import Export, Exports
from .expressions import Expressions
from .fields import form_of
from .loading import Loader
from .members import Member, Members, attribute
from .objects import instance_dict, is_class, is_module, mro, offered
from .signatures import Signatures
from .source import Definition, Scope, Source
from .stubs import module_stub


class Walk:
    def __init__(self, loader: Loader, source: Source) -> None:
        self.loader, self.source = loader, source
        self.catalogue = Catalogue(loader, source)
        self.signatures = Signatures(Annotations(Expressions(Constants(self.catalogue))))
        self.members = Members(self.signatures)
        self.classes = Classes(self.members)
        self.api: dict[str, list[dict[str, Any]]] = {"modules": [], "classes": []}
        self.described: dict[str, Member] = {}
        self.locations: dict[str, dict[str, int]] = {}  # file, then path, to line

    def run(self) -> None:
        for path, exports in self.catalogue.modules.items():
            self.loader.announce(f"reading {path}")
            self._module(path, exports)
        by_depth = sorted(self.catalogue.classes.items(), key=lambda item: len(mro(item[1])))
        for count, (path, cls) in enumerate(by_depth):
            if count % 100 == 0:
                self.loader.announce(f"reading the classes of {self.loader.request.package}")
            data, members = self.classes.describe(cls)
            for name, member in self.classes.defined(cls).items():
                if name not in members and "alias_of" not in member.data:
                    self._note(f"{path}.{name}", member)
            self._note(
                path, Member(data, cls, self.catalogue.definition(cls) or self._export_place(path))
            )
            self.api["classes"].append(
                {"path": path, **data, "members": self._listing(path, members)}
            )

    def hints(self) -> dict[str, Any]:
        """What only live code can tell the rules. None of it reaches a golden."""
        importable = {}
        for path, exports in self.catalogue.modules.items():
            names = self.loader.first_seen.get(path) or instance_dict(exports.module)
            importable[path] = " ".join(
                n for n in names if type(n) is str and n not in exports.names
            )
        foreign = {}
        for cls in self.catalogue.classes.values():
            for base in self.catalogue.ancestors(cls):
                name = self.catalogue.type_name(base)
                if id(base) not in self.catalogue.paths and name not in foreign:
                    ancestors = filter(None, map(self.catalogue.type_name, mro(base)[1:]))
                    foreign[name] = {"ancestors": list(ancestors), "members": sorted(offered(base))}
        return {"locations": self.locations, "importable": importable, "foreign": foreign}

    def _module(self, path: str, exports: Exports) -> None:
        members = {}
        for name, export in exports.names.items():
            member = self._export(f"{path}.{name}", name, export)
            member.data.update(
                {flag: True for flag in ("deprecated", "unlisted") if getattr(export, flag)}
            )
            members[name] = member
        file = exports.source
        data = {
            "path": path,
            "has_all": exports.has_all,
            "deprecated": file is not None
            and self.signatures.warns(file.facts["warns"], Scope(file)),
            "members": self._listing(path, members),
        }
        self.api["modules"].append(data)
        if file and file.file.endswith((".py", ".pyi")):
            self.locations.setdefault(file.file, {})[f"module {path}"] = 1

    def _export(self, path: str, name: str, export: Export) -> Member:
        value, origin = export.value, export.origin
        place = origin.definition if origin else None
        if foreign := self.catalogue.foreign_export(export):
            return Member(attribute(name, "value", alias_of=foreign))
        if is_module(value):
            target = self.catalogue.module_paths.get(id(value))
            real = str(instance_dict(value).get("__name__"))
            if target or self.source.owns(real):
                return Member(attribute(name, "module", alias_of=target))
            return Member(attribute(name, "value"))  # chosen at run time, from what is installed
        key = identity(export, path)
        target = self.catalogue.paths[key]
        if is_class(value):
            return Member(attribute(name, "class", alias_of=target))
        if target != path:
            is_routine = self.members.is_routine(value, place)
            return Member(attribute(name, "function" if is_routine else "value", alias_of=target))
        if (values := protos.enum_values(value)) is not None:
            listed = [attribute(n, "enum_member", value=str(v)) for n, v in sorted(values.items())]
            self.api["classes"].append(
                {"path": path, "form": "enum", "bases": ["object"], "members": listed}
            )
            return Member(attribute(name, "class"))
        homes = [origin.dotted] if origin and not origin.rest else []
        stub = module_stub(self.source, [*self.catalogue.aliases[key], *homes])
        member = self.members.describe(name, value, origin, stub)
        cls = type(value)
        if "kind" in member.data and "attributes" in member.data and form_of(cls) != "enum":
            data, members = self.classes.describe_object(cls)
            if members:
                self.api["classes"].append(
                    {"path": path, **data, "members": self._listing(path, members)}
                )
                del member.data["attributes"]
                member.data["mtype"] = path
        return member

    def _export_place(self, path: str) -> Definition | None:
        parent, _, name = path.rpartition(".")
        exports = self.catalogue.modules.get(parent)
        origin = exports.names[name].origin if exports and name in exports.names else None
        return origin.definition if origin else None

    def _listing(self, parent: str, members: dict[str, Member]) -> list[dict[str, Any]]:
        listing = []
        for name in sorted(members):
            path, data = f"{parent}.{name}", members[name].data
            if not self.loader.excluded(path):
                if "alias_of" not in data:
                    self._note(path, members[name])
                elif data["alias_of"] == path:
                    data = {key: fact for key, fact in data.items() if key != "alias_of"}
                listing.append(data)
        return listing

    def _note(self, path: str, member: Member) -> None:
        self.described[path] = member
        if place := member.definition:
            self.locations.setdefault(place.module.file, {})[path] = place.binding["line"]
