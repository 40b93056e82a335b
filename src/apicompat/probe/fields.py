"""Classes made of fields: dataclasses, attrs, pydantic, named tuples and TypedDicts."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from .expressions import UNKNOWN
from .facts import KEYWORD_ONLY, POSITIONAL, VAR_KEYWORD, Binding
from .members import Member, Members, attribute
from .objects import (
    attempt,
    class_attribute,
    class_dict,
    inherits,
    is_class,
    is_function,
    is_public,
    module_of,
    mro,
    qualname,
)
from .parameters import Parameter, Signature, parameters_of
from .source import Definition, Scope, dotted_parts, parse, runtime_value

_FIELD_MAKERS = ("field", "Field", "ib", "attrib", "attr")


class Declaration(NamedTuple):
    """A field as the source declares it."""

    scope: Scope
    annotation: ast.expr | None
    default: ast.expr | None
    definition: Definition


def form_of(cls: type) -> str:
    """Which of the class generators made it, if any."""
    if type(cls).__name__ == "_TypedDictMeta":
        return "typeddict"
    if inherits(cls, "enum", "Enum"):
        return "enum"
    if class_dict(cls).get("_is_protocol") is True:
        return "protocol"
    if inherits(cls, "pydantic", "BaseModel") and not module_of(cls).startswith("pydantic."):
        return "pydantic"
    if tuple in mro(cls) and type(class_attribute(cls, "_fields")) is tuple:
        return "namedtuple"
    if type(class_attribute(cls, "__dataclass_fields__")) is dict:
        return "dataclass"
    return "attrs" if class_attribute(cls, "__attrs_attrs__") is not None else ""


class Fields:
    def __init__(self, members: Members) -> None:
        self.members, self.annotations = members, members.annotations
        self.catalogue, self.source = members.catalogue, members.source
        self.expressions = members.annotations.expressions

    def describe(self, cls: type, form: str) -> dict[str, Member]:
        """The fields and the generated constructor, if this very class was given them."""
        names = class_dict(cls)
        if form == "typeddict":
            return self._keys(cls)
        if form == "pydantic":
            return self._model(cls)
        if form == "namedtuple" and "_fields" in names:
            return self._record(cls, {name: name for name in names["_fields"]}, "__new__")
        if form == "attrs" and "__attrs_attrs__" in names:
            aliases = {
                attempt(a, "alias") or a.name.lstrip("_"): a.name for a in names["__attrs_attrs__"]
            }
            found = self._record(cls, aliases, "__init__")
            for each in names["__attrs_attrs__"]:
                if (
                    each.name in found
                    and attempt(attempt(each, "on_setattr"), "__name__") == "frozen"
                ):
                    found[each.name].data["read_only"] = True
            return found
        if form == "dataclass" and "__dataclass_fields__" in names:
            kinds = {
                name: field._field_type.name
                for name, field in names["__dataclass_fields__"].items()
            }
            found = self._record(
                cls, {n: n for n in kinds if kinds[n] != "_FIELD_CLASSVAR"}, "__init__"
            )
            return {
                name: each for name, each in found.items() if kinds.get(name) != "_FIELD_INITVAR"
            }
        return {}

    def options(self, cls: type, form: str) -> Iterator[str]:
        config = _model_config(cls) if form == "pydantic" else {}
        setter = class_attribute(cls, "__setattr__")
        if (
            attempt(class_attribute(cls, "__dataclass_params__"), "frozen")
            or attempt(setter, "__name__") == "_frozen_setattrs"
            or config.get("frozen")
        ):
            yield "frozen"
        for extra, option in (("forbid", "forbids_extra"), ("allow", "allows_extra")):
            if config.get("extra") == extra:
                yield option

    def creation(self, cls: type) -> tuple[ast.Call, Definition] | None:
        """The call that made a class with no `class` statement."""
        places = []
        for path in (*self.catalogue.aliases.get(id(cls), ()), f"{module_of(cls)}.{qualname(cls)}"):
            parent, _, name = path.rpartition(".")
            module = self.source.module(parent)
            origin = module and self.source.lookup(module, name)
            if origin and origin.certain and origin.definition:
                places.append(
                    (origin.definition.binding.get("expression", "..."), origin.definition)
                )
        subclasses: list[type] = type.__subclasses__(cls)
        for subclass in subclasses:
            if definition := self.catalogue.definition(subclass):
                places += [(base, definition) for base in definition.binding["bases"]]
        for text, definition in places:
            if isinstance(call := parse(text), ast.Call):
                return call, definition
        return None

    def written_bases(self, cls: type) -> list[type]:
        """A TypedDict's ancestors, which only its source remembers."""
        found: list[type] = []
        definition = self.catalogue.definition(cls)
        for text in definition.binding["bases"] if definition else ():
            node = parse(text)
            assert definition is not None
            base = runtime_value(
                self.source,
                definition.scope,
                getattr(node, "value", node) if isinstance(node, ast.Subscript) else node,
            )
            if is_class(base) and base is not cls and form_of(base) == "typeddict":
                found += [each for each in (base, *self.written_bases(base)) if each not in found]
        return found

    def _declarations(self, classes: list[type]) -> dict[str, Declaration]:
        found: dict[str, Declaration] = {}
        for cls in reversed(classes):
            if definition := self.catalogue.definition(cls):
                for name, bindings in definition.binding["names"].items():
                    binding = next(
                        (b for b in bindings if b["kind"] in ("declare", "assign")), None
                    )
                    if binding and ("annotation" in binding or self._field_call(binding)):
                        found[name] = Declaration(
                            definition.body,
                            parse(binding["annotation"]) if "annotation" in binding else None,
                            parse(binding["expression"]) if "expression" in binding else None,
                            Definition(definition.module, binding),
                        )
            elif self.catalogue.owns(cls) and (creation := self.creation(cls)):
                found.update(_declared_in_call(cls, *creation))
        return found

    def _field_call(self, binding: Binding) -> bool:
        return _is_field_call(parse(binding.get("expression", "...")))

    def _annotation(self, declared: Declaration | None) -> str | None:
        if declared is None or declared.annotation is None:
            return None
        return self.annotations.spell_node(declared.annotation, declared.scope)

    def _default(self, declared: Declaration | None) -> str:
        if declared is None:
            return UNKNOWN
        node = declared.default
        for each in ast.walk(declared.annotation) if node is None and declared.annotation else ():
            node = each if isinstance(each, ast.Call) and _is_field_call(each) else node
        if isinstance(node, ast.Call) and _is_field_call(node):
            options = {keyword.arg: keyword.value for keyword in node.keywords}
            factory = options.get("default_factory") or options.get("factory")
            node = options.get("default") or next(iter(node.args), None)
            if factory:
                node = _called(factory)
        if (
            isinstance(node, ast.Call)
            and (dotted_parts(node.func) or [""])[-1] == "Factory"
            and node.args
        ):
            node = _called(node.args[0])
        if node is None:
            return UNKNOWN
        return self.expressions.spell(node, declared.scope, declared.definition.binding["line"])

    def _field(self, name: str, declared: Declaration | None, **facts: Any) -> Member:
        data = attribute(
            name, facts.pop("kind", "field"), annotation=self._annotation(declared), **facts
        )
        return Member(data, None, declared.definition if declared else None)

    def _record(self, cls: type, fields: dict[str, str], constructor: str) -> dict[str, Member]:
        """`fields` maps the constructor's parameters to attribute names."""
        declared = self._declarations(list(mro(cls)))
        found = {
            name: self._field(name, declared.get(name))
            for name in fields.values()
            if is_public(name)
        }
        function = class_dict(cls).get(constructor)
        function = attempt(function, "__func__", function)
        while is_generated(function) is False and hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        if is_generated(function):
            _, *parameters = parameters_of(function)
            parameters = [
                each._replace(
                    default=each.default and self._default(declared.get(fields.get(each.name, ""))),
                    annotation=self._annotation(declared.get(fields.get(each.name, ""))),
                )
                for each in parameters
            ]
            found[constructor] = self._constructor(cls, constructor, parameters)
        return found

    def _constructor(self, cls: type, name: str, parameters: list[Parameter]) -> Member:
        first = Parameter("cls" if name == "__new__" else "self", POSITIONAL)
        if any(each.name == first.name for each in parameters):
            first = first._replace(name="_" + first.name)
        data = {"name": name, "signature": Signature([first, *parameters])}
        return Member(data, None, self.catalogue.definition(cls))

    def _model(self, cls: type) -> dict[str, Member]:
        declared = self._declarations(list(mro(cls)))
        names, config = class_dict(cls), _model_config(cls)
        by_name = any(
            config.get(k)
            for k in ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
        )
        fields = (
            names.get("__pydantic_fields__") or names.get("model_fields") or names.get("__fields__")
        )
        found, parameters = {}, []
        for name, field in fields.items() if type(fields) is dict else ():
            required = field.is_required() if hasattr(field, "is_required") else field.required
            alias, *others = _aliases(field) or [name]
            keyword = alias if alias.isidentifier() and not by_name else name
            found[name] = self._field(
                name,
                declared.get(name),
                wire_names=sorted({alias, *others} - {keyword}),
                read_only=bool(attempt(field, "frozen")),
                deprecated=bool(attempt(field, "deprecated")),
            )
            default = None if required else self._default(declared.get(name))
            parameters.append(
                Parameter(keyword, KEYWORD_ONLY, default, self._annotation(declared.get(name)))
            )
        owned = (class_dict(base) for base in mro(cls) if self.catalogue.owns(base))
        if all(_takes_only_keywords(each["__init__"]) for each in owned if "__init__" in each):
            unique = {each.name: each for each in parameters}
            found["__init__"] = self._constructor(cls, "__init__", list(unique.values()))
        return found

    def _keys(self, cls: type) -> dict[str, Member]:
        declared = self._declarations([cls, *self.written_bases(cls)])
        names = class_dict(cls)
        required = names.get("__required_keys__", frozenset())
        found = {}
        for key in required | names.get("__optional_keys__", frozenset()):
            each = declared.get(key)
            # With postponed annotations, the class itself never sees these.
            marks = (
                self.annotations.qualifiers(each.annotation, each.scope)
                if each and each.annotation
                else set()
            )
            found[key] = self._field(
                key,
                each,
                kind="key",
                required="Required" in marks or (key in required and "NotRequired" not in marks),
                read_only="ReadOnly" in marks,
            )
        return found


