"""The values that the source proves names and expressions to have.

`evaluate` and `constant_of` raise NotConstantError unless the source proves the value.
"""

from __future__ import annotations

import ast
import cmath
import enum
import functools
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from ...model.paths import name_of
from ...model.values import (
    LONGEST_VALUE,
    UNKNOWN,
    Collection,
    CollectionKind,
    Constant,
    Formula,
    Item,
    Reference,
    Value,
    abridged,
    verbatim,
)
from ...source.evaluation import Evaluator, NotConstantError, Symbol
from ...source.facts import expression_of
from ...source.scopes import (
    AnyDefinition,
    Origin,
    Scope,
    SourceFile,
    body_of,
    defines_class,
    defines_function,
)
from ...source.statements import Assignment
from ..objects import MISSING, class_dict, is_a, is_class, is_function, loaded, top_level
from ..package import Package

_PARTS = "major|minor|micro|patch|release|build|bugfix|dev|pre|prerelease|serial|suffix|tag"
_FORMS = "info|tuple|string|str|short|full|number|parts"
_VERSION_NAME = re.compile(
    rf"((package|lib|library|git|{_PARTS}|{_FORMS})_)?(version|revision)(_({_PARTS}|{_FORMS}))?"
    r"|commit_id",
    re.IGNORECASE,
)
_DOTTED_NUMBER = re.compile(r"""^["']v?\d+\.\d""")
_VERSION_MODULES = ("version", "about")
_WORDS_FOR_THE_PROJECT = frozenset("app cli client lib library module package pkg sdk".split())
# With these, a name is about something that has its own numbers.
_OTHER_VERSIONS = frozenset(
    "abi api cache compatible config data db default file format last latest max maximum min "
    "minimum oldest protocol required schema server spec supported wire".split()
)

_MOST_ITEMS = 300
_MOST_DECIMAL_BITS = 4096  # Python refuses to print a much longer number in decimal
_shared_constant = functools.cache(Constant)


def evaluate(
    package: Package,
    node: ast.expr,
    scope: Scope,
    line: int = 0,
    given: Mapping[str, Any] | None = None,
) -> Any:
    """The value of an expression on a line. `given` overrides what the source says of names."""
    if isinstance(node, ast.Constant):
        return node.value

    def value_of_name(parts: list[str]) -> Any:
        if given and parts[0] in given:
            return given[".".join(parts)]
        return constant_of(package, package.source.resolve(scope, parts, before=line))

    def full_name(parts: list[str]) -> str:
        return package.source.resolve(scope, parts, before=line).dotted

    return Evaluator(value_of_name, full_name).evaluate(node)


def constant_of(package: Package, origin: Origin) -> Any:
    """The value of a name."""
    definition = origin.definition
    if not origin.is_certain:
        raise NotConstantError
    if definition is None or defines_function(definition) or defines_class(definition):
        if origin.attributes:
            return _constant_in_class(package, origin)
        return _symbol(package, origin)
    if origin.attributes or is_version(package, definition):
        raise NotConstantError
    return _assigned_value(package, definition)


def _assigned_value(package: Package, definition: AnyDefinition) -> Any:
    known, binding = _known_constants(package), definition.binding
    if id(binding) not in known:
        known[id(binding)] = MISSING  # stays if it fails, and ends a cycle
        if node := expression_of(binding):
            known[id(binding)] = evaluate(package, node, definition.scope, binding.line)
    if known[id(binding)] is MISSING:
        raise NotConstantError
    return known[id(binding)]


@functools.cache
def _known_constants(package: Package) -> dict[int, Any]:
    """By the binding's id."""
    return {}


def _symbol(package: Package, origin: Origin) -> Symbol:
    value = loaded(origin.dotted)
    path = package.path_of_origin(origin)
    if path and (is_class(value) or is_function(value)):
        return Symbol(path)
    if top_level(origin.dotted) == "builtins" and callable(value):
        return Symbol(origin.dotted.removeprefix("builtins."))
    raise NotConstantError


def _constant_in_class(package: Package, origin: Origin) -> Any:
    cls = loaded(origin.dotted)
    if is_a(cls, enum.EnumMeta):
        return _enum_member(package, cls, origin)
    definition = origin.definition
    if not defines_class(definition) or origin.attributes[0] not in definition.binding.names:
        raise NotConstantError
    if definition.binding.decorators:  # in a dataclass it may be a field
        raise NotConstantError
    return constant_of(package, package.source.resolve(body_of(definition), origin.attributes))


def _enum_member(package: Package, cls: type, origin: Origin) -> Symbol:
    path = package.path_of_origin(origin)
    if path and len(origin.attributes) == 1 and origin.name in class_dict(cls)["_member_map_"]:
        return Symbol(f"{path}.{origin.name}")
    raise NotConstantError


