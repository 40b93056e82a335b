"""The object that stands for a statement: the live one if every host has it, or else a skeleton.

A skeleton has the parameters, the bases and the members of the real thing, and none of its code. So
making one runs nothing of the package's, and it is described like any live object.
"""

from __future__ import annotations

import ast
import enum
import importlib
import itertools
import sys
import types
import typing
from typing import Any, NamedTuple

from ...model.conditions import ALWAYS, NEVER, Condition, all_of
from ...model.identity import address
from ...model.paths import is_private, name_of, parent_of
from ...source.facts import FunctionStatement, expression_of
from ...source.guards import UNTOLD, Choice, varies
from ...source.names import Source
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    Origin,
    Scope,
    body_of,
    defines_class,
    defines_function,
    definition_of,
)
from ...source.statements import TypeStatement
from ...source.syntax import (
    called_name,
    dotted_parts,
    last_name,
    parse,
    parse_optional,
    unsubscripted,
)
from ..exports.fallbacks import without_fallbacks
from ..inputs.files import definition_at
from ..objects import (
    MISSING,
    abstract_names,
    is_abstract,
    is_class,
    is_stdlib,
    live_object,
    module_of,
    top_level,
)
from .skeleton_parts import (
    KNOWN_CLASS_DECORATORS,
    UNSEEN,
    class_skeleton,
    function_skeleton,
    has_unknown_decorator,
    literal_of,
)

_MOST_ANCESTRIES = 16

_T = typing.TypeVar("_T")
_TYPING_FORMS = {
    "Generic": typing.Generic[_T],  # type: ignore[index]
    "NamedTuple": typing.NamedTuple,
    "Protocol": typing.Protocol,
    "TypedDict": typing.TypedDict,
}
# Newer than the oldest Python, and unlike most such classes they shape their subclasses.
_NEWER_ENUMS = {"enum.StrEnum": (str, enum.Enum), "enum.ReprEnum": (enum.Enum,)}

_TYPE_MAKERS = ("NewType", "ParamSpec", "TypeAliasType", "TypeVar", "TypeVarTuple")
_HOMES_OF_TYPES = ("builtins", "collections", "typing", "typing_extensions")
_MOST_NESTED_ALIASES = 4

_SOME_TYPE: Any = typing.Optional[int]  # noqa: UP045


class Variant(NamedTuple):
    """What a name is under one condition."""

    when: Condition
    value: Any
    origin: Origin


