"""The docstrings of what the walk described, and the markers that hide things from the docs."""

from __future__ import annotations

import ast
import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

from ...model.api import Attribute
from ...model.docstrings import Docstring, Docstrings
from ...model.paths import parent_of
from ...source.names import Source
from ...source.scopes import AnyDefinition, defines_class, defines_function
from ..inputs.files import definition_at
from ..runtime.catalogue import Catalogue
from ..runtime.exports import PublicModule
from ..runtime.objects import attempt, class_dict, inner_function, instance_dict, is_a, mro
from .described import Described, DescribedMembers
from .inventory import Inventory

# The attributes that tensorflow_docs' decorators set, each to None.
_HIDDEN = "_tf_docs_do_not_document"
_HIDDEN_BELOW_TOO = "_tf_docs_do_not_doc_inheritable"
_HIDDEN_BELOW = "_tf_docs_tools_for_subclass_implementers"
_SHOWN = "_tf_docs_doc_in_current_and_subclasses"


def gather_docstrings(
    inventory: Inventory,
    members: DescribedMembers,
    class_definitions: Mapping[str, AnyDefinition | None],
    resolved: Mapping[str, str],
) -> Docstrings:
    source, catalogue, modules = inventory.source, inventory.catalogue, inventory.modules.by_path
    of_objects = {}
    for path, described in members.items():
        if _can_have_docstring(described):
            docstring = _of_member(described, catalogue.classes.get(parent_of(path)))
            if _is_foreign(source, inner_function(described.value), described.definition):
                docstring = dataclasses.replace(docstring, hidden=True)
            # A method that a class's decorator makes has that class's statement as its own.
            definition = None if defines_class(described.definition) else described.definition
            of_objects[path] = _placed(docstring, definition)
    for path, definition in class_definitions.items():
        docstring = _of_class(catalogue.classes[path], definition, catalogue)
        if _is_foreign(source, catalogue.classes[path], definition):
            docstring = dataclasses.replace(docstring, hidden=True)
        of_objects[path] = _placed(docstring, definition)
    of_modules = {path: _of_module(module) for path, module in modules.items()}
    return Docstrings(of_modules, of_objects, resolved)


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
    parameters: tuple[str, ...] = ()
    if defines_function(definition):
        parameters = tuple([each.name for each in definition.binding.parameters])
    return dataclasses.replace(
        docstring,
        file=definition.file.path,
        line=line or definition.binding.line,
        written_parameters=parameters,
        written_text=_written_text(definition) if line else None,
    )


def _written_text(definition: AnyDefinition) -> str | None:
    node = definition_at(definition.file.path, definition.binding.line)
    if node is None:
        return None
    return ast.get_docstring(node, clean=False)


def _docstring_line(definition: AnyDefinition | None) -> int | None:
    if defines_function(definition) or defines_class(definition):
        return definition.binding.docstring_line
    return None


def _of_module(module: PublicModule) -> Docstring:
    names = instance_dict(module.module)
    file = module.file.path if module.file else None
    return Docstring(_text(names.get("__doc__")), hidden=_HIDDEN in names, file=file, line=1)


def _of_class(cls: type, definition: AnyDefinition | None, catalogue: Catalogue) -> Docstring:
    text = _text(class_dict(cls).get("__doc__"))
    is_written = _docstring_line(definition) is not None
    if text and not is_written and text.startswith((f"{cls.__name__}(", "An enumeration.")):
        text = None  # made up by dataclasses, namedtuple or enum
    is_hidden_by_base = any(_HIDDEN_BELOW_TOO in class_dict(base) for base in mro(cls))
    own_bases = filter(catalogue.owns, mro(cls)[1:])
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
    markers: set[str] = set()
    for layer in _layers(value):
        markers.update(instance_dict(layer))
    return markers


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
