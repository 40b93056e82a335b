"""Which names are public in a module that has no `__all__` to say so."""

from __future__ import annotations

import sys

from ..source.facts import (
    Binding,
    ClassStatement,
    Declaration,
    FunctionStatement,
    Import,
    effective,
    is_temporary,
)
from ..source.names import Source
from ..source.scopes import SourceFile
from .objects import instance_dict, is_module, top_level


class Publicity:
    """Tells what one module defines or re-exports from what it merely imports or leaves over."""

    def __init__(self, module: str, file: SourceFile | None, source: Source) -> None:
        self._module = module
        self._file = file
        self._source = source
        self._reexports = file is not None and (file.is_package or _is_shim(file))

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

    def _is_public_without_statement(self, file: SourceFile, name: str, value: object) -> bool:
        other = self._source.star_source(file, name)
        if other is None:
            return not is_module(value)  # made at run time, or by compiled code
        if not self._reexports or not self._source.owns(other):
            return False
        return is_meant_for_star(self._source, other, name)

    def _is_reexported(self, file: SourceFile, bindings: list[Binding], value: object) -> bool:
        if any(map(_is_explicit_import, bindings)) or any(map(_is_def_or_class, bindings)):
            return True
        if not self._reexports or value is sys.modules.get(top_level(self._module)):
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
        if name not in ("__getattr__", "__dir__") and any(map(_is_def_or_class, bindings)):
            return False
    return True


def _is_explicit_import(binding: Binding) -> bool:
    return isinstance(binding, Import) and binding.is_explicit


def _is_def_or_class(binding: Binding) -> bool:
    return isinstance(binding, (FunctionStatement, ClassStatement))
