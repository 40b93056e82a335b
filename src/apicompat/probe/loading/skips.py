"""What becomes of a module, or a lazy export, that can't be imported."""

from __future__ import annotations

import ast
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from ...source.facts import Binding, Facts, bindings_run, binds_at_run_time, imports_in
from ...source.guards import VARYING_BUILTINS
from ...source.scopes import SourceFile
from ...source.statements import Import
from ...source.syntax import dotted_parts, first_name
from ..inputs.files import modules_below, spells, stems_in, text_of, tree_of
from ..inputs.watching import RECORD, depend_on_file
from ..objects import (
    files_of_class,
    home_of,
    instance_dict,
    is_class,
    is_function,
    is_module,
    module_name,
    module_of,
    mro,
    top_level,
)
from ..request import Request
from ..result import HOW_TO_BUILD, NOT_COVERED, Skip
from .failures import (
    Place,
    ScriptError,
    as_skip,
    causes,
    explain,
    is_caused_by,
    missing_name,
    places_of,
)
from .own_files import OwnFiles, needs_a_build

NO_SKIP = "--no-skip allows no optional module to fail"

_HOST_MODULES = ("os", "platform", "sys")
_LOOKS_AT_THE_DISK = ("access", "path", "stat")

_MAKES_NAMES = re.compile(r"\b(globals|locals|vars|exec|setattr)\(|sys\.modules|__getattr__")


def judge(
    request: Request, files: OwnFiles, path: str, error: BaseException, statement: str
) -> Skip:
    """`statement` fails like this. Only the tool can tell if a broken module has a golden."""
    reason, is_whole = explain(error, request.package, files.project_folder, path)
    blame = Blame(files)
    if blame.is_own_fault(error):
        return Skip(reason, None if is_whole else statement, is_broken=True)
    # The run ended at the first failure. The rest of each module's imports can still be read.
    for module in dict.fromkeys([path, *(place.module for place in places_of(error))]):
        if broken := blame.broken_import_in(module):
            return Skip(broken, is_broken=True)
    if isinstance(error, ScriptError):
        return Skip(reason, is_script=True, may_import=error.may_import)
    note_cause(request, files, error)
    is_unbuilt = needs_a_build(error, request.package, files.project_folder)
    skip = as_skip(error, reason, request.package)
    return skip._replace(statement=None if is_whole else statement, is_unbuilt=is_unbuilt)


def refusal_of(
    request: Request, path: str, error: BaseException, skip: Skip, is_optional: bool
) -> str:
    """Why the run can't go on without it; empty if it can."""
    if request.skip_any or skip.is_script:
        return ""
    if skip.is_broken and (not is_optional or is_caused_by(error, SyntaxError)):
        return f"{NOT_COVERED}: mend it, or `exclude` {path}"
    if not is_optional and skip.is_unbuilt:
        return f"to check it, {HOW_TO_BUILD}; to leave it out, pass --optional {path}"
    if not is_optional:
        return f"if that is expected, pass --optional {path}"
    return NO_SKIP if request.no_skip else ""


def contents_of(skipped: Iterable[str], files: OwnFiles) -> dict[str, list[str]]:
    """For each skipped package and each below it: the names that may be its modules."""
    contents = {}
    for path in skipped:
        below = modules_below(path, files.folders_of(path))
        for package in (path, *(module.path for module in below)):
            if folders := files.folders_of(package):
                contents[package] = sorted(stems_in(folders).union(_names_in(package, files)))
    return contents


def _names_in(package: str, files: OwnFiles) -> Iterator[str]:
    """A module may be public under a name that its package gives it."""
    if file := files.file(package):
        for name, bindings in file.facts.names.items():
            if not all(file.imports_submodule(each, package) for each in bindings):
                yield name


def note_cause(request: Request, files: OwnFiles, error: BaseException) -> None:
    """For a failure that the run goes on from."""
    if request.watch and not _has_watched_cause(error, files):
        RECORD.may_miss_inputs = True


def _has_watched_cause(error: BaseException, files: OwnFiles) -> bool:
    """Whether an import will go on failing until something changes that the cache watches.

    It watches modules, variables and the files that are opened. It can't see a shared library, a
    program, a device or a server come into being.
    """
    *_, first = causes(error)
    if isinstance(first, (ModuleNotFoundError, KeyError, SyntaxError)) or missing_name(first):
        return True
    places = places_of(first)
    return bool(places) and _refuses_by_what_is_watched(places[0], files)


