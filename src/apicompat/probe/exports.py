"""Which names of a module are public."""

from __future__ import annotations

import contextlib
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from .loading import Loader, ProbeError, causes
from .objects import (
    MISSING,
    attempt,
    class_attribute,
    class_dict,
    instance_dict,
    is_a,
    is_module,
    mro,
)
from .source import Origin, Source, SourceModule, effective

DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
MAX_NAMES = 1_000_000


class Export(NamedTuple):
    value: Any
    origin: Origin | None
    deprecated: bool = False
    unlisted: bool = False  # public although the module's `__all__` leaves it out


class Exports(NamedTuple):
    module: Any
    source: SourceModule | None
    has_all: bool
    names: dict[str, Export]


def find_exports(path: str, module: Any, loader: Loader, source: Source) -> Exports:
    return _Finder(path, module, loader, source).exports()


class _Finder:
    def __init__(self, path: str, module: Any, loader: Loader, source: Source) -> None:
        self.path, self.module, self.loader, self.source = path, module, loader, source
        self.vars = instance_dict(module)
        real_name = self.vars.get("__name__")
        self.name = real_name if type(real_name) is str else path
        self.file = source.module(self.name) or source.module(path)
        self.bindings = self.file.facts["names"] if self.file else {}
        self.getter = self.vars.get("__getattr__") or class_attribute(type(module), "__getattr__")
        self.reexports = self.file is not None and (self.file.is_package or self.is_shim())

    def exports(self) -> Exports:
        listed = self.listed()
        if listed is None:
            names = {name for name in _identifiers(self.vars) if self.is_public(name)}
            names.update(self.properties())
        else:
            names = set(listed)
        if self.loader.request.include:
            names.update(filter(self.is_included, _identifiers(self.vars)))
        found, absent = {}, []
        for name in sorted(names | self.served()):
            if self.loader.excluded(f"{self.path}.{name}"):
                continue
            value, deprecated = self.read(name)
            if value is MISSING:
                if name in (listed or ()) and f"{self.path}.{name}" not in self.loader.skipped:
                    absent.append(name)
            elif name in names or deprecated or not self.is_submodule(name, value):
                unlisted = listed is not None and name not in listed
                found[name] = Export(value, self.origin(name, value), deprecated, unlisted)
        if absent:
            self.loader.notices.append(
                f"{self.path}.__all__ lists names that are absent: {', '.join(absent)}"
            )
        return Exports(self.module, self.file, listed is not None, found)

    def listed(self) -> set[str] | None:
        listed = attempt(self.module, "__all__")
        if not is_a(listed, (list, tuple, set, frozenset, dict, type({}.keys()))):
            return None
        if len(listed) > MAX_NAMES:
            raise ProbeError(f"{self.path}.__all__ has more names than the limit of {MAX_NAMES:,}")
        return {str(name) for name in listed if is_a(name, str) and name.isidentifier()}

    def properties(self) -> Iterator[str]:
        """What a module that has replaced its own `__class__` computes."""
        for base in mro(type(self.module)):
            for name, value in class_dict(base).items():
                if is_a(value, property) and name[0] != "_":
                    yield name

    def is_shim(self) -> bool:
        return not any(
            binding["kind"] in ("def", "class") and name not in ("__getattr__", "__dir__")
            for name, bindings in self.bindings.items()
            for binding in bindings
        )

    def is_included(self, name: str) -> bool:
        """Named by `include` itself, rather than by lying in a module that is."""
        included = self.loader.included
        is_named = included(f"{self.path}.{name}") and not included(self.path)
        return is_named and not self.is_submodule(name, self.vars[name])

    def is_submodule(self, name: str, value: object) -> bool:
        return value is sys.modules.get(f"{self.name}.{name}", MISSING)

    def is_public(self, name: str) -> bool:
        if name.startswith("_"):
            return False
        value = self.loader.first_seen.get(self.path, self.vars).get(name, self.vars[name])
        live = [b for b in effective(self.bindings.get(name, [])) if b["kind"] != "declare"]
        if self.file is None or self.file.is_stub or not live:
            star = self.file and self.source.star_source(self.file, name)
            if star:
                return self.reexports and self.source.owns(star) and self.came_by_star(star, name)
            return not is_module(value)  # made at run time, or by compiled code
        imports = [binding for binding in live if binding["kind"] == "import"]
        if not imports:
            return any(binding["kind"] != "loop" for binding in live)
        if any(b.get("explicit") or b["kind"] in ("def", "class") for b in live):
            return True
        if not self.reexports or value is sys.modules.get(self.name.partition(".")[0]):
            return False
        return any(self.source.owns(self.file.absolute(b["module"])) for b in imports)

    def came_by_star(self, star: str, name: str) -> bool:
        """`import *` from a module without `__all__` also drags along that module's imports."""
        names = instance_dict(sys.modules.get(star))
        if "__all__" in names:
            return True
        other = self.source.module(star)
        origin = self.source.lookup(other, name) if other else None
        if origin is None or other is None:
            return not is_module(names.get(name))
        if origin.definition:
            return origin.definition.binding["kind"] != "loop"
        if any(binding.get("explicit") for binding in other.facts["names"].get(name, ())):
            return True
        return self.source.owns(origin.dotted) and not is_module(names.get(name))

    def served(self) -> set[str]:
        """Names that the module's `__getattr__` may answer to."""
        if self.getter is None:
            return set()
        names = set()
        with contextlib.suppress(Exception):
            names.update(_identifiers(dir(self.module)))
        if self.ask("no_such_name_in_any_module") is MISSING:
            names.update(_identifiers(_strings_near(self.getter, set(), 3)))
            names.update(self.bindings)  # some are imported for type checkers only
            names.update(self.forwarded())
        return {name for name in names if name[0] != "_" and self.is_served(name)}

    def forwarded(self) -> Iterator[str]:
        """The names of the modules to which `__getattr__` hands its question."""
        used = self.getter.__code__.co_names if type(self.getter) is types.FunctionType else ()
        if "getattr" not in used:
            return
        near = [self.getter.__globals__.get(name) for name in used]
        mentioned = {
            *(name.rpartition(".")[2] for name in used),
            *_strings_near(self.getter.__code__, set(), 0),
        }
        for path, module in self.source.loaded().items():
            if path.rpartition(".")[2] in mentioned or any(each is module for each in near):
                names = instance_dict(module)
                if "__all__" in names:
                    yield from _identifiers(names["__all__"])
                else:
                    yield from (
                        name
                        for name in _identifiers(names)
                        if name[0] != "_" and self.came_by_star(path, name)
                    )

    def is_served(self, name: str) -> bool:
        """Absent from the module, or there only because `__getattr__` has cached it."""
        if name not in self.vars:
            return True
        if any(
            b["kind"] != "declare" and not b.get("typing_only") for b in self.bindings.get(name, ())
        ):
            return False
        return not (self.file and self.source.star_source(self.file, name))

    def read(self, name: str) -> tuple[Any, bool]:
        """The value that users get, and whether asking for it warns of a deprecation."""
        value = self.vars.get(name, MISSING)
        if value is not MISSING and self.is_submodule(name, value):
            # Importing a submodule rebinds the package's attribute of the same name.
            value = self.loader.first_seen.get(self.path, {}).get(name, value)
        if value is not MISSING and (self.getter is None or not self.is_served(name)):
            return value, False
        if name == "__version__" and self.getter is not None:
            return "", False  # looked up on demand, which fails unless the project is installed
        loaded = len(sys.modules)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            served = self.ask(name)
            if served is not MISSING and len(sys.modules) != loaded:
                caught.clear()  # they may have come from an import, which happens only once
                self.ask(name)
        if served is not MISSING:
            return served, any(issubclass(each.category, DEPRECATIONS) for each in caught)
        if name in (attempt(self.module, "__all__") or ()):
            return sys.modules.get(f"{self.name}.{name}", value), False
        return (value if self.is_public_without_all(name) else MISSING), False

    def is_public_without_all(self, name: str) -> bool:
        return name in self.vars and "__all__" not in self.vars and self.is_public(name)

    def ask(self, name: str) -> Any:
        path = f"{self.path}.{name}"
        self.loader.announce(f"reading {path}")
        try:
            if "__getattr__" in self.vars:
                return self.vars["__getattr__"](name)
            return getattr(self.module, name)
        except BaseException as error:
            failed = tuple(_failed_imports(error, name))
            if failed and path not in self.loader.skipped:
                self.loader.skip_or_fail(path, error, failed)
            return MISSING

    def origin(self, name: str, value: object) -> Origin | None:
        found = self.source.lookup(self.file, name) if self.file else None
        if found or self.getter is None or is_module(value):
            return found
        for other, module in self.source.loaded().items():  # a lazy export's home
            if instance_dict(module).get(name, MISSING) is value:
                file = self.source.module(other)
                if file and (found := self.source.lookup(file, name)):
                    return found
        return None


