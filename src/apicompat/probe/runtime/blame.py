"""Whether an import failed for something that the environment lacks, or by the package's fault."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Mapping

from ...source.guards import VARYING_BUILTINS
from ...source.syntax import dotted_parts
from ..inputs.files import spells, text_of
from .absences import Absences
from .failures import Place, causes, missing_name, places_of
from .modules import files_of_class
from .objects import (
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
from .own_files import OwnFiles


class Blame:
    def __init__(self, files: OwnFiles, failures: Mapping[str, BaseException]) -> None:
        self.absences = Absences(files, failures, self.is_own_fault)
        self._files = files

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
            return self.absences.is_gone(str(error.name), name)
        return False

    def _is_slip(self, error: BaseException, name: str | None, places: list[Place]) -> bool:
        if not places or not self._files.owns(places[0].module):
            return False
        place = places[0]
        if isinstance(error, NameError) and name:
            return name not in VARYING_BUILTINS and self.absences.is_gone(place.module, name)
        if isinstance(error, TypeError):
            callees = _callees_at(place)
            return bool(callees) and all(map(self._is_own_callable, callees))
        return isinstance(error, ZeroDivisionError)

    def _lacks_own_attribute(self, holder: object, name: str) -> bool:
        if is_module(holder):
            is_left_by_failure = f"{module_name(holder)}.{name}" in sys.modules
            return not is_left_by_failure and self.absences.is_gone(module_name(holder), name)
        cls = holder if is_class(holder) else type(holder)
        if not isinstance(cls, type) or not self._is_own_callable(cls):
            return False
        return not any(_may_define(file, name) for file in files_of_class(cls))

    def _is_own_callable(self, value: object) -> bool:
        """A function, or a class that takes nothing from a dependency."""
        if is_function(value):
            return self._files.owns(home_of(value))
        if not is_class(value) or not isinstance(value, type):
            return False
        modules = [module_of(base) for base in mro(value)]
        others = {top_level(module) for module in modules if not self._files.owns(module)}
        return self._files.owns(modules[0]) and others <= {"builtins", "abc", "typing", "enum"}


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
