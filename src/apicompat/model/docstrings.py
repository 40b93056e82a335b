"""What the probe finds for `apicompat docs`. None of it is stored in a golden."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Docstring:
    """The documentation of one module, class, function or property."""

    text: str | None
    hidden: bool = False  # a marker keeps it out of the docs
    is_inherited: bool = False  # a base has one to fall back on
    written_text: str | None = None  # as the source has it; at run time more may be copied in
    written_parameters: tuple[str, ...] = ()  # of the `def`, before any decorator
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Exported:
    """What decides whether a tool that renders a whole module renders one of its names."""

    is_imported: bool  # by the module's source
    claims_module: bool  # the object's `__module__` is this one, or it has none
    is_data: bool  # neither a class nor a function
    has_docstring: bool = False  # for data, a string below its assignment
    inherits_docstring: bool = False
    has_documented_member: bool = False
    has_comment: bool = False  # a `#:` comment at its assignment


@dataclass(frozen=True, slots=True)
class Docstrings:
    """By public path. Modules are kept apart, because one may share its path with a member."""

    modules: Mapping[str, Docstring] = field(default_factory=dict)
    objects: Mapping[str, Docstring] = field(default_factory=dict)
    # Those of a listing's names that exist, each with its public path, or "" if it has none.
    resolved: Mapping[str, str] = field(default_factory=dict)
    exports: Mapping[str, Exported] = field(default_factory=dict)  # by path, if there is a listing
