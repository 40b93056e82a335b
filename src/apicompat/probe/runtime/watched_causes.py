"""Whether an import will go on failing until something changes that the cache watches.

It watches modules, variables and the files that are opened. It can't see a shared library, a
program, a device or a server come into being.
"""

from __future__ import annotations

import ast

from ...source.facts import Facts
from ...source.syntax import first_name
from ..inputs.files import tree_of
from .failures import Place, causes, missing_name, places_of
from .own_files import OwnFiles

_HOST_MODULES = ("os", "platform", "sys")
_LOOKS_AT_THE_DISK = ("access", "path", "stat")


def has_watched_cause(error: BaseException, files: OwnFiles) -> bool:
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
