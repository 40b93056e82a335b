"""Saying in one line why the package's code failed."""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterator

from ...model.paths import within
from .objects import top_level

MAX_DEPTH = 50
_LONGEST_MESSAGE = 300


class ProbeError(Exception):
    """The package can't be described; the message says why."""

    def __init__(self, message: str, cause: BaseException | None = None) -> None:
        super().__init__(message)
        self.lacks_module = cause is not None and is_caused_by(cause, ModuleNotFoundError)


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


def explain(error: BaseException, package: str, project_folder: str) -> str:
    """The exception, and the last place in the package that it passed through."""
    if isinstance(error, SyntaxError) and error.filename:
        file = error.filename.removeprefix(project_folder + os.sep)
        return f"SyntaxError: {error.msg} ({file}:{error.lineno})"
    text = type(error).__name__
    if message := _message_of(error):
        text += f": {message}"
    if isinstance(error, SystemExit):
        text = f"it exited ({text})"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        module = str(frame.f_globals.get("__name__"))
        if within(module, top_level(package)):
            return f"{text} (in {module}, line {line})"
    return text


def _message_of(error: BaseException) -> str:
    try:
        return _without_secrets(" ".join(str(error).split()))[:_LONGEST_MESSAGE]
    except Exception:
        return ""


def _without_secrets(message: str) -> str:
    for name, value in os.environ.items():
        if len(value) >= 8 and value in message and not os.path.exists(value):
            message = message.replace(value, f"${name}")
    return message
