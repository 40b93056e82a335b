"""Following a name through the package's source to the statement that defines it."""

from __future__ import annotations

import ast
import builtins
import functools
import os
import re
import sys
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..model.paths import within
from .factcache import FactCache
from .facts import Binding, Facts, no_facts
from .loading import folders_of
from .objects import MISSING, instance_dict, loaded, loaded_modules


class SourceModule:
    def __init__(self, name: str, file: str, facts: Facts) -> None:
        self.name, self.file, self.facts = name, file, facts
        self.is_stub = file.endswith(".pyi")
        self.is_package = os.path.basename(file).startswith("__init__.") or os.path.isdir(file)

    def absolute(self, module: str) -> str:
        relative = module.lstrip(".")
        level = len(module) - len(relative)
        if not level:
            return module
        parts = self.name.split(".")
        parts = parts[: len(parts) - level + self.is_package]
        return ".".join([*parts, relative] if relative else parts)


class Scope(NamedTuple):
    """Where an expression stands."""

    module: SourceModule
    owner: int = 0  # the line of the enclosing class
    enclosed: tuple[str, ...] = ()

    @property
    def cls(self) -> Binding:
        return self.module.facts["classes"].get(self.owner) or Binding()

    @property
    def names(self) -> dict[str, list[Binding]]:
        return self.cls["names"] if self.owner else self.module.facts["names"]

    def around(self, text: str) -> Scope:
        """The outermost scope in which the text means the same, so that classes share work."""
        if self.owner and self.names.keys().isdisjoint(_words(text)):
            return Scope(self.module, 0, self.enclosed)
        return self


@functools.cache
def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text))


class Definition(NamedTuple):
    module: SourceModule
    binding: Binding

    @property
    def scope(self) -> Scope:
        """The scope in which the statement stands."""
        binding = self.binding
        return Scope(self.module, binding.get("owner", 0), tuple(binding.get("enclosed", ())))

    @property
    def body(self) -> Scope:
        """The scope inside a class."""
        return Scope(self.module, self.binding["line"], tuple(self.binding.get("enclosed", ())))


class Origin(NamedTuple):
    """What a name refers to: a statement in the package, or else just a dotted name."""

    dotted: str
    definition: Definition | None = None
    rest: tuple[str, ...] = ()  # attributes read from it
    certain: bool = True  # every step to it is bound once, unconditionally

    def runtime(self) -> Any:
        return loaded(".".join((self.dotted, *self.rest)))