class Skeletons:
    def __init__(
        self,
        source: Source,
    ) -> None:
        self.class_definitions: dict[int, ClassDefinition] = {}  # by the skeleton's id
        self.twins: list[tuple[type, type]] = []  # a live class, and its skeleton
        self.modules: dict[str, types.ModuleType] = {}  # empty ones, for those that were skipped
        self.foreign_bases = ForeignBases()
        self._source = source
        self._made: dict[int, list[tuple[Condition, Any]]] = {}  # by the binding's id
        self._bases_that_vary: dict[int, bool] = {}
        self._doubtful: set[int] = set()

    def variants(self, choices: list[Choice]) -> list[Variant]:
        """A class has one for each choice of its bases."""
        variants = []
        for when, origin in choices:
            for holds, value in self._values(origin):
                if (both := when & holds) != NEVER:
                    variants.append(Variant(both, value, origin))
        return variants

    def is_doubtful(self, value: object) -> bool:
        """Whether running its statement may give more than the skeleton has."""
        return value is UNSEEN or address(value) in self._doubtful

    def has_varying_base(self, definition: AnyDefinition | None) -> bool:
        """For a class that derives from one or another of the package's own."""
        if not defines_class(definition):
            return False
        key = address(definition.binding)
        if key not in self._bases_that_vary:
            self._bases_that_vary[key] = False  # ends a cycle
            self._bases_that_vary[key] = any(map(self._varies, self.base_choices(definition)))
        return self._bases_that_vary[key]

    def base_choices(self, definition: ClassDefinition) -> list[list[Choice]]:
        return [self._choices_of(node, definition) for node in _written_bases(definition)[1]]

    def _choices_of(self, node: ast.expr, definition: AnyDefinition) -> list[Choice]:
        parts = dotted_parts(unsubscripted(node))
        if parts is None:
            return [Choice(ALWAYS, UNTOLD)]
        return self._source.choices_of_dotted(definition.scope, parts, definition.binding.line)

    def _varies(self, choices: list[Choice]) -> bool:
        kept = without_fallbacks(choices, self._source.owns)
        definitions = [definition_of(each.origin) for each in kept]
        if varies(kept) and any(map(defines_class, definitions)):
            return True
        return any(map(self.has_varying_base, definitions))

    def _values(self, origin: Origin) -> list[tuple[Condition, Any]]:
        if (live := self._live(origin)) is not MISSING:
            return [(ALWAYS, live)]
        definition = definition_of(origin)
        if definition is None:
            return [(ALWAYS, self.modules.get(origin.dotted, UNSEEN))]
        key = address(definition.binding)
        if key not in self._made:
            self._made[key] = [(ALWAYS, UNSEEN)]  # ends a cycle
            self._made[key] = self._make(definition, origin)
        return self._made[key]

    def _live(self, origin: Origin) -> Any:
        """MISSING unless it is imported here, and is the same wherever it is imported."""
        definition = origin.definition
        if definition is None:
            return live_object(origin) if self._source.owns(origin.dotted) else MISSING
        if definition.file.module not in sys.modules or definition.binding.nesting.class_line:
            return MISSING
        at_home = self._source.choices_of(definition.scope, definition.binding.name)
        if varies(at_home) or self.has_varying_base(definition):
            return MISSING
        if [definition_of(each.origin) for each in at_home] != [definition]:
            return MISSING  # something else has taken its name since
        return live_object(origin)

    def _make(self, definition: AnyDefinition, origin: Origin) -> list[tuple[Condition, Any]]:
        if defines_class(definition):
            return self._classes(definition, origin)
        if isinstance(definition.binding, TypeStatement):
            return [(ALWAYS, _SOME_TYPE)]
        node = expression_of(definition.binding)
        if isinstance(node, ast.Lambda) and (statement := _lambda_of(definition)):
            definition = Definition(definition.file, statement)
        if not defines_function(definition):
            return [(ALWAYS, _placeholder(node, definition.scope, self._source))]
        function = function_skeleton(definition)
        if has_unknown_decorator(definition.binding):
            self._doubtful.add(address(function))
        return [(ALWAYS, function)]

    def _classes(self, definition: ClassDefinition, origin: Origin) -> list[tuple[Condition, Any]]:
        node = definition_at(definition.file.path, definition.binding.line)
        if not isinstance(node, ast.ClassDef):
            return [(ALWAYS, UNSEEN)]
        ancestries = itertools.product(*map(self._bases, self.base_choices(definition)))
        classes = []
        for bases in itertools.islice(ancestries, _MOST_ANCESTRIES):
            if (when := all_of(each.when for each in bases)) != NEVER:
                cls = self._class(definition, node, [each.value for each in bases])
                self.class_definitions[address(cls)] = definition
                classes.append((when, cls))
        if classes and is_class(live := live_object(origin)):
            self.twins.append((live, classes[0][1]))
        return classes

    def _bases(self, choices: list[Choice]) -> list[Variant]:
        bases = []
        for choice in without_fallbacks(choices, self._source.owns):
            when, origin = choice
            if origin is UNTOLD:  # a call has made it, and users have no name for it
                bases.append(Variant(when, self.foreign_bases.stand_in("_made"), origin))
                continue
            if origin.definition is None and not self._source.owns(origin.dotted):
                bases.append(Variant(when, self.foreign_bases.of(origin.dotted), origin))
                continue
            for base in self.variants([choice]):
                if not is_class(base.value):
                    base = base._replace(value=self.foreign_bases.stand_in("_unseen"))
                bases.append(base)
        return bases

    def _class(self, definition: ClassDefinition, node: ast.ClassDef, bases: list[Any]) -> type:
        metaclass = self._metaclass(definition)
        members = self._members(definition, bases)
        try:
            cls = class_skeleton(definition, node, bases, metaclass or type, members)
        except Exception:  # such as for a base that can't do without its own metaclass
            members = {name: each for name, each in members.items() if name != "__slots__"}
            named = [self.foreign_bases.stand_in("_unseen")]
            cls = class_skeleton(definition, node, named, type, members)
        is_plain = metaclass is not None and KNOWN_CLASS_DECORATORS.issuperset(
            definition.binding.decorators
        )
        if not is_plain or not all(map(self._is_plain_base, cls.__mro__[1:])):
            self._doubtful.add(address(cls))
        return cls

    def _is_plain_base(self, base: type) -> bool:
        """Whether it leaves its subclasses as they are written."""
        if address(base) in self.foreign_bases.names or address(base) in self._doubtful:
            return False
        if is_stdlib(module_of(base)):
            return True
        has_hook = "__init_subclass__" in vars(base) or not is_stdlib(module_of(type(base)))
        return self._source.owns(module_of(base)) and not has_hook

    def _metaclass(self, definition: ClassDefinition) -> type | None:
        """None if it is another package's."""
        node = _written_bases(definition)[0]
        if node is None:
            return type
        metaclass = self._bases(self._choices_of(node, definition))[0].value
        return metaclass if is_class(metaclass) and issubclass(metaclass, type) else None

    def _members(self, definition: ClassDefinition, bases: list[Any]) -> dict[str, Any]:
        """Where a name has several meanings the first will do, since each is described apart."""
        members = {}
        body: Scope = body_of(definition)
        duties = {name for base in filter(is_class, bases) for name in abstract_names(base)}
        for name in definition.binding.names:
            for variant in self.variants(self._source.choices_of(body, name))[:1]:
                is_wanted = not is_private(name) or "dataclass" in definition.binding.decorators
                if is_wanted or name in duties or is_abstract(variant.value):
                    members[name] = variant.value
        return members


