"""Following the package's functions through their source, with none of their effects.

Nothing is called but a few pure functions, such as `sorted` and the methods of `str`. Any other
call gives `UNKNOWN`, as does all that comes from outside the package, so that every host gets the
same answer. Both sides of an unknown test are followed, each under a `Doubt`.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import copy
import dataclasses
import enum
import functools
import importlib
import importlib.util
import inspect
import os
import pkgutil
import sys
import types
import typing
from collections import ChainMap, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from ..source.facts import bindings_run, expression_of, is_def_or_class
from ..source.scopes import SourceFile
from ..source.syntax import first_line, last_name, mutated_names, parameters_in, statements_in
from .inputs.files import top_statements_of
from .inputs.watching import depend_on_lines
from .loading.failures import ScriptError
from .loading.loader import Loader
from .objects import (
    MISSING,
    attempt,
    class_attribute,
    class_dict,
    home_of,
    instance_dict,
    is_a,
    is_class,
    is_module,
    module_name,
    module_of,
    mro,
    top_level,
)

_MOST_STEPS = 100_000
_LONGEST = 2000  # of a sequence that is worked out
_DEEPEST = 30  # of calls
_CONTAINERS = (list, dict, set, OrderedDict)
_VIEWS: tuple[type, ...] = (
    type({}.keys()),
    type({}.values()),
    type({}.items()),
    types.MappingProxyType,
)
_COLLECTIONS = (*_CONTAINERS, *_VIEWS, tuple, frozenset, range)
_DATA = (*_COLLECTIONS, str, int, float, bool, slice, type(None))
# Their arguments must be data, since they would run the methods of anything else.
_OF_DATA = (*_DATA, all, any, enumerate, len, max, min, reversed, sorted, zip)
_OF_ANYTHING = (callable, dir, isinstance, issubclass, vars, inspect.isclass, inspect.isfunction)
_EXITS = (sys.exit, os._exit, os.abort)
_CHANGING = "add append clear discard extend insert pop remove setdefault sort update".split()
_STORING = "add append get insert pop setdefault".split()  # they only hold what they are given
_JUMPS = ("continue", "break", "return", "raise", "exit")  # the nearest first


class _Unknown:
    """It fails whatever is done with it, which makes the result unknown too."""

    def _fail(self, *others: object) -> NoReturn:
        raise TypeError

    __bool__ = __eq__ = __repr__ = _fail
    __hash__ = object.__hash__


UNKNOWN: Any = _Unknown()


class Jump(BaseException):
    def __init__(self, kind: str) -> None:
        self.kind = kind


class TooLongError(BaseException):
    """The run was given up."""


@dataclasses.dataclass(eq=False)
class Doubt:
    """What follows may not happen."""

    until: str = "return"  # the jump that may have passed it by
    is_settled: bool = False  # every other way ended the program


@dataclasses.dataclass
class _Frame:
    module: Any
    names: ChainMap[str, Any]
    first: Any = None  # its first argument, for `super()`
    results: list[Any] = dataclasses.field(default_factory=list)
    yielded: list[Any] = dataclasses.field(default_factory=list)
    outer: dict[str, Any] = dataclasses.field(default_factory=dict)  # where each such name is kept


@dataclasses.dataclass(eq=False)
class _Function:
    node: Any
    frame: _Frame  # in which it was defined
    run: DryRun

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        return self.run.call(self, *positional, **keywords)

    def __get__(self, instance: object, cls: type) -> Any:
        return self if instance is None else types.MethodType(self, instance)


class Arguments(NamedTuple):
    positional: list[Any]
    keywords: dict[Any, Any]  # `UNKNOWN` is a key if there may be more of either


class DryRun:
    """A subclass says what the calls of one library do."""

    def __init__(self, loader: Loader) -> None:
        _KEPT.append(self)
        self.loader = loader
        self.doubts: tuple[Doubt, ...] = ()
        self.branches = 0  # how many unknown tests are around the statement
        self.failure: BaseException | None = None  # of an import
        self._source = loader.read_source()
        self._steps = 0
        self._stack: list[tuple[ast.AST, int]] = []  # each function, with `branches` at its start
        self._births: dict[int, tuple[object, tuple[Doubt, ...]]] = {}  # so no `__del__` runs
        self._originals: dict[int, tuple[Any, Any]] = {}
        self._globals: dict[str, dict[str, Any]] = {}
        self._special: dict[Any, Callable[..., Any]] = {
            getattr: self.attribute,
            hasattr: self._has,
            setattr: self._set_attribute,
            type: lambda value: self.admitted(type(value)) if value is not UNKNOWN else value,
            functools.partial: functools.partial,
            next: self._next,
            typing.cast: lambda kind, value: value,
            importlib.import_module: self._import,
            inspect.getmembers: self._members,
            pkgutil.iter_modules: _modules_in,
        }
        self._known = {id(each) for each in (*self._special, *_OF_DATA, *_OF_ANYTHING, *_EXITS)}

    def is_followed(self, value: object) -> bool:
        """Whether it is a part of the library."""
        raise NotImplementedError

    def call_outside(self, callee: Any, arguments: Arguments, name: str) -> Any:
        """For a call that is not followed. `name` is the last word of its spelling."""
        raise NotImplementedError

    def are_alike(self, one: object, other: object) -> bool:
        """Whether it makes no difference which of the two a test has picked."""
        return type(one) is type(other) is str and one == other

    # Values

    def admitted(self, value: Any) -> Any:
        """`UNKNOWN` in place of whatever belongs to another package."""
        if type(value) is types.MethodType:
            return value if self.admitted(value.__self__) is not UNKNOWN else UNKNOWN
        if _is_data(value) or id(value) in self._known or self.is_followed(value):
            return value
        if is_module(value) or type(value) in (_Function, functools.partial, types.SimpleNamespace):
            return value
        if type(value) is types.BuiltinMethodType:
            return value if _is_data(value.__self__) or is_class(value.__self__) else UNKNOWN
        if type(value) is not types.FunctionType and self._is_own(value):
            return value
        return value if self._own_function(value) else UNKNOWN

    def _is_own(self, value: Any) -> bool:
        if is_module(value):
            return self.loader.files.owns(module_name(value))
        return self.loader.files.owns(module_of(value if is_class(value) else type(value)))

    def _own_function(self, value: Any) -> _Function | None:
        """Under any wrappers of other packages, such as `functools.cache`."""
        for _ in range(_DEEPEST):
            if type(value) is types.FunctionType and self.loader.files.owns(home_of(value)):
                code = value.__code__
                node = _functions_in(code.co_filename).get((code.co_firstlineno, code.co_name))
                if node is None:
                    return None
                depend_on_lines(code.co_filename, range(node.lineno, node.lineno + 1))
                cells = [
                    attempt(each, "cell_contents", UNKNOWN) for each in value.__closure__ or ()
                ]
                names = ChainMap(dict(zip(code.co_freevars, cells, strict=True)))
                return _Function(node, _Frame(sys.modules.get(home_of(value)), names), self)
            if (value := instance_dict(value).get("__wrapped__")) is None:
                break
        return None

    def note_birth(self, value: Any) -> Any:
        self._births.setdefault(id(value), (value, self.doubts))
        return value

    def has_made(self, value: object) -> bool:
        return id(value) in self._births

    def doubts_at_birth(self, value: object) -> tuple[Doubt, ...]:
        return self._births.get(id(value), (value, ()))[1]

    def _may_not_happen_to(self, value: object) -> bool:
        return any(not each.is_settled for each in {*self.doubts} - {*self.doubts_at_birth(value)})

    def will_change(self, container: Any) -> None:
        if type(container) in _CONTAINERS and id(container) not in self._originals:
            self._originals[id(container)] = container, container.copy()

    def undo(self) -> list[tuple[Any, Any, Any]]:
        """Leave the package's objects as they were. Gives each, with its contents then and now."""
        changes = [
            (each, old, self.note_birth(each.copy())) for each, old in self._originals.values()
        ]
        for container, original, _ in changes:
            _fill(container, original)
        self._originals.clear()
        return changes

    @contextlib.contextmanager
    def _set_aside(self) -> Iterator[None]:
        """An import really runs, so it must not see what the run has done. It may add to that."""
        changes = self.undo()
        try:
            yield
        finally:
            for container, original, changed in changes:
                self.will_change(container)
                if type(container) is list:
                    _fill(container, changed + container[len(original) :])
                elif type(container) is set:
                    _fill(container, changed | (container - original))
                else:
                    news = {
                        key: each
                        for key, each in container.items()
                        if original.get(key, MISSING) is not each
                    }
                    _fill(container, changed | news)

    def _spoil(self, container: Any) -> None:
        """It may now hold more."""
        self.will_change(container)
        if type(container) is list:
            container.append(UNKNOWN)
        elif type(container) in _CONTAINERS:
            container.update({UNKNOWN: UNKNOWN})

    def _items(self, value: Any) -> list[Any]:
        """With `UNKNOWN` for any number of unknown ones."""
        if not _is_data(value) and not is_class(value):
            value = self.call(self.attribute(value, "__iter__"))
        items = _tried(
            lambda: list(value) if _is_data(value) and len(value) < _LONGEST else UNKNOWN
        )
        return [UNKNOWN] if items is UNKNOWN else items

    def _next(self, items: Any, default: Any = UNKNOWN) -> Any:
        """A generator has been made a list."""
        if type(items) is not list:
            return UNKNOWN
        return self.call(items.pop, 0) if items else default

    def _truth(self, value: Any) -> bool | None:
        if _is_data(value):
            return None if is_vague(value) else bool(value)
        has_a_say = any(class_attribute(type(value), each) for each in ("__bool__", "__len__"))
        return None if has_a_say or (is_module(value) and not self._is_own(value)) else True

    # Names and attributes

    def attribute(self, holder: Any, name: str, default: Any = UNKNOWN) -> Any:
        if holder is UNKNOWN or type(name) is not str:
            return UNKNOWN
        if is_module(holder):
            return self._global(holder, name, default)
        name = _mangled(holder, name)
        found = inspect.getattr_static(holder, name, MISSING)
        owner = holder
        if type(holder) is super:
            owner, bases = attempt(holder, "__self__"), mro(attempt(holder, "__self_class__"))
            later = map(class_dict, bases[bases.index(attempt(holder, "__thisclass__")) + 1 :])
            found = next((each[name] for each in later if name in each), MISSING)
        if found is MISSING and not is_a(holder, enum.EnumMeta):
            return UNKNOWN if class_attribute(type(owner), "__getattr__") else default
        if type(found) is functools.cached_property:
            return self._set_attribute(owner, name, self.call(found.func, owner))
        if type(found) is property and home_of(found.fget) != "enum":
            return self.call(found.fget, owner)
        is_plain = module_of(type(found)) in ("builtins", "collections", "enum", "types", __name__)
        if class_attribute(type(found), "__get__") and not is_plain:
            return types.MethodType(found, owner) if self._own_function(found) else UNKNOWN
        return self.admitted(attempt(holder, name, UNKNOWN))

    def _has(self, holder: Any, name: str) -> Any:
        value = self.attribute(holder, name, MISSING)
        return UNKNOWN if value is UNKNOWN else value is not MISSING

    def _members(self, holder: Any, test: Any = None) -> list[Any]:
        members = [(name, self.attribute(holder, name)) for name in dir(holder)]
        return [each for each in members if test is None or self._truth(self.call(test, each[1]))]

    def _set_attribute(self, holder: Any, name: str, value: Any) -> Any:
        names: Any = instance_dict(holder)
        if is_module(holder):
            names = self._globals.setdefault(module_name(holder), {})
        if holder is not UNKNOWN and type(names) is dict:
            is_doubtful = self._may_not_happen_to(holder) and not self.is_followed(value)
            self.will_change(names)
            names[name] = UNKNOWN if is_doubtful else value
        return value

    def _global(self, module: Any, name: str, default: Any = UNKNOWN) -> Any:
        live = instance_dict(module).get(name, MISSING)
        if module is sys and name == "argv":  # which a script may have set
            return self._globals.get("sys", {}).get(name, UNKNOWN)
        if not self._is_own(module):
            is_known = id(live) in self._known or is_module(live) or self.is_followed(live)
            is_constant = self.is_followed(module) and type(live) is str
            return live if is_known or is_constant else UNKNOWN
        names = self._globals.setdefault(module_name(module), {})
        if name not in names and live is not MISSING:
            names[name] = UNKNOWN  # ends a cycle
            names[name] = self._as_on_any_host(module_name(module), name, self.admitted(live))
        return names.get(name, UNKNOWN if "__getattr__" in instance_dict(module) else default)

    def _as_on_any_host(self, module: str, name: str, live: Any) -> Any:
        """The live value, less what its statement shows to depend on the host."""
        origin = self._source.lookup(self.loader.files.file(module), name)
        is_own_module = is_module(live) and self._is_own(live)
        if origin is None or live is UNKNOWN or is_own_module or name.startswith("__"):
            return live
        definition = origin.definition
        if callable(live) and (definition is None or is_def_or_class(definition.binding)):
            return live
        if definition is None:
            home = sys.modules.get(top_level(origin.dotted))
            is_of_library = self.is_followed(live) or self.is_followed(home)
            return live if is_of_library or is_module(live) else UNKNOWN
        home = sys.modules.get(definition.file.module)
        node = None if origin.attributes else expression_of(definition.binding)

        def evaluate() -> Any:
            outer, self.doubts = self.doubts, ()
            try:
                return self._value(node, _Frame(home, ChainMap())) if node else live
            finally:
                self.doubts = outer

        if self.is_followed(live):
            return self.global_of_library(live, definition.file.path, origin.name, evaluate)
        is_registry = type(live) in _CONTAINERS and _is_filled_alike(definition.file, origin.name)
        if not origin.is_certain and not is_registry and not is_module(live):
            return UNKNOWN
        fresh = live if callable(live) or is_module(live) else evaluate()
        if fresh is UNKNOWN or is_vague(fresh):
            return fresh
        names, fresh_names = (
            each if type(each) is dict else instance_dict(each) for each in (live, fresh)
        )
        if type(names) is dict and fresh is not live:
            self.will_change(names)
            names.update({key: UNKNOWN for key in fresh_names if fresh_names[key] is UNKNOWN})
        return live

    def global_of_library(
        self, live: Any, file: str, name: str, evaluate: Callable[[], Any]
    ) -> Any:
        """For one of its objects that an import has made. `evaluate` makes it anew."""
        raise NotImplementedError

    def _import(self, name: str, package: str | None = None) -> Any:
        name = importlib.util.resolve_name(name, package)
        if not self.loader.files.owns(name):
            # Others are known only if the probe itself has imported them, as on every host.
            return _MODULES.get(name, UNKNOWN)
        if name in sys.modules:
            return sys.modules[name]
        try:
            with self._set_aside():
                return self.loader.import_module(name)
        except BaseException as error:
            if not isinstance(error, ScriptError):
                self.failure = self.failure or error
            return UNKNOWN

    # Calls

    def call(self, callee: Any, /, *positional: Any, **keywords: Any) -> Any:
        return self._call(callee, Arguments([*positional], keywords))

    def _call(self, callee: Any, arguments: Arguments, name: str = "") -> Any:
        positional, keywords = arguments
        if type(callee) is functools.partial:
            merged = Arguments([*callee.args, *positional], callee.keywords | keywords)
            return self._call(callee.func, merged, name)
        if type(callee) is types.MethodType:
            bound = Arguments([callee.__self__, *positional], keywords)
            return self._call(callee.__func__, bound, name)
        if any(callee is each for each in _EXITS):
            raise Jump("exit")
        if function := callee if type(callee) is _Function else self._own_function(callee):
            return self._enter(function, arguments)
        if is_class(callee) and (self._is_own(callee) or self.is_followed(callee)):
            return self._instance(callee, arguments)
        if callee is not UNKNOWN and self._is_own(callee):
            return self._call(self.attribute(callee, "__call__"), arguments, name)
        if id(callee) in self._known and UNKNOWN not in keywords:
            return self._call_known(callee, arguments)
        if type(callee) is types.BuiltinMethodType and self.admitted(callee) is callee:
            return self._call_method(callee, arguments)
        return self.call_outside(callee, arguments, name)

    def _call_known(self, callee: Any, arguments: Arguments) -> Any:
        positional, keywords = arguments
        if callee in self._special:
            return _tried(lambda: self._special[callee](*positional, **keywords))
        if callee in (list, tuple, sorted) and positional:
            positional = [self._items(positional[0])]
        if callee in _OF_DATA and not all(map(_is_data, positional)):
            return UNKNOWN
        is_lossy = callee in (len, all, any, str) and any(map(is_vague, positional))
        if is_lossy or (callee not in _OF_DATA and positional[:1] and positional[0] is UNKNOWN):
            return UNKNOWN
        return self._call_natively(callee, positional, keywords)

    def _call_natively(self, callee: Any, positional: list[Any], keywords: dict[Any, Any]) -> Any:
        if keywords.get("key") is not None and callee is not dict:
            keywords = keywords | {"key": functools.partial(self.call, keywords["key"])}
        result = _tried(lambda: callee(*positional, **keywords))
        if callee in (enumerate, reversed, zip):
            return _tried(lambda: list(result))
        return UNKNOWN if type(result) is range and len(result[:_LONGEST]) == _LONGEST else result

    def _call_method(self, method: Any, arguments: Arguments) -> Any:
        """One of a built-in type."""
        holder, name = method.__self__, method.__name__
        if is_class(holder) and name not in ("__subclasses__", "fromkeys"):
            return UNKNOWN
        is_safe = name in _STORING or all(map(_is_data, arguments.positional))
        is_change = name in _CHANGING and type(holder) in _CONTAINERS
        if is_change:
            self.will_change(holder)
            is_safe = is_safe and not self._may_not_happen_to(holder)
        result = self._call_natively(method, *arguments) if is_safe else UNKNOWN
        if (
            is_change
            and result is UNKNOWN
            and (type(holder) is list or not is_safe or name == "update")
        ):
            self._spoil(holder)
        return UNKNOWN if name == "get" and is_vague(holder) else result

    def _instance(self, cls: Any, arguments: Arguments) -> Any:
        if _is_data(cls):  # an enum
            return UNKNOWN
        if tuple in mro(cls) and not self._own_function(cls.__new__):
            return _tried(lambda: cls(*arguments.positional, **arguments.keywords))
        instance = self.note_birth(_tried(lambda: object.__new__(cls)))
        initializer = class_attribute(cls, "__init__")
        if dataclasses.is_dataclass(cls) and not self._own_function(initializer):
            fields = dataclasses.fields(cls)
            given = dict(zip((each.name for each in fields), arguments.positional, strict=False))
            given |= arguments.keywords
            for field in fields:
                value = given.get(field.name, UNKNOWN if UNKNOWN in given else field.default)
                if value is dataclasses.MISSING:
                    value = self.note_birth(self.call(field.default_factory))
                self._set_attribute(instance, field.name, value)
            self.call(self.attribute(instance, "__post_init__"))
        elif initializer is not object.__init__:
            self._call(types.MethodType(initializer, instance), arguments)
        return instance

    def _enter(self, function: _Function, arguments: Arguments) -> Any:
        node = function.node
        is_endless = any(
            each is node and branches < self.branches for each, branches in self._stack
        )
        if is_endless or len(self._stack) > _DEEPEST:
            return self.call_outside(UNKNOWN, arguments, "")
        names = function.frame.names.new_child(self._bound(function, arguments))
        frame = _Frame(function.frame.module, names, *arguments.positional[:1])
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

    def _bound(self, function: _Function, arguments: Arguments) -> dict[str, Any]:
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

    def _run(self, block: Sequence[ast.stmt], frame: _Frame) -> None:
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

    def _if(self, truth: bool | None, body: list[Any], orelse: list[Any], frame: _Frame) -> None:
        if truth is None:
            self._either([body, orelse], frame)
        else:
            self._run(body if truth else orelse, frame)

    def _either(self, blocks: list[list[ast.stmt]], frame: _Frame) -> None:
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

    def _run_for(self, node: ast.For | ast.While, frame: _Frame) -> None:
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

    def _run_try(self, node: ast.Try, frame: _Frame) -> None:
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

    def _run_with(self, node: ast.With, frame: _Frame) -> None:
        for item in node.items:
            manager = self._value(item.context_expr, frame)
            is_generator = type(manager) is list and len(manager) == 1
            entered = (
                manager[0] if is_generator else self.call(self.attribute(manager, "__enter__"))
            )
            self._assign(item.optional_vars, entered, frame)
        self._run(node.body, frame)

    def _run_augassign(self, node: ast.AugAssign, frame: _Frame) -> None:
        old = self._value(node.target, frame)
        if type(old) in _CONTAINERS and isinstance(node.op, (ast.Add, ast.BitOr)):
            method = old.extend if type(old) is list else old.update
            self.call(method, self._value(node.value, frame))
        else:
            new = self._value(ast.BinOp(node.target, node.op, node.value), frame)
            self._assign(node.target, new, frame)

    def _run_functiondef(self, node: ast.FunctionDef, frame: _Frame) -> None:
        function = _Function(node, frame, self)
        for decorator in reversed(node.decorator_list):
            if last_name(getattr(decorator, "func", decorator)) not in ("wraps", "contextmanager"):
                function = self.call(self._value(decorator, frame), function)
        frame.names[node.name] = function

    def _run_classdef(self, node: ast.ClassDef, frame: _Frame) -> None:
        """Only with the library's classes as bases, since others may act on being subclassed."""
        bases = tuple(self._spread(node.bases, frame))
        frame.names[node.name] = UNKNOWN
        if node.decorator_list or any(self._is_own(each) or not is_class(each) for each in bases):
            return
        inner = _Frame(frame.module, frame.names.new_child())
        self._run(node.body, inner)
        names = {**inner.names.maps[0], "__module__": module_name(frame.module)}
        frame.names[node.name] = inner.names["__class__"] = _tried(
            lambda: type(node.name, bases, names)
        )

    def _run_import(self, node: ast.Import, frame: _Frame) -> None:
        for alias in node.names:
            module, top = self._import(alias.name), alias.name.partition(".")[0]
            frame.names[alias.asname or top] = module if alias.asname else self._import(top)

    def _run_importfrom(self, node: ast.ImportFrom, frame: _Frame) -> None:
        package = instance_dict(frame.module).get("__package__")
        module = _tried(lambda: self._import("." * node.level + (node.module or ""), package))
        for alias in node.names:
            path = f"{module_name(module)}.{alias.name}"
            is_below = self._is_own(module) and alias.name not in instance_dict(module)
            if is_below and self.loader.files.has_source(path):
                self._import(path)
            frame.names[alias.asname or alias.name] = self.attribute(module, alias.name)

    def _run_global(self, node: ast.Global, frame: _Frame) -> None:
        names = self._globals.setdefault(module_name(frame.module), {})
        frame.outer.update(dict.fromkeys(node.names, names))

    def _run_nonlocal(self, node: ast.Nonlocal, frame: _Frame) -> None:
        for names in reversed(frame.names.maps):
            frame.outer.update({name: names for name in node.names if name in names})

    def _run_delete(self, node: ast.Delete, frame: _Frame) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                method = self.attribute(self._value(target.value, frame), "pop")
                self.call(method, self._value(target.slice, frame))

    def _assign(self, target: ast.expr | None, value: Any, frame: _Frame) -> None:
        match target:
            case ast.Name(name):
                frame.outer.get(name, frame.names)[name] = value
            case ast.Attribute(holder, name):
                self._set_attribute(self._value(holder, frame), name, value)
            case ast.Subscript(holder, index):
                container, key = self._value(holder, frame), self._value(index, frame)
                self.will_change(container)
                value = UNKNOWN if self._may_not_happen_to(container) else value
                if type(container) in _CONTAINERS:
                    if _tried(lambda: container.__setitem__(key, value)) is UNKNOWN:
                        self._spoil(container)
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, self._items(value), frame)

    def _unpack(self, targets: list[ast.expr], items: list[Any], frame: _Frame) -> None:
        for index, each in enumerate(targets):
            if isinstance(each, ast.Starred):
                end = len(items) - len(targets) + index + 1
                items[index:end] = [UNKNOWN if is_vague(items) else items[index:end]]
        if len(items) != len(targets):
            items = [UNKNOWN] * len(targets)
        for each, item in zip(targets, items, strict=True):
            self._assign(each.value if isinstance(each, ast.Starred) else each, item, frame)

    # Expressions

    def _value(self, node: ast.expr, frame: _Frame) -> Any:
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
                return _Function(node, frame, self)
            case ast.Await(value):
                return self._value(value, frame)
        kind = type(node).__name__.lower()
        return getattr(self, f"_value_of_{kind}", self._operation)(node, frame)

    def _operation(self, node: ast.expr, frame: _Frame) -> Any:
        """An operator, a subscript or an f-string: Python itself applies it, to data alone."""
        code, operands = _compiled(node)
        values = [self._value(each, frame) for each in operands]
        if isinstance(getattr(node, "op", None), ast.Add) and list in map(type, values):
            values = [[each] if each is UNKNOWN else each for each in values]
        operators = getattr(node, "ops", [None])
        if isinstance(operators[0], (ast.Is, ast.IsNot)):
            is_known = all(_is_data(each) or self._truth(each) for each in values)
        else:
            is_known = all(map(_is_data, values))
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
        result = _tried(lambda: eval(code, names))
        return result if isinstance(node, ast.Subscript) else self.note_birth(result)

    def _spread(self, nodes: Sequence[ast.expr], frame: _Frame) -> list[Any]:
        items = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self._items(self._value(node.value, frame))
            else:
                items.append(self._value(node, frame))
        return items

    def _mapping(self, pairs: Iterator[tuple[Any, ast.expr]], frame: _Frame) -> dict[Any, Any]:
        """`MISSING` is the key of a `**`."""
        mapping: dict[Any, Any] = {}
        for key, node in pairs:
            value = self._value(node, frame)
            if key is not MISSING:
                mapping[key if _tried(key.__hash__) is not UNKNOWN else UNKNOWN] = value
            else:
                mapping.update(value if type(value) in (dict, OrderedDict) else {UNKNOWN: UNKNOWN})
        return mapping

    def _value_of_list(self, node: ast.List, frame: _Frame) -> Any:
        kind = getattr(builtins, type(node).__name__.lower())
        items = self._spread(node.elts, frame)
        return self.note_birth(_tried(lambda: kind(items)))

    _value_of_tuple = _value_of_set = _value_of_list

    def _value_of_dict(self, node: ast.Dict, frame: _Frame) -> Any:
        keys = (self._value(key, frame) if key else MISSING for key in node.keys)
        return self.note_birth(self._mapping(zip(keys, node.values, strict=True), frame))

    def _value_of_call(self, node: ast.Call, frame: _Frame) -> Any:
        if last_name(node.func) == "super":
            return _tried(lambda: super(frame.names["__class__"], frame.first))
        callee = self._value(node.func, frame)
        positional = self._spread(node.args, frame)
        keywords = self._mapping(
            ((each.arg or MISSING, each.value) for each in node.keywords), frame
        )
        if node.args and isinstance(node.args[-1], ast.Starred) and is_vague(positional[-1:]):
            keywords[positional.pop()] = UNKNOWN
        result = self._call(callee, Arguments(positional, keywords), last_name(node.func))
        return self.note_birth(result) if is_class(callee) else result

    def _value_of_boolop(self, node: ast.BoolOp, frame: _Frame) -> Any:
        values: list[Any] = []
        for operand in node.values:
            value = self._value(operand, frame)
            truth = self._truth(value)
            if truth is isinstance(node.op, ast.Or) or operand is node.values[-1]:
                is_false = truth is False and isinstance(node.op, ast.And)
                return value if is_false else self._one_of([*values, value])
            values += [UNKNOWN] * (truth is None)

    def _value_of_ifexp(self, node: ast.IfExp, frame: _Frame) -> Any:
        body, orelse = ([ast.Assign([ast.Name("")], each)] for each in (node.body, node.orelse))
        self._if(self._truth(self._value(node.test, frame)), body, orelse, frame)
        return frame.names.pop("")

    def _value_of_namedexpr(self, node: ast.NamedExpr, frame: _Frame) -> Any:
        frame.names[node.target.id] = value = self._value(node.value, frame)
        return value

    def _value_of_yield(self, node: ast.Yield, frame: _Frame) -> Any:
        self.call(frame.yielded.append, node.value and self._value(node.value, frame))
        return UNKNOWN

    def _value_of_yieldfrom(self, node: ast.YieldFrom, frame: _Frame) -> Any:
        self.call(frame.yielded.extend, self._items(self._value(node.value, frame)))
        return UNKNOWN

    def _value_of_listcomp(self, node: Any, frame: _Frame) -> Any:
        """As the loops of a generator."""
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value]) if is_dict else node.elt
        body: list[ast.stmt] = [ast.Expr(ast.Yield(item))]
        for loop in reversed(node.generators):
            for test in loop.ifs:
                body = [ast.If(test, body, [])]
            body = [ast.For(loop.target, loop.iter, body, [])]
        inner = _Frame(frame.module, frame.names.new_child(), frame.first)
        items = self.note_birth(inner.yielded)
        self._run(body, inner)
        if is_dict:
            pairs = [(each, each) if each is UNKNOWN else each for each in items]
            return self.note_birth(_tried(lambda: dict(pairs)))
        return items

    _value_of_setcomp = _value_of_dictcomp = _value_of_generatorexp = _value_of_listcomp


