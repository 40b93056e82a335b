"""The signature that callers meet, through wrappers, partials and bound methods."""

from __future__ import annotations

import ast
import functools
import types
from collections.abc import Sequence
from typing import Any, NamedTuple

from .annotations import Annotations
from .constants import NotConstantError, shorten, spell
from .exports import DEPRECATIONS
from .expressions import UNKNOWN
from .facts import (
    KEYWORD_ONLY,
    VAR_KEYWORD,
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
from .parameters import (
    KINDS,
    Parameter,
    Signature,
    applied,
    by_convention,
    defaults_of,
    dispatching,
    filled,
    is_open_ended,
    parameters_of,
    passes_through,
    text_signature,
    with_keywords_of,
    without_first,
)
from .source import Definition, Scope, dotted_parts, parse, runtime_value
from .stubs import declared_overloads

_GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x20, 0x80, 0x200
_MOST_WRAPPERS = 100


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
            return _each_signature(self.shape(value.__func__, None, depth), without_first)
        if is_a(value, (functools.partial, functools.partialmethod)):
            return self._partial(value, made_by, depth)
        if type(value) is functools.singledispatchmethod:
            count = 1 if type(value.func) is staticmethod else 2
            shape = self.shape(value.func, None, depth)
            return _each_signature(shape, lambda each: dispatching(each, count))
        if is_class(value):
            initializer = self.shape(class_attribute(value, "__init__"), None, depth)
            return _each_signature(initializer, without_first)
        if is_a(value, NATIVE_ROUTINES):
            return self._native(value)
        call = class_attribute(type(value), "__call__")
        if call is None and "__wrapped__" not in instance_dict(value):
            return Shape()
        outer = Shape()
        if is_function(call) and self.source.owns(module_of(type(value))):
            outer = _each_signature(self.shape(call, None, depth), without_first)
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
        signature, overloads, deprecated = Signature(parameters_of(function)), [], False
        if definition:
            binding = definition.binding
            signature = filled(signature, self._written(definition))
            signature = self._with_unpacked_keys(signature, definition)
            signature = self._factory_defaults(signature, function, made_by)
            for overload in binding.get("overloads", ()):
                overloads.append(self._written(Definition(definition.module, overload)))
            deprecated = "warns" in binding and self.warns(binding["warns"], definition.scope)
        shape = Shape(
            signature,
            overloads,
            is_async=bool(code.co_flags & (_COROUTINE | _ASYNC_GENERATOR)),
            is_generator=bool(code.co_flags & (_GENERATOR | _ASYNC_GENERATOR)),
            is_context_manager=home == "contextlib" and code.co_name == "helper",
            deprecated=deprecated,
            definition=definition,
        )
        if not instance_dict(function) and type(function) is types.FunctionType:
            return shape
        shape = self._through_wrapper(function, shape, depth)
        if home == "functools" and "dispatch" in instance_dict(function):
            return _each_signature(shape, lambda each: dispatching(each, 1))
        return shape

    def _with_unpacked_keys(self, signature: Signature, definition: Definition) -> Signature:
        """`**options: Unpack[_Options]` names keywords that no golden of a class would show."""
        rows = definition.binding["parameters"]
        if not rows or rows[-1][1] != VAR_KEYWORD or "Unpack[" not in (rows[-1][2] or ""):
            return signature
        keys = self._keys(
            parse(str(rows[-1][2]).strip("'\"").partition("[")[2][:-1]), definition.scope
        )
        return with_keywords_of(signature, Signature(list(keys.values()))) or signature

    def _keys(self, node: ast.expr, scope: Scope, depth: int = 0) -> dict[str, Parameter]:
        parts = dotted_parts(
            parse(node.value)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
            else node
        )
        origin = self.source.resolve(scope, parts, typing=True) if parts else None
        cls = origin.definition if origin else None
        if not origin or not cls or cls.binding["kind"] != "class" or depth > _MOST_WRAPPERS:
            return {}
        if not depth and self.catalogue.path_of(origin):
            return {}
        keys = {}
        for base in cls.binding["bases"]:
            keys.update(self._keys(parse(base), cls.scope, depth + 1))
        for name, (binding, *_) in cls.binding["names"].items():
            if "annotation" in binding:
                annotation = self.annotations.spell(binding["annotation"], cls.body)
                keys[name] = Parameter(name, KEYWORD_ONLY, UNKNOWN, annotation)
        return keys

    def _definition(self, code: Any, home: str) -> Definition | None:
        if is_stdlib(home) and not self.source.owns(home):
            return None
        # Bytecode that was moved or copied still names the file that it was compiled from.
        module = self.source.module(home)
        if module is None or not module.file.endswith(_base_name(code.co_filename)):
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
        if module_of(type(stated)) == "inspect" and is_open_ended(outer.signature):
            stated_signature = Signature(
                [
                    Parameter(p.name, KINDS[p.kind], None if p.default is p.empty else UNKNOWN)
                    for p in stated.parameters.values()
                ]
            )
            shape = shape._replace(signature=filled(stated_signature, shape.signature))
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
        return Signature(by_convention(parameters), texts[-1], variables)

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
            for name, value in defaults_of(function).items()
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
        return _each_signature(shape, lambda each: applied(each, start, len(partial.args), texts))

    def _native(self, routine: Any) -> Shape:
        owner = attempt(routine, "__objclass__") or attempt(routine, "__self__")
        home = module_of(owner) if is_class(owner) else str(attempt(routine, "__module__"))
        is_slot = is_a(routine, (types.WrapperDescriptorType, types.MethodWrapperType))
        if is_slot or routine.__name__ == "__new__" or not self.source.owns(home):
            return Shape()  # CPython's own texts come and go between versions
        return Shape(text_signature(attempt(routine, "__text_signature__")))


def _base_name(file: str) -> str:
    return file.rpartition("/")[2].rpartition("\\")[2]


def _wrapping(outer: Shape, inner: Shape) -> Shape:
    signature, overloads = outer.signature, outer.overloads
    if passes_through(signature, inner.signature):
        signature, overloads = with_keywords_of(inner.signature, outer.signature), inner.overloads
    elif signature and outer.definition is None:  # generated to match what it wraps
        signature, overloads = filled(signature, inner.signature), inner.overloads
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


def _each_signature(shape: Shape, change: Any) -> Shape:
    signature = shape.signature and change(shape.signature)
    return shape._replace(signature=signature, overloads=[change(each) for each in shape.overloads])
