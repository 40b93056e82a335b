"""The tensorflow dialect's walk: upstream's quirks, reproduced on purpose.

Unlike the default walk it asks objects for their attributes, and stores run-time defaults.
"""

from __future__ import annotations

import enum
import inspect
import re
import sys
import types
from collections.abc import Callable
from typing import Any

from ..model.api import (
    Api,
    Attribute,
    Class,
    Function,
    Hints,
    Location,
    Member,
    Module,
    Parameter,
    Signature,
)
from ..model.identity import address
from ..model.values import Value, verbatim
from .forms import descriptor_of, is_message
from .loading.failures import ProbeError
from .loading.loader import Loader
from .objects import (
    MISSING,
    attempt,
    class_dict,
    definer_of,
    is_a,
    is_module,
    is_stdlib,
    module_of,
    mro,
    top_level,
)
from .request import TensorFlowRequest

MAX_MODULE_PARTS = 10
MAX_PATH_PARTS = 50
MAX_OBJECTS = 50_000
_UNSTABLE_BASES = (BaseException, enum.Enum, int, inspect.Signature)
_DUNDER = re.compile("__.*__")

_UNIONS = ("typing._UnionGenericAlias", "types.UnionType", "typing.Union")
_GENERIC_ALIASES = ("typing._GenericAlias", "types.GenericAlias")
_IN_EVERY_ERA = {
    **{f"<class '{name}'>": "typing.Union" for name in _UNIONS},
    "<class 'typing_extensions.Protocol'>": "<class 'typing.Protocol'>",
    "<class 'typing_extensions._ProtocolMeta'>": "<class 'typing._ProtocolMeta'>",
}
_PYTHON2_TYPES = (
    "property object getset_descriptor member_descriptor int str type tuple module set frozenset "
    "dict NoneType collections.defaultdict"
)
_SPELLINGS = {
    "python2": {
        **_IN_EVERY_ERA,
        **{f"<class '{name}'>": "typing.Union" for name in _GENERIC_ALIASES},
        **{f"<class '{name}'>": f"<type '{name}'>" for name in _PYTHON2_TYPES.split()},
        "<class 'Exception'>": "<type 'exceptions.Exception'>",
        "<class 'RuntimeError'>": "<type 'exceptions.RuntimeError'>",
        "<class 'abc.ABCMeta'>": "<type 'type'>",
        "<class '_collections._tuplegetter'>": "<type 'property'>",
    },
    "python3": {**_IN_EVERY_ERA, "<class 'enum.EnumMeta'>": "<class 'enum.EnumType'>"},
}


class TensorFlowWalk:
    def __init__(self, settings: TensorFlowRequest, loader: Loader) -> None:
        self._loader = loader
        self._published = settings["publish_as"] or loader.package
        self._owned = settings["owned"] or [top_level(loader.package)]
        self._skips_unstable_bases = settings["type_names"] == "python3"
        self._class_texts = _SPELLINGS[settings["type_names"]]
        self._rename = settings["rename"]
        self._modules: dict[str, Module] = {}
        self._classes: dict[str, Class] = {}
        self._locations: dict[str, Location] = {}
        # By the function's id, with the function itself, so that the id is not reused.
        self._signatures: dict[int, tuple[Signature | None, object]] = {}

    def run(self) -> tuple[Api, Hints]:
        self._visit(self._loader.modules[self._loader.package], self._published, ())
        return Api(self._modules, self._classes, "tensorflow"), Hints(self._locations)

    def _visit(self, parent: Any, path: str, above: tuple[int, ...]) -> None:
        """`above` holds the ids of the objects through which it was reached."""
        self._require_limits(path)
        self._loader.status.announce(f"reading {path}")
        children = self._children(parent, path)
        if is_module(parent):
            self._modules[path] = Module(path, self._members(path, children))
        elif is_message(parent):
            self._classes[path] = Class(
                path, descriptor=descriptor_of(parent, spells_presence=False)
            )
        else:
            self._classes[path] = Class(path, self._members(path, children), self._bases(parent))
        above = (*above, address(parent))
        for name, child in children.items():
            if address(child) not in above and self._is_entered(child, f"{path}.{name}"):
                self._visit(child, f"{path}.{name}", above)

    def _require_limits(self, path: str) -> None:
        count = len(self._modules) + len(self._classes)
        if count >= MAX_OBJECTS or path.count(".") > MAX_PATH_PARTS:
            raise ProbeError(
                f"the walk passed its limit of {MAX_OBJECTS:,} objects or {MAX_PATH_PARTS} "
                f"levels at {path}; "
                "this dialect enters every module that a module imports, so `exclude` those"
            )

    def _is_entered(self, child: Any, path: str) -> bool:
        if not is_module(child):
            return is_a(child, type)
        if path.count(".") >= MAX_MODULE_PARTS:
            self._loader.notices.append(
                f"{path} is not entered: a module path has at most {MAX_MODULE_PARTS} parts"
            )
            return False
        return attempt(child, "__name__") not in sys.builtin_module_names

    def _children(self, parent: Any, path: str) -> dict[str, Any]:
        children = {}
        for name in _names_of(parent):
            if self._loader.is_excluded(f"{path}.{name}"):
                continue
            child = self._child(parent, name, f"{path}.{name}")
            if child is not MISSING and type(child).__name__ != "HiddenTfApiAttribute":
                children[name] = child
        return children

    def _child(self, parent: Any, name: str, path: str) -> Any:
        definer = definer_of(parent, name) if is_a(parent, type) else None
        if self._skips_unstable_bases and definer is not None and _is_unstable_base(definer):
            return MISSING
        try:
            return getattr(parent, name)
        except AttributeError:
            if definer is not None:
                return class_dict(definer)[name]  # a descriptor that serves instances only
        except Exception as error:
            self._loader.skip_or_fail(path, error, self._statement_reading(path))
        return MISSING

    def _statement_reading(self, path: str) -> str:
        package = self._loader.package
        return f"import {package}; {package}{path.removeprefix(self._published)}"

    def _members(self, path: str, children: dict[str, Any]) -> dict[str, Member]:
        members: dict[str, Member] = {}
        for name, child in children.items():
            if name.startswith("_") and name != "__init__":
                continue
            if _is_routine(child):
                members[name] = self._function(f"{path}.{name}", name, child)
            else:
                cls = types.ModuleType if is_module(child) else type(child)
                members[name] = Attribute(name, mtype=self._class_text(cls))
        return members

    def _function(self, path: str, name: str, routine: Any) -> Function:
        function = attempt(routine, "__func__", routine)
        if address(function) not in self._signatures:
            self._signatures[address(function)] = _signature(name, routine, self._default), function
        if code := attempt(function, "__code__"):
            self._locations[path] = (code.co_filename, code.co_firstlineno)
        signature, _ = self._signatures[address(function)]
        return Function(name, signature)

    def _bases(self, cls: type) -> tuple[str, ...]:
        """The class itself, then its MRO as far as the first class that isn't the project's."""
        texts = []
        for base in mro(cls):
            if base.__name__ == "_NewClass":
                continue
            texts.append(self._class_text(base))
            if not any(word in texts[-1] or word in str(base) for word in self._owned):
                break
        return tuple(texts)

    def _class_text(self, cls: type) -> str:
        return self._renamed(self._class_texts.get(str(cls), str(cls)))

    def _default(self, value: object) -> Value:
        text = str(value)
        if " at 0x" in text:
            text = text.partition(" at ")[0] + " instance>"
        return verbatim("..." if self._loader.secrets.may_have_made(text) else self._renamed(text))

    def _renamed(self, text: str) -> str:
        for old, new in self._rename.items():
            text = text.replace(old, new)
        return text


