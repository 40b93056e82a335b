"""`[tool.apicompat]`, checked key by key."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from keyword import iskeyword
from pathlib import Path
from typing import Any

from apicompat.errors import ApicompatError
from apicompat.files import read_toml, shown
from apicompat.model.api import Dialect


@dataclass(frozen=True)
class TensorFlowSettings:
    publish_as: str | None = None
    owned: tuple[str, ...] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    type_names: str = "python2"


@dataclass(frozen=True)
class Config:
    root: Path  # the folder that relative paths start from
    goldens: Path
    pyproject: Mapping[str, Any] = field(default_factory=dict)
    packages: tuple[str, ...] = ()
    python: str | None = None
    search_paths: tuple[Path, ...] | None = None
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    no_skip: bool = False
    setup: tuple[str, ...] = ()
    timeout: float = 120.0
    dialect: Dialect = "apicompat"
    unstable_decorators: tuple[str, ...] = ()
    unstable: tuple[str, ...] = ()
    severity: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # rule, glob, level
    require_deprecation: bool = False
    accepted: Path = Path("apicompat-accepted.toml")
    listing: tuple[Path, ...] = ()
    docstring_style: str = "auto"
    docs_baseline: Path = Path("apicompat-docs-baseline.toml")
    renames: Mapping[str, str] = field(default_factory=dict)
    tensorflow: TensorFlowSettings = field(default_factory=TensorFlowSettings)
    cache: Path | None = None

    def published(self, packages: Sequence[str]) -> list[str]:
        """The names under which these packages appear in the goldens."""
        name = self.tensorflow.publish_as if self.dialect == "tensorflow" else None
        if name and len(packages) > 1:
            raise ApicompatError(f"publish-as names one package, but there are {len(packages)}")
        return [name] if name else list(packages)


class _WrongValueError(Exception):
    """Its argument says what the value should have been."""


Reader = Callable[[Any, Path], Any]


def _text(value: Any, root: Path) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise _WrongValueError("a string")
    return value.strip()


def _texts(value: Any, root: Path) -> tuple[str, ...]:
    try:
        return tuple(_text(each, root) for each in (value if isinstance(value, list) else [value]))
    except _WrongValueError:
        raise _WrongValueError("a list of strings") from None


def _globs(value: Any, root: Path) -> tuple[str, ...]:
    globs = _texts(value, root)
    if any("/" in each or "\\" in each for each in globs):
        raise _WrongValueError('dotted paths, such as "mylib.internal"')
    return globs


def _path(value: Any, root: Path) -> Path:
    return Path(os.path.normpath(root / os.path.expanduser(_text(value, root))))


def _paths(value: Any, root: Path) -> tuple[Path, ...]:
    return tuple(_path(each, root) for each in _texts(value, root))


def _program(value: Any, root: Path) -> str:
    name = _text(value, root)
    return str(_path(name, root)) if os.path.dirname(name) or (root / name).is_dir() else name


def _seconds(value: Any, root: Path) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise _WrongValueError("a positive number of seconds")
    return float(value)


def _one_of(*choices: str) -> Reader:
    def read(value: Any, root: Path) -> str:
        if value not in choices:
            raise _WrongValueError(" or ".join(f'"{choice}"' for choice in choices))
        return str(value)

    return read


def _dotted(value: Any, root: Path) -> str:
    if not isinstance(value, str) or not all(map(str.isidentifier, value.split("."))):
        raise _WrongValueError("a dotted name")
    return value


def _text_table(value: Any, root: Path) -> dict[str, str]:
    """An unquoted dotted key is a nested table to TOML, and one name to whoever wrote it."""
    if not isinstance(value, dict):
        raise _WrongValueError("a table of strings")
    table = {}
    for key, each in value.items():
        if isinstance(each, str) and key:
            table[key] = each
        else:
            table |= {f"{key}.{rest}": text for rest, text in _text_table(each, root).items()}
    return table


def _renames(value: Any, root: Path) -> dict[str, str]:
    table = _text_table(value, root)
    for name in (*table, *table.values()):
        if not all(part.isidentifier() and not iskeyword(part) for part in name.split(".")):
            raise _WrongValueError("a table of dotted names")
    return table


def _flag(value: Any, root: Path) -> bool:
    if not isinstance(value, bool):
        raise _WrongValueError("true or false")
    return value


def _severity(value: Any, root: Path) -> dict[str, dict[str, str]]:
    from apicompat.rulebook import RULES, levels_for

    if not isinstance(value, dict):
        raise _WrongValueError("a table of rule ids")
    table = {}
    for rule, setting in value.items():
        if rule not in RULES:
            raise ApicompatError(
                f"unknown rule {rule!r} in [tool.apicompat.severity]{suggestion(rule, RULES)}"
            )
        table[rule] = {"*": setting} if isinstance(setting, str) else _text_table(setting, root)
        for level in set(table[rule].values()) - set(allowed := levels_for(rule)):
            raise ApicompatError(
                f"the severity of {rule} must be {' or '.join(allowed)}, not {level!r}"
            )
    return table


def _tensorflow(value: Any, root: Path) -> TensorFlowSettings:
    keys: dict[str, Reader] = {
        "publish-as": _dotted,
        "owned": _texts,
        "rename": _text_table,
        "type-names": _one_of("python2", "python3"),
    }
    return TensorFlowSettings(**_table(value, keys, root, "tool.apicompat.tensorflow"))


_KEYS: dict[str, Reader] = {
    "packages": _texts,
    "goldens": _path,
    "python": _program,
    "search-paths": _paths,
    "exclude": _globs,
    "include": _globs,
    "optional": _globs,
    "setup": _texts,
    "timeout": _seconds,
    "dialect": _one_of("apicompat", "tensorflow"),
    "unstable-decorators": _texts,
    "unstable": _globs,
    "severity": _severity,
    "require-deprecation": _flag,
    "accepted": _path,
    "listing": _paths,
    "docstring-style": _one_of("auto", "google", "numpy", "sphinx", "huggingface"),
    "docs-baseline": _path,
    "renames": _renames,
    "tensorflow": _tensorflow,
}


def load_config(
    file: Path | None = None, *, start: Path | None = None, cache: bool = True, **flags: Any
) -> Config:
    """Read the project's configuration. Flags that were given override its keys."""
    home = find_root(start or Path.cwd())
    root = Path(os.path.abspath(file)).parent if file else home
    pyproject = read_toml(root / "pyproject.toml") if (root / "pyproject.toml").exists() else {}
    document = read_toml(file) if file else pyproject
    table = lookup(document, "tool", "apicompat")
    label = shown(file or root / "pyproject.toml")
    tools = document.get("tool")
    for name in tools if table is None and isinstance(tools, dict) else ():
        if name.lower().replace("-", "").replace("_", "") == "apicompat":
            raise ApicompatError(f"{label}: [tool.{name}] should be [tool.apicompat]")
    if file and table is None and file.name != "pyproject.toml":
        raise ApicompatError(f"{label} has no [tool.apicompat] table")
    try:
        values = _table({} if table is None else table, _KEYS, root, "tool.apicompat")
    except ApicompatError as error:
        raise ApicompatError(f"{label}: {error}") from None
    for name, value in flags.items():
        key = name.replace("_", "-")
        if value not in (None, ()) and value is not False:
            given = {key: list(value) if isinstance(value, tuple) else value}
            values |= _table(given, _KEYS, Path.cwd(), "") if key in _KEYS else {name: value}
    config = Config(
        root, root / "goldens", pyproject, cache=home / ".apicompat_cache" if cache else None
    )
    return dataclasses.replace(config, **values)


