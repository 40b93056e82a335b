"""An `if` or a `try` as a condition, spelled so that it names no flag of the package's own."""

from __future__ import annotations

import ast
import collections.abc
import copy
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..model.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    all_of,
    any_of,
    condition_of,
    condition_of_test,
)
from .facts import expression_of
from .imports import ModuleName, bound_name
from .modules import Modules
from .requirements import never_fail
from .scopes import (
    FunctionDefinition,
    Origin,
    Scope,
    SourceFile,
    defines_class,
    defines_function,
    definition_of,
    lone_def,
)
from .statements import Assignment, Guard, Nesting, nested_statements
from .syntax import decorator_name, dotted_parts, is_type_checking, parse, statements_in

# Built in on some platforms or Pythons only.
VARYING_BUILTINS = frozenset(
    "BaseExceptionGroup ExceptionGroup PythonFinalizationError WindowsError get_ipython".split()
)
# Which modules are standard depends on the Python, so only these count as such here.
LASTING_MODULES = frozenset(
    "asyncio builtins collections contextlib dataclasses datetime enum functools hashlib http "
    "importlib inspect io itertools json math os pathlib pickle re select signal socket ssl "
    "threading time types typing warnings xml".split()
)
# The value of something that depends on the host in a way that the source doesn't show.
UNTOLD = Origin("<untold>", is_certain=False)
# No Python 3 has these.
_OF_PYTHON_2 = frozenset(
    "BaseHTTPServer ConfigParser Cookie HTMLParser Queue SocketServer StringIO UserDict "
    "__builtin__ cPickle cStringIO cookielib copy_reg htmlentitydefs httplib thread "
    "urllib2 urlparse xmlrpclib itertools.ifilter itertools.imap itertools.izip "
    "itertools.izip_longest".split()
)
END = 1 << 30  # a line after all others
_DEEPEST_FLAG = 8
_LONGEST_INLINED = 120


class Choice(NamedTuple):
    """What a name stands for under one condition."""

    when: Condition
    origin: Origin


# What a dotted name may stand for, as a scope has it before a line.
ChoicesOfName = Callable[[Scope, Sequence[str], int], list[Choice]]


def varies(choices: Sequence[Choice]) -> bool:
    return len(choices) > 1 or any(each.when != ALWAYS for each in choices)


class Guards:
    def __init__(
        self,
        modules: Modules,
        choices_of: ChoicesOfName,
        definition_at: Callable[[str, int], ast.stmt | None],
    ) -> None:
        self.owns = modules.owns
        self.choices_of = choices_of
        self.definition_at = definition_at
        self.restated: set[Guard] = set()  # those whose condition format 2 didn't see through
        self._modules = modules
        self._known: dict[tuple[Scope, Guard], Condition | None] = {}

    def condition(self, guards: Iterable[Guard], scope: Scope) -> Condition | None:
        """None if the host has no say in any of them, so that the import shows their outcome."""
        together = None
        for guard in guards:
            key = (scope, guard._replace(holds=True))
            if key not in self._known:
                self._known[key] = None  # ends a cycle
                self._known[key] = self._of_guard(guard, scope)
            if (condition := self._known[key]) is not None:
                together = (together or ALWAYS) & (condition if guard.holds else ~condition)
        return together

    def of_test(self, test: ast.expr, scope: Scope, line: int) -> Condition | None:
        return _TestReader(self).condition(test, _Place(scope, line))

    def _of_guard(self, guard: Guard, scope: Scope) -> Condition | None:
        if guard.test is not None:
            reader = _TestReader(self)
            condition = reader.condition(parse(guard.test), _Place(scope, guard.line))
            if reader.has_read_a_helper:
                self.restated.add(guard._replace(holds=True))
            return condition
        if guard.attempt is not None:
            attempt = ast.Call(ast.Name("succeeds"), [parse(guard.attempt)], [])
            return self.of_test(attempt, scope, guard.line)
        names = {self._requirement(scope.file, *each) for each in guard.imports}
        if not names:
            return None
        always_fails = any(_is_of_python_2(*each) for each in guard.imports)
        if always_fails or never_fail(self._modules, scope.file, guard):
            self.restated.add(guard._replace(holds=True))
            return NEVER if always_fails else ALWAYS
        arguments: list[ast.expr] = [ast.Constant(name) for name in sorted(names)]
        return condition_of_test(ast.Call(ast.Name("importable"), arguments, []))

    def _requirement(self, file: SourceFile, imported: ModuleName, name: str | None) -> str:
        """Another package is there or not; the standard library gains its names one by one."""
        module = file.absolute(imported)
        top = module.partition(".")[0]
        if self.owns(module):
            return module if imported.name else f"{module}.{name}"
        if top in LASTING_MODULES and name not in (None, "*"):
            return f"{module}.{name}"
        return top


