"""The probe's own error, and the structure of the exceptions that the package's code raises."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...source.imports import bound_name
from ..inputs.files import statement_at

MAX_DEPTH = 50
_MACHINERY = (
    "importlib",
    "_frozen_importlib",
    "_frozen_importlib_external",
    __name__.split(".")[0],
)


class ProbeError(Exception):
    """The package can't be described. The message says why, and `statement` fails the same way."""

    def __init__(
        self, message: str, cause: BaseException | None = None, statement: str | None = None
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.lacks_module = cause is not None and is_caused_by(cause, ModuleNotFoundError)
        self.statement = statement


class ScriptError(BaseException):
    """The module is a script, and is not run. No `except Exception` of its own catches this."""

    def __init__(self, may_import: bool, lack: BaseException | None = None) -> None:
        """`may_import` unless it plainly runs as a program. `lack` is a failed import's error."""
        self.may_import = may_import and lack is None
        self.lack = lack


class Place(NamedTuple):
    """A line that an exception passed through."""

    module: str
    file: str
    line: int
    names: Mapping[str, Any]  # the module's

    @property
    def statement(self) -> ast.stmt | None:
        return statement_at(self.file, self.line)


def require_shallow(path: str) -> None:
    if path.count(".") > MAX_DEPTH:
        raise ProbeError(f"{path} is nested deeper than the limit of {MAX_DEPTH}")


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error, then whatever led to it."""
    seen = set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        yield cause
        cause = cause.__cause__ or cause.__context__


def is_caused_by(error: BaseException, kind: type[BaseException]) -> bool:
    return any(isinstance(cause, kind) for cause in causes(error))


def places_of(error: BaseException) -> list[Place]:
    """Innermost first, less Python's import machinery and the probe."""
    places = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = str(frame.f_globals.get("__name__"))
        if module.partition(".")[0] not in _MACHINERY:
            places.append(Place(module, frame.f_code.co_filename, line or 0, frame.f_globals))
    return places[::-1]


def missing_name(error: BaseException) -> str | None:
    """The name that a lookup failed to find, where the exception or its statement tells."""
    if isinstance(error, (NameError, AttributeError)):
        name = getattr(error, "name", None)
        return name if type(name) is str else None
    if type(error) is not ImportError or type(error.name) is not str:
        return None
    for place in places_of(error)[:1]:
        if isinstance(place.statement, ast.ImportFrom):
            return _first_unbound(place.statement, place.names)
    return None


def _first_unbound(statement: ast.ImportFrom, names: Mapping[str, Any]) -> str:
    """The statement binds its names in order, until one fails."""
    for alias in statement.names:
        if bound_name(alias) not in names:
            return alias.name
    return statement.names[0].name
