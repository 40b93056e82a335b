"""The package just as this host has imported it, which is all that `docs` goes by."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...model.conditions import ALWAYS, Condition
from ...source.scopes import AnyDefinition, ClassDefinition, Origin, SourceFile
from .exports import Export, PublicModule
from .statements import ClassStatements


class Variant(NamedTuple):
    """What a name is under one condition."""

    when: Condition
    value: Any
    origin: Origin


class ConditionalExport(NamedTuple):
    when: Condition
    export: Export


class ThisHost:
    """It adds nothing to the import. `EveryHost` has the same methods, and explains them."""

    prefers_homes = False

    def __init__(self) -> None:
        self.skeleton_definitions: Mapping[int, ClassDefinition] = {}
        self.twins: Sequence[tuple[type, type]] = ()
        self.exports: Mapping[str, list[ConditionalExport]] = {}
        self.unexported: Mapping[str, list[Variant]] = {}

    def skipped_modules(self) -> dict[str, PublicModule]:
        return {}

    def imported_module(self, path: str, public: PublicModule) -> PublicModule:
        return public

    def members(self, cls: type, definition: ClassDefinition | None) -> dict[str, list[Variant]]:
        return {}

    def when_declared(self, definition: AnyDefinition) -> Condition:
        return ALWAYS

    def foreign_names(self, statements: ClassStatements) -> Mapping[int, str]:
        return {}

    def unexported_name(self, origin: Origin) -> str | None:
        return None

    def is_unverified(self, value: object, definition: AnyDefinition | None) -> bool:
        return False

    def is_skipped(self, public: PublicModule) -> bool:
        return False

    def makes_names(self, file: SourceFile) -> bool:
        return False

    def may_differ(self, origin: Origin) -> bool:
        return False
