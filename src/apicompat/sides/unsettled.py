"""Findings for goldens that record the right API, but aren't ready to be committed."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.files import shown
from apicompat.model.findings import Finding, Subject
from apicompat.rules.records import GOLDENS_UNSETTLED
from apicompat.sides.untracked import UntrackedFile


def untracked_finding(untracked: UntrackedFile) -> Finding:
    finding = GOLDENS_UNSETTLED.finding(
        untracked.path,
        f"this {untracked.kind} is not tracked by git, so the commit would leave it out",
        Subject(f"untracked {untracked.kind}", (untracked.file.name,)),
    )
    return dataclasses.replace(finding, file=shown(untracked.file), line=1)


def misnamed_finding(path: str, file_names: Sequence[str]) -> Finding:
    message = f"{', '.join(file_names[:3])} must be renamed"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("misnamed golden", tuple(file_names)))


def rewritten_finding(path: str, folder_label: str) -> Finding:
    message = f"{folder_label}/ was rewritten"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("rewritten folder"))
