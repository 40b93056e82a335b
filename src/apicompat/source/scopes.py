"""Places in the package's source: a file, a scope in it, and a statement there."""

from __future__ import annotations

import functools
import os
import re
import unicodedata
from collections.abc import Collection
from typing import Generic, NamedTuple, TypeGuard, TypeVar

from ..model.identity import address
from ..model.paths import name_of, parent_of
from .facts import Binding, ClassStatement, Facts, FunctionStatement, is_decorated
from .imports import ModuleName
from .statements import Assignment, Import

B_co = TypeVar("B_co", bound=Binding, covariant=True)


class SourceFile:
    def __init__(self, module: str, path: str, facts: Facts) -> None:
        self.module = module
        self.path = path
        self.facts = facts
        self.is_stub = path.endswith(".pyi")
        self.is_package = os.path.basename(path).startswith("__init__.") or os.path.isdir(path)

    @property
    def starred(self) -> list[str]:
        """The modules from which it imports `*`, in order."""
        return [self.absolute(each.module) for each in self.facts.star_imports]

    @property
    def shows_all_its_names(self) -> bool:
        is_open = bool(self.facts.star_imports) or "__getattr__" in self.facts.names
        return self.path.endswith(".py") and not is_open

    def absolute(self, imported: ModuleName) -> str:
        """The full name of a module that this file imports."""
        return imported.absolute(self.module if self.is_package else parent_of(self.module))

    def imported_by(self, binding: Import) -> str:
        """The full name of what one of its imports binds."""
        return ".".join(filter(None, (self.absolute(binding.module), binding.attribute)))

    def imports_submodule(self, binding: Binding, package: str) -> bool:
        """Whether the statement is `from package import name`."""
        if not isinstance(binding, Import):
            return False
        return binding.attribute == binding.name and self.absolute(binding.module) == package


class Scope(NamedTuple):
    """Where an expression stands."""

    file: SourceFile
    class_line: int = 0  # of the class whose body this is, if it is one's
    local_names: tuple[str, ...] = ()  # of the functions around it

    @property
    def cls(self) -> ClassStatement | None:
        return self.file.facts.classes.get(self.class_line)

    def outside_class(self) -> Scope:
        return _scope_outside_class(self.file, self.local_names)

    def widest_for(self, text: str) -> Scope:
        """The outermost scope in which the text surely means the same, so classes share work."""
        file, class_line, local_names = self
        if class_line and file.facts.classes[class_line].names.keys().isdisjoint(_words(text)):
            return _scope_outside_class(file, local_names)
        return self


@functools.cache
def _scope_outside_class(file: SourceFile, local_names: tuple[str, ...]) -> Scope:
    return Scope(file, 0, local_names)


@functools.cache
def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text))


class Definition(Generic[B_co]):
    """A statement, with the file that holds it."""

    __slots__ = ("binding", "file")

    def __init__(self, file: SourceFile, binding: B_co) -> None:
        self.file = file
        self.binding = binding

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self.binding is other.binding

    def __hash__(self) -> int:
        return address(self.binding)

    @property
    def scope(self) -> Scope:
        """The scope in which the statement stands."""
        nesting = self.binding.nesting
        return Scope(self.file, nesting.class_line, nesting.local_names)

    @property
    def siblings(self) -> list[Binding]:
        """Every binding of the same name in that scope."""
        facts = self.file.facts
        if class_line := self.binding.nesting.class_line:
            return facts.classes[class_line].names.get(self.binding.name, [])
        return facts.names.get(self.binding.name, [])


AnyDefinition = Definition[Binding]
ClassDefinition = Definition[ClassStatement]
FunctionDefinition = Definition[FunctionStatement]


def defines_class(definition: AnyDefinition | None) -> TypeGuard[ClassDefinition]:
    return definition is not None and isinstance(definition.binding, ClassStatement)


def defines_function(definition: AnyDefinition | None) -> TypeGuard[FunctionDefinition]:
    return definition is not None and isinstance(definition.binding, FunctionStatement)


def is_variable(definition: AnyDefinition | None) -> bool:
    """Assigned, and not just for the length of a loop or a `with`."""
    binding = definition.binding if definition else None
    return isinstance(binding, Assignment) and not binding.is_temporary


def has_decorator(definition: AnyDefinition | None, names: Collection[str]) -> bool:
    """Whether the statement is decorated with one of these."""
    if definition is None or not names:
        return False
    return any(is_decorated(definition.binding, name) for name in names)


def body_of(cls: ClassDefinition) -> Scope:
    """The scope inside a class."""
    return Scope(cls.file, cls.binding.line, cls.binding.nesting.local_names)


def lone_def(cls: ClassDefinition | None, name: str) -> FunctionDefinition | None:
    """The `def` of this name, if nothing else in the class's body binds it."""
    if cls is None:
        return None
    match cls.binding.names.get(name):
        case [FunctionStatement() as function]:
            return Definition(cls.file, function)
    return None


class Origin(NamedTuple):
    """What a name refers to: a statement in the package, or else just a dotted name."""

    dotted: str
    definition: AnyDefinition | None = None
    attributes: tuple[str, ...] = ()  # those read from what the statement defines
    is_certain: bool = True  # every step to it is bound once, unconditionally

    @property
    def full_name(self) -> str:
        return ".".join((self.dotted, *self.attributes))

    @property
    def name(self) -> str:
        """The last name, as it is spelled at its home, whatever it was imported as."""
        if self.attributes:
            return self.attributes[-1]
        return name_of(self.dotted)


# A variable of an enclosing function, which may hold anything.
LOCAL_VARIABLE = Origin("<local>", is_certain=False)


def definition_of(origin: Origin | None) -> AnyDefinition | None:
    """The statement that defines this very thing, not something that holds it."""
    if origin is None or origin.attributes:
        return None
    return origin.definition
