"""The manifest, which marks a folder as apicompat's and gives the format of its goldens."""

from __future__ import annotations

import re

from apicompat.model.api import NEWEST_FORMAT
from apicompat.system.errors import ApicompatError
from apicompat.system.files import parse_toml

NEWEST_MANIFEST = f"""\
# This folder is written by `apicompat update` and read by `apicompat check`.
format = {NEWEST_FORMAT}
dialect = "apicompat"
""".encode()
_FORMAT_LINE = re.compile(rb"^\s*format\s*=\s*(\d{1,9})", re.MULTILINE)


class DamagedManifestError(ApicompatError):
    """`update` can repair this."""


def read_format(manifest: bytes, label: str) -> int:
    """The format that a manifest states. One that is newer than this apicompat is refused."""
    # Before parsing, so that a newer format amid conflict markers is not "repaired" to an older.
    for number in _FORMAT_LINE.findall(manifest):
        _refuse_newer(int(number), label)
    try:
        table = parse_toml(manifest, label)
    except ApicompatError as error:
        raise DamagedManifestError(f"{error}; `apicompat update` rewrites it") from None
    format = table.get("format")
    if type(format) is not int or format < 1:
        raise DamagedManifestError(f"{label}:1: no format number; `apicompat update` rewrites it")
    _refuse_newer(format, label)
    if table.get("dialect") != "apicompat":
        raise ApicompatError(f"{label}: unknown dialect {table.get('dialect')!r}")
    return format


def _refuse_newer(format: int, label: str) -> None:
    if format > NEWEST_FORMAT:
        raise ApicompatError(
            f"{label}: these goldens are in format {format}, newer than format {NEWEST_FORMAT}, "
            "which this apicompat reads; upgrade apicompat"
        )
