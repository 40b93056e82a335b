"""What the user has written: the keys of `[tool.apicompat]`, and the flags that override them."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from keyword import iskeyword
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apicompat.project.tables import as_list, lookup, table_at
from apicompat.system.errors import ApicompatError, suggestion
from apicompat.system.files import python_in, shown

if TYPE_CHECKING:
    from apicompat.model.api import Dialect

PUBLIC_CHOICES = ("modules", "top-level", "listing")
GLOB_KEYS = ("exclude", "include", "optional", "unstable")


# It takes a key's value, and the folder that a relative path starts from.
KeyReader = Callable[[Any, Path], Any]


@dataclass(frozen=True)
class TensorFlowSettings:
    publish_as: str | None = None
    owned: tuple[str, ...] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    type_names: str = "python2"


@dataclass(frozen=True)
class Period:
    count: int
    unit: str  # "minor", "major", "day", "week", "month" or "year"

    def __str__(self) -> str:
        noun = f"{self.unit} release" if self.unit in ("minor", "major") else self.unit
        return f"{self.count} {noun}{'s' * (self.count > 1)}"


@dataclass(frozen=True)
class Settings:
    """A field for each key, and for each flag that has none."""

    packages: tuple[str, ...] = ()
    goldens: Path | None = None
    python: str | None = None
    search_paths: tuple[Path, ...] | None = None
    public: str = "modules"
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    timeout: float = 120.0
    dialect: Dialect = "apicompat"
    unstable_decorators: tuple[str, ...] = ()
    unstable: tuple[str, ...] = ()
    severity: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # rule, glob, level
    require_deprecation: bool = False
    remove_deprecated: str = "major"  # the smallest release in which that may happen
    deprecation_period: Period | None = None
    require_bump: bool = False
    promised: str = "documented"  # what a break must touch to be breaking
    tag_pattern: str | None = None
    accepted: Path = Path("apicompat-accepted.toml")
    listing: tuple[Path, ...] = ()
    docstring_style: str = "auto"
    docs_baseline: Path = Path("apicompat-docs-baseline.toml")
    dependents: tuple[str, ...] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    tensorflow: TensorFlowSettings = field(default_factory=TensorFlowSettings)

    no_skip: bool = False
    with_requirements: tuple[str, ...] = ()  # these two are for installing a release
    exclude_newer: str | None = None
    replay: bool = False  # whether the gate runs the baseline's tests too
    pytest_arguments: tuple[str, ...] = ()
    from_flags: frozenset[str] = frozenset()  # the keys that the command line has overridden

    def published(self, packages: Sequence[str]) -> list[str]:
        """The names under which these packages appear in the goldens."""
        name = self.tensorflow.publish_as
        if self.dialect != "tensorflow" or not name:
            return list(packages)
        if len(packages) > 1:
            raise ApicompatError(f"publish-as names one package, but there are {len(packages)}")
        return [name]


@dataclass(frozen=True)
class Flags:
    """What the caller says on top of the file. Each overrides the key of the same name."""

    packages: tuple[str, ...] = ()
    goldens: str | None = None
    python: str | None = None
    search_paths: tuple[str, ...] = ()
    public: str | None = None
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    timeout: float | None = None
    dialect: str | None = None
    listing: tuple[str, ...] = ()
    docstring_style: str | None = None
    dependents: tuple[str, ...] = ()
    config: Path | None = None
    folder: Path | None = None  # the project's root, if not found from the current folder
    no_skip: bool = False
    no_cache: bool = False
    with_requirements: tuple[str, ...] = ()
    exclude_newer: str | None = None
    replay: bool = False
    pytest_arguments: tuple[str, ...] = ()

    def as_keys(self) -> dict[str, Any]:
        """The flags that were given, as `[tool.apicompat]` would hold them."""
        table = {}
        for name, value in dataclasses.asdict(self).items():
            key = name.replace("_", "-")
            if key in _KEYS and value not in (None, ()):
                table[key] = list(value) if isinstance(value, tuple) else value
        return table


class _WrongValueError(Exception):
    """Its argument says what the value should have been."""


def with_flags(values: Mapping[str, Any], flags: Flags) -> Settings:
    """`values` are those that `read_keys` has given for the files."""
    overrides = read_keys(flags.as_keys(), Path.cwd())
    return Settings(
        **{**values, **overrides},
        no_skip=flags.no_skip,
        with_requirements=flags.with_requirements,
        exclude_newer=flags.exclude_newer,
        replay=flags.replay,
        pytest_arguments=flags.pytest_arguments,
        from_flags=frozenset(overrides),
    )


def values_in(document: Mapping[str, Any], file: Path, root: Path) -> dict[str, Any]:
    table = lookup(document, "tool", "apicompat")
    if table is None:
        _refuse_misspelled_table(document, file)
        if file.name != "pyproject.toml":
            raise ApicompatError(f"{shown(file)} has no [tool.apicompat] table")
        return {}
    try:
        return read_keys(table, root)
    except ApicompatError as error:
        raise ApicompatError(f"{shown(file)}: {error}") from None


def _refuse_misspelled_table(document: Mapping[str, Any], file: Path) -> None:
    for name in table_at(document, "tool"):
        if name.lower().replace("-", "").replace("_", "") == "apicompat":
            raise ApicompatError(f"{shown(file)}: [tool.{name}] should be [tool.apicompat]")


def read_keys(table: object, root: Path) -> dict[str, Any]:
    """The table's values, under the names of `Settings`' fields."""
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


def _dependents(value: Any, root: Path) -> tuple[str, ...]:
    texts = _texts(value, root)
    clause = r" *(==|!=|<=?|>=?|~=) *\d[\w.!+*]*"
    if not all(
        re.fullmatch(rf"[^\W_]([\w.-]*[^\W_])?({clause}( *,{clause})*)?", each, re.ASCII)
        for each in texts
    ):
        raise _WrongValueError('names on an index, such as "typer" or "typer==0.15.1"')
    return texts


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


def _period(value: Any, root: Path) -> Period:
    pattern = r"([1-9]\d{0,2}) *(minor|major|day|week|month|year)s?([ -]+(release|version)s?)?"
    found = re.fullmatch(pattern, value.strip().lower()) if isinstance(value, str) else None
    if found is None:
        raise _WrongValueError('a number of releases or a time, such as "2 minor" or "6 months"')
    return Period(int(found[1]), found[2])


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
    from apicompat.project.rulebook import RULES, levels_for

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
    "deprecation-period": _period,
    "require-bump": _boolean,
    "promised": _one_of("documented", "everything"),
    "tag-pattern": _tag_pattern,
    "accepted": _path,
    "listing": _paths,
    "docstring-style": _one_of("auto", "google", "numpy", "sphinx", "huggingface"),
    "docs-baseline": _path,
    "dependents": _dependents,
    "renames": _renames,
    "tensorflow": _tensorflow,
}
