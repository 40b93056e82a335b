"""The tensorflow dialect's walk and spelling: upstream's quirks, reproduced on purpose.

Unlike the default walk it asks objects for their attributes, and stores run-time defaults.
"""

from __future__ import annotations

import enum
import inspect
import re
import sys
from typing import Any

from . import protos
from .facts import POSITIONAL, VAR_KEYWORD, VAR_POSITIONAL
from .loading import Loader, ProbeError
from .objects import attempt, class_dict, is_a, is_module, is_stdlib, module_of, mro
from .parameters import Parameter, Signature

MAX_MODULE_PARTS = 10
MAX_PATH_PARTS = 50
MAX_OBJECTS = 50_000

_UNIONS = ("typing._UnionGenericAlias", "types.UnionType", "typing.Union")
_GENERIC_ALIASES = ("typing._GenericAlias", "types.GenericAlias")
_IN_EVERY_ERA = {
    **{f"<class '{name}'>": "typing.Union" for name in _UNIONS},
    **{
        f"<class 'typing_extensions.{name}'>": f"<class 'typing.{name}'>"
        for name in ("Protocol", "_ProtocolMeta")
    },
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
        **{
            f"<class '{name}'>": f"<type 'exceptions.{name}'>"
            for name in ("Exception", "RuntimeError")
        },
        "<class 'abc.ABCMeta'>": "<type 'type'>",
        "<class '_collections._tuplegetter'>": "<type 'property'>",
    },
    "python3": {**_IN_EVERY_ERA, "<class 'enum.EnumMeta'>": "<class 'enum.EnumType'>"},
}
_UNSTABLE_BASES = (BaseException, enum.Enum, int, inspect.Signature)


