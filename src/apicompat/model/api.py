"""A public API: its modules and classes, and their members.

The probe builds these objects, goldens store them, and the rules compare them.
"""

# No `from __future__ import annotations`: each field's format is read from its annotation.
import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from .conditions import ALWAYS, NEVER, Condition, any_of
from .distribution import Command, CommandParameter, Distribution, Extra, Script
from .formats import Format1, Format2, Format3, as_recorded, newest_format
from .trees import Tree, listed
from .types import Type, TypeParameter
from .values import Value

if TYPE_CHECKING:  # few commands have a use for it
    from .insides import Insides

Dialect = Literal["apicompat", "tensorflow"]
ParameterKind = Literal[
    "positional_only", "positional", "var_positional", "keyword_only", "var_keyword"
]
MethodKind = Literal["instance", "class", "static"]
AttributeKind = Literal[
    "value",  # bound in a module's or a class's body
    "property",
    "instance",  # assigned on instances, or a slot
    "field",
    "key",  # of a TypedDict
    "enum_member",
    "type_alias",
    "type_variable",
    "class",  # these three stand for something that is written elsewhere
    "module",
    "function",
]
_PLACES = {"var_positional": 1, "keyword_only": 2, "var_keyword": 3}
_STARS = {"var_positional": "*", "var_keyword": "**"}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: Format1[str]
    kind: Format1[ParameterKind] = "positional"
    default: Format1[Value | None] = None  # None if it is required
    annotation: Format1[Type | None] = None

    @property
    def is_positional(self) -> bool:
        return self.kind in ("positional_only", "positional")

    @property
    def is_keyword(self) -> bool:
        return self.kind in ("positional", "keyword_only")

    @property
    def is_variadic(self) -> bool:
        return self.kind in _STARS

    @property
    def starred_name(self) -> str:
        return _STARS.get(self.kind, "") + self.name

    def __str__(self) -> str:
        text = self.starred_name
        if self.annotation is not None:
            text += f": {self.annotation}"
        if self.default is not None:
            text += "=" if self.annotation is None else " = "
            text += str(self.default)
        return text


def in_order(parameters: Iterable[Parameter]) -> tuple[Parameter, ...]:
    """The positional ones as they come, then the other kinds as Python has them."""
    return tuple(sorted(parameters, key=lambda each: _PLACES.get(each.kind, 0)))


def call_pattern(parameters: Iterable[Parameter]) -> list[tuple[str, str, bool]]:
    """All that decides which calls they take."""
    return [(each.name, each.kind, each.default is None) for each in parameters]


@dataclass(frozen=True)
class Signature:
    """It remembers what it works out, since each of its parameters may have a finding."""

    parameters: Format1[tuple[Parameter, ...]] = ()
    returns: Format1[Type | None] = None
    type_parameters: Format1[tuple[TypeParameter, ...]] = ()
    deprecated: Format3[bool] = False  # of one overload

    def with_separators(self) -> list[Parameter | str]:
        """The parameters, with `/` and `*` where Python needs them."""
        parts: list[Parameter | str] = list(self.parameters)
        kinds = [each.kind for each in self.parameters]
        if "keyword_only" in kinds and "var_positional" not in kinds:
            parts.insert(kinds.index("keyword_only"), "*")
        if "positional_only" in kinds:
            parts.insert(kinds.count("positional_only"), "/")
        return parts

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        return {each.name: index for index, each in enumerate(self.parameters)}

    def __str__(self) -> str:
        return self._text

    @functools.cached_property
    def _text(self) -> str:
        text = f"({', '.join(map(str, self.with_separators()))})"
        if self.type_parameters:
            text = f"[{listed(self.type_parameters)}]{text}"
        if self.returns is not None:
            text += f" -> {self.returns}"
        return text


def places_in(signature: Signature) -> Mapping[str, int]:
    """Each parameter's index, by its name."""
    return signature._places


