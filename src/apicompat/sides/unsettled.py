"""Findings for goldens that record the right API, but aren't ready to be committed."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from apicompat.model.findings import Finding, Subject
from apicompat.rules.records import GOLDENS_UNSETTLED
from apicompat.system.files import shown


class UnstagedFile(NamedTuple):
    """One that the commit needs as the working tree has it."""

    kind: Literal["golden", "module", "file"]
    path: str  # the dotted path to report it at
    file: Path
    is_tracked: bool


def unstaged_finding(unstaged: UnstagedFile) -> Finding:
    if unstaged.is_tracked:
        state = "unstaged"
        message = f"the change to this {unstaged.kind} is not staged"
    else:
        state = "untracked"
        message = f"this {unstaged.kind} is not tracked by git"
    finding = GOLDENS_UNSETTLED.finding(
        unstaged.path,
        f"{message}, so the commit would leave it out",
        Subject(f"{state} {unstaged.kind}", (unstaged.file.name,)),
    )
    return dataclasses.replace(finding, file=shown(unstaged.file), line=1)


def misnamed_finding(path: str, file_names: Sequence[str]) -> Finding:
    message = f"{', '.join(file_names[:3])} must be renamed"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("misnamed golden", tuple(file_names)))


def rewritten_finding(path: str, folder_label: str) -> Finding:
    message = f"{folder_label}/ was rewritten"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("rewritten folder"))


def outdated_finding(path: str, format: int) -> Finding:
    message = f"goldens in format {format} can't vouch for this code"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("outdated format"))
