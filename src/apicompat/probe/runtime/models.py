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
    other_keys: tuple[str, ...]
    is_required: bool
    is_frozen: bool
    is_deprecated: bool


def model_fields(cls: type, is_proved: Callable[[str, str], bool]) -> list[ModelField]:
    """`is_proved` takes a field's name and an alias, and says if that may be recorded."""
    names = class_dict(cls)
    fields = names.get("__pydantic_fields__") or names.get("model_fields")
    fields = fields or names.get("__fields__")
    if type(fields) is not dict:
        return []
    takes_names = any(map(_settings(cls).get, _TAKES_NAMES))
    described = []
    for name, field in fields.items():
        aliases = [alias for alias in _aliases(field) if is_proved(name, alias)]
        described.append(_model_field(name, field, aliases or [name], takes_names))
    return described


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


def _model_field(name: str, field: Any, keys: list[str], takes_names: bool) -> ModelField:
    keyword = name
    if keys[0].isidentifier() and not takes_names:
        keyword = keys[0]
    return ModelField(
        name=name,
        keyword=keyword,
        other_keys=tuple(sorted(set(keys) - {keyword})),
        is_required=field.is_required() if hasattr(field, "is_required") else field.required,
        is_frozen=bool(attempt(field, "frozen")),
        is_deprecated=bool(attempt(field, "deprecated")),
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
    config = class_attribute(cls, "model_config")
    if type(config) is dict:
        return config
    old_style = class_attribute(cls, "__config__")
    keys = ("frozen", "extra", "alias_generator", "allow_population_by_field_name")
    return {key: attempt(old_style, key) for key in keys}
