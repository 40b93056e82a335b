"""All that a name may stand for, on any Python and platform and with anything installed.

`names.py` follows a name to the one statement that stands for it. This follows every branch.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence

from ..model.conditions import ALWAYS, NEVER
from .expressions import parse
from .facts import Assignment, Binding, Import, binds_at_run_time
from .guards import UNTOLD, VARYING_BUILTINS, Choice, Guards, varies
from .listings import Listings
from .names import Source
from .returns import returns_of
from .scopes import Definition, Origin, Scope, SourceFile, defines_class, defines_function
from .syntax import dotted_parts

_END = 1 << 30  # a line after all others
_MAY_CHOOSE = re.compile(r"[\w.]+(\(|$)|.*\bif\b", re.DOTALL)  # the rest needn't be parsed


class Choices:
    """Its methods give one choice, which holds always, for a name on which the host has no say."""

    def __init__(self, source: Source) -> None:
        self.guards = Guards(source.owns, self.of_dotted_name)
        self.listings = Listings(self.guards, self.of_dotted_name, source)
        self._source = source
        self._known: dict[tuple[SourceFile, int, str, int], list[Choice]] = {}

    def of_name(self, scope: Scope, name: str, before: int = _END) -> list[Choice]:
        """Empty unless this very scope binds the name."""
        bindings = [each for each in self._bindings(scope, name) if each.line < before]
        key = (scope.file, scope.class_line, name, len(bindings))
        if key not in self._known:
            self._known[key] = []  # ends a cycle of imports
            self._known[key] = self._of_bindings(scope, bindings)
        return self._known[key]

    def of_dotted_name(self, scope: Scope, parts: Sequence[str], before: int) -> list[Choice]:
        """As an expression on that line has it."""
        first, *rest = parts
        if scope.class_line:
            choices = self.of_name(scope, first, before)
            before = scope.class_line
        if not scope.class_line or not choices:
            choices = self.of_name(Scope(scope.file), first, before)
        if not choices:  # it is built in, or there for type checkers only
            return [Choice(ALWAYS, self._resolved(scope, parts))]
        choices = _or_builtin(choices, first)
        for name in rest:
            choices = _merged(
                Choice(when & inner.when, inner.origin)
                for when, origin in choices
                for inner in self._of_attribute(origin, name)
            )
        return choices

    def _resolved(self, scope: Scope, parts: Sequence[str]) -> Origin:
        written = scope.file.facts.names.get(parts[0], ())
        if any(map(binds_at_run_time, written)):  # but only later, as in `open = open`
            return Origin(".".join(["builtins", *parts]))
        origin = self._source.resolve(scope.outside_class(), parts, typing=True)
        return Origin(f"builtins.{origin.dotted}") if "." not in origin.dotted else origin

    def _bindings(self, scope: Scope, name: str) -> list[Binding]:
        facts = scope.file.facts
        written = (scope.cls or facts).names.get(name, [])
        bindings = list(filter(binds_at_run_time, written))
        if scope.class_line:
            return bindings
        if facts.star_imports:
            bindings = sorted([*self._by_star(scope.file, name), *bindings], key=_line)
        if not bindings and "__getattr__" in facts.names:  # it serves what type checkers are told
            return [each for each in written if isinstance(each, Import)]
        return bindings

    def _by_star(self, file: SourceFile, name: str) -> Iterable[Import]:
        for star in self.listings.stars_giving(file, name):
            yield star._replace(name=name, attribute=name)

    def _of_bindings(self, scope: Scope, bindings: list[Binding]) -> list[Choice]:
        """From the last to the first, since a later one takes the place of those before it."""
        choices: list[Choice] = []
        remaining = ALWAYS
        for binding in reversed(bindings):
            guards = binding.nesting.guards
            condition = self.guards.condition(guards, scope)
            if condition is None and guards and len(bindings) > 1 and not choices:
                return [Choice(ALWAYS, _origin(scope, binding)._replace(is_certain=False))]
            holds = remaining & (condition or ALWAYS)
            if holds == NEVER:
                continue
            inner = self._of_binding(scope, binding)
            choices = [Choice(holds & when, origin) for when, origin in inner] + choices
            if condition is None or (remaining := remaining & ~condition) == NEVER:
                break
        return _merged(choices)

    def _of_binding(self, scope: Scope, binding: Binding) -> list[Choice]:
        if isinstance(binding, Import):
            return self._of_import(scope.file, binding)
        itself = _origin(scope, binding)
        if isinstance(binding, Assignment) and binding.position is None:
            if binding.expression and _MAY_CHOOSE.match(binding.expression):
                return self._of_expression(parse(binding.expression), scope, binding)
        return [Choice(ALWAYS, itself)]

    def _of_import(self, file: SourceFile, binding: Import) -> list[Choice]:
        module = Origin(file.absolute(binding.module))
        if binding.attribute is None:
            return [Choice(ALWAYS, module)]
        return self._of_attribute(module, binding.attribute)

    def _of_attribute(self, holder: Origin, name: str) -> list[Choice]:
        if holder is UNTOLD:
            return [Choice(ALWAYS, UNTOLD)]
        if holder.definition:
            return [Choice(ALWAYS, holder._replace(attributes=(*holder.attributes, name)))]
        file = self._source.module(holder.dotted)
        if file and not file.is_stub and (choices := self.of_name(Scope(file), name)):
            return choices
        return [Choice(ALWAYS, Origin(f"{holder.dotted}.{name}"))]

    def _of_expression(self, node: ast.expr, scope: Scope, binding: Assignment) -> list[Choice]:
        """`node` is the value of the assignment, or one that it chooses."""
        choices = None
        if parts := dotted_parts(node):
            choices = self._of_alias(scope, parts, binding)
        elif isinstance(node, ast.IfExp):
            choices = self._of_conditional_expression(node, scope, binding)
        elif isinstance(node, ast.Call):
            choices = self._of_call(node, scope, binding)
        return choices or [Choice(ALWAYS, _origin(scope, binding))]

    def _of_alias(self, scope: Scope, parts: list[str], binding: Assignment) -> list[Choice] | None:
        """A copy of a plain variable is a variable in its own right."""
        choices = self.of_dotted_name(scope, parts, binding.line)
        if varies(choices) or not any(map(_is_data, choices)):
            return choices
        return None

    def _of_conditional_expression(
        self, node: ast.IfExp, scope: Scope, binding: Assignment
    ) -> list[Choice] | None:
        condition = self.guards.of_test(node.test, scope, binding.line)
        if condition is None:
            return None
        choices = []
        for holds, branch in (condition, node.body), (~condition, node.orelse):
            part = binding._replace(expression=ast.unparse(branch))
            for when, origin in self._of_expression(branch, scope, part):
                choices.append(Choice(holds & when, origin))
        return _merged(choices)

    def _of_call(self, call: ast.Call, scope: Scope, binding: Assignment) -> list[Choice] | None:
        match call:
            case ast.Call(ast.Name("getattr"), [holder, _, _]):
                if self.guards.of_test(holder, scope, binding.line) not in (None, ALWAYS):
                    return [Choice(ALWAYS, UNTOLD)]
            case ast.Call(args=[ast.Name(name), *_]) if name == binding.name:
                decorated = self.of_name(scope, name, binding.line)
                if varies(decorated) and not any(map(_is_data, decorated)):
                    return decorated
            case ast.Call(function, [], []) if parts := dotted_parts(function):
                return self._of_result(self.of_dotted_name(scope, parts, binding.line))
        return None

    def _of_result(self, callees: list[Choice]) -> list[Choice] | None:
        """For a function that picks a class or a function to suit the host."""
        if len(callees) != 1 or not defines_function(callee := callees[0].origin.definition):
            return None
        scope = Scope(callee.file)
        choices: list[Choice] = []
        remaining = ALWAYS
        for returned in returns_of(callee):
            condition = self.guards.condition(returned.nesting.guards, scope) or ALWAYS
            for when, origin in self._of_returned(scope, returned):
                choices.append(Choice(remaining & condition & when, origin))
            remaining &= ~condition
        choices = _merged(choices)
        return choices if varies(choices) else None

    def _of_returned(self, scope: Scope, returned: Import | Assignment) -> list[Choice]:
        if isinstance(returned, Import):
            return self._of_import(scope.file, returned)
        if returned.expression is None:
            return [Choice(ALWAYS, UNTOLD)]
        return self.of_dotted_name(scope, returned.expression.split("."), _END)


def _line(binding: Binding) -> int:
    return binding.line


def _origin(scope: Scope, binding: Binding) -> Origin:
    file = scope.file
    holder = f"{file.module}.{scope.cls.qualname}" if scope.cls else file.module
    is_changed = not scope.class_line and binding.name in file.facts.mutated
    return Origin(f"{holder}.{binding.name}", Definition(file, binding), (), not is_changed)


def _is_data(choice: Choice) -> bool:
    definition = choice.origin.definition
    if choice.origin.attributes:
        return True
    return definition is not None and not (
        defines_class(definition) or defines_function(definition)
    )


def _or_builtin(choices: list[Choice], name: str) -> list[Choice]:
    if name in VARYING_BUILTINS and len(choices) == 1 and varies(choices):  # a backport of it
        return [*choices, Choice(~choices[0].when, Origin(f"builtins.{name}"))]
    return choices


def _merged(choices: Iterable[Choice]) -> list[Choice]:
    """One for each origin, in the order of the source."""
    by_origin: dict[object, Choice] = {}
    for when, origin in choices:
        binding = origin.definition and origin.definition.binding
        key = (origin.dotted, id(binding), origin.attributes)
        if key in by_origin:
            when |= by_origin[key].when
        if when != NEVER:
            by_origin[key] = Choice(when, origin)
    return list(by_origin.values())