def _table(table: Any, keys: Mapping[str, Reader], root: Path, title: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ApicompatError(f"{title} must be a table")
    values = {}
    for key, value in table.items():
        if key not in keys:
            raise ApicompatError(f"unknown key {key!r} in [{title}]{suggestion(key, keys)}")
        try:
            values[key.replace("-", "_")] = keys[key](value, root)
        except _WrongValueError as error:
            raise ApicompatError(f"{key} must be {error}, not {value!r}") from None
    return values


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""


def find_root(start: Path) -> Path:
    """The nearest folder at or above `start` that looks like a project's top."""
    for folder in (start, *start.parents):
        if any((folder / mark).exists() for mark in ("pyproject.toml", "setup.cfg", ".git")):
            return folder
        if (folder / "setup.py").exists() and not (folder / "__init__.py").exists():
            return folder
        if (folder / "goldens" / "apicompat-manifest.toml").exists():
            return folder
    return start


def lookup(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, Mapping) else None
    return table


def declared_name(pyproject: Mapping[str, Any]) -> str:
    return _declared(pyproject, "name") or ""


def declared_version(pyproject: Mapping[str, Any]) -> str | None:
    """None where the build computes it, or replaces a placeholder."""
    dynamic = lookup(pyproject, "project", "dynamic")
    version = _declared(pyproject, "version")
    is_dynamic = isinstance(dynamic, list) and "version" in dynamic
    return None if is_dynamic or version in ("0", "0.0", "0.0.0") else version


def _declared(pyproject: Mapping[str, Any], key: str) -> str | None:
    value = lookup(pyproject, "project", key) or lookup(pyproject, "tool", "poetry", key)
    return value if isinstance(value, str) else None
