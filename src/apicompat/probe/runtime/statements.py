"""The statement in the source that made a live class or function."""

from __future__ import annotations

import types
from collections.abc import Iterable, Mapping
from typing import Any

from ...source.facts import ClassStatement
from ...source.names import Source
from ...source.scopes import ClassDefinition, Definition, FunctionDefinition, SourceFile
from .modules import loaded
from .objects import class_dict, is_class, is_stdlib, module_of, qualname


class ClassStatements:
    """Matches classes to statements through their modules: `__module__` is often rewritten."""

    def __init__(
        self, source: Source, modules: Iterable[str], skeletons: Mapping[int, ClassDefinition]
    ) -> None:
        self._source = source
        self._skeletons = skeletons
        self._definitions: dict[int, ClassDefinition] = {}
        for name in modules:
            file = source.module(name)
            if file and not file.is_stub and file.module == name:
                self._match_all(file)

    def find(self, cls: type) -> ClassDefinition | None:
        if id(cls) not in self._definitions and "<locals>" in qualname(cls).split("."):
            self._match_local(cls)
        return self._definitions.get(id(cls)) or self._skeletons.get(id(cls))

    def has(self, cls: type) -> bool:
        """Whether the class can be reached by the name that its statement gives it."""
        return id(cls) in self._definitions or id(cls) in self._skeletons

    def definitions(self) -> list[ClassDefinition]:
        """Of the live classes."""
        return list(self._definitions.values())

    def _match_all(self, file: SourceFile) -> None:
        for statement in file.facts.classes.values():
            value = loaded(f"{file.module}.{statement.qualname}")
            if is_class(value) and not statement.nesting.is_typing_only:
                self._match(value, file, statement)

    def _match_local(self, cls: type) -> None:
        """A class that a function made has no name in its module."""
        file = self._source.module(module_of(cls))
        if file is None:
            return
        for statement in file.facts.classes.values():
            if statement.qualname == qualname(cls):
                self._match(cls, file, statement)

    def _match(self, cls: type, file: SourceFile, statement: ClassStatement) -> None:
        if statement.nesting.is_conditional and not self._source.owns(module_of(cls)):
            return  # a fallback that wasn't needed
        known = self._definitions.get(id(cls))
        if known is None or (_holds_code(statement, cls) and not _holds_code(known.binding, cls)):
            self._definitions[id(cls)] = Definition(file, statement)


def _holds_code(statement: ClassStatement, cls: type) -> bool:
    for value in class_dict(cls).values():
        if type(value) is types.FunctionType:
            if statement.line <= value.__code__.co_firstlineno <= statement.last_line:
                return True
    return False


def function_statement(source: Source, code: Any, module: str) -> FunctionDefinition | None:
    """The `def` of a code object from this module, which may be another package's."""
    if is_stdlib(module) and not source.owns(module):
        return None
    # Bytecode that was moved or copied still names the file that it was compiled from.
    file = source.module(module)
    if file is None or not file.path.endswith(_base_name(code.co_filename)):
        if not code.co_filename.endswith(".py"):
            return None
        file = source.file(code.co_filename, module)
    statement = file.facts.functions.get(code.co_firstlineno)
    if statement is None:
        return None
    return Definition(file, statement)


def _base_name(path: str) -> str:
    """Of a path from any system."""
    return path.rpartition("/")[2].rpartition("\\")[2]
