"""The package as every Python, platform and set of extras has it: the import, and the source.

What the standard library contributes to a package counts too, since it differs between Pythons.
"""

from __future__ import annotations

import ast
import functools
import re
import sys
import types
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...model.conditions import ALWAYS, Condition, any_of
from ...model.identity import address
from ...source.facts import Binding, bindings_run, effective, expression_of, imports_in
from ...source.guards import UNTOLD, Choice, varies
from ...source.names import Source
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Origin,
    SourceFile,
    body_of,
    defines_class,
    definition_of,
)
from ...source.statements import Assignment
from ..exports.fallbacks import is_foreign, without_fallbacks
from ..exports.homes import ClassStatements
from ..exports.public_names import Export
from ..inputs.files import has_word_in_a_string, text_of
from ..loading.loader import Loader
from ..objects import (
    MISSING,
    attempt,
    by_identity,
    class_dict,
    home_of,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_public,
    is_stdlib,
    live_object,
    loaded,
    module_of,
)
from .skeleton_parts import UNSEEN
from .skeletons import Skeletons, Variant

# Classes that some version of their home has merged or moved, each with the name that goldens use.
_RENAMED = {
    "asyncio.TimeoutError": "builtins.TimeoutError",
    "concurrent.futures.TimeoutError": "builtins.TimeoutError",
    "importlib.abc.ResourceReader": "importlib.resources.abc.ResourceReader",
    "importlib.abc.Traversable": "importlib.resources.abc.Traversable",
    "importlib.abc.TraversableResources": "importlib.resources.abc.TraversableResources",
    "numpy.bool_": "numpy.bool_",
    "re.PatternError": "re.error",
    "typing_extensions.Buffer": "collections.abc.Buffer",
}


@dataclass(frozen=True)
class Hosts:
    loader: Loader
    source: Source
    skeletons: Skeletons
    are_all: bool  # or else only this one counts, as for `docs`, and the tables stay empty
    # By path: the names that are not simply as the import has them. Their module has the first.
    exports: dict[str, list[Export]] = field(default_factory=dict)
    # By where each is defined: the classes that annotations name, and no public name leads to.
    unexported: dict[str, list[Variant]] = field(default_factory=dict)
    unexported_origins: dict[str, Origin] = field(default_factory=dict)  # how each was found


def when_declared(hosts: Hosts, definition: AnyDefinition) -> Condition:
    """Where this statement, or another about the same name, is run."""
    guards = [each.nesting.guards for each in definition.siblings]
    if not hosts.are_all or not guards or not all(guards):
        return ALWAYS
    condition = hosts.source.guards.condition
    return any_of(condition(each, definition.scope) or ALWAYS for each in guards)


def is_unverified(hosts: Hosts, value: object, definition: AnyDefinition | None) -> bool:
    """Whether a host that can import its module may see more in it."""
    if not hosts.skeletons.is_doubtful(value):
        return False
    return definition is None or definition.file.module not in sys.modules


def may_differ(hosts: Hosts, origin: Origin) -> bool:
    """Whether it is a variable to which another host may assign another value."""
    definition = origin.definition
    if not hosts.are_all or origin.is_certain or definition is None:
        return False
    bindings = effective(definition.siblings)
    return len(bindings) > 1 and all(isinstance(each, Assignment) for each in bindings)


@by_identity
def conditional_members(
    hosts: Hosts, cls: type, definition: ClassDefinition | None
) -> dict[str, list[Variant]]:
    """Those that are not simply as the live class has them.

    A name without any variant is no member, though the class has it here.
    """
    if definition is None or not hosts.are_all:
        return {}
    written = definition.binding.names
    members: dict[str, list[Variant]] = {}
    for name, value in class_dict(cls).items():
        if name not in written and is_public(name):
            if _is_copied_method(definition.file, name, value):
                members[name] = []
    for name, bindings in written.items():
        if any(map(_may_vary, bindings)):
            variants = _variants_of_member(hosts, cls, definition, name)
            if variants is not None:
                members[name] = variants
    return members


def _variants_of_member(
    hosts: Hosts, cls: type, definition: ClassDefinition, name: str
) -> list[Variant] | None:
    body = body_of(definition)
    choices = hosts.source.choices_of(body, name)
    if not choices:
        return None
    origin = choices[0].origin
    has_varying_base = hosts.skeletons.has_varying_base(definition_of(origin))
    if varies(choices) or origin is UNTOLD or has_varying_base:
        return hosts.skeletons.variants(without_fallbacks(choices, hosts.source.owns))
    if origin.definition is None:
        live = class_dict(cls).get(name)
        if standard := standard_variant(live, hosts.source.resolve(body, [name]), choices):
            return [standard]
    return None


def _may_vary(binding: Binding) -> bool:
    return bool(binding.nesting.guards) or isinstance(binding, Assignment)


