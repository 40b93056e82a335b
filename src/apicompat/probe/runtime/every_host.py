"""The package as every Python, platform and set of extras has it: the import, and the source."""

from __future__ import annotations

import sys
from collections import ChainMap
from collections.abc import Mapping

from ...model.conditions import ALWAYS, Condition, any_of
from ...source.facts import effective
from ...source.names import Source
from ...source.scopes import AnyDefinition, ClassDefinition, Origin, SourceFile
from ...source.statements import Assignment
from .conditional_exports import ConditionalExports
from .conditional_members import ConditionalMembers
from .exports import PublicModule
from .loading import Loader
from .objects import module_name
from .skeletons.making import Skeletons
from .skipped_modules import skipped_files
from .standard import fallback_bases, renamed_standard_classes
from .statements import ClassStatements
from .this_host import ThisHost, Variant
from .unexported import UnexportedClasses


class EveryHost(ThisHost):
    prefers_homes = True  # to a module that only imports a class, however short its path

    def __init__(self, source: Source, loader: Loader) -> None:
        self._source = source
        self._loader = loader
        self._skeletons = Skeletons(source)
        self._exports = ConditionalExports(source, self._skeletons, loader)
        self._members = ConditionalMembers(source, self._skeletons)
        self._unexported = UnexportedClasses(source, self._skeletons, loader)
        # Each of these grows as the work goes on.
        self.skeleton_definitions = self._skeletons.class_definitions
        self.twins = self._skeletons.twins
        self.exports = self._exports.by_path
        self.unexported = self._unexported.by_name

    def skipped_modules(self) -> dict[str, PublicModule]:
        """Those that can't be imported here, as their source shows them."""
        files = skipped_files(self._loader, self._source)
        for path in files:
            self._skeletons.add_module(path)
        return {path: self._exports.of_skipped(path, file) for path, file in files.items()}

    def imported_module(self, path: str, public: PublicModule) -> PublicModule:
        """With the names that it exports only on other hosts."""
        return self._exports.of_imported(path, public)

    def members(self, cls: type, definition: ClassDefinition | None) -> dict[str, list[Variant]]:
        """Those that are not simply as the live class has them."""
        return self._members.of(cls, definition) if definition else {}

    def when_declared(self, definition: AnyDefinition) -> Condition:
        """Where this statement, or another about the same name, is run."""
        guards = [each.nesting.guards for each in definition.siblings]
        if not guards or not all(guards):
            return ALWAYS
        condition = self._source.guards.condition
        return any_of(condition(each, definition.scope) or ALWAYS for each in guards)

    def foreign_names(self, statements: ClassStatements) -> Mapping[int, str]:
        """By id: the classes that go by another's name, since that differs between hosts."""
        fallbacks = fallback_bases(statements.definitions(), self._skeletons, self._source)
        return ChainMap(self._skeletons.foreign_bases.names, renamed_standard_classes(), fallbacks)

    def unexported_name(self, origin: Origin) -> str | None:
        """For a class that has no public path: its key in `unexported`."""
        return self._unexported.name_of(origin)

    def is_unverified(self, value: object, definition: AnyDefinition | None) -> bool:
        """Whether a host that can import its module may see more in it."""
        if not self._skeletons.is_doubtful(value):
            return False
        return definition is None or definition.file.module not in sys.modules

    def is_skipped(self, public: PublicModule) -> bool:
        return public.module is self._skeletons.modules.get(module_name(public.module))

    def makes_names(self, file: SourceFile) -> bool:
        """Whether running the module may bind names that its source doesn't show."""
        return self._source.stars.makes_names(file)

    def may_differ(self, origin: Origin) -> bool:
        """Whether it is a variable to which another host may assign another value."""
        definition = origin.definition
        if origin.is_certain or definition is None:
            return False
        bindings = effective(definition.siblings)
        return len(bindings) > 1 and all(isinstance(each, Assignment) for each in bindings)
