"""The public names of one module, each with the value that users get."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...model.conditions import ALWAYS, Condition
from ...model.paths import is_public_path, parent_of, within
from ...source.facts import (
    Binding,
    bindings_run,
    effective,
    expression_of,
    has_def_or_class,
    imports_in,
    is_def_or_class,
    is_temporary,
)
from ...source.imports import ModuleName
from ...source.names import Source
from ...source.scopes import Origin, SourceFile, defines_function, definition_of
from ...source.statements import Assignment, Declaration, Import
from ..inputs.files import top_statements_of, tree_of
from ..loading.failures import ProbeError
from ..loading.loader import Loader
from ..objects import (
    MISSING,
    attempt,
    class_attribute,
    class_dict,
    identifiers_in,
    instance_dict,
    is_a,
    is_deprecation_category,
    is_lazy_import,
    is_module,
    is_public,
    module_dict,
    mro,
    top_level,
)
from .lazy import NOBODYS_NAME, failed_imports, forwarded_to, may_warn, mentioned_names

MAX_NAMES = 1_000_000
_LISTS_OF_NAMES: tuple[type, ...] = (list, tuple, set, frozenset, dict, type({}.keys()))

VERSION = "__version__"
_FLAGS_FOR_CHECKERS = ("TYPE_CHECKING", "MYPY", "MYPY_CHECK_RUNNING")
_MODULE_OF_HELPERS = re.compile(
    r"\._+(\w+_)?(bootstrap|common|compat|deprecat\w+|helpers?|internals?|misc|setup"
    r"|util(itie)?s?|version)\b"
)


class Export(NamedTuple):
    value: Any
    origin: Origin | None
    deprecated: bool = False
    unlisted: bool = False  # public although the module's `__all__` leaves it out
    implicit: bool = False  # public only through `import *`, or through a stub
    when: Condition = ALWAYS


class PublicModule(NamedTuple):
    module: Any
    file: SourceFile | None
    has_all: bool
    exports: dict[str, Export]  # in order of name
    unexported: tuple[str, ...]  # the other names that can be imported from it
    absent: tuple[str, ...] = ()  # those in its `__all__` that are not exported
    is_proxy: bool = False  # it has taken the module's place in `sys.modules`


class ExportReader:
    """Reads the module that is public as `path`. This may run its `__getattr__`."""

    def __init__(self, path: str, module: Any, loader: Loader, source: Source) -> None:
        self._path = path
        self._module = module
        self._loader = loader
        self._source = source
        self._vars = instance_dict(module)
        self._first_seen = loader.first_seen.get(path, {})
        real_name = self._vars.get("__name__")
        self._real_name = real_name if type(real_name) is str else path
        self._file = source.module(self._real_name) or source.module(path)
        self._getter = self._vars.get("__getattr__") or class_attribute(type(module), "__getattr__")
        self._publicity = Publicity(self._real_name, self._file, source)
        self._proxied = self._proxied_names()

    def read(self) -> PublicModule:
        listed = self._listed_names()
        declared = self._unlisted_public_names() if listed is None else listed
        start = self._loader.start
        names = {
            name for name in declared | self._served_names() if start.has_name(self._path, name)
        }
        declared = declared | self._included_names()
        exports = {}
        for name in sorted(names | self._included_names() | start.listed_in(self._path)):
            if export := self._export(name, name in declared, listed):
                exports[name] = export
        if start.is_whole(self._path):
            exports = dict(sorted((self._further_exports(exports, listed) | exports).items()))
        present = identifiers_in(self._first_seen or self._proxied or self._vars)
        unexported = tuple([name for name in present if name not in exports])
        absent = tuple(sorted(names.intersection(listed or ()) - exports.keys()))
        has_all = listed is not None and start.is_whole(self._path)
        is_proxy = bool(self._proxied)
        return PublicModule(
            self._module, self._file, has_all, exports, unexported, absent, is_proxy
        )

    def read_included(self) -> PublicModule:
        """For a private module, of which only what `include` names is API."""
        exports = {}
        for name in sorted(filter(self._is_meant, self._included_names())):
            if export := self._export(name, True, None):
                exports[name] = export
        unexported = tuple([name for name in identifiers_in(self._vars) if name not in exports])
        return PublicModule(self._module, self._file, False, exports, unexported)

    def _proxied_names(self) -> dict[str, Any]:
        """What the module binds, if a proxy that serves those names has taken its place."""
        if self._file is None or "__builtins__" in self._vars or self._getter is None:
            return {}
        names = dict(module_dict(self._module))
        if "__builtins__" not in names:  # the proxy keeps the module out of sight
            bound = self._source.stars.bound_names(self._file)
            names = {name: attempt(self._module, name, MISSING) for name in sorted(bound)}
        return {name: each for name, each in names.items() if each is not MISSING}

    def _further_exports(
        self, exports: Mapping[str, Export], listed: set[str] | None
    ) -> dict[str, Export]:
        """Its version, and the names that only type checkers take as exported."""
        further = {}
        if self._has_version() and (export := self._export(VERSION, True, None)):
            further[VERSION] = export
        if listed is None and self._publicity.may_have_implicit_exports():
            names = [name for name in identifiers_in(self._vars) if name not in exports]
            for name in filter(self._publicity.is_implicit_export, names):
                if export := self._export(name, False, None):
                    further[name] = export._replace(implicit=True)
        return further

    def _has_version(self) -> bool:
        if VERSION in self._vars or VERSION in self._proxied:
            return self._publicity.offers_version()
        return self._getter is not None and VERSION in mentioned_names(self._getter)

    def _is_meant(self, name: str) -> bool:
        """A wildcard doesn't mean what the module imports, nor what Python puts into it."""
        if f"{self._path}.{name}" in self._loader.request.include or self._is_public(name):
            return True
        bindings = self._file.facts.names.get(name, []) if self._file else []
        return not name.startswith("__") and any(type(each) is not Import for each in bindings)

    def _export(self, name: str, is_declared: bool, listed: set[str] | None) -> Export | None:
        if self._loader.is_excluded(f"{self._path}.{name}"):
            return None
        value, deprecated = self._value(name)
        if value is MISSING:
            return None
        if not is_declared and not deprecated and self._is_submodule(name, value):
            return None
        unlisted = listed is not None and name not in listed
        return Export(value, self._origin(name, value), deprecated, unlisted)

    def _listed_names(self) -> set[str] | None:
        listed = attempt(self._module, "__all__")
        if not is_a(listed, _LISTS_OF_NAMES):
            return None
        if len(listed) > MAX_NAMES:
            raise ProbeError(f"{self._path}.__all__ has more names than the limit of {MAX_NAMES:,}")
        return {str(name) for name in listed if is_a(name, str) and name.isidentifier()}

    def _unlisted_public_names(self) -> set[str]:
        names = set(filter(self._is_public, identifiers_in(self._vars)))
        for base in mro(type(self._module)):  # a module may have replaced its own `__class__`
            for name, value in class_dict(base).items():
                if is_a(value, property) and is_public(name):
                    names.add(name)
        return names

    def _is_public(self, name: str) -> bool:
        return self._publicity.is_public(name, self._first_seen.get(name, self._vars[name]))

    def _included_names(self) -> set[str]:
        """Those that `include` names itself, rather than by naming the module."""
        if not self._loader.request.include:
            return set()
        names = set()
        for name in identifiers_in(self._vars):
            is_named = self._loader.is_named_by_include(f"{self._path}.{name}")
            if is_named and not self._is_submodule(name, self._vars[name]):
                names.add(name)
        return names

    def _is_submodule(self, name: str, value: object) -> bool:
        return value is sys.modules.get(f"{self._real_name}.{name}", MISSING)

    def _served_names(self) -> set[str]:
        """Names that the module's `__getattr__` may answer to."""
        if self._getter is None:
            return set()
        names = set()
        with contextlib.suppress(Exception):
            names.update(identifiers_in(dir(self._module)))
        if self._ask(NOBODYS_NAME) is MISSING:  # else asking proves nothing
            names.update(mentioned_names(self._getter))
            names.update(self._forwarded_names())
            if self._file:
                names.update(self._file.facts.names)  # some are imported for type checkers only
        served = filter(self._is_served, filter(is_public, names.union(self._proxied)))
        return set(filter(self._is_offered, served))

    def _is_offered(self, name: str) -> bool:
        """A proxy serves the module's imports too, and all that its `__all__` leaves out."""
        if name not in self._proxied:
            return True
        if "__all__" not in self._proxied:
            value = self._proxied[name]
            if self._publicity.is_public(name, value) or self._publicity.is_implicit_export(name):
                return True
        return self._ask_for_warnings(name)[1]

    def _forwarded_names(self) -> Iterator[str]:
        modules = self._loader.own_modules()
        for path in forwarded_to(self._getter, modules):
            names = instance_dict(modules[path])
            if "__all__" in names:
                yield from identifiers_in(names["__all__"])
                continue
            for name in filter(is_public, list(names)):
                if _is_meant_for_star(self._source, path, name):
                    yield name

    def _is_served(self, name: str) -> bool:
        """Absent from the module, or there only because `__getattr__` has cached it."""
        if name not in self._vars or self._file is None:
            return True
        if bindings_run(self._file.facts, name):
            return False
        return self._source.stars.giver(self._file, name) is None

    def _value(self, name: str) -> tuple[Any, bool]:
        """The value that users get, and whether asking for it warns of a deprecation."""
        stored = self._stored_value(name)
        if is_lazy_import(stored):
            return self._ask(name), False
        if stored is not MISSING and (self._getter is None or not self._is_served(name)):
            return stored, False
        if name == VERSION and self._getter is not None:
            return "", self._is_version_deprecated()
        served, deprecated = self._ask_for_warnings(name)
        if served is not MISSING:
            return served, deprecated
        return self._unserved_value(name, stored), False

    def _is_version_deprecated(self) -> bool:
        """Looking it up is slow, and fails unless the project is installed."""
        if not may_warn(self._getter):
            return False
        with warnings.catch_warnings(record=True) as caught, contextlib.suppress(Exception):
            warnings.simplefilter("always")
            getattr(self._module, VERSION)
        return any(is_deprecation_category(each.category) for each in caught)

    def _stored_value(self, name: str) -> Any:
        value = self._vars.get(name, MISSING)
        if value is not MISSING and self._is_submodule(name, value):
            # Importing a submodule rebinds the package's attribute of the same name.
            return self._first_seen.get(name, value)
        return value

    def _unserved_value(self, name: str, stored: Any) -> Any:
        if name in (attempt(self._module, "__all__") or ()):
            return sys.modules.get(f"{self._real_name}.{name}", stored)
        if name in self._vars and "__all__" not in self._vars and self._is_public(name):
            return stored
        return MISSING

    def _ask_for_warnings(self, name: str) -> tuple[Any, bool]:
        module_count = len(sys.modules)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            value = self._ask(name)
            if value is not MISSING and len(sys.modules) != module_count:
                caught.clear()  # they may have come from an import, which happens only once
                self._ask(name)
        return value, any(is_deprecation_category(each.category) for each in caught)

    def _ask(self, name: str) -> Any:
        path = f"{self._path}.{name}"
        self._loader.status.announce(f"reading {path}")
        try:
            if "__getattr__" in self._vars and not is_lazy_import(self._vars.get(name)):
                return self._vars["__getattr__"](name)
            return getattr(self._module, name)
        except BaseException as error:
            culprits = failed_imports(error, name)
            if culprits and path not in self._loader.skipped:
                statement = f"import {self._path}; {path}"
                self._loader.skip_or_fail(path, error, statement, culprits)
            return MISSING

    def _origin(self, name: str, value: object) -> Origin | None:
        if origin := self._source.lookup(self._file, name):
            return origin
        if self._getter is None or is_module(value):
            return None
        return self._origin_elsewhere(name, value)

    def _origin_elsewhere(self, name: str, value: object) -> Origin | None:
        """A lazy export comes from a module that has the same object under the same name."""
        for path, module in self._loader.own_modules().items():
            if instance_dict(module).get(name, MISSING) is value:
                if origin := self._source.lookup(self._source.module(path), name):
                    return origin
        return None


