"""What an interpreter says of itself and of what is installed for it."""

from __future__ import annotations

import functools
import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass

from packaging.utils import canonicalize_name

from apicompat.system.errors import ApicompatError

_QUESTION = """
import importlib.metadata, json, platform, sys

versions = {}
for each in importlib.metadata.distributions():
    name = each.metadata.get("Name")
    if name and each.version and not each.read_text("direct_url.json"):
        versions.setdefault(name, each.version)
print()
print(json.dumps([sys.prefix, platform.python_version(), versions]))
"""


@dataclass(frozen=True)
class BasePython:
    path: str
    prefix: str
    version: str
    installed: Mapping[str, str]  # the version of each distribution that came from an index


@functools.cache
def ask_python(path: str) -> BasePython:
    try:
        answer = subprocess.run(
            [path, "-I", "-c", _QUESTION], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
        prefix, version, versions = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.CalledProcessError, ValueError, IndexError):
        raise ApicompatError(
            f"{path} doesn't run as Python 3.10 or later; name another interpreter with --python"
        ) from None
    installed = {str(canonicalize_name(name)): text for name, text in versions.items()}
    return BasePython(path, prefix, version, installed)
