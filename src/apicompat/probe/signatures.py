"""The signature that callers meet, through wrappers, partials and bound methods."""

from __future__ import annotations

import ast
import functools
import re
import types
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .annotations import Annotations
from .constants import NotConstantError, shorten, spell
from .exports import DEPRECATIONS
from .expressions import UNKNOWN
from .facts import (
    KEYWORD_ONLY,
    POSITIONAL,
    POSITIONAL_ONLY,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    extract,
    is_decorated,
)
from .objects import (
    NATIVE_ROUTINES,
    attempt,
    class_attribute,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_stdlib,
    module_of,
)
from .source import Definition, Scope, parse, runtime_value
from .stubs import declared_overloads

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x80, 0x200
_KINDS = (POSITIONAL_ONLY, POSITIONAL, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD)
_MOST_WRAPPERS = 100


class Parameter(NamedTuple):
    name: str
    kind: str
    default: str | None = None
    annotation: str | None = None


class Signature(NamedTuple):
    parameters: Sequence[Parameter]
    returns: str | None = None
    type_parameters: Sequence[str] = ()


class Shape(NamedTuple):
    """What is known of a callable. Without a signature it is opaque."""

    signature: Signature | None = None
    overloads: Sequence[Signature] = ()
    is_async: bool = False
    is_generator: bool = False
    is_context_manager: bool = False
    deprecated: bool = False
    definition: Definition | None = None