class Publicity:
    """Without `__all__`: what a module defines or re-exports, against what it merely imports."""

    def __init__(self, module: str, file: SourceFile | None, source: Source) -> None:
        self._module = module
        self._file = file
        self._source = source
        self.reexports = file is not None and (file.is_package or _is_shim(file))

    def is_public(self, name: str, value: object) -> bool:
        if name.startswith("_") or self.is_for_its_own_use(name):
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

    def is_for_its_own_use(self, name: str) -> bool:
        """A flag for type checkers, or a helper that is imported only to be called."""
        if self._file is None or not self.reexports or name in _FLAGS_FOR_CHECKERS:
            return name in _FLAGS_FOR_CHECKERS
        match self._file.facts.names.get(name):
            case [Import(is_explicit=False) as binding]:
                helpers = _helpers_from(self._file, binding.module, self._source)
                return name in helpers or _is_borrowed(self._file, binding, self._source)
        return False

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
        if self._file is None or name.startswith("_") or name in _FLAGS_FOR_CHECKERS:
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
        return _is_meant_for_star(self._source, other, name)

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
        return _is_meant_for_star(self._source, other, name)

    def _is_reexported(self, file: SourceFile, bindings: list[Binding], value: object) -> bool:
        if any(map(_is_explicit_import, bindings)) or any(map(is_def_or_class, bindings)):
            return True
        if not self.reexports or value is sys.modules.get(top_level(self._module)):
            return False
        for binding in bindings:
            if isinstance(binding, Import) and self._source.owns(file.absolute(binding.module)):
                return True
        return False


