"""Names whose value changes with every release, and which are recorded by presence only."""

from __future__ import annotations

import functools
import re

from ...model.paths import name_of
from ...source.scopes import AnyDefinition, SourceFile
from ...source.statements import Assignment

_VERSION_NAME = re.compile(
    r"((package|lib|library|full|short|git|release)_)?(version|revision)"
    r"(_(info|tuple|string|str|short|major|minor|micro|patch))?|commit_id",
    re.IGNORECASE,
)
_DOTTED_NUMBER = re.compile(r"""^["']v?\d+\.\d""")
_VERSION_MODULES = ("version", "about")
_VERSION_PARTS = ("major", "minor", "micro", "patch", "release")


def has_version_name(definition: AnyDefinition) -> bool:
    name = definition.binding.name
    if definition.binding.nesting.class_line:
        return False
    module = name_of(definition.file.module).strip("_")
    if module in _VERSION_MODULES and name.lower() in _VERSION_PARTS:
        return True
    if name.startswith("__") and name.endswith("__"):
        return True
    return _VERSION_NAME.fullmatch(name.strip("_")) is not None


def repeats_a_version(definition: AnyDefinition) -> bool:
    """As `tag` does in `tag = version = "3.1"`, and in `tag = "3.1"` on another line."""
    binding = definition.binding
    if not isinstance(binding, Assignment) or binding.nesting.class_line:
        return False
    for other in _versions_in(definition.file):
        if other.expression == binding.expression:
            return (
                other.line == binding.line
                or _DOTTED_NUMBER.search(other.expression or "") is not None
            )
    return False


@functools.cache
def _versions_in(file: SourceFile) -> list[Assignment]:
    versions = []
    for name, bindings in file.facts.names.items():
        if _VERSION_NAME.fullmatch(name.strip("_")):
            versions += [
                each for each in bindings if isinstance(each, Assignment) and each.expression
            ]
    return versions
