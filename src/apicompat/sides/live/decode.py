"""The probe's JSON as model objects. Its keys are the model's field names."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Mapping
from typing import Any

from apicompat.model.api import (
    Api,
    Attribute,
    Class,
    Dialect,
    ForeignClass,
    Function,
    Hints,
    Member,
    Module,
    Parameter,
    Signature,
)
from apicompat.model.parsing import parse_type, parse_type_parameter, parse_value

Json = dict[str, Any]


def decode_api(
    parts: Iterable[tuple[Json, Json]], dialect: Dialect, skipped: Mapping[str, str]
) -> Api:
    """`parts` holds each package's API and hints."""
    modules, classes, locations, files, unexported, foreign = {}, {}, {}, {}, {}, {}
    for api, hints in parts:
        modules.update({each["path"]: Module(**_fields(each)) for each in api["modules"]})
        classes.update({each["path"]: Class(**_fields(each)) for each in api["classes"]})
        for file, lines in hints["locations"].items():
            locations.update({path: (file, line) for path, line in lines.items()})
            files.update({path[7:]: file for path in lines if path.startswith("module ")})
        unexported.update({path: tuple(each.split()) for path, each in hints["importable"].items()})
        for name, each in hints["foreign"].items():
            foreign[name] = ForeignClass(tuple(each["ancestors"]), frozenset(each["members"]))
    return Api(modules, classes, dialect, skipped, Hints(locations, files, unexported, foreign))


def _fields(data: Json) -> Json:
    for key, value in data.items():
        if key in _DECODERS:
            data[key] = _DECODERS[key](value)
        elif type(value) is list:
            data[key] = tuple(value)
    return data


def _member(data: Json) -> Member:
    if "binding" in data:
        data["method_kind"] = data.pop("binding")
    if "value" in data and data["kind"] in ("type_alias", "type_variable"):
        data["aliased_type" if data["kind"] == "type_alias" else "type_parameter"] = data.pop(
            "value"
        )
    return Attribute(**_fields(data)) if "kind" in data else Function(**_fields(data))


def _signature(data: list[Any]) -> Signature:
    parameters, returns, type_parameters = data
    return Signature(
        tuple(
            [
                Parameter(n, k, None if d is None else parse_value(d), a and parse_type(a))
                for n, k, d, a in parameters
            ]
        ),
        returns and parse_type(returns),
        tuple(map(parse_type_parameter, type_parameters)),
    )


def _descriptor(text: str) -> bytes:
    from apicompat.golden.codec import canonical_descriptor

    return canonical_descriptor(base64.b64decode(text))


_DECODERS: dict[str, Any] = {
    "members": lambda members: {each["name"]: _member(each) for each in members},
    "signature": _signature,
    "overloads": lambda overloads: tuple(map(_signature, overloads)),
    "descriptor": _descriptor,
    "annotation": parse_type,
    "aliased_type": parse_type,
    "value": parse_value,
    "type_parameter": parse_type_parameter,
    "type_parameters": lambda texts: tuple(map(parse_type_parameter, texts)),
}
