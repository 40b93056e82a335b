"""The edits that make a use name the replacement of what it named."""

from __future__ import annotations

import re

import libcst as cst

from apicompat.impact.edits import Edit
from apicompat.impact.fixes import inserting_before, replacing
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.names import Names, star_gives
from apicompat.impact.syntax import SyntaxTree, dotted
from apicompat.model.api import Class, Module
from apicompat.model.paths import parent_of
from apicompat.resolve.view import View


def renaming_module(tree: SyntaxTree, alias: cst.ImportAlias, module: LibraryObject) -> list[Edit]:
    """`import a.b` binds `a`, so it can name another module only below that same `a`."""
    if module.replacement is None:
        return []
    if alias.asname or _package_of(module.replacement) == _package_of(module.path):
        return [replacing(tree, alias.name, module.replacement)]
    if "." not in module.path:
        return [replacing(tree, alias.name, f"{module.replacement} as {module.path}")]
    return []


def renaming_starred(names: Names, node: cst.Name, used: LibraryObject) -> list[Edit]:
    """For a name that `import *` gave, where that gives the replacement too."""
    module = used.new_holder
    if used.replacement is None or not isinstance(module, Module):
        return []
    parent, _, name = used.replacement.rpartition(".")
    if module.path != parent or not star_gives(module, name) or names.flow.reaching(name, node):
        return []
    return [replacing(names.tree, node, name)]


def renaming_attribute(names: Names, node: cst.Attribute, used: LibraryObject) -> list[Edit]:
    if used.replacement is None or used.holder is None:
        return []
    parent, _, name = used.replacement.rpartition(".")
    holder = used.holder.new
    if isinstance(holder, Class):
        if names.library.new.resolve_class(parent) is holder or parent in holder.bases:
            return [replacing(names.tree, node.attr, name)]
        return []
    if isinstance(holder, Module) and holder.path == parent:
        return [replacing(names.tree, node.attr, name)]
    return _spelling_in_full(names, node, used.replacement)


def _spelling_in_full(names: Names, node: cst.Attribute, path: str) -> list[Edit]:
    """With an import beside the one that the old spelling came from, if it needs one."""
    imports = _imports_behind(names, node)
    module = _module_to_import(names.library, path)
    if not imports or module is None:
        return []
    package = _package_of(path)
    bindings = names.flow.reaching(package, node)
    is_imported = _are_plain_imports(bindings, package)
    if not is_imported and (bindings or _is_assigned_anywhere(names.tree, package)):
        return []  # the package's name means something else here
    edits = [replacing(names.tree, node, path)]
    if not (is_imported and _loads_with_its_package(names.library.new, module)):
        edits += [inserting_before(names.tree, each, f"import {module}") for each in imports]
    return edits


def _imports_behind(names: Names, node: cst.Attribute) -> list[cst.CSTNode]:
    """The statements that bind the first name of a dotted chain, if only imports do."""
    first = dotted(node).partition(".")[0]
    if not first:
        return []
    bindings = names.flow.reaching(first, node)
    if all(isinstance(each, cst.Import | cst.ImportFrom) for each in bindings):
        return bindings
    return []


def _module_to_import(library: Library, path: str) -> str | None:
    modules = library.new.api.modules
    if path in modules:
        return path
    module = parent_of(path) or path
    if library.owns(path) and module not in modules:
        return None
    return module


def _are_plain_imports(bindings: list[cst.CSTNode], package: str) -> bool:
    """Whether the package's name is bound, and only ever to the package."""
    for statement in bindings:
        if not isinstance(statement, cst.Import):
            return False
        if any(alias.evaluated_alias == package for alias in statement.names):
            return False
    return bool(bindings)


def _is_assigned_anywhere(tree: SyntaxTree, name: str) -> bool:
    return re.search(rf"\b{name}\s*=[^=]", tree.text) is not None


def _loads_with_its_package(view: View, module: str) -> bool:
    package_name, _, below = module.partition(".")
    if not below:
        return True
    package = view.api.modules.get(package_name)
    if package is None:
        return False
    return below in package.members or below in view.unexported(package)


def _package_of(path: str) -> str:
    return path.partition(".")[0]
