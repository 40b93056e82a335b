"""Goldens as Python-like stubs. What Python has no words for stands in a comment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from apicompat.golden.codec import render
from apicompat.golden.lines import lines_of
from apicompat.model.api import (
    Attribute,
    Class,
    Function,
    Golden,
    Member,
    Module,
    Signature,
    definitions_of,
)
from apicompat.model.paths import name_of
from apicompat.model.trees import listed
from apicompat.report import visible

_INDENT = "    "
_WIDEST = 100
_DECORATORS = {
    "deprecated": "@deprecated",
    "is_abstract": "@abstractmethod",
    "is_context_manager": "@contextmanager",
}
_METHOD_KINDS = {"class": "@classmethod", "static": "@staticmethod"}
_SPELLED_OUT = {*_DECORATORS, "when", "annotation", "alias_of", "type_parameters", "is_async"}


def stub_of(golden: Golden) -> str:
    if isinstance(golden, Module):
        lines = [f"# module {golden.path}{_comment(golden, ['deprecated'] * golden.deprecated)}"]
        lines += _members(golden)
    elif isinstance(golden, Class) and golden.descriptor is None:
        lines = list(_class(golden))
    else:  # a protobuf message or a distribution reads best as it is written
        lines = [f"# {line}" for line in render(golden, "apicompat").decode().split("\n") if line]
    return "".join(f"{visible(line)}\n" for line in lines)


def stub_of_member(member: Member) -> str:
    return "".join(f"{visible(line)}\n" for line in _member(member))


def _class(cls: Class) -> Iterator[str]:
    yield f"# class {cls.path}"
    yield from _decorators(cls)
    parameters = f"[{listed(cls.type_parameters)}]" if cls.type_parameters else ""
    bases = ", ".join(base for base in cls.bases if base != "object")
    heading = f"class {name_of(cls.path)}{parameters}" + (f"({bases}):" if bases else ":")
    yield heading + _comment(cls, [])
    yield from _indented(list(_members(cls)) or ["..."])


def _members(namespace: Module | Class) -> Iterator[str]:
    """Attributes first, as in the golden."""
    members = [namespace.members[name] for name in sorted(namespace.members)]
    for member in sorted(members, key=lambda each: isinstance(each, Function)):
        yield from _member(member)


def _member(member: Member) -> Iterator[str]:
    for each in definitions_of(member):
        lines = list(_function(each) if isinstance(each, Function) else _attribute(each))
        if each.when:
            lines = [f"if {each.when}:", *_indented(lines)]
        yield from lines


def _function(function: Function) -> Iterator[str]:
    decorators = list(_decorators(function))
    if function.method_kind in _METHOD_KINDS:
        decorators.insert(0, _METHOD_KINDS[function.method_kind])
    start = f"{'async ' * function.is_async}def {function.name}"
    notes = [f"an instance of {function.mtype}"] if function.mtype else []
    if function.forwarded is not None:
        notes.append(f"forwards to {Signature(function.forwarded)}")
    forms = []
    for each in function.overloads:
        marks = [_DECORATORS["deprecated"]] if each.deprecated and not function.deprecated else []
        forms.append((["@overload", *marks, *decorators], each))
    if function.signature:
        forms.append((decorators, function.signature))
    lines = [line for above, form in forms for line in (*above, *_definition(start, form))]
    lines = lines or [*decorators, f"{start}(...): ..."]
    yield from lines[:-1]
    yield lines[-1] + _comment(function, notes)


def _definition(start: str, signature: Signature) -> list[str]:
    """A long one has a line for each parameter, so that a diff shows which has changed."""
    line = f"{start}{signature}: ..."
    if len(line) <= _WIDEST or not signature.parameters:
        return [line]
    variables = f"[{listed(signature.type_parameters)}]" if signature.type_parameters else ""
    returns = f" -> {signature.returns}" if signature.returns else ""
    parameters = [f"{each}," for each in signature.with_separators()]
    return [f"{start}{variables}(", *_indented(parameters), f"){returns}: ..."]


def _attribute(attribute: Attribute) -> Iterator[str]:
    if attribute.kind == "property":
        yield "@property"
        yield from _decorators(attribute)
        returns = f" -> {attribute.annotation}" if attribute.annotation else ""
        start = f"{'async ' * attribute.is_async}def {attribute.name}"
        yield f"{start}(self){returns}: ...{_comment(attribute, [])}"
        return
    notes = [name for name in _DECORATORS if getattr(attribute, name, False)]
    text = f"type {attribute.name}" if attribute.kind == "type_alias" else attribute.name
    if attribute.kind not in ("value", "type_alias"):
        notes.insert(0, attribute.kind.replace("_", " "))
    if attribute.annotation and attribute.mtype:
        notes.append(f"an instance of {attribute.mtype}")
    if declared := attribute.annotation or attribute.mtype:
        text += f": {declared}"
    if content := attribute.content or attribute.alias_of:
        text += f" = {content}"
    elif not declared:
        text += " = ..."
    yield text + _comment(attribute, notes)


def _decorators(part: Class | Member) -> Iterator[str]:
    for field, text in _DECORATORS.items():
        if getattr(part, field, False):
            is_async = field == "is_context_manager" and getattr(part, "is_async", False)
            yield "@asynccontextmanager" if is_async else text


def _comment(part: Any, notes: list[str]) -> str:
    """With every plain fact that the stub doesn't spell out, so a new one shows by itself."""
    notes = list(notes)
    cls: type = type(part)
    for line in lines_of(cls):
        value = getattr(part, line.field)
        if value is True and line.field not in _SPELLED_OUT:
            notes.append(line.field)
        elif value and line.field not in _SPELLED_OUT:
            notes.append(f"{line.field}: {listed(value) if line.is_repeated else value}")
    return f"  # {'; '.join(notes)}" if notes else ""


def _indented(lines: list[str]) -> list[str]:
    return [_INDENT + line for line in lines]
