"""Never running a script: a module that acts as it is imported, and that nothing imports.

The source shows the plainest ones. Any other is stopped as it is about to change something.
"""

from __future__ import annotations

import ast
import functools
import importlib
import sys
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

from ...model.paths import name_of, parent_of, upwards_from
from ...source.facts import binds_at_run_time, has_def_or_class, imports_in
from ...source.names import Source
from ...source.scopes import SourceFile
from ..inputs.files import modules_below, top_statements_of, tree_of
from ..inputs.watching import RECORD, frames_outwards_from, module_of_frame
from ..objects import folders_of, instance_dict, top_level
from .failures import ScriptError

# They write or start something only to answer a question, or to load a module.
_HARMLESS = (
    "_frozen_importlib _frozen_importlib_external ctypes importlib platform sysconfig uuid "
    f"{top_level(__name__)}"
).split()


def import_unless_script(name: str, source: Source, package: str) -> Any:
    """Raises ScriptError, before any harm is done."""
    file = source.module(name)
    if file is None or name in sys.modules:
        return importlib.import_module(name)
    for each in [file] if _offers_something(file) else _with_imports([file], source):
        is_pending = each.facts.is_script and each.module not in sys.modules
        if is_pending and each.module not in _imported_by_library(package, source):
            raise ScriptError(may_import=False)
    stops = []

    def stop(caller: FrameType, destroys: bool) -> None:
        actor = source.module(_acting_module(caller))
        # A whole subpackage is not given up for a folder that it makes or a log that it opens.
        if actor is None or (actor.is_package and not destroys):
            return
        if actor.module not in _imported_by_library(package, source):
            stops.append(actor.module)
            raise ScriptError(may_import=True)

    outer, RECORD.before_acting = RECORD.before_acting, stop
    try:
        return importlib.import_module(name)
    finally:
        RECORD.before_acting = outer
        if stops:  # it may have caught the error, and gone on or raised another
            for module in (name, *stops):
                _forget(module)
            raise ScriptError(may_import=True, lack=_failed_import_in(file, source))


def _forget(module: str) -> None:
    sys.modules.pop(module, None)
    parent = sys.modules.get(parent_of(module))
    if name_of(module) in instance_dict(parent):
        delattr(parent, name_of(module))


def _failed_import_in(file: SourceFile, source: Source) -> BaseException | None:
    """Among the imports from other packages, which the stop may have kept it from reaching."""
    for statement in tree_of(file.path).body:
        match statement:
            case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module), _, 0):
                if not source.owns(module):
                    code = compile(ast.Module([statement], []), file.path, "exec")
                    try:
                        exec(code, {"__name__": file.module})
                    except ImportError as error:
                        return error
    return None


def _acting_module(caller: FrameType) -> str:
    """The one whose top level has asked for this; empty if that is of no account."""
    for frame in frames_outwards_from(caller):
        name = module_of_frame(frame)
        if top_level(name) in _HARMLESS or frame.f_code.co_name == "_get_default_tempdir":
            return ""
        if frame.f_code.co_name == "<module>":
            return name
    return ""


@functools.cache
def _imported_by_library(package: str, source: Source) -> set[str]:
    """The package, and all that those of its modules import which have something to offer."""
    below = modules_below(package, folders_of(sys.modules.get(package)))
    files = filter(None, (source.module(each.path) for each in below if not each.is_test))
    roots = [each for each in files if _offers_something(each) and not each.facts.is_script]
    roots += filter(None, [source.module(package)])
    imported = {name for file in _with_imports(roots, source) for name in _imports_of(file)}
    return imported | set(upwards_from(package))


def _offers_something(file: SourceFile) -> bool:
    if file.is_package or "__all__" in file.facts.names:
        return True
    return any(has_def_or_class(file.facts, name) for name in file.facts.names)


def _with_imports(files: Iterable[SourceFile], source: Source) -> list[SourceFile]:
    """They, and the package's modules that they import, however indirectly."""
    found = list(files)
    seen = set(found)
    for file in found:  # which grows
        for imported in filter(None, map(source.module, _imports_of(file))):
            if imported not in seen:
                seen.add(imported)
                found.append(imported)
    return found


def _imports_of(file: SourceFile) -> Iterator[str]:
    """Whatever its imports may name, with the packages on the way there but for its own."""
    names = file.starred
    names += [file.imported_by(each) for each in imports_in(file.facts) if binds_at_run_time(each)]
    if top_level(file.module) in file.facts.names:  # the facts of `import a.b` have only `a`
        for statement in top_statements_of(file.path):
            if isinstance(statement, ast.Import):
                names += [alias.name for alias in statement.names]
    own = set(upwards_from(file.module))
    return (path for name in names for path in upwards_from(name) if path not in own)
