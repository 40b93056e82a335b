"""Running uv, and telling why it failed in no words but its own."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from uv import find_uv_bin

from apicompat.install.indexes import redacted
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder

SCRATCH_PROJECT = "apicompat-side"  # the name of the project that uv is asked to install for
# Each could point uv, or a build, at the user's own environment or repository.
_DROPPED_VARIABLES = re.compile(
    "CONDA_PREFIX|PYTHON(HOME|PATH)|VIRTUAL_ENV|GIT_(DIR|INDEX_FILE|WORK_TREE)|UV_.*"
)
_KEPT_VARIABLES = re.compile(
    "UV_.*(BUILD_CONSTRAINT|CACHE|CERTS|CONCURRENT|CREDENTIALS|EXCLUDE_NEWER|HTTP|INSECURE|KEYRING"
    "|LINK_MODE|NO_BUILD$|OFFLINE|INDEX_STRATEGY|TLS|TOKEN).*"
)
_ERROR = re.compile(r"^ *(error:|\N{MULTIPLICATION SIGN}) ", re.MULTILINE)
_BUILD_LOG = re.compile(r"^\s*\[std(out|err)\]$", re.MULTILINE)
_EXCEPTION = re.compile(r"^\s*(?:\w+\.)*([A-Z]\w*(?:Error|Exception))(?::|$)", re.MULTILINE)
_LABEL = re.compile(r"^(cause|hint|Caused by): ")
_LONGEST_CAUSE = 400


class Said(NamedTuple):
    stdout: str
    stderr: str


class InstallError(ApicompatError):
    """A build's own output may hold a secret, so all that is told of it is an exception's class."""

    def __init__(self, activity: str, output: str, log: str) -> None:
        self.output = output
        self.cause = _cause(output)
        if exceptions := _EXCEPTION.findall(log):
            self.cause += f": {exceptions[-1]}"
        super().__init__(f"{activity} failed: {self.cause}")

    @property
    def is_from_a_build(self) -> bool:
        return "Failed to build" in self.output

    @property
    def lacks_build_requirement(self) -> bool:
        """So that the build itself never started."""
        return re.search("Failed to (resolve|install) requirements", self.output) is not None


def run_uv(
    words: Sequence[str], activity: str, variables: Mapping[str, str], urls: Sequence[str]
) -> Said:
    """The credentials of `urls` are kept out of any error."""
    inherited = {}
    for name, value in os.environ.items():
        if _KEPT_VARIABLES.fullmatch(name) or not _DROPPED_VARIABLES.fullmatch(name):
            inherited[name] = value
    with scratch_folder() as scratch:  # uv leaves its lock files in the temporary folder
        temporary = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(scratch))
        result = processes.run(
            [find_uv_bin(), "--color", "never", *words],
            variables={**inherited, **variables, **temporary, "UV_NO_WRAP": "1"},
        )
    said = Said(_text(result.stdout), _text(result.stderr))
    if result.returncode:
        output, log = _without_log(said.stderr, is_streamed=words[0] == "build")
        raise InstallError(redacted(activity, urls), redacted(output, urls), log)
    return said


def _text(output: bytes) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")


def _without_log(output: str, *, is_streamed: bool) -> tuple[str, str]:
    """uv's own words, and a build's. `uv build` gives the log first, the others last."""
    if is_streamed:
        start = max((each.start() for each in _ERROR.finditer(output)), default=len(output))
        return output[start:], output[:start]
    own, *log = _BUILD_LOG.split(output, maxsplit=1)
    return own, "".join(log)


def _cause(output: str) -> str:
    error = _ERROR.search(output)
    lines = [line.strip(" │├╰─▶") for line in output[error.end() if error else 0 :].splitlines()]
    parts = []
    for line in filter(None, lines):
        if not line.startswith("hint:") or re.search(r"\b40[13]\b|was found on", line):
            parts.append(_LABEL.sub("", line.partition(". A compatible")[0], count=1).rstrip(".:"))
    text = re.sub(rf"\b{SCRATCH_PROJECT}\b", "the comparison", ": ".join(parts))
    if len(text) <= _LONGEST_CAUSE:
        return text
    half = _LONGEST_CAUSE // 2
    return f"{text[:half]} ... {text[-half:]}"
