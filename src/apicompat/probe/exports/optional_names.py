"""Names that a public module takes from an optional one, as in `try: from .aws import S3`."""

from __future__ import annotations

import ast
import sys
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ...model.paths import parent_of, upwards_from
from ...source.facts import Binding, bindings_run, binds_at_run_time, imports_in
from ...source.names import Source
from ...source.scopes import SourceFile
from ...source.statements import Import
from ..inputs.files import top_statements_of
from ..loading.failures import ProbeError
from ..loading.loader import Loader
from ..loading.skips import NO_SKIP
from ..objects import MISSING, live_object, module_dict, top_level
from ..result import Skip
from .fallbacks import is_stand_in
from .public_names import Export, Publicity, PublicModule


class _TakenName(NamedTuple):
    module: str  # the one that can't be imported
    skip: Skip
    origin: str | None  # the name's dotted name there, unless it merely fell with that import


def skip_taken_names(
    modules: Mapping[str, PublicModule], loader: Loader, source: Source
) -> dict[str, list[str]]:
    """Record them as skipped, and give their paths by their origin."""
    if not loader.request.skip_any and not loader.request.optional:
        return {}
    finder = _Finder(loader, source)
    paths: dict[str, list[str]] = {}
    for parent, public in modules.items():
        for name, taken in finder.names_of(public.file).items():
            path = f"{parent}.{name}"
            if path in loader.skipped or not _would_be_exported(path, name, public, loader, source):
                continue
            if taken.origin is None and (export := _export_at_hand(name, public, source)):
                public.exports[name] = export
                continue
            loader.skipped[path] = _skip_for(taken, loader)
            if taken.origin:
                paths.setdefault(taken.origin, []).append(path)
    return paths


def _skip_for(taken: _TakenName, loader: Loader) -> Skip:
    module, skip, _ = taken
    if loader.request.no_skip and not loader.request.skip_any:
        raise ProbeError(f"importing {module} failed: {skip.reason}; {NO_SKIP}")
    reason = f"it comes from {module}" if module in loader.skipped else skip.reason
    return Skip(reason, is_broken=skip.is_broken, taken_from=module)


def _export_at_hand(name: str, public: PublicModule, source: Source) -> Export | None:
    """For a name that fell with another import, though its own module is fine."""
    origin = source.lookup(public.file, name)
    if origin is None or origin.definition is None or live_object(origin) is MISSING:
        return None
    return Export(live_object(origin), origin)


def _would_be_exported(
    path: str, name: str, public: PublicModule, loader: Loader, source: Source
) -> bool:
    file = public.file
    if file is None or loader.is_excluded(path):
        return False
    if loader.is_named_by_include(path):
        return True
    if not loader.start.has_name(parent_of(path), name):
        return False
    if not public.has_all:
        return Publicity(file.module, file, source).is_public(name, None)
    if name in module_dict(public.module).get("__all__", ()):
        return True
    return "__all__" in file.facts.mutated or len(file.facts.names.get("__all__", ())) > 1


class _Finder:
    def __init__(self, loader: Loader, source: Source) -> None:
        self._loader = loader
        self._source = source
        self._names: dict[str, dict[str, _TakenName]] = {}

    def names_of(self, file: SourceFile | None) -> dict[str, _TakenName]:
        """What an imported module lacks, or has only a stand-in for."""
        if file is None or file.module not in sys.modules:
            return {}
        if file.module not in self._names:
            self._names[file.module] = {}  # ends a cycle of imports
            self._names[file.module] = dict(self._by_star(file)) | self._by_name(file)
        return self._names[file.module]

    def _by_name(self, file: SourceFile) -> dict[str, _TakenName]:
        present = module_dict(sys.modules[file.module])
        names = {}
        lines = {}
        for binding in _imports_in_doubt(file, present):
            if taken := self._imported_by(file, binding):
                names[binding.name] = lines[binding.line] = taken
        for line, taken in lines.items():
            for name in _bound_after(file, line):
                if name not in present and not self._is_mistaken(file, name):
                    names.setdefault(name, taken._replace(origin=None))
        return names

    def _imported_by(self, file: SourceFile, binding: Import) -> _TakenName | None:
        module = file.absolute(binding.module)
        if not self._source.owns(module):
            return None
        dotted = file.imported_by(binding)
        other = self._source.module(module)
        if module in sys.modules and binding.attribute in self.names_of(other):
            return self.names_of(other)[binding.attribute]
        failed = self._failed_module(dotted if self._loader.files.has_source(dotted) else module)
        if failed is None or not self._may_have(module, binding.attribute):
            return None
        if failed[1].is_broken and all(guard.test for guard in binding.nesting.guards):
            return None  # no `try` hides the failure, so the import is for another platform
        return _TakenName(*failed, dotted)

    def _by_star(self, file: SourceFile) -> Iterator[tuple[str, _TakenName]]:
        present = module_dict(sys.modules[file.module])
        for module in filter(self._source.owns, file.starred):
            names = self.names_of(self._source.module(module))
            if failed := self._failed_module(module):
                written = sorted(self._source.stars.offered(module))
                names = {name: _TakenName(*failed, f"{module}.{name}") for name in written}
            yield from ((name, taken) for name, taken in names.items() if name not in present)

    def _failed_module(self, module: str) -> tuple[str, Skip] | None:
        for path in reversed(list(upwards_from(module))):
            if path not in sys.modules and (skip := self._loader.excuse_for(path)):
                return path, skip
        return None

    def _may_have(self, module: str, name: str | None) -> bool:
        file = self._source.module(module)
        if name is None or file is None or self._loader.files.has_source(f"{module}.{name}"):
            return True
        return name in file.facts.names or not file.shows_all_its_names

    def _is_mistaken(self, file: SourceFile, name: str) -> bool:
        """Whether its own import would fail too, had it been reached."""
        for binding in file.facts.names[name]:
            if isinstance(binding, Import):
                module = file.absolute(binding.module)
                if self._loader.files.is_deleted(module):
                    return True
                if not self._may_have(module, binding.attribute):
                    return True
        return False


def _imports_in_doubt(file: SourceFile, present: Collection[str]) -> Iterator[Import]:
    """The conditional imports that may have failed, and left their name absent or a stand-in."""
    for binding in imports_in(file.facts):
        if binding.nesting.is_conditional and binds_at_run_time(binding):
            if binding.name not in present or _has_only_stand_ins(file, binding):
                yield binding


def _has_only_stand_ins(file: SourceFile, binding: Import) -> bool:
    if not binding.module.level and top_level(binding.module.name) != top_level(file.module):
        return False  # not the package's own, which spares parsing the file
    others = [each for each in bindings_run(file.facts, binding.name) if each is not binding]
    return bool(others) and all(is_stand_in(file, each) for each in others)


def _bound_after(file: SourceFile, line: int) -> Iterator[str]:
    """The names that a `try` goes on to bind if the import on this line succeeds."""
    for node in top_statements_of(file.path):
        if isinstance(node, ast.Try) and any(each.lineno == line for each in node.body):
            rest = [each for each in (*node.body, *node.orelse) if each.lineno > line]
            for name, bindings in file.facts.names.items():
                if any(_is_in(binding, rest) for binding in bindings):
                    yield name


def _is_in(binding: Binding, statements: list[ast.stmt]) -> bool:
    return any(each.lineno <= binding.line <= (each.end_lineno or 0) for each in statements)
