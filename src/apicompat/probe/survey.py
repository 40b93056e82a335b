"""The probe's job of saying which distributions the interpreter lacks, and what it runs on."""

from __future__ import annotations

import json
import os
import platform
import re
import sys
from importlib.util import find_spec

_METADATA = (".dist-info", ".egg-info", ".egg-link", ".egg")


def main(request: str) -> None:
    """The request is JSON, and so is the last line that is printed."""
    names, search_paths = json.loads(request)
    sys.path += search_paths
    installed = _installed()
    missing = [name for name in names if not _is_provided(name, installed)]
    print()
    print(json.dumps({"missing": missing, "markers": _marker_values()}), flush=True)
    os._exit(0)


def _installed() -> set[str]:
    folders = filter(os.path.isdir, sys.path)
    entries = (entry for folder in folders for entry in os.listdir(folder))
    stems = (os.path.splitext(entry)[0] for entry in entries if entry.endswith(_METADATA))
    return {re.sub(r"[_.]+", "-", stem).lower() for stem in stems}


def _is_provided(name: str, installed: set[str]) -> bool:
    """A variant such as `opencv-python-headless` counts, and so does code with no metadata."""
    if any(re.fullmatch(rf"{name}(-(\d|binary|cpu|headless).*)?", each) for each in installed):
        return True
    spec = find_spec(name.replace("-", "_"))
    return spec is not None and spec.origin is not None


def _marker_values() -> dict[str, str]:
    return {
        "implementation_name": sys.implementation.name,
        "implementation_version": ".".join(map(str, sys.implementation.version[:3])),
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_system": platform.system(),
        "python_full_version": platform.python_version(),
        "python_version": ".".join(platform.python_version_tuple()[:2]),
        "sys_platform": sys.platform,
    }
