"""The text of a default: its value where that is proved, else its normalised source."""

from __future__ import annotations

import ast
import re

from .constants import Constants, NotConstantError, is_version, shorten, spell
from .source import Origin, Scope, dotted_parts, effective, parse

UNKNOWN = "..."
PRIVATE = "_private"
_DEEPEST_EXPANSION = 8


class Expressions:
    def __init__(self, constants: Constants) -> None:
        self.constants, self.source = constants, constants.source
        self._texts: dict[tuple[Scope, str], str] = {}
        self._expanding: list[int] = []

    def default(self, text: str, scope: Scope, line: int = 0) -> str:
        if text in ("None", "True", "False"):
            return text
        if (scope := scope.around(text)).owner:  # there a name's meaning depends on the line
            return self.spell(parse(text), scope, line)
        if (scope, text) not in self._texts:
            self._texts[scope, text] = self.spell(parse(text), scope, line)
        return self._texts[scope, text]

    def spell(self, node: ast.expr, scope: Scope, line: int = 0) -> str:
        try:
            text = ast.unparse(self._rewrite(node, scope, line, frozenset()))
        except RecursionError:
            return UNKNOWN
        return shorten(re.sub(r"\blambda :", "lambda:", text))  # Python 3.10's spelling

    def _rewrite(self, node: ast.AST, scope: Scope, line: int, local: frozenset[str]) -> ast.AST:
        """A copy of the tree, with constants folded and names spelled as users would."""
        if isinstance(node, ast.expr):
            names = (
                {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} if local else ()
            )
            if local.isdisjoint(names) and not isinstance(node, (ast.Slice, ast.Starred)):
                try:
                    value = self.constants.evaluate(node, scope, line)
                    return ast.Name(spell(value))
                except NotConstantError:
                    pass
            if parts := dotted_parts(node):
                if parts[0] in local:
                    return node
                return self._reference(self.source.resolve(scope, parts, before=line))
        if (
            isinstance(node, ast.Call)
            and node.args
            and (dotted_parts(node.func) or [""])[-1] == "cast"
        ):
            return self._rewrite(node.args[-1], scope, line, local)
        if isinstance(node, ast.JoinedStr):  # each Python unparses these in its own way
            pieces = [
                each.value if isinstance(each, ast.FormattedValue) else each for each in node.values
            ]
            arguments = [self._rewrite(each, scope, line, local) for each in pieces]
            return ast.Call(ast.Name("fstring"), arguments, [])  # type: ignore[arg-type]
        if isinstance(node, ast.Lambda):
            local |= {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        for clause in getattr(node, "generators", ()):
            local |= {each.id for each in ast.walk(clause.target) if isinstance(each, ast.Name)}
        fields = {}
        for field, child in ast.iter_fields(node):
            if field == "target":
                child = ast.Name(ast.unparse(child))
            elif isinstance(child, list):
                child = [
                    self._rewrite(each, scope, line, local) if isinstance(each, ast.AST) else each
                    for each in child
                ]
            elif isinstance(child, ast.AST):
                child = self._rewrite(child, scope, line, local)
            fields[field] = child
        if isinstance(node, ast.Call):
            fields["keywords"].sort(key=lambda keyword: keyword.arg or "~")
        return type(node)(**fields)

    def _reference(self, origin: Origin) -> ast.expr:
        node = self._target(origin)
        for attribute in origin.rest:
            node = ast.Attribute(node, PRIVATE if _is_private(attribute) else attribute)
        return node

    def _target(self, origin: Origin) -> ast.expr:
        if path := self.constants.catalogue.path_of(origin):
            return ast.Name(path)
        definition = origin.definition
        if definition is None:
            if self.source.owns(origin.dotted):
                return ast.Name(_unexported(origin.dotted.rpartition(".")[2]))
            return ast.Name(public_spelling(origin.dotted))
        name = definition.binding["name"]
        if is_version(definition):
            return ast.Name("__version__")
        bindings = effective(definition.scope.names.get(name, [definition.binding]))
        cyclic = id(definition.binding) in self._expanding
        too_deep = len(self._expanding) >= _DEEPEST_EXPANSION
        if cyclic or too_deep or not all("expression" in each for each in bindings):
            return ast.Name(_unexported(name))
        self._expanding.append(id(definition.binding))
        try:
            choices: list[ast.expr] = [
                self._rewrite(
                    parse(each["expression"]), definition.scope, each["line"], frozenset()
                )  # type: ignore[misc]
                for each in bindings
            ]
        finally:
            self._expanding.pop()
        return choices[0] if len(choices) == 1 else ast.Call(ast.Name("one_of"), choices, [])


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _unexported(name: str) -> str:
    return PRIVATE if _is_private(name) else name


def public_spelling(dotted: str) -> str:
    """Another package's name as the source spells it, less its private modules."""
    if dotted == UNKNOWN:
        return dotted
    first, *rest = dotted.removeprefix("builtins.").split(".")
    return ".".join([first, *(part for part in rest[:-1] if not _is_private(part)), *rest[-1:]])
