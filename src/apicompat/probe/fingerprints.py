"""Digests of live objects, which tell whether another import has made them otherwise.

Any module may change any object, so an object's source doesn't tell that.
"""

from __future__ import annotations

import functools
import gc
import hashlib
import types
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..model.identity import address
from ..model.paths import is_private, name_of, parent_of
from ..source.changes import Name, holders_in
from ..source.facts import Binding
from ..source.scopes import AnyDefinition, Scope, body_of
from ..source.statements import Import
from .classes.bases import passes_for
from .exports.homes import function_statement
from .hosts.variants import conditional_members
from .objects import (
    by_identity,
    class_dict,
    full_name,
    home_of,
    identifiers_in,
    instance_dict,
    is_a,
    is_class,
    is_module,
    is_stdlib,
    module_dict,
    module_name,
    module_of,
    mro,
)
from .package import Package

# Far enough for a dozen wrappers, or for the alias of a field in a table of a model's fields.
_REACH, _STEP_INTO_AN_OBJECT = 15, 3
_SCALARS = frozenset(map(address, (str, bytes, int, float, bool, type(None))))
# An `id()` differs in every run, and only the source gives a value to the API.
_LEAST_ADDRESS = 2**32
_CACHED_FUNCTION = type(functools.cache(len))
# No description reads these, and some hold much, or what differs in every run.
_UNREAD = frozenset(
    "__annotations__ __doc__ __firstlineno__ __pydantic_core_schema__ "
    "__pydantic_parent_namespace__ __pydantic_serializer__ __pydantic_validator__".split()
)


class Fingerprint(NamedTuple):
    digest: str
    names: frozenset[Name] = frozenset()  # whose statements have made any part of the object


def fingerprint_of_class(package: Package, path: str) -> Fingerprint:
    """With its bases and its metaclass, on every host."""
    parts = []
    for when, cls in package.variants[path]:
        aliases = package.aliases_of(cls)
        place = repr((str(when), aliases, sorted(passes_for(package, cls))))
        parts.append(
            Fingerprint(place, frozenset((parent_of(each), name_of(each)) for each in aliases))
        )
        parts += [fingerprint_of_body(package, base) for base in (*mro(cls), *mro(type(cls)))]
    return _joined(parts)


@by_identity
def fingerprint_of_body(package: Package, cls: type) -> Fingerprint:
    parts = [_of_reference(package, cls)]
    if is_stdlib(module_of(cls)) and not package.owns(cls):
        return parts[0]
    for name, value in list(class_dict(cls).items()):
        if type(name) is not str or name in _UNREAD:
            continue
        is_helper = type(value) is types.FunctionType and is_private(name)
        if not is_helper or package.loader.request.include:
            parts += [Fingerprint(name), _of_value(package, value, _REACH)]
    if definition := package.statements.find(cls):
        for bindings in definition.binding.names.values():
            parts += map(Fingerprint, _conditions(package, bindings, body_of(definition)))
        for name, variants in conditional_members(package.hosts, cls, definition).items():
            for when, value, _ in variants:
                parts += [Fingerprint(f"{name} {when}"), _of_value(package, value, _REACH)]
    return _joined(parts)


def fingerprints_of_names(package: Package) -> dict[str, str]:
    """By dotted name: what each of a module's own names stands for, and its public path."""
    texts = {name: [path] for name, path in package.paths_by_statement.items()}
    for name, paths in package.taken_names.items():
        texts.setdefault(name, []).extend(paths)
    for path, public in package.modules.items():
        for name, export in public.exports.items():
            aliases = package.aliases_of_export(export, f"{path}.{name}")
            texts.setdefault(f"{path}.{name}", []).extend(aliases[:1])
    for module, live in package.loader.own_modules().items():
        file, values = package.source.module(module), module_dict(live)
        written = file.facts.names if file else {}
        for name in {*identifiers_in(values), *written}:
            bindings = written.get(name, [])
            text = _conditions(package, bindings, Scope(file)) if file else []
            if not any(type(each) is Import for each in bindings):
                text.append(_of_value(package, values.get(name), -1).digest)
            if text:
                texts.setdefault(f"{module}.{name}", []).extend(text)
    return {name: _digest(each) for name, each in texts.items()}


def _conditions(package: Package, bindings: Iterable[Binding], scope: Scope) -> list[str]:
    """One may rest on the body of a helper, or on what another module imports."""
    guarded = [each.nesting.guards for each in bindings if each.nesting.guards]
    return [str(package.source.guards.condition(guards, scope)) for guards in guarded]


def _of_value(package: Package, value: Any, reach: int) -> Fingerprint:
    cls = type(value)
    if is_class(value):
        return _of_reference(package, value)
    if is_module(value):
        return Fingerprint(module_name(value))
    if reach < 0 or (cls is int and abs(value) > _LEAST_ADDRESS):
        return _of_reference(package, cls)
    if address(cls) in _SCALARS:
        return Fingerprint(repr(value))
    if cls is types.FunctionType:
        return _of_function(package, value, reach)
    return _of_object(package, value, reach)


@by_identity
def _of_reference(package: Package, cls: type) -> Fingerprint:
    """A class, by its names alone."""
    if (definition := package.statements.find(cls)) is None:
        return Fingerprint(f"{full_name(cls)} {package.path_of(cls)}")
    place = _of_statement(definition)
    return Fingerprint(f"{full_name(cls)} {package.path_of(cls)} {place.digest}", place.names)


def _of_statement(definition: AnyDefinition) -> Fingerprint:
    module = definition.file.module
    name, count = holders_in(definition.file)[definition.binding.line]
    return Fingerprint(f"{module}.{name} {count}", frozenset({(module, name)}))


@by_identity
def _of_function(package: Package, function: types.FunctionType, reach: int) -> Fingerprint:
    code, home = function.__code__, home_of(function)
    definition = package.source.owns(home) and function_statement(package.source, code, home)
    place = _of_statement(definition) if definition else Fingerprint(f"{home}.{code.co_name}")
    count = code.co_argcount + code.co_kwonlyargcount
    shape = code.co_posonlyargcount, code.co_argcount, code.co_flags, code.co_varnames[:count]
    held = [*(function.__defaults__ or ())]
    own = Fingerprint(repr((place.digest, shape, len(held))), place.names)
    for cell in function.__closure__ or ():
        held += gc.get_referents(cell)
    for table in (function.__kwdefaults__, function.__dict__):
        held += [each for item in (table or {}).items() for each in item]
    parts = [_of_value(package, each, reach - 1) for each in held]
    return _joined([own, *parts]) if parts else own


@by_identity
def _of_object(package: Package, value: Any, reach: int) -> Fingerprint:
    """By what the garbage collector sees in it, so that none of its code is run."""
    keys = dict.keys(value) if is_a(value, dict) else instance_dict(value)
    is_cached = type(value) is _CACHED_FUNCTION  # whose answers so far are no part of it
    held = [*keys, *([instance_dict(value)] if is_cached else gc.get_referents(value))]
    parts = [_of_value(package, each, reach - _STEP_INTO_AN_OBJECT) for each in held]
    if is_a(value, (set, frozenset)):
        parts.sort(key=lambda each: each.digest)
    return _joined([_of_reference(package, type(value)), *parts])


def _joined(parts: list[Fingerprint]) -> Fingerprint:
    digests, names = zip(*parts, strict=True)
    return Fingerprint(_digest(digests), frozenset().union(*names))


def _digest(texts: Iterable[str]) -> str:
    return hashlib.blake2s("\0".join(texts).encode(errors="replace"), digest_size=8).hexdigest()
