"""For `docs`: the docstrings of what was described, what hides them, and what a listing names."""

from __future__ import annotations

import ast
import dataclasses
import functools
import importlib.util
import itertools
import re
import sys
from collections.abc import Iterable
from typing import Any

from ..model.api import Attribute
from ..model.docstrings import Docstring, Docstrings, Exported
from ..model.paths import parent_of, within
from ..source.facts import bindings_run
from ..source.names import Source
from ..source.scopes import AnyDefinition, Origin, SourceFile, defines_class, defines_function
from ..source.statements import Import
from ..source.syntax import assigned_names, statements_in
from .exports.lazy import failed_imports
from .exports.public_names import PublicModule
from .inputs.files import definition_at, text_of, tree_of
from .loading.scripts import import_unless_script
from .members.described import Described
from .objects import (
    MISSING,
    attempt,
    class_dict,
    folders_of,
    inner_function,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_module,
    is_wrapper,
    module_name,
    mro,
    offered,
)
from .package import Package
from .walk import Walk

# The attributes that tensorflow_docs' decorators set, each to None.
_HIDDEN = "_tf_docs_do_not_document"
_HIDDEN_BELOW_TOO = "_tf_docs_do_not_doc_inheritable"
_HIDDEN_BELOW = "_tf_docs_tools_for_subclass_implementers"
_SHOWN = "_tf_docs_doc_in_current_and_subclasses"

_UNIMPORTABLE = object()  # what may well exist, and of which nothing more can be known

_DOC_COMMENT = re.compile(r"(^|\s)#:")


def gather_docstrings(package: Package, walk: Walk) -> Docstrings:
    source = package.source
    listed = package.loader.request.resolve
    resolved = _resolve_listed(package, listed)
    of_objects = {}
    for path, described in walk.members.items():
        if _can_have_docstring(described):
            docstring = _of_member(described, package.classes.get(parent_of(path)))
            if _is_foreign(source, inner_function(described.value), described.definition):
                docstring = dataclasses.replace(docstring, hidden=True)
            # A method that a class's decorator makes has that class's statement as its own.
            definition = None if defines_class(described.definition) else described.definition
            of_objects[path] = _placed(docstring, definition)
    for path, definition in walk.class_definitions.items():
        docstring = _of_class(package.classes[path], definition, package)
        if _is_foreign(source, package.classes[path], definition):
            docstring = dataclasses.replace(docstring, hidden=True)
        of_objects[path] = _placed(docstring, definition)
    of_modules = {path: _of_module(module) for path, module in package.modules.items()}
    exports = _describe_exports(package) if listed else {}  # only a listing has a use for them
    return Docstrings(of_modules, of_objects, resolved, exports)


def _is_foreign(source: Source, value: object, definition: AnyDefinition | None) -> bool:
    """Another package's code, which has no public name but the one that this package gives it."""
    if definition and (defines_class(definition) or defines_function(definition)):
        return not source.owns(definition.file.module)
    home = attempt(value, "__module__")
    return (
        type(home) is str and home != "builtins" and home in sys.modules and not source.owns(home)
    )


def _can_have_docstring(described: Described) -> bool:
    if isinstance(described.member, Attribute) and described.member.kind != "property":
        return False
    return described.value is not None


def _placed(docstring: Docstring, definition: AnyDefinition | None) -> Docstring:
    """With what its statement tells."""
    if definition is None:
        return dataclasses.replace(docstring, written_text=docstring.text)
    line = _docstring_line(definition)
    node = definition_at(definition.file.path, definition.binding.line) if line else None
    parameters: tuple[str, ...] = ()
    if defines_function(definition):
        parameters = tuple([each.name for each in definition.binding.parameters])
    return dataclasses.replace(
        docstring,
        file=definition.file.path,
        line=line or definition.binding.line,
        written_parameters=parameters,
        written_text=ast.get_docstring(node, clean=False) if node else None,
    )


def _docstring_line(definition: AnyDefinition | None) -> int | None:
    if defines_function(definition) or defines_class(definition):
        return definition.binding.docstring_line
    return None


def _of_module(module: PublicModule) -> Docstring:
    names = instance_dict(module.module)
    file = module.file.path if module.file else None
    return Docstring(_text(names.get("__doc__")), hidden=_HIDDEN in names, file=file, line=1)


def _of_class(cls: type, definition: AnyDefinition | None, package: Package) -> Docstring:
    text = _text(class_dict(cls).get("__doc__"))
    is_written = _docstring_line(definition) is not None
    if text and not is_written and text.startswith((f"{cls.__name__}(", "An enumeration.")):
        text = None  # made up by dataclasses, namedtuple or enum
    is_hidden_by_base = any(_HIDDEN_BELOW_TOO in class_dict(base) for base in mro(cls))
    own_bases = filter(package.owns, mro(cls)[1:])
    return Docstring(
        text,
        hidden=_HIDDEN in class_dict(cls) or is_hidden_by_base,
        is_inherited=any(class_dict(base).get("__doc__") for base in own_bases),
    )


