"""Following a name through the package's source to the statement that defines it.

`resolve` gives the one statement that stands for a name on every host. `choices_of` follows every
branch, and gives all that the name may be, on any Python and platform and with anything installed.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Callable, Collection, Iterable, Sequence

from ..model.conditions import ALWAYS, NEVER
from ..model.identity import address
from .facts import (
    Binding,
    ClassStatement,
    Facts,
    annotation_of,
    binds_at_run_time,
    effective,
    is_def_or_class,
)
from .guards import END, UNTOLD, VARYING_BUILTINS, Choice, Guards, varies
from .imports import ImportNode
from .modules import ImportedModules, Modules
from .scopes import (
    LOCAL_VARIABLE,
    ClassDefinition,
    Definition,
    Origin,
    Scope,
    SourceFile,
    defines_class,
    defines_function,
)
from .stars import Stars
from .statements import (
    Assignment,
    Declaration,
    Import,
    Nesting,
    TypeStatement,
    imports_of,
    nested_statements,
)
from .syntax import dotted_parts, local_names, parse, statements_in, unsubscripted

_MAY_CHOOSE = re.compile(r"[\w.]+(\(|$)|.*\bif\b", re.DOTALL)  # the rest needn't be parsed

# What a `return` gives: the function's own import, a dotted name in its module, or anything else.
_Returned = Import | list[str] | None


class Source(Modules):
    """The source of one package. `typing` asks for a name as a type checker would see it."""

    def __init__(
        self,
        package: str,
        load: Callable[[str], Facts],
        definition_at: Callable[[str, int], ast.stmt | None],
        imported: ImportedModules,
        neighbours: Collection[str] = (),
    ) -> None:
        """`definition_at` gives the tree of the `def` on a line of a file."""
        super().__init__(package, load, imported, neighbours)
        self.guards = Guards(self, self.choices_of_dotted, definition_at)
        self.stars = Stars(self, self.guards)
        self._definition_at = definition_at
        self._origins: dict[tuple[SourceFile, str, bool], Origin | None] = {}
        self._choices: dict[tuple[SourceFile, int, str, int], list[Choice]] = {}

    def resolve(
        self, scope: Scope, parts: Sequence[str], *, typing: bool = False, before: int = 0
    ) -> Origin:
        """The origin of a dotted name. A class's body sees what it has bound `before` a line."""
        name = parts[0]
        origin = self._in_class(scope, name, typing, before)
        if origin is None:
            if name in scope.local_names:
                return LOCAL_VARIABLE
            origin = self.lookup(scope.file, name, typing) or _unbound(name)
        return self._attributes(origin, parts[1:], scope.file, typing)

    def resolve_node(self, scope: Scope, node: ast.expr, *, typing: bool = False) -> Origin | None:
        """None unless the expression is a dotted name."""
        parts = dotted_parts(node)
        if parts is None:
            return None
        return self.resolve(scope, parts, typing=typing)

    def resolve_import(self, file: SourceFile, binding: Import, parts: Sequence[str]) -> Origin:
        """The origin of a dotted name that starts with what an import inside a function binds."""
        origin = self._follow_import(file, binding, typing=False)
        return self._attributes(origin, parts[1:], file, typing=False)

    def lookup(self, file: SourceFile | None, name: str, typing: bool = False) -> Origin | None:
        """The origin of a name at a file's top level, if there is a file and it binds the name."""
        if file is None:
            return None
        key = (file, name, typing)
        if key not in self._origins:
            self._origins[key] = None  # ends a cycle of imports
            if bindings := file.facts.names.get(name):
                self._origins[key] = self._follow(Scope(file), bindings, typing)
            elif other := self.stars.giver(file, name):
                self._origins[key] = self._attribute(Origin(other), name, file, typing)
        return self._origins[key]

    def bases(self, cls: ClassDefinition, *, typing: bool = False) -> list[Origin | None]:
        """The origin of each, less its subscripts. None for one that is not a dotted name."""
        nodes = [unsubscripted(parse(text)) for text in cls.binding.bases]
        return [self.resolve_node(cls.scope, node, typing=typing) for node in nodes]

    def is_annotated_as_alias(self, file: SourceFile, binding: Binding) -> bool:
        """Whether the statement is like `X: TypeAlias = ...`."""
        annotation = annotation_of(binding)
        if annotation is None:
            return False
        origin = self.resolve_node(Scope(file), parse(annotation), typing=True)
        if origin is None or origin.name != "TypeAlias":
            return False
        # A stand-in for older Pythons counts, but a class that merely has the name doesn't.
        return not (origin.is_certain and defines_class(origin.definition))

    def _in_class(self, scope: Scope, name: str, typing: bool, before: int) -> Origin | None:
        cls = scope.cls
        if cls is None or name not in cls.names:
            return None
        visible = []
        for binding in cls.names[name]:
            is_bound_yet = not before or binding.line < before
            if is_bound_yet and self._is_visible(scope.file, binding, typing):
                visible.append(binding)
        return self._follow(scope, visible, typing) if visible else None

    def _is_visible(self, file: SourceFile, binding: Binding, typing: bool) -> bool:
        """In an annotation, a field or a method doesn't hide the type that it is named after."""
        if not typing:
            return not isinstance(binding, Declaration)
        if isinstance(binding, Assignment) and not binding.is_temporary:
            return binding.annotation is None or self.is_annotated_as_alias(file, binding)
        return isinstance(binding, (ClassStatement, TypeStatement))

    def _follow(self, scope: Scope, bindings: list[Binding], typing: bool) -> Origin:
        binding, is_only_one = _choose(bindings, typing)
        if isinstance(binding, Import) and len(bindings) > 1 and self._is_dead(binding, scope):
            imports = [each for each in bindings if isinstance(each, Import)]
            binding = next((each for each in imports if not self._is_dead(each, scope)), binding)
        origin = _origin(scope, binding)
        is_certain = is_only_one and origin.is_certain
        if isinstance(binding, Import):
            origin = self._follow_import(scope.file, binding, typing)
        return origin if is_certain else origin._replace(is_certain=False)

    def _is_dead(self, binding: Binding, scope: Scope) -> bool:
        """As an import for Python 2 is."""
        return self.guards.condition(binding.nesting.guards, scope) == NEVER

    def _follow_import(self, file: SourceFile, binding: Import, typing: bool) -> Origin:
        module = Origin(file.absolute(binding.module))
        if binding.attribute is None:
            return module
        return self._attribute(module, binding.attribute, file, typing)

    def _attributes(
        self, origin: Origin, names: Sequence[str], reader: SourceFile, typing: bool
    ) -> Origin:
        for name in names:
            origin = self._attribute(origin, name, reader, typing)
        return origin

    def _attribute(self, origin: Origin, name: str, reader: SourceFile, typing: bool) -> Origin:
        """The origin of `origin.name`. If the file that reads it is a stub, it sees other stubs."""
        if origin.definition:
            return origin._replace(attributes=(*origin.attributes, name))
        inner = self.lookup(self.module(origin.dotted, reader.is_stub), name, typing)
        if inner and inner.dotted.startswith("builtins."):  # it may be replaced as the module runs
            inner = self.lookup(self.module(origin.dotted, prefer_stub=True), name, typing) or inner
        if inner is None:
            return Origin(f"{origin.dotted}.{name}", is_certain=origin.is_certain)
        return inner if origin.is_certain else inner._replace(is_certain=False)

    def choices_of(self, scope: Scope, name: str, before: int = END) -> list[Choice]:
        """What it stands for on each host. Empty unless this very scope binds the name.

        A name on which the host has no say has one choice, which holds always.
        """
        bindings = [each for each in self._bindings(scope, name) if each.line < before]
        key = (scope.file, scope.class_line, name, len(bindings))
        if key not in self._choices:
            self._choices[key] = []  # ends a cycle of imports
            self._choices[key] = self._of_bindings(scope, bindings)
        return self._choices[key]

    def choices_of_dotted(self, scope: Scope, parts: Sequence[str], before: int) -> list[Choice]:
        """As an expression on that line has it."""
        first, *rest = parts
        if scope.class_line:
            choices = self.choices_of(scope, first, before)
            before = scope.class_line
        if not scope.class_line or not choices:
            choices = self.choices_of(Scope(scope.file), first, before)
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
        origin = self.resolve(scope.outside_class(), parts, typing=True)
        return Origin(f"builtins.{origin.dotted}") if "." not in origin.dotted else origin

    def _bindings(self, scope: Scope, name: str) -> list[Binding]:
        facts = scope.file.facts
        written = (scope.cls or facts).names.get(name, [])
        bindings = list(filter(binds_at_run_time, written))
        if scope.class_line:
            return bindings
        if facts.star_imports:
            bindings = [*self.stars.imports_of(scope.file, name), *bindings]
            bindings.sort(key=lambda each: each.line)
        if not bindings and "__getattr__" in facts.names:  # it serves what type checkers are told
            return [each for each in written if isinstance(each, Import)]
        return bindings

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
        if isinstance(binding, Assignment) and binding.position is None:
            if binding.expression and _MAY_CHOOSE.match(binding.expression):
                return self._of_expression(parse(binding.expression), scope, binding)
        return [Choice(ALWAYS, _origin(scope, binding))]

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
        file = self.module(holder.dotted)
        if file and not file.is_stub and (choices := self.choices_of(Scope(file), name)):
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
        choices = self.choices_of_dotted(scope, parts, binding.line)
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
                decorated = self.choices_of(scope, name, binding.line)
                if varies(decorated) and not any(map(_is_data, decorated)):
                    return decorated
            case ast.Call(function, [], []) if parts := dotted_parts(function):
                return self._of_result(self.choices_of_dotted(scope, parts, binding.line))
        return None

    def _of_result(self, callees: list[Choice]) -> list[Choice] | None:
        """For a function that picks a class or a function to suit the host."""
        if len(callees) != 1 or not defines_function(callee := callees[0].origin.definition):
            return None
        if callee.binding.decorators or callee.binding.nesting.class_line:
            return None
        node = self._definition_at(callee.file.path, callee.binding.line)
        if not isinstance(node, ast.FunctionDef):
            return None
        scope = Scope(callee.file)
        choices: list[Choice] = []
        remaining = ALWAYS
        for nesting, returned in _returned_names(node):
            condition = self.guards.condition(nesting.guards, scope) or ALWAYS
            for when, origin in self._of_returned(scope, returned):
                choices.append(Choice(remaining & condition & when, origin))
            remaining &= ~condition
        choices = _merged(choices)
        return choices if varies(choices) else None

    def _of_returned(self, scope: Scope, returned: _Returned) -> list[Choice]:
        if isinstance(returned, Import):
            return self._of_import(scope.file, returned)
        if returned is None:
            return [Choice(ALWAYS, UNTOLD)]
        return self.choices_of_dotted(scope, returned, END)


