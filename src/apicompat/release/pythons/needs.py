"""What a module needs that some Python lacks, and what it imports.

The source is walked once, carrying the set of Pythons that can reach each place.
"""

from __future__ import annotations

import ast
import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from apicompat.model.paths import name_of
from apicompat.release.pythons.guards import ALL, NONE, Minors, Scope, first_lacking, outcomes_of
from apicompat.source.imports import ModuleName, bound_name, bound_object
from apicompat.source.syntax import FunctionNode, gives_up, last_name, parameters_in, statements_in

RAISE = "a guard that raises"
_ANY_ERROR = "Exception"
_FALLBACKS = frozenset({"AttributeError", "ImportError", "ModuleNotFoundError", "NameError"})
# Nothing tells the class of what a method is called on, but these names are distinctive.
METHODS = {
    "add_note": "builtins.BaseException",
    "bit_count": "builtins.int",
    "hardlink_to": "pathlib.Path",
    "is_relative_to": "pathlib.PurePath",
    "removeprefix": "builtins.str",
    "removesuffix": "builtins.str",
    "with_stem": "pathlib.PurePath",
}
_TYPES = {
    f"builtins.{name}" for name in "bool bytes dict float int list set str tuple type".split()
}
_BEFORE_3_10 = frozenset({7, 8, 9})
_LAZY_ANNOTATIONS = frozenset(minor for minor in ALL if minor >= 14)
_LONGEST_HELPER = 12  # lines of a function that may stand for a test of the Python


class Need(NamedTuple):
    what: str
    line: int
    lacking: Minors
    error: str
    function: str = ""  # empty if importing the module meets it


class Use(NamedTuple):
    """Of another module, or of a name."""

    minors: Minors
    caught: frozenset[str]
    function: str = ""

    def lets_through(self, error: str) -> bool:
        return not _catches(self.caught, error)


class _Place(NamedTuple):
    scope: Scope
    minors: Minors = ALL
    function: str = ""
    tries: tuple[tuple[frozenset[str], set[int]], ...] = ()  # what each catches, and on which
    is_sure: bool = True  # nothing but the Python decides whether it is reached
    is_type: bool = False
    in_class: str = ""

    def on(self, minors: Minors) -> _Place:
        return self._replace(minors=self.minors & minors)

    def use(self) -> Use:
        caught = frozenset(name for names, _ in self.tries for name in names)
        return Use(self.minors, caught, self.function)


def _catches(caught: Container[str], error: str) -> bool:
    is_import = error == "ModuleNotFoundError" and "ImportError" in caught
    return error in caught or _ANY_ERROR in caught or is_import


def _names_of(errors: Iterable[ast.expr | None]) -> frozenset[str]:
    """A constant may hold any."""
    nodes = (each for node in errors for each in getattr(node, "elts", [node]))
    names = map(last_name, nodes)
    return frozenset(
        _ANY_ERROR if name in ("", "BaseException") or name.isupper() else name for name in names
    )