def _refuses_by_what_is_watched(place: Place, files: OwnFiles) -> bool:
    """The module's own `raise` or `assert`, which depends on the host or an import, if anything."""
    file = files.file(place.module)
    if file is None or not isinstance(place.statement, (ast.Raise, ast.Assert)):
        return False
    for statement in tree_of(place.file).body:
        if isinstance(statement, ast.Raise) and statement.lineno == place.line:
            return True
        if isinstance(statement, ast.Assert) and statement.lineno == place.line:
            return _is_watched(statement.test, file.facts)
        if isinstance(statement, ast.If) and statement.body[-1].lineno == place.line:
            return _is_watched(statement.test, file.facts)
    return False


def _is_watched(test: ast.expr, facts: Facts) -> bool:
    for node in ast.walk(test):
        if isinstance(node, ast.Attribute) and node.attr in _LOOKS_AT_THE_DISK:
            return False
        if isinstance(node, ast.Call) and _starts_with_import_result(node.func, facts):
            return False  # such as `torch.cuda.is_available()`
        if isinstance(node, ast.Name) and node.id not in _HOST_MODULES:
            if not _tells_of_an_import(node.id, facts):
                return False
    return True


def _starts_with_import_result(node: ast.expr, facts: Facts) -> bool:
    first = first_name(node)
    return first is not None and _tells_of_an_import(first.id, facts)


def _tells_of_an_import(name: str, facts: Facts) -> bool:
    """Like `HAS_YAML` or `yaml`, if every statement that binds it is part of a `try: import`."""
    bindings = facts.names.get(name, ())
    for binding in bindings:
        if not any(guard.imports for guard in binding.nesting.guards):
            return False
    return bool(bindings)