def _unbound(name: str) -> Origin:
    if name in vars(builtins):
        return Origin(f"builtins.{name}")
    return Origin(name)


def _choose(bindings: list[Binding], typing: bool) -> tuple[Binding, bool]:
    """The binding that stands for the name on every Python, and whether it is the only one."""
    if len(bindings) == 1:
        return bindings[0], not bindings[0].nesting.is_conditional
    if typing:
        for binding in bindings:
            if binding.nesting.is_typing_only:
                return binding, False
    first = effective(bindings)[0]
    is_bound_once = sum(map(binds_at_run_time, bindings)) == 1
    return first, is_bound_once and not first.nesting.is_conditional


def _origin(scope: Scope, binding: Binding) -> Origin:
    file = scope.file
    holder = f"{file.module}.{scope.cls.qualname}" if scope.cls else file.module
    is_changed = not scope.class_line and binding.name in file.facts.mutated
    return Origin(f"{holder}.{binding.name}", Definition(file, binding), (), not is_changed)


def _is_data(choice: Choice) -> bool:
    definition = choice.origin.definition
    if choice.origin.attributes:
        return True
    return definition is not None and not is_def_or_class(definition.binding)


def _or_builtin(choices: list[Choice], name: str) -> list[Choice]:
    if name in VARYING_BUILTINS and len(choices) == 1 and varies(choices):  # a backport of it
        return [*choices, Choice(~choices[0].when, Origin(f"builtins.{name}"))]
    return choices