class TensorFlowWalk:
    def __init__(self, loader: Loader, root: Any, settings: dict[str, Any]) -> None:
        self.loader, self.root = loader, root
        package = loader.request.package
        self.published: str = settings["publish_as"] or package
        self.owned: list[str] = settings["owned"] or [package.partition(".")[0]]
        self.rename: dict[str, str] = settings["rename"]
        self.era: str = settings["type_names"]
        self.api: dict[str, list[dict[str, Any]]] = {"modules": [], "classes": []}
        self.locations: dict[str, dict[str, int]] = {}
        self._signatures: dict[int, tuple[Any, Signature | None]] = {}

    def run(self) -> None:
        self._visit(self.root, self.published, ())

    def hints(self) -> dict[str, Any]:
        return {"locations": self.locations, "importable": {}, "foreign": {}}

    def _visit(self, parent: Any, path: str, above: tuple[int, ...]) -> None:
        if (
            len(self.api["modules"]) + len(self.api["classes"]) >= MAX_OBJECTS
            or path.count(".") > MAX_PATH_PARTS
        ):
            raise ProbeError(
                f"the walk passed its limit of {MAX_OBJECTS:,} objects or {MAX_PATH_PARTS} "
                f"levels at {path}; "
                "this dialect enters every module that a module imports, so `exclude` those"
            )
        self.loader.announce(f"reading {path}")
        children = self._children(parent, path)
        if is_module(parent):
            self.api["modules"].append({"path": path, "members": self._members(path, children)})
        elif protos.is_message(parent):
            self.api["classes"].append({"path": path, "descriptor": protos.descriptor(parent)})
        else:
            members = self._members(path, children)
            self.api["classes"].append(
                {"path": path, "bases": self._ancestry(parent), "members": members}
            )
        above = (*above, id(parent))
        for name, child in children.items():
            if id(child) not in above and self._is_entered(child, f"{path}.{name}"):
                self._visit(child, f"{path}.{name}", above)

    def _is_entered(self, child: Any, path: str) -> bool:
        if not is_module(child):
            return is_a(child, type)
        if path.count(".") >= MAX_MODULE_PARTS:
            self.loader.notices.append(
                f"{path} is not entered: a module path has at most {MAX_MODULE_PARTS} parts"
            )
            return False
        return attempt(child, "__name__") not in sys.builtin_module_names

    def _children(self, parent: Any, path: str) -> dict[str, Any]:
        names = set(dir(parent))
        if is_a(parent, enum.EnumMeta):
            names = (names | set(parent.__members__)) - {"name", "value"}
        children = {}
        for name in sorted(names - {"__base__", "__class__", "with_traceback"}):
            is_private = name.startswith("_") and not re.fullmatch("__.*__", name)
            if is_private or not name.isidentifier() or self.loader.excluded(f"{path}.{name}"):
                continue
            definer = (
                next((base for base in mro(parent) if name in class_dict(base)), None)
                if is_a(parent, type)
                else None
            )
            if (
                self.era == "python3"
                and definer
                and is_stdlib(module_of(definer))
                and issubclass(definer, _UNSTABLE_BASES)
            ):
                continue
            try:
                child = getattr(parent, name)
            except AttributeError:
                if definer is None:
                    continue
                child = class_dict(definer)[name]  # a descriptor that serves instances only
            except Exception as error:
                self.loader.skip_or_fail(f"{path}.{name}", error)
                continue
            if type(child).__name__ != "HiddenTfApiAttribute":
                children[name] = child
        return children

    def _members(self, path: str, children: dict[str, Any]) -> list[dict[str, Any]]:
        members: list[dict[str, Any]] = []
        for name, child in children.items():
            if name.startswith("_") and name != "__init__":
                continue
            if not _is_routine(child):
                mtype = type(sys) if is_module(child) else type(child)
                members.append({"name": name, "kind": "value", "mtype": self._spelled(mtype)})
                continue
            function = attempt(child, "__func__", child)
            if id(function) not in self._signatures:
                self._signatures[id(function)] = function, self._signature(name, child)
            signature = self._signatures[id(function)][1]
            members.append({"name": name, "signature": signature} if signature else {"name": name})
            if code := attempt(function, "__code__"):
                self.locations.setdefault(code.co_filename, {})[f"{path}.{name}"] = (
                    code.co_firstlineno
                )
        return members

    def _signature(self, name: str, routine: Any) -> Signature | None:
        if attempt(routine, "__code__") is None:
            return None if name == "__init__" else _from_docstring(attempt(routine, "__doc__"))
        try:
            spec = _full_argspec(routine)
        except TypeError:
            return None
        names = [*spec.args, *spec.kwonlyargs]
        values = [*(spec.defaults or ()), *(spec.kwonlydefaults or {}).values()]
        defaults = [None] * (len(names) - len(values)) + [
            self._renamed(_default_text(each)) for each in values
        ]
        parameters = [
            Parameter(each, POSITIONAL, default)
            for each, default in zip(names, defaults, strict=True)
        ]
        variadic = ((spec.varargs, VAR_POSITIONAL), (spec.varkw, VAR_KEYWORD))
        return Signature(parameters + [Parameter(each, kind) for each, kind in variadic if each])

    def _ancestry(self, cls: type) -> list[str]:
        texts = []
        for base in mro(cls):
            if base.__name__ != "_NewClass":
                texts.append(self._spelled(base))
                if not any(word in texts[-1] or word in str(base) for word in self.owned):
                    break
        return texts

    def _spelled(self, cls: type) -> str:
        return self._renamed(_SPELLINGS[self.era].get(str(cls), str(cls)))

    def _renamed(self, text: str) -> str:
        for old, new in self.rename.items():
            text = text.replace(old, new)
        return text


def _is_routine(value: Any) -> bool:
    try:
        return inspect.isroutine(value) and type(value).__name__ != "partial"  # one from 3.13 on
    except Exception:
        return False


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


def _default_text(value: Any) -> str:
    text = str(value)
    return text.partition(" at ")[0] + " instance>" if " at 0x" in text else text


def _from_docstring(docstring: Any) -> Signature | None:
    """pybind11 opens a docstring with the signature. Upstream splits it at every comma."""
    match = re.match(r"\w+\((.*)\)", docstring) if type(docstring) is str else None
    words = [re.search(r"\w+", part) for part in match[1].split(",")] if match else [None]
    if None in words:
        return None
    return Signature([Parameter(word[0], POSITIONAL) for word in words if word])