class Source:
    def __init__(self, package: str, cache: FactCache) -> None:
        self.cache = cache
        self.root = _owning_package(package)
        self._prefixes = (f"{self.root}.", f"_{self.root}.")
        self._modules: dict[tuple[str, bool], SourceModule | None] = {}
        self._files: dict[str, SourceModule] = {}
        self._origins: dict[tuple[SourceModule, str, bool], Origin | None] = {}
        self._loaded: tuple[int, dict[str, Any]] = (0, {})

    def owns(self, module: str) -> bool:
        """`_pytest` is part of `pytest`, and a mere namespace part of nothing."""
        return (module + ".").startswith(self._prefixes)

    def loaded(self) -> dict[str, Any]:
        """The package's modules that are imported so far, in order of name."""
        if self._loaded[0] != len(sys.modules):
            modules = loaded_modules()
            owned = {name: modules[name] for name in sorted(filter(self.owns, modules))}
            self._loaded = len(sys.modules), owned
        return self._loaded[1]

    def module(self, name: str, stubs: bool = False) -> SourceModule | None:
        if (name, stubs) not in self._modules:
            file = self._locate(name, stubs) if self.owns(name) else None
            self._modules[name, stubs] = self.file(file, name) if file else None
        return self._modules[name, stubs]

    def file(self, file: str, name: str) -> SourceModule:
        if file not in self._files:
            facts = self.cache.load(file) if file.endswith((".py", ".pyi")) else no_facts()
            self._files[file] = SourceModule(name, file, facts)
        return self._files[file]

    def _locate(self, name: str, stubs: bool) -> str | None:
        file = instance_dict(sys.modules.get(name)).get("__file__")
        if type(file) is str:
            stems = [os.path.join(os.path.dirname(file), os.path.basename(file).partition(".")[0])]
        else:
            file = None
            folders = [
                os.path.join(folder, *name.split(".")[self.root.count(".") + 1 :])
                for folder in folders_of(sys.modules.get(self.root))
                if within(name, self.root)
            ]
            stems = [stem for path in folders for stem in (os.path.join(path, "__init__"), path)]
        for suffix in (".pyi", ".py") if stubs else (".py", ".pyi"):
            for stem in stems:
                if os.path.isfile(stem + suffix):
                    return stem + suffix
        return file or next(filter(os.path.isdir, stems), None)

    def resolve(
        self, scope: Scope, parts: Sequence[str], *, typing: bool = False, before: int = 0
    ) -> Origin:
        """The origin of a dotted name. With `typing`, as a type checker would see it.

        A class's body sees only what it has bound `before` the given line.
        """
        name, *rest = parts
        local = scope.owner and [
            binding
            for binding in scope.names.get(name, ())
            if (_is_type(binding) if typing else binding["kind"] != "declare")
            and (not before or binding["line"] < before)
        ]
        origin: Origin | None
        if local:
            dotted = f"{scope.module.name}.{scope.cls['qualname']}.{name}"
            origin = self._follow(scope.module, dotted, local, typing)
        elif name in scope.enclosed:
            return Origin("...", certain=False)
        else:
            origin = self.lookup(scope.module, name, typing)
        if origin is None:
            origin = Origin(f"builtins.{name}" if name in vars(builtins) else name)
        for attribute in rest:
            origin = self._attribute(origin, attribute, scope.module.is_stub, typing)
        return origin

    def lookup(self, module: SourceModule, name: str, typing: bool = False) -> Origin | None:
        key = (module, name, typing)
        if key not in self._origins:
            self._origins[key] = None  # ends a cycle of imports
            if bindings := module.facts["names"].get(name):
                found: Origin | None = self._follow(
                    module, f"{module.name}.{name}", bindings, typing
                )
            else:
                found = self._from_stars(module, name, typing)
            self._origins[key] = found
        return self._origins[key]

    def star_source(self, module: SourceModule, name: str) -> str | None:
        """The module from which `import *` brought this name, if it did."""
        for star in reversed(module.facts["stars"]):
            other = module.absolute(star)
            names = instance_dict(sys.modules.get(other))
            listed = names.get("__all__")
            if type(listed) in (list, tuple) and not module.is_stub:
                if name in listed:  # type: ignore[operator]
                    return other
            elif name[0] != "_":
                if name in names:
                    return other
                unloaded = self.module(other, module.is_stub) if not names else None
                if unloaded and name in unloaded.facts["names"]:
                    return other
        return None

    def _from_stars(self, module: SourceModule, name: str, typing: bool) -> Origin | None:
        other = self.star_source(module, name)
        return self._attribute(Origin(other), name, module.is_stub, typing) if other else None

    def _follow(
        self, module: SourceModule, dotted: str, bindings: list[Binding], typing: bool
    ) -> Origin:
        binding, certain = choose(bindings, typing)
        certain = certain and ("owner" in binding or binding["name"] not in module.facts["mutated"])
        if binding["kind"] != "import":
            return Origin(dotted, Definition(module, binding), (), certain)
        origin = Origin(module.absolute(binding["module"]))
        if "attribute" in binding:
            origin = self._attribute(origin, binding["attribute"], module.is_stub, typing)
        return origin if certain else origin._replace(certain=False)

    def _attribute(self, origin: Origin, name: str, stubs: bool, typing: bool) -> Origin:
        if origin.definition:
            return origin._replace(rest=(*origin.rest, name))
        module = self.module(origin.dotted, stubs)
        found = self.lookup(module, name, typing) if module else None
        if found is None:
            return origin._replace(dotted=f"{origin.dotted}.{name}")
        return found if origin.certain else found._replace(certain=False)


def effective(bindings: list[Binding]) -> list[Binding]:
    """Those that can decide the name's value at run time."""
    if len(bindings) == 1:
        return bindings
    live = [b for b in bindings if b["kind"] != "declare" and not b.get("typing_only")] or bindings
    last = max((i for i, binding in enumerate(live) if not binding.get("conditional")), default=0)
    return live[last:]


def choose(bindings: list[Binding], typing: bool = False) -> tuple[Binding, bool]:
    """The binding that stands for the name on every Python, and whether it is the only one."""
    if len(bindings) == 1:
        return bindings[0], not bindings[0].get("conditional")
    for binding in bindings if typing else ():
        if binding.get("typing_only"):
            return binding, False
    live = effective(bindings)
    once = sum(b["kind"] != "declare" and not b.get("typing_only") for b in bindings) == 1
    return live[0], once and not live[0].get("conditional")


def _is_type(binding: Binding) -> bool:
    if binding["kind"] == "assign":
        return binding.get("annotation", "TypeAlias").endswith("TypeAlias")
    return binding["kind"] in ("class", "type")


def _owning_package(package: str) -> str:
    parts = package.split(".")
    for count in range(1, len(parts)):
        name = ".".join(parts[:count])
        if instance_dict(sys.modules.get(name)).get("__file__"):
            return name
    return package


@functools.cache
def parse(text: str) -> ast.expr:
    """An expression's tree, which callers share and must not change; `...` if it isn't one."""
    if text.isidentifier() and text not in ("None", "True", "False"):
        return ast.Name(text)
    try:
        if "\\" in text:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse(f"[{text}\n]", mode="eval").body
        else:
            tree = ast.parse(f"[{text}\n]", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return ast.Constant(...)
    if not isinstance(tree, ast.List) or not tree.elts:
        return ast.Constant(...)
    single = len(tree.elts) == 1 and not text.rstrip().endswith(",")
    return tree.elts[0] if single else ast.Tuple(tree.elts)


def dotted_parts(node: ast.expr) -> list[str] | None:
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute) and (parts := dotted_parts(node.value)):
        return [*parts, node.attr]
    return None


def runtime_value(source: Source, scope: Scope, node: ast.expr) -> Any:
    parts = dotted_parts(node)
    return source.resolve(scope, parts).runtime() if parts else MISSING
