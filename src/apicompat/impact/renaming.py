"""The edits that make a use name the replacement of what it named."""

from __future__ import annotations

import re

import libcst as cst

from apicompat.impact.edits import Edit, inserting_before, replacing
from apicompat.impact.library import Ref
from apicompat.impact.names import Names
from apicompat.impact.tree import dotted
from apicompat.model.api import Class, Module


def renaming_attribute(names: Names, node: cst.Attribute, ref: Ref) -> list[Edit]:
    tree, view = names.tree, names.library.new
    if ref.replacement is None or ref.holder is None:
        return []
    parent, _, name = ref.replacement.rpartition(".")
    holder = ref.holder.new
    if isinstance(holder, Class):
        is_member = view.resolve_class(parent) is holder or parent in holder.bases
        return [replacing(tree, node.attr, name)] if is_member else []
    if isinstance(holder, Module) and holder.path == parent:
        return [replacing(tree, node.attr, name)]
    return _spelled_in_full(names, node, ref.replacement)


def renaming_module(
    names: Names, node: cst.Attribute | cst.Name, alias: cst.ImportAlias, ref: Ref
) -> list[Edit]:
    """`import a.b` binds `a`, so it can name another module only below that same `a`."""
    if ref.replacement is None:
        return []
    if alias.asname or ref.replacement.partition(".")[0] == ref.path.partition(".")[0]:
        return [replacing(names.tree, node, ref.replacement)]
    is_simple = "." not in ref.path
    return [replacing(names.tree, node, f"{ref.replacement} as {ref.path}")] if is_simple else []


def renaming_starred(names: Names, node: cst.Name, ref: Ref) -> list[Edit]:
    """For a name that `import *` gave, where that gives the replacement too."""
    parent, _, name = (ref.replacement or "").rpartition(".")
    module = ref.holder and ref.holder.new
    if isinstance(module, Module) and module.path == parent and name in module.members:
        if not module.members[name].unlisted and not names.flow.reaching(name, node):
            return [replacing(names.tree, node, name)]
    return []


def _spelled_in_full(names: Names, node: cst.Attribute, path: str) -> list[Edit]:
    """With an import beside the one that the old spelling came from, if it needs one."""
    tree, view = names.tree, names.library.new
    root = dotted(node).partition(".")[0]
    imports = names.flow.reaching(root, node) if root else []
    if not imports or not all(isinstance(each, cst.Import | cst.ImportFrom) for each in imports):
        return []
    top, module = path.partition(".")[0], path.rpartition(".")[0] or path
    bindings = names.flow.reaching(top, node)
    is_bound = bool(bindings) and all(
        isinstance(each, cst.Import) and all(alias.evaluated_alias != top for alias in each.names)
        for each in bindings
    )
    if not is_bound and (bindings or re.search(rf"\b{top}\s*=[^=]", tree.text)):
        return []
    if path in view.api.modules:
        module = path
    elif top in names.library.tops and module not in view.api.modules:
        return []
    edits = [replacing(tree, node, path)]
    parent, _, last = module.rpartition(".")
    package = view.api.modules.get(parent) if parent == top else None
    is_loaded = module == top or (package and last in (*package.members, *view.unexported(package)))
    if not (is_bound and is_loaded):
        edits += [inserting_before(tree, each, f"import {module}") for each in imports]
    return edits