def _names_of(parent: Any) -> list[str]:
    names = set(dir(parent))
    if is_a(parent, enum.EnumMeta):
        names = (names | set(parent.__members__)) - {"name", "value"}
    names -= {"__base__", "__class__", "with_traceback"}
    return sorted(filter(_is_visible, names))


def _is_visible(name: str) -> bool:
    if name.startswith("_") and not _DUNDER.fullmatch(name):
        return False
    return name.isidentifier()


def _is_unstable_base(cls: type) -> bool:
    """Whether each Python gives it other members."""
    return is_stdlib(module_of(cls)) and issubclass(cls, _UNSTABLE_BASES)


def _is_routine(value: Any) -> bool:
    try:
        return inspect.isroutine(value) and type(value).__name__ != "partial"  # one from 3.13 on
    except Exception:
        return False


def _signature(name: str, routine: Any, default_of: Callable[[object], Value]) -> Signature | None:
    if attempt(routine, "__code__") is None:
        return None if name == "__init__" else _from_docstring(attempt(routine, "__doc__"))
    try:
        spec = _full_argspec(routine)
    except TypeError:
        return None
    # Keyword-only parameters count as positional, and the defaults go to the last names.
    names = [*spec.args, *spec.kwonlyargs]
    values = [*(spec.defaults or ()), *(spec.kwonlydefaults or {}).values()]
    defaults = [None] * (len(names) - len(values)) + list(map(default_of, values))
    parameters = [
        Parameter(name, "positional", default)
        for name, default in zip(names, defaults, strict=True)
    ]
    if spec.varargs:
        parameters.append(Parameter(spec.varargs, "var_positional"))
    if spec.varkw:
        parameters.append(Parameter(spec.varkw, "var_keyword"))
    return Signature(tuple(parameters))


def _full_argspec(routine: Any) -> inspect.FullArgSpec:
    """Honours `__signature__`, ignores `__wrapped__`, and keeps a bound method's `self`."""
    try:
        return inspect.getfullargspec(routine)
    except TypeError:  # Python 3.14 evaluates the annotations here, and one of them failed
        function = attempt(routine, "__func__", routine)
        bare = type(function)(
            function.__code__, {}, None, function.__defaults__, function.__closure__
        )
        bare.__kwdefaults__ = function.__kwdefaults__
        return inspect.getfullargspec(bare)


def _from_docstring(docstring: object) -> Signature | None:
    """pybind11 opens a docstring with the signature. Upstream splits it at every comma."""
    if type(docstring) is not str or (call := re.match(r"\w+\((.*)\)", docstring)) is None:
        return None
    parameters = []
    for part in call[1].split(","):
        name = re.search(r"\w+", part)
        if name is None:
            return None
        parameters.append(Parameter(name[0]))
    return Signature(tuple(parameters))
