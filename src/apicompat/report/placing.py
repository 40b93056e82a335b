"""A file for every finding: some review tools refuse a whole report over one that has none."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

from apicompat.golden import names
from apicompat.golden.folder import MANIFEST
from apicompat.model.findings import Finding
from apicompat.model.paths import upwards_from
from apicompat.outcome import Outcome
from apicompat.project.config import METADATA_FILES


def with_files(outcome: Outcome) -> Outcome:
    """In place of the source: the nearest golden, or else the project's metadata."""
    outcomes = [outcome, *(member.outcome for member in outcome.members)]
    folders = [each.goldens for each in outcomes if each.goldens]
    findings = []
    for finding in outcome.findings:
        if not finding.file:
            files = itertools.chain(_goldens_of(finding, folders), map(Path, METADATA_FILES))
            file = next(filter(Path.is_file, files), Path(METADATA_FILES[0]))
            finding = dataclasses.replace(finding, file=str(file), line=1)
        findings.append(finding)
    return dataclasses.replace(outcome, findings=findings)


def _goldens_of(finding: Finding, folders: list[Path]) -> Iterator[Path]:
    for name in (*map(names.file_name, upwards_from(finding.path)), MANIFEST):
        for folder in folders:
            yield folder / name
