"""What each function, statement and expression does in a dry run."""

from __future__ import annotations

import ast
import builtins
import copy
import functools
import types
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from typing import Any

from ...source.syntax import last_name, parameters_in
from ..loading.loader import Loader
from ..objects import MISSING, instance_dict, is_class, module_name
from .runtime import DEEPEST, Arguments, Frame, Function, Jump, Runtime
from .values import CONTAINERS, UNKNOWN, Doubt, is_data, is_vague, tried

_MOST_STEPS = 100_000
_JUMPS = ("continue", "break", "return", "raise", "exit")  # the nearest first


class TooLongError(BaseException):
    """The run was given up."""


class DryRun(Runtime):
    """A subclass says what the calls of one library do."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        self.branches = 0  # how many unknown tests are around the statement
        self._steps = 0
        self._stack: list[tuple[ast.AST, int]] = []  # each function, with `branches` at its start

    def are_alike(self, one: object, other: object) -> bool:
        """Whether it makes no difference which of the two a test has picked."""
        return type(one) is type(other) is str and one == other

    # Functions

    def _enter(self, function: Function, arguments: Arguments) -> Any:
        node = function.node
        is_endless = any(
            each is node and branches < self.branches for each, branches in self._stack
        )
        if is_endless or len(self._stack) > DEEPEST:
            return self.call_outside(UNKNOWN, arguments, "")
        names = function.frame.names.new_child(self._bound(function, arguments))
        frame = Frame(function.frame.module, names, *arguments.positional[:1])
        outer = self.doubts
        self.note_birth(frame.yielded)
        self._stack.append((node, self.branches))
        try:
            is_lambda = isinstance(node, ast.Lambda)
            self._run([ast.Return(node.body)] if is_lambda else [*node.body, ast.Return()], frame)
        except Jump as jump:
            if jump.kind != "return":
                raise
        finally:
            self._stack.pop()
            self.doubts = outer
        return frame.yielded if _is_generator(node) else self._one_of(frame.results)

    def _bound(self, function: Function, arguments: Arguments) -> dict[str, Any]:
        positional, keywords = [*arguments.positional], {**arguments.keywords}
        names: dict[str, Any] = {}
        spec = function.node.args
        for parameter, _, default in parameters_in(spec):
            name = parameter.arg
            if parameter is spec.vararg:
                names[name] = (*positional, *[UNKNOWN] * (UNKNOWN in keywords))
            elif parameter is spec.kwarg:
                names[name] = self.note_birth(keywords)
            elif positional and parameter not in spec.kwonlyargs:
                names[name] = positional.pop(0)
            elif name in keywords or UNKNOWN in keywords or default is None:
                names[name] = keywords.pop(name, UNKNOWN)
            else:
                names[name] = self._value(default, function.frame)
        return names

    def _one_of(self, values: Sequence[Any]) -> Any:
        first = values[0] if values else UNKNOWN
        if all(each is first or self.are_alike(each, first) for each in values[1:]):
            return first
        if any(type(each) is functools.partial for each in values) and all(map(callable, values)):
            partials = [functools.partial(each) for each in values]
            keywords = {
                key: self._one_of([each.keywords.get(key, UNKNOWN) for each in partials])
                for key in {key for each in partials for key in each.keywords}
            }
            if all(each.func is partials[0].func and not each.args for each in partials):
                return functools.partial(partials[0].func, **keywords)
        for lost in filter(self.is_followed, values):
            self.call_outside(UNKNOWN, Arguments([lost], {}), "")
        return UNKNOWN

    # Statements

    def _run(self, block: Sequence[ast.stmt], frame: Frame) -> None:
        for node in block:
            match node:
                case (
                    ast.Expr(value)
                    | ast.Assign(_, value)
                    | ast.AnnAssign(_, _, ast.expr() as value)
                ):
                    result = self._value(value, frame)
                    for target in getattr(node, "targets", [getattr(node, "target", None)]):
                        self._assign(target, result, frame)
                case ast.Return(returned):
                    frame.results.append(returned and self._value(returned, frame))
                    raise Jump("return")
                case ast.Raise() | ast.Break() | ast.Continue():
                    raise Jump(type(node).__name__.lower())
                case ast.If(test, body, orelse):
                    self._if(self._truth(self._value(test, frame)), body, orelse, frame)
                case ast.Match(_, cases):
                    self._either([*(each.body for each in cases), []], frame)
                case _:
                    kind = type(node).__name__.removeprefix("Async").removesuffix("Star").lower()
                    getattr(self, f"_run_{kind}", lambda *_: None)(node, frame)

    def _if(self, truth: bool | None, body: list[Any], orelse: list[Any], frame: Frame) -> None:
        if truth is None:
            self._either([body, orelse], frame)
        else:
            self._run(body if truth else orelse, frame)

    def _either(self, blocks: list[list[ast.stmt]], frame: Frame) -> None:
        """Any one of them may run."""
        names, outer = frame.names.maps[0], self.doubts
        before = dict(names)
        outcomes, jumps, ways_on = [], [], []
        for block in blocks:
            names.clear()
            names.update(before)
            self.doubts = (*outer, Doubt())
            self.branches += 1
            try:
                self._run(block, frame)
                ways_on.append(self.doubts[len(outer) :])
                outcomes.append(dict(names))
            except Jump as jump:
                jumps.append(jump.kind)
                outcomes += [dict(names)] * (jump.kind in _JUMPS[:2])
            self.branches -= 1
        for name in {name for each in outcomes for name in each}:
            names[name] = self._one_of([each[name] for each in outcomes if name in each])
        self.doubts = (*outer, *(doubt for way in ways_on for doubt in way[1:]))
        if not ways_on:
            raise Jump(min(jumps, key=_JUMPS.index))
        passed_by = [Doubt(kind) for kind in jumps if kind in _JUMPS[:3]]
        ways_on[0][0].is_settled = len(ways_on) == 1 and not passed_by
        self.doubts += tuple(passed_by)

    def _run_for(self, node: ast.For | ast.While, frame: Frame) -> None:
        items = self._items(self._value(node.iter, frame)) if hasattr(node, "iter") else [UNKNOWN]
        count = len(self.doubts)
        for item in items:
            self._assign(getattr(node, "target", None), item, frame)
            try:
                self._if(None if item is UNKNOWN else True, node.body, [], frame)
            except Jump as jump:
                if jump.kind == "break":
                    break
                if jump.kind != "continue":
                    raise
            self._end_doubts(count, ["continue"])
        else:
            self._run(node.orelse, frame)
        self._end_doubts(count, ["continue", "break"])

    _run_while = _run_for

    def _end_doubts(self, start: int, jumps: list[str]) -> None:
        lasting = [each for each in self.doubts[start:] if each.until not in jumps]
        self.doubts = (*self.doubts[:start], *lasting)

    def _run_try(self, node: ast.Try, frame: Frame) -> None:
        handlers = [each.body for each in node.handlers]
        tries_an_import = any(isinstance(each, (ast.Import, ast.ImportFrom)) for each in node.body)
        fallbacks = [each.body for each in node.handlers if _may_catch_import_error(each)]
        try:
            if tries_an_import and fallbacks:
                self._either([node.body + node.orelse, *fallbacks], frame)
            else:
                self._run(node.body, frame)
        except Jump as jump:
            if jump.kind != "raise" or not handlers:
                raise
            self._either(handlers, frame)
        else:
            if node.orelse and not (tries_an_import and fallbacks):
                self._either([node.orelse, *handlers], frame)
        self._run(node.finalbody, frame)

    def _run_with(self, node: ast.With, frame: Frame) -> None:
        for item in node.items:
            manager = self._value(item.context_expr, frame)
            is_generator = type(manager) is list and len(manager) == 1
            entered = (
                manager[0] if is_generator else self.call(self.attribute(manager, "__enter__"))
            )
            self._assign(item.optional_vars, entered, frame)
        self._run(node.body, frame)

    def _run_augassign(self, node: ast.AugAssign, frame: Frame) -> None:
        old = self._value(node.target, frame)
        if type(old) in CONTAINERS and isinstance(node.op, (ast.Add, ast.BitOr)):
            method = old.extend if type(old) is list else old.update
            self.call(method, self._value(node.value, frame))
        else:
            new = self._value(ast.BinOp(node.target, node.op, node.value), frame)
            self._assign(node.target, new, frame)

    def _run_functiondef(self, node: ast.FunctionDef, frame: Frame) -> None:
        function = Function(node, frame, self)
        for decorator in reversed(node.decorator_list):
            if last_name(getattr(decorator, "func", decorator)) not in ("wraps", "contextmanager"):
                function = self.call(self._value(decorator, frame), function)
        frame.names[node.name] = function

    def _run_classdef(self, node: ast.ClassDef, frame: Frame) -> None:
        """Only with the library's classes as bases, since others may act on being subclassed."""
        bases = tuple(self._spread(node.bases, frame))
        frame.names[node.name] = UNKNOWN
        if node.decorator_list or any(self._is_own(each) or not is_class(each) for each in bases):
            return
        inner = Frame(frame.module, frame.names.new_child())
        self._run(node.body, inner)
        names = {**inner.names.maps[0], "__module__": module_name(frame.module)}
        frame.names[node.name] = inner.names["__class__"] = tried(
            lambda: type(node.name, bases, names)
        )

    def _run_import(self, node: ast.Import, frame: Frame) -> None:
        for alias in node.names:
            module, top = self._import(alias.name), alias.name.partition(".")[0]
            frame.names[alias.asname or top] = module if alias.asname else self._import(top)

    def _run_importfrom(self, node: ast.ImportFrom, frame: Frame) -> None:
        package = instance_dict(frame.module).get("__package__")
        module = tried(lambda: self._import("." * node.level + (node.module or ""), package))
        for alias in node.names:
            path = f"{module_name(module)}.{alias.name}"
            is_below = self._is_own(module) and alias.name not in instance_dict(module)
            if is_below and self.loader.files.has_source(path):
                self._import(path)
            frame.names[alias.asname or alias.name] = self.attribute(module, alias.name)

    def _run_global(self, node: ast.Global, frame: Frame) -> None:
        names = self._globals.setdefault(module_name(frame.module), {})
        frame.outer.update(dict.fromkeys(node.names, names))

    def _run_nonlocal(self, node: ast.Nonlocal, frame: Frame) -> None:
        for names in reversed(frame.names.maps):
            frame.outer.update({name: names for name in node.names if name in names})

    def _run_delete(self, node: ast.Delete, frame: Frame) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                method = self.attribute(self._value(target.value, frame), "pop")
                self.call(method, self._value(target.slice, frame))

    def _assign(self, target: ast.expr | None, value: Any, frame: Frame) -> None:
        match target:
            case ast.Name(name):
                frame.outer.get(name, frame.names)[name] = value
            case ast.Attribute(holder, name):
                self._set_attribute(self._value(holder, frame), name, value)
            case ast.Subscript(holder, index):
                container, key = self._value(holder, frame), self._value(index, frame)
                self.will_change(container)
                value = UNKNOWN if self._may_not_happen_to(container) else value
                if type(container) in CONTAINERS:
                    if tried(lambda: container.__setitem__(key, value)) is UNKNOWN:
                        self._spoil(container)
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, self._items(value), frame)

    def _unpack(self, targets: list[ast.expr], items: list[Any], frame: Frame) -> None:
        for index, each in enumerate(targets):
            if isinstance(each, ast.Starred):
                end = len(items) - len(targets) + index + 1
                items[index:end] = [UNKNOWN if is_vague(items) else items[index:end]]
        if len(items) != len(targets):
            items = [UNKNOWN] * len(targets)
        for each, item in zip(targets, items, strict=True):
            self._assign(each.value if isinstance(each, ast.Starred) else each, item, frame)

    # Expressions

    def _value(self, node: ast.expr, frame: Frame) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooLongError
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in frame.names:
                return frame.names[name]
            case ast.Name(name):
                return self._global(frame.module, name, self._global(builtins, name))
            case ast.Attribute(holder, name):
                return self.attribute(self._value(holder, frame), name)
            case ast.Lambda():
                return Function(node, frame, self)
            case ast.Await(value):
                return self._value(value, frame)
        kind = type(node).__name__.lower()
        return getattr(self, f"_value_of_{kind}", self._operation)(node, frame)

    def _operation(self, node: ast.expr, frame: Frame) -> Any:
        """An operator, a subscript or an f-string: Python itself applies it, to data alone."""
        code, operands = _compiled(node)
        values = [self._value(each, frame) for each in operands]
        if isinstance(getattr(node, "op", None), ast.Add) and list in map(type, values):
            values = [[each] if each is UNKNOWN else each for each in values]
        operators = getattr(node, "ops", [None])
        if isinstance(operators[0], (ast.Is, ast.IsNot)):
            is_known = all(is_data(each) or self._truth(each) for each in values)
        else:
            is_known = all(map(is_data, values))
        # An unknown item may stand for several, so no test or slice of its list can be trusted.
        is_test = isinstance(node, ast.Compare) or isinstance(
            getattr(node, "slice", None), ast.Slice
        )
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            truth = self._truth(values[0])
            return UNKNOWN if truth is None else not truth
        if not is_known or (is_test and any(map(is_vague, values))):
            return UNKNOWN
        names = {f"_{index}": each for index, each in enumerate(values)}
        result = tried(lambda: eval(code, names))
        return result if isinstance(node, ast.Subscript) else self.note_birth(result)

    def _spread(self, nodes: Sequence[ast.expr], frame: Frame) -> list[Any]:
        items = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self._items(self._value(node.value, frame))
            else:
                items.append(self._value(node, frame))
        return items

    def _mapping(self, pairs: Iterator[tuple[Any, ast.expr]], frame: Frame) -> dict[Any, Any]:
        """`MISSING` is the key of a `**`."""
        mapping: dict[Any, Any] = {}
        for key, node in pairs:
            value = self._value(node, frame)
            if key is not MISSING:
                mapping[key if tried(key.__hash__) is not UNKNOWN else UNKNOWN] = value
            else:
                mapping.update(value if type(value) in (dict, OrderedDict) else {UNKNOWN: UNKNOWN})
        return mapping

    def _value_of_list(self, node: ast.List, frame: Frame) -> Any:
        kind = getattr(builtins, type(node).__name__.lower())
        items = self._spread(node.elts, frame)
        return self.note_birth(tried(lambda: kind(items)))

    _value_of_tuple = _value_of_set = _value_of_list

    def _value_of_dict(self, node: ast.Dict, frame: Frame) -> Any:
        keys = (self._value(key, frame) if key else MISSING for key in node.keys)
        return self.note_birth(self._mapping(zip(keys, node.values, strict=True), frame))

    def _value_of_call(self, node: ast.Call, frame: Frame) -> Any:
        if last_name(node.func) == "super":
            return tried(lambda: super(frame.names["__class__"], frame.first))
        callee = self._value(node.func, frame)
        positional = self._spread(node.args, frame)
        keywords = self._mapping(
            ((each.arg or MISSING, each.value) for each in node.keywords), frame
        )
        if node.args and isinstance(node.args[-1], ast.Starred) and is_vague(positional[-1:]):
            keywords[positional.pop()] = UNKNOWN
        result = self._call(callee, Arguments(positional, keywords), last_name(node.func))
        return self.note_birth(result) if is_class(callee) else result

    def _value_of_boolop(self, node: ast.BoolOp, frame: Frame) -> Any:
        values: list[Any] = []
        for operand in node.values:
            value = self._value(operand, frame)
            truth = self._truth(value)
            if truth is isinstance(node.op, ast.Or) or operand is node.values[-1]:
                is_false = truth is False and isinstance(node.op, ast.And)
                return value if is_false else self._one_of([*values, value])
            values += [UNKNOWN] * (truth is None)

    def _value_of_ifexp(self, node: ast.IfExp, frame: Frame) -> Any:
        body, orelse = ([ast.Assign([ast.Name("")], each)] for each in (node.body, node.orelse))
        self._if(self._truth(self._value(node.test, frame)), body, orelse, frame)
        return frame.names.pop("")

    def _value_of_namedexpr(self, node: ast.NamedExpr, frame: Frame) -> Any:
        frame.names[node.target.id] = value = self._value(node.value, frame)
        return value

    def _value_of_yield(self, node: ast.Yield, frame: Frame) -> Any:
        self.call(frame.yielded.append, node.value and self._value(node.value, frame))
        return UNKNOWN

    def _value_of_yieldfrom(self, node: ast.YieldFrom, frame: Frame) -> Any:
        self.call(frame.yielded.extend, self._items(self._value(node.value, frame)))
        return UNKNOWN

    def _value_of_listcomp(self, node: Any, frame: Frame) -> Any:
        """As the loops of a generator."""
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value]) if is_dict else node.elt
        body: list[ast.stmt] = [ast.Expr(ast.Yield(item))]
        for loop in reversed(node.generators):
            for test in loop.ifs:
                body = [ast.If(test, body, [])]
            body = [ast.For(loop.target, loop.iter, body, [])]
        inner = Frame(frame.module, frame.names.new_child(), frame.first)
        items = self.note_birth(inner.yielded)
        self._run(body, inner)
        if is_dict:
            pairs = [(each, each) if each is UNKNOWN else each for each in items]
            return self.note_birth(tried(lambda: dict(pairs)))
        return items

    _value_of_setcomp = _value_of_dictcomp = _value_of_generatorexp = _value_of_listcomp


