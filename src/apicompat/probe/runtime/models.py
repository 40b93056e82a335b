"""The fields and settings of a pydantic model, in any version of pydantic."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

from .objects import attempt, class_attribute, class_dict, mro

MODEL_INTERNALS = ("model_config", "model_fields", "model_computed_fields", "model_post_init")
_TAKES_NAMES = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
_OPTION_OF_EXTRA = {"forbid": "forbids_extra", "allow": "allows_extra"}


class ModelField(NamedTuple):
    name: str
    keyword: str  # under which the constructor takes it
    wire_names: tuple[str, ...]
    is_required: bool
    is_frozen: bool = False
    is_deprecated: bool = False
    is_positional: bool = False
    is_parameter: bool = True
    is_attribute: bool = True


def model_fields(cls: type, is_proved: Callable[[str, str], bool]) -> list[ModelField]:
    """`is_proved` takes a field's name and an alias, and says if that may be recorded."""
    names = class_dict(cls)
    fields = names.get("__pydantic_fields__") or names.get("model_fields")
    fields = fields or names.get("__fields__")
    if type(fields) is not dict:
        return []
    settings = _settings(cls)
    takes_names = any(map(settings.get, _TAKES_NAMES))
    described = []
    for name, field in fields.items():
        aliases = [alias for alias in _aliases(field) if is_proved(name, alias)]
        if settings.get("validate_by_alias") is False:
            aliases = []
        described.append(_model_field(cls, name, field, *_keys(name, aliases, takes_names)))
    return described


def is_pydantic_dataclass(cls: type) -> bool:
    return class_dict(cls).keys() >= {"__pydantic_fields__", "__dataclass_fields__"}


def generated_aliases(cls: type, name: str) -> list[object]:
    """What the alias generators of a model and its bases make of a field's name."""
    aliases: list[object] = []
    for base in mro(cls):
        generator = _settings(base).get("alias_generator")
        parts = [attempt(generator, "alias"), attempt(generator, "validation_alias")]
        for function in filter(callable, (generator, *parts)):
            with contextlib.suppress(Exception):
                alias = function(name)
                aliases += attempt(alias, "choices", [alias])
    return aliases


def model_options(cls: type) -> list[str]:
    settings = _settings(cls)
    options = []
    if settings.get("frozen"):
        options.append("frozen")
    for extra, option in _OPTION_OF_EXTRA.items():
        if settings.get("extra") == extra:  # it may be an enum's member
            options.append(option)
    return options


def _keys(name: str, aliases: list[str], takes_names: bool) -> tuple[str, tuple[str, ...]]:
    """The constructor's keyword, and all the keys that are taken, unless that is just the name."""
    keys = sorted({*aliases, name} if takes_names or not aliases else set(aliases))
    keyword = name if name in keys else next(filter(str.isidentifier, keys), name)
    return keyword, () if keys == [name] else tuple(keys)


def _model_field(
    cls: type, name: str, field: Any, keyword: str, wire_names: tuple[str, ...]
) -> ModelField:
    plain = class_dict(cls).get("__dataclass_fields__", {}).get(name)
    return ModelField(
        name=name,
        keyword=keyword,
        wire_names=wire_names,
        is_required=field.is_required() if hasattr(field, "is_required") else field.required,
        is_frozen=bool(attempt(field, "frozen")),
        is_deprecated=bool(attempt(field, "deprecated")),
        is_positional=plain is not None and True not in (plain.kw_only, attempt(field, "kw_only")),
        is_parameter=plain is None or (plain.init and attempt(field, "init") is not False),
        is_attribute=plain is None or plain._field_type.name != "_FIELD_INITVAR",
    )


def _aliases(field: Any) -> list[str]:
    """The keys under which a field is given, if not its name."""
    alias = attempt(field, "validation_alias")
    if choices := [each for each in attempt(alias, "choices", [alias]) if type(each) is str]:
        return choices
    if alias := attempt(field, "alias"):
        return [alias]
    return []


def _settings(cls: type) -> dict[str, Any]:
    config = class_attribute(cls, "model_config") or class_dict(cls).get("__pydantic_config__")
    if type(config) is dict:
        return config
    old_style = class_attribute(cls, "__config__")
    keys = ("frozen", "extra", "alias_generator", "allow_population_by_field_name")
    return {key: attempt(old_style, key) for key in keys}
