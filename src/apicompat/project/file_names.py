"""Names that a commit may hold, but that Windows or macOS can't give to a file."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable

from apicompat.system.errors import ApicompatError

_CODE = (".py", ".pyi", ".pyd", ".so")
_REFUSED_BY_WINDOWS = re.compile(
    r"""
    [<>:"|?*\\\x00-\x1f]
    | [. ] (/|$)
    | (^|/) (aux|con|conin\$|conout\$|nul|prn|com\d|lpt\d) [ ]* (\.|/|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def writable(names: Iterable[str], platform: str = sys.platform) -> list[str]:
    """The files that can exist here together. Code is never left out, since it may be API."""
    kept: dict[str, str] = {}
    for name in names:
        key = name.lower() if platform in ("win32", "darwin") else name
        if key in kept:
            problem = f"its name differs from {kept[key]} only in case"
        elif platform == "win32" and _REFUSED_BY_WINDOWS.search(name):
            problem = "Windows doesn't allow its name"
        else:
            kept[key] = name
            continue
        if key.endswith(_CODE):
            raise ApicompatError(f"can't copy {name} out of git: {problem}; run this on Linux")
    return list(kept.values())
