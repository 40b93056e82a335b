"""What the standard library contributes to a package, which differs from one Python to the next."""

from __future__ import annotations

import ast
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from ...model.conditions import ALWAYS
from ...source.facts import bindings_run, expression_of
from ...source.guards import UNTOLD, Choice, varies
from ...source.names import Source
from ...source.scopes import ClassDefinition, Origin, SourceFile, definition_of
from ...source.statements import Import
from ..inputs.files import has_word_in_a_string
from .fallbacks import is_foreign, without_fallbacks
from .modules import live_object, loaded
from .objects import (
    MISSING,
    attempt,
    home_of,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_stdlib,
    module_of,
)
from .skeletons.making import Skeletons
from .skeletons.placeholders import UNSEEN
from .this_host import Variant

# Standard classes that some Python has merged or moved, each with the name that goldens use.
_RENAMED = {
    "asyncio.TimeoutError": "builtins.TimeoutError",
    "concurrent.futures.TimeoutError": "builtins.TimeoutError",
    "importlib.abc.ResourceReader": "importlib.resources.abc.ResourceReader",
    "importlib.abc.Traversable": "importlib.resources.abc.Traversable",
    "importlib.abc.TraversableResources": "importlib.resources.abc.TraversableResources",
    "re.PatternError": "re.error",
    "typing_extensions.Buffer": "collections.abc.Buffer",
}


def renamed_standard_classes() -> dict[int, str]:
    """By the id of each of them that is imported."""
    return {id(cls): name for old, name in _RENAMED.items() if is_class(cls := loaded(old))}


def fallback_bases(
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
                    names[id(base)] = kept.origin.dotted
    return names


def is_copied_from_stdlib(file: SourceFile, name: str, value: object) -> bool:
    """For a module's name that no statement binds: taken with all that this Python has."""
    if bindings_run(file.facts, name) or name.startswith("__"):
        return False
    for module in _standard_imports(file):
        if instance_dict(sys.modules.get(module)).get(name, MISSING) is value:
            return not has_word_in_a_string(file.path, name)
    return False


def is_copied_method(file: SourceFile, name: str, value: object) -> bool:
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


def _standard_imports(file: SourceFile) -> Iterator[str]:
    imported = [each.module for each in file.facts.star_imports]
    for bindings in file.facts.names.values():
        imported += [each.module for each in bindings if isinstance(each, Import)]
    return (each.name for each in imported if not each.level and is_stdlib(each.name))
