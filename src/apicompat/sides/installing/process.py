"""Running pip or uv, and telling why it failed."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.sides.indexes.redaction import redacted

# Each could point an installer at the user's own environment.
_DROPPED_VARIABLES = (
    "CONDA_PREFIX PIP_PREFIX PIP_PYTHON PIP_ROOT PIP_TARGET PYTHONHOME PYTHONPATH UV_PYTHON "
    "UV_SYSTEM_PYTHON VIRTUAL_ENV"
).split()
_BUILD_FAILURE = re.compile("Failed to build|Failed building|subprocess-exited-with-error")
_COMPILER_ERROR = re.compile(r":\d+: (fatal )?error: ")
_LABEL = re.compile(r"^(ERROR|error|cause|hint|Caused by): ")
_LONGEST_CAUSE = 400


class InstallError(ApicompatError):
    def __init__(self, activity: str, output: Sequence[str]) -> None:
        self.output = output
        self.cause = _cause(output)
        super().__init__(f"{activity} failed: {self.cause}")

    @property
    def is_from_a_build(self) -> bool:
        return any(map(_BUILD_FAILURE.search, self.output))


@dataclass(frozen=True)
class Runner:
    progress: Progress
    urls: Sequence[str]  # whose credentials must not be shown

    def run(self, command: Sequence[str], activity: str, variables: Mapping[str, str]) -> None:
        """In the current folder, which is where the user's relative paths start."""
        activity = redacted(activity, self.urls)
        kept = {name: value for name, value in variables.items() if name not in _DROPPED_VARIABLES}
        lines = []
        try:
            with subprocess.Popen(
                command,
                env={**kept, "NO_COLOR": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            ) as process:
                for line in filter(str.strip, process.stdout or ()):
                    lines.append(redacted(line.strip(), self.urls))
                    self.progress.working(f"{activity}: {lines[-1]}")
        except OSError as error:
            raise ApicompatError(f"can't run {command[0]}: {error.strerror}") from None
        finally:
            self.progress.done()
        if process.returncode:
            raise InstallError(activity, lines)

    def make_environment(self, command: Sequence[str], python: str) -> None:
        self.run(command, f"making an environment from {python}", os.environ)


def _cause(lines: Sequence[str]) -> str:
    text = ""
    for line in _telling_lines(lines):
        if _LABEL.match(line) or _is_raised(line):
            text = text.rstrip(".:") + ":"
        text += " " + _LABEL.sub("", line)
    text = text.strip(":. ")
    if len(text) <= _LONGEST_CAUSE:
        return text
    half = _LONGEST_CAUSE // 2
    return f"{text[:half]} ... {text[-half:]}"


def _telling_lines(lines: Sequence[str]) -> Sequence[str]:
    """Both installers end with advice, and tell the cause before it."""
    return _pips_conflict(lines) or _pips_error(lines) or _uvs_error(lines) or lines[-3:]


def _pips_conflict(lines: Sequence[str]) -> list[str]:
    if "The conflict is caused by:" not in lines:
        return []
    start = lines.index("The conflict is caused by:")
    causes = [line for line in lines[start:] if " depends on " in line or "requested" in line]
    return ["these conflict:", "; ".join(causes)]


def _pips_error(lines: Sequence[str]) -> list[str]:
    errors = [line for line in lines if line.startswith("ERROR")]
    if not errors:
        return []
    unreachable = [f"cause: {line}" for line in lines if is_unreachable(line)]
    return [errors[-1], *(_last_raised(lines) or unreachable[-1:])]


def _uvs_error(lines: Sequence[str]) -> list[str]:
    for start, line in enumerate(lines):
        if not line.startswith(("error:", "\N{MULTIPLICATION SIGN}")):
            continue
        if _BUILD_FAILURE.search(line):  # the rest is the build's whole log
            compiled = [f"cause: {each}" for each in lines if _COMPILER_ERROR.search(each)]
            return [line, *(compiled[:1] or _last_raised(lines) or lines[start + 1 : start + 3])]
        return [each for each in lines[start:] if not _is_idle_advice(each)]
    return []


def is_unreachable(line: str) -> bool:
    """Whether pip says here that an index is down or has refused, rather than lacks a name."""
    return "Retrying (" in line or ("Could not fetch URL" in line and " 404 " not in line)


def _last_raised(lines: Sequence[str]) -> list[str]:
    return list(filter(_is_raised, lines))[-1:]


def _is_raised(line: str) -> bool:
    return re.match(r"[\w.]+Error: ", line) is not None


def _is_idle_advice(line: str) -> bool:
    return line.startswith(("hint:", "note:")) and not re.search(r"\b40[13]\b", line)
