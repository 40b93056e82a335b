"""Following a name through the package's source to the statement that defines it."""

from __future__ import annotations

import ast
import builtins
import os
from collections.abc import Collection, Sequence
from typing import Protocol

from ..model.paths import upwards_from, within
from .cache import FactCache
from .expressions import parse
from .facts import (
    Assignment,
    Binding,
    ClassStatement,
    Declaration,
    Import,
    TypeStatement,
    annotation_of,
    binds_at_run_time,
    effective,
    no_facts,
)
from .layout import is_spelled_as_on_disk
from .scopes import LOCAL_VARIABLE, Definition, Origin, Scope, SourceFile, defines_class
from .syntax import dotted_parts


class ImportedModules(Protocol):
    """What only the import can tell of a module. One that isn't imported has none of these."""

    def file(self, module: str) -> str | None: ...

    def folders(self, module: str) -> list[str]:
        """Its `__path__`."""

    def names(self, module: str) -> Collection[str]: ...

    def listed_names(self, module: str) -> Collection[str] | None:
        """Its `__all__`."""


class Source:
    """The source of one package. `typing` asks for a name as a type checker would see it."""

    def __init__(
        self,
        package: str,
        cache: FactCache,
        imported: ImportedModules,
        neighbours: Collection[str] = (),
    ) -> None:
        """`neighbours` are other distributions' modules inside the package."""
        self._cache = cache
        self._imported = imported
        self._root = _owning_package(package, imported)
        self._prefixes = (f"{self._root}.", f"_{self._root}.")
        self._foreign_prefixes = tuple(f"{name}." for name in neighbours)
        self._modules: dict[tuple[str, bool], SourceFile | None] = {}
        self._files: dict[str, SourceFile] = {}
        self._origins: dict[tuple[SourceFile, str, bool], Origin | None] = {}
        self._star_sources: dict[SourceFile, dict[str, str]] = {}

    def owns(self, module: str) -> bool:
        """`_pytest` is part of `pytest`, and a mere namespace part of nothing."""
        dotted = module + "."
        return dotted.startswith(self._prefixes) and not dotted.startswith(self._foreign_prefixes)

    def module(self, name: str, prefer_stub: bool = False) -> SourceFile | None:
        """The file of one of the package's own modules."""
        key = (name, prefer_stub)
        if key not in self._modules:
            self._modules[key] = None
            if self.owns(name) and (path := self._locate(name, prefer_stub)):
                self._modules[key] = self.file(path, name)
        return self._modules[key]

    def file(self, path: str, module: str) -> SourceFile:
        if path not in self._files:
            facts = self._cache.load(path) if path.endswith((".py", ".pyi")) else no_facts()
            self._files[path] = SourceFile(module, path, facts)
        return self._files[path]

    def is_typed(self, module: str) -> bool:
        """Whether it, or a package around it, has a `py.typed`."""
        folders = (each for path in upwards_from(module) for each in self._imported.folders(path))
        return any(os.path.isfile(os.path.join(folder, "py.typed")) for folder in folders)

    def _locate(self, module: str, prefer_stub: bool) -> str | None:
        imported_from = self._imported.file(module)
        stems = self._stems(module, imported_from)
        suffixes = (".pyi", ".py") if prefer_stub else (".py", ".pyi")
        for suffix in suffixes:
            for stem in stems:
                file = stem + suffix
                if os.path.isfile(file) and (imported_from or is_spelled_as_on_disk(file)):
                    return file
        folders = filter(is_spelled_as_on_disk, filter(os.path.isdir, stems))
        return imported_from or next(folders, None)

    def _stems(self, module: str, imported_from: str | None) -> list[str]:
        """Where the module's source may lie, less the suffix."""
        if imported_from is not None:
            folder, name = os.path.split(imported_from)
            return [os.path.join(folder, name.partition(".")[0])]
        if not within(module, self._root):
            return []
        below_root = module.split(".")[self._root.count(".") + 1 :]
        stems = []
        for folder in self._imported.folders(self._root):
            path = os.path.join(folder, *below_root)
            stems += [os.path.join(path, "__init__"), path]
        return stems

    def resolve(
        self, scope: Scope, parts: Sequence[str], *, typing: bool = False, before: int = 0
    ) -> Origin:
        """The origin of a dotted name. A class's body sees what it has bound `before` a line."""
        name = parts[0]
        origin = self._in_class(scope, name, typing, before)
        if origin is None:
            if name in scope.local_names:
                return LOCAL_VARIABLE
            origin = self.lookup(scope.file, name, typing) or _unbound(name)
        return self._attributes(origin, parts[1:], scope.file, typing)

    def resolve_node(self, scope: Scope, node: ast.expr, *, typing: bool = False) -> Origin | None:
        """None unless the expression is a dotted name."""
        parts = dotted_parts(node)
        if parts is None:
            return None
        return self.resolve(scope, parts, typing=typing)

    def resolve_import(self, file: SourceFile, binding: Import, parts: Sequence[str]) -> Origin:
        """The origin of a dotted name that starts with what an import inside a function binds."""
        origin = self._follow_import(file, binding, typing=False)
        return self._attributes(origin, parts[1:], file, typing=False)

    def lookup(self, file: SourceFile | None, name: str, typing: bool = False) -> Origin | None:
        """The origin of a name at a file's top level, if there is a file and it binds the name."""
        if file is None:
            return None
        key = (file, name, typing)
        if key not in self._origins:
            self._origins[key] = None  # ends a cycle of imports
            if bindings := file.facts.names.get(name):
                self._origins[key] = self._follow(file, f"{file.module}.{name}", bindings, typing)
            elif other := self.star_source(file, name):
                self._origins[key] = self._attribute(Origin(other), name, file, typing)
        return self._origins[key]

    def star_source(self, file: SourceFile, name: str) -> str | None:
        """The module from which `import *` brought this name, if it did."""
        if not file.facts.star_imports:
            return None
        if file not in self._star_sources:
            sources: dict[str, str] = {}
            for module in map(file.absolute, file.facts.star_imports):
                sources.update(dict.fromkeys(self._star_names(module, file.is_stub), module))
            self._star_sources[file] = sources
        return self._star_sources[file].get(name)

    def _star_names(self, module: str, into_stub: bool) -> list[str]:
        listed = self._imported.listed_names(module)
        if listed is not None and not into_stub:
            return [name for name in listed if isinstance(name, str)]
        names = self._imported.names(module)
        if not names and (file := self.module(module, into_stub)):
            names = file.facts.names
        return [name for name in list(names) if isinstance(name, str) and not name.startswith("_")]

    def is_annotated_as_alias(self, file: SourceFile, binding: Binding) -> bool:
        """Whether the statement is like `X: TypeAlias = ...`."""
        annotation = annotation_of(binding)
        if annotation is None:
            return False
        origin = self.resolve_node(Scope(file), parse(annotation), typing=True)
        if origin is None or origin.name != "TypeAlias":
            return False
        # A stand-in for older Pythons counts, but a class that merely has the name doesn't.
        return not (origin.is_certain and defines_class(origin.definition))

    def _in_class(self, scope: Scope, name: str, typing: bool, before: int) -> Origin | None:
        cls = scope.cls
        if cls is None or name not in cls.names:
            return None
        visible = []
        for binding in cls.names[name]:
            is_bound_yet = not before or binding.line < before
            if is_bound_yet and self._is_visible(scope.file, binding, typing):
                visible.append(binding)
        if not visible:
            return None
        dotted = f"{scope.file.module}.{cls.qualname}.{name}"
        return self._follow(scope.file, dotted, visible, typing)

    def _is_visible(self, file: SourceFile, binding: Binding, typing: bool) -> bool:
        """In an annotation, a field or a method doesn't hide the type that it is named after."""
        if not typing:
            return not isinstance(binding, Declaration)
        if isinstance(binding, Assignment) and not binding.is_temporary:
            return binding.annotation is None or self.is_annotated_as_alias(file, binding)
        return isinstance(binding, (ClassStatement, TypeStatement))

    def _follow(
        self, file: SourceFile, dotted: str, bindings: list[Binding], typing: bool
    ) -> Origin:
        binding, is_certain = _choose(bindings, typing)
        if not binding.nesting.class_line and binding.name in file.facts.mutated:
            is_certain = False
        if not isinstance(binding, Import):
            return Origin(dotted, Definition(file, binding), (), is_certain)
        origin = self._follow_import(file, binding, typing)
        return origin if is_certain else origin._replace(is_certain=False)

    def _follow_import(self, file: SourceFile, binding: Import, typing: bool) -> Origin:
        module = Origin(file.absolute(binding.module))
        if binding.attribute is None:
            return module
        return self._attribute(module, binding.attribute, file, typing)

    def _attributes(
        self, origin: Origin, names: Sequence[str], reader: SourceFile, typing: bool
    ) -> Origin:
        for name in names:
            origin = self._attribute(origin, name, reader, typing)
        return origin

    def _attribute(self, origin: Origin, name: str, reader: SourceFile, typing: bool) -> Origin:
        """The origin of `origin.name`. If the file that reads it is a stub, it sees other stubs."""
        if origin.definition:
            return origin._replace(attributes=(*origin.attributes, name))
        inner = self.lookup(self.module(origin.dotted, reader.is_stub), name, typing)
        if inner is None:
            return Origin(f"{origin.dotted}.{name}", is_certain=origin.is_certain)
        return inner if origin.is_certain else inner._replace(is_certain=False)


def _unbound(name: str) -> Origin:
    if name in vars(builtins):
        return Origin(f"builtins.{name}")
    return Origin(name)


def _choose(bindings: list[Binding], typing: bool) -> tuple[Binding, bool]:
    """The binding that stands for the name on every Python, and whether it is the only one."""
    if len(bindings) == 1:
        return bindings[0], not bindings[0].nesting.is_conditional
    if typing:
        for binding in bindings:
            if binding.nesting.is_typing_only:
                return binding, False
    first = effective(bindings)[0]
    is_bound_once = sum(map(binds_at_run_time, bindings)) == 1
    return first, is_bound_once and not first.nesting.is_conditional


def _owning_package(package: str, imported: ImportedModules) -> str:
    """The outermost regular package around it: namespace packages are shared with others."""
    parts = package.split(".")
    for count in range(1, len(parts)):
        name = ".".join(parts[:count])
        if imported.file(name):
            return name
    return package