def unexported_name(hosts: Hosts, origin: Origin) -> str | None:
    """For a class that has no public path: its key in `hosts.unexported`.

    None unless it is a class, and one that the settings don't exclude.
    """
    if not hosts.are_all:
        return None
    name = origin.full_name
    if name not in hosts.unexported:
        hosts.unexported_origins[name] = origin
        hosts.unexported[name] = (
            [] if hosts.loader.matches_exclude(name) else _unexported_classes(hosts, origin)
        )
    return name if hosts.unexported[name] else None


def _unexported_classes(hosts: Hosts, origin: Origin) -> list[Variant]:
    definition = origin.definition
    if origin.attributes and defines_class(definition):  # a nested class
        if origin.attributes[0] not in definition.binding.names:
            return []
        return _unexported_classes(
            hosts, hosts.source.resolve(body_of(definition), origin.attributes)
        )
    live = live_object(origin)
    if is_class(live) and any(loaded(path) is live for path in hosts.loader.excluded):
        return []
    choices = [Choice(ALWAYS, origin)]
    if definition and definition.file.is_stub and is_class(live):
        return [Variant(ALWAYS, live, origin)]
    if definition and not definition.binding.nesting.is_typing_only:
        choices = hosts.source.choices_of(definition.scope, definition.binding.name) or choices
    variants = hosts.skeletons.variants(without_fallbacks(choices, hosts.source.owns))
    return [each for each in variants if is_class(each.value)]


def renamed_classes(hosts: Hosts, statements: ClassStatements) -> Mapping[int, str]:
    """By id: the classes that go by another's name, since that differs between hosts."""
    if not hosts.are_all:
        return {}
    fallbacks = _fallback_bases(statements.definitions(), hosts.skeletons, hosts.source)
    standard = {
        address(cls): name
        for old, name in _RENAMED.items()
        if is_class(cls := loaded(old)) and not hosts.source.owns(old)
    }
    return ChainMap(hosts.skeletons.foreign_bases.names, standard, fallbacks)


def _fallback_bases(
    classes: Iterable[ClassDefinition], skeletons: Skeletons, source: Source
) -> dict[int, str]:
    """By the id of each base that only takes the place of another package's: that one's name."""
    names = {}
    for definition in classes:
        for choices in filter(varies, skeletons.base_choices(definition)):
            (kept, *others) = without_fallbacks(choices, source.owns)
            if others or not is_foreign(kept, source.owns):
                continue
            for base in (live_object(each.origin) for each in choices):
                if is_class(base) and base is not object:
                    names[address(base)] = kept.origin.dotted
    return names


def is_copied_from_stdlib(file: SourceFile, name: str, value: object) -> bool:
    """For a module's name that no statement binds: taken with all that this Python has."""
    if bindings_run(file.facts, name) or name.startswith("__"):
        return False
    for module in _standard_imports(file):
        names = instance_dict(sys.modules.get(module))
        if name in names and _runs_over(file, module):
            return True
        is_only_imported = is_class(value) and name not in names.get("__all__", [name])
        if names.get(name, MISSING) is value and not is_only_imported:
            return not has_word_in_a_string(file.path, name)
    return False


@functools.cache
def _runs_over(file: SourceFile, module: str) -> bool:
    name = re.escape(module)
    loop = rf"\bin (vars\({name}\)|dir\({name}\)|{name}\.__dict__)"
    return re.search(loop, text_of(file.path)) is not None


def _is_copied_method(file: SourceFile, name: str, value: object) -> bool:
    """For a member that no statement of its class binds: a standard class's, or a wrapper."""
    function = instance_dict(value).get("__wrapped__", value)
    if is_function(function):
        is_standard = is_stdlib(home_of(function))
    elif is_a(function, (types.MethodDescriptorType, types.WrapperDescriptorType)):
        is_standard = is_stdlib(module_of(attempt(function, "__objclass__")))
    else:
        return False
    return (
        is_standard
        and attempt(function, "__name__") == name
        and not has_word_in_a_string(file.path, name)
    )


def standard_variant(value: Any, origin: Origin | None, choices: list[Choice]) -> Variant | None:
    """For a standard class or function that is assigned to a name: known as the source has it."""
    definition = definition_of(origin)
    is_named = is_class(value) or is_a(value, types.BuiltinFunctionType)
    if definition is None or not is_named or len(choices) != 1:
        return None
    written = choices[0].origin
    if written.definition is None and is_stdlib(written.dotted):
        return Variant(ALWAYS, value, written)
    if (
        _is_class_of_something(expression_of(definition.binding))
        and is_class(value)
        and is_stdlib(module_of(value))
    ):
        return Variant(ALWAYS, UNSEEN, origin or UNTOLD)
    return None


def _is_class_of_something(node: ast.expr | None) -> bool:
    """As in `type(None)`, whose result has a name on some Pythons only."""
    match node:
        case ast.Call(ast.Name("type"), [_]) | ast.Attribute(attr="__class__"):
            return True
    return False


@functools.cache
def _standard_imports(file: SourceFile) -> list[str]:
    imported = [each.module for each in (*file.facts.star_imports, *imports_in(file.facts))]
    return [
        each.name for each in dict.fromkeys(imported) if not each.level and is_stdlib(each.name)
    ]
