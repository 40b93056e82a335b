"""Docstrings and docs markers of what the walk described, and names looked up for a listing."""

from __future__ import annotations

import importlib
from typing import Any

from ..model.paths import within
from .loading import folders_of
from .members import Member
from .objects import (
    MISSING,
    attempt,
    class_dict,
    instance_dict,
    is_a,
    is_class,
    is_module,
    mro,
    offered,
)
from .walk import Walk

_HIDDEN = "_tf_docs_do_not_document"
_HIDDEN_BELOW_TOO = "_tf_docs_do_not_doc_inheritable"
_HIDDEN_BELOW = "_tf_docs_tools_for_subclass_implementers"
_SHOWN = "_tf_docs_doc_in_current_and_subclasses"


def docstrings(walk: Walk) -> dict[str, dict[str, Any]]:
    """By path: the fields of `apicompat.docs.subjects.Docstring`."""
    found = {}
    for path, exports in walk.catalogue.modules.items():
        names = instance_dict(exports.module)
        file = exports.source.file if exports.source else None
        found[f"module {path}"] = {
            "text": _text(names.get("__doc__")),
            "file": file,
            "line": 1,
            "hidden": _HIDDEN in names,
        }
    for path, member in walk.described.items():
        parent, _, name = path.rpartition(".")
        is_documentable = member.data.get("kind", "property") == "property"
        if is_class(member.value) and walk.catalogue.classes.get(path) is member.value:
            found[path] = _entry(member, _of_class(member, walk))
        elif is_documentable and member.value is not None:
            found[path] = _entry(
                member, _of_member(member, walk.catalogue.classes.get(parent), name, walk)
            )
    return found


def _entry(member: Member, facts: dict[str, Any]) -> dict[str, Any]:
    if member.definition:
        binding = member.definition.binding
        facts |= {
            "file": member.definition.module.file,
            "line": binding.get("docstring_line") or binding["line"],
            "written_parameters": [row[0] for row in binding.get("parameters", ())],
            # One that the source doesn't hold was copied from something with other parameters.
            "is_borrowed": "docstring_line" not in binding,
        }
    return facts


def _of_class(member: Member, walk: Walk) -> dict[str, Any]:
    cls = member.value
    text = _text(class_dict(cls).get("__doc__"))
    is_written = member.definition is not None and "docstring_line" in member.definition.binding
    if text and not is_written and text.startswith((f"{cls.__name__}(", "An enumeration.")):
        text = None  # made up by dataclasses, namedtuple or enum
    above = [base for base in mro(cls)[1:] if walk.catalogue.owns(base)]
    return {
        "text": text,
        "is_inherited": any(class_dict(base).get("__doc__") for base in above),
        "hidden": _HIDDEN in class_dict(cls)
        or any(_HIDDEN_BELOW_TOO in class_dict(base) for base in mro(cls)),
    }


def _of_member(member: Member, cls: type | None, name: str, walk: Walk) -> dict[str, Any]:
    versions = (
        [class_dict(base)[name] for base in mro(cls) if name in class_dict(base)] if cls else []
    )
    versions = versions or [member.value]
    return {
        "text": _docstring(member.value),
        "is_inherited": any(map(_docstring, versions[1:])),
        "hidden": _is_hidden(versions),
    }


def _text(value: object) -> str | None:
    return value if type(value) is str and value.strip() else None


def _layers(value: Any) -> list[Any]:
    if is_a(value, property):
        return [value, value.fget]
    if type(value) in (staticmethod, classmethod):
        return [*_layers(value.__func__), value]
    inner = instance_dict(value).get("func")
    return [value] if inner is None else [value, inner]


def _docstring(value: Any) -> str | None:
    for layer in _layers(value):
        text = _text(attempt(layer, "__doc__"))
        if text and (text != attempt(type(layer), "__doc__") or len(_layers(value)) == 1):
            return text
    return None


def _is_hidden(versions: list[Any]) -> bool:
    """`versions` is the member, then what it overrides. The marks are attributes set to None."""
    for depth, value in enumerate(versions):
        marks = {name for layer in _layers(value) for name in instance_dict(layer)}
        if depth == 0 and _HIDDEN in marks:
            return True
        if _SHOWN in marks or (depth == 0 and _HIDDEN_BELOW in marks):
            return False
        if _HIDDEN_BELOW_TOO in marks or _HIDDEN_BELOW in marks:
            return True
    return False


def resolve_names(walk: Walk) -> dict[str, str]:
    """The requested names that exist, each with its public path, or "" if it has none."""
    found = {}
    for name in walk.loader.request.resolve:
        value = _look_up(name, walk)
        if value is not MISSING:
            paths = walk.catalogue.module_paths if is_module(value) else walk.catalogue.paths
            found[name] = paths.get(id(value), "")
    return found


def _look_up(name: str, walk: Walk) -> Any:
    """A listing is data: it gets no module imported but the package's own."""
    path = walk.loader.request.package
    if not within(name, path) or "__main__" in name.split("."):
        return MISSING
    value: Any = walk.loader.modules[path]
    for part in name.split(".")[path.count(".") + 1 :]:
        path, parent = f"{path}.{part}", value
        if is_module(parent) and not walk.source.owns(str(instance_dict(parent).get("__name__"))):
            value = instance_dict(parent).get(part, MISSING)
        else:
            walk.loader.announce(f"reading {path}")
            value = attempt(parent, part, MISSING)
        if value is MISSING and is_class(parent) and _is_on_instances(parent, part, walk):
            value = None
        elif value is MISSING and folders_of(parent) and walk.source.module(path):
            try:
                value = importlib.import_module(path)
            except BaseException:
                return None  # it exists, and nothing more can be known
        if value is MISSING:
            break
    return value


def _is_on_instances(cls: type, name: str, walk: Walk) -> bool:
    bodies = filter(None, map(walk.catalogue.definition, mro(cls)))
    return name in offered(cls) or any(
        name in each.binding["attributes"] or name in each.binding["names"] for each in bodies
    )