def is_version(package: Package, definition: AnyDefinition) -> bool:
    """Whether it changes with every release, and so is stored by presence only."""
    binding = definition.binding
    if binding.nesting.class_line:
        return False
    if binding.name.startswith("__") and binding.name.endswith("__"):
        return True
    name, module = binding.name.strip("_"), name_of(definition.file.module).strip("_")
    own_prefix = f"{name_of(package.loader.package).lower()}_"
    if _VERSION_NAME.fullmatch(name.lower().removeprefix(own_prefix)):
        return True
    if module in _VERSION_MODULES and name.lower() in _PARTS.split("|"):
        return True
    if not isinstance(binding, Assignment) or not binding.expression:
        return False
    return _repeats_a_version(binding, definition.file) or _names_the_release(package, binding)


def _repeats_a_version(binding: Assignment, file: SourceFile) -> bool:
    """As in `tag = version = "3.1"`, in `tag = "3.1"` on another line, or as one of its parts."""
    is_a_part = binding.name.strip("_").lower() in _PARTS.split("|")
    for other in _versions_in(file):
        text = other.expression or ""
        if text == binding.expression:
            return other.line == binding.line or bool(_DOTTED_NUMBER.search(text))
        if is_a_part and binding.name in re.findall(r"\w+", text):
            return True
    return False


def _names_the_release(package: Package, binding: Assignment) -> bool:
    """`ACME_SDK_VERSION = "1.2.0"`, or any such name for the number that the metadata has."""
    words, text = binding.name.strip("_").lower().split("_"), binding.expression or ""
    if "version" not in words or _OTHER_VERSIONS.intersection(words):
        return False
    request = package.loader.request
    if request.metadata and text[1:-1] == request.metadata["version"]:
        return True
    owner = words[words.index("version") - 1]
    own_words = _WORDS_FOR_THE_PROJECT.union(re.split(r"[._]", request.package.lower()))
    return owner in own_words and bool(_DOTTED_NUMBER.search(text) or text.startswith("("))


@functools.cache
def _versions_in(file: SourceFile) -> list[Assignment]:
    versions = []
    for name, bindings in file.facts.names.items():
        if _VERSION_NAME.fullmatch(name.strip("_")):
            versions += [
                each for each in bindings if isinstance(each, Assignment) and each.expression
            ]
    return versions


def stored_value(data: object) -> Value:
    """As a golden holds it: abridged if it is long."""
    return abridged(value_of(data))


def listed_items(table: Value) -> tuple[Value, ...]:
    """For one that is too long for a line, and short enough for people to review."""
    if not isinstance(table, Collection) or len(str(table)) <= LONGEST_VALUE:
        return ()
    return tuple(map(abridged, table.items)) if len(table.items) <= _MOST_ITEMS else ()


def value_of(data: Any) -> Value:
    """For what `evaluate` gives: like `repr`, but the same on every Python and in every run."""
    if isinstance(data, str):
        return _shared_constant(_string_literal(data))
    if isinstance(data, Symbol):
        return Reference(data.name)
    if isinstance(data, dict):
        items = [Item(value_of(key), value_of(value)) for key, value in data.items()]
        return Collection("dict", tuple(sorted(items, key=str)))
    if isinstance(data, (set, frozenset)):
        kind: CollectionKind = "set" if isinstance(data, set) else "frozenset"
        return Collection(kind, tuple(sorted(map(value_of, data), key=str)))
    if isinstance(data, (tuple, list)):
        return Collection("list" if isinstance(data, list) else "tuple", tuple(map(value_of, data)))
    if data is ...:
        return UNKNOWN
    return _scalar(data)


def _scalar(data: object) -> Value:
    if isinstance(data, int) and data.bit_length() > _MOST_DECIMAL_BITS:
        return Constant(hex(data))
    if data is None or isinstance(data, (int, bytes)):
        return _shared_constant(repr(data))
    if isinstance(data, (float, complex)) and cmath.isfinite(data):
        return _shared_constant(repr(data))
    if isinstance(data, float):
        return Formula(("", "(", ")"), (Reference("float"), Constant(f"'{data}'")))
    return verbatim(repr(data))  # a range, say


def _string_literal(text: str) -> str:
    if text.isascii():
        return repr(text)
    return "'" + "".join(map(_character, text)) + "'"


def _character(character: str) -> str:
    # Which characters `repr` escapes depends on the interpreter's Unicode tables.
    is_visible = unicodedata.ucd_3_2_0.category(character)[0] not in "CZ"
    if is_visible and not character.isascii():
        return character
    return ascii(character + '"')[1:-2]  # beside a double quote, a single one is escaped
