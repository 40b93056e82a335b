"""How the tensorflow dialect spells classes and signatures: upstream's quirks, on purpose."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping
from typing import Any

from ...model.api import Parameter, Signature
from ...model.values import Value, verbatim
from ..runtime.objects import attempt
from ..runtime.secrets import Secrets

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


class TensorFlowSpelling:
    def __init__(self, era: str, rename: Mapping[str, str], secrets: Secrets) -> None:
        self._secrets = secrets
        self._class_texts = _SPELLINGS[era]
        self._rename = rename

    def of_class(self, cls: type) -> str:
        return self._renamed(self._class_texts.get(str(cls), str(cls)))

    def signature(self, name: str, routine: Any) -> Signature | None:
        if attempt(routine, "__code__") is None:
            return None if name == "__init__" else _from_docstring(attempt(routine, "__doc__"))
        try:
            spec = _full_argspec(routine)
        except TypeError:
            return None
        parameters = self._named_parameters(spec)
        if spec.varargs:
            parameters.append(Parameter(spec.varargs, "var_positional"))
        if spec.varkw:
            parameters.append(Parameter(spec.varkw, "var_keyword"))
        return Signature(tuple(parameters))

    def _named_parameters(self, spec: inspect.FullArgSpec) -> list[Parameter]:
        """Keyword-only ones count as positional, and the defaults go to the last names."""
        names = [*spec.args, *spec.kwonlyargs]
        values = [*(spec.defaults or ()), *(spec.kwonlydefaults or {}).values()]
        defaults: list[Value | None] = [None] * (len(names) - len(values))
        defaults += map(self._default, values)
        return [
            Parameter(name, "positional", default)
            for name, default in zip(names, defaults, strict=True)
        ]

    def _default(self, value: object) -> Value:
        text = str(value)
        if " at 0x" in text:
            text = text.partition(" at ")[0] + " instance>"
        return verbatim("..." if self._secrets.may_have_made(text) else self._renamed(text))

    def _renamed(self, text: str) -> str:
        for old, new in self._rename.items():
            text = text.replace(old, new)
        return text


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
