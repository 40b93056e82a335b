"""Which of a field's aliases the source proves. Any other may have come from the environment."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator

from ...source.evaluation import NotConstantError
from ...source.syntax import called_name
from ..runtime.models import generated_aliases
from ..runtime.modules import files_of_class
from ..runtime.secrets import Secrets
from .constants import Constants
from .written_fields import WrittenField

_KEYWORDS = ("alias", "validation_alias")


class Aliases:
    def __init__(self, constants: Constants, secrets: Secrets) -> None:
        self._constants = constants
        self._secrets = secrets

    def is_proved(self, cls: type, name: str, field: WrittenField | None, alias: str) -> bool:
        if alias in (name, name.lstrip("_")):
            return True
        if field and (nodes := list(_written_aliases(field))):
            if alias in self._values(nodes, field):
                return True
        elif self._secrets.has_literal(alias, files_of_class(cls)):  # given in some other way
            return True
        return alias in generated_aliases(cls, name) and not self._secrets.gave(alias)

    def may_record(self, name: str, key: str) -> bool:
        """For a key that a setting of the whole class may have made from the name."""
        return not self._secrets.gave(key)

    def _values(self, nodes: list[ast.expr], field: WrittenField) -> list[object]:
        values = []
        for node in nodes:
            with contextlib.suppress(NotConstantError):
                line = field.definition.binding.line
                values.append(self._constants.evaluate(node, field.scope, line))
        return values


def _written_aliases(field: WrittenField) -> Iterator[ast.expr]:
    for tree in filter(None, (field.value, field.annotation)):
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg in _KEYWORDS:
                yield node.value
            elif isinstance(node, ast.Call) and called_name(node) == "AliasChoices":
                yield from node.args