def _merged(choices: Iterable[Choice]) -> list[Choice]:
    """One for each origin, in the order of the source."""
    choices = list(choices)
    if len(choices) == 1 and choices[0].when is ALWAYS:  # as for nearly every name
        return choices
    by_origin: dict[object, Choice] = {}
    for when, origin in choices:
        binding = origin.definition and origin.definition.binding
        key = (origin.dotted, address(binding), origin.attributes)
        if key in by_origin:
            when |= by_origin[key].when
        if when != NEVER:
            by_origin[key] = Choice(when, origin)
    return list(by_origin.values())


def _returned_names(function: ast.FunctionDef) -> list[tuple[Nesting, _Returned]]:
    """For each `return`, in order. Empty if none gives a name."""
    variables = local_names(statements_in(function.body))
    variables.update(each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg))
    imports: dict[str, Import] = {}
    returns: list[tuple[Nesting, _Returned]] = []
    for statement, nesting in nested_statements(function.body, Nesting(), ast.unparse):
        if isinstance(statement, ImportNode):
            imports.update({each.name: each for each in imports_of(statement, nesting)})
        elif isinstance(statement, ast.Return):
            parts = dotted_parts(statement.value) if statement.value else None
            if parts is None or parts[0] in variables:
                returns.append((nesting, None))
            elif parts[0] in imports:
                returns.append((nesting, imports[parts[0]] if len(parts) == 1 else None))
            else:
                returns.append((nesting, parts))
    return returns if any(returned for _, returned in returns) else []
