"""What the calls in a function's body tell: where its arguments go, and whether it warns."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...model.api import Parameter, Signature
from ...model.paths import name_of
from ...model.values import UNKNOWN
from ...source.arguments import Forward, Key, VariadicUse
from ...source.bodies import WarningCall
from ...source.definitions import Callee, Caller, callee_of, caller_in, origin_of
from ...source.lineage import lineage
from ...source.scopes import FunctionDefinition, Origin, defines_class, definition_of
from ...source.syntax import parse
from ..objects import DEPRECATION_NAME, is_class, is_deprecation_category, live_object
from ..package import Package
from . import parameters
from .signatures import written_signature

Closure = Mapping[str, Any]

_MOST_CALLEES = 8
# Decorators that leave a function's parameters alone.
_TRANSPARENT = frozenset(
    "asynccontextmanager cache classmethod contextmanager deprecated final lru_cache "
    "no_type_check override staticmethod".split()
)

_MOST_HELPERS = 3
# What decides whether warnings are shown gives none, whichever category it names.
_HANDLES_WARNINGS = re.compile(
    r"filter|^_*(assert|capture|catch|disable|enable|hide|ignore|mute|quiet|reset|silence|suppress)"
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


def _with_served(signature: Signature, use: VariadicUse, closure: Closure) -> Signature:
    """With the keywords that the body itself looks for."""
    tables = [Key(name, True) for name in use.tables if _is_table_of_names(closure.get(name))]
    names = dict.fromkeys(names_of([*use.served, *tables], closure))
    served = [Parameter(name, "keyword_only", UNKNOWN) for name in sorted(names)]
    return parameters.with_keywords(signature, served)


def _is_table_of_names(value: object) -> bool:
    if type(value) is not dict:
        return False
    return all(type(each) is str and each.isidentifier() for each in value.values())


def met_signature(
    package: Package,
    signature: Signature,
    definition: FunctionDefinition,
    caller: Caller,
    closure: Closure,
    signature_of: Callable[[Any], Signature | None],
) -> Signature | None:
    """The signature that callers really meet behind `*args` and `**kwargs`, if the body tells.

    Callees are found in the source, so that a skipped module's come out the same. `signature_of`
    describes one that is in the closure.
    """
    use = definition.binding.body.variadics
    if use is None or _declares_keywords(definition):
        return None
    callee = None
    if use.forward and use.forward.callee in closure:
        callee = signature_of(closure[use.forward.callee])
    elif use.forward:
        callee = _callee(package, use.forward, caller, closure, 0)
    return _met(signature, use, callee, closure)


def _callee(
    package: Package, forward: Forward, caller: Caller, closure: Closure, depth: int
) -> Signature | None:
    node = _with_constant_getattr(parse(forward.callee), closure)
    callee = callee_of(package.source, node, caller, forward.local_imports)
    if callee is None or depth > _MOST_CALLEES:
        return None
    function = callee.definition.binding
    if function.body.always_raises or not _TRANSPARENT.issuperset(function.decorators):
        return None
    signature = written_signature(package, callee.definition)
    if use := function.body.variadics:
        inside = caller_in(callee.definition)
        further = use.forward and _callee(package, use.forward, inside, {}, depth + 1)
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
        return _with_served(parameters.with_defaults(through, supplied), use, closure)
    served = _with_served(signature, use, closure)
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


def always_warns(
    package: Package, calls: Iterable[WarningCall], caller: Caller, depth: int = 0
) -> bool:
    certain = (call for call in calls if not call.if_passed)
    return any(warns_of_deprecation(package, call, caller, depth) for call in certain)


def warns_of_deprecation(
    package: Package, call: WarningCall, caller: Caller, depth: int = 0
) -> bool:
    node = parse(call.callee)
    callee = origin_of(package.source, node, caller, call.local_imports)
    name = (callee.name if callee else name_of(call.callee)).lower()
    if depth > _MOST_HELPERS or _HANDLES_WARNINGS.search(name):
        return False
    helper = callee_of(package.source, node, caller, call.local_imports)
    if not call.categories:
        if "warn" in name and "deprecat" in name:
            return True
        return helper is not None and _helper_warns(package, helper.definition, depth + 1)
    for text in call.categories:
        category = origin_of(package.source, parse(text), caller, call.local_imports)
        if category and _is_category(package, category):
            return "warn" in name or not _only_keeps_the_category(helper, caller)
    return False


def _only_keeps_the_category(helper: Callee | None, caller: Caller) -> bool:
    """At a module's top, `deprecated(name, DeprecationWarning)` retires that one name."""
    if not caller.is_module:
        return False
    calls = helper.definition.binding.body.warnings if helper else ()
    return not any(name_of(call.callee) == "warn" for call in calls)


def _helper_warns(package: Package, helper: FunctionDefinition, depth: int) -> bool:
    defaults = {each.name: each.default for each in helper.binding.parameters}
    calls = [
        call._replace(categories=tuple(defaults.get(each) or each for each in call.categories))
        for call in helper.binding.body.warnings
    ]
    return always_warns(package, calls, caller_in(helper), depth)


def _is_category(package: Package, origin: Origin) -> bool:
    def bases_of(origin: Origin) -> list[Origin | None]:
        """Its module may be imported only when the warning is raised."""
        definition = definition_of(origin)
        if is_class(live_object(origin)) or not defines_class(definition):
            return []
        return package.source.bases(definition)

    for each in filter(None, lineage(origin, bases_of)):
        if DEPRECATION_NAME.search(each.name):
            return True
        if is_class(cls := live_object(each)) and is_deprecation_category(cls):
            return True
    return False
