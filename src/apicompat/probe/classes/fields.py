"""Classes made of fields: dataclasses, attrs, pydantic, msgspec, named tuples and TypedDicts."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ...model.api import Attribute, Parameter, ParameterKind, in_order
from ...model.conditions import ALWAYS, NEVER
from ...model.values import UNKNOWN
from ..expressions.annotations import is_required_key, qualifiers_of
from ..forms import ClassForm, is_generated, model_settings
from ..hosts.variants import when_declared
from ..members.described import Described, DescribedMembers
from ..members.signatures import parameters_of
from ..objects import attempt, class_dict, is_function, is_public, mro
from ..package import Package
from .bases import typed_dict_ancestors
from .written_fields import (
    WrittenField,
    constructor_taking,
    described_field,
    field_parameter,
    is_proved_alias,
    written_fields,
)

MODEL_INTERNALS = ("model_config", "model_fields", "model_computed_fields", "model_post_init")
_TAKES_NAMES = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")


class _ModelField(NamedTuple):
    """Of a pydantic or a msgspec class, less what its source adds."""

    name: str
    attribute: Attribute | None
    parameter: Parameter | None


def describe_fields(package: Package, cls: type, form: ClassForm | None) -> DescribedMembers:
    """The fields and the generated constructor, if this very class was given them."""
    names = class_dict(cls)
    if form == "typeddict":
        return _typed_dict(package, cls)
    if form == "msgspec":
        return _model(package, cls, _struct_fields(package, cls))
    if form == "pydantic" or _is_pydantic_dataclass(cls):
        members = _model(package, cls, _pydantic_fields(package, cls))
        if form == "pydantic" and not _takes_its_fields(package, cls):
            del members["__init__"]
        return members
    if form == "namedtuple" and "_fields" in names:
        return _record(package, cls, {name: name for name in names["_fields"]}, "__new__")
    if form == "attrs" and "__attrs_attrs__" in names:
        return _attrs(package, cls, names["__attrs_attrs__"])
    if form == "dataclass" and "__dataclass_fields__" in names:
        return _dataclass(package, cls, names["__dataclass_fields__"])
    return {}


def _attrs(package: Package, cls: type, fields: Iterable[Any]) -> DescribedMembers:
    by_parameter = {}
    frozen = set()
    for field in fields:
        by_parameter[attempt(field, "alias") or field.name.lstrip("_")] = field.name
        if attempt(attempt(field, "on_setattr"), "__name__") == "frozen":
            frozen.add(field.name)
    return _record(package, cls, by_parameter, "__init__", frozen)


def _dataclass(package: Package, cls: type, fields: Mapping[str, Any]) -> DescribedMembers:
    roles = {name: field._field_type.name for name, field in fields.items()}
    by_parameter = {name: name for name, role in roles.items() if role != "_FIELD_CLASSVAR"}
    members = _record(package, cls, by_parameter, "__init__")
    return {name: each for name, each in members.items() if roles.get(name) != "_FIELD_INITVAR"}


def _record(
    package: Package,
    cls: type,
    fields: Mapping[str, str],
    constructor: str,
    frozen: Collection[str] = (),
) -> DescribedMembers:
    """`fields` gives the attribute's name for each of the constructor's parameters."""
    written = written_fields(package, mro(cls))
    members = {}
    for name in filter(is_public, fields.values()):
        attribute = Attribute(name, "field", read_only=name in frozen)
        members[name] = described_field(package, attribute, written.get(name))
    if function := _generated_function(class_dict(cls).get(constructor)):
        parameters = []
        for each in parameters_of(function)[1:]:
            name = fields.get(each.name, each.name)
            field = written.get(fields.get(each.name, ""))
            parameter = field_parameter(package, each, field)
            if not is_proved_alias(package, cls, name, field, each.name):
                parameter = dataclasses.replace(parameter, name=name.lstrip("_"))
            parameters.append(parameter)
        made = constructor_taking(parameters, constructor)
        members[constructor] = Described(made, None, package.statements.find(cls))
    return members


def _typed_dict(package: Package, cls: type) -> DescribedMembers:
    written = written_fields(package, [cls, *typed_dict_ancestors(package, cls)])
    required = class_dict(cls).get("__required_keys__", frozenset())
    optional = class_dict(cls).get("__optional_keys__", frozenset())
    members = {}
    for key in required | optional:
        members[key] = _typed_dict_key(package, key, written.get(key), is_total=key in required)
    is_total = bool(class_dict(cls).get("__total__"))
    for key, field in written.items():
        when = when_declared(package.hosts, field.definition)
        if when not in (ALWAYS, NEVER):
            described = _typed_dict_key(package, key, field, is_total=is_total)
            members[key] = described.changed(when=when)
    return members


def _typed_dict_key(
    package: Package, key: str, field: WrittenField | None, *, is_total: bool
) -> Described:
    qualifiers: set[str] = set()
    if field and field.annotation:  # with postponed annotations, the class itself never sees these
        qualifiers = qualifiers_of(package.source, field.annotation, field.definition.scope)
    required = is_required_key(qualifiers, is_total)
    attribute = Attribute(key, "key", required=required, read_only="ReadOnly" in qualifiers)
    return described_field(package, attribute, field)


def _generated_function(constructor: Any) -> Any:
    """The function that a class generator wrote, under any wrappers; None if there is none."""
    function = attempt(constructor, "__func__", constructor)
    while not is_generated(function):
        if not hasattr(function, "__wrapped__"):
            return None
        function = function.__wrapped__
    return function


def _model(package: Package, cls: type, fields: Iterable[_ModelField]) -> DescribedMembers:
    written = written_fields(package, mro(cls))
    members = {}
    parameters = []
    for name, attribute, parameter in fields:
        if attribute:
            members[name] = described_field(package, attribute, written.get(name))
        if parameter:
            parameters.append(field_parameter(package, parameter, written.get(name)))
    by_keyword = {each.name: each for each in in_order(parameters)}
    constructor = constructor_taking(list(by_keyword.values()), "__init__")
    members["__init__"] = Described(constructor, None, package.statements.find(cls))
    return members


def _takes_its_fields(package: Package, model: type) -> bool:
    """Unless the package gives it an `__init__` that is more than `(self, **data)`."""
    for base in package.own_bases(model):
        if "__init__" in class_dict(base):
            initializer = class_dict(base)["__init__"]
            if not is_function(initializer):
                return False
            if [each.kind for each in parameters_of(initializer)[1:]] != ["var_keyword"]:
                return False
    return True


def _pydantic_fields(package: Package, cls: type) -> Iterator[_ModelField]:
    names = class_dict(cls)
    fields = names.get("__pydantic_fields__") or names.get("model_fields")
    fields = fields or names.get("__fields__")
    if type(fields) is not dict:
        return
    written = written_fields(package, mro(cls))
    settings = model_settings(cls)
    takes_names = any(map(settings.get, _TAKES_NAMES))
    for name, field in fields.items():
        aliases = [
            each
            for each in _aliases_of(field)
            if is_proved_alias(package, cls, name, written.get(name), each)
        ]
        if settings.get("validate_by_alias") is False:
            aliases = []
        yield _pydantic_field(cls, name, field, *_keys_of_field(name, aliases, takes_names))


def _pydantic_field(
    cls: type, name: str, field: Any, keyword: str, wire_names: tuple[str, ...]
) -> _ModelField:
    attribute = Attribute(
        name,
        "field",
        wire_names=wire_names,
        read_only=bool(attempt(field, "frozen")),
        deprecated=bool(attempt(field, "deprecated")),
    )
    is_required = field.is_required() if hasattr(field, "is_required") else field.required
    plain = class_dict(cls).get("__dataclass_fields__", {}).get(name)
    is_positional = plain is not None and True not in (plain.kw_only, attempt(field, "kw_only"))
    is_parameter = plain is None or (plain.init and attempt(field, "init") is not False)
    is_attribute = plain is None or plain._field_type.name != "_FIELD_INITVAR"
    parameter = _parameter(keyword, is_positional=is_positional, is_required=is_required)
    return _ModelField(
        name, attribute if is_attribute else None, parameter if is_parameter else None
    )


def _is_pydantic_dataclass(cls: type) -> bool:
    return class_dict(cls).keys() >= {"__pydantic_fields__", "__dataclass_fields__"}


def _keys_of_field(name: str, aliases: list[str], takes_names: bool) -> tuple[str, tuple[str, ...]]:
    """The constructor's keyword, and all the keys that are taken, unless that is just the name."""
    keys = sorted({*aliases, name} if takes_names or not aliases else set(aliases))
    keyword = name if name in keys else next(filter(str.isidentifier, keys), name)
    return keyword, () if keys == [name] else tuple(keys)


