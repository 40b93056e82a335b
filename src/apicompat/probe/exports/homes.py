"""Where a live class or function is from: a statement of this package, or another package."""

from __future__ import annotations

import importlib
import types
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...model.identity import address
from ...model.paths import is_public_path
from ...source.facts import ClassStatement
from ...source.names import Source
from ...source.scopes import ClassDefinition, Definition, FunctionDefinition, SourceFile
from ..objects import (
    attempt,
    by_identity,
    class_dict,
    identifiers_in,
    is_class,
    is_stdlib,
    loaded,
    module_of,
    qualname,
)

_PUBLIC_TWINS = {
    "_collections_abc": "collections.abc",
    "_frozen_importlib": "importlib.machinery",
    "_frozen_importlib_external": "importlib.machinery",
    "_py_warnings": "warnings",
    "_thread": "threading",
    "nt": "os",
    "ntpath": "os.path",
    "posix": "os",
    "posixpath": "os.path",
}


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
        key = address(cls)
        if key not in self._definitions and "<locals>" in qualname(cls).split("."):
            self._match_local(cls)
        return self._definitions.get(key) or self._skeletons.get(key)

    def has(self, cls: type) -> bool:
        """Whether the class can be reached by the name that its statement gives it."""
        return address(cls) in self._definitions or address(cls) in self._skeletons

    def definitions(self) -> list[ClassDefinition]:
        """Of the live classes."""
        return list(self._definitions.values())

    def written_names(self, cls: type) -> list[str]:
        """What its statement binds, in its body or through `self`."""
        definition = self.find(cls)
        if definition is None:
            return []
        return [*definition.binding.names, *definition.binding.instance_attributes]

    def names_in(self, classes: Iterable[type]) -> Iterator[str]:
        """All that the classes have here, and all that their statements bind."""
        for cls in classes:
            yield from identifiers_in(class_dict(cls))
            yield from self.written_names(cls)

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
        known = self._definitions.get(address(cls))
        if known is None or (_holds_code(statement, cls) and not _holds_code(known.binding, cls)):
            self._definitions[address(cls)] = Definition(file, statement)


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


@by_identity
def name_at_home(value: Any, source: Source) -> str | None:
    """The shortest public path to another package's object, so that private moves don't show."""
    if is_class(value):
        module, name = module_of(value), qualname(value)
    else:
        module, name = attempt(value, "__module__"), attempt(value, "__qualname__")
    if type(module) is not str or type(name) is not str or source.owns(module):
        return None
    for dotted in _possible_names(module, name):
        if is_public_path(dotted) and loaded(dotted) is value:
            return as_foreign_name(dotted)
    return None


def _possible_names(module: str, name: str) -> list[str]:
    if is_stdlib(module) and (module.startswith("_") or module in _PUBLIC_TWINS):
        twin = _PUBLIC_TWINS.get(module, module.lstrip("_"))
        try:
            importlib.import_module(twin)
        except ImportError:
            return []
        return [f"{twin}.{name.lstrip('_')}"]
    parts = module.split(".")
    return [".".join([*parts[:count], name]) for count in range(1, len(parts) + 1)]


def as_foreign_name(dotted: str) -> str | None:
    """None if it is private. Whether `typing` or its backport has a name depends on the Python."""
    package, _, name = dotted.partition(".")
    if not is_public_path(dotted):
        return None
    return f"typing.{name}" if package == "typing_extensions" and name else dotted
