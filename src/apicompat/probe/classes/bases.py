"""What a class derives from or passes for, and where else the source tells of it."""

from __future__ import annotations

import abc
import ast
import collections.abc
import functools
import numbers
from collections.abc import Iterator
from typing import NamedTuple

from ...model.identity import address
from ...source.definitions import module_stub
from ...source.facts import expression_of
from ...source.lineage import lineage
from ...source.scopes import AnyDefinition
from ...source.syntax import parse
from ..forms import is_typed_dict
from ..objects import (
    by_identity,
    class_dict,
    full_name,
    is_a,
    is_class,
    is_stdlib,
    live_object,
    module_of,
    mro,
)
from ..package import Package

_STANDARD_REGISTRIES: tuple[type, ...] = (
    collections.abc.Mapping,
    collections.abc.MutableMapping,
    collections.abc.MutableSequence,
    collections.abc.MutableSet,
    collections.abc.Sequence,
    collections.abc.Set,
    numbers.Complex,
    numbers.Integral,
    numbers.Number,
    numbers.Rational,
    numbers.Real,
)


class Creation(NamedTuple):
    """A call that makes a class, such as `namedtuple("Row", "a b")`."""

    call: ast.Call
    definition: AnyDefinition  # the statement that holds it


@by_identity
def stub_of_class(package: Package, cls: type) -> AnyDefinition | None:
    definition = package.statements.find(cls)
    module = definition.file.module if definition else module_of(cls)
    paths = [f"{module}.{cls.__name__}", *package.aliases_of(cls)]
    return module_stub(package.source, paths)


def creation_of(package: Package, cls: type) -> Creation | None:
    """For a class with no `class` statement."""
    for node, definition in _expressions_for(package, cls):
        if isinstance(node, ast.Call):
            return Creation(node, definition)
    return None


def _expressions_for(
    package: Package, cls: type
) -> Iterator[tuple[ast.expr | None, AnyDefinition]]:
    """What is assigned to each of its names, then the bases of its subclasses."""
    for path in (*package.aliases_of(cls), full_name(cls)):
        module, _, name = path.rpartition(".")
        origin = package.source.lookup(package.source.module(module), name)
        if origin and origin.is_certain and origin.definition:
            yield expression_of(origin.definition.binding), origin.definition
    subclasses: list[type] = type.__subclasses__(cls)
    for definition in filter(None, map(package.statements.find, subclasses)):
        for text in definition.binding.bases:
            yield parse(text), definition


@by_identity
def public_ancestors(package: Package, cls: type) -> list[type]:
    """Its public ancestors, nearest first."""
    if is_typed_dict(cls):
        return list(filter(package.type_name, typed_dict_ancestors(package, cls)))
    return package.ancestors(cls)


def typed_dict_ancestors(package: Package, cls: type) -> list[type]:
    """A TypedDict's MRO is a dict's: only its source remembers its bases."""

    def bases_of(cls: type) -> list[type]:
        definition = package.statements.find(cls)
        live = map(live_object, package.source.bases(definition) if definition else ())
        return [base for base in live if is_class(base) and is_typed_dict(base)]

    return [
        each for each in lineage(cls, bases_of, address, shared_last=False)[1:] if each is not None
    ]


def passes_for(package: Package, cls: type) -> set[str]:
    """The names of the classes that claim it, through `register` or a `__subclasscheck__`."""
    bases = _virtual_bases(package).get(address(cls), ())
    return {str(package.type_name(base)) for base in bases}


@functools.cache
def _virtual_bases(package: Package) -> dict[int, list[type]]:
    """By the id of each public class: those of them, or of the standard ABCs, it passes for."""
    classes = package.classes.values()
    virtual_bases: dict[int, list[type]] = {}
    ancestries = [set(map(address, mro(cls))) for cls in classes]
    for base in (*_STANDARD_REGISTRIES, *classes):
        can_be_asked = _has_own_subclass_check(package, base)
        registered = _registered(base)
        if not can_be_asked and not registered:
            continue
        for cls, ancestry in zip(classes, ancestries, strict=True):
            if address(base) in ancestry:
                continue
            if ancestry & registered or (can_be_asked and _is_subclass(cls, base)):
                virtual_bases.setdefault(address(cls), []).append(base)
    return virtual_bases


def _has_own_subclass_check(package: Package, cls: type) -> bool:
    metaclasses = (each for each in mro(type(cls)) if "__subclasscheck__" in class_dict(each))
    return any(map(package.owns, metaclasses))


def _registered(base: type) -> set[int]:
    """The ids of the classes that `register` was given, less the standard library's."""
    if not is_a(base, abc.ABCMeta) or not hasattr(abc, "_get_dump"):
        return set()
    registered = set()
    for reference in abc._get_dump(base)[0]:
        cls = reference()
        if cls is not None and not is_stdlib(module_of(cls)):
            registered.add(address(cls))
    return registered


def _is_subclass(cls: type, base: type) -> bool:
    try:
        return issubclass(cls, base)
    except Exception:
        return False
