"""What the styles share: how names are written, and an entry of a parameters section."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

TITLE = r"(?:(?:keyword|other|optional|required) )?(?:args|arguments|parameters|params)"
NAME = r"[`*\\]*[^\W\d]\w*\\?_?[`*]*"  # with any markup around it
_SEPARATOR = r",? (?:and|or) |, *| */ *"
NAMES = re.compile(rf"(?:[-*] +)?({NAME}(?:(?:{_SEPARATOR}){NAME})*)\s*")


@dataclass(frozen=True)
class DocumentedParameter:
    name: str
    description: str
    is_shared: bool = False  # one description for several names


@dataclass
class Entry:
    """Its type is part of its lines, since that may state the default too."""

    written_names: str
    lines: list[str] = field(default_factory=list)


def parameters_in(entries: Iterable[Entry]) -> list[DocumentedParameter]:
    parameters = []
    for entry in entries:
        names = [re.sub(r"[`*\\]", "", each) for each in re.split(_SEPARATOR, entry.written_names)]
        description = "\n".join(entry.lines).strip()
        parameters += [DocumentedParameter(name, description, len(names) > 1) for name in names]
    return parameters


def is_known(written_names: str, known: Container[str]) -> bool:
    return written_names.strip("*`") in known