def _identifiers(names: Any) -> list[str]:
    return [name for name in list(names) if type(name) is str and name.isidentifier()]


def _failed_imports(error: BaseException, name: str) -> Iterator[str]:
    """The modules that failed to import on the way to this error."""
    for cause in causes(error):
        for frame, _ in traceback.walk_tb(cause.__traceback__):
            if frame.f_code.co_name == "<module>":
                yield str(frame.f_globals.get("__name__"))
        if isinstance(cause, SyntaxError):
            yield name
        elif isinstance(cause, ModuleNotFoundError) and cause.name:
            if cause.name.rpartition(".")[2] != name:  # else it only tried the name as a module
                yield cause.name


def _strings_near(value: object, seen: set[int], depth: int) -> Iterator[str]:
    """The strings that a function holds, or finds in the tables and helpers that it refers to."""
    if type(value) is str:
        yield value.rpartition(":")[2].rpartition(".")[2]
        return
    if id(value) in seen or depth < 0:
        return
    seen.add(id(value))
    near: list[Any] = []
    if type(value) is types.CodeType:
        near, depth = list(value.co_consts), depth + 1
    elif type(value) is types.FunctionType:
        near = [value.__code__, *(value.__defaults__ or ())]
        near += [attempt(cell, "cell_contents") for cell in value.__closure__ or ()]
        near += [value.__globals__.get(name) for name in value.__code__.co_names]
    elif is_a(value, (dict, list, tuple, set, frozenset)) and value is not sys.modules:
        near = [each for each in list(value) if type(each) in (str, tuple)]  # type: ignore[call-overload]
    elif type(value).__name__ == "partial":
        near = [attempt(value, "func"), *attempt(value, "args", ())]
    for each in near:
        yield from _strings_near(each, seen, depth - 1)
