"""What names, attributes and calls give in a dry run, for live objects and for its own."""

from __future__ import annotations

import ast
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
from collections import ChainMap
from collections.abc import Callable
from typing import Any, NamedTuple

from ...source.facts import bindings_run, expression_of, is_def_or_class
from ...source.scopes import SourceFile
from ...source.syntax import first_line, mutated_names, statements_in
from ..inputs.files import top_statements_of
from ..inputs.watching import depend_on_lines
from ..loading.failures import ScriptError
from ..loading.loader import Loader
from ..objects import (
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
from .values import CONTAINERS, DATA, UNKNOWN, Effects, is_data, is_vague, tried

_LONGEST = 2000  # of a sequence that is worked out
DEEPEST = 30  # of calls
# Their arguments must be data, since they would run the methods of anything else.
_OF_DATA = (*DATA, all, any, enumerate, len, max, min, reversed, sorted, zip)
_OF_ANYTHING = (callable, dir, isinstance, issubclass, vars, inspect.isclass, inspect.isfunction)
_EXITS = (sys.exit, os._exit, os.abort)
_CHANGING = "add append clear discard extend insert pop remove setdefault sort update".split()
_STORING = "add append get insert pop setdefault".split()  # they only hold what they are given
_MODULES = {
    name: importlib.import_module(name)
    for name in "argparse functools importlib inspect os pkgutil sys typing".split()
}
_KEPT: list[Runtime] = []  # with all that they made


class Jump(BaseException):
    def __init__(self, kind: str) -> None:
        self.kind = kind


@dataclasses.dataclass
class Frame:
    module: Any
    names: ChainMap[str, Any]
    first: Any = None  # its first argument, for `super()`
    results: list[Any] = dataclasses.field(default_factory=list)
    yielded: list[Any] = dataclasses.field(default_factory=list)
    outer: dict[str, Any] = dataclasses.field(default_factory=dict)  # where each such name is kept


@dataclasses.dataclass(eq=False)
class Function:
    node: Any
    frame: Frame  # in which it was defined
    run: Runtime

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        return self.run.call(self, *positional, **keywords)

    def __get__(self, instance: object, cls: type) -> Any:
        return self if instance is None else types.MethodType(self, instance)


class Arguments(NamedTuple):
    positional: list[Any]
    keywords: dict[Any, Any]  # `UNKNOWN` is a key if there may be more of either


class Runtime(Effects):
    """`DryRun` adds what syntax does, and a subclass of that what the calls of one library do."""

    def __init__(self, loader: Loader) -> None:
        super().__init__()
        _KEPT.append(self)
        self.loader = loader
        self.failure: BaseException | None = None  # of an import
        self._source = loader.read_source()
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

    def global_of_library(
        self, live: Any, file: str, name: str, evaluate: Callable[[], Any]
    ) -> Any:
        """For one of its objects that an import has made. `evaluate` makes it anew."""
        raise NotImplementedError

    def _enter(self, function: Function, arguments: Arguments) -> Any:
        raise NotImplementedError

    def _value(self, node: ast.expr, frame: Frame) -> Any:
        raise NotImplementedError

    # Values

    def admitted(self, value: Any) -> Any:
        """`UNKNOWN` in place of whatever belongs to another package."""
        if type(value) is types.MethodType:
            return value if self.admitted(value.__self__) is not UNKNOWN else UNKNOWN
        if is_data(value) or id(value) in self._known or self.is_followed(value):
            return value
        if is_module(value) or type(value) in (Function, functools.partial, types.SimpleNamespace):
            return value
        if type(value) is types.BuiltinMethodType:
            return value if is_data(value.__self__) or is_class(value.__self__) else UNKNOWN
        if type(value) is not types.FunctionType and self._is_own(value):
            return value
        return value if self._own_function(value) else UNKNOWN

    def _is_own(self, value: Any) -> bool:
        if is_module(value):
            return self.loader.files.owns(module_name(value))
        return self.loader.files.owns(module_of(value if is_class(value) else type(value)))

    def _own_function(self, value: Any) -> Function | None:
        """Under any wrappers of other packages, such as `functools.cache`."""
        for _ in range(DEEPEST):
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
                return Function(node, Frame(sys.modules.get(home_of(value)), names), self)
            if (value := instance_dict(value).get("__wrapped__")) is None:
                break
        return None

    def _items(self, value: Any) -> list[Any]:
        """With `UNKNOWN` for any number of unknown ones."""
        if not is_data(value) and not is_class(value):
            value = self.call(self.attribute(value, "__iter__"))
        items = tried(lambda: list(value) if is_data(value) and len(value) < _LONGEST else UNKNOWN)
        return [UNKNOWN] if items is UNKNOWN else items

    def _next(self, items: Any, default: Any = UNKNOWN) -> Any:
        """A generator has been made a list."""
        if type(items) is not list:
            return UNKNOWN
        return self.call(items.pop, 0) if items else default

    def _truth(self, value: Any) -> bool | None:
        if is_data(value):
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
                return self._value(node, Frame(home, ChainMap())) if node else live
            finally:
                self.doubts = outer

        if self.is_followed(live):
            return self.global_of_library(live, definition.file.path, origin.name, evaluate)
        is_registry = type(live) in CONTAINERS and _is_filled_alike(definition.file, origin.name)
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
        if function := callee if type(callee) is Function else self._own_function(callee):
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
            return tried(lambda: self._special[callee](*positional, **keywords))
        if callee in (list, tuple, sorted) and positional:
            positional = [self._items(positional[0])]
        if callee in _OF_DATA and not all(map(is_data, positional)):
            return UNKNOWN
        is_lossy = callee in (len, all, any, str) and any(map(is_vague, positional))
        if is_lossy or (callee not in _OF_DATA and positional[:1] and positional[0] is UNKNOWN):
            return UNKNOWN
        return self._call_natively(callee, positional, keywords)

    def _call_natively(self, callee: Any, positional: list[Any], keywords: dict[Any, Any]) -> Any:
        if keywords.get("key") is not None and callee is not dict:
            keywords = keywords | {"key": functools.partial(self.call, keywords["key"])}
        result = tried(lambda: callee(*positional, **keywords))
        if callee in (enumerate, reversed, zip):
            return tried(lambda: list(result))
        return UNKNOWN if type(result) is range and len(result[:_LONGEST]) == _LONGEST else result

    def _call_method(self, method: Any, arguments: Arguments) -> Any:
        """One of a built-in type."""
        holder, name = method.__self__, method.__name__
        if is_class(holder) and name not in ("__subclasses__", "fromkeys"):
            return UNKNOWN
        is_safe = name in _STORING or all(map(is_data, arguments.positional))
        is_change = name in _CHANGING and type(holder) in CONTAINERS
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
        if is_data(cls):  # an enum
            return UNKNOWN
        if tuple in mro(cls) and not self._own_function(cls.__new__):
            return tried(lambda: cls(*arguments.positional, **arguments.keywords))
        instance = self.note_birth(tried(lambda: object.__new__(cls)))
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


def _modules_in(path: list[str], prefix: str = "") -> list[pkgutil.ModuleInfo]:
    """`path` is needed, or it would list all that is installed."""
    return list(pkgutil.iter_modules([*path], prefix))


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