@dataclass(frozen=True, slots=True)
class Function:
    """A function, method or callable object. With no signature or overload, it is opaque."""

    name: Format1[str]
    signature: Format1[Signature | None] = None
    overloads: Format1[tuple[Signature, ...]] = ()
    method_kind: Format1[MethodKind] = "instance"
    is_async: Format1[bool] = False
    is_generator: Format1[bool] = False
    is_context_manager: Format1[bool] = False
    is_abstract: Format1[bool] = False
    mtype: Format1[str | None] = None  # a callable object's class
    attributes: Format1[tuple[str, ...]] = ()
    deprecated: Format1[bool] = False
    unstable: Format1[bool] = False
    unlisted: Format1[bool] = False  # served by a module whose `__all__` leaves it out
    implicit_export: Format2[bool] = False  # public only through `import *`, or through a stub
    unverified: Format2[bool] = False  # in a skipped module, whose import may make more of it
    # What `*args` and `**kwargs` take, if the body shows: they are among these if more may pass.
    forwarded: Format2[tuple[Parameter, ...] | None] = None
    deprecated_args: Format2[tuple[str, ...]] = ()
    compiled: Format2[bool] = False  # by Cython, from other source than Python
    names_from_stub: Format2[bool] = False  # it is compiled, and may not take them as keywords
    when: Format2[Condition | None] = None  # None if it exists everywhere
    other_definitions: Format2[tuple["Member", ...]] = ()  # of its name, under other conditions

    @property
    def forms(self) -> tuple[Signature, ...]:
        """Its own signature if it has one, then its overloads."""
        return (self.signature, *self.overloads) if self.signature else self.overloads

    @property
    def met_signature(self) -> Signature | None:
        """The one that callers meet: with what is forwarded in place of the starred parameters."""
        if self.signature is None or self.forwarded is None:
            return self.signature
        written = self.signature.parameters
        starred = {each.kind: each for each in written if each.is_variadic}
        parameters = [each for each in written if not each.is_variadic]
        parameters += [starred.get(each.kind, each) for each in self.forwarded]
        return dataclasses.replace(self.signature, parameters=in_order(parameters))


@dataclass(frozen=True, slots=True)
class Attribute:
    """Any member that isn't a function written in place."""

    name: Format1[str]
    kind: Format1[AttributeKind] = "value"
    mtype: Format1[str | None] = None  # the value's class, where the source leaves no choice
    annotation: Format1[Type | None] = None
    value: Format1[Value | None] = None  # None if it is computed at run time
    aliased_type: Format1[Type | None] = None  # what a type alias stands for
    type_parameter: Format1[TypeParameter | None] = None  # how a type variable is declared
    alias_of: Format1[str | None] = None  # the path at which the object is written
    wire_names: Format1[tuple[str, ...]] = ()  # a field's keys, unless its name is the only one
    required: Format1[bool] = False
    read_only: Format1[bool] = False
    deletable: Format1[bool] = False
    is_async: Format1[bool] = False  # a property that must be awaited
    is_abstract: Format1[bool] = False
    attributes: Format1[tuple[str, ...]] = ()
    deprecated: Format1[bool] = False
    unstable: Format1[bool] = False
    unlisted: Format1[bool] = False
    implicit_export: Format2[bool] = False
    unverified: Format2[bool] = False
    items: Format2[tuple[Value, ...]] = ()  # of a table whose value is abridged
    when: Format2[Condition | None] = None
    other_definitions: Format2[tuple["Member", ...]] = ()
    deprecated_setter: Format3[bool] = False  # of a property
    deprecated_deleter: Format3[bool] = False

    @property
    def content(self) -> Tree | None:
        """What stands after the equals sign, whichever kind of attribute it is."""
        return self.value or self.aliased_type or self.type_parameter


Member = Attribute | Function


def alias_of(member: object) -> str | None:
    return member.alias_of if isinstance(member, Attribute) else None


def is_annotated(member: Member) -> bool:
    return isinstance(member, Attribute) and member.annotation is not None


def definitions_of(member: Member) -> list[Member]:
    """One for each condition under which its name is defined."""
    if not member.other_definitions:
        return [member]
    return [dataclasses.replace(member, other_definitions=()), *member.other_definitions]


