"""The names under which goldens know other packages' objects."""

from __future__ import annotations

import importlib
import types
from collections.abc import Callable, Mapping
from typing import Any

from ...model.paths import is_public_path
from .exports import Export
from .modules import loaded
from .objects import attempt, is_a, is_class, is_function, is_stdlib, module_of, qualname
from .statements import ClassStatements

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


class ForeignNames:
    """Its methods give None for the package's own objects, and for those with no public name."""

    def __init__(
        self, owns: Callable[[str], bool], statements: ClassStatements, given: Mapping[int, str]
    ) -> None:
        """`given` has, by id, the classes that go by a name other than their own."""
        self._given = given
        self._owns = owns
        self._statements = statements
        self._names: dict[int, str | None] = {}

    def of_export(self, export: Export) -> str | None:
        """The name by which the source imports it, if that is public."""
        origin = export.origin
        if origin and not origin.definition and not self._owns(origin.dotted):
            if is_public_path(origin.dotted):
                return _without_backport(origin.dotted)
        return self.of(export.value)

    def of(self, value: Any) -> str | None:
        """Only a class or a function knows where it is from."""
        if is_class(value):
            if self.is_renamed(value):
                name = self._given[id(value)]
                return _without_backport(name) if is_public_path(name) else None
            if self._statements.has(value):
                return None
            return self._name(value, module_of(value), qualname(value))
        if is_function(value) or is_a(value, types.BuiltinFunctionType):
            return self._name(value, attempt(value, "__module__"), attempt(value, "__qualname__"))
        return None

    def is_renamed(self, cls: type) -> bool:
        return id(cls) in self._given

    def _name(self, value: object, module: object, name: object) -> str | None:
        if type(module) is not str or type(name) is not str or self._owns(module):
            return None
        if id(value) not in self._names:
            self._names[id(value)] = _public_name(value, module, name)
        return self._names[id(value)]


def _public_name(value: object, module: str, name: str) -> str | None:
    """The shortest public path to the object, so that its moves in private don't show."""
    for dotted in _possible_names(module, name):
        if is_public_path(dotted) and loaded(dotted) is value:
            return _without_backport(dotted)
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


def _without_backport(dotted: str) -> str:
    """Which of the two modules supplies a name depends on the Python."""
    package, _, name = dotted.partition(".")
    if package == "typing_extensions" and name:
        return f"typing.{name}"
    return dotted
