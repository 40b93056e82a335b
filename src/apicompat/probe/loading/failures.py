"""The probe's own error, and why the package's code failed, in no words but those of source files.

An exception's text may hold anything that the process knew, such as a token, so none is quoted.
"""

from __future__ import annotations

import ast
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any, NamedTuple

from ...model.paths import within
from ...source.imports import bound_name
from ...source.syntax import template_of
from ..inputs.files import is_ignored, spells, statement_at, tree_of
from ..inputs.watching import depend_on_file, module_of_frame
from ..objects import is_module, module_name, top_level
from ..result import Skip

MAX_DEPTH = 50
_MACHINERY = (
    "importlib",
    "_frozen_importlib",
    "_frozen_importlib_external",
    __name__.split(".")[0],
)

_LACKS_METADATA = ("PackageNotFoundError", "DistributionNotFound")
_LONGEST_MESSAGE = 300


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


class Explanation(NamedTuple):
    text: str
    is_whole: bool  # the exception's own text would add nothing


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
        module = module_of_frame(frame)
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


def explain(
    error: BaseException, package: str, project_folder: str, named: str = ""
) -> Explanation:
    """The exception, the last place in the package that it passed through, and its first cause.

    `named` is a setting that led to it, whose words are as safe as the source's.
    """
    if isinstance(error, ScriptError):
        text = "it is a script with no `__main__` guard, so it is not run"
        if error.lack:
            text += f"; it would fail with {explain(error.lack, package, project_folder).text}"
        return Explanation(text, True)
    if syntax_error := _syntax_error_behind(error):
        file = str(syntax_error.filename).removeprefix(project_folder + os.sep)
        file = file.replace(os.sep, "/")
        return Explanation(f"SyntaxError: {syntax_error.msg} ({file}:{syntax_error.lineno})", True)
    text, is_whole = _summary(error, named)
    if isinstance(error, SystemExit):
        text = f"it exited ({text})"
    for place in places_of(error):
        if within(place.module, top_level(package)):
            text += f" (in {place.module}, line {place.line})"
            depend_on_file(place.file)
            break
    *_, first = causes(error)
    if first is not error and isinstance(first, (ImportError, NameError, AttributeError)):
        text += f", after {_summary(first, named).text}"
    return Explanation(text, is_whole)


def as_skip(error: BaseException, reason: str, package: str) -> Skip:
    """With what the tool needs in order to advise."""
    skip = Skip(reason)
    for cause in causes(error):
        if not isinstance(cause, ImportError) or not _is_spelled(cause.name, places_of(cause), ""):
            continue
        if isinstance(cause, ModuleNotFoundError):
            return skip._replace(missing_module=str(cause.name))
        if missing_name(cause) and top_level(str(cause.name)) != top_level(package):
            return skip._replace(has_outgrown_dependency=True)
    return skip


def _summary(error: BaseException, named: str) -> Explanation:
    kind = type(error).__name__
    places = places_of(error)
    actual = _first_argument(error)
    if places and (written := _written_message(places[0].file, places[0].line, actual)):
        message = " ".join(written.split())
        if len(message) > _LONGEST_MESSAGE:
            return Explanation(f"{kind}: {message[:_LONGEST_MESSAGE]}...", False)
        return Explanation(f"{kind}: {message}", written == actual)
    if extension := _unloadable_extension(error):
        return Explanation(f"{kind}: can't load the extension module {extension!r}", False)
    if missing := _what_is_missing(error, lambda name: _is_spelled(name, places, named)):
        return Explanation(f"{kind}: {missing}", True)
    return Explanation(kind, False)


def _first_argument(error: BaseException) -> str:
    arguments = BaseException.args.__get__(error)  # type: ignore[attr-defined]
    return arguments[0] if arguments and type(arguments[0]) is str else ""


def _unloadable_extension(error: BaseException) -> str | None:
    """One that lacks a DLL, say. The error looks like that of a missing name but for this."""
    if type(error) is not ImportError or type(error.path) is not str:
        return None
    if error.name in sys.modules or not error.path.endswith(tuple(EXTENSION_SUFFIXES)):
        return None
    if not os.path.isfile(error.path):
        return None
    return os.path.basename(error.path).partition(".")[0]


def _what_is_missing(error: BaseException, is_spelled: Callable[[object], bool]) -> str | None:
    if type(error).__name__ in _LACKS_METADATA:
        return (
            "it reads the metadata of a distribution that is not installed; install that, or "
            "the project itself, as with `pip install -e .`"
        )
    if isinstance(error, ModuleNotFoundError):
        return f"No module named {error.name!r}" if is_spelled(error.name) else None
    if isinstance(error, KeyError):
        key = _first_argument(error)
        return repr(key) if is_spelled(key) else None
    name = missing_name(error)
    if not is_spelled(name):
        return None
    if isinstance(error, ImportError):
        return f"cannot import name {name!r} from {error.name!r}"
    if not isinstance(error, AttributeError):
        return f"name {name!r} is not defined"
    if is_module(error.obj):
        return f"module {module_name(error.obj)!r} has no attribute {name!r}"
    return f"no attribute {name!r}"


def _is_spelled(dotted: object, places: list[Place], named: str) -> bool:
    """A name that is computed, as in `import_module(os.environ["BACKEND"])`, may be a secret."""
    if type(dotted) is not str or not all(part.isidentifier() for part in dotted.split(".")):
        return False
    known = re.findall(r"\w+", " ".join([named, *(place.module for place in places)]))
    for part in dotted.split("."):
        if part not in known and not any(spells(place.file, part) for place in places):
            return False
    return True


def _syntax_error_behind(raised: BaseException) -> SyntaxError | None:
    """Found afresh, since the one that was raised may be about any text."""
    file = raised.filename if isinstance(raised, SyntaxError) else None
    if type(file) is not str or not file.endswith(".py") or is_ignored(file):
        return None
    try:
        with open(file, "rb") as stream:
            compile(stream.read(), file, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (OSError, ValueError, RecursionError):
        pass
    return None


def _written_message(file: str, line: int, actual: str) -> str:
    """The message as the source writes it there, with a gap for each computed part; or empty.

    `actual` only chooses among the texts of the source. None of it is returned.
    """
    node = _message_in(statement_at(file, line))
    candidates = [node]
    if isinstance(node, ast.Name):
        candidates = list(_assigned_to(node.id, tree_of(file)))
    for candidate in candidates:
        message = template_of(candidate)
        start = re.split(r"\.\.\.|[%{]", message, maxsplit=1)[0]
        if message.strip(". ") and actual.startswith(start):
            return message
    return ""


def _message_in(statement: ast.stmt | None) -> ast.expr | None:
    match statement:
        case ast.Raise(exc=ast.Call(args=[message, *_])) | ast.Assert(msg=message):
            return message
        case ast.Expr(ast.Call(ast.Attribute(attr="exit") | ast.Name("exit"), [message])):
            return message
    return None


def _assigned_to(name: str, tree: ast.Module) -> list[ast.expr]:
    values = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(target)], value) if target == name:
                values.append(value)
    return values
