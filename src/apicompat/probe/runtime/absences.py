"""Whether a name that a module lacks here is gone, or only depends on the environment."""

from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Callable, Mapping
from typing import TypeGuard

from ...source.facts import Binding, bindings_run
from ...source.scopes import SourceFile
from ...source.statements import Import
from ..inputs.files import text_of
from ..inputs.watching import depend_on_file
from .failures import causes
from .objects import instance_dict
from .own_files import OwnFiles

_MAKES_NAMES = re.compile(r"\b(globals|locals|vars|exec|setattr)\(|sys\.modules|__getattr__")


class Absences:
    """`failures` holds the error of each of the package's modules that raised one as it ran."""

    def __init__(
        self,
        files: OwnFiles,
        failures: Mapping[str, BaseException],
        is_own_fault: Callable[[BaseException], bool],
    ) -> None:
        self._files = files
        self._failures = failures
        self._is_own_fault = is_own_fault
        self._asking: set[tuple[str, str]] = set()  # ends a cycle of imports

    def broken_import_in(self, module: str) -> str | None:
        """Words for an import that would fail next, if the module had all that it lacks here."""
        file = self._files.file(module)
        if file is None or file.is_stub:
            return None
        for bindings in file.facts.names.values():
            for each in bindings:
                if _is_unconditional_import(each) and self._imports_what_is_gone(file, each):
                    depend_on_file(file.path)
                    place = f"(in {module}, line {each.line})"
                    return f"it imports {file.imported_by(each)}, which doesn't exist {place}"
        return None

    def is_gone(self, module: str, name: str) -> bool:
        """Whether a name that was not found would be missing in every environment."""
        if not self._files.owns(module) or (module, name) in self._asking:
            return False
        self._asking.add((module, name))
        try:
            return self._is_gone_from(module, name)
        finally:
            self._asking.remove((module, name))

    def _is_gone_from(self, module: str, name: str) -> bool:
        if failure := self._failures.get(f"{module}.{name}"):
            return self._is_own_fault(failure)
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
        stars = file.starred
        return all(self._would_lack(other, name) for other in stars)

    def _never_binds(self, file: SourceFile, binding: Binding) -> bool:
        if not binding.nesting.is_conditional:
            return True  # so it was asked for too early, as in a cycle of imports
        if not isinstance(binding, Import):
            return False
        failure = self._failures.get(file.absolute(binding.module))
        if failure is not None and self._is_own_fault(failure):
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
            return not self._is_own_fault(first)
        return True

    def _imports_what_is_gone(self, file: SourceFile, binding: Import) -> bool:
        module = file.absolute(binding.module)
        if self._files.is_deleted(module):
            return True
        if binding.attribute is None or self._files.has_source(f"{module}.{binding.attribute}"):
            return False
        return self._would_lack(module, binding.attribute)

    def _would_lack(self, module: str, name: str) -> bool:
        """Like `is_gone`, for a name that nobody has asked the module for."""
        if module in sys.modules:
            return name not in instance_dict(sys.modules[module]) and self.is_gone(module, name)
        file = self._files.file(module)
        if file is None:
            return self._files.is_deleted(module)
        if name in file.facts.names or _MAKES_NAMES.search(text_of(file.path)):
            return False
        return self.is_gone(module, name)


def _is_unconditional_import(binding: Binding) -> TypeGuard[Import]:
    nesting = binding.nesting
    return isinstance(binding, Import) and not nesting.is_conditional and not nesting.is_typing_only
