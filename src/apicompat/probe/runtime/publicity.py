"""Which names are public in a module that has no `__all__` to say so."""

from __future__ import annotations

import sys

from ...model.paths import is_public_path, parent_of
from ...source.facts import Binding, effective, is_def_or_class, is_temporary
from ...source.names import Source
from ...source.scopes import SourceFile
from ...source.statements import Assignment, Declaration, Import
from .objects import instance_dict, is_module, top_level

VERSION = "__version__"


class Publicity:
    """Tells what one module defines or re-exports from what it merely imports or leaves over."""

    def __init__(self, module: str, file: SourceFile | None, source: Source) -> None:
        self._module = module
        self._file = file
        self._source = source
        self.reexports = file is not None and (file.is_package or _is_shim(file))

    def is_public(self, name: str, value: object) -> bool:
        if name.startswith("_"):
            return False
        if self._file is None:
            return not is_module(value)
        bindings = effective(self._file.facts.names.get(name, []))
        bindings = [each for each in bindings if not isinstance(each, Declaration)]
        if self._file.is_stub or not bindings:
            return self._is_public_without_statement(self._file, name, value)
        if Import in map(type, bindings):
            return self._is_reexported(self._file, bindings, value)
        return not all(map(is_temporary, bindings))

    def offers_version(self) -> bool:
        """For a module that has a `__version__`. A submodule imports that only to use it."""
        if self._file is None or "." not in self._module:
            return True
        bindings = self._file.facts.names.get(VERSION, ())
        is_root = not self._source.owns(parent_of(self._module))
        return is_root or any(isinstance(each, Assignment) for each in bindings)

    def may_have_implicit_exports(self) -> bool:
        stub = self._source.module(self._module, prefer_stub=True)
        return stub is not None and (stub.is_stub or bool(stub.facts.star_imports))

    def is_implicit_export(self, name: str) -> bool:
        """For a name that isn't public otherwise: whether type checkers take it as re-exported."""
        if self._file is None or name.startswith("_"):
            return False
        stub = self._source.module(self._module, prefer_stub=True)
        if stub and stub.is_stub:
            if any(map(_is_explicit_import, stub.facts.names.get(name, ()))):
                return True
        elif name in self._file.facts.names:
            return False
        other = self._source.stars.giver(stub or self._file, name)
        if other is None or not self.passes_on(other):
            return False
        return is_meant_for_star(self._source, other, name)

    def passes_on(self, other: str) -> bool:
        """Whether `from other import *` re-exports, where the module has code of its own."""
        if not self._source.owns(other):
            return False
        is_only_way = not is_public_path(other.partition(".")[2])
        return is_only_way or self._source.is_typed(self._module)

    def _is_public_without_statement(self, file: SourceFile, name: str, value: object) -> bool:
        other = self._source.stars.giver(file, name)
        if other is None:
            return not is_module(value)  # made at run time, or by compiled code
        if not self.reexports or not self._source.owns(other):
            return False
        return is_meant_for_star(self._source, other, name)

    def _is_reexported(self, file: SourceFile, bindings: list[Binding], value: object) -> bool:
        if any(map(_is_explicit_import, bindings)) or any(map(is_def_or_class, bindings)):
            return True
        if not self.reexports or value is sys.modules.get(top_level(self._module)):
            return False
        for binding in bindings:
            if isinstance(binding, Import) and self._source.owns(file.absolute(binding.module)):
                return True
        return False


def is_meant_for_star(source: Source, module: str, name: str) -> bool:
    """`import *` from a module without `__all__` also drags along that module's imports."""
    names = instance_dict(sys.modules.get(module))
    if "__all__" in names:
        return True
    file = source.module(module)
    origin = source.lookup(file, name)
    if file is None or origin is None:
        return not is_module(names.get(name))
    if origin.definition:
        return not is_temporary(origin.definition.binding)
    if any(map(_is_explicit_import, file.facts.names.get(name, ()))):
        return True
    return source.owns(origin.dotted) and not is_module(names.get(name))


def _is_shim(file: SourceFile) -> bool:
    """A module with no code of its own is there to pass on another's names."""
    for name, bindings in file.facts.names.items():
        if name not in ("__getattr__", "__dir__") and any(map(is_def_or_class, bindings)):
            return False
    return True


def _is_explicit_import(binding: Binding) -> bool:
    return isinstance(binding, Import) and binding.is_explicit
