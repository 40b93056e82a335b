"""Environments that hold pinned public packages, kept under .work/envs."""

import hashlib
import subprocess
from pathlib import Path

from pythons import require

WORK = Path(__file__).resolve().parent.parent / ".work"
# By import name.
PINS = {
    "click": "click==8.5.1",
    "requests": "requests==2.34.2",
    "httpx": "httpx==0.29.0",
    "attrs": "attrs==26.1.0",
    "rich": "rich==15.0.0",
    "flask": "flask==3.1.3",
    "networkx": "networkx==3.4.2",
    "pydantic": "pydantic==2.14.4",
    "sqlalchemy": "sqlalchemy==2.0.59",
    "django": "django==5.2.20",
    "numpy": "numpy==2.2.6",
    "pandas": "pandas==2.3.3",
    "sympy": "sympy==1.14.0",
}
# Their source defines other things on other Pythons and platforms, or with other extras.
VARYING_PINS = {
    "anyio": "anyio==4.16.0",
    "structlog": "structlog==26.1.0",
    "typer": "typer==0.29.1",
    "pydantic": PINS["pydantic"],
    "psutil": "psutil==7.2.2",
    # Compiled with mypyc for some Pythons, with Cython, and from C.
    "tomli": "tomli==2.5.0",
    "cytoolz": "cytoolz==1.2.0",
    "lazy_object_proxy": "lazy-object-proxy==1.12.0",
}


def environment(version, requirements, label="env"):
    """The interpreter of an environment with these requirements."""
    key = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:8]
    folder = WORK / "envs" / f"{label}-{version}-{key}"
    python = folder / "bin" / "python"
    if not (folder / "complete").exists():
        subprocess.run([require(version), "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *requirements], check=True)
        (folder / "complete").touch()
    return python