_KEPT: list[DryRun] = []  # with all that they made
_MODULES = {
    name: importlib.import_module(name)
    for name in "argparse functools importlib inspect os pkgutil sys typing".split()
}


def is_vague(value: Any) -> bool:
    """Whether it is a collection of which some items are unknown."""
    return type(value) in _COLLECTIONS[:-1] and any(each is UNKNOWN for each in value)


def _is_data(value: object) -> bool:
    is_named_tuple = is_a(value, tuple) and class_attribute(type(value), "_fields") is not None
    return type(value) in _DATA or is_named_tuple or is_a(value, (enum.Enum, enum.EnumMeta))


def _tried(function: Callable[[], Any]) -> Any:
    try:
        return function()
    except Exception:
        return UNKNOWN


def _is_filled_alike(file: SourceFile, name: str) -> bool:
    """Whether a module binds the name once, and changes its value under no `if` or `try`."""
    tests = [each for each in top_statements_of(file.path) if isinstance(each, (ast.If, ast.Try))]
    changed = {name for each in statements_in([*tests]) for name in mutated_names(each)}
    bindings = bindings_run(file.facts, name)
    return len(bindings) == 1 and not bindings[0].nesting.is_conditional and name not in changed


def _mangled(holder: object, name: str) -> str:
    """`_Class__name` for `__name`, if one of its classes has that."""
    cls: Any = holder if is_class(holder) else type(holder)
    for base in mro(cls) if name.startswith("__") else ():
        if (mangled := f"_{base.__name__.lstrip('_')}{name}") in class_dict(base):
            return mangled
    return name


def _fill(container: Any, contents: Any) -> None:
    container.clear()
    (container.extend if type(container) is list else container.update)(contents)


def _modules_in(path: list[str], prefix: str = "") -> list[pkgutil.ModuleInfo]:
    """`path` is needed, or it would list all that is installed."""
    return list(pkgutil.iter_modules([*path], prefix))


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
def _functions_in(file: str) -> dict[tuple[int, str], Any]:
    """By their code's first line and name. None for lambdas that share a line."""
    functions: dict[tuple[int, str], Any] = {}
    for node in {inner for each in top_statements_of(file) for inner in ast.walk(each)}:
        if isinstance(node, ast.Lambda):
            key = node.lineno, "<lambda>"
            functions[key] = None if key in functions else node
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            functions[first_line(node), node.name] = node
    return functions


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
