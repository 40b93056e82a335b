"""Guards a library's public API with golden files, and says which changes break callers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apicompat.api import compare, load, snapshot
    from apicompat.errors import ApicompatError
    from apicompat.model import Api, Finding, Severity

__all__ = ["Api", "ApicompatError", "Finding", "Severity", "compare", "load", "snapshot"]


def __getattr__(name: str) -> object:
    # Lazy, because the command line and every pytest run import this package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    home = "errors" if name == "ApicompatError" else "api" if name.islower() else "model"
    return getattr(import_module(f"{__name__}.{home}"), name)
