"""Guards a library's public API with golden files, and says which changes break callers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apicompat.api import compare, load, snapshot
    from apicompat.model.api import Api
    from apicompat.model.findings import Finding, Severity
    from apicompat.system.errors import ApicompatError

__all__ = ["Api", "ApicompatError", "Finding", "Severity", "compare", "load", "snapshot"]

_HOMES = {
    "Api": "model.api",
    "ApicompatError": "system.errors",
    "Finding": "model.findings",
    "Severity": "model.findings",
    "compare": "api",
    "load": "api",
    "snapshot": "api",
}


def __getattr__(name: str) -> object:
    # Lazy, because the command line and every pytest run import this package.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