def _is_meant_for_star(source: Source, module: str, name: str) -> bool:
    """`import *` from a module without `__all__` also drags along that module's imports."""
    names = module_dict(sys.modules.get(module))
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


@functools.cache
def _helpers_from(file: SourceFile, imported: ModuleName, source: Source) -> list[str]:
    """The functions that the file takes from a private module only to use them.

    It may both use and offer a function, so it must use all that it takes from there.
    """
    home = source.module(file.absolute(imported))
    if home is None or is_public_path(home.module) or "__all__" in home.facts.names:
        return []
    taken = [each.name for each in imports_in(file.facts) if each.module == imported]
    uses = _telling_uses(file, home.module)
    if not {each.id for each in uses if isinstance(each, ast.Name)}.issuperset(taken):
        return []
    return [name for name in taken if defines_function(definition_of(source.lookup(file, name)))]


def _is_borrowed(file: SourceFile, binding: Import, source: Source) -> bool:
    """A subpackage offers what lies below it. A public function from elsewhere it only uses."""
    home = source.module(file.absolute(binding.module)) if file.is_package else None
    if home is None or within(home.module, file.module) or not is_public_path(home.module):
        return False
    if not defines_function(definition_of(source.lookup(file, binding.name))):
        return False
    is_public_there = binding.attribute in source.stars.offered(home.module)
    return is_public_there and binding.name in _names_used_in(file)