def _may_catch_import_error(handler: ast.ExceptHandler) -> bool:
    names = set(map(last_name, ast.walk(handler.type))) if handler.type else {"Exception"}
    return not names.isdisjoint(["ImportError", "ModuleNotFoundError", "Exception"])


@functools.cache
def _is_generator(function: ast.AST) -> bool:
    for node in ast.iter_child_nodes(function):
        is_nested = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        if isinstance(node, (ast.Yield, ast.YieldFrom)) or (not is_nested and _is_generator(node)):
            return True
    return False


@functools.cache
def _compiled(node: ast.expr) -> tuple[types.CodeType, list[ast.expr]]:
    """The operation alone, with `_0`, `_1` and so on in place of the operands."""
    operands: list[ast.expr] = []

    class Hollower(ast.NodeTransformer):
        def visit(self, inner: ast.AST) -> ast.AST:
            is_a_part = isinstance(inner, (ast.FormattedValue, ast.JoinedStr, ast.Slice))
            if is_a_part or not isinstance(inner, ast.expr):
                return self.generic_visit(inner)
            operands.append(inner)
            return ast.Name(f"_{len(operands) - 1}", ast.Load())

    hollow: Any = Hollower().generic_visit(copy.deepcopy(node))
    hollow.ctx = ast.Load()
    return compile(ast.fix_missing_locations(ast.Expression(hollow)), "", "eval"), operands
