"""The keys of `[tool.apicompat]`, each with the function that checks and converts its value."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from keyword import iskeyword
from pathlib import Path
from typing import Any

from apicompat.project.config import PUBLIC_CHOICES, TensorFlowSettings
from apicompat.project.interpreter import python_in
from apicompat.project.tables import as_list
from apicompat.system.errors import ApicompatError, suggestion

# It takes a key's value, and the folder that a relative path starts from.
KeyReader = Callable[[Any, Path], Any]


class _WrongValueError(Exception):
    """Its argument says what the value should have been."""


def read_keys(table: object, root: Path) -> dict[str, Any]:
    """The table's values, under the names of `Config`'s fields."""
    values = _read_table(table, _KEYS, root, "tool.apicompat")
    values.pop("members", None)  # it makes a `Workspace`
    return values


def _read_table(
    table: object, readers: Mapping[str, KeyReader], root: Path, title: str
) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ApicompatError(f"{title} must be a table")
    values = {}
    for key, value in table.items():
        if key not in readers:
            raise ApicompatError(f"unknown key {key!r} in [{title}]{suggestion(key, readers)}")
        try:
            values[key.replace("-", "_")] = readers[key](value, root)
        except _WrongValueError as error:
            raise ApicompatError(f"{key} must be {error}, not {value!r}") from None
    return values


def _text(value: Any, root: Path) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise _WrongValueError("a string")
    return value.strip()


def _texts(value: Any, root: Path) -> tuple[str, ...]:
    try:
        return tuple(_text(each, root) for each in as_list(value))
    except _WrongValueError:
        raise _WrongValueError("a list of strings") from None


def _globs(value: Any, root: Path) -> tuple[str, ...]:
    globs = _texts(value, root)
    for glob in globs:
        if "/" in glob or "\\" in glob:
            raise _WrongValueError('dotted paths, such as "mylib.internal"')
    return globs


def _path(value: Any, root: Path) -> Path:
    return Path(os.path.normpath(root / os.path.expanduser(_text(value, root))))


def _paths(value: Any, root: Path) -> tuple[Path, ...]:
    return tuple(_path(each, root) for each in _texts(value, root))


def _program(value: Any, root: Path) -> str:
    """A path, an environment's folder, or else a command to look for on PATH."""
    name = _text(value, root)
    if os.path.dirname(name) or python_in(root / name):
        return str(_path(name, root))
    return name


def _seconds(value: Any, root: Path) -> float:
    if type(value) not in (int, float) or not value > 0:
        raise _WrongValueError("a positive number of seconds")
    return float(value)


def _boolean(value: Any, root: Path) -> bool:
    if not isinstance(value, bool):
        raise _WrongValueError("true or false")
    return value


def _one_of(*choices: str) -> KeyReader:
    def read(value: Any, root: Path) -> str:
        if value not in choices:
            raise _WrongValueError(" or ".join(f'"{choice}"' for choice in choices))
        return str(value)

    return read


def _dotted_name(value: Any, root: Path) -> str:
    if not isinstance(value, str) or not all(map(str.isidentifier, value.split("."))):
        raise _WrongValueError("a dotted name")
    return value


def _tag_pattern(value: Any, root: Path) -> str:
    if not isinstance(value, str) or value.count("{version}") != 1:
        raise _WrongValueError('a tag with {version} in it, such as "core-v{version}"')
    return value.strip()


def _text_table(value: Any, root: Path) -> dict[str, str]:
    """An unquoted dotted key is a nested table to TOML, and one name to whoever wrote it."""
    if not isinstance(value, dict):
        raise _WrongValueError("a table of strings")
    table = {}
    for key, inner in value.items():
        if key and isinstance(inner, str):
            table[key] = inner
            continue
        for rest, text in _text_table(inner, root).items():
            table[f"{key}.{rest}"] = text
    return table


def _renames(value: Any, root: Path) -> dict[str, str]:
    table = _text_table(value, root)
    for name in (*table, *table.values()):
        for part in name.split("."):
            if not part.isidentifier() or iskeyword(part):
                raise _WrongValueError("a table of dotted names")
    return table


def _severity(value: Any, root: Path) -> dict[str, dict[str, str]]:
    if not isinstance(value, dict):
        raise _WrongValueError("a table of rule ids")
    return {rule: _levels_by_glob(rule, setting, root) for rule, setting in value.items()}


def _levels_by_glob(rule: str, setting: Any, root: Path) -> dict[str, str]:
    from apicompat.rulebook import RULES, levels_for

    if rule not in RULES:
        raise ApicompatError(
            f"unknown rule {rule!r} in [tool.apicompat.severity]{suggestion(rule, RULES)}"
        )
    if isinstance(setting, str):
        setting = {"*": setting}
    levels = _text_table(setting, root)
    allowed = levels_for(rule)
    for level in levels.values():
        if level not in allowed:
            raise ApicompatError(
                f"the severity of {rule} must be {' or '.join(allowed)}, not {level!r}"
            )
    return levels


def _tensorflow(value: Any, root: Path) -> TensorFlowSettings:
    values = _read_table(value, _TENSORFLOW_KEYS, root, "tool.apicompat.tensorflow")
    return TensorFlowSettings(**values)


_TENSORFLOW_KEYS: dict[str, KeyReader] = {
    "publish-as": _dotted_name,
    "owned": _texts,
    "rename": _text_table,
    "type-names": _one_of("python2", "python3"),
}
_KEYS: dict[str, KeyReader] = {
    "packages": _texts,
    "members": _texts,
    "goldens": _path,
    "python": _program,
    "search-paths": _paths,
    "public": _one_of(*PUBLIC_CHOICES),
    "exclude": _globs,
    "include": _globs,
    "optional": _globs,
    "setup": _texts,
    "timeout": _seconds,
    "dialect": _one_of("apicompat", "tensorflow"),
    "unstable-decorators": _texts,
    "unstable": _globs,
    "severity": _severity,
    "require-deprecation": _boolean,
    "remove-deprecated": _one_of("major", "minor"),
    "require-bump": _boolean,
    "tag-pattern": _tag_pattern,
    "accepted": _path,
    "listing": _paths,
    "docstring-style": _one_of("auto", "google", "numpy", "sphinx", "huggingface"),
    "docs-baseline": _path,
    "renames": _renames,
    "tensorflow": _tensorflow,
}
