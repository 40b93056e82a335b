"""The data that everything else passes around: an API, and the findings about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Dialect = Literal["apicompat", "tensorflow"]
ParameterKind = Literal[
    "positional_only", "positional", "var_positional", "keyword_only", "var_keyword"
]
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
Binding = Literal["instance", "class", "static"]


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    kind: ParameterKind = "positional"
    default: str | None = None
    annotation: str | None = None

    @property
    def is_positional(self) -> bool:
        return self.kind in ("positional_only", "positional")

    @property
    def is_keyword(self) -> bool:
        return self.kind in ("positional", "keyword_only")

    @property
    def is_variadic(self) -> bool:
        return self.kind in ("var_positional", "var_keyword")

    def __str__(self) -> str:
        text = {"var_positional": "*", "var_keyword": "**"}.get(self.kind, "") + self.name
        if self.annotation is not None:
            text += f": {self.annotation}"
        if self.default is not None:
            text += f"={self.default}" if self.annotation is None else f" = {self.default}"
        return text


@dataclass(frozen=True, slots=True)
class Signature:
    parameters: tuple[Parameter, ...] = ()
    returns: str | None = None
    type_parameters: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts, previous = [], ""
        for parameter in self.parameters:
            if previous == "positional_only" != parameter.kind:
                parts.append("/")
            if parameter.kind == "keyword_only" and previous not in (
                "var_positional",
                "keyword_only",
            ):
                parts.append("*")
            parts.append(str(parameter))
            previous = parameter.kind
        if previous == "positional_only":
            parts.append("/")
        generic = f"[{', '.join(self.type_parameters)}]" if self.type_parameters else ""
        return f"{generic}({', '.join(parts)})" + (f" -> {self.returns}" if self.returns else "")


@dataclass(frozen=True, slots=True)
class Function:
    """A function, method or callable object. With no signature or overload, it is opaque."""

    name: str
    signature: Signature | None = None
    overloads: tuple[Signature, ...] = ()
    binding: Binding = "instance"
    is_async: bool = False
    is_generator: bool = False
    is_context_manager: bool = False
    is_abstract: bool = False
    mtype: str | None = None  # a callable object's class
    attributes: tuple[str, ...] = ()
    deprecated: bool = False
    unstable: bool = False
    unlisted: bool = False  # served by a module whose `__all__` leaves it out

    @property
    def forms(self) -> tuple[Signature, ...]:
        """Its own signature if it has one, then its overloads."""
        return (self.signature, *self.overloads) if self.signature else self.overloads


@dataclass(frozen=True, slots=True)
class Attribute:
    """Any member that isn't a function written in place."""

    name: str
    kind: AttributeKind = "value"
    mtype: str | None = None
    annotation: str | None = None
    value: str | None = None
    alias_of: str | None = None
    wire_names: tuple[str, ...] = ()  # other keys under which a model takes the field
    required: bool = False
    read_only: bool = False
    deletable: bool = False
    is_async: bool = False  # a property that must be awaited
    is_abstract: bool = False
    attributes: tuple[str, ...] = ()
    deprecated: bool = False
    unstable: bool = False
    unlisted: bool = False


Member = Attribute | Function


@dataclass(frozen=True, slots=True)
class Module:
    path: str
    members: Mapping[str, Member] = field(default_factory=dict)
    has_all: bool = False
    deprecated: bool = False


@dataclass(frozen=True, slots=True)
class Class:
    path: str
    members: Mapping[str, Member] = field(default_factory=dict)
    bases: tuple[str, ...] = ()  # every ancestor, nearest first
    passes_for: tuple[str, ...] = ()  # `issubclass` says yes, but nothing is inherited
    form: str | None = None
    options: tuple[str, ...] = ()
    type_parameters: tuple[str, ...] = ()
    match_args: tuple[str, ...] = ()
    deprecated: bool = False
    unstable: bool = False
    descriptor: bytes | None = None  # a protobuf message's serialised DescriptorProto


Namespace = Module | Class


@dataclass(frozen=True, slots=True)
class ForeignClass:
    ancestors: tuple[str, ...]
    members: frozenset[str]


@dataclass(frozen=True, slots=True)
class Hints:
    """What live code tells beyond its goldens. It sharpens findings and is never stored."""

    locations: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    importable: Mapping[str, str] = field(default_factory=dict)  # unexported names, by module
    foreign: Mapping[str, ForeignClass] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Api:
    """The public API of one or more packages, from `snapshot` or `load`.

    `modules` and `classes` are keyed by public path; one path can name both. `skipped` gives the
    reason for each optional module that could not be imported.
    """

    modules: Mapping[str, Module] = field(default_factory=dict)
    classes: Mapping[str, Class] = field(default_factory=dict)
    dialect: Dialect = "apicompat"
    skipped: Mapping[str, str] = field(default_factory=dict, compare=False)  # path to reason
    hints: Hints = field(default_factory=Hints, compare=False, repr=False)

    def namespaces(self) -> list[Namespace]:
        """Every module and class: one for each golden file."""
        return [*self.modules.values(), *self.classes.values()]