class Signatures:
    def __init__(self, annotations: Annotations) -> None:
        self.annotations, self.expressions = annotations, annotations.expressions
        self.catalogue, self.source = annotations.catalogue, annotations.source

    def shape(self, value: Any, made_by: Definition | None = None, depth: int = 0) -> Shape:
        """`made_by` is the assignment that made the callable, if one did."""
        if depth > _MOST_WRAPPERS:
            return Shape()
        depth += 1
        if is_function(value):
            return self._function(value, made_by, depth)
        if type(value) in (staticmethod, classmethod):
            return self.shape(value.__func__, made_by, depth)
        if type(value) is types.MethodType:
            return _each_signature(self.shape(value.__func__, None, depth), _without_first)
        if is_a(value, (functools.partial, functools.partialmethod)):
            return self._partial(value, made_by, depth)
        if type(value) is functools.singledispatchmethod:
            return self.shape(value.func, None, depth)
        if is_class(value):
            initializer = self.shape(class_attribute(value, "__init__"), None, depth)
            return _each_signature(initializer, _without_first)
        if is_a(value, NATIVE_ROUTINES):
            return self._native(value)
        call = class_attribute(type(value), "__call__")
        if call is None and "__wrapped__" not in instance_dict(value):
            return Shape()
        outer = Shape()
        if is_function(call) and self.source.owns(module_of(type(value))):
            outer = _each_signature(self.shape(call, None, depth), _without_first)
        return self._through_wrapper(value, outer, depth)

    def declared(self, definition: Definition) -> Shape:
        """A function as its `def` alone describes it: in a stub, or with nothing but overloads."""
        binding = definition.binding
        overloads = [
            self._written(Definition(definition.module, b)) for b in declared_overloads(definition)
        ]
        return Shape(
            None if overloads else self._written(definition),
            overloads,
            is_async=binding.get("is_async", False),
            deprecated=not overloads and is_decorated(binding, "deprecated"),
            definition=definition,
        )

    def with_stub(self, shape: Shape, stub: Definition) -> Shape:
        """Types come from the stub; so do the parameters, unless there is Python code to ask."""
        declared = self.declared(stub)
        deprecated = shape.deprecated or declared.deprecated
        if shape.definition is None:
            return declared._replace(deprecated=deprecated)
        signature = shape.signature
        if signature and declared.signature:
            types_ = {each.name: each.annotation for each in declared.signature.parameters}
            parameters = [
                p._replace(annotation=types_.get(p.name, p.annotation))
                for p in signature.parameters
            ]
            signature = declared.signature._replace(parameters=parameters)
        overloads = declared.overloads or shape.overloads
        return shape._replace(signature=signature, overloads=overloads, deprecated=deprecated)

    def warns(self, category: str | None, scope: Scope) -> bool:
        """Whether a warning's category, as the source spells it, is a deprecation."""
        if not category:
            return False
        value = runtime_value(self.source, scope, parse(category))
        if is_class(value):
            return issubclass(value, DEPRECATIONS)
        return category.endswith("DeprecationWarning")

    def _function(self, function: Any, made_by: Definition | None, depth: int) -> Shape:
        code = function.__code__
        home = str(attempt(function, "__globals__", {}).get("__name__"))
        definition = self._definition(code, home)
        is_wrapper = "__wrapped__" in instance_dict(function)
        if not is_wrapper and not self.source.owns(home):
            if is_stdlib(home) or self.catalogue.foreign_name(function):
                return Shape()  # it changes with Python or with a dependency, not with this package
        signature = Signature(parameters_of(function))
        shape = Shape(
            signature,
            is_async=bool(code.co_flags & (_COROUTINE | _ASYNC_GENERATOR)),
            is_generator=bool(code.co_flags & (_GENERATOR | _ASYNC_GENERATOR)),
            is_context_manager=home == "contextlib" and code.co_name == "helper",
            definition=definition,
        )
        if definition:
            binding = definition.binding
            signature = _filled(signature, self._written(definition))
            shape = shape._replace(
                signature=self._factory_defaults(signature, function, made_by),
                overloads=[
                    self._written(Definition(definition.module, b))
                    for b in binding.get("overloads", ())
                ],
                deprecated=self.warns(binding.get("warns"), definition.scope),
            )
        return self._through_wrapper(function, shape, depth)

    def _definition(self, code: Any, home: str) -> Definition | None:
        if is_stdlib(home) and not self.source.owns(home):
            return None
        # Bytecode that was moved or copied still names the file that it was compiled from.
        module = self.source.module(home)
        if module is None or not module.file.endswith(re.split(r"[/\\]", code.co_filename)[-1]):
            if not code.co_filename.endswith(".py"):
                return None
            module = self.source.file(code.co_filename, home)
        binding = module.facts["functions"].get(code.co_firstlineno)
        return Definition(module, binding) if binding else None

    def _through_wrapper(self, wrapper: Any, outer: Shape, depth: int) -> Shape:
        names = instance_dict(wrapper)
        shape = outer
        if "__wrapped__" in names:
            shape = _wrapping(outer, self.shape(names["__wrapped__"], None, depth))
        if "__deprecated__" in names:
            shape = shape._replace(deprecated=True)
        has_own = class_attribute(type(wrapper), "__signature__") is not None
        stated: Any = attempt(wrapper, "__signature__") if has_own else names.get("__signature__")
        if module_of(type(stated)) == "inspect" and _is_open(outer.signature):
            stated_signature = Signature(
                [
                    Parameter(p.name, _KINDS[p.kind], None if p.default is p.empty else UNKNOWN)
                    for p in stated.parameters.values()
                ]
            )
            shape = shape._replace(signature=_filled(stated_signature, shape.signature))
        return shape

    def _written(self, definition: Definition) -> Signature:
        binding, scope = definition.binding, definition.scope
        rows = binding["parameters"]
        texts = [*(row[2] for row in rows), binding.get("returns")]
        variables: list[str] = []
        if any(texts):
            context = self.annotations.context(scope, binding)
            templates = [text and self.annotations.template(text, context) for text in texts]
            texts, variables = self.annotations.name_variables(templates, scope)
        parameters = [
            Parameter(
                name,
                kind,
                default and self.expressions.default(default, scope, binding["line"]),
                text,
            )
            for (name, kind, _, default), text in zip(rows, texts, strict=False)
        ]
        return Signature(_by_convention(parameters), texts[-1], variables)

    def _factory_defaults(
        self, signature: Signature, function: Any, made_by: Definition | None
    ) -> Signature:
        """A default that a factory took from one of its constant arguments."""
        call = parse(made_by.binding.get("expression", "...")) if made_by else None
        if made_by is None or not isinstance(call, ast.Call):
            return signature
        given = []
        for node in (*call.args, *(keyword.value for keyword in call.keywords)):
            try:
                given.append(self.expressions.constants.evaluate(node, made_by.scope))
            except NotConstantError:
                return signature
        plain = [each for each in given if type(each) in (str, bytes, int, float, bool, type(None))]
        texts = {
            name: shorten(spell(constant))
            for name, value in _defaults(function).items()
            for constant in plain
            if type(constant) is type(value) and constant == value
        }
        parameters = [
            p._replace(default=texts.get(p.name, UNKNOWN)) if p.default == UNKNOWN else p
            for p in signature.parameters
        ]
        return signature._replace(parameters=parameters)

    def _partial(self, partial: Any, made_by: Definition | None, depth: int) -> Shape:
        texts = dict.fromkeys(partial.keywords, UNKNOWN)
        call = parse(made_by.binding.get("expression", "...")) if made_by else None
        if made_by and isinstance(call, ast.Call):
            for keyword in call.keywords:
                if keyword.arg in texts:
                    line = made_by.binding["line"]
                    texts[keyword.arg] = self.expressions.spell(keyword.value, made_by.scope, line)
        start = int(is_a(partial, functools.partialmethod))
        shape = self.shape(partial.func, None, depth)
        return _each_signature(shape, lambda each: _applied(each, start, len(partial.args), texts))

    def _native(self, routine: Any) -> Shape:
        owner = attempt(routine, "__objclass__") or attempt(routine, "__self__")
        home = module_of(owner) if is_class(owner) else str(attempt(routine, "__module__"))
        is_slot = is_a(routine, (types.WrapperDescriptorType, types.MethodWrapperType))
        if is_slot or routine.__name__ == "__new__" or not self.source.owns(home):
            return Shape()  # CPython's own texts come and go between versions
        return Shape(text_signature(attempt(routine, "__text_signature__")))


