"""The one public path of each class, function and value; and other packages' names."""

from __future__ import annotations

import heapq
import importlib
import sys
import types
from collections.abc import Iterator, Mapping
from typing import Any

from ..model.paths import within
from .exports import Export, Exports, find_exports
from .facts import Binding
from .loading import Loader, ProbeError, require_shallow
from .objects import (
    NATIVE_ROUTINES,
    attempt,
    bases,
    class_dict,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_module,
    is_public,
    is_stdlib,
    module_of,
    mro,
    per_class,
    qualname,
)
from .protos import is_message
from .source import Definition, Origin, Source

MAX_EXPOSED_MODULES = 10_000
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


class Catalogue:
    def __init__(self, loader: Loader, source: Source) -> None:
        self.loader, self.source = loader, source
        self.modules: dict[str, Exports] = {}
        self.module_paths: dict[int, str] = {}
        self.classes: dict[str, type] = {}
        self.paths: dict[object, str] = {}  # by `identity`
        self.aliases: dict[object, list[str]] = {}
        self._named: dict[str, str] = {}  # by the dotted name of the defining statement
        self._foreign: dict[int, str | None] = {}
        self._definitions: dict[int, Definition] = {}
        self._find_modules()
        self._find_class_definitions()
        self._choose_paths()

    def _find_modules(self) -> None:
        pending = list(self.loader.modules.items())
        for path, module in pending:
            if instance_dict(module).get("__name__") == path:
                self.module_paths[id(module)] = path
        for path, module in self.source.loaded().items():  # old names kept alive in sys.modules
            parent, _, name = path.rpartition(".")
            is_alias = self.module_paths.get(id(module), path) != path and name[0] != "_"
            is_new = path not in self.loader.modules and not self.loader.excluded(path)
            if is_alias and is_new and parent in self.loader.modules:
                pending.append((path, module))
        for path, module in pending:
            require_shallow(path)
            if len(pending) > len(self.loader.modules) + MAX_EXPOSED_MODULES:
                raise ProbeError(
                    f"{self.loader.request.package} exposes, as attributes, more modules than "
                    f"the limit of {MAX_EXPOSED_MODULES:,}"
                )
            self.loader.announce(f"reading {path}")
            self.module_paths.setdefault(id(module), path)
            self.modules[path] = exports = find_exports(path, module, self.loader, self.source)
            for name, export in exports.names.items():  # a private module under a public name
                value = export.value
                if is_module(value) and id(value) not in self.module_paths:
                    real = str(instance_dict(value).get("__name__"))
                    known = real in sys.modules and not self.loader.excluded(real)
                    if known and self.source.owns(real) and self._is_exposed(name, real, exports):
                        self.module_paths[id(value)] = f"{path}.{name}"
                        pending.append((f"{path}.{name}", value))

    def _is_exposed(self, name: str, real: str, exports: Exports) -> bool:
        """Under a name chosen for it, rather than imported to be used."""
        return exports.has_all or (name[0] != "_" and real.rpartition(".")[2] != "tests")

    def _find_class_definitions(self) -> None:
        """Match classes to statements through their modules: `__module__` is often rewritten."""
        for name in self.source.loaded():
            module = self.source.module(name)
            if module and not module.is_stub and module.name == name:
                for binding in module.facts["classes"].values():
                    value = Origin(f"{name}.{binding['qualname']}").runtime()
                    if is_class(value) and not binding.get("typing_only"):
                        self._match(value, Definition(module, binding))

    def _match(self, cls: type, definition: Definition) -> None:
        binding = definition.binding
        if binding.get("conditional") and not self.source.owns(module_of(cls)):
            return  # a fallback that wasn't needed
        known = self._definitions.get(id(cls))
        if known is None or (_holds_code(binding, cls) and not _holds_code(known.binding, cls)):
            self._definitions[id(cls)] = definition

    def definition(self, cls: type) -> Definition | None:
        if id(cls) not in self._definitions and "<locals>" in qualname(cls):
            module = self.source.module(module_of(cls))
            for binding in module.facts["classes"].values() if module else ():
                if module and binding["qualname"] == qualname(cls):
                    self._match(cls, Definition(module, binding))
        return self._definitions.get(id(cls))

    def _choose_paths(self) -> None:
        queue: list[tuple[tuple[Any, ...], str, Export]] = []
        for parent, exports in self.modules.items():
            for name, export in exports.names.items():
                path = f"{parent}.{name}"
                if not is_module(export.value) and self.foreign_export(export) is None:
                    queue.append((self._rank(path, export, borrowed=False), path, export))
        heapq.heapify(queue)
        while queue:
            *_, path, export = heapq.heappop(queue)
            key = identity(export, path)
            self.aliases.setdefault(key, []).append(path)
            is_first = self.paths.setdefault(key, path) == path
            if export.origin and export.origin.definition:
                self._named.setdefault(export.origin.dotted, self.paths[key])
            if is_first and is_class(export.value):
                require_shallow(path)
                self.classes[path] = export.value
                for name, nested in self._nested_classes(export.value):
                    inner, entry = f"{path}.{name}", Export(nested, None, export.deprecated)
                    if not self.loader.excluded(inner) and id(nested) not in self.paths:
                        borrowed = "." not in qualname(nested).rpartition("<locals>.")[2]
                        rank = self._rank(inner, entry, borrowed=borrowed)
                        heapq.heappush(queue, (rank, inner, entry))

    def _rank(self, path: str, export: Export, *, borrowed: bool) -> tuple[Any, ...]:
        """`borrowed` marks a class that another merely holds, as in `App.response_class`."""
        value = export.value
        if is_class(value):
            own_name = qualname(value).rpartition(".")[2]
        elif is_function(value):
            own_name = value.__name__
        else:
            own_name = export.origin.dotted.rpartition(".")[2] if export.origin else ""
        renamed = path.rpartition(".")[2] != own_name
        optional = self.loader.optional(path)  # the path must not depend on what is installed
        return export.deprecated, optional, borrowed, path.count("."), renamed, path, id(export)

    def _nested_classes(self, cls: type) -> Iterator[tuple[str, type]]:
        nearer: list[Mapping[str, Any]] = []
        for base in () if is_message(cls) else mro(cls):
            if base is not cls and (id(base) in self.paths or not self.owns(base)):
                continue
            for name, value in self._held_classes(base):
                if self.owns(value) and not any(name in each for each in nearer):
                    yield name, value
            nearer.append(class_dict(base))

    @per_class
    def _held_classes(self, cls: type) -> list[tuple[str, type]]:
        held = class_dict(cls).items()
        return [(name, value) for name, value in held if is_class(value) and is_public(name)]

    def owns(self, cls: type) -> bool:
        """Whether the class's members are this package's to describe."""
        if id(cls) in self.paths or id(cls) in self._definitions:
            return True
        return self.source.owns(module_of(cls))

    def path_of(self, origin: Origin) -> str | None:
        """The public path of what a name in the source refers to, less its attributes."""
        if path := self._named.get(origin.dotted):
            return path
        value = origin._replace(rest=()).runtime()
        if is_module(value):
            return self.module_paths.get(id(value))
        if is_class(value) or is_function(value):
            return self.paths.get(id(value))
        parent, _, name = origin.dotted.rpartition(".")
        if origin.definition is None and parent in self.modules:  # a lazy export
            if export := self.modules[parent].names.get(name):
                return self.paths.get(identity(export, origin.dotted))
        if "._" not in origin.dotted and any(within(parent, each) for each in self.loader.skipped):
            return origin.dotted  # as it is spelled where the optional module imports
        return None

    def foreign_export(self, export: Export) -> str | None:
        """The name of another package's object, or None for one that this package must describe."""
        origin = export.origin
        if origin and not origin.definition and not self.source.owns(origin.dotted):
            if "._" not in "." + origin.dotted:
                return origin.dotted.replace("typing_extensions.", "typing.")
        return self.foreign_name(export.value)

    def foreign_name(self, value: Any) -> str | None:
        """A class's or function's public name in another package, if it has one."""
        if is_class(value):
            if id(value) in self._definitions:
                return None
            module, name = module_of(value), qualname(value)
        elif is_function(value) or is_a(value, types.BuiltinFunctionType):
            module, name = attempt(value, "__module__"), attempt(value, "__qualname__")
        else:
            return None
        if type(module) is not str or type(name) is not str or self.source.owns(module):
            return None
        if id(value) not in self._foreign:
            self._foreign[id(value)] = _public_name(value, module, name)
        return self._foreign[id(value)]

    @per_class
    def type_name(self, cls: type) -> str | None:
        name = self.paths.get(id(cls)) or self.foreign_name(cls)
        return name and name.removeprefix("builtins.")

    @per_class
    def ancestors(self, cls: type) -> list[type]:
        """The public bases in MRO order, as far as the first foreign one of each branch."""
        found: set[int] = set()
        for base in bases(cls):
            named = self.type_name(base)
            if named and not _is_scaffolding(named):
                found.add(id(base))
            if not named or id(base) in self.paths:
                found.update(map(id, self.ancestors(base)))
        return [base for base in mro(cls)[1:] if id(base) in found]


