"""What the checks find in one file, before its guards are weighed."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from apicompat.impact.fixing.edits import Edit
from apicompat.model.findings import Finding

Errors = tuple[str, ...]  # the names of the exceptions that a broken use would raise

IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
IMPORT_ERROR = ("ImportError",)  # for a name that a module lacks
ATTRIBUTE_ERROR = ("AttributeError",)
NAME_ERROR = ("NameError",)
TYPE_ERROR = ("TypeError",)


@dataclass(frozen=True)
class Use:
    node: ast.AST
    finding: Finding
    errors: Errors
    fix: tuple[Edit, ...] = ()  # empty unless the rewrite is certain
    is_a_guess: bool = False  # from the name alone


class Uses(list[Use]):
    def add(
        self, node: ast.AST, finding: Finding | None, errors: Errors, fix: Sequence[Edit] = ()
    ) -> None:
        """Takes what a check returned, which is None if all is well."""
        if finding is not None:
            self.append(Use(node, finding, errors, tuple(fix)))