def is_generated(function: Any) -> bool:
    """Compiled from text, as the class generators compile their methods."""
    code = attempt(function, "__code__")
    return (
        code is not None
        and code.co_filename.startswith("<")
        and "frozen" not in code.co_filename[:8]
    )


def _takes_only_keywords(initializer: Any) -> bool:
    """`__init__(self, **data)`, which leaves it to the fields to say what a model takes."""
    kinds = [each.kind for each in parameters_of(initializer)] if is_function(initializer) else []
    return kinds[1:] == [VAR_KEYWORD]


def _aliases(field: Any) -> list[str]:
    """The keys under which a pydantic field is given, if not its name."""
    alias = attempt(field, "validation_alias")
    choices = [each for each in attempt(alias, "choices", [alias]) if type(each) is str]
    return choices or list(filter(None, [attempt(field, "alias")]))


def _model_config(cls: type) -> dict[str, Any]:
    config = class_attribute(cls, "model_config")
    if type(config) is dict:
        return config
    old_style = class_attribute(cls, "__config__")
    return {
        key: attempt(old_style, key)
        for key in ("frozen", "extra", "allow_population_by_field_name")
    }


def _is_field_call(node: ast.expr) -> bool:
    parts = dotted_parts(node.func) if isinstance(node, ast.Call) else None
    return parts is not None and parts[-1].lstrip("_") in _FIELD_MAKERS


