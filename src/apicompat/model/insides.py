"""What a package's code shows beyond its API. Few commands ask for it, and no golden holds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from .types import Type


@dataclass(frozen=True)
class ModuleContents:
    """The names that can be imported from a module, private ones and submodules among them."""

    names: frozenset[str]
    is_complete: bool  # rather than what is known of a module that may have more


@dataclass(frozen=True)
class MethodCall:
    """The arguments that the package passes where it calls a method."""

    positional: int
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Notice:
    """What the package tells those who use something that is deprecated or withdrawn."""

    message: str = ""
    successor: str = ""  # what a decorator or a helper is told to recommend
    delegate: str = ""  # the name that now does its work, as its code spells it


@dataclass(frozen=True)
class Insides:
    modules: Mapping[str, ModuleContents] = field(default_factory=dict)  # private ones too
    # By class: the names with an underscore that it has, or that its methods give to instances.
    private_members: Mapping[str, frozenset[str]] = field(default_factory=dict)
    assigned_attributes: frozenset[str] = frozenset()  # on any object, anywhere in the package
    method_calls: Mapping[str, tuple[MethodCall, ...]] = field(default_factory=dict)  # by name
    # By member without an annotation: the type that its source shows it to return or to hold.
    results: Mapping[str, Type] = field(default_factory=dict)
    # By name in a module: where the source first gives its object a name. Aliases share that.
    roots: Mapping[str, str] = field(default_factory=dict)
    notices: Mapping[str, Notice] = field(default_factory=dict)