@functools.cache
def _names_used_in(file: SourceFile) -> set[str]:
    return {node.id for node in ast.walk(tree_of(file.path)) if isinstance(node, ast.Name)}


def _telling_uses(file: SourceFile, home: str) -> Iterator[ast.AST]:
    """The more plainly a module is one of helpers, the more uses of its functions count."""
    if home.endswith("compat"):
        return ast.walk(tree_of(file.path))
    parts: list[ast.AST | None] = []
    for statement in top_statements_of(file.path):  # those made on import
        if _MODULE_OF_HELPERS.search(home) or _is_kept_private(statement):
            parts += [
                each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr)
            ]
    for name, bindings in file.facts.names.items():
        if name in (VERSION, "__version_info__", "__getattr__", "__dir__"):
            parts += [
                each for each in map(expression_of, bindings) if not isinstance(each, ast.Name)
            ]
    return (node for part in filter(None, parts) for node in ast.walk(part))


def _is_kept_private(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call()):
            return name.startswith("_")
    return False


@functools.cache
def _is_shim(file: SourceFile) -> bool:
    """A module with no code of its own is there to pass on another's names."""
    names = (name for name in file.facts.names if name not in ("__getattr__", "__dir__"))
    return not any(has_def_or_class(file.facts, name) for name in names)


def _is_explicit_import(binding: Binding) -> bool:
    return isinstance(binding, Import) and binding.is_explicit