def text_signature(text: object) -> Signature | None:
    if type(text) is not str:
        return None
    text = (
        re.sub(r"^\(\$module(, /)?(, )?", "(", text)
        .replace("$", "")
        .replace("<unrepresentable>", "...")
    )
    try:
        (binding,) = extract(f"def f{text}: pass")["functions"].values()
    except (SyntaxError, ValueError):
        return None
    return Signature(
        [Parameter(name, kind, default) for name, kind, _, default in binding["parameters"]]
    )


def _defaults(function: Any) -> dict[str, Any]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    found = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    return found | (function.__kwdefaults__ or {})


def parameters_of(function: Any) -> list[Parameter]:
    """From the code object: unlike `inspect.signature`, it evaluates no annotation."""
    code, defaults = function.__code__, _defaults(function)
    named = code.co_argcount + code.co_kwonlyargcount
    kinds = [POSITIONAL_ONLY] * code.co_posonlyargcount
    kinds += [POSITIONAL] * (code.co_argcount - len(kinds)) + [
        KEYWORD_ONLY
    ] * code.co_kwonlyargcount
    found = [
        Parameter(name, kind, UNKNOWN if name in defaults else None)
        for name, kind in zip(code.co_varnames, kinds, strict=False)
    ]
    variadic = iter(code.co_varnames[named:])
    if code.co_flags & _VARARGS:
        found.insert(code.co_argcount, Parameter(next(variadic, "args"), VAR_POSITIONAL))
    if code.co_flags & _VARKEYWORDS:
        found.append(Parameter(next(variadic, "kwargs"), VAR_KEYWORD))
    return found


def _by_convention(parameters: list[Parameter]) -> list[Parameter]:
    """`__x` is the older spelling of a positional-only parameter."""
    for index in reversed(range(len(parameters))):
        name, kind, *_ = parameters[index]
        if kind == POSITIONAL and name.startswith("__") and not name.endswith("__"):
            leading = [each._replace(kind=POSITIONAL_ONLY) for each in parameters[: index + 1]]
            return leading + parameters[index + 1 :]
    return parameters