class ModuleNeeds:
    def __init__(
        self,
        tree: ast.Module,
        scope: Scope,
        package: str,
        modules: Container[str],
        is_provided: Callable[[str], bool],
    ) -> None:
        """`is_provided` says whether the package or a dependency has a top-level module."""
        self.imports: list[tuple[str, Use]] = []
        self.mentions: dict[str, set[Use]] = defaultdict(set)
        self.functions: set[str] = set()
        self._needs: list[Need] = []
        self._package, self._modules, self._is_provided = package, modules, is_provided
        self._excused: set[str] = set()  # names that it looks for, or fills in
        self._bound: set[str] = set()
        self._evaluates_annotations = True
        self._bodies: list[tuple[list[ast.stmt], _Place]] = [(tree.body, _Place(scope))]
        self._checks: dict[str, FunctionNode] = {}
        for body, place in self._bodies:  # which grows
            count = len(self._needs)
            self._block(body, place)
            raising = [each for each in self._needs[count:] if each.what == RAISE]
            if NONE.union(*(each.lacking for each in raising)) == place.minors:  # on every Python
                self._needs[count:] = [each for each in self._needs[count:] if each.what != RAISE]
        self.needs = list(itertools.filterfalse(self._is_excused, self._needs))

    def _is_excused(self, need: Need) -> bool:
        if need.error == "NameError" and need.what != RAISE:
            return not self._bound.isdisjoint((need.what, "*"))
        return need.error == "AttributeError" and name_of(need.what) in self._excused

    def _note(self, what: str, lacking: Minors, error: str, line: int, place: _Place) -> None:
        lacking &= place.minors
        for caught, failed in reversed(place.tries):
            if _catches(caught, error):
                failed.update(lacking)
                return
        if lacking:
            self._needs.append(Need(what, line, lacking, error, place.function))

    def _require(self, dotted: str, error: str, line: int, place: _Place) -> None:
        what, lacking = first_lacking(dotted)
        if lacking and not self._is_provided(dotted.partition(".")[0]):
            self._note(what.removeprefix("builtins."), lacking, error, line, place)

    # Statements. Each method returns the Pythons that get past it.

    def _block(self, body: Sequence[ast.stmt], place: _Place) -> Minors:
        for statement in body:
            minors = self._statement(statement, place)
            minors = minors.difference(*(failed for _, failed in place.tries))
            if minors != place.minors:
                place = place.on(minors)
            elif place.function and place.is_sure and _may_return(statement):
                place = place._replace(is_sure=False)
        return place.minors

    def _statement(self, node: ast.stmt, place: _Place) -> Minors:
        match node:
            case ast.If():
                return self._if(node, place)
            case ast.Assert(test):
                return self._if(ast.If(test, [], [ast.Raise(lineno=node.lineno)]), place)
            case ast.Try() | ast.TryStar():
                return self._try(node, place)
            case ast.Import() | ast.ImportFrom():
                self._import(node, place)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._definition(node, place)
            case ast.Assign() | ast.AnnAssign():
                self._assignment(node, place)
            case ast.With(items, body):
                return self._with(items, body, place)
            case ast.Expr(ast.Call(ast.Name(name), [])) if (
                not place.function and name in self._checks
            ):
                self._block(self._checks.pop(name).body, place._replace(scope=place.scope.inner()))
            case _:
                return self._other(node, place)
        return place.minors

    def _other(self, node: ast.stmt, place: _Place) -> Minors:
        self._parts(node, place)
        if gives_up([node]) and place.is_sure:
            raised = getattr(node, "exc", None)
            error = last_name(getattr(raised, "func", raised)) or "ImportError"
            self._note(RAISE, ALL, error, node.lineno, place)
        leaves = gives_up([node]) or isinstance(node, ast.Return | ast.Continue | ast.Break)
        return NONE if leaves else place.minors

    def _if(self, node: ast.If, place: _Place) -> Minors:
        self._expression(node.test, place)
        holds, fails = outcomes_of(node.test, place.scope)
        if last_name(node.test).endswith("TYPE_CHECKING") or _is_main(node.test):
            return self._block(node.orelse, place)
        inside = place._replace(is_sure=place.is_sure and not holds & fails & place.minors)
        past = self._block(node.body, inside.on(holds)) | self._block(node.orelse, inside.on(fails))
        has_left = place.function and (_may_return(node) or gives_up(node.body))
        return past if has_left else past | (place.minors - holds - fails)

    def _try(self, node: ast.Try | ast.TryStar, place: _Place) -> Minors:
        caught = [_names_of([each.type]) for each in node.handlers]
        tries = [(names, set[int]()) for names in caught]
        past = self._block(node.body, place._replace(tries=(*place.tries, *reversed(tries))))
        past = self._block(node.orelse, place.on(past))
        has_imports = any(isinstance(each, ast.Import | ast.ImportFrom) for each in node.body)
        for handler, (names, failed) in zip(node.handlers, tries, strict=True):
            if failed or has_imports or names & _FALLBACKS:  # for the Pythons that need it
                after = self._block(handler.body, place.on(frozenset(failed)))
                past |= after if failed or gives_up(handler.body) else place.minors
            else:
                past |= self._block(handler.body, place._replace(is_sure=False))
        self._block(node.finalbody, place)
        return past

    def _with(self, items: list[ast.withitem], body: list[ast.stmt], place: _Place) -> Minors:
        tries = place.tries
        for item in items:
            self._parts(item, place)
            match item.context_expr:
                case ast.Call(function, errors) if last_name(function) == "suppress":
                    tries = (*tries, (_names_of(errors), set()))
        past = self._block(body, place._replace(tries=tries))
        return past if tries is place.tries else place.minors

    def _import(self, node: ast.Import | ast.ImportFrom, place: _Place) -> None:
        for alias in node.names:
            imported, name = bound_object(node, alias)
            bound = ".".join(filter(None, (imported.absolute(self._package), name)))
            module = imported.absolute(self._package) if name else alias.name
            self._evaluates_annotations &= bound != "__future__.annotations"
            self._require(module, "ModuleNotFoundError", node.lineno, place)
            if name:
                having = place.on(ALL - first_lacking(module)[1])
                self._require(bound, "ImportError", node.lineno, having)
            self.imports.append((bound if bound in self._modules and name else module, place.use()))
            working = place.minors.difference(*(failed for _, failed in place.tries))
            place.scope.bind(bound_name(alias), working, bound)
            self._bound.add(bound_name(alias))

    def _definition(self, node: FunctionNode | ast.ClassDef, place: _Place) -> None:
        outer = (
            place.scope._replace(names=place.scope.names.parents) if place.in_class else place.scope
        )
        name = ".".join(filter(None, (place.function, place.in_class, node.name)))
        inside = place._replace(scope=outer.inner(), in_class="")
        if isinstance(node, ast.ClassDef):
            for each in (*node.decorator_list, *node.bases, *node.keywords):
                self._expression(each, place)
            self._block(node.body, inside._replace(in_class=node.name))
        else:
            self._signature(node, place, inside.scope)
            self._bodies.append((node.body, _Place(inside.scope, place.minors, name)))
            self.functions.add(name)
            if name == node.name:
                self._checks[name] = node
        is_short = (node.end_lineno or 0) - node.lineno < _LONGEST_HELPER
        place.scope.bind(node.name, place.minors, node if is_short and _is_a_test(node) else None)
        self._bound.add(node.name)

    def _signature(self, node: FunctionNode, place: _Place, inside: Scope) -> None:
        for each in node.decorator_list:
            self._expression(each, place)
        for parameter, _, default in parameters_in(node.args):
            self._expression(default, place)
            self._annotation(parameter.annotation, place)
            inside.bind(parameter.arg, ALL, None)
            self._bound.add(parameter.arg)
        self._annotation(node.returns, place)

    def _annotation(self, node: ast.expr | None, place: _Place) -> None:
        if node and self._evaluates_annotations:
            self._expression(node, place.on(ALL - _LAZY_ANNOTATIONS)._replace(is_type=True))

    def _assignment(self, node: ast.Assign | ast.AnnAssign, place: _Place) -> None:
        if isinstance(node, ast.AnnAssign) and (place.in_class or not place.function):
            self._annotation(node.annotation, place)
        self._expression(node.value, place)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            values = list(_assigned(target, node.value, place.scope))
            self._expression(target, place)
            for name, value in values:
                place.scope.bind(name, place.minors, value)

    # Expressions

    def _parts(self, node: ast.AST, place: _Place) -> None:
        for _, part in ast.iter_fields(node):
            if part and isinstance(part, list) and isinstance(part[0], ast.stmt):
                self._block(part, place._replace(is_sure=False))
            elif isinstance(part, list | ast.expr):
                for each in part if isinstance(part, list) else [part]:
                    self._expression(each, place)

    def _expression(self, node: object, place: _Place) -> None:
        match node:
            case ast.Name() | ast.Attribute():
                self._name(node, place)
            case ast.Constant(value):
                self._text(value, place)
            case ast.Call():
                self._call(node, place)
            case ast.IfExp(test, body, orelse):
                holds, fails = outcomes_of(test, place.scope)
                for part, minors in (test, ALL), (body, holds), (orelse, fails):
                    self._expression(part, place.on(minors))
            case ast.BoolOp(operator, values):
                for part in values:
                    self._expression(part, place)
                    holds, fails = outcomes_of(part, place.scope)
                    place = place.on(holds if isinstance(operator, ast.And) else fails)
            case ast.Subscript() | ast.BinOp():
                self._operation(node, place)
            case ast.AST():
                self._parts(node, place)

    def _standard(self, node: ast.expr, suffix: str, error: str, place: _Place) -> None:
        for minors, value, _ in place.scope.meanings(node):
            if isinstance(value, str) and first_lacking(value + suffix)[1]:
                # What an import lacks has been told there.
                known = value if suffix else _imported_part(node, value)
                having = place.on(minors - first_lacking(known)[1])
                self._require(value + suffix, error, node.lineno, having)

    def _name(self, node: ast.Name | ast.Attribute, place: _Place) -> None:
        name = last_name(node)
        if not isinstance(node.ctx, ast.Load):
            (self._bound if isinstance(node, ast.Name) else self._excused).add(name)
            if isinstance(node, ast.Name):
                place.scope.bind(name, place.minors, None)
        else:
            self.mentions[name].add(place.use()._replace(function=""))
            error = "NameError" if isinstance(node, ast.Name) else "AttributeError"
            self._standard(node, "", error, place)
        if isinstance(node, ast.Attribute):
            self._expression(node.value, place)

    def _text(self, value: object, place: _Place) -> None:
        """One that names a module of the package's is there to import it, sooner or later."""
        if isinstance(value, str) and value.startswith((".", "_", self._package or "_")):
            relative = ModuleName(value.lstrip("."), 1).absolute(self._package)
            for module in {value, relative} - {self._package}:
                if module in self._modules:
                    self.imports.append((module, place.use()._replace(function="<later>")))

    def _call(self, node: ast.Call, place: _Place) -> None:
        match node:
            case ast.Call(
                ast.Name("hasattr" | "getattr" | "setattr"), [_, ast.Constant(str(name)), *_]
            ):
                self._excused.add(name)
            case ast.Call(ast.Attribute(ast.Call(cls), name)) if name not in METHODS:
                if last_name(cls)[:1].isupper():
                    self._standard(cls, f".{name}", "AttributeError", place)
            case ast.Call(ast.Attribute(holder, name)) if name in METHODS:
                if not any(isinstance(each.value, str) for each in place.scope.meanings(holder)):
                    self._require(f"{METHODS[name]}.{name}", "AttributeError", node.lineno, place)
        for keyword in node.keywords:
            self._standard(node.func, f"({keyword.arg}=)", "TypeError", place)
        self._parts(node, place._replace(is_type=False) if place.is_type else place)

    def _operation(self, node: ast.Subscript | ast.BinOp, place: _Place) -> None:
        match node:
            case ast.Subscript(holder):
                self._standard(holder, "[]", "TypeError", place)
                if last_name(holder) in ("Literal", "Annotated"):
                    place = place._replace(is_type=False)
            case ast.BinOp(left, ast.BitOr(), right):
                if place.is_type or _is_a_type(left, place.scope) or _is_a_type(right, place.scope):
                    self._note("`|` between types", _BEFORE_3_10, "TypeError", node.lineno, place)
        self._parts(node, place)


