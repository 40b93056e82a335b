"""Saying in one line why the package's code failed, in no words but those of source files.

An exception's text may hold anything that the process knew, such as a token, so none is quoted.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import EXTENSION_SUFFIXES
from typing import NamedTuple

from ...model.paths import within
from ..inputs.files import spells
from ..inputs.watching import depend_on_file
from ..result import Skip
from .failures import Place, ScriptError, causes, missing_name, places_of
from .objects import is_module, module_name, top_level
from .raising import syntax_error_in, written_message

_LONGEST_MESSAGE = 300


class Explanation(NamedTuple):
    text: str
    is_whole: bool  # the exception's own text would add nothing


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
    if syntax_error := _in_a_file(error):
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


def _in_a_file(error: BaseException) -> SyntaxError | None:
    if isinstance(error, SyntaxError) and type(error.filename) is str:
        return syntax_error_in(error.filename)
    return None


def _summary(error: BaseException, named: str) -> Explanation:
    kind = type(error).__name__
    places = places_of(error)
    actual = _first_argument(error)
    if places and (written := written_message(places[0].file, places[0].line, actual)):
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