def _aliases_of(field: Any) -> list[str]:
    """The keys under which a field is given, if not its name."""
    alias = attempt(field, "validation_alias")
    if choices := [each for each in attempt(alias, "choices", [alias]) if type(each) is str]:
        return choices
    if alias := attempt(field, "alias"):
        return [alias]
    return []


def _struct_fields(package: Package, cls: Any) -> Iterator[_ModelField]:
    """A setting of the whole class may have made an encoded name, so no source need show it."""
    names = cls.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(cls.__struct_defaults__), strict=False))
    for name, key in zip(names, cls.__struct_encode_fields__, strict=True):
        wire_names = (key,) if key != name and not package.loader.secrets.gave(key) else ()
        attribute = Attribute(name, "field", wire_names=wire_names) if is_public(name) else None
        is_required = name not in defaults or type(defaults[name]).__name__ == "NoDefaultType"
        is_positional = name in cls.__match_args__
        parameter = _parameter(name, is_positional=is_positional, is_required=is_required)
        yield _ModelField(name, attribute, parameter)


def _parameter(keyword: str, *, is_positional: bool, is_required: bool) -> Parameter:
    kind: ParameterKind = "positional" if is_positional else "keyword_only"
    return Parameter(keyword, kind, None if is_required else UNKNOWN)