def _imported_part(node: ast.expr, dotted: str) -> str:
    """Of a name's full form: that for which something else answers."""
    if isinstance(node, ast.Attribute):
        return dotted.rpartition(".")[0]
    return "" if dotted.startswith("builtins.") else dotted


def _is_a_type(node: ast.expr, scope: Scope) -> bool:
    if isinstance(node, ast.Constant):
        return node.value is None
    meanings = scope.meanings(node.value if isinstance(node, ast.Subscript) else node)
    names = [each.value for each in meanings if isinstance(each.value, str)]
    return any(name in _TYPES or name.startswith("typing.") for name in names)


def _assigned(
    target: ast.expr, value: ast.expr | None, scope: Scope
) -> Iterator[tuple[str, str | ast.expr | None]]:
    """What most calls return says nothing of the Python, whatever they are given."""
    match target, value:
        case ast.Tuple(targets), ast.Tuple() | ast.Subscript() | ast.Attribute() as whole:
            for index, each in enumerate(targets):
                yield from _assigned(each, ast.Subscript(whole, ast.Constant(index)), scope)
        case ast.Name(), ast.Call(function, [_, *_]) if not _is_telling(last_name(function)):
            pass
        case ast.Name(name), ast.expr() as value:
            match scope.meanings(value):
                case [(_, str(dotted), _)]:
                    yield name, dotted
                case _:
                    yield name, value


def _is_telling(function: str) -> bool:
    is_plain = function in ("bool", "find_spec", "getattr", "hasattr", "int", "parse", "tuple")
    return is_plain or "version" in function.lower() or function.lstrip("_").startswith("is_")


def _is_a_test(node: ast.stmt) -> bool:
    """Whether it may be a function that answers a question."""
    last = node.body[-1] if isinstance(node, ast.FunctionDef) else None
    return isinstance(last, ast.Return) and not isinstance(last.value, ast.Call | ast.JoinedStr)


def _is_main(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _may_return(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.Return | ast.Continue) for each in statements_in([node]))