def _filled(real: Signature, written: Signature | None) -> Signature:
    """The real parameters, with the defaults and types that the source gives those names."""
    if written is None:
        return real
    by_name = {each.name: each for each in written.parameters}
    parameters = []
    for each in real.parameters:
        twin = by_name.get(each.name) or by_name.get("__" + each.name.partition("__")[2])
        if twin:
            default = each.default and (twin.default or UNKNOWN)
            each = Parameter(twin.name, each.kind, default, twin.annotation)
        parameters.append(each)
    return written._replace(parameters=_by_convention(parameters))


def _is_open(signature: Signature | None) -> bool:
    kinds = {each.kind for each in signature.parameters} if signature else None
    return kinds is None or {VAR_POSITIONAL, VAR_KEYWORD} <= kinds


def _passes_through(outer: Signature | None, inner: Signature | None) -> bool:
    """`(*args, **kwargs)`, perhaps after the wrapped function's own first parameters."""
    if outer is None:
        return True
    leading = [p.name for p in outer.parameters if p.kind in (POSITIONAL_ONLY, POSITIONAL)]
    wrapped = [p.name for p in inner.parameters] if inner else []
    return _is_open(outer) and leading == wrapped[: len(leading)]


def _wrapping(outer: Shape, inner: Shape) -> Shape:
    signature, overloads = outer.signature, outer.overloads
    if _passes_through(signature, inner.signature):
        signature, overloads = _with_keywords_of(inner.signature, outer.signature), inner.overloads
    elif signature and outer.definition is None:  # generated to match what it wraps
        signature, overloads = _filled(signature, inner.signature), inner.overloads
    is_async, is_generator = outer.is_async, outer.is_generator
    converts = outer.definition is not None and outer.definition.binding.get("converts")
    if not (is_async or is_generator or converts):
        is_async, is_generator = inner.is_async, inner.is_generator
    is_context_manager = outer.is_context_manager or inner.is_context_manager
    return Shape(
        signature,
        overloads,
        is_async,
        is_generator and not is_context_manager,
        is_context_manager,
        outer.deprecated or inner.deprecated,
        inner.definition or outer.definition,
    )


def _with_keywords_of(inner: Signature | None, outer: Signature | None) -> Signature | None:
    if inner is None or outer is None:
        return inner
    known = {each.name for each in inner.parameters}
    extra = [
        p
        for p in outer.parameters
        if p.kind == KEYWORD_ONLY and p.name[0] != "_" and p.name not in known
    ]
    merged = sorted([*inner.parameters, *extra], key=lambda each: _KINDS.index(each.kind))
    return inner._replace(parameters=merged)


def _each_signature(shape: Shape, change: Any) -> Shape:
    signature = shape.signature and change(shape.signature)
    return shape._replace(signature=signature, overloads=[change(each) for each in shape.overloads])


def _without_first(signature: Signature) -> Signature:
    return _applied(signature, 0, 1, {})


def _applied(
    signature: Signature, start: int, count: int, keywords: Mapping[str, str]
) -> Signature:
    """What is left to pass once some arguments are given."""
    parameters = []
    by_keyword = False
    for index, each in enumerate(signature.parameters):
        if each.kind in (POSITIONAL_ONLY, POSITIONAL) and start <= index < start + count:
            continue
        if each.name in keywords and each.kind in (POSITIONAL, KEYWORD_ONLY):
            by_keyword = by_keyword or each.kind == POSITIONAL
            each = each._replace(default=keywords[each.name])
        if by_keyword and each.kind == POSITIONAL:
            each = each._replace(kind=KEYWORD_ONLY)
        if not (by_keyword and each.kind == VAR_POSITIONAL):
            parameters.append(each)
    return signature._replace(parameters=parameters)