class Blame:
    """Whether an import failed for something that is lacking here, or by the package's fault."""

    def __init__(self, files: OwnFiles) -> None:
        self._files = files
        self._asking: set[tuple[str, str]] = set()  # ends a cycle of imports

    def is_own_fault(self, error: BaseException) -> bool:
        for cause in causes(error):
            places = places_of(cause)
            if self._is_fault(cause, places):
                return True
            if not places or not isinstance(places[0].statement, ast.Raise):
                break  # whatever came before was handled, and this is a new failure
        return False

    def _is_fault(self, error: BaseException, places: list[Place]) -> bool:
        if isinstance(error, SyntaxError):
            return True
        name = missing_name(error)
        if isinstance(error, AttributeError) and name:
            return self._lacks_own_attribute(error.obj, name)
        if places and isinstance(places[0].statement, (ast.Raise, ast.Assert)):
            return False  # the module says so itself
        return self._is_bad_import(error, name) or self._is_slip(error, name, places)

    def _is_bad_import(self, error: BaseException, name: str | None) -> bool:
        if isinstance(error, ModuleNotFoundError):
            return type(error.name) is str and self._files.is_deleted(error.name)
        if isinstance(error, ImportError) and name:
            return self._is_gone(str(error.name), name)
        return False

    def _is_slip(self, error: BaseException, name: str | None, places: list[Place]) -> bool:
        if not places or not self._files.owns(places[0].module):
            return False
        place = places[0]
        if isinstance(error, NameError) and name:
            return name not in VARYING_BUILTINS and self._is_gone(place.module, name)
        if isinstance(error, TypeError):
            callees = _callees_at(place)
            return bool(callees) and all(map(self._is_own_callable, callees))
        return isinstance(error, ZeroDivisionError)

    def _lacks_own_attribute(self, holder: Any, name: str) -> bool:
        if is_module(holder):
            is_left_by_failure = f"{module_name(holder)}.{name}" in sys.modules
            return not is_left_by_failure and self._is_gone(module_name(holder), name)
        cls = holder if is_class(holder) else type(holder)
        if not self._is_own_callable(cls):
            return False
        return not any(_may_define(file, name) for file in files_of_class(cls))

    def _is_own_callable(self, value: Any) -> bool:
        """A function, or a class that takes nothing from a dependency."""
        if is_function(value):
            return self._files.owns(home_of(value))
        if not is_class(value):
            return False
        modules = [module_of(base) for base in mro(value)]
        others = {top_level(module) for module in modules if not self._files.owns(module)}
        return self._files.owns(modules[0]) and others <= {"builtins", "abc", "typing", "enum"}

    def broken_import_in(self, module: str) -> str | None:
        """Words for an import that would fail next, if the module had all that it lacks here."""
        file = self._files.file(module)
        if file is None or file.is_stub:
            return None
        for each in filter(binds_at_run_time, imports_in(file.facts)):
            if not each.nesting.is_conditional and self._imports_what_is_gone(file, each):
                depend_on_file(file.path)
                place = f"(in {module}, line {each.line})"
                return f"it imports {file.imported_by(each)}, which doesn't exist {place}"
        return None

    def _is_gone(self, module: str, name: str) -> bool:
        """Whether a name that was not found would be missing in every environment."""
        if not self._files.owns(module) or (module, name) in self._asking:
            return False
        self._asking.add((module, name))
        try:
            return self._is_gone_from(module, name)
        finally:
            self._asking.remove((module, name))

    def _is_gone_from(self, module: str, name: str) -> bool:
        if failure := RECORD.failures.get(f"{module}.{name}"):
            return self.is_own_fault(failure)
        if self._files.folders_of(module) and not self._files.has_source(f"{module}.{name}"):
            if not self._files.is_deleted(f"{module}.{name}"):
                return False
        file = self._files.file(module)
        if file is None or not file.path.endswith(".py"):
            return False  # an extension, which may have been built from older source
        return self._is_never_bound(file, name)

    def _is_never_bound(self, file: SourceFile, name: str) -> bool:
        if bindings := bindings_run(file.facts, name):
            return all(self._never_binds(file, each) for each in bindings)
        depend_on_file(file.path)  # any of its functions may bind the name, with `global`
        if name in file.facts.mutated or self._is_served_elsewhere(file.module, name):
            return False
        return all(self._would_lack(other, name) for other in file.starred)

    def _never_binds(self, file: SourceFile, binding: Binding) -> bool:
        if not binding.nesting.is_conditional:
            return True  # so it was asked for too early, as in a cycle of imports
        if not isinstance(binding, Import):
            return False
        failure = RECORD.failures.get(file.absolute(binding.module))
        if failure is not None and self.is_own_fault(failure):
            return True
        return self._imports_what_is_gone(file, binding)

    def _is_served_elsewhere(self, module: str, name: str) -> bool:
        """Whether the module's `__getattr__` knows the name, but lacks something to serve it."""
        getter = instance_dict(sys.modules.get(module)).get("__getattr__")
        if getter is None:
            return False
        being_judged = sys.exc_info()[1]  # it becomes the context of whatever is raised here
        try:
            getter(name)
        except BaseException as error:
            *_, first = itertools.takewhile(lambda cause: cause is not being_judged, causes(error))
            if isinstance(first, (AttributeError, KeyError)):
                return False
            return not self.is_own_fault(first)
        return True

    def _imports_what_is_gone(self, file: SourceFile, binding: Import) -> bool:
        module = file.absolute(binding.module)
        if self._files.is_deleted(module):
            return True
        if binding.attribute is None or self._files.has_source(f"{module}.{binding.attribute}"):
            return False
        return self._would_lack(module, binding.attribute)

    def _would_lack(self, module: str, name: str) -> bool:
        """Like `_is_gone`, for a name that nobody has asked the module for."""
        if module in sys.modules:
            return name not in instance_dict(sys.modules[module]) and self._is_gone(module, name)
        file = self._files.file(module)
        if file is None:
            return self._files.is_deleted(module)
        if name in file.facts.names or _MAKES_NAMES.search(text_of(file.path)):
            return False
        return self._is_gone(module, name)


def _may_define(file: str, name: str) -> bool:
    """Whether a class in the file may have the attribute where the environment is otherwise."""
    text = text_of(file)
    is_bound = spells(file, name) and re.search(rf"(def |class )\s*{name}\b|\b{name}\s*[:=]", text)
    return bool(is_bound) or "__getattr__" in text


def _callees_at(place: Place) -> list[object]:
    """What the line calls by name, as the module's globals have it."""
    callees = []
    for node in ast.walk(place.statement or ast.Pass()):
        if isinstance(node, ast.Call) and node.lineno == place.line:
            first, *rest = dotted_parts(node.func) or [""]
            value = place.names.get(first)
            for name in rest:
                value = instance_dict(value).get(name)
            callees.append(value)
    return callees