def identity(export: Export, path: str) -> object:
    """Equal for two names of one thing. Values go by their statement: any two 1s are one object."""
    value = export.value
    if is_class(value) or is_function(value) or is_a(value, NATIVE_ROUTINES):
        return id(value)
    origin = export.origin
    return origin.dotted if origin and origin.definition and not origin.rest else ("at", path)


def _holds_code(binding: Binding, cls: type) -> bool:
    lines = range(binding["line"], binding["last_line"] + 1)
    values = class_dict(cls).values()
    return any(type(v) is types.FunctionType and v.__code__.co_firstlineno in lines for v in values)


def _is_scaffolding(name: str) -> bool:
    """Bases that declare something about a class, and that nobody tests for."""
    module = name.rpartition(".")[0]
    if module in ("typing", "typing_extensions"):
        return name.rpartition(".")[2] in ("Generic", "Protocol", "NamedTuple", "TypedDict")
    return name in ("object", "abc.ABC")


def _public_name(value: object, module: str, name: str) -> str | None:
    """The shortest public path to the object, so that its moves in private don't show."""
    parts = module.split(".")
    homes = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
    if is_stdlib(module) and (module[0] == "_" or module in _PUBLIC_TWINS):
        twin = _PUBLIC_TWINS.get(module, module.lstrip("_"))
        try:
            importlib.import_module(twin)
        except ImportError:
            return None
        homes, name = [twin], name.lstrip("_")
    for home in homes:
        dotted = f"{home}.{name}"
        if "._" not in "." + dotted and Origin(dotted).runtime() is value:
            return dotted.replace("typing_extensions.", "typing.")
    return None
