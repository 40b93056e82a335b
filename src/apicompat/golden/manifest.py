"""A folder's dialect and format, which its manifest gives.

A folder of TensorFlow's has no manifest, stays in format 1, and its newest goldens can be read but
not written.
"""

from __future__ import annotations

import contextlib
import re

from apicompat.golden.folder import MANIFEST, Folder
from apicompat.model.api import NEWEST_FORMAT, Dialect
from apicompat.system.errors import ApicompatError
from apicompat.system.files import parse_toml

NEWEST_MANIFEST = f"""\
# This folder is written by `apicompat update` and read by `apicompat check`.
format = {NEWEST_FORMAT}
dialect = "apicompat"
""".encode()
_FORMAT_LINE = re.compile(rb"^\s*format\s*=\s*(\d{1,9})", re.MULTILINE)
_TENSORFLOW_FORMAT = 1
_METHOD_KIND_OR_DUNDER = re.compile(
    rb"""\n\s*method_kind\s*:|member_method\s*{\s*name\s*:\s*["']__(?!init__)"""
)


class DamagedManifestError(ApicompatError):
    """`update` can repair this."""


def _read_format(manifest: bytes, label: str) -> int:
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


def dialect_of(folder: Folder) -> Dialect | None:
    """None for a folder that holds neither a manifest nor a golden."""
    if folder.manifest is not None:
        return "apicompat"
    if folder.packages():
        return "tensorflow"
    return None


def format_of(folder: Folder) -> int:
    if folder.manifest is None:
        return _TENSORFLOW_FORMAT
    return _read_format(folder.manifest, f"{folder.label}/{MANIFEST}")


def newest_format_in(dialect: Dialect) -> int:
    """The format that `update` writes."""
    if dialect == "tensorflow":
        return _TENSORFLOW_FORMAT
    return NEWEST_FORMAT


def manifest_to_write(folder: Folder, dialect: Dialect) -> bytes | None:
    """None if the folder's manifest is right as it is, or it should have none."""
    if dialect == "tensorflow":
        return None
    with contextlib.suppress(DamagedManifestError):
        if format_of(folder) == NEWEST_FORMAT:
            return None
    return NEWEST_MANIFEST


def require_dialect(folder: Folder, configured: Dialect) -> None:
    """Refuse a folder that `check` and `update` can't keep in the configured dialect."""
    dialect = dialect_of(folder)
    if dialect is None:
        return
    if dialect != configured:
        raise ApicompatError(_mismatch(folder, dialect, configured))
    if dialect == "tensorflow":
        _refuse_method_kinds_and_dunders(folder)
    format_of(folder)  # refuses a damaged or newer manifest


def _mismatch(folder: Folder, dialect: Dialect, configured: Dialect) -> str:
    problem = f"holds goldens in the {dialect} dialect, but the configured one is {configured}"
    fix = f"pass --dialect {dialect}, or use another folder"
    if dialect == "tensorflow":
        return (
            f"{folder.label} has no {MANIFEST}, so it {problem}; restore that file if it was "
            f"deleted, {fix}"
        )
    return f"{folder.label} {problem}; {fix}"


def _refuse_method_kinds_and_dunders(folder: Folder) -> None:
    for name, data in folder.files.items():
        if _METHOD_KIND_OR_DUNDER.search(data):
            raise ApicompatError(
                f"{folder.label}/{name} has `method_kind` lines or dunder methods, which only "
                "TensorFlow's newest goldens record, by rules that are still changing upstream; "
                "`apicompat diff` reads it, but check and update don't"
            )