def when_defined(member: Member) -> Condition:
    return any_of(each.when or ALWAYS for each in definitions_of(member))


def one_member(definitions: Iterable[Member]) -> Member:
    """The opposite of `definitions_of`."""
    first, *others = sorted(definitions, key=lambda each: str(each.when))
    return dataclasses.replace(first, other_definitions=tuple(others))


def merged_member(members: Iterable[tuple[Condition, Member]]) -> Member:
    """Definitions that are alike become one, which has no condition if they leave no host out."""
    conditions: dict[Member, Condition] = {}
    for when, member in members:
        for definition in definitions_of(member):
            plain = dataclasses.replace(definition, when=None)
            holds = when & (definition.when or ALWAYS)
            conditions[plain] = conditions.get(plain, NEVER) | holds
    if ALWAYS in conditions.values():
        return next(member for member, when in conditions.items() if when == ALWAYS)
    by_condition: dict[Condition, Member] = {}
    for member, when in conditions.items():
        by_condition.setdefault(when, dataclasses.replace(member, when=when))
    if len(by_condition) > 1:
        by_condition.pop(NEVER, None)
    return one_member(by_condition.values())


@dataclass(frozen=True, slots=True)
class Module:
    path: Format1[str]
    members: Format1[Mapping[str, Member]] = field(default_factory=dict)
    has_all: Format1[bool] = False
    deprecated: Format1[bool] = False
    unverified: Format2[bool] = False  # it was skipped, and may have names that its source doesn't
    says_private: Format2[bool] = False  # its docstring does
    py_typed: Format2[bool] = False  # the marker that lets type checkers read it
    public: Format2[str | None] = None  # of a package: where its API starts, unless at every module


@dataclass(frozen=True, slots=True)
class Class:
    path: Format1[str]
    members: Format1[Mapping[str, Member]] = field(default_factory=dict)  # less what it inherits
    bases: Format1[tuple[str, ...]] = ()  # every ancestor, nearest first
    passes_for: Format1[tuple[str, ...]] = ()  # `issubclass` says yes, but nothing is inherited
    form: Format1[str | None] = None
    options: Format1[tuple[str, ...]] = ()
    type_parameters: Format1[tuple[TypeParameter, ...]] = ()
    match_args: Format1[tuple[str, ...]] = ()
    deprecated: Format1[bool] = False
    unstable: Format1[bool] = False
    descriptor: Format1[bytes | None] = None  # a protobuf message's serialised DescriptorProto
    extra_items: Format2[Type | None] = None  # of a TypedDict; `Never` if it is closed
    generic_in_stub: Format2[bool] = False  # and not at run time
    unexported: Format2[bool] = False  # users meet it only through other API
    unverified: Format2[bool] = False  # in a skipped module, with a base or a decorator unseen
    # Abstract members that it has from code which no golden lists, such as a private method.
    implemented_members: Format3[tuple[str, ...]] = ()
    refused_methods: Format3[tuple[str, ...]] = ()  # they only raise, as Python would without them
    served_names: Format3[tuple[str, ...]] = ()  # the only ones that its `__getattr__` answers to


Namespace = Module | Class
NamespaceT = TypeVar("NamespaceT", Module, Class)
ApiObject = Namespace | Member
Golden = Namespace | Distribution  # what one file holds

RECORDED_CLASSES = (
    *(Module, Class, Attribute, Function, Signature, Parameter),
    *(Distribution, Extra, Script, Command, CommandParameter),
)
NEWEST_FORMAT = newest_format(*RECORDED_CLASSES)

Location = tuple[str, int]  # a file and a line
Arguments = tuple[int, tuple[str, ...]]  # of a call: how many go by position, and its keywords


@dataclass(frozen=True, slots=True)
class ForeignClass:
    """Another package's class, which goldens name but don't describe."""

    ancestors: tuple[str, ...]
    members: frozenset[str]