def _of_member(described: Described, owner: type | None) -> Docstring:
    versions = _versions(owner, described.member.name) or [described.value]
    return Docstring(
        _text_of(described.value),
        hidden=_is_hidden(versions),
        is_inherited=any(map(_text_of, versions[1:])),
    )


def _versions(owner: type | None, name: str) -> list[Any]:
    """A class's member, then what it overrides."""
    if owner is None:
        return []
    return [class_dict(base)[name] for base in mro(owner) if name in class_dict(base)]


def _text(value: object) -> str | None:
    if type(value) is str and value.strip():
        return value
    return None


def _layers(value: Any) -> list[Any]:
    """A member and what it holds, any of which may carry its docstring or its markers."""
    if is_a(value, property):
        return [value, value.fget]
    if type(value) in (staticmethod, classmethod):
        return [*_layers(value.__func__), value]
    if (inner := instance_dict(value).get("func")) is not None:
        return [value, inner]
    return [value]


def _text_of(value: Any) -> str | None:
    layers = _layers(value)
    for layer in layers:
        text = _text(attempt(layer, "__doc__"))
        is_its_own = len(layers) == 1 or text != attempt(type(layer), "__doc__")
        if text and is_its_own:
            return text
    return None


def _markers(value: Any) -> set[str]:
    return {name for layer in _layers(value) for name in instance_dict(layer)}


def _is_hidden(versions: list[Any]) -> bool:
    """The nearest marker decides."""
    own, *overridden = map(_markers, versions)
    if _HIDDEN in own:
        return True
    if _HIDDEN_BELOW in own:
        return False
    for markers in (own, *overridden):
        if _SHOWN in markers:
            return False
        if _HIDDEN_BELOW_TOO in markers or _HIDDEN_BELOW in markers:
            return True
    return False


def _resolve_listed(package: Package, names: Iterable[str]) -> dict[str, str]:
    """Those that exist, each with its public path, or "" if it has none.

    A listing is data: it gets no module imported but the package's own.
    """
    paths = {}
    for name in names:
        value = _look_up(package, name)
        if value is not MISSING:
            paths[name] = package.path_of(value) or ""
    return paths


def _look_up(package: Package, name: str) -> Any:
    root, parts = package.loader.package, name.split(".")
    if "__main__" in parts:
        return MISSING
    if not within(name, root):
        return _UNIMPORTABLE if _is_installed(parts[0], root) else MISSING
    path = root
    value = package.loader.modules[root]
    for part in parts[root.count(".") + 1 :]:
        path = f"{path}.{part}"
        value = _child(package, value, part, path)
        if value is MISSING or value is _UNIMPORTABLE:
            break
    return value


def _child(package: Package, parent: Any, name: str, path: str) -> Any:
    value = _attribute(package, parent, name, path)
    if value is not MISSING:
        return value
    if is_class(parent) and _is_on_instances(package, parent, name):
        return None
    if is_module(parent) and _may_need_an_extra(package, parent, name):
        return _UNIMPORTABLE
    if folders_of(parent) and package.source.module(path):
        try:
            return import_unless_script(path, package.source, package.loader.package)
        except BaseException:
            return _UNIMPORTABLE
    return MISSING


def _attribute(package: Package, parent: Any, name: str, path: str) -> Any:
    if is_module(parent) and not package.source.owns(module_name(parent)):
        return instance_dict(parent).get(name, MISSING)  # its `__getattr__` might import
    package.loader.status.announce(f"reading {path}")
    try:
        return getattr(parent, name)
    except BaseException as error:
        return _UNIMPORTABLE if failed_imports(error, name) else MISSING


def _may_need_an_extra(package: Package, module: object, name: str) -> bool:
    """Whether its source binds the name under a condition that doesn't hold here."""
    file = package.source.module(module_name(module))
    if file is None:
        return False
    if bindings_run(file.facts, name):
        return name not in file.facts.deleted
    for star in file.facts.star_imports:
        other = package.source.module(file.absolute(star.module))
        if star.nesting.guards and (other is None or name in other.facts.names):
            return True
    return False


def _is_on_instances(package: Package, cls: type, name: str) -> bool:
    is_written = any(name in package.statements.written_names(base) for base in mro(cls))
    return is_written or name in offered(cls)


def _is_installed(top_level: str, package: str) -> bool:
    """Whether it is another package. Looking for one doesn't import it."""
    if within(package, top_level):
        return False
    try:
        return importlib.util.find_spec(top_level) is not None
    except ValueError:  # it is imported already, and has no spec
        return True


def _describe_exports(package: Package) -> dict[str, Exported]:
    """What the tools that render a whole module go by, for each of its names."""
    exports = {}
    for path, module in package.modules.items():
        for name, export in module.exports.items():
            value = export.value
            is_imported = _is_imported(module.file, name)
            if is_class(value) or is_function(value) or is_wrapper(value):
                exported = _of_definition(value, module_name(module.module), is_imported)
            else:
                exported = _of_variable(package.source.lookup(module.file, name), is_imported)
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
    return _text(attempt(value, "__doc__")) is not None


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
