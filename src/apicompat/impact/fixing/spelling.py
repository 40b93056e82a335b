"""How to write a path where a use stands: through the file's own imports, or with one more."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator

from apicompat.impact.code.flow import reaching
from apicompat.impact.code.index import Code
from apicompat.impact.code.syntax import ImportNode, bound_name, first_name, start_of
from apicompat.impact.fixing.edits import Edit, ImportToo, Replace
from apicompat.impact.inference.imports import imported_path
from apicompat.impact.inference.names import Names
from apicompat.model.paths import name_of, parent_of, upwards_from, within


def spelling_in_full(names: Names, node: ast.Attribute, path: str) -> list[Edit]:
    """Empty unless the old spelling starts at an import, and the new one shadows nothing."""
    start = first_name(node)
    origins = reaching(names.code, start.id, node) if start else []
    module = _module_of(names, path)
    if len(origins) != 1 or not isinstance(origins[0], ast.alias) or module is None:
        return []
    in_force = list(_imports_in_force(names, node))
    for alias in sorted(in_force, key=lambda each: -len(imported_path(names, each))):
        imported = imported_path(names, alias)
        if within(path, imported) and _is_loaded(names, module, imported, in_force):
            return [Replace(node, bound_name(alias) + path.removeprefix(imported))]
    beside = _place_for_import(names, path.partition(".")[0], in_force, origins[0])
    if beside is None:
        return []
    statement = names.code.parents[beside]
    assert isinstance(statement, ImportNode)
    return [Replace(node, path), ImportToo(statement, module)]


def _module_of(names: Names, path: str) -> str | None:
    modules = names.library.new.view.api.modules
    if path in modules:
        return path
    module = parent_of(path) or path
    if names.library.owns(path) and module not in modules:
        return None
    return module


def _imports_in_force(names: Names, use: ast.AST) -> Iterator[ast.alias]:
    """Those that are sure to have run, and whose name means nothing else here."""
    code = names.code
    taken = code.branches[use]
    for scope in code.scopes_around(use):
        for alias in code.in_scope(scope, ast.alias):
            path = imported_path(names, alias)
            is_early = scope is not code.scopes[use] or start_of(alias) < start_of(use)
            if not path or not is_early or not code.branches[alias] <= taken:
                continue
            bindings = reaching(code, bound_name(alias), use)
            if {imported_path(names, each) for each in bindings} == {path}:
                yield alias


def _is_loaded(names: Names, module: str, imported: str, in_force: list[ast.alias]) -> bool:
    """Whether the module can be reached by attributes from one that an import has bound."""
    loaded = {imported}
    for alias in in_force:
        loaded.update(upwards_from(imported_path(names, alias)))
        if isinstance(names.code.parents[alias], ast.Import):
            loaded.update(upwards_from(alias.name))
    below = [each for each in upwards_from(module) if not within(imported, each)]
    return all(each in loaded or _loads_with_its_package(names, each) for each in below)


def _loads_with_its_package(names: Names, module: str) -> bool:
    view = names.library.new.view
    package = view.api.modules.get(parent_of(module))
    if package is None:
        return False
    return name_of(module) in package.members or name_of(module) in view.unexported(package)


def _place_for_import(
    names: Names, package: str, in_force: list[ast.alias], origin: ast.alias
) -> ast.alias | None:
    """`import a.b` binds `a`, so it goes where `a` is that already, or where `a` is unheard of."""
    for alias in in_force:
        if bound_name(alias) == package == imported_path(names, alias):
            return alias
    if package in _variables_in(names.code, names.code.module_of(origin)):
        return None
    return origin


@functools.lru_cache(maxsize=1)
def _variables_in(code: Code, module: ast.AST) -> set[str]:
    variables: set[str] = set()
    for node in code.nodes_of(module):
        variables.update(code.bindings.get(node, ()))
        if isinstance(node, ast.Name):
            variables.add(node.id)
    return variables
