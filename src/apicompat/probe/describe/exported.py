"""What the tools that render a whole module go by, for each of its names."""

from __future__ import annotations

import ast
import dataclasses
import functools
import itertools
import re
from collections.abc import Mapping
from typing import Any

from ...model.docstrings import Exported
from ...source.names import Source
from ...source.scopes import Origin, SourceFile
from ...source.statements import Import
from ...source.syntax import assigned_names, statements_in
from ..inputs.files import text_of, tree_of
from ..runtime.exports import PublicModule
from ..runtime.objects import (
    attempt,
    class_dict,
    inner_function,
    is_class,
    is_function,
    is_wrapper,
    module_name,
    mro,
)

_DOC_COMMENT = re.compile(r"(^|\s)#:")


def describe_exports(source: Source, modules: Mapping[str, PublicModule]) -> dict[str, Exported]:
    exports = {}
    for path, module in modules.items():
        for name, export in module.exports.items():
            value = export.value
            is_imported = _is_imported(module.file, name)
            if is_class(value) or is_function(value) or is_wrapper(value):
                exported = _of_definition(value, module_name(module.module), is_imported)
            else:
                exported = _of_variable(source.lookup(module.file, name), is_imported)
            exports[f"{path}.{name}"] = exported
    return exports


def _of_definition(value: Any, module: str, is_imported: bool) -> Exported:
    bases, members = [], []
    if is_class(value):
        bases = list(mro(value)[1:-1])
        members = [inner_function(each) for each in class_dict(value).values()]
    return Exported(
        is_imported,
        claims_module=attempt(value, "__module__") in (None, module),
        is_data=False,
        has_docstring=_has_docstring(value),
        inherits_docstring=any(map(_has_docstring, bases)),
        has_documented_member=any(map(_has_docstring, filter(is_function, members))),
    )


def _has_docstring(value: object) -> bool:
    text = attempt(value, "__doc__")
    return type(text) is str and bool(text.strip())


def _of_variable(origin: Origin | None, is_imported: bool) -> Exported:
    variable = Exported(is_imported, claims_module=True, is_data=True)
    if origin is None or origin.definition is None:
        return variable
    with_string, with_comment = _documented_variables(origin.definition.file)
    return dataclasses.replace(
        variable, has_docstring=origin.name in with_string, has_comment=origin.name in with_comment
    )


def _is_imported(file: SourceFile | None, name: str) -> bool:
    if file is None or not file.path.endswith(".py"):
        return False
    return all(isinstance(each, Import) for each in file.facts.names.get(name, ()))


@functools.cache
def _documented_variables(file: SourceFile) -> tuple[set[str], set[str]]:
    """Those with a string below their assignment, and those with a `#:` comment at it."""
    with_string: set[str] = set()
    with_comment: set[str] = set()
    lines = ["", *text_of(file.path).split("\n")]
    statements = statements_in(tree_of(file.path).body)
    for statement, following in itertools.zip_longest(statements, statements[1:]):
        names = assigned_names(statement)
        match following:
            case ast.Expr(ast.Constant(str())):
                with_string.update(names)
        above, last = lines[statement.lineno - 1], lines[statement.end_lineno or 0]
        if above.lstrip().startswith("#:") or _DOC_COMMENT.search(last):
            with_comment.update(names)
    return with_string, with_comment
