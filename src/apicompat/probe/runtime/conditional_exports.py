"""The exports of a module as every host has them, whatever this one has made of the module."""

from __future__ import annotations

import sys

from ...model.conditions import ALWAYS, NEVER, Condition
from ...model.hosts import hosts_of
from ...model.paths import parent_of, upwards_from
from ...source.facts import binds_at_run_time, is_def_or_class
from ...source.guards import UNTOLD, Choice, varies
from ...source.names import Source
from ...source.scopes import Origin, Scope, SourceFile, defines_class, definition_of
from ...source.statements import Import
from .exports import Export, PublicModule
from .fallbacks import is_foreign, is_standard, without_fallbacks
from .loading import Loader
from .objects import instance_dict, is_public
from .publicity import VERSION, Publicity
from .skeletons.making import Skeletons
from .standard import is_copied_from_stdlib, standard_variant
from .this_host import ConditionalExport, Variant


class ConditionalExports:
    def __init__(self, source: Source, skeletons: Skeletons, loader: Loader) -> None:
        # Those names that are not simply as the import has them. `exports` has the first of each.
        self.by_path: dict[str, list[ConditionalExport]] = {}
        self._source = source
        self._skeletons = skeletons
        self._loader = loader

    def of_imported(self, path: str, public: PublicModule) -> PublicModule:
        file = public.file
        if file is None or not file.path.endswith(".py"):
            return public
        exports = {}
        for name in sorted(public.exports.keys() | self._perhaps_elsewhere(file, public)):
            live = public.exports.get(name)
            variants = self._variants(f"{path}.{name}", file, name, live)
            if variants is not None:
                live = self._keep(f"{path}.{name}", variants, live or self._blank(file, name))
            if live is not None:
                exports[name] = live
        dropped = [name for name in public.exports if name not in exports]
        unexported = [name for name in public.unexported if name not in exports]
        absent = [name for name in public.absent if name not in exports]
        return public._replace(
            exports=exports, unexported=(*unexported, *dropped), absent=tuple(absent)
        )

    def of_skipped(self, path: str, file: SourceFile) -> PublicModule:
        exports = {}
        names: set[str] = set()
        if file.path.endswith(".py"):  # a stub may have more names than its compiled module
            names = self._source.stars.bound_names(file) | self._listed(file).keys()
        for name in sorted(names):
            when = self._when_exported(f"{path}.{name}", file, name, is_exported_here=False)
            if when == NEVER:
                continue
            variants = self._from_source(file, name, when)
            if export := self._keep(f"{path}.{name}", variants, self._blank(file, name)):
                exports[name] = export
        unexported = tuple(sorted(names - exports.keys()))
        has_all = "__all__" in file.facts.names and self._loader.start.is_whole(path)
        return PublicModule(self._skeletons.modules[path], file, has_all, exports, unexported)

    def _perhaps_elsewhere(self, file: SourceFile, public: PublicModule) -> set[str]:
        """The names that another host may export, though this one doesn't."""
        present = instance_dict(public.module)
        absent = self._source.stars.bound_names(file).difference(present)
        return absent | self._listed(file).keys()

    def _listed(self, file: SourceFile) -> dict[str, Condition]:
        listing = self._source.stars.listing(file)
        return listing.entries if listing else {}

    def _variants(
        self, path: str, file: SourceFile, name: str, live: Export | None
    ) -> list[Variant] | None:
        """None if the import shows what every host has."""
        if live and is_copied_from_stdlib(file, name, live.value):
            return []
        when = self._when_exported(path, file, name, is_exported_here=live is not None)
        if when == NEVER:
            return None
        choices = self._source.choices_of(Scope(file), name)
        if any(map(self._fails_everywhere, choices)):
            return None
        if when != ALWAYS or varies(choices) or any(map(self._is_unsteady, choices)):
            return self._from_source(file, name, when)
        if live and _has_definition(file, name) and self._is_mere_import(file, name, choices):
            return []  # its fallback is for a Python that is dead
        if live and (standard := standard_variant(live.value, live.origin, choices)):
            return [standard]
        return None

    def _is_unsteady(self, choice: Choice) -> bool:
        origin = choice.origin
        return origin is UNTOLD or self._skeletons.has_varying_base(definition_of(origin))

    def _when_exported(
        self, path: str, file: SourceFile, name: str, *, is_exported_here: bool
    ) -> Condition:
        if not is_exported_here and not self._loader.start.has_name(parent_of(path), name):
            return NEVER
        if name in self._listed(file):
            when = self._listed(file)[name]
        elif is_exported_here or self._is_public_unlisted(path, file, name):
            when = ALWAYS
        else:
            return NEVER
        return NEVER if self._loader.is_excluded(path) else when

    def _is_public_unlisted(self, path: str, file: SourceFile, name: str) -> bool:
        if self._loader.is_named_by_include(path) or self._loader.start.lists(path):
            return True
        publicity = Publicity(file.module, file, self._source)
        if name == VERSION:
            return publicity.offers_version()
        if self._source.stars.listed(file) is not None:
            return False
        if name not in file.facts.names:  # it comes from a star import
            is_passed_on = publicity.reexports or self._is_implicit(file, name)
            return is_public(name) and is_passed_on and self._is_meant_for_star(file, name)
        return publicity.is_public(name, None) or publicity.is_implicit_export(name)

    def _is_implicit(self, file: SourceFile, name: str) -> bool:
        publicity = Publicity(file.module, file, self._source)
        if "__all__" in file.facts.names or not publicity.may_have_implicit_exports():
            return False
        if name in file.facts.names:
            return publicity.is_implicit_export(name) and not publicity.is_public(name, None)
        stars = self._source.stars.imports_of(file, name)
        givers = [file.absolute(star.module) for star in stars]
        return not publicity.reexports and any(map(publicity.passes_on, givers))

    def _is_meant_for_star(self, file: SourceFile, name: str) -> bool:
        choices = self._source.choices_of(Scope(file), name)
        return any(each.origin.definition for each in choices)

    def _from_source(self, file: SourceFile, name: str, when: Condition) -> list[Variant]:
        choices = self._source.choices_of(Scope(file), name)
        if all(self._is_submodule(file, name, each.origin) for each in choices):
            return self._unbound(file, name, when)
        kept = without_fallbacks(choices, self._source.owns)
        if self._is_mere_import(file, name, kept) and not _is_chosen_by_a_setting(choices):
            return []
        kept = [Choice(when & each.when, each.origin) for each in kept if self._may_exist(each)]
        variants = self._skeletons.variants(kept)
        origin = self._source.lookup(file, name)
        if origin and not varies(choices) and choices[0].origin is not UNTOLD:
            return [
                each._replace(origin=origin) for each in variants
            ]  # as the import would have it
        return variants

    def _is_submodule(self, file: SourceFile, name: str, origin: Origin) -> bool:
        """Users can import it whether or not the package has, if it is listed."""
        is_below = origin.definition is None and origin.dotted == f"{file.module}.{name}"
        return is_below and self._source.module(origin.dotted) is not None

    def _unbound(self, file: SourceFile, name: str, when: Condition) -> list[Variant]:
        """A name in `__all__` that is a submodule, or that is made at run time."""
        return self._skeletons.variants([Choice(when, Origin(f"{file.module}.{name}"))])

    def _is_mere_import(self, file: SourceFile, name: str, choices: list[Choice]) -> bool:
        """Another package's name, which only its fallback made look like the module's own."""
        imports = [each for each in file.facts.names.get(name, ()) if isinstance(each, Import)]
        imports = list(filter(binds_at_run_time, imports))
        if name in self._listed(file) or not imports or any(each.is_explicit for each in imports):
            return False
        if name in instance_dict(sys.modules.get(file.module)).get("__all__", ()):
            return False
        return all(is_foreign(each, self._source.owns) for each in choices)

    def _may_exist(self, choice: Choice) -> bool:
        """Not if it is looked for in one of the package's modules that plainly lacks it."""
        origin = choice.origin
        if origin.definition or not self._source.owns(origin.dotted):
            return True
        if self._source.module(origin.dotted):
            return True
        home = self._source.module(parent_of(origin.dotted))
        if home is None:  # a platform's extension module leaves no trace on the others
            return choice.when.is_about_hosts or not self._loader.files.is_deleted(origin.dotted)
        return not home.path.endswith(".py") or self._source.stars.makes_names(home)

    def _fails_everywhere(self, choice: Choice) -> bool:
        """A `try` hides an import that is broken just as well as one that lacks a dependency."""
        failures = self._loader.record.failures
        for module in upwards_from(choice.origin.dotted) if failures else ():
            if module in failures and self._loader.skipping.is_own_fault(failures[module]):
                return True
        return False

    def _blank(self, file: SourceFile, name: str) -> Export:
        unlisted = "__all__" in file.facts.names and name not in self._listed(file)
        listing = self._source.stars.listing(file)
        unlisted = unlisted and name != VERSION and bool(listing and listing.is_complete)
        return Export(None, None, unlisted=unlisted, implicit=self._is_implicit(file, name))

    def _keep(self, path: str, variants: list[Variant], model: Export) -> Export | None:
        exports = [
            ConditionalExport(when, model._replace(value=value, origin=origin))
            for when, value, origin in variants
        ]
        if not exports:
            return None
        self.by_path[path] = exports
        return exports[0].export


def _is_chosen_by_a_setting(choices: list[Choice]) -> bool:
    """The module's own class is then no fallback for an import that may fail."""
    first = choices[0]
    is_understood = all("import" in each.text or hosts_of(each.text) for each in first.when.tests)
    if is_understood or is_standard(first):
        return False
    return any(defines_class(each.origin.definition) for each in choices)


def _has_definition(file: SourceFile, name: str) -> bool:
    bindings = file.facts.names.get(name, ())
    return any(map(is_def_or_class, bindings))