def _called(factory: ast.expr) -> ast.expr:
    return factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])


def _declared_in_call(cls: type, call: ast.Call, definition: Definition) -> dict[str, Declaration]:
    """Fields given as `{"x": int}`, `[("x", int, 0)]` or `"x y", defaults=[0]`."""
    rows: list[list[Any]] = []
    listed = call.args[1] if len(call.args) > 1 else None
    if isinstance(listed, ast.Dict):
        rows = [[key, value] for key, value in zip(listed.keys, listed.values, strict=True)]
    elif isinstance(listed, (ast.List, ast.Tuple)):
        rows = [
            each.elts for each in listed.elts if isinstance(each, ast.Tuple) and len(each.elts) > 1
        ]
    found = {
        name.value: Declaration(definition.scope, annotation, next(iter(rest), None), definition)
        for name, annotation, *rest in rows
        if isinstance(name, ast.Constant) and isinstance(name.value, str)
    }
    for keyword in call.keywords:
        if keyword.arg == "defaults" and isinstance(keyword.value, (ast.List, ast.Tuple)):
            fields = reversed(class_dict(cls).get("_fields", ()))
            for name, default in zip(fields, reversed(keyword.value.elts), strict=False):
                found[name] = Declaration(definition.scope, None, default, definition)
    return found