class _Place(NamedTuple):
    scope: Scope
    line: int
    depth: int = 0  # how many flags have been followed to get here


class _TestReader:
    """Reads one test, and notes whether anything in it depends on the host."""

    def __init__(self, guards: Guards) -> None:
        self.depends_on_host = False
        self.has_read_a_helper = False
        self._guards = guards

    def condition(self, test: ast.expr, place: _Place) -> Condition | None:
        condition = self.truth(test, place)
        return condition if self.depends_on_host or condition in (ALWAYS, NEVER) else None

    def truth(self, test: ast.expr, place: _Place) -> Condition:
        return condition_of(test, lambda part: self._truth_of_part(part, place))

    def _truth_of_part(self, node: ast.expr, place: _Place) -> Condition:
        match node:
            case ast.Constant(value):
                return ALWAYS if value else NEVER
            case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
                return NEVER
            case ast.Call(ast.Name("bool"), [inner]):
                return self.truth(inner, place)
            case ast.Call(function, [], []) if returned := self._truth_of_helper(function, place):
                return returned
            case ast.Compare(name, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
                if (is_none := self._is_none(name, place)) is not None:
                    return is_none if isinstance(test, ast.Is) else ~is_none
        if is_type_checking(node):
            return NEVER
        return self._truth_of_flag(node, place) or condition_of_test(self._spelled(node, place))

    def _choices(self, node: ast.expr, place: _Place) -> list[Choice]:
        parts = dotted_parts(node)
        if parts is None or place.depth > _DEEPEST_FLAG:
            return []
        choices = self._guards.choices_of(place.scope, parts, place.line)
        self.depends_on_host |= varies(choices)
        return choices

    def _truth_of_flag(self, node: ast.expr, place: _Place) -> Condition | None:
        choices = self._choices(node, place)
        conditions = []
        for when, origin in choices:
            if assigned := _assigned(origin, place):
                conditions.append(when & self.truth(*assigned))
            elif varies(choices) and origin is not UNTOLD and not _is_assigned(origin):
                conditions.append(when)  # a module, a class or a function
            else:
                return None
        return any_of(conditions) if conditions else None

    def _truth_of_helper(self, function: ast.expr, place: _Place) -> Condition | None:
        """For a function of the package's that does nothing but test and return."""
        choices = self._choices(function, place)
        helper = _function_at(choices[0].origin) if len(choices) == 1 else None
        if not helper or helper.binding.parameters:
            return None
        node = self._guards.definition_at(helper.file.path, helper.binding.line)
        if not isinstance(node, ast.FunctionDef) or not _only_tests(node):
            return None
        inside = _Place(Scope(helper.file), END, place.depth + 1)
        truth, remaining = NEVER, ALWAYS
        for statement, nesting in nested_statements(node.body, Nesting(), ast.unparse):
            if isinstance(statement, ast.Return) and not nesting.is_typing_only:
                reached = all_of(self._truth_of_guard(each, inside) for each in nesting.guards)
                value = statement.value or ast.Constant(None)
                truth |= remaining & reached & self.truth(value, inside)
                remaining &= ~reached
        self.has_read_a_helper = True
        return truth

    def _truth_of_guard(self, guard: Guard, place: _Place) -> Condition:
        if guard.test is None:  # a `try` around imports
            self.depends_on_host = True
            return self._guards.condition([guard], place.scope) or ALWAYS
        truth = self.truth(parse(guard.test), place)
        return truth if guard.holds else ~truth

    def _is_none(self, node: ast.expr, place: _Place) -> Condition | None:
        choices = self._choices(node, place)
        conditions = []
        for when, origin in choices:
            match _assigned(origin, place):
                case (ast.Constant(None), _):
                    conditions.append(when)
        return any_of(conditions) if conditions else None

    def _spelled(self, node: ast.expr, place: _Place) -> ast.expr:
        """A copy, with other packages' names in full and the package's variables replaced."""
        if parts := dotted_parts(node):
            return self._spelled_name(node, parts, place)
        if isinstance(node, (ast.JoinedStr, ast.Lambda)):  # each Python unparses these otherwise
            return ast.Constant(...)
        spelled = copy.copy(node)
        for field, part in ast.iter_fields(node):
            if isinstance(part, list):
                setattr(spelled, field, [self._spelled_part(each, place) for each in part])
            else:
                setattr(spelled, field, self._spelled_part(part, place))
        return spelled

    def _spelled_part(self, part: object, place: _Place) -> object:
        if isinstance(part, ast.keyword):
            return ast.keyword(part.arg, self._spelled(part.value, place))
        return self._spelled(part, place) if isinstance(part, ast.expr) else part

    def _spelled_name(self, node: ast.expr, parts: list[str], place: _Place) -> ast.expr:
        choices = self._choices(node, place)
        self.depends_on_host |= parts[0] in VARYING_BUILTINS
        if len(choices) != 1:
            return node
        origin = choices[0].origin
        if origin.definition is None:
            return self._spelled_foreign(node, origin.dotted)
        self.depends_on_host |= _function_at(origin) is not None  # it may test anything
        assigned = _assigned(origin._replace(attributes=()), place)
        if assigned is None:
            return node
        inlined = self._spelled(*assigned)
        for attribute in origin.attributes:
            inlined = ast.Attribute(inlined, attribute)
        return inlined if len(ast.unparse(inlined)) <= _LONGEST_INLINED else node

    def _spelled_foreign(self, node: ast.expr, dotted: str) -> ast.expr:
        if self._guards.owns(dotted) or dotted.startswith("builtins."):
            return node
        self.depends_on_host = True
        return parse(dotted)


def _function_at(origin: Origin) -> FunctionDefinition | None:
    """A function, or a method that is read from its class."""
    if defines_class(origin.definition) and len(origin.attributes) == 1:
        return lone_def(origin.definition, origin.name)
    return origin.definition if defines_function(origin.definition) else None


def _is_of_python_2(imported: ModuleName, name: str | None) -> bool:
    if imported.level:
        return False
    if imported.name == "collections":
        return name in collections.abc.__all__
    if imported.name == "urllib" and name:
        return name not in ("error", "parse", "request", "response", "robotparser")
    return not _OF_PYTHON_2.isdisjoint((imported.name, f"{imported.name}.{name}"))


def _only_tests(function: ast.FunctionDef) -> bool:
    """Whether it has no variables and no effects, and imports only to see whether it can."""
    if not {"cache", "lru_cache", "staticmethod"}.issuperset(
        map(decorator_name, function.decorator_list)
    ):
        return False
    used = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)}
    for statement in statements_in(function.body):
        match statement:
            case ast.Import() | ast.ImportFrom():
                if statement in function.body or not used.isdisjoint(
                    map(bound_name, statement.names)
                ):
                    return False
            case ast.Try(body=[ast.Import() | ast.ImportFrom(), *_]) | ast.If() | ast.Return():
                pass
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case _:
                return False
    return True


def _is_assigned(origin: Origin) -> bool:
    return origin.definition is not None and isinstance(origin.definition.binding, Assignment)


def _assigned(origin: Origin, place: _Place) -> tuple[ast.expr, _Place] | None:
    """The expression that gives a variable its value, and where that stands."""
    definition = definition_of(origin)
    if definition is None or not origin.is_certain:
        return None
    node = expression_of(definition.binding)
    if node is None:
        return None
    return node, _Place(definition.scope, definition.binding.line, place.depth + 1)