@dataclass(frozen=True, slots=True)
class Hints:
    """What is known of an API beyond its goldens. It sharpens findings and is never stored."""

    locations: Mapping[str, Location] = field(default_factory=dict)  # of classes and members
    module_files: Mapping[str, str] = field(default_factory=dict)
    # By module: the names that import from it though they are not its API.
    unexported: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For such a name, where the API has the class or function that it stands for.
    imported: Mapping[str, str] = field(default_factory=dict)
    foreign: Mapping[str, ForeignClass] = field(default_factory=dict)
    partial_ancestry: frozenset[str] = frozenset()  # classes with more bases than are listed
    # What is skipped by the package's own fault, each with the reason in full.
    broken: Mapping[str, str] = field(default_factory=dict)
    # By skipped package, and each below it: the names that may still be modules in it.
    skipped_contents: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # By module or class: those of its names that its source doesn't bind in so many words.
    unexplained: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # By package: the name of its distribution, if that has nothing else to record.
    bare_distributions: Mapping[str, str] = field(default_factory=dict)
    insides: Mapping[str, "Insides"] = field(default_factory=dict)  # by package, if asked for
    scripts: tuple[str, ...] = ()  # skipped for being ones, though they may well import
    # What format 2 described otherwise though the code was the same, or had though it is no API.
    restated: Mapping[str, None] = field(default_factory=dict)  # by path
    # By path, for each method that is made for overriding: how the package calls it.
    hook_calls: Mapping[str, tuple[Arguments, ...]] = field(default_factory=dict)
    # By module or class, if others may skip it: the names of which its import may make anything.
    changeable: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    import_paths: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by package


@dataclass(frozen=True, slots=True)
class Api:
    """The public API of one or more packages, from `snapshot` or `load`.

    `modules` and `classes` are keyed by public path; one path can name both. `skipped` gives the
    reason for each optional module that could not be imported. `format` is that of the goldens
    that it was read from, or the newest for live code. `distributions` has the metadata of a
    project under the path of its main package.
    """

    modules: Mapping[str, Module] = field(default_factory=dict)
    classes: Mapping[str, Class] = field(default_factory=dict)
    dialect: Dialect = "apicompat"
    skipped: Mapping[str, str] = field(default_factory=dict, compare=False)
    hints: Hints = field(default_factory=Hints, compare=False, repr=False)
    format: int = field(default=NEWEST_FORMAT, compare=False)
    distributions: Mapping[str, Distribution] = field(default_factory=dict)

    def namespaces(self) -> list[Namespace]:
        """Every module and class: each has a golden."""
        return [*self.modules.values(), *self.classes.values()]


def in_format(api: Api, format: int) -> Api:
    """The API as goldens of an older format would record it."""
    if api.format <= format:
        return api
    modules = {path: _in_format(each, format) for path, each in api.modules.items()}
    classes = {path: _in_format(each, format) for path, each in api.classes.items()}
    return dataclasses.replace(
        api,
        modules=modules,
        classes={path: _less_repeated(path, classes, api.classes) for path in classes},
        distributions=as_recorded(api.distributions, format),
        format=format,
    )


def _in_format(namespace: NamespaceT, format: int) -> NamespaceT:
    """Definitions of one name that differ only in newer facts become one."""
    recorded: NamespaceT = as_recorded(namespace, format)
    members = dict(recorded.members)
    if format < 3 and members.get("__hash__") == Function("__hash__", is_abstract=True):
        del members["__hash__"]  # the one abstract member that those formats leave out
    for name, member in members.items():
        if member.other_definitions:
            members[name] = merged_member([(ALWAYS, member)])
    return dataclasses.replace(recorded, members=members)


def _less_repeated(path: str, older: Mapping[str, Class], newer: Mapping[str, Class]) -> Class:
    """An override that differs from what it inherits only in newer facts is not listed."""
    cls = older[path]
    bases = [base for base in cls.bases if base in older]
    members = dict(cls.members)
    for name, member in cls.members.items():
        base = next((each for each in bases if name in older[each].members), None)
        if base and older[base].members[name] == member:
            if newer[base].members[name] != newer[path].members[name]:
                del members[name]
    return dataclasses.replace(cls, members=members)
