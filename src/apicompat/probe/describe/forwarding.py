"""The signature that callers really meet behind a function's `*args` and `**kwargs`."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...model.api import Parameter, Signature
from ...model.values import UNKNOWN
from ...source.arguments import Forward, Key, VariadicUse
from ...source.definitions import Caller, callee_of, caller_in
from ...source.names import Source
from ...source.scopes import AnyDefinition, FunctionDefinition
from ...source.syntax import parse
from . import parameters
from .signatures import Signatures

Closure = Mapping[str, Any]

_MOST_CALLEES = 8
# Decorators that leave a function's parameters alone.
_TRANSPARENT = frozenset(
    "asynccontextmanager cache classmethod contextmanager deprecated final lru_cache "
    "no_type_check override staticmethod".split()
)


def closure_of(function: Any) -> Closure:
    values = {}
    cells = getattr(function, "__closure__", None) or ()
    for name, cell in zip(function.__code__.co_freevars, cells, strict=False):
        with contextlib.suppress(ValueError):  # the cell is empty
            values[name] = cell.cell_contents
    return values


def names_of(keys: Iterable[Key], closure: Closure) -> list[str]:
    """A decorator keeps the names that it was given in its wrapper's closure."""
    names = []
    for key in keys:
        value = closure.get(key.name) if key.is_variable else key.name
        held = value if type(value) in (dict, list, tuple, set, frozenset) else [value]
        names += sorted(each for each in held or () if type(each) is str and each.isidentifier())
    return names


def with_served(signature: Signature, use: VariadicUse, closure: Closure) -> Signature:
    """With the keywords that the body itself looks for."""
    tables = [Key(name, True) for name in use.tables if _is_table_of_names(closure.get(name))]
    names = dict.fromkeys(names_of([*use.served, *tables], closure))
    served = [Parameter(name, "keyword_only", UNKNOWN) for name in sorted(names)]
    return parameters.with_keywords(signature, served)


def _is_table_of_names(value: object) -> bool:
    if type(value) is not dict:
        return False
    return all(type(each) is str and each.isidentifier() for each in value.values())


class Forwarding:
    """Callees are found in the source, so that a skipped module's come out the same."""

    def __init__(self, source: Source, signatures: Signatures) -> None:
        self._source = source
        self._signatures = signatures

    def met(
        self,
        signature: Signature,
        definition: FunctionDefinition,
        made_by: AnyDefinition | None,
        closure: Closure,
        signature_of: Callable[[Any], Signature | None],
    ) -> Signature | None:
        """None if the body tells nothing of them. `signature_of` describes a live callee."""
        use = definition.binding.body.variadics
        if use is None or _declares_keywords(definition):
            return None
        callee = None
        if use.forward and use.forward.callee in closure:
            callee = signature_of(closure[use.forward.callee])
        elif use.forward:
            callee = self._callee(use.forward, caller_in(definition, made_by), closure, 0)
        return _met(signature, use, callee, closure)

    def _callee(
        self, forward: Forward, caller: Caller, closure: Closure, depth: int
    ) -> Signature | None:
        node = _with_constant_getattr(parse(forward.callee), closure)
        callee = callee_of(self._source, node, caller, forward.local_imports)
        if callee is None or depth > _MOST_CALLEES:
            return None
        function = callee.definition.binding
        if function.body.always_raises or not _TRANSPARENT.issuperset(function.decorators):
            return None
        signature = self._signatures.written(callee.definition)
        if use := function.body.variadics:
            inside = caller_in(callee.definition)
            further = use.forward and self._callee(use.forward, inside, {}, depth + 1)
            signature = _met(signature, use, further, {}) or signature
        return parameters.without_first(signature) if callee.is_bound else signature


def _declares_keywords(definition: FunctionDefinition) -> bool:
    return "Unpack[" in (definition.binding.parameters[-1].annotation or "")


def _with_constant_getattr(node: ast.expr, closure: Closure) -> ast.expr:
    """`self.name` for `getattr(self, variable)`."""
    match node:
        case ast.Call(ast.Name("getattr"), [owner, ast.Name(variable)]):
            if type(closure.get(variable)) is str:
                return ast.Attribute(owner, closure[variable])
    return node


def _met(
    signature: Signature, use: VariadicUse, callee: Signature | None, closure: Closure
) -> Signature | None:
    if use.forward and callee:
        through = _through(signature, use.forward, callee)
        supplied = dict.fromkeys([*use.supplied, *names_of(use.served, closure)], UNKNOWN)
        for each in signature.parameters:
            supplied.pop(each.name, None)
        return with_served(parameters.with_defaults(through, supplied), use, closure)
    served = with_served(signature, use, closure)
    return served if use.hands_on or served != signature else None


def _through(own: Signature, forward: Forward, callee: Signature) -> Signature:
    """The function's own parameters, with what the callee still takes in place of the starred."""
    callee = parameters.without_positional(callee, 0, forward.leading)
    callee = parameters.with_keywords_given(callee, dict.fromkeys(forward.keywords, UNKNOWN))
    taken = {*forward.keywords, *(each.name for each in own.parameters if not each.is_variadic)}
    remaining = [each for each in callee.parameters if each.is_variadic or each.name not in taken]
    met = []
    for each in own.parameters:
        if each.kind == "var_positional" and forward.has_args:
            met += _by_position(remaining, each, forward)
        elif each.kind == "var_keyword" and forward.has_kwargs:
            placed = {other.name for other in met}
            met += _by_keyword([other for other in remaining if other.name not in placed], each)
        else:
            met.append(each)
    return parameters.with_parameters(own, met)


def _by_position(callee: list[Parameter], args: Parameter, forward: Forward) -> list[Parameter]:
    met = []
    for each in callee:
        if each.is_positional:
            met.append(
                each if forward.has_kwargs else parameters.with_kind(each, "positional_only")
            )
        elif each.kind == "var_positional":
            met.append(args)
    return met


def _by_keyword(callee: list[Parameter], kwargs: Parameter) -> list[Parameter]:
    met = []
    for each in callee:
        if each.is_keyword and not each.name.startswith("_"):
            met.append(parameters.with_kind(each, "keyword_only"))
        elif each.kind == "var_keyword":
            met.append(kwargs)
    return met