def _written_bases(definition: ClassDefinition) -> tuple[ast.expr | None, list[ast.expr]]:
    """Its metaclass, if it names one, and its bases."""
    bases = list(map(parse, definition.binding.bases))
    match bases:
        case [ast.Call(helper, [metaclass, *inner]), *others]:
            if last_name(helper).endswith("with_metaclass"):
                return metaclass, [*inner, *others]
    return parse_optional(definition.binding.keywords.get("metaclass")), bases


def _lambda_of(assignment: AnyDefinition) -> FunctionStatement | None:
    statement = assignment.file.facts.functions.get(assignment.binding.line)
    return statement if statement and statement.name == "<lambda>" else None


class ForeignBases:
    """The standard library's classes stand for themselves. No other need be installed."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # by the id of each stand-in
        self._stand_ins: dict[str, type] = {}

    def of(self, dotted: str) -> Any:
        module, name = parent_of(dotted), name_of(dotted)
        if module in ("typing", "typing_extensions") and name in _TYPING_FORMS:
            return _TYPING_FORMS[name]
        if dotted not in _NEWER_ENUMS and (standard := _standard_class(dotted)) is not MISSING:
            return standard
        return self.stand_in(dotted)

    def stand_in(self, dotted: str) -> type:
        if dotted not in self._stand_ins:
            if dotted in _NEWER_ENUMS:
                cls = _enum(name_of(dotted), _NEWER_ENUMS[dotted])
            else:
                cls = type("StandIn", (), {})
            self._stand_ins[dotted] = cls
            self.names[address(cls)] = dotted
        return self._stand_ins[dotted]


def _enum(name: str, bases: tuple[type, ...]) -> type:
    namespace = enum.EnumMeta.__prepare__(name, bases)
    namespace["_generate_next_value_"] = lambda name, *_: name.lower()
    return enum.EnumMeta(name, bases, namespace)


def _standard_class(dotted: str) -> Any:
    if not is_stdlib(dotted):
        return MISSING
    try:
        value = getattr(importlib.import_module(parent_of(dotted)), name_of(dotted))
    except Exception:
        return MISSING
    if parent_of(dotted) == "typing":  # `typing.List` and the like
        value = getattr(value, "__origin__", value)
    return value if is_class(value) else MISSING


def _placeholder(node: ast.expr | None, scope: Scope, source: Source) -> Any:
    """What stands for an assignment's value. The value that is recorded comes from the source."""
    if node is not None and _is_type(node, scope, source):
        return _SOME_TYPE
    return literal_of(node)


def _is_type(node: ast.expr, scope: Scope, source: Source, depth: int = 0) -> bool:
    match node:
        case ast.Subscript(generic):
            return _names_a_type(source.resolve_node(scope, generic), source, depth)
        case ast.BinOp(left, ast.BitOr(), right):
            operands = [source.resolve_node(scope, unsubscripted(each)) for each in (left, right)]
            if any(_names_a_type(each, source, depth) for each in operands):
                return True
            return _is_type(left, scope, source, depth)
    return called_name(node) in _TYPE_MAKERS


def _names_a_type(origin: Origin | None, source: Source, depth: int) -> bool:
    if origin is None or origin.attributes:
        return False
    definition = origin.definition
    if defines_class(definition) or top_level(origin.dotted) in _HOMES_OF_TYPES:
        return True
    if definition is None or depth == _MOST_NESTED_ALIASES:
        return False
    aliased = expression_of(definition.binding)
    return aliased is not None and _is_type(aliased, definition.scope, source, depth + 1)
