"""Never running a script: a module that acts as it is imported, and that no other module imports.

The source shows the plainest ones. Any other is stopped as it is about to change something.
"""

from __future__ import annotations

import ast
import functools
import importlib
import sys
from types import FrameType
from typing import Any

from ...model.paths import name_of, parent_of
from ..source.facts import Import, binds_at_run_time
from ..source.layout import modules_below
from ..source.names import Source
from ..source.reading import top_statements_of
from ..watching import RECORD, frames_outwards_from
from .failures import ScriptError
from .modules import folders_of
from .objects import top_level

# They write or start something only to answer a question, or to load a module.
_HARMLESS = (
    "_frozen_importlib _frozen_importlib_external ctypes importlib platform sysconfig tempfile "
    f"uuid {top_level(__name__)}"
).split()


def import_unless_script(name: str, source: Source, package: str) -> Any:
    """Raises ScriptError, before any harm is done."""
    file = source.module(name)
    if file is None or file.is_package or name in sys.modules:
        return importlib.import_module(name)
    if file.facts.is_script and name not in _imported_in(package, source):
        raise ScriptError
    stops = []

    def stop(caller: FrameType) -> None:
        if _is_doing_of(name, caller) and name not in _imported_in(package, source):
            stops.append(caller)
            raise ScriptError

    outer, RECORD.before_acting = RECORD.before_acting, stop
    try:
        return importlib.import_module(name)
    finally:
        RECORD.before_acting = outer
        if stops:  # it may have caught the error, and gone on or raised another
            sys.modules.pop(name, None)
            if hasattr(sys.modules.get(parent_of(name)), "__dict__"):
                vars(sys.modules[parent_of(name)]).pop(name_of(name), None)
            raise ScriptError


def _is_doing_of(module: str, caller: FrameType) -> bool:
    """Rather than of another module that it imports."""
    for frame in frames_outwards_from(caller):
        name = str(frame.f_globals.get("__name__"))
        if top_level(name) in _HARMLESS:
            return False
        if frame.f_code.co_name == "<module>":
            return name == module
    return False


@functools.cache
def _imported_in(package: str, source: Source) -> set[str]:
    """By the package's modules as they are imported, other than its tests and scripts."""
    below = modules_below(package, folders_of(sys.modules.get(package)))
    imported: set[str] = set()
    for module in (package, *(each.path for each in below if not each.is_test)):
        file = source.module(module)
        if file is None or (file.facts.is_script and not file.is_package):
            continue
        imported.update(map(file.absolute, file.facts.star_imports))
        if top_level(package) in file.facts.names:  # the facts of `import a.b` have only `a`
            for statement in top_statements_of(file.path):
                if isinstance(statement, ast.Import):
                    imported.update(alias.name for alias in statement.names)
        for bindings in file.facts.names.values():
            for each in bindings:
                if isinstance(each, Import) and binds_at_run_time(each):
                    imported.update([file.absolute(each.module), file.imported_by(each)])
    return imported
